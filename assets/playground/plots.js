// The large plot and the small ones. One request is under way at most, and the next is for the newest state.
import { ask, notify } from "./server.js";
import { onChange, query, settings, state } from "./state.js";

const { paint, points, PAIR } = occdash.boundaries;
const element = (id) => document.getElementById(id);
const items = Object.fromEntries([...element("plots").children].map((item) => [item.dataset.detector, item]));
const REST = 200; // milliseconds without a change, after which the large plot is drawn more finely

let drawn = { points: [], isTarget: [], names: [], boundaries: {} };
let measured = null; // the placement's AUCs and D
let asking = false;
let resting = 0;

/** The generated points on the plot, each with its name and its place. */
export const generated = () => drawn.names.map((name, at) => ({ name, at: drawn.points[at] })).filter(({ name }) => name);

export function showMeasured(placement) {
  measured = placement;
  describe();
}

const enlarged = () => (state.pair.length ? state.pair : [state.large || state.detectors[0]].filter(Boolean));

function picture(names) {
  const of = (wanted) => drawn.points.filter((_, at) => drawn.isTarget[at] === wanted);
  const fields = names.map((name) => drawn.boundaries[name]?.field);
  return { fields: fields.every(Boolean) ? fields : [], targets: of(true), outliers: of(false) };
}

const paintLarge = () => paint(element("large"), picture(enlarged()));

export function paintAll() {
  paintLarge();
  for (const name of state.detectors) paint(items[name].querySelector("canvas"), picture([name]));
}

function pairText([first, second]) {
  const share = measured?.disagreement[settings.detectors.indexOf(first)][settings.detectors.indexOf(second)];
  const key = (name, at) => {
    const span = Object.assign(document.createElement("span"), { className: "key", textContent: `only ${name} accepts` });
    span.style.setProperty("--swatch", PAIR[at]);
    return span;
  };
  const told = ` They disagree on ${Math.round(100 * share)}% of held-out rows: that is their entry in D, from which the map is made.`;
  return [key(first, 0), key(second, 1), share >= 0 ? told : ""];
}

function describe() {
  const failure = (name) => drawn.boundaries[name]?.failure;
  for (const [name, item] of Object.entries(items)) {
    const auc = measured?.auc[name];
    item.querySelector(".failure").textContent = failure(name) ?? "";
    const [text, title] = [auc == null ? "" : `AUC ${auc.toFixed(2)}`, measured?.failures[name] ?? ""];
    Object.assign(item.querySelector(".auc"), { textContent: title ? "no AUC" : text, title });
  }
  const names = enlarged();
  const failed = names.filter((name) => failure(name) ?? measured?.failures[name]);
  const reasons = failed.map((name) => ` ${name} fails${failure(name) ? "" : " in cross-validation"}. ${failure(name) ?? measured.failures[name]}`);
  const next = state.pair.length === 1 ? " Tick another to compare." : "";
  element("large-title").textContent = names.join(" and ") || "No detector is chosen";
  element("large-text").replaceChildren(...(names.length === 2 ? pairText(names) : [(items[names[0]]?.dataset.assumes ?? "") + next]), ...reasons);
}

async function refine(asked) {
  const fine = await (await ask("boundaries?fine", asked)).json();
  if (asked !== query()) return;
  Object.assign(drawn.boundaries, fine.boundaries);
  paintLarge();
}

async function follow() {
  clearTimeout(resting);
  if (asking) return;
  asking = true;
  element("plots").ariaBusy = "true";
  try {
    for (let asked = null; asked !== query(); ) {
      asked = query();
      const answer = await (await ask("boundaries", asked)).json();
      drawn = { ...answer, points: points(answer.points) };
      paintAll();
      describe();
    }
    resting = setTimeout(() => refine(query()).catch((error) => notify(error.message)), REST);
  } catch (error) {
    notify(error.message);
  }
  asking = false;
  element("plots").ariaBusy = "false";
}

onChange(() => {
  for (const [name, item] of Object.entries(items)) {
    item.hidden = !state.detectors.includes(name);
    item.classList.toggle("enlarged", enlarged().includes(name));
  }
  // Moving an item would take the keyboard's focus from it.
  const shown = [...element("plots").children].filter((item) => !item.hidden).map((item) => item.dataset.detector);
  if (String(shown) !== String(state.detectors)) element("plots").prepend(...state.detectors.map((name) => items[name]));
  element("slice").hidden = !state.noise;
  follow();
});
new ResizeObserver(paintAll).observe(element("large"));
