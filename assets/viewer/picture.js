// A viewer's map as a picture that stands alone, with a title above it and its key below.
// Its size and its words come from occdash/web/map/picture.py.
import { coloursAt, contextOf } from "../ui/canvases.js";
import { make } from "../ui/dom.js";
import { draw, isInView, layOut } from "./drawing.js";
import { footOf, SCREEN_NAMES } from "./gallery.js";
import { areaWithin } from "./guides.js";
import { Lettering } from "./lettering.js";
import { withResolution } from "./png.js";
import { Flat, rangesOf } from "./projections.js";
import { LINE_HEIGHT, paint, svgOf } from "./shapes.js";

const PIXELS_PER_MM = 600 / 25.4;
const SCREEN_PIXELS = 2400; // across a picture that is not for print
const EDGE = 8;
const TITLE_FONT = { size: 13, weight: 600 };
const KEY_FONT = { size: 11 };
const RAMP_WIDTH = 260;
const LETTERS_PER_CELL = 7; // A name's font shrinks until a cell is so many font sizes wide.
const MOST_NAME_LINES = 6;

/** The very tiles that are on the screen, in cells as high as their whole names need. */
function withTilesOf(screen, sheet) {
  const items = new Map(sheet.items.map((item) => [item.id, item])); // These have the picture's colours.
  const inView = screen.tiles.filter(({ point }) => isInView(screen.projection.pixel(point), screen.area));
  const tiles = inView.map((tile) => ({ ...tile, item: items.get(tile.item.id) }));
  if (!tiles.length) return { ...sheet, tiles };
  const ranges = rangesOf(tiles.map(({ point }) => point)).map(([low, high], axis) => [low - screen.cell[axis] / 2, high + screen.cell[axis] / 2]);
  const [columns, rows] = ranges.map(([low, high], axis) => Math.round((high - low) / screen.cell[axis]));
  const width = sheet.area.width / columns;
  const font = { size: Math.min(SCREEN_NAMES.font.size, width / LETTERS_PER_CELL) };
  const lettering = new Lettering(sheet.area, sheet.family);
  const longest = Math.max(...tiles.map(({ item }) => lettering.wrapped(item.card.name, font, 0.92 * width).length));
  const names = { font, lines: sheet.view.hide_names ? 0 : Math.min(longest, MOST_NAME_LINES) };
  const height = Math.round(sheet.height - sheet.area.height + rows * (width + footOf(width, names)));
  const area = areaWithin({ ...sheet, height }, sheet.edges);
  return { ...sheet, tiles, cell: screen.cell, names, height, area, projection: new Flat(area, ranges.flat(), true) };
}

/** Text and entries of the key, one below the other, on a band that hides what reaches beyond the map. */
class Band {
  shapes = [];
  height = 0;

  constructor(sheet) {
    this.sheet = sheet;
    this.lettering = new Lettering(sheet.area, sheet.family);
  }

  write(text, font, fill) {
    const lines = this.lettering.wrapped(text, font, this.sheet.width - 2 * EDGE);
    const height = lines.length * LINE_HEIGHT * font.size + 4;
    this.shapes.push({ kind: "words", lines, font, fill, align: "left", at: [EDGE, this.height + height / 2] });
    this.height += height;
  }

  ramp(palette, ticks) {
    const step = RAMP_WIDTH / palette.length;
    for (const [at, fill] of palette.entries()) {
      this.shapes.push({ kind: "ramp", symbol: "tile", at: [2 * EDGE + (at + 0.5) * step, this.height + 6], size: step + 0.5, height: 9, fill });
    }
    for (const [place, label] of ticks) {
      this.shapes.push({ kind: "words", lines: [label], font: KEY_FONT, fill: "muted", at: [2 * EDGE + place * RAMP_WIDTH, this.height + 20] });
    }
    this.height += 30;
  }

  /** Entries flow from left to right. */
  list(entries) {
    let left = EDGE;
    let height = 0;
    for (const { label, style } of entries) {
      const lines = this.lettering.wrapped(label, KEY_FONT, this.sheet.width - 5 * EDGE);
      const [width, down] = this.lettering.sizeOf(lines, KEY_FONT);
      if (left > EDGE && left + 18 + width > this.sheet.width) {
        this.height += height;
        left = EDGE;
        height = 0;
      }
      const middle = this.height + down / 2;
      const swatch = style.symbol ? { at: [left + 6, middle], size: 9 } : { line: [[left, middle], [left + 12, middle]] };
      this.shapes.push({ ...style, ...swatch, kind: "key" }, { kind: "words", lines, font: KEY_FONT, fill: "text", align: "left", at: [left + 18, middle] });
      left += 28 + width;
      height = Math.max(height, down);
    }
    this.height += height;
  }

  /** Its shapes, from `top` downward. */
  from(top, height) {
    const cover = { kind: "cover", symbol: "tile", at: [this.sheet.width / 2, top + height / 2], size: this.sheet.width, height, fill: "surface" };
    return height ? [cover, ...lowered(this.shapes, top + EDGE / 2)] : [];
  }
}

function lowered(shapes, distance) {
  const lower = ([x, y]) => [x, y + distance];
  return shapes.map((shape) => (shape.line ? { ...shape, line: shape.line.map(lower) } : { ...shape, at: lower(shape.at) }));
}

function keyOf(sheet, shapes, { heading, ticks, entries, remarks }) {
  const drawn = new Set(shapes.flatMap(({ kind, target }) => [kind, target?.kind]));
  const band = new Band(sheet);
  band.write(heading, KEY_FONT, "muted");
  if (ticks.length) band.ramp(sheet.colouring.palettes[sheet.theme], ticks);
  band.list(entries.filter(({ kind }) => drawn.has(kind)));
  for (const remark of remarks) band.write(remark, KEY_FONT, "muted");
  return band;
}

/** The picture as a Blob in the `format` png or svg. */
export async function pictureOf(viewer, { width, height, millimetres, theme, layers, title, key }, format) {
  const screen = viewer.sheet;
  const probe = document.body.appendChild(make("div", { hidden: true }));
  probe.dataset.theme = theme;
  const colourOf = coloursAt(probe);

  const lacks = (layer) => !layers.includes(layer);
  const view = { ...screen.view, hide_regions: screen.view.hide_regions || lacks("regions"), hide_directions: lacks("arrows"), hide_names: lacks("names") };
  const page = { width, height, theme, family: screen.family, inPrint: true };
  const laidOut = layOut(viewer.data, view, page);
  const sheet = screen.tiles ? withTilesOf(screen, laidOut) : laidOut;
  const drawn = draw(sheet).shapes;

  const head = new Band(sheet);
  if (!lacks("title")) head.write(title, TITLE_FONT, "text");
  const foot = lacks("key") ? new Band(sheet) : keyOf(sheet, drawn, key);
  const [above, below] = [head, foot].map((band) => (band.height ? Math.ceil(band.height + EDGE) : 0));
  const whole = above + sheet.height + below;
  const paper = { kind: "paper", symbol: "tile", at: [width / 2, whole / 2], size: width, height: whole, fill: "surface" };
  const shapes = [paper, ...lowered(drawn, above), ...head.from(0, above), ...foot.from(above + sheet.height, below)];

  try {
    if (format === "svg") {
      const size = millimetres ? { width: `${millimetres}mm`, height: `${((millimetres * whole) / width).toFixed(2)}mm` } : { width, height: whole };
      return new Blob([svgOf(shapes, colourOf, { ...size, viewBox: `0 0 ${width} ${whole}` })], { type: "image/svg+xml" });
    }
    const canvas = make("canvas");
    paint(contextOf(canvas, width, whole, (millimetres ? millimetres * PIXELS_PER_MM : SCREEN_PIXELS) / width), shapes, colourOf);
    const png = await new Promise((resolve) => canvas.toBlob(resolve));
    return millimetres ? withResolution(png, PIXELS_PER_MM) : png;
  } finally {
    probe.remove();
  }
}
