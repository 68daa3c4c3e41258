/* The map as this tab left it, so that a trip through tables' pages comes back to the same uploads and view. */
(() => {
  const KEY = "occdash-map";
  const MAX_QUERY = 1800; // as in 00-view.js

  let storage;
  try {
    storage = sessionStorage;
  } catch {
    // A frame in another site's page may have none.
  }

  addEventListener("pagehide", () => occdash.query && occdash.view() && storage?.setItem(KEY, occdash.query()));

  const uploadsOf = (query) => query.get("uploads")?.split(",").filter(Boolean) ?? [];

  /** The address of the map that was left, or else of `fresh`, with the uploads of both. */
  occdash.mapAddress = (fresh) => {
    const [left, wanted] = [new URLSearchParams(storage?.getItem(KEY) ?? ""), new URL(fresh, location).searchParams];
    const uploads = [...new Set([...uploadsOf(left), ...uploadsOf(wanted)])];
    const query = left.size && (!wanted.get("atlas") || wanted.get("atlas") === left.get("atlas")) ? left : wanted;
    if (wanted.has("select") && wanted.get("select") !== query.get("select")) {
      for (const key of ["compare", "panel", "zoom", "camera"]) query.delete(key);
      query.set("select", wanted.get("select"));
    }
    if (uploads.length) query.set("uploads", uploads.join(","));
    const text = query.toString();
    return new URL(text && (text.length > MAX_QUERY ? "#" : "?") + text, occdash.api.root).href;
  };

  occdash.forgetUpload = (id) => {
    const left = new URLSearchParams(storage?.getItem(KEY) ?? "");
    for (const [key, value] of [...left].filter(([, value]) => value.includes(id))) {
      const others = value.split(",").filter((part) => !part.startsWith(id));
      if (others.length) left.set(key, others.join(","));
      else left.delete(key);
    }
    storage?.setItem(KEY, left);
  };

  // Also before a link is opened in another tab, or copied.
  for (const type of ["click", "auxclick", "contextmenu"]) {
    document.addEventListener(type, ({ target }) => {
      const link = target.closest?.("a[data-map]");
      if (!link) return;
      link.dataset.map ||= link.href;
      link.href = occdash.mapAddress(link.dataset.map);
    });
  }
})();
