// Heat maps of D, from occdash/web/map/charts.py. Any <canvas data-percents> is painted, and names a cell on hover.
import { bytesOf, coloursAt, contextOf, paintWhenShown } from "./canvases.js";
import { on } from "./dom.js";

const MARGIN = 0.22; // of the square, for the names at its left and below it
const FAILED = 255;

/** The `names`, the width of a `cell`, where the cells `start`, and the `percent` of two detectors by their places. */
function matrixOf(canvas) {
  const names = JSON.parse(canvas.dataset.names);
  const percents = bytesOf(canvas.dataset.percents);
  const start = canvas.dataset.bare ? 0 : MARGIN * canvas.clientWidth;
  const percent = (one, other) => {
    const [low, high] = [Math.min(one, other), Math.max(one, other)];
    return low === high ? 0 : percents[(high * (high - 1)) / 2 + low];
  };
  return { names, start, cell: (canvas.clientWidth - start) / names.length, percent };
}

paintWhenShown("percents", (canvas, size) => {
  const { names, start, cell, percent } = matrixOf(canvas);
  const colourOf = coloursAt(canvas);
  const context = contextOf(canvas, size, size);
  context.fillStyle = colourOf("accent");
  for (const row of names.keys()) {
    for (const column of names.keys()) {
      if (percent(row, column) === FAILED) continue;
      context.globalAlpha = 0.05 + (0.95 * percent(row, column)) / canvas.dataset.fullest;
      context.fillRect(start + column * cell, row * cell, 0.92 * cell, 0.92 * cell);
    }
  }
  if (!start) return;
  const font = `${Math.min(10, cell)}px ${colourOf("font")}`;
  Object.assign(context, { globalAlpha: 1, fillStyle: colourOf("muted"), font, textAlign: "right", textBaseline: "middle" });
  for (const [at, name] of names.entries()) context.fillText(name, start - 4, (at + 0.5) * cell, start - 4);
  context.rotate(-Math.PI / 2);
  for (const [at, name] of names.entries()) context.fillText(name, start - size - 4, start + (at + 0.5) * cell, start - 4);
});

for (const type of ["pointermove", "pointerdown"]) {
  on(type, "canvas[data-percents]", (canvas, { offsetX, offsetY }) => {
    const { names, start, cell, percent } = matrixOf(canvas);
    const [row, column] = [offsetY, offsetX - start].map((offset) => Math.floor(offset / cell));
    const isCell = names[row] && names[column] && row !== column && percent(row, column) !== FAILED;
    const told = isCell ? `${names[row]} and ${names[column]} disagree on ${percent(row, column)}% of rows.` : "";
    canvas.parentElement.querySelector("output").textContent = told;
  });
}
