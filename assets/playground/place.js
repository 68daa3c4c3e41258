// The star on the real map, its trail, and the nearest problems. A change of the rows drops the request under way.
import { showMeasured } from "./plots.js";
import { ask, lines } from "./server.js";
import { onChange, rowsQuery, settings } from "./state.js";

const element = (id) => document.getElementById(id);
const { colour } = occdash.boundaries;
const REST = 120; // milliseconds without a change, after which a placement starts
const TRAIL = 30;
const GLIDE = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : 300;
const KEYS = {
  unfolded: "Each dot is a real problem. Classes overlap on the left, and lie apart on the right. Sample size grows downward.",
  "targets-only": "Without three outliers there is no AUC, and this is the targets-only map.",
};

let placed = null;
let trail = []; // where the star was, for earlier rows
let star = null; // where it is drawn, on its way to where it belongs
let asked = null;
let request = null;

function starPath(pen, [x, y], radius) {
  pen.beginPath();
  for (let tip = 0; tip < 10; tip++) {
    const [reach, angle] = [tip % 2 ? 0.45 * radius : radius, (tip * Math.PI) / 5];
    pen.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  pen.closePath();
}

export function paintMap() {
  const canvas = element("map");
  const { xy, auc } = settings.maps[placed?.map ?? "unfolded"];
  const [size, sharp] = [canvas.clientWidth, Math.max(devicePixelRatio, 2)];
  canvas.width = canvas.height = Math.round(size * sharp);
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.scale(sharp, sharp);
  const everything = [...xy, ...trail, ...(placed ? [placed.xy] : [])];
  const [across, up] = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...everything.map((point) => point[axis]))));
  const scale = (size - 36) / Math.max(across[1] - across[0], up[1] - up[0]);
  const pixel = ([x, y]) => [size / 2 + scale * (x - (across[0] + across[1]) / 2), size / 2 - scale * (y - (up[0] + up[1]) / 2)];
  const dot = (point, radius) => {
    pen.beginPath();
    pen.arc(...pixel(point), radius, 0, 2 * Math.PI);
    pen.fill();
  };
  pen.fillStyle = colour("muted");
  xy.forEach((point, at) => {
    pen.globalAlpha = 0.12 + 0.9 * Math.max(auc[at] - 0.5, 0);
    dot(point, 1.9);
  });
  if (!placed) return;
  Object.assign(pen, { globalAlpha: 1, fillStyle: colour("accent") });
  for (const { row } of placed.nearest) dot(xy[row], 3.5);
  Object.assign(pen, { globalAlpha: 0.6, fillStyle: "#f0262f", strokeStyle: "#f0262f", lineWidth: 1.5, lineJoin: "round" });
  pen.beginPath();
  for (const point of [...trail, star]) pen.lineTo(...pixel(point));
  pen.stroke();
  for (const point of trail) dot(point, 2.5);
  const isSettled = placed.done === placed.total && placed.query === asked;
  Object.assign(pen, { globalAlpha: 1, ...(isSettled ? { strokeStyle: colour("surface") } : { fillStyle: colour("surface") }) });
  starPath(pen, pixel(star), 12);
  pen.fill();
  pen.stroke();
}

function glide() {
  const [from, goal, start] = [star ?? placed.xy, placed, performance.now()];
  const step = () => {
    if (placed !== goal) return;
    const share = Math.min((performance.now() - start) / GLIDE, 1);
    star = from.map((at, axis) => at + (goal.xy[axis] - at) * share * (2 - share));
    paintMap();
    if (share < 1) requestAnimationFrame(step);
  };
  step();
}

function neighbour({ id, name, auc, portrait }) {
  const item = element("neighbour").content.cloneNode(true);
  item.querySelector("a").href = `./?${new URLSearchParams({ v: 1, atlas: settings.atlas, map: placed.map, select: id })}`;
  item.querySelector("span").textContent = name;
  item.querySelector("small").textContent = `mean AUC ${auc.toFixed(2)}`;
  if (portrait) item.querySelector("canvas").dataset.portrait = portrait;
  return item;
}

function show(next, words) {
  if (next?.map !== placed?.map) [trail, star] = [[], null];
  else if (placed && placed.query !== next.query) trail = [...trail, placed.xy].slice(-TRAIL);
  placed = next;
  showMeasured(placed);
  element("map").dataset.xy = placed?.xy ?? "";
  element("map-key").textContent = KEYS[placed?.map ?? "unfolded"];
  element("whereabouts").textContent = words;
  element("nearest-title").hidden = !placed;
  element("nearest").replaceChildren(...(placed?.nearest.map(neighbour) ?? []));
  document.body.classList.remove("stale");
  if (placed) glide();
  else paintMap();
}

async function settle(query, signal) {
  try {
    await new Promise((resolve) => setTimeout(resolve, placed ? REST : 0));
    for await (const line of lines(await ask("placement", query, signal))) {
      signal.throwIfAborted();
      if (line.error) throw new Error(line.error);
      element("settling").textContent = line.done < line.total ? `Settling: fold ${line.done} of ${line.total}` : "Settled";
      if (line.xy) show({ ...line, query }, line.sentences.join(" "));
    }
  } catch (error) {
    if (signal.aborted) return;
    asked = null;
    element("settling").textContent = "";
    show(null, error instanceof TypeError ? "The connection to the server was lost. Change anything to try again." : error.message);
  }
}

onChange(({ opened }) => {
  if (asked === rowsQuery()) return;
  asked = rowsQuery();
  if (opened) show(null, "");
  request?.abort();
  request = new AbortController();
  document.body.classList.add("stale");
  element("settling").textContent = "Settling";
  settle(asked, request.signal);
});
new ResizeObserver(paintMap).observe(element("map"));
