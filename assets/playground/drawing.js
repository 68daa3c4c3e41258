// Drawing and erasing points on the large plot, by mouse, finger or keyboard.
import { generated } from "./plots.js";
import { notify } from "./server.js";
import { change, settings, state } from "./state.js";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const [SPACING, RUBBER, STEP] = [0.025, 0.035, 0.025]; // as shares of the plot's width
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const [canvas, cursor] = ["large", "cursor"].map((id) => document.getElementById(id));

let tool = "";
let last = null; // where the present stroke left its last point
let aim = [0.5, 0.5];

const within = (share) => Math.min(Math.max(share, 0), 1);
const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
const written = (point) => point.map((share) => Math.round(4095 * share)).map((steps) => LETTERS[steps >> 6] + LETTERS[steps & 63]).join("");
const read = (text) => [0, 2].map((at) => (64 * LETTERS.indexOf(text[at]) + LETTERS.indexOf(text[at + 1])) / 4095);

export function chooseTool(name) {
  tool = name;
  canvas.dataset.drawing = name;
  for (const button of document.querySelectorAll("[data-tool]")) button.ariaPressed = button.dataset.tool === name;
}

function erase(point) {
  const kept = (text) => (text.match(/.{4}/g) ?? []).filter((one) => apart(read(one), point) > RUBBER).join("");
  const hit = generated().filter(({ at }) => apart(at, point) <= RUBBER).map(({ name }) => name);
  const changes = { drawn_targets: kept(state.drawn_targets), drawn_outliers: kept(state.drawn_outliers), erased: [...new Set([...state.erased, ...hit])] };
  if (Object.entries(changes).some(([key, value]) => value.length !== state[key].length)) change(changes);
}

function use(point) {
  last = point;
  if (tool === "erase") return erase(point);
  const key = `drawn_${tool}`;
  if (state[key].length >= 4 * settings.mostDrawn) return notify(`You can draw at most ${settings.mostDrawn} ${tool}. Erase some first.`);
  change({ [key]: state[key] + written(point) });
}

function pointOf({ clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  return [within((clientX - box.left) / box.width), within((box.bottom - clientY) / box.height)];
}

canvas.addEventListener("pointerdown", (event) => {
  if (!tool || event.button) return;
  canvas.setPointerCapture(event.pointerId);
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
    use(aim);
  }
  cursor.hidden = false;
  Object.assign(cursor.style, { left: `${100 * aim[0]}%`, bottom: `${100 * aim[1]}%` });
});
canvas.addEventListener("blur", () => {
  cursor.hidden = true;
});
