// Gestures on the map: selecting, zooming and turning, by pointer and by keyboard.
(() => {
  const { actions, updateView } = occdash;
  const plot = () => document.querySelector("#map .js-plotly-plot");
  const rounded = (numbers) => numbers.map((number) => Number(number.toPrecision(5)));
  const vector = ([x, y, z]) => ({ x, y, z });
  const is3d = () => Boolean(plot()?.layout?.scene);
  const display = {};

  occdash.updateDisplay = (changes) => {
    if (occdash.same(display, { ...display, ...changes })) return;
    Object.assign(display, changes);
    occdash.setStore("display", { ...display });
  };

  function measure() {
    const { clientWidth: width, clientHeight: height } = document.getElementById("map-frame");
    return { width, height };
  }

  function hasWebGL() {
    const context = document.createElement("canvas").getContext("webgl");
    context?.getExtension("WEBGL_lose_context")?.loseContext();
    return Boolean(context);
  }

  /** Called once Dash has drawn the page's frame. */
  occdash.start = () => {
    occdash.openAddress();
    occdash.updateDisplay({ theme: document.documentElement.dataset.theme, webgl: hasWebGL(), tool: "pan", ...measure() });
    let timer;
    new ResizeObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(() => occdash.updateDisplay(measure()), 200);
    }).observe(document.getElementById("map-frame"));
  };

  // Plotly reports a 3D wheel zoom one step late, so the camera is read from the scene itself.
  // Such uses of Plotly's private parts are why pyproject.toml bounds its version.
  const liveCamera = () => plot()._fullLayout.scene._scene.getCamera();
  const cameraNumbers = ({ eye, center }) => rounded([eye.x, eye.y, eye.z, center.x, center.y, center.z]);

  function rememberViewpoint(event) {
    const keys = Object.keys(event).join();
    if (is3d() && keys.includes("camera")) {
      // A click counts as a move of the camera too.
      const [camera, home] = [liveCamera(), plot().layout.meta.home["scene.camera"]].map(cameraNumbers);
      updateView({ camera: camera.every((number, at) => Math.abs(number - home[at]) < 1e-6) ? [] : camera });
    } else if (keys.includes("range")) {
      const { xaxis, yaxis } = plot().layout;
      updateView({ zoom: rounded([...xaxis.range, ...yaxis.range]) });
      if (!occdash.view().gallery) renameSoon();
    }
  }

  // Which names fit depends on the zoom. They wait for the gesture's end, since a redrawing would interrupt it.
  let namesTimer;
  function renameSoon() {
    clearTimeout(namesTimer);
    namesTimer = setTimeout(() => {
      if (pressedAt || occdash.pinching()) renameSoon();
      else occdash.setStore("map-changed", { visit: occdash.visit(), at: performance.now() });
    }, 150);
  }

  let adding = false; // whether Shift was down when the gesture began
  let pressedAt = null;
  let travelled = 0; // how far it went from there: a lasso ends where it began
  let onName = null; // the region whose name it began on
  let portrayal = null;
  let tappedAt = -Infinity;

  // The atlas's cards come once, and then hovering and the gallery ask for nothing.
  const cards = {};
  occdash.onView(async ({ atlas }) => {
    if (cards[atlas]) return;
    cards[atlas] = {};
    try {
      cards[atlas] = await occdash.fetchCards(atlas);
    } catch {
      delete cards[atlas]; // the next change of view tries again
    }
    portrayal?.gallery.redraw();
  });
  occdash.tiles = () => portrayal?.gallery.tiles() ?? [];
  occdash.cards = () => cards[occdash.view()?.atlas] ?? {};
  occdash.display = display;

  function onDot(event) {
    const { xaxis, yaxis } = plot()._fullLayout;
    const { x, y } = plot().getBoundingClientRect();
    const apart = (mark) => Math.hypot(x + xaxis.l2p(mark.x) - event.x, y + yaxis.l2p(mark.y) - event.y);
    return occdash.marksOf(plot()).some((mark) => apart(mark) <= mark.trace.marker.size / 2 + 2);
  }

  /** The id of the region whose name is under the pointer, unless a dot is too. The names let events through. */
  function regionAt(event) {
    const names = plot()?.data?.find((trace) => trace.name === "regions");
    if (!names?.ids.length || event.shiftKey) return null;
    for (const text of document.querySelectorAll("#map .textpoint text")) {
      const { left, right, top, bottom } = text.getBoundingClientRect();
      const id = names.ids[names.text.indexOf(text.dataset.unformatted)];
      if (id && left <= event.x && event.x <= right && top <= event.y && event.y <= bottom) return onDot(event) ? null : id;
    }
    return null;
  }

  // A finger hovers over nothing, so Plotly finds the 3D point of a tap only after it.
  function afterTap({ points: [{ customdata }] }) {
    if (!customdata || performance.now() - tappedAt > 1500) return;
    tappedAt = -Infinity;
    select(customdata);
  }

  /** Move the map to a problem that is out of sight, or nearly so. */
  occdash.reveal = (id) => {
    if (is3d()) return void (occdash.view().camera.length && actions.resetZoom());
    const mark = occdash.marksOf(plot()).find((other) => other.id === id);
    if (!mark || !occdash.view().zoom.length) return;
    const steps = (value, [low, high]) => (10 * (value - (low + high) / 2)) / (high - low);
    const away = [steps(mark.x, plot().layout.xaxis.range), steps(mark.y, plot().layout.yaxis.range)];
    if (away.some((count) => Math.abs(count) > 3.5)) move(...away, 1);
  };

  function select(id) {
    updateView((view) => ({ select: adding ? occdash.flipped(view.select, id) : [id], panel: "details" }));
  }

  function selectRegion(event) {
    if (!event?.range && !event?.lassoPoints) return;
    const ids = event.points.filter((point) => point.data.name !== "dimmed").map((point) => point.customdata);
    // The figure shows the selection, so Plotly's own outline and fading go.
    Plotly.update(plot(), { selectedpoints: null }, { selections: [] });
    updateView((view) => ({ select: [...new Set([...(adding ? view.select : []), ...ids.filter(Boolean)])], panel: "details" }));
  }

  const wired = new WeakSet();
  occdash.onRedraw(() => {
    const graph = plot();
    if (!graph?.on || wired.has(graph)) return;
    wired.add(graph);
    portrayal = occdash.portray(graph, document.getElementById("map-frame"), occdash.cards);
    graph.on("plotly_relayout", rememberViewpoint);
    graph.on("plotly_selected", selectRegion);
    graph.on("plotly_hover", afterTap);
    graph.on("plotly_click", afterTap);
    graph.on("plotly_click", ({ points: [{ customdata }] }) => {
      if (customdata && !is3d() && !onName && !occdash.view().gallery && !occdash.pinching()) select(customdata);
    });
    graph.on("plotly_doubleclick", actions.resetZoom);
  });

  const onMap = (type, listener) =>
    document.addEventListener(type, (event) => event.target.closest?.("#map") && listener(event), { capture: true, passive: true });

  onMap("pointerdown", (event) => {
    adding = event.shiftKey;
    pressedAt = event;
    travelled = 0;
    onName = regionAt(event);
  });

  onMap("pointermove", (event) => document.getElementById("map-frame").classList.toggle("on-name", Boolean(regionAt(event))));

  const travel = (event) => (travelled = pressedAt ? Math.max(travelled, Math.hypot(event.x - pressedAt.x, event.y - pressedAt.y)) : 0);
  document.addEventListener("pointermove", travel, { capture: true, passive: true });

  // On the document, because Plotly covers the page while a button is down.
  function release(event) {
    const still = pressedAt && travel(event) < 5;
    pressedAt = null;
    if (!still || event.type === "pointercancel" || occdash.pinching()) return;
    if (onName) return updateView({ region: onName, select: [], panel: "details" });
    const tile = event.button === 0 && portrayal?.gallery.at(event);
    if (tile) return select(tile.mark.id);
    // In 3D, Plotly misses a quick click, repeats a held one, and takes the start of a drag for one.
    if (is3d() && event.pointerType === "touch") tappedAt = performance.now();
    else if (is3d() && portrayal.pointed()) select(portrayal.pointed());
  }
  for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, release, { capture: true });

  // Plotly turns and zooms the scene without telling the figure, so the next patch would undo the gesture.
  function keepCamera() {
    if (!is3d() || occdash.same(cameraNumbers(liveCamera()), cameraNumbers(plot().layout.scene.camera))) return;
    Plotly.relayout(plot(), { "scene.camera": liveCamera() });
  }

  let cameraTimer;
  for (const [type, delay] of Object.entries({ pointerup: 0, pointerleave: 0, wheel: 250 })) {
    onMap(type, () => {
      clearTimeout(cameraTimer);
      cameraTimer = setTimeout(keepCamera, delay);
    });
  }

  /** Pan or turn by steps to the right and upward, and scale the distance by `factor`. */
  function move(right, up, factor) {
    if (is3d()) {
      const { eye, center } = liveCamera();
      const [x, y, z] = ["x", "y", "z"].map((axis) => eye[axis] - center[axis]);
      const distance = Math.hypot(x, y, z) * factor;
      const around = Math.atan2(y, x) + 0.2 * right;
      const above = Math.max(-1.5, Math.min(1.5, Math.atan2(z, Math.hypot(x, y)) + 0.2 * up));
      const flat = distance * Math.cos(above);
      const moved = [center.x + flat * Math.cos(around), center.y + flat * Math.sin(around), center.z + distance * Math.sin(above)];
      return Plotly.relayout(plot(), { "scene.camera": { ...liveCamera(), eye: vector(moved) } });
    }
    const shifted = ([low, high], steps) => {
      const middle = (low + high) / 2 + 0.1 * steps * (high - low);
      return [middle - (factor * (high - low)) / 2, middle + (factor * (high - low)) / 2];
    };
    const { xaxis, yaxis } = plot().layout;
    return Plotly.relayout(plot(), { "xaxis.range": shifted(xaxis.range, right), "yaxis.range": shifted(yaxis.range, up) });
  }

  occdash.zoom = (factor) => move(0, 0, factor);
  actions.zoomIn = () => occdash.zoom(1 / 1.4);
  actions.zoomOut = () => occdash.zoom(1.4);
  actions.resetZoom = async () => {
    await Plotly.relayout(plot(), structuredClone(plot().layout.meta.home));
    updateView({ zoom: [], camera: [] });
  };

  actions.useTool = (button) => {
    for (const other of button.parentElement.children) other.ariaPressed = other === button;
    occdash.updateDisplay({ tool: button.dataset.tool });
  };

  const KEYS = {
    ArrowLeft: () => move(-1, 0, 1),
    ArrowRight: () => move(1, 0, 1),
    ArrowUp: () => move(0, 1, 1),
    ArrowDown: () => move(0, -1, 1),
    "+": actions.zoomIn,
    "=": actions.zoomIn,
    "-": actions.zoomOut,
    0: actions.resetZoom,
    Escape: () => updateView(({ select }) => (select.length ? { select: [] } : { region: "" })),
  };

  document.addEventListener("keydown", (event) => {
    if (event.target.id !== "map-frame" || !KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    KEYS[event.key]();
  });

  actions.startTrace = ({ dataset: { trace } }) => occdash.setStore("trace-wanted", { trace, at: performance.now() });
})();
