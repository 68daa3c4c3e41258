// Drawing and erasing points on the large plot, by mouse, finger or keyboard, and taking that back.
import { addActions, all, byId, on } from "../../ui/dom.js";
import { same } from "../../ui/history.js";
import { notify } from "../../ui/notices.js";
import { generated } from "./plots.js";
import { change, onChange, settings, state } from "./state.js";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
// These are shares of the plot's width.
const SPACING = 0.025; // between the points of a stroke
const RUBBER = 0.035; // the reach of the eraser
const STEP = 0.025; // of an arrow key
const BLANK = { drawn_targets: "", drawn_outliers: "", erased: [] };
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const canvas = byId("large");
const cursor = byId("cursor");

let tool = "";
let last = null; // where the present stroke left its last point
let aim = [0.5, 0.5];
let earlier = []; // the drawing as it was before each stroke
let beforeStroke = null; // the same for the present stroke, until that changes anything

const within = (share) => Math.min(Math.max(share, 0), 1);
const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
const written = (point) => point.map((share) => Math.round(4095 * share)).map((steps) => LETTERS[steps >> 6] + LETTERS[steps & 63]).join("");
const read = (text) => [0, 2].map((at) => (64 * LETTERS.indexOf(text[at]) + LETTERS.indexOf(text[at + 1])) / 4095);

export function chooseTool(name) {
  tool = name;
  canvas.dataset.drawing = name;
  for (const button of all("[data-tool]")) button.ariaPressed = button.dataset.tool === name;
}

const drawing = () => Object.fromEntries(Object.keys(BLANK).map((key) => [key, state[key]]));

function beginStroke() {
  beforeStroke = drawing();
}

function edit(changes) {
  if (beforeStroke) earlier.push(beforeStroke);
  beforeStroke = null;
  change(changes);
}

function undo() {
  if (earlier.length) change(earlier.pop());
}

function erase(point) {
  const kept = (text) => (text.match(/.{4}/g) ?? []).filter((one) => apart(read(one), point) > RUBBER).join("");
  const hit = generated().filter(({ at }) => apart(at, point) <= RUBBER).map(({ name }) => name);
  const changes = { drawn_targets: kept(state.drawn_targets), drawn_outliers: kept(state.drawn_outliers), erased: [...new Set([...state.erased, ...hit])] };
  if (Object.entries(changes).some(([key, value]) => value.length !== state[key].length)) edit(changes);
}

function use(point) {
  last = point;
  if (tool === "erase") return erase(point);
  const key = `drawn_${tool}`;
  if (state[key].length >= 4 * settings.mostDrawn) return notify(`You can draw at most ${settings.mostDrawn} points of each class. Erase some first.`);
  edit({ [key]: state[key] + written(point) });
}

function pointOf({ clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  return [within((clientX - box.left) / box.width), within((box.bottom - clientY) / box.height)];
}

canvas.addEventListener("pointerdown", (event) => {
  if (!tool || event.button) return;
  canvas.setPointerCapture(event.pointerId);
  beginStroke();
  use(pointOf(event));
});
canvas.addEventListener("pointermove", (event) => {
  if (canvas.hasPointerCapture(event.pointerId) && tool && apart(pointOf(event), last) >= SPACING) use(pointOf(event));
});

canvas.addEventListener("keydown", (event) => {
  const move = MOVES[event.key];
  if (!move && event.key !== " " && event.key !== "Enter") return;
  event.preventDefault();
  if (move) aim = aim.map((share, axis) => within(share + STEP * move[axis] * (event.shiftKey ? 4 : 1)));
  else {
    if (!tool) chooseTool("targets");
    beginStroke();
    use(aim);
  }
  cursor.hidden = false;
  Object.assign(cursor.style, { left: `${100 * aim[0]}%`, bottom: `${100 * aim[1]}%` });
});
canvas.addEventListener("blur", () => {
  cursor.hidden = true;
});

on("click", "[data-tool]", ({ dataset }) => chooseTool(dataset.tool));

addActions({
  undo,
  clear() {
    beginStroke();
    edit(BLANK);
  },
});

document.addEventListener("keydown", (event) => {
  if (event.key.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey) || event.shiftKey) return;
  event.preventDefault();
  undo();
});

onChange(({ opened }) => {
  if (opened) earlier = [];
  document.querySelector("[data-action=undo]").disabled = !earlier.length;
  document.querySelector("[data-action=clear]").disabled = same(drawing(), BLANK);
});
