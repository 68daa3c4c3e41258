// Portraits, from the text that occdash/atlas/portraits.py makes of them. Any <canvas data-portrait> is painted.
import { bytesOf, coloursAt, contextOf, paintWhenShown } from "./canvases.js";

const MARGIN = 0.07; // of the square, on each side
export const DOT_OPACITY = 0.72;

/** A portrait's dots in a square of `size` pixels: their `radius`, and the `classes`, each with `colour` and `pixels`. */
export function dotsOf(text, size) {
  const bytes = bytesOf(text);
  const along = (share) => size * (MARGIN + (1 - 2 * MARGIN) * share);
  const pixels = Array.from({ length: bytes.length / 2 - 2 }, (_, at) => [along(bytes[2 * at + 4] / 255), along(1 - bytes[2 * at + 5] / 255)]);
  const normal = bytes[0] + 256 * bytes[1];
  const classes = [
    { colour: "target", pixels: pixels.slice(0, normal) },
    { colour: "outlier", pixels: pixels.slice(normal) },
  ];
  // The smaller class goes on top, or the larger would bury it.
  classes.sort((one, other) => other.pixels.length - one.pixels.length);
  return { radius: 0.095 * size ** 0.6 * Math.min(1.5, (200 / pixels.length) ** 0.25), classes };
}

export function paintPortrait(canvas, text, size, colourOf, sharpness) {
  const context = contextOf(canvas, size, size, sharpness);
  const { radius, classes } = dotsOf(text, size);
  context.globalAlpha = DOT_OPACITY;
  for (const { colour, pixels } of classes) {
    context.fillStyle = colourOf(colour);
    for (const pixel of pixels) {
      context.beginPath();
      context.arc(...pixel, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
  return canvas;
}

paintWhenShown("portrait", (canvas, size) => paintPortrait(canvas, canvas.dataset.portrait, size, coloursAt(canvas)));
