// Which problems pass the filters, and all that shows it: the counts and the histograms.
import { all, byId, make, on } from "../../ui/dom.js";
import { isCurrent, onChange, part } from "./parts.js";
import { change, settings, view } from "./view.js";

// occdash/web/map/filters.py says which test each filter is, and of which values.
const TESTS = {
  words: (typed) => (text) => typed.toLowerCase().split(/\s+/).every((word) => text.includes(word)),
  among: (wanted) => (value) => [wanted].flat().includes(value),
  between: (bounds) => (value) => value !== null && bounds[0] <= value && value <= bounds[1],
};

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
const filtersSet = () => settings.filters.filter((key) => view[key].length);

/** For each problem of the map, whether it passes. */
export function passing() {
  const { ids, filters } = part("columns");
  const tests = filtersSet().map((key) => [TESTS[filters[key].test](view[key]), filters[key].values]);
  return ids.map((_, row) => tests.every(([test, values]) => test(values[row])));
}

const clearing = () => change(Object.fromEntries(settings.filters.map((key) => [key, settings.defaults[key]])));
const clearButton = make("button.link", { onclick: clearing }, "Clear filters");

function showCounts(passes) {
  const count = passes.filter(Boolean).length;
  const share = `${count.toLocaleString("en")} of ${counted(passes.length, "problem")}`;
  const selected = view.select.length > 1 ? ` · ${view.select.length.toLocaleString("en")} selected` : "";
  const isFiltered = count < passes.length;
  const text = (isFiltered ? (count ? share : "No problem matches") : counted(count, "problem")) + selected + (isFiltered ? " · " : "");
  if (byId("count").firstChild?.textContent !== text) byId("count").replaceChildren(text, isFiltered ? clearButton : "");
  for (const heading of all("[data-shows=passing]")) heading.textContent = share;
  document.querySelector(".page").classList.toggle("filtered", filtersSet().length > 0);
}

/** A range's edges are its usual ones and any others that a link gave. Its bars lie between them. */
const edgesOf = (group) => [...new Set([...JSON.parse(group.dataset.edges), ...view[group.dataset.range]])].sort((one, other) => one - other);

function showRange(group, passes) {
  const edges = edgesOf(group);
  const bars = edges.slice(1).map(() => ({ every: 0, some: 0 }));
  for (const [row, value] of part("columns").filters[group.dataset.range].values.entries()) {
    const bar = value !== null && bars[Math.min(edges.findLastIndex((edge) => edge <= value), bars.length - 1)];
    if (bar) Object.assign(bar, { every: bar.every + 1, some: bar.some + passes[row] });
  }
  const highest = Math.max(...bars.map(({ every }) => every));
  const drawn = bars.map(({ every, some }) => make("span", { style: `--all: ${(100 * every) / highest}%; --passing: ${(100 * some) / (every || 1)}%` }));
  group.querySelector(".histogram").replaceChildren(...drawn);
  const bounds = view[group.dataset.range];
  for (const [end, menu] of all("select", group).entries()) {
    if (menu.dataset.edges !== `${edges}`) menu.replaceChildren(...edges.map((edge) => new Option(edge.toLocaleString("en", { maximumFractionDigits: 9 }), edge)));
    menu.dataset.edges = edges;
    menu.value = bounds[end] ?? edges.at(-end);
  }
}

export function showFilters() {
  if (!isCurrent("columns")) return;
  const passes = passing();
  showCounts(passes);
  for (const group of all("[data-range]")) showRange(group, passes);
}
onChange(showFilters);

/** Set a range to lie between two of its edges, by their places. */
function setRange(group, places) {
  const edges = edgesOf(group);
  const [low, high] = [Math.min(...places), Math.max(...places)];
  change({ [group.dataset.range]: low === 0 && high === edges.length - 1 ? [] : [edges[low], edges[high]] });
}

on("change", "[data-range]", (group) => setRange(group, all("select", group).map((menu) => menu.selectedIndex)));

on("pointerdown", ".histogram", (histogram, press) => {
  const bars = [...histogram.children];
  const { left, width } = histogram.getBoundingClientRect();
  const barAt = ({ x }) => Math.max(0, Math.min(bars.length - 1, Math.floor(((x - left) / width) * bars.length)));
  const span = (event) => [barAt(press), barAt(event)].sort((one, other) => one - other);
  const brush = ([first, last]) => bars.map((bar, at) => bar.classList.toggle("brushed", first <= at && at <= last));
  histogram.setPointerCapture(press.pointerId);
  histogram.onpointermove = (event) => brush(span(event));
  histogram.onpointerup = histogram.onpointercancel = (event) => {
    histogram.onpointermove = histogram.onpointerup = histogram.onpointercancel = null;
    brush([-1, -1]);
    if (event.type === "pointerup") setRange(histogram.closest("[data-range]"), [span(event)[0], span(event)[1] + 1]);
  };
});
