// Plain HTML controls, tied to the view by the data attributes of occdash/web/map/components.py.
import { all, byId, on } from "../../ui/dom.js";
import { flipped, same } from "../../ui/history.js";
import { onChange } from "./parts.js";
import { change, view } from "./view.js";

const colourKind = byId("colour");
const colourDetector = byId("colour-detector");

on("click", "[data-set]", ({ dataset }) => change(JSON.parse(dataset.set)));
on("click", "[data-toggle]", ({ dataset: { toggle, item } }) => change((now) => ({ [toggle]: item ? flipped(now[toggle], item) : !now[toggle] })));
on("change", "select[data-key]", ({ dataset, value }) => change({ [dataset.key]: value }));
on("change", "#colour, #colour-detector", () => change({ colour: colourKind.value.replace(/:$/, `:${colourDetector.value}`) }));

/** A colour such as "auc:lof" takes both menus. A plugin's lead has an entry of its own in the first. */
function showColour() {
  const [, kind, detector] = view.colour.match(/(lead:.*|[^:]+:?)(.*)/);
  colourKind.value = kind;
  colourDetector.hidden = !detector;
  colourDetector.value = detector || view.detector || colourDetector.value;
  if (!colourDetector.value) colourDetector.selectedIndex = 0;
}

export function showControls() {
  const holds = (changes) => Object.entries(JSON.parse(changes)).every(([key, value]) => same(view[key], value));
  for (const control of all("[data-set][aria-pressed]")) control.ariaPressed = holds(control.dataset.set);
  for (const control of all("[data-toggle]")) {
    const { toggle, item } = control.dataset;
    control.ariaPressed = item ? view[toggle].includes(item) : view[toggle];
  }
  for (const menu of all("select[data-key]")) menu.value = view[menu.dataset.key];
  showColour();
  const page = document.querySelector(".page");
  page.classList.toggle("in-gallery", view.gallery);
  page.classList.toggle("in-3d", view.dims === 3);
  page.classList.toggle("many-tables", view.uploads.length > 1 || view.only_mine);
  page.classList.toggle("table-open", view.table);
}
onChange(showControls);
