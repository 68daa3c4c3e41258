// Turning the mouse, fingers and keys into moves of a <map-viewer>, and into its events.
import { idsWithin, nextShape, shapeAt } from "./pointing.js";

const LONGEST_CLICK = 5; // pixels that a pointer may travel
const ZOOM_PER_PIXEL = 0.0018; // of the wheel
const PIXELS_PER_LINE = 30;
const KEY_STEP = 60; // pixels
export const ZOOM_STEP = 1.4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const minus = (one, other) => [one[0] - other[0], one[1] - other[1]];
const between = (one, other) => [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];

function pixelOf(viewer, { clientX, clientY }) {
  const { left, top } = viewer.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

function choose(viewer, shape, adding) {
  if (shape?.target?.id) viewer.report("pick", { ids: [shape.target.id], adding, toggling: true });
  else if (shape?.region && !adding) viewer.report("region", shape.region);
}

/** The card follows the mouse. */
export function followHover(viewer) {
  viewer.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch" || event.buttons) return;
    const pixel = pixelOf(viewer, event);
    viewer.point(shapeAt(viewer.shapes, pixel), pixel);
  });
  viewer.addEventListener("pointerleave", () => viewer.point(null));
}

function followPointers(viewer) {
  const pointers = new Map(); // the pixel of each that is down
  let press = null; // the `trail` of the first, and whether it has `travelled` or become a `pinch`

  function outline() {
    const [first, last] = [press.trail[0], press.trail.at(-1)];
    return viewer.tool === "lasso" ? press.trail : [first, [last[0], first[1]], last, [first[0], last[1]]];
  }
  const isSelecting = () => viewer.tool !== "pan" && !press.pinch && !press.slides;

  viewer.addEventListener("pointerdown", (event) => {
    if (!viewer.sheet) return;
    viewer.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(viewer, event));
    if (pointers.size === 1) press = { trail: [pixelOf(viewer, event)], adding: event.shiftKey, slides: event.button !== 0 };
    else press.pinch = press.travelled = true;
  });

  viewer.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const pixel = pixelOf(viewer, event);
    press.travelled ||= Math.hypot(...minus(pixel, press.trail[0])) > LONGEST_CLICK;
    if (!press.travelled) return;
    pointers.set(event.pointerId, pixel);
    press.trail.push(pixel);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      viewer.move((projection) => projection.dragged(minus(between(pixel, other), between(before, other)), true));
      viewer.magnify(Math.hypot(...minus(pixel, other)) / Math.hypot(...minus(before, other)), between(pixel, other));
    } else if (isSelecting()) viewer.outline = outline();
    else viewer.move((projection) => projection.dragged(minus(pixel, before), press.slides));
  });

  function release(event) {
    if (!pointers.delete(event.pointerId) || pointers.size) return;
    viewer.outline = null;
    if (event.type === "pointercancel") return;
    if (!press.travelled && !press.slides) choose(viewer, shapeAt(viewer.shapes, press.trail[0], event.pointerType), press.adding);
    else if (isSelecting()) viewer.report("pick", { ids: idsWithin(viewer.shapes, outline()), adding: press.adding });
  }
  for (const type of ["pointerup", "pointercancel"]) viewer.addEventListener(type, release);
  viewer.addEventListener("contextmenu", (event) => viewer.sheet?.layout.camera && event.preventDefault());
  viewer.addEventListener("dblclick", () => viewer.reset());
}

function followKeys(viewer) {
  function step(direction) {
    const from = viewer.pointed?.at;
    const shape = nextShape(viewer.shapes, from ?? viewer.sheet.projection.centre, from && direction);
    if (shape) viewer.point(shape, shape.at, { spoken: true });
  }
  const keys = {
    "+": () => viewer.magnify(ZOOM_STEP),
    "=": () => viewer.magnify(ZOOM_STEP),
    "-": () => viewer.magnify(1 / ZOOM_STEP),
    0: () => viewer.reset(),
    Enter: ({ shiftKey }) => choose(viewer, viewer.pointed, shiftKey),
    Escape: () => viewer.report("dismiss"),
  };
  viewer.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!viewer.sheet || !(arrow || keys[event.key]) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!arrow) keys[event.key](event);
    else if (event.shiftKey) step(arrow);
    else viewer.move((projection) => projection.dragged(arrow.map((sign) => -KEY_STEP * sign)));
  });
  viewer.addEventListener("blur", () => viewer.point(null));
}

export function followGestures(viewer) {
  followPointers(viewer);
  followKeys(viewer);
  const zoom = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_LINE : 1);
    viewer.magnify(Math.exp(-ZOOM_PER_PIXEL * pixels), pixelOf(viewer, event));
  };
  viewer.addEventListener("wheel", zoom, { passive: false });
}
