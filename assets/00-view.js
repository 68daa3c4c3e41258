// The view: held here, mirrored in the address, and published to the stores of occdash/web/stores.py.
// Only the server reads links, so that there is one place where they are checked.
window.occdash = (() => {
  const MAX_QUERY = 1800; // servers refuse long request lines, so a longer link goes in the fragment
  const TYPED = ["search", "targets", "features", "auc"]; // a run of changes to one of these is one step in history
  const VIEWPOINT = ["zoom", "camera"];
  const FRAME = ["atlas", "map", "dims", "axes"]; // a viewpoint means nothing once one of these has changed

  let view = null;
  let settings = null; // from the server: version, defaults, signals
  let visit = 0; // counts the links opened; a new one redraws the map at the link's viewpoint
  let reading = null; // changes that were asked for while the server reads a link
  let lastChanged = "";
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

  function writeAddress(newStep) {
    const query = queryOf(view);
    const address = location.pathname + (query.length > MAX_QUERY ? "#" : "?") + query;
    history[newStep ? "pushState" : "replaceState"](null, "", address);
  }

  function publish() {
    setStore("view", view);
    const holds = ([key, value]) => (value === true ? Boolean(view[key]) : view[key] === value);
    for (const [signal, rule] of Object.entries(settings.signals)) {
      const keys = rule.while && Object.entries(rule.while).every(holds) ? [...rule.keys, ...rule.also] : rule.keys;
      const state = JSON.stringify([visit, keys.map((key) => view[key])]);
      if (published[signal] === state) continue;
      published[signal] = state;
      setStore(signal, { visit, at: performance.now() });
    }
    listeners.forEach((listener) => listener(view));
  }

  /** Have the server read a query. `quiet` drops its notices; `newStep` adds a step to the history. */
  function open(query, { quiet = false, newStep = false } = {}) {
    reading = { changes: [], quiet, newStep, at: performance.now() };
    setStore("link", { query, at: reading.at });
  }

  const openAddress = () => open([location.search, location.hash].map((part) => part.slice(1)).join("&"));

  function receive(opened) {
    if (opened.at !== reading?.at) return; // another link has been opened since
    const { changes, quiet, newStep } = reading;
    reading = null;
    ({ view, settings } = opened);
    visit += 1;
    lastChanged = "";
    writeAddress(newStep);
    publish();
    if (!quiet) opened.notices.forEach((text) => occdash.notify(text, { stay: true }));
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
    if (changed.includes("select")) next.compare = "";
    Object.assign(next, changes);
    // What another atlas lacks is for the server to say.
    if (changed.includes("atlas")) return open(queryOf(next), { quiet: true, newStep: true });

    view = next;
    const onlyViewpoint = changed.every((key) => VIEWPOINT.includes(key));
    const stillTyping = TYPED.includes(lastChanged) && lastChanged === changed.join();
    if (!onlyViewpoint) lastChanged = changed.join();
    writeAddress(!(replace || onlyViewpoint || stillTyping));
    publish();
  }

  function obey({ changes, notice, newStep }) {
    updateView(changes, { replace: !newStep });
    occdash.refreshJobs();
    if (notice) occdash.notify(notice);
  }

  function showUpload(id) {
    updateView(({ uploads }) => ({ uploads: [...new Set([...uploads, id])], select: [id], panel: "details" }));
  }

  function hideUpload(id) {
    updateView(({ uploads, select, compare, traces }) => ({
      uploads: uploads.filter((other) => other !== id),
      select: select.filter((other) => other !== id),
      compare: compare === id ? "" : compare,
      traces: traces.filter((trace) => !trace.startsWith(`${id}:`)),
    }));
  }

  window.addEventListener("popstate", openAddress);

  return {
    actions: {}, // what buttons with data-action do, by name
    view: () => view,
    visit: () => visit,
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
