// The map as this tab left it, so that a trip through tables' pages comes back to the same uploads and view.
import { on } from "../../ui/dom.js";
import { addressOf } from "../../ui/history.js";
import { root } from "../../ui/requests.js";

const KEY = "occdash-map";

/** The tab's own storage, which a frame in another site's page may lack. */
export const tabStorage = (() => {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
})();

const leftMap = () => new URLSearchParams(tabStorage?.getItem(KEY) ?? "");
const uploadsOf = (query) => query.get("uploads")?.split(",").filter(Boolean) ?? [];

/** `query` gives the map's present query, if it has one yet. */
export function rememberMap(query) {
  addEventListener("pagehide", () => query() && tabStorage?.setItem(KEY, query()));
}

/** The address of the map that was left, or else of `fresh`, with the uploads of both. */
export function mapAddress(fresh) {
  const left = leftMap();
  const wanted = new URL(fresh, location).searchParams;
  const uploads = [...new Set([...uploadsOf(left), ...uploadsOf(wanted)])];
  const query = left.size && (!wanted.get("atlas") || wanted.get("atlas") === left.get("atlas")) ? left : wanted;
  if (wanted.has("select") && wanted.get("select") !== query.get("select")) {
    for (const key of ["compare", "panel", "zoom", "camera"]) query.delete(key);
    query.set("select", wanted.get("select"));
  }
  if (uploads.length) query.set("uploads", uploads.join(","));
  return addressOf(query.toString(), root.href);
}

export function forgetUpload(id) {
  const left = leftMap();
  for (const [key, value] of [...left].filter(([, text]) => text.includes(id))) {
    const others = value.split(",").filter((item) => !item.startsWith(id));
    if (others.length) left.set(key, others.join(","));
    else left.delete(key);
  }
  tabStorage?.setItem(KEY, left);
}

// Also before a link is opened in another tab, or copied.
for (const type of ["click", "auxclick", "contextmenu"]) {
  on(type, "a[data-map]", (link) => {
    link.dataset.map ||= link.href;
    link.href = mapAddress(link.dataset.map);
  });
}
