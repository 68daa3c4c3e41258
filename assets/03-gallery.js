// The map as a grid of portraits, on a canvas beneath a Plotly figure of occdash/web/map/figures/map.py.
// It needs no Dash and no server: all that it draws is in the figure and in the cards of occdash/web/map/cards.py.
(() => {
  const { paint, colour } = occdash.portraits;
  const LEVELS = 3; // of the grid, for each doubling of the zoom
  const GAP = 5;
  const LABEL = 14;
  const KEPT = 300; // painted portraits
  const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&#37;": "%" };

  /** Text as it was before it was escaped for Plotly. */
  occdash.unescaped = (text = "") => text.replace(/&(lt|gt|amp|#37);/g, (entity) => ENTITIES[entity]);

  function colourOn(scale, value) {
    const upper = Math.max(1, scale.findIndex(([place]) => place >= value));
    const [[from, low], [to, high]] = [scale[upper - 1], scale[upper]];
    const channel = (hex, at) => Number.parseInt(hex.slice(at, at + 2), 16);
    const share = (value - from) / (to - from || 1);
    return `rgb(${[1, 3, 5].map((at) => channel(low, at) + share * (channel(high, at) - channel(low, at)))})`;
  }

  /** The problems and uploads of a figure. */
  occdash.marksOf = (plot) =>
    plot.data
      .filter(({ name }) => ["dimmed", "missing", "problems", "uploads"].includes(name))
      .flatMap((trace) =>
        trace.customdata.map((id, at) => ({ id, at, trace, kind: trace.name, x: trace.x[at], y: trace.y[at] })),
      );

  /** The grid fills the frame at the whole map's zoom. It is fixed to the map, so that panning changes no tile. */
  function gridOf(plot) {
    const { width, height, xaxis, yaxis } = plot._fullLayout;
    const [[left, right], [bottom, top]] = ["xaxis.range", "yaxis.range"].map((key) => plot.layout.meta.home[key]);
    const home = Math.min(width / (right - left), height / (top - bottom));
    const scale = width / (xaxis.range[1] - xaxis.range[0]);
    const wanted = Math.min(104, Math.max(62, Math.sqrt(width * height) / 9.5));
    const level = Math.floor(LEVELS * Math.log2(scale / home) + 0.01);
    const step = (pixels, cell) => pixels / Math.max(1, Math.round(pixels / cell)) / home / 2 ** (level / LEVELS);
    return {
      level,
      scale,
      // The first view leaves no problem out: a stray goes to the nearest cell within the frame.
      within: (value, pixels, cell) => (level ? value : Math.min(Math.max(value, 0), pixels / home / cell - 1e-6)),
      origin: [(left + right - width / home) / 2, (bottom + top + height / home) / 2],
      cell: [step(width, wanted), step(height, wanted + LABEL)],
      pixel: (x, y) => [(x - xaxis.range[0]) * scale, (yaxis.range[1] - y) * scale],
    };
  }

  /** A tile for each cell that holds a problem: its `place`, the `mark` shown, and how many `others` it stands for. */
  function arrange(plot, { origin, cell, within }, cardOf) {
    const { selected = [], near = [] } = plot.layout.meta.picked;
    const picked = new Set([...selected, ...near]);
    const tiles = new Map();
    const cells = new Map();
    for (const mark of occdash.marksOf(plot)) {
      mark.across = within((mark.x - origin[0]) / cell[0], plot._fullLayout.width, cell[0]);
      mark.down = within((origin[1] - mark.y) / cell[1], plot._fullLayout.height, cell[1]);
      const place = [Math.floor(mark.across), Math.floor(mark.down)];
      if (!cells.has(`${place}`)) cells.set(`${place}`, { place, marks: [] });
      cells.get(`${place}`).marks.push(mark);
    }
    const offCentre = (mark, [column, row]) => Math.hypot(mark.across - column - 0.5, mark.down - row - 0.5);
    const best = (items, cost) => items.reduce((one, other) => (cost(other) < cost(one) ? other : one));

    // Uploads and a small selection always show, in the next cell if they must.
    const pinned = (mark) => mark.kind === "uploads" || (selected.length <= 2 && selected.includes(mark.id));
    for (const { place, marks } of cells.values()) {
      for (const mark of marks.filter(pinned)) {
        const around = Array.from({ length: 25 }, (_, at) => [place[0] + (at % 5) - 2, place[1] + Math.floor(at / 5) - 2]);
        const free = best(around, (spot) => offCentre(mark, spot) + (tiles.has(`${spot}`) ? 9 : 0));
        tiles.set(`${free}`, { place: free, mark });
      }
    }
    const families = new Set();
    for (const [key, { place, marks }] of cells) {
      const passing = marks.filter(({ kind }) => kind !== "dimmed");
      const free = (passing.length ? passing : marks).filter((mark) => !pinned(mark));
      if (!tiles.has(key) && free.length) {
        const usual = free.map(({ id }) => cardOf(id).auc).sort()[free.length >> 1];
        const mark = best(free, (mark) => {
          const { merit = -9, auc, family } = cardOf(mark.id);
          const seen = families.has(family) ? 0.3 : 0;
          return 0.2 * offCentre(mark, place) + 2 * Math.abs(auc - usual) + seen - merit - (picked.has(mark.id) ? 99 : 0);
        });
        families.add(cardOf(mark.id).family);
        tiles.set(key, { place, mark });
      }
      if (tiles.has(key)) tiles.get(key).others = free.filter((mark) => mark !== tiles.get(key).mark).length;
    }
    return [...tiles.values()];
  }

  function fitted(pen, text, width) {
    let length = text.length;
    const cut = () => (length < text.length ? `${text.slice(0, length).trimEnd()}…` : text);
    while (length && pen.measureText(cut()).width > width) length -= 1;
    return cut();
  }

  /** `cardOf` gives the card of an id. The gallery shows while the figure's `meta.gallery` is true. */
  occdash.gallery = (plot, frame, cardOf) => {
    const canvas = Object.assign(document.createElement("canvas"), { className: "gallery" });
    frame.prepend(canvas);
    const pictures = new Map();
    let arranged = null;
    let shown = [];

    function picture(text, size, colours) {
      const key = colours.targets + text;
      if (pictures.size > KEPT) pictures.clear();
      if (!(pictures.get(key)?.width >= 1.5 * size)) pictures.set(key, paint(document.createElement("canvas"), text, size, colours));
      return pictures.get(key);
    }

    function drawTile(pen, { mark, left, top, size, room }, look) {
      const { selected = [], near = [], faded } = plot.layout.meta.picked;
      const card = cardOf(mark.id);
      const [isSelected, isNear, isUpload] = [selected.includes(mark.id), near.includes(mark.id), mark.kind === "uploads"];
      pen.globalAlpha = isSelected || isNear || isUpload ? 1 : mark.kind === "dimmed" ? 0.13 : faded ? 0.35 : 1;
      pen.beginPath();
      pen.roundRect(left, top, size, size, 7);
      pen.fillStyle = look.tile;
      pen.fill();
      if (card.portrait) pen.drawImage(picture(card.portrait, size, look), left, top, size, size);
      pen.lineWidth = isSelected || isUpload ? 2 : 1;
      pen.strokeStyle = isUpload ? mark.trace.marker.color : isSelected || isNear ? look.ink : look.border;
      pen.stroke();

      const { color, colorscale } = mark.trace.marker;
      const line = top + size + LABEL / 2 + 1;
      pen.fillStyle = colorscale ? colourOn(colorscale, color[mark.at]) : color;
      pen.fillText(isUpload ? "★" : mark.kind === "missing" ? "×" : "●", left, line);
      pen.fillStyle = isSelected ? look.ink : look.muted;
      pen.fillText(fitted(pen, occdash.unescaped(card.name), room - 11), left + 11, line);
    }

    function draw(target = canvas, resolution = devicePixelRatio) {
      const ready = plot.layout?.meta?.gallery && plot._fullLayout?.xaxis && cardOf(occdash.marksOf(plot)[0].id);
      target.hidden = !ready;
      shown = [];
      if (!ready) return target;
      const grid = gridOf(plot);
      if (arranged?.level !== grid.level) arranged = { level: grid.level, tiles: arrange(plot, grid, cardOf) };
      const { width, height } = plot._fullLayout;
      const [across, down] = grid.cell.map((length) => length * grid.scale);
      const size = Math.min(across, down - LABEL) - GAP;
      const corner = grid.pixel(...grid.origin);
      shown = arranged.tiles
        .map((tile) => {
          const left = corner[0] + (tile.place[0] + 0.5) * across - size / 2;
          const top = corner[1] + (tile.place[1] + 0.5) * down - (size + LABEL) / 2;
          return { ...tile, size, room: across - GAP, left: Math.round(left), top: Math.round(top) };
        })
        .filter(({ left, top }) => left > -size && left < width && top > -size - LABEL && top < height);

      Object.assign(target, { width: width * resolution, height: height * resolution });
      Object.assign(target.style, { width: `${width}px`, height: `${height}px` });
      const pen = target.getContext("2d", { willReadFrequently: true });
      pen.scale(resolution, resolution);
      Object.assign(pen, { font: `10px ${colour("font")}`, textBaseline: "middle", imageSmoothingQuality: "high" });
      const names = { targets: "target", outliers: "outlier", tile: "bg", border: "border", ink: "text", muted: "muted" };
      const look = Object.fromEntries(Object.entries(names).map(([part, name]) => [part, colour(name)]));
      for (const tile of shown) drawTile(pen, tile, look);
      return target;
    }

    function redraw() {
      arranged = null;
      draw();
    }
    plot.on("plotly_afterplot", redraw);
    plot.on("plotly_relayouting", () => draw());
    redraw();

    return {
      redraw,
      tiles: () => shown,
      /** The tile under a pointer event, if any. */
      at({ x, y }) {
        const box = frame.getBoundingClientRect();
        const within = (offset, length) => offset >= 0 && offset <= length;
        return shown.find(({ left, top, size }) => within(x - box.x - left, size) && within(y - box.y - top, size + LABEL));
      },
      toDataURL: () => draw(document.createElement("canvas"), 3).toDataURL(),
    };
  };
})();
