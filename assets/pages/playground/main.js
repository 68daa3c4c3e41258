// The playground's controls, tied to the state by the attributes in its template.
import { copyLink, isLocal } from "../../ui/clipboard.js";
import { addActions, all, byId, on, opensElsewhere, saveFile } from "../../ui/dom.js";
import { flipped, onStep } from "../../ui/history.js";
import { notify } from "../../ui/notices.js";
import { chooseTool } from "./drawing.js";
import "./place.js";
import { ask } from "./server.js";
import { change, link, onChange, openAddress, rowsQuery, state, visit } from "./state.js";

const SEEDS = 1_000_000;

// What else changes with a key. A lesson's words are true only of its shape.
const ALSO = { shape: { erased: [], lesson: "" }, outliers: { lesson: "" }, large: { pair: [] } };

async function tell(opening) {
  try {
    for (const text of await opening) notify(text);
  } catch (error) {
    notify(`${error.message} The default is shown.`);
    change({});
  }
}

addActions({
  resample: () => change({ seed: (state.seed + 1) % SEEDS, erased: [] }),
  async download() {
    saveFile(await ask("rows", rowsQuery(), (response) => response.blob()), "playground.csv");
    notify("To place them yourself: occdash place playground.csv --label class --target target");
  },
  copyLink() {
    const local = isLocal ? " Its address is on this computer, so others must put that of their own occdash before /playground." : "";
    copyLink(link(), `It holds everything, your points too.${local}`);
  },
});

on("click", "[data-set]", ({ dataset: { set }, value }) => {
  if (set === "shape" && value === "none") chooseTool("targets");
  if (set === "large") byId("large").scrollIntoView({ block: "nearest" });
  if (state[set] !== value || set === "large") change({ [set]: value, ...ALSO[set] });
});

on("click", "[data-toggle]", ({ dataset: { toggle }, value }) => {
  const items = flipped(state[toggle], value);
  if (toggle === "pair") return change({ pair: items.slice(-2) });
  change({ detectors: items, pair: state.pair.filter((name) => items.includes(name)), large: items.includes(state.large) ? state.large : "" });
});

on("click", "[data-lesson]", ({ href }, event) => {
  if (opensElsewhere(event)) return;
  event.preventDefault();
  tell(visit(href));
});

on("input", "input[type=range]", (slider) => change({ [slider.id]: slider.valueAsNumber }));

onChange(() => {
  const isBlank = state.shape === "none";
  for (const chip of all(".chip[data-set]")) chip.ariaPressed = state[chip.dataset.set] === chip.value;
  for (const control of all("[data-toggle]")) {
    control[control.type === "checkbox" ? "checked" : "ariaPressed"] = state[control.dataset.toggle].includes(control.value);
  }
  for (const slider of all("input[type=range]")) slider.value = state[slider.id];
  for (const figure of all("[data-shows]")) figure.textContent = state[figure.dataset.shows];
  for (const control of all("#targets, #separation, #flipped, [data-set=outliers]")) control.disabled = isBlank;
  for (const chip of all("[data-lesson]")) chip.ariaCurrent = chip.dataset.lesson === state.lesson;
  for (const text of all("[data-lesson-text]")) text.hidden = text.dataset.lessonText !== state.lesson;
});

onStep(() => tell(openAddress()));
tell(openAddress());
