// The playground's controls, tied to the state by the attributes in its template.
import { chooseTool } from "./drawing.js";
import { paintMap } from "./place.js";
import { paintAll } from "./plots.js";
import { ask, notify } from "./server.js";
import { change, link, onChange, openAddress, rowsQuery, state, visit } from "./state.js";

const all = (selector) => document.querySelectorAll(selector);
const UNDRAWN = { drawn_targets: "", drawn_outliers: "", erased: [] };

const tell = (opening) =>
  opening.then(
    (notices) => notices.map((text) => notify(text, 30)),
    (error) => {
      notify(`${error.message} The default is shown.`, 30);
      change({});
    },
  );

const actions = {
  resample: () => change({ seed: (state.seed + 1) % 1_000_000, erased: [] }),
  undrawn: () => change(UNDRAWN),
  async download() {
    const href = URL.createObjectURL(await (await ask("rows", rowsQuery())).blob());
    Object.assign(document.createElement("a"), { href, download: "playground.csv" }).click();
    notify("To place them yourself: occdash place playground.csv --label class --target target", 15);
  },
  async copyLink() {
    // Browsers offer the clipboard only to https and localhost, and a team's server is often neither.
    const copied = await navigator.clipboard?.writeText(link()).then(() => true, () => false);
    const local = occdash.api.isLocal ? " Its address is on this computer, so others must put that of their own occdash before /playground." : "";
    if (copied) notify(`Link copied. It holds everything, your points too.${local}`, local ? 15 : 6);
    else window.prompt("Copy this link.", link());
  },
  switchTheme() {
    const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    document.documentElement.dataset.theme = theme;
    paintAll();
    paintMap();
    try {
      localStorage.setItem("occdash-theme", theme);
    } catch {
      // Without storage, the choice lasts until the page is left.
    }
  },
};

// What else changes with a key. A lesson's words are true only of its shape.
const ALSO = { shape: { erased: [], lesson: "" }, outliers: { lesson: "" }, large: { pair: [] } };

function toggle(key, item) {
  const items = state[key].includes(item) ? state[key].filter((other) => other !== item) : [...state[key], item];
  if (key === "pair") return change({ pair: items.slice(-2) });
  change({ detectors: items, pair: state.pair.filter((name) => items.includes(name)), large: items.includes(state.large) ? state.large : "" });
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-set], [data-toggle], [data-do], [data-tool], [data-lesson]");
  if (!control) return;
  const { set, toggle: list, do: action, tool, lesson } = control.dataset;
  if (set === "shape" && control.value === "none") chooseTool("targets");
  if (set === "large") document.getElementById("large").scrollIntoView({ block: "nearest" });
  if (set && (state[set] !== control.value || set === "large")) change({ [set]: control.value, ...ALSO[set] });
  if (list) toggle(list, control.value);
  if (action) actions[action]();
  if (tool !== undefined) chooseTool(tool);
  if (lesson && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    tell(visit(control.href));
  }
});

for (const slider of all("input[type=range]")) slider.addEventListener("input", () => change({ [slider.id]: slider.valueAsNumber }));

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
  document.querySelector("[data-do=undrawn]").disabled = Object.keys(UNDRAWN).every((key) => !state[key].length);
});

window.addEventListener("popstate", () => tell(openAddress()));
tell(openAddress());
