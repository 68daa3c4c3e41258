// The figure of a saved page: one of occdash/web/map/saved/drawings.py, with the problems dealt out among its traces.
(() => {
  const { saved } = occdash;
  const NAMED_AT_MOST = 2;

  /** All was drawn in the light theme. */
  function inTheme(data, theme) {
    if (theme === "light") return data.drawings;
    data.darkDrawings ??= JSON.parse(JSON.stringify(data.drawings).replace(/#[0-9a-f]{6}/g, (colour) => data.dark[colour] ?? colour));
    return data.darkDrawings;
  }

  /** Without WebGL, 3D is shown flat. */
  saved.frameOf = (data, view, { theme, webgl }) => {
    const wanted = { ...view, axes: view.axes || (view.dims === 3 && !webgl ? "1,2" : "") };
    return inTheme(data, theme).frames.find((frame) => Object.keys(frame.view).every((key) => frame.view[key] === wanted[key]));
  };

  saved.colouringOf = (data, view, { theme }) => inTheme(data, theme).colourings[view.colour];

  /** The rows of the problems that pass the search and the filters. */
  saved.passing = (data, view) => {
    const words = view.search.toLowerCase().split(/\s+/);
    const filters = Object.keys(data.filters).filter((key) => view[key].length);
    const sets = [...filters.map((key) => data.filters[key].rows), ...(view.region ? [data.regions[view.region]] : [])].map((rows) => new Set(rows));
    return [...data.ids.keys()].filter((row) => sets.every((rows) => rows.has(row)) && words.every((word) => data.searchable[row].includes(word)));
  };

  /** The figure whose text was laid out for the largest map that is no larger than the one on screen. */
  function fitting({ figures }, { zoom }, display) {
    const { home } = figures[0].layout.meta;
    const whole = home["xaxis.range"] ? [...home["xaxis.range"], ...home["yaxis.range"]] : [0, 1, 0, 1];
    const scale = ({ width, height }, [left, right, bottom, top]) => Math.min(width / (right - left), height / (top - bottom));
    const now = scale(display, zoom.length && home["xaxis.range"] ? zoom : whole);
    const fits = (figure) => scale(figure, whole) <= 1.1 * now && figure.enlarged <= Math.max(1, (1.01 * now) / scale(display, whole));
    return figures.findLast(fits) ?? figures[0];
  }

  saved.figure = (data, view, display) => {
    const frame = saved.frameOf(data, view, display);
    const { values, hover, scale } = saved.colouringOf(data, view, display);
    const { data: traces, layout } = structuredClone(fitting(frame, view, display));
    const trace = (name) => traces.find((other) => other.name === name);
    const axes = layout.scene ? ["x", "y", "z"] : ["x", "y"];
    const along = (points) => Object.fromEntries(axes.map((axis, at) => [axis, points.map((point) => point?.[at] ?? null)]));
    const pointOf = (id) => frame.placed[id] ?? frame.points[data.rowOf.get(id)];

    const selected = [...view.select, view.compare].filter(Boolean);
    const near = view.compare ? [view.compare] : selected.length === 1 ? data.cards[selected[0]].nearest.map(([row]) => data.ids[row]) : [];
    const faded = selected.length > 0 || layout.meta.picked.faded;
    layout.meta.picked = { selected, near, faded };

    const passing = new Set(saved.passing(data, view));
    const kindOf = (row) => (passing.has(row) ? (values[row] === null ? "missing" : "problems") : "dimmed");
    for (const kind of ["dimmed", "missing", "problems"]) {
      const rows = [...data.ids.keys()].filter((row) => kindOf(row) === kind);
      const of = (list) => rows.map((row) => list[row]);
      Object.assign(trace(kind), along(of(frame.points)), { customdata: of(data.ids), hovertext: of(hover) });
      if (kind === "problems") Object.assign(trace(kind).marker, { color: of(values), colorscale: scale });
      if (view.gallery) trace(kind).visible = display.tool !== "pan";
      else if (faded && kind !== "dimmed") trace(kind).opacity = data.faded;
    }

    const labels = trace("labels");
    labels.text = labels.text.map((text, at) => (passing.has(data.rowOf.get(labels.ids[at])) ? text : ""));

    function mark(name, ids) {
      const rows = ids.filter((id) => data.rowOf.has(id)).map((id) => data.rowOf.get(id));
      const fill = (row) => (values[row] === null ? trace("missing").marker.color : occdash.colourOn(scale, values[row]));
      Object.assign(trace(name), along(rows.map((row) => frame.points[row])));
      trace(name).marker.color = rows.map(fill);
    }
    if (!view.gallery) {
      const few = selected.length <= NAMED_AT_MOST;
      mark("neighbours", [...near, ...(few ? [] : selected)]);
      mark("selected", few ? selected : []);
      Object.assign(trace("joins"), along(near.flatMap((id) => [pointOf(selected[0]), pointOf(id), null])));
      const { textfont: font } = trace("names");
      const place = (id) => Object.fromEntries(axes.map((axis, at) => [axis, pointOf(id)[at]]));
      const name = (id, at) => ({ ...place(id), text: data.cards[id].name, font, showarrow: false, yshift: at ? -20 : 20 });
      const holder = layout.scene ?? layout;
      holder.annotations = [...(holder.annotations ?? []), ...(few ? selected.filter((id) => data.rowOf.has(id)).map(name) : [])];
    }

    if (layout.scene && view.camera.length) {
      const vector = ([x, y, z]) => ({ x, y, z });
      Object.assign(layout.scene.camera, { eye: vector(view.camera), center: vector(view.camera.slice(3)) });
    } else if (!layout.scene) {
      if (view.zoom.length) [layout.xaxis.range, layout.yaxis.range] = [view.zoom.slice(0, 2), view.zoom.slice(2)];
      layout.dragmode = display.tool;
    }
    for (const one of traces) if (one.type === "scattergl" && !display.webgl) one.type = "scatter";
    return { data: traces, layout: { ...layout, width: display.width, height: display.height }, config: data.config };
  };
})();
