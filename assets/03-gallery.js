// The map as a grid of portraits, on a canvas beneath a Plotly figure of occdash/web/map/figures/map.py.
// It needs no Dash and no server: all that it draws is in the figure and in the cards of occdash/web/map/cards.py.
(() => {
  const { paint, colour } = occdash.portraits;
  const LEVELS = 3; // of the grid, for each doubling of the zoom
  const GAP = 5;
  const LINE = 11; // of a tile's name
  const KEPT = 300; // painted portraits
  const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&#37;": "%" };

  /** Text as it was before it was escaped for Plotly. */
  occdash.unescaped = (text = "") => text.replace(/&(lt|gt|amp|#37);/g, (entity) => ENTITIES[entity]);

  occdash.colourOn = (scale, value) => {
    const upper = Math.max(1, scale.findIndex(([place]) => place >= value));
    const [[from, low], [to, high]] = [scale[upper - 1], scale[upper]];
    const channel = (hex, at) => Number.parseInt(hex.slice(at, at + 2), 16);
    const share = (value - from) / (to - from || 1);
    return `rgb(${[1, 3, 5].map((at) => channel(low, at) + share * (channel(high, at) - channel(low, at)))})`;
  };

  /** The problems and uploads of a figure. */
  occdash.marksOf = (plot) =>
    plot.data
      .filter(({ name }) => ["dimmed", "missing", "problems", "uploads"].includes(name))
      .flatMap((trace) =>
        trace.customdata.map((id, at) => ({ id, at, trace, kind: trace.name, x: trace.x[at], y: trace.y[at] })),
      );

  /** The grid fills the frame at the whole map's zoom. It is fixed to the map, so that panning changes no tile. */
  function gridOf(plot, { label, smallest, zoomed }) {
    const { width, height, xaxis, yaxis } = plot._fullLayout;
    const [[left, right], [bottom, top]] = ["xaxis.range", "yaxis.range"].map((key) => plot.layout.meta.home[key]);
    const home = Math.min(width / (right - left), height / (top - bottom));
    const scale = width / (xaxis.range[1] - xaxis.range[0]);
    const wanted = Math.min(104, Math.max(smallest, Math.sqrt(width * height) / 9.5));
    const level = Math.floor(LEVELS * Math.log2(scale / home) + 0.01);
    const step = (pixels, cell) => pixels / Math.max(1, Math.round(pixels / cell)) / home / 2 ** (level / LEVELS);
    return {
      level,
      scale,
      // The first view leaves no problem out: a stray goes to the nearest cell within the frame.
      within: (value, pixels, cell) => (level || zoomed ? value : Math.min(Math.max(value, 0), pixels / home / cell - 1e-6)),
      origin: [(left + right - width / home) / 2, (bottom + top + height / home) / 2],
      cell: [step(width, wanted), step(height, wanted + label)],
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

  /** A text broken at its spaces. */
  function wrapped(pen, text, width) {
    const lines = [];
    for (const word of text.split(" ")) {
      const fits = lines.length && pen.measureText(`${lines.at(-1)} ${word}`).width <= width;
      lines.push(fits ? `${lines.pop()} ${word}` : word);
    }
    return lines;
  }

  /** A name on so many `lines`. One that is too long is cut, unless it is `inPrint`, where it is set smaller. */
  function writeName(pen, name, [left, top], width, { lines, inPrint, font }) {
    for (let size = 9.5; ; size -= 0.5) {
      pen.font = `${size}px ${font}`;
      const all = wrapped(pen, name, width);
      const fits = all.length * size <= lines * 9.5 && all.every((line) => pen.measureText(line).width <= width);
      if (inPrint && !fits && size > 3) continue;
      const shown = inPrint ? all : [...all.slice(0, lines - 1), all.slice(lines - 1).join(" ")];
      for (const [at, line] of shown.entries()) pen.fillText(fitted(pen, line, width), left, top + (at * LINE * size) / 9.5);
      return;
    }
  }

  /** `style` has the `lines` of a name, the `smallest` cell, and whether the gallery is `inPrint`. */
  function painter(plot, canvas, cardOf, style) {
    const label = style.lines * LINE + 3;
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
      else if (isUpload) {
        Object.assign(pen, { fillStyle: mark.trace.marker.color, font: `${size / 2}px ${look.font}` });
        pen.fillText("★", left + (size - pen.measureText("★").width) / 2, top + size / 2);
      }
      pen.lineWidth = isSelected || isUpload ? 2 : 1;
      pen.strokeStyle = isUpload ? mark.trace.marker.color : isSelected || isNear ? look.ink : look.border;
      pen.stroke();

      const { color, colorscale } = mark.trace.marker;
      const line = top + size + LINE / 2 + 2;
      pen.font = `9px ${look.font}`;
      pen.fillStyle = colorscale ? occdash.colourOn(colorscale, color[mark.at]) : color;
      pen.fillText(isUpload ? "★" : mark.kind === "missing" ? "×" : "●", left, line);
      pen.fillStyle = isSelected ? look.ink : look.muted;
      if (style.names) writeName(pen, occdash.unescaped(card.name), [left + 9, line], room - 9, { ...style, font: look.font });
    }

    function draw(resolution = devicePixelRatio) {
      const ready = plot.layout?.meta?.gallery && plot._fullLayout?.xaxis && cardOf(occdash.marksOf(plot)[0].id);
      canvas.hidden = !ready;
      shown = [];
      if (!ready) return;
      const grid = gridOf(plot, { ...style, label });
      if (arranged?.level !== grid.level) arranged = { level: grid.level, tiles: arrange(plot, grid, cardOf) };
      const { width, height } = plot._fullLayout;
      const [across, down] = grid.cell.map((length) => length * grid.scale);
      const size = Math.min(across, down - label) - GAP;
      const corner = grid.pixel(...grid.origin);
      shown = arranged.tiles
        .map((tile) => {
          const left = corner[0] + (tile.place[0] + 0.5) * across - size / 2;
          const top = corner[1] + (tile.place[1] + 0.5) * down - (size + label) / 2;
          return { ...tile, size, room: across - GAP, left: Math.round(left), top: Math.round(top) };
        })
        .filter(({ left, top }) =>
          style.inPrint
            ? left >= 0 && left + size <= width && top >= 0 && top + size + label <= height
            : left > -size && left < width && top > -size - label && top < height,
        );

      Object.assign(canvas, { width: width * resolution, height: height * resolution });
      Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
      const pen = canvas.getContext("2d", { willReadFrequently: true });
      pen.scale(resolution, resolution);
      Object.assign(pen, { textBaseline: "middle", imageSmoothingQuality: "high" });
      const names = { targets: "target", outliers: "outlier", tile: "bg", border: "border", ink: "text", muted: "muted", font: "font" };
      const look = Object.fromEntries(Object.entries(names).map(([part, name]) => [part, colour(name)]));
      for (const tile of shown) drawTile(pen, tile, look);
    }

    function redraw() {
      arranged = null;
      draw();
    }
    return { draw, redraw, label, tiles: () => shown };
  }

  /** `cardOf` gives the card of an id. The gallery shows while the figure's `meta.gallery` is true. */
  occdash.gallery = (plot, frame, cardOf) => {
    const canvas = Object.assign(document.createElement("canvas"), { className: "gallery" });
    frame.prepend(canvas);
    const { draw, redraw, label, tiles } = painter(plot, canvas, cardOf, { lines: 2, smallest: 70, names: true });
    plot.on("plotly_afterplot", redraw);
    plot.on("plotly_relayouting", () => draw());
    redraw();

    return {
      redraw,
      tiles,
      /** The tile under a pointer event, if any. */
      at({ x, y }) {
        const box = frame.getBoundingClientRect();
        const within = (offset, length) => offset >= 0 && offset <= length;
        return tiles().find(({ left, top, size }) => within(x - box.x - left, size) && within(y - box.y - top, size + label));
      },
    };
  };

  /** The gallery of a figure of occdash/web/map/figures/picture.py, as an image's address. */
  occdash.galleryPicture = ({ data, layout }, cardOf) => {
    const { margin, meta, xaxis, yaxis } = layout;
    const home = { "xaxis.range": xaxis.range, "yaxis.range": yaxis.range }; // so that the grid fills the picture
    const plot = { data, layout: { meta: { ...meta, home } }, _fullLayout: { ...layout, height: layout.height - margin.t - margin.b } };
    const canvas = document.createElement("canvas");
    const style = meta.names ? { lines: 3, smallest: 86, names: true } : { lines: 1, smallest: 62 };
    painter(plot, canvas, cardOf, { ...style, inPrint: true, zoomed: meta.zoomed }).draw(4);
    return canvas.toDataURL();
  };
})();
