// The map on the page: it gives the viewer its data and the view, and turns the viewer's events into changes.
import { addActions, byId, make } from "../../ui/dom.js";
import { flipped } from "../../ui/history.js";
import { ZOOM_STEP } from "../../viewer/gestures.js";
import "../../viewer/viewer.js";
import { passing } from "./filters.js";
import { isCurrent, isWaiting, onChange, part } from "./parts.js";
import { change, view } from "./view.js";

const HELP = "Map of problems. Arrow keys move it, plus and minus zoom, and 0 resets. Shift and the arrows step from problem to problem, and Enter selects one.";

export const viewer = byId("map-frame").appendChild(make("map-viewer", { id: "map", tabIndex: 0, role: "application", ariaLabel: HELP }));

onChange(() => {
  byId("map-frame").ariaBusy = isWaiting("map");
  if (!isCurrent("layout")) return;
  const { marks, paths } = part("marks");
  const added = ["suite", "results"].flatMap((name) => part(name)?.marks ?? []);
  const data = { layout: part("layout"), colouring: part("colouring"), cards: part("atlas").cards, marks: [...added, ...marks], paths };
  const near = !view.compare && isCurrent("nearest") ? part("nearest").ids : [];
  viewer.show(data, { ...view, near, passing: passing().map((passes) => passes && !view.only_mine) });
});

viewer.addEventListener("viewpoint", ({ detail }) => isCurrent("layout") && change(detail));
viewer.addEventListener("region", ({ detail }) => change({ region: detail, select: [], panel: "details" }));
viewer.addEventListener("dismiss", () => change(({ select }) => (select.length ? { select: [] } : { region: "" })));
viewer.addEventListener("pick", ({ detail: { ids, adding, toggling } }) => {
  const added = (select) => (toggling ? flipped(select, ids[0]) : [...new Set([...select, ...ids])]);
  change(({ select }) => ({ select: adding ? added(select) : ids, panel: "details" }));
});

addActions({
  zoomIn: () => viewer.magnify(ZOOM_STEP),
  zoomOut: () => viewer.magnify(1 / ZOOM_STEP),
  resetZoom: () => viewer.reset(),
  useTool(button) {
    for (const other of button.parentElement.children) other.ariaPressed = other === button;
    viewer.tool = button.dataset.tool;
  },
});
