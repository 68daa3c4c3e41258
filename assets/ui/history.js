// A page's state in its address and in the tab's history.
const LONGEST_QUERY = 1800; // Servers refuse long request lines, so a longer query goes in the fragment.

export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** A list with an item taken out, or added if it was not there. */
export const flipped = (list, item) => (list.includes(item) ? list.filter((other) => other !== item) : [...list, item]);

/** The query that restores a state. It leaves out the keys that have their default. */
export function queryOf(state, { version, defaults }) {
  const written = (value) => encodeURIComponent(value === true ? 1 : value).replaceAll("%2C", ",").replaceAll("%3A", ":");
  const keys = Object.keys(state).filter((key) => !same(state[key], defaults[key]));
  return [`v=${version}`, ...keys.map((key) => `${key}=${written(state[key])}`)].join("&");
}

/** The address of a page with a query. */
export function addressOf(query, page = location.origin + location.pathname) {
  return page + (query && (query.length > LONGEST_QUERY ? "#" : "?")) + query;
}

/** The query of the present step: the one that was `kept` with it, or else the one in its address. */
export const presentQuery = () => history.state?.kept ?? `${location.search.slice(1)}&${location.hash.slice(1)}`;

/** `kept` is a fuller query than the address may show. It stays in this tab. */
export function goTo(address, { newStep = false, kept } = {}) {
  history[newStep ? "pushState" : "replaceState"]({ kept }, "", address);
}

/** Call `listener` when the visitor goes back or forward, or edits the fragment. */
export const onStep = (listener) => window.addEventListener("popstate", () => listener());
