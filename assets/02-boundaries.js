// Painting detectors' boundaries, from the text that occdash/method/boundaries.py makes of them. It needs no Dash.
// Any <canvas data-field data-targets data-outliers> is painted as it appears, and again when they or the theme change.
window.occdash ??= {};
occdash.boundaries = (() => {
  const EDGE = 127.5;
  const PAIR = ["#00a078", "#c257d6"]; // where only the first accepts, and only the second
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

  /** Each as [x, y] from 0 to 1. */
  function points(text) {
    const data = bytes(text);
    const share = (at) => (data[at] + 256 * data[at + 1]) / 4095;
    return Array.from({ length: data.length / 4 }, (_, at) => [share(4 * at), share(4 * at + 2)]);
  }

  /** For each of size × size pixels, whether the detector accepts it. The cells' values are interpolated. */
  function accepted(field, size) {
    const cells = bytes(field);
    const side = Math.sqrt(cells.length);
    const places = Float32Array.from({ length: size }, (_, at) => Math.min(Math.max(((at + 0.5) * side) / size - 0.5, 0), side - 1.001));
    const found = new Uint8Array(size * size);
    const line = new Float32Array(side);
    for (let y = 0; y < size; y++) {
      const [row, down] = [Math.floor(places[y]) * side, places[y] % 1];
      for (let x = 0; x < side; x++) line[x] = cells[row + x] * (1 - down) + cells[row + side + x] * down;
      for (let x = 0; x < size; x++) {
        const left = Math.floor(places[x]);
        found[y * size + x] = line[left] + (line[left + 1] - line[left]) * (places[x] - left) > EDGE;
      }
    }
    return found;
  }

  function shade(pen, fields, size) {
    const [first, second = first] = fields.map((field) => accepted(field, size));
    const target = channels(colour("target"));
    const inks = fields.length === 1 ? [target, target] : PAIR.map(channels);
    const fills = [[0, 0, 0, 0], [...inks[0], 110], [...inks[1], 110], [...target, fields.length === 1 ? 50 : 25]];
    const [lines, areas] = [inks.map((ink) => [...ink, 230]), fills].map((all) => new Uint32Array(Uint8Array.from(all.flat()).buffer));
    const image = pen.createImageData(size, size);
    const pixels = new Uint32Array(image.data.buffer);
    const width = Math.max(1, Math.round(size / 400));
    for (let y = 0; y < size; y++) {
      for (let x = 0, at = y * size; x < size; x++, at++) {
        const right = x + width < size ? at + width : at;
        const below = y + width < size ? at + width * size : at;
        if (first[at] !== first[right] || first[at] !== first[below]) pixels[at] = lines[0];
        else if (second[at] !== second[right] || second[at] !== second[below]) pixels[at] = lines[1];
        else pixels[at] = areas[first[at] + 2 * second[at]];
      }
    }
    pen.putImageData(image, 0, 0);
  }

  /** One field shows what it accepts, and two where they disagree. Targets are dots, and outliers crosses. */
  function paint(canvas, { fields, targets, outliers }) {
    const size = Math.round(canvas.clientWidth * Math.min(Math.max(devicePixelRatio, 1.5), 2));
    if (!size) return;
    canvas.width = canvas.height = size;
    const pen = canvas.getContext("2d", { willReadFrequently: true }); // kept off the graphics card, as portraits are
    if (fields.length) shade(pen, fields, size);
    const radius = (0.14 * size) / Math.sqrt(canvas.clientWidth);
    Object.assign(pen, { fillStyle: colour("target"), strokeStyle: colour("outlier"), lineWidth: 0.6 * radius, globalAlpha: 0.85 });
    pen.beginPath();
    for (const [x, y] of outliers) {
      for (const lean of [-radius, radius]) {
        pen.moveTo(x * size - radius, (1 - y) * size - lean);
        pen.lineTo(x * size + radius, (1 - y) * size + lean);
      }
    }
    pen.stroke();
    for (const [x, y] of targets) {
      pen.beginPath();
      pen.arc(x * size, (1 - y) * size, radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const { field, targets, outliers } = target.dataset;
      if (target.isConnected) paint(target, { fields: [field], targets: points(targets), outliers: points(outliers) });
      else sizes.unobserve(target);
    }
  });
  const painted = new WeakMap();
  new MutationObserver(() => {
    for (const canvas of document.querySelectorAll("canvas[data-field]")) {
      const wanted = canvas.dataset.field + document.documentElement.dataset.theme;
      if (painted.get(canvas) === wanted) continue;
      painted.set(canvas, wanted);
      sizes.unobserve(canvas);
      sizes.observe(canvas);
    }
  }).observe(document.documentElement, { subtree: true, childList: true, attributeFilter: ["data-field", "data-theme"] });

  return { points, paint, colour, PAIR };
})();
