// The view: everything that a link restores. It is held here, and mirrored in the address.
import { addressOf, goTo, onStep, presentQuery, queryOf, same } from "../../ui/history.js";
import { notify } from "../../ui/notices.js";

/** What occdash/web/map/page.py says of views and of the page's parts. */
export const settings = JSON.parse(document.querySelector(".page").dataset.settings);

const TYPED = ["search", "targets", "features", "auc"]; // A run of changes to one of these is one step in the history.
const VIEWPOINT = ["zoom", "camera"];

export let view = null;
let source = null;
let reading = null; // while a link is being read: the changes that were asked for meanwhile
let lastChanged = "";
let undrawn = []; // the uploads that the map does not show
const listeners = [];

export const onView = (listener) => void listeners.push(listener);
const publish = () => view && listeners.map((listener) => listener(view));

export const query = () => queryOf(view, settings);

export function withoutUpload({ uploads, select, compare, traces }, id) {
  const others = (ids) => ids.filter((other) => other !== id);
  return { uploads: others(uploads), select: others(select), compare: compare === id ? "" : compare, traces: traces.filter((trace) => !trace.startsWith(`${id}:`)) };
}

/** The view without the uploads that are neither on the map nor in the panel, since an id opens an upload to anyone. */
export function seenView() {
  const tabled = view.uploads.length > 1 && !view.region ? view.uploads : [];
  const inPanel = view.panel !== "details" ? [] : view.select.length ? [...view.select, view.compare] : tabled;
  return undrawn.filter((id) => !inPanel.includes(id)).reduce((rest, id) => Object.assign(rest, withoutUpload(rest, id)), { ...view });
}

export function noteUndrawn(ids) {
  if (same(ids, undrawn)) return;
  undrawn = ids;
  if (!reading) writeAddress(false);
}

/** The address can be passed on, so it holds only what is seen. The tab's own history keeps the rest. */
function writeAddress(newStep) {
  const address = (source.addressOf ?? addressOf)(queryOf(seenView(), settings));
  goTo(address, { newStep: newStep && !source.isGuest, kept: query() });
}

/** Show a link's query. `switched` means that it is a view carried over to another atlas. */
export async function open(link, { switched = false, newStep = false } = {}) {
  const changes = [];
  reading = changes;
  const opened = await source.read(link, switched).catch(() => null);
  if (reading !== changes) return;
  reading = null;
  if (!opened) return publish(); // The controls go back to what is shown.
  view = opened.view;
  lastChanged = "";
  writeAddress(newStep);
  publish();
  for (const text of opened.notices) notify(text);
  for (const asked of changes) change(...asked);
}

export const openAddress = () => open(presentQuery());

/** Change some keys of the view. A function gets the view, and returns the changes. */
export function change(wanted, { replace = false } = {}) {
  if (reading || !view) return void reading?.push([wanted, { replace }]);
  const changes = typeof wanted === "function" ? wanted(view) : wanted;
  const changed = Object.keys(changes).filter((key) => !same(changes[key], view[key]));
  if (!changed.length) return;
  const has = (...keys) => keys.some((key) => changed.includes(key));
  const next = { ...view };
  if (has(...settings.parts.layout.keys)) Object.assign(next, { zoom: [], camera: [] });
  // The regions of the targets-only map are others.
  if (has("map") && [view.map, changes.map].includes("targets-only")) next.region = "";
  if (has("select")) next.compare = "";
  Object.assign(next, changes);
  // What another atlas lacks is for the server to say.
  if (has("atlas")) return void open(queryOf(next, settings), { switched: true, newStep: true });

  view = next;
  const onlyViewpoint = changed.every((key) => VIEWPOINT.includes(key));
  const stillTyping = TYPED.includes(lastChanged) && lastChanged === changed.join();
  if (!onlyViewpoint) lastChanged = changed.join();
  writeAddress(!(replace || onlyViewpoint || stillTyping));
  publish();
}

export function followAddress(given) {
  source = given;
  onStep(openAddress);
  openAddress();
}
