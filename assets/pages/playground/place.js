// The star on the real map, its trail, and the nearest problems. A change of the rows drops the request under way.
import { byId } from "../../ui/dom.js";
import "../../ui/portraits.js";
import { linesOf } from "../../ui/requests.js";
import "../../viewer/viewer.js";
import { showMeasured } from "./plots.js";
import { ask } from "./server.js";
import { onChange, rowsQuery, settings } from "./state.js";

const REST_MS = 120; // without a change, after which a placement starts
const LONGEST_TRAIL = 30;

let placed = null;
let trail = []; // where the star was, for earlier rows
let asked = null;
let request = null;

function showMap() {
  const { data, key } = settings.maps[placed?.map ?? settings.firstMap];
  const { styles } = data.layout;
  const isSettled = placed?.done === placed?.total && placed?.query === asked;
  const marks = placed ? [{ ...placed.star, style: isSettled ? {} : styles.unsettled }] : [];
  const paths = placed ? [{ points: [...trail, placed.xy], style: styles.trail }] : [];
  byId("map").show({ ...data, marks, paths }, { near: placed?.nearest.map(({ id }) => id) ?? [] });
  byId("map-key").textContent = key;
}

function neighbour({ name, link, ease, portrait }) {
  const item = byId("neighbour").content.cloneNode(true);
  item.querySelector("a").href = link;
  item.querySelector("span").textContent = name;
  item.querySelector("small").textContent = ease;
  if (portrait) item.querySelector("canvas").dataset.portrait = portrait;
  return item;
}

function show(next, words) {
  if (next?.map !== placed?.map) trail = [];
  else if (placed && placed.query !== next.query) trail = [...trail, placed.xy].slice(-LONGEST_TRAIL);
  placed = next;
  showMeasured(placed);
  byId("whereabouts").textContent = words;
  byId("nearest-title").hidden = !placed;
  byId("nearest").replaceChildren(...(placed?.nearest.map(neighbour) ?? []));
  document.body.classList.remove("stale");
  showMap();
}

async function follow(response, query, signal) {
  for await (const line of linesOf(response)) {
    signal.throwIfAborted();
    if (line.error) throw new Error(line.error);
    byId("settling").textContent = line.done < line.total ? `Settling: fold ${line.done} of ${line.total}` : "Settled";
    if (line.xy) show({ ...line, query }, line.sentences.join(" "));
    if (line.done === line.total) return;
  }
  throw Object.assign(new Error("The server stopped before the star had settled."), { passing: true });
}

async function settle(query, signal) {
  try {
    await new Promise((resolve) => setTimeout(resolve, placed ? REST_MS : 0));
    await ask("placement", query, (response) => follow(response, query, signal), signal);
  } catch (error) {
    if (signal.aborted) return;
    asked = null;
    byId("settling").textContent = "";
    show(null, error.message);
  }
}

onChange(({ opened }) => {
  if (asked === rowsQuery()) return;
  asked = rowsQuery();
  if (opened) show(null, "");
  request?.abort();
  request = new AbortController();
  document.body.classList.add("stale");
  byId("settling").textContent = "Settling";
  showMap();
  settle(asked, request.signal);
});
