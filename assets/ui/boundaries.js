// Detectors' boundaries, from the text that occdash/method/boundaries.py makes. Any <canvas data-field> is painted.
import { bytesOf, coloursAt, contextOf, paintWhenShown } from "./canvases.js";

const ACCEPTS_FROM = 127.5;

/** The points of a text, each as [x, y] from 0 to 1. */
export function pointsOf(text) {
  const bytes = bytesOf(text);
  const share = (at) => (bytes[at] + 256 * bytes[at + 1]) / 4095;
  return Array.from({ length: bytes.length / 4 }, (_, at) => [share(4 * at), share(4 * at + 2)]);
}

/** For each of size × size pixels, whether the detector accepts it. The cells' values are interpolated. */
function accepted(field, size) {
  const cells = bytesOf(field);
  const side = Math.sqrt(cells.length);
  const places = Float32Array.from({ length: size }, (_, at) => Math.min(Math.max(((at + 0.5) * side) / size - 0.5, 0), side - 1.001));
  const found = new Uint8Array(size * size);
  const line = new Float32Array(side);
  for (let y = 0; y < size; y++) {
    const row = Math.floor(places[y]) * side;
    const down = places[y] % 1;
    for (let x = 0; x < side; x++) line[x] = cells[row + x] * (1 - down) + cells[row + side + x] * down;
    for (let x = 0; x < size; x++) {
      const left = Math.floor(places[x]);
      found[y * size + x] = line[left] + (line[left + 1] - line[left]) * (places[x] - left) > ACCEPTS_FROM;
    }
  }
  return found;
}

function shade(context, fields, colourOf) {
  const size = context.canvas.width;
  const pixelOf = (name, alpha) => {
    const channels = [1, 3, 5].map((at) => Number.parseInt(colourOf(name).slice(at, at + 2), 16));
    return new Uint32Array(Uint8Array.of(...channels, alpha).buffer)[0];
  };
  const [first, second = first] = fields.map((field) => accepted(field, size));
  const inks = fields.length === 1 ? ["target", "target"] : ["only-first", "only-second"];
  const lines = inks.map((ink) => pixelOf(ink, 230));
  const areas = [0, ...inks.map((ink) => pixelOf(ink, 110)), pixelOf("target", 50 / fields.length)];
  const image = context.createImageData(size, size);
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
  context.putImageData(image, 0, 0);
}

/** One field shows what it accepts, and two show where they disagree. Normal rows are dots, and outliers crosses. */
export function paintBoundary(canvas, { fields, targets, outliers }) {
  const size = canvas.clientWidth;
  if (!size) return;
  const colourOf = coloursAt(canvas);
  const context = contextOf(canvas, size, size, Math.min(Math.max(devicePixelRatio, 1.5), 2));
  if (fields.length) shade(context, fields, colourOf);
  const radius = 0.14 * Math.sqrt(size);
  Object.assign(context, { fillStyle: colourOf("target"), strokeStyle: colourOf("outlier"), lineWidth: 0.6 * radius, globalAlpha: 0.85 });
  context.beginPath();
  for (const [x, y] of outliers) {
    for (const lean of [-radius, radius]) {
      context.moveTo(x * size - radius, (1 - y) * size - lean);
      context.lineTo(x * size + radius, (1 - y) * size + lean);
    }
  }
  context.stroke();
  for (const [x, y] of targets) {
    context.beginPath();
    context.arc(x * size, (1 - y) * size, radius, 0, 2 * Math.PI);
    context.fill();
  }
}

paintWhenShown("field", (canvas) => {
  const { field, targets, outliers } = canvas.dataset;
  paintBoundary(canvas, { fields: [field], targets: pointsOf(targets), outliers: pointsOf(outliers) });
});
