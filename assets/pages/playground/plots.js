// The large plot and the small ones. One request is under way at most, and the next is for the newest state.
import { paintBoundary, pointsOf } from "../../ui/boundaries.js";
import { byId, make, onTheme } from "../../ui/dom.js";
import { notify } from "../../ui/notices.js";
import { ask } from "./server.js";
import { onChange, query, settings, state } from "./state.js";

const items = Object.fromEntries([...byId("plots").children].map((item) => [item.dataset.detector, item]));
const REST_MS = 200; // without a change, after which the large plot is drawn more finely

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

const paintLarge = () => paintBoundary(byId("large"), picture(enlarged()));

function paintAll() {
  paintLarge();
  for (const name of state.detectors) paintBoundary(items[name].querySelector("canvas"), picture([name]));
}

function pairText([first, second]) {
  const percent = measured?.percents[settings.detectors.indexOf(first)][settings.detectors.indexOf(second)];
  const key = (name, colour) => make("span.key", { style: `--swatch: var(--${colour})` }, `only ${name} accepts`);
  const told = ` They disagree on ${percent}% of held-out rows: that is their entry in D, from which the map is made.`;
  return [key(first, "only-first"), key(second, "only-second"), percent >= 0 ? told : ""];
}

function describe() {
  const failure = (name) => drawn.boundaries[name]?.failure;
  for (const [name, item] of Object.entries(items)) {
    item.querySelector(".failure").textContent = failure(name) ?? "";
    item.querySelector(".remark").textContent = drawn.boundaries[name]?.remark ?? "";
    Object.assign(item.querySelector(".auc"), { textContent: measured?.auc_texts[name] ?? "", title: measured?.failures[name] ?? "" });
  }
  const names = enlarged();
  const failed = names.filter((name) => failure(name) ?? measured?.failures[name]);
  const reasons = failed.map((name) => ` ${name} fails${failure(name) ? "" : " in cross-validation"}. ${failure(name) ?? measured.failures[name]}`);
  for (const name of names.filter((one) => drawn.boundaries[one]?.remark)) reasons.push(` ${name}: ${drawn.boundaries[name].remark}`);
  const next = state.pair.length === 1 ? " Tick another to compare." : "";
  byId("large-title").textContent = names.join(" and ") || "No detector is chosen";
  byId("large-text").replaceChildren(...(names.length === 2 ? pairText(names) : [(items[names[0]]?.dataset.assumes ?? "") + next]), ...reasons);
}

async function refine(asked) {
  const fine = await ask("boundaries?fine", asked);
  if (asked !== query()) return;
  Object.assign(drawn.boundaries, fine.boundaries);
  paintLarge();
}

async function follow() {
  clearTimeout(resting);
  if (asking) return;
  asking = true;
  byId("plots").ariaBusy = "true";
  try {
    for (let asked = null; asked !== query(); ) {
      asked = query();
      const answer = await ask("boundaries", asked);
      drawn = { ...answer, points: pointsOf(answer.points) };
      paintAll();
      describe();
    }
    resting = setTimeout(() => refine(query()).catch((error) => notify(error.message)), REST_MS);
  } catch (error) {
    notify(error.message);
  }
  asking = false;
  byId("plots").ariaBusy = "false";
}

onChange(() => {
  for (const [name, item] of Object.entries(items)) {
    item.hidden = !state.detectors.includes(name);
    item.classList.toggle("enlarged", enlarged().includes(name));
  }
  // Moving an item would take the keyboard's focus from it.
  const shown = [...byId("plots").children].filter((item) => !item.hidden).map((item) => item.dataset.detector);
  if (String(shown) !== String(state.detectors)) byId("plots").prepend(...state.detectors.map((name) => items[name]));
  byId("slice").hidden = !state.noise;
  follow();
});
new ResizeObserver(paintAll).observe(byId("large"));
onTheme(paintAll);
