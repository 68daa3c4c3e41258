// The parts of the page that Python makes (occdash/web/map/parts.py). Each is asked for when a key that it depends on
// has changed. The parts of the map come together on one channel, so that they fit, and those of the panel on another.
import { byId } from "../../ui/dom.js";
import { keepingPlace } from "../../ui/redraw.js";
import { onView, settings, view } from "./view.js";

export function faceOf({ panel, select, compare, region, detector }) {
  if (panel === "detectors" && detector) return "detector";
  if (panel !== "details") return panel;
  if (select.length > 1) return "selection";
  if (select.length) return compare ? "comparison" : "problem";
  return region ? "region" : "welcome";
}

const WANTED = {
  map: ({ suite, pick, select, results }) => ["atlas", "columns", "layout", "caption", "colouring", "marks", results.length && "results", (suite.length || pick) && "suite", select.length === 1 && "nearest"],
  panel: (now) => [faceOf(now), now.tour && "tour", now.table && "rows"],
};

const held = new Map(); // by name: a part's `content`, and the `subject` and the `revision` that it was made for
const asking = {}; // by channel: what is under way
const listeners = [];
let source = null;
let revision = 0;

/** The keys on which a part depends in a view. */
export const keysOf = (name, { colour }) => [...settings.parts[name].keys, ...(colour === "winner" ? settings.parts[name].portfolio_keys : [])];

const subjectOf = (name) => JSON.stringify(keysOf(name, view).map((key) => view[key]));
const revisionOf = (name) => (settings.parts[name].follows_jobs ? revision : 0);

/** A part, unless it is not wanted. It may be of an earlier view while its successor is on the way. */
export const part = (name) => held.get(name)?.content;

/** Whether a part is of the present view. */
export const isCurrent = (name) => held.get(name)?.subject === subjectOf(name);

export const isWaiting = (channel) => Boolean(asking[channel]);

/** Call `listener` when the view or a part has changed. */
export const onChange = (listener) => void listeners.push(listener);

/** Put a part's HTML into the elements that it names, or take it out. */
function fill(content, isShown) {
  for (const [id, html] of Object.entries(content?.html ?? {})) {
    const holder = byId(id);
    if (holder.shownHtml === (isShown ? html : "")) continue;
    holder.shownHtml = isShown ? html : "";
    keepingPlace(holder, () => Object.assign(holder, { innerHTML: holder.shownHtml }));
  }
}

async function refreshChannel(channel) {
  const wanted = WANTED[channel](view).filter(Boolean);
  for (const [name, one] of held) {
    if (one.channel !== channel || wanted.includes(name)) continue;
    fill(one.content, false);
    held.delete(name);
  }
  const stale = wanted.filter((name) => !isCurrent(name) || held.get(name).revision !== revisionOf(name));
  const stamps = stale.map((name) => ({ name, channel, subject: subjectOf(name), revision: revisionOf(name) }));
  // A job may move faster than its parts arrive, so only another subject drops what is under way.
  const question = stamps.map(({ name, subject }) => name + subject).join();
  if (question === asking[channel]) return;
  asking[channel] = question;
  if (!question) return;
  const made = await source.make(channel, stale, view).catch(() => null);
  if (asking[channel] !== question) return;
  asking[channel] = "";
  if (!made) return;
  for (const stamp of stamps) {
    held.set(stamp.name, { ...stamp, content: made[stamp.name] });
    fill(made[stamp.name], true);
  }
  refreshChannel(channel);
  for (const listener of listeners) listener();
}

/** Ask for whatever is out of date. If a job has `moved`, so are the parts that follow jobs. */
export function refresh({ moved = false } = {}) {
  revision += moved;
  if (!view) return;
  for (const channel of Object.keys(WANTED)) refreshChannel(channel);
  for (const listener of listeners) listener();
}

export function followView(given) {
  source = given;
  onView(() => refresh());
}
