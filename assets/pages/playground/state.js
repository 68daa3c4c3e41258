// The state: held here, and mirrored in the address. Only the server reads links, so they are checked in one place.
import { byId } from "../../ui/dom.js";
import { addressOf, goTo, presentQuery, queryOf } from "../../ui/history.js";
import { ask } from "./server.js";

export const settings = JSON.parse(byId("settings").textContent);

const SHOWING = ["reject", "detectors", "pair", "large", "lesson"]; // These change no row.
const PAUSE_MS = 150;
const listeners = [];
let writing = 0;

export let state = settings.defaults;

export const query = () => queryOf(state, settings);
export const rowsQuery = () => queryOf(Object.fromEntries(Object.entries(state).filter(([key]) => !SHOWING.includes(key))), settings);
export const link = () => addressOf(query());
export const onChange = (listener) => void listeners.push(listener);

/** Browsers limit how often the address may change, so a drag writes it when it pauses. */
export function change(changes) {
  state = { ...state, ...changes };
  clearTimeout(writing);
  writing = setTimeout(() => goTo(link()), PAUSE_MS);
  for (const listener of listeners) listener({ opened: false });
}

/** Returns the notices of the link in the address. */
export async function openAddress() {
  clearTimeout(writing);
  const address = location.href;
  const opened = await ask("state", presentQuery());
  if (address !== location.href) return [];
  state = opened.state;
  goTo(link());
  for (const listener of listeners) listener({ opened: true });
  return opened.notices;
}

export function visit(address) {
  goTo(link());
  goTo(address, { newStep: true });
  return openAddress();
}
