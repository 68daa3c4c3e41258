// Choosing the healthy stretch of a log: by a drag across the chart, or with two sliders, which the drag also sets.
import { byId } from "../../ui/dom.js";
import { notify } from "../../ui/notices.js";
import { request } from "../../ui/requests.js";
import { addressWith, fail, show } from "./live.js";

const LEAST_DRAG = 6; // pixels
const sliders = () => [byId("stretch-from"), byId("stretch-to")];
// Each is a place across the chart in percent, a row's number, and its time.
const stops = () => JSON.parse(byId("stretch").dataset.stops);
const ends = () => sliders().map(({ value }) => Number(value)).sort((a, b) => a - b).map((at) => stops()[at]);
/** The server refuses a stretch that is too short, and opens the page with any other from then on. */
const keep = (rows) => request("PUT", `uploads/${document.body.dataset.uploadId}/stretch`, JSON.stringify({ rows }));

let from = null; // where the pointer went down
let dragged = false;

function draw() {
  const [first, last] = ends();
  Object.assign(byId("picked").style, { left: `${first[0]}%`, right: `${100 - last[0]}%` });
  byId("picked").hidden = !(byId("stretch").open || dragged);
  byId("stretch").querySelector("output").textContent = `${first[2]} to ${last[2]}`;
  for (const slider of sliders()) slider.ariaValueText = stops()[slider.value][2];
}

function stopAt(x) {
  const { left, width } = byId("picked").parentElement.getBoundingClientRect();
  const distances = stops().map(([place]) => Math.abs(place - (100 * (x - left)) / width));
  return distances.indexOf(Math.min(...distances));
}

document.addEventListener("pointerdown", ({ target, button, clientX }) => {
  dragged = false;
  from = !button && target.closest("#timeline[data-teaches]") ? clientX : null;
});

document.addEventListener("pointermove", ({ clientX }) => {
  if (from === null || !byId("stretch")) return;
  dragged ||= Math.abs(clientX - from) >= LEAST_DRAG;
  if (!dragged) return;
  const [first, last] = sliders();
  [first.value, last.value] = [Math.min(from, clientX), Math.max(from, clientX)].map(stopAt);
  draw();
});

document.addEventListener("pointerup", () => {
  if (from !== null && dragged && byId("stretch")) {
    byId("stretch").open = true;
    byId("learn").focus();
  }
  from = null;
  setTimeout(() => {
    dragged = false;
  });
});

// A finger that turns out to scroll the page.
document.addEventListener("pointercancel", () => {
  [from, dragged] = [null, false];
  if (byId("stretch")) draw();
});

// A drag that ends on an episode is no click on it.
document.addEventListener(
  "click",
  (event) => {
    if (!dragged) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

document.addEventListener("toggle", ({ target }) => target.id === "stretch" && target.isConnected && draw(), true);
document.addEventListener("input", ({ target }) => target.closest("#stretch") && draw());
document.addEventListener("submit", ({ target }) => {
  if (!target.closest("#stretch")) return;
  const rows = ends().map(([, row]) => row);
  keep(rows).then(() => {
    byId("stretch").open = false;
    show(addressWith({ tab: "time", rows: "own", healthy: rows.join("-") }), { newStep: true, focusOn: "healthy" });
  }, ({ message }) => notify(message));
});
document.addEventListener("click", ({ target }) => target.closest("#healthy") && keep([]).catch(fail));
