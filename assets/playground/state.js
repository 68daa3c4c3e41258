// The state: held here, and mirrored in the address. Only the server reads links, so they are checked in one place.
import { ask } from "./server.js";

export const settings = JSON.parse(document.getElementById("settings").textContent);

const MAX_QUERY = 1800; // servers refuse long request lines, so a longer link goes in the fragment
const SHOWING = ["reject", "detectors", "pair", "large", "lesson"]; // these change no row
const listeners = [];
let writing = 0;

export let state = settings.defaults;

function queryOf(keys) {
  const changed = keys.filter((key) => String(state[key]) !== String(settings.defaults[key]));
  return [`v=${settings.version}`, ...changed.map((key) => `${key}=${state[key]}`)].join("&");
}

export const query = () => queryOf(Object.keys(state));
export const rowsQuery = () => queryOf(Object.keys(state).filter((key) => !SHOWING.includes(key)));
export const link = () => location.origin + location.pathname + (query().length > MAX_QUERY ? "#" : "?") + query();
export const onChange = (listener) => void listeners.push(listener);

/** Browsers limit how often the address may change, so a drag writes it when it pauses. */
export function change(changes) {
  state = { ...state, ...changes };
  clearTimeout(writing);
  writing = setTimeout(() => history.replaceState(null, "", link()), 150);
  for (const listener of listeners) listener({ opened: false });
}

/** Returns the notices of the link in the address. */
export async function openAddress() {
  clearTimeout(writing);
  const address = location.href;
  const opened = await (await ask("state", [location.search, location.hash].map((part) => part.slice(1)).join("&"))).json();
  if (address !== location.href) return [];
  state = opened.state;
  history.replaceState(null, "", link());
  for (const listener of listeners) listener({ opened: true });
  return opened.notices;
}

export function visit(address) {
  history.replaceState(null, "", link());
  history.pushState(null, "", address);
  return openAddress();
}
