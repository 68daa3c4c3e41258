// The view: held here, mirrored in the address, and published to the stores of occdash/web/map/stores.py.
// Only the server reads links, so that there is one place where they are checked. A saved page stands in for it.
window.occdash = (() => {
  const MAX_QUERY = 1800; // servers refuse long request lines, so a longer link goes in the fragment
  const PANEL_PATIENCE_MS = 700;
  const TYPED = ["search", "targets", "features", "auc"]; // a run of changes to one of these is one step in history
  const VIEWPOINT = ["zoom", "camera"];
  const FRAME = ["atlas", "map", "dims", "axes", "layout"]; // a viewpoint means nothing once one of these has changed

  let view = null;
  let settings = null; // from the server: version, defaults, signals, filters, and inFile for a saved page
  let visit = 0; // counts the links opened; a new one redraws the map at the link's viewpoint
  let reading = null; // changes that were asked for while the server reads a link
  let lastChanged = "";
  let marks = {}; // for each upload, its name and whether the map draws it
  const published = {};
  const listeners = [];

  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const setStore = (id, data) => window.dash_clientside.set_props(id, { data });

  function queryOf(state) {
    const text = (value) => (value === true ? "1" : String(value));
    const encode = (value) => encodeURIComponent(text(value)).replace(/%2C/g, ",").replace(/%3A/g, ":");
    // The atlas is always named: another server, or a later release, may have another default.
    const keys = Object.keys(state).filter((key) => key === "atlas" || !same(state[key], settings.defaults[key]));
    return [`v=${settings.version}`, ...keys.map((key) => `${key}=${encode(state[key])}`)].join("&");
  }

  const withoutUpload = ({ uploads, select, compare, traces }, id) => ({
    uploads: uploads.filter((other) => other !== id),
    select: select.filter((other) => other !== id),
    compare: compare === id ? "" : compare,
    traces: traces.filter((trace) => !trace.startsWith(`${id}:`)),
  });

  /** The view without the uploads that are neither on the map nor in the panel. An id opens an upload to anyone. */
  function seenView() {
    const inPanel = view.panel === "details" && view.select.length ? [...view.select, view.compare] : [];
    const unseen = view.uploads.filter((id) => marks[id]?.drawn === false && !inPanel.includes(id));
    return unseen.reduce((rest, id) => ({ ...rest, ...withoutUpload(rest, id) }), view);
  }

  // The address can be passed on, so it holds what is seen. The tab's own history keeps the rest.
  function writeAddress(newStep) {
    const query = queryOf(seenView());
    // A saved page has no server to read a query. In a frame, it leaves the history to its host.
    const start = settings.inFile ? `${location.href.split("#")[0]}#` : location.pathname + (query.length > MAX_QUERY ? "#" : "?");
    const address = start + query;
    newStep &&= !(settings.inFile && window.parent !== window);
    history[newStep ? "pushState" : "replaceState"]({ query: queryOf(view) }, "", address);
  }

  // The map is where the user looks, so after a gesture that changes both, the panel waits until the map is painted.
  let panelTimer = null;
  function wakePanel() {
    if (panelTimer === null) return;
    clearTimeout(panelTimer);
    panelTimer = null;
    setStore("panel-changed", { visit, at: performance.now() });
  }

  function noteDrawn(drawn) {
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(wakePanel)));
    if (same(marks, drawn)) return;
    marks = drawn;
    if (!reading) writeAddress(false);
  }

  function publish({ mapFirst = false } = {}) {
    setStore("view", view);
    const fired = new Set();
    const holds = ([key, value]) => (value === true ? !same(view[key], settings.defaults[key]) : view[key] === value);
    for (const [signal, rule] of Object.entries(settings.signals)) {
      const keys = rule.while && Object.entries(rule.while).some(holds) ? [...rule.keys, ...rule.also] : rule.keys;
      const state = JSON.stringify([visit, keys.map((key) => view[key])]);
      if (published[signal] === state) continue;
      published[signal] = state;
      fired.add(signal);
    }
    if (mapFirst && fired.has("map-changed") && fired.delete("panel-changed")) panelTimer ??= setTimeout(wakePanel, PANEL_PATIENCE_MS);
    for (const signal of fired) setStore(signal, { visit, at: performance.now() });
    listeners.forEach((listener) => listener(view));
  }

  /** Have the server read a query. `switched` means a change of atlas; `newStep` adds a step to the history. */
  function open(query, { switched = false, newStep = false } = {}) {
    reading = { changes: [], newStep, at: performance.now() };
    setStore("link", { query, switched, at: reading.at });
  }

  const openAddress = () => open(history.state?.query ?? [location.search, location.hash].map((part) => part.slice(1)).join("&"));

  /** Stop waiting for a link that the server may never read, and put the controls back. */
  function abandon() {
    reading = null;
    if (view) listeners.forEach((listener) => listener(view));
  }

  function receive(opened) {
    if (opened.at !== reading?.at) return; // another link has been opened since
    const { changes, newStep } = reading;
    reading = null;
    ({ view, settings } = opened);
    visit += 1;
    lastChanged = "";
    writeAddress(newStep);
    publish();
    opened.notices.forEach((text) => occdash.notify(text, { stay: true }));
    changes.forEach((change) => updateView(...change));
  }

  /** Change some keys of the view. A function gets the view, and returns the changes. */
  function updateView(changes, { replace = false } = {}) {
    if (reading || !view) return void reading?.changes.push([changes, { replace }]);
    if (typeof changes === "function") changes = changes(view);
    const changed = Object.keys(changes).filter((key) => !same(changes[key], view[key]));
    if (!changed.length) return;
    const next = { ...view };
    if (changed.some((key) => FRAME.includes(key))) Object.assign(next, { zoom: [], camera: [] });
    if (changed.includes("atlas") || changed.includes("map")) next.region = "";
    if (changed.includes("select")) next.compare = "";
    Object.assign(next, changes);
    // What another atlas lacks is for the server to say.
    if (changed.includes("atlas")) return open(queryOf(next), { switched: true, newStep: true });

    view = next;
    const onlyViewpoint = changed.every((key) => VIEWPOINT.includes(key));
    const stillTyping = TYPED.includes(lastChanged) && lastChanged === changed.join();
    if (!onlyViewpoint) lastChanged = changed.join();
    writeAddress(!(replace || onlyViewpoint || stillTyping));
    publish({ mapFirst: true });
  }

  function obey({ changes, notice, newStep }) {
    updateView(changes, { replace: !newStep });
    occdash.refreshJobs();
    if (notice) occdash.notify(notice);
  }

  /** Starts from the all-rows map, which the server leaves for the other one if the upload is not on it. */
  function showUpload(id) {
    const { map } = settings.defaults;
    updateView(({ uploads }) => ({ map, uploads: [...new Set([...uploads, id])], select: [id], panel: "details" }));
  }

  const hideUpload = (id) => updateView((now) => withoutUpload(now, id));

  window.addEventListener("popstate", openAddress);

  return {
    actions: {}, // what buttons with data-action do, by name
    view: () => view,
    visit: () => visit,
    query: () => queryOf(view),
    isReading: () => Boolean(reading),
    isFiltered: () => settings.filters.some((key) => view[key].length),
    sharedUploads: () => seenView().uploads.map((id) => `${marks[id]?.name ?? "an upload"}${marks[id]?.portrait ? " (with its portrait)" : ""}`),
    noteDrawn,
    abandon,
    onView: (listener) => void listeners.push(listener),
    updateView,
    showUpload,
    hideUpload,
    open,
    openAddress,
    receive,
    obey,
    setStore,
    same,
  };
})();
