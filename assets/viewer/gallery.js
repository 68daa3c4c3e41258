// The map as a grid of portraits. Each cell shows one of the problems that lie in it, and stands for the others.
import { LINE_HEIGHT } from "./shapes.js";

const LEVELS = 3; // finer grids for each doubling of the zoom
const SMALLEST = 70; // pixels across a cell
const LARGEST = 104;
const CELLS = 9.5; // along a side of a square map, within those bounds
const MOST_SELECTED = 2; // problems that are pinned beside the uploads
const GAP = 5;
const BAND = 0.085; // the height of the band in the problem's colour, as a share of the portrait's
export const SCREEN_NAMES = { font: { size: 9.5 }, lines: 2 };

// What counts against showing a problem, beside a lack of `merit` in its portrait. Set by eye on both shipped atlases.
const COSTS = { offCentre: 0.2, untypicalAuc: 2, familyShown: 1, inSuite: -9, picked: -99 };

/** The height of what stands below a portrait in a cell so many pixels wide. */
export const footOf = (width, { font, lines }) => BAND * width + 3 + lines * LINE_HEIGHT * font.size;

/** The grid fills the `home` projection with `fewest` cells or more. It is fixed to the map, so that panning changes no tile. */
function gridOf(home, projection, fewest) {
  const { width, height } = home.area;
  const [left, right, bottom, top] = home.zoom;
  const countsFor = (side) => [width / side, height / (side + footOf(side, SCREEN_NAMES))].map((count) => Math.max(1, Math.round(count)));
  let side = Math.min(LARGEST, Math.max(SMALLEST, Math.sqrt(width * height) / CELLS));
  while (side > 1 && countsFor(side).reduce((columns, rows) => columns * rows) < fewest) side -= 1;
  const level = Math.floor(LEVELS * Math.log2(projection.scales[0] / home.scales[0]) + 0.01);
  const counts = countsFor(side);
  const cell = [(right - left) / counts[0], (bottom - top) / counts[1]].map((length) => length / 2 ** (level / LEVELS));
  // The first view leaves no problem out: a stray goes to the nearest cell within the frame.
  const within = (place, axis) => (level ? place : Math.min(Math.max(place, 0), counts[axis] - 1e-6));
  return {
    cell,
    placeOf: (point) => [(point[0] - left) / cell[0], (point[1] - top) / cell[1]].map(within),
    middleOf: ([column, row]) => [left + (column + 0.5) * cell[0], top + (row + 0.5) * cell[1]],
    holds: (place) => place.every((value, axis) => within(value, axis) === value),
  };
}

const cheapest = (items, cost) => items.reduce((one, other) => (cost(other) < cost(one) ? other : one));
const offCentre = ({ place }, [column, row]) => Math.hypot(place[0] - column - 0.5, place[1] - row - 0.5);

/** The nearest cell without a tile, within the frame if there is one. */
function freeCell(item, tiles, grid) {
  const reach = 1 + Math.ceil(2 * Math.sqrt(tiles.size)); // From a corner, only a quarter of the cells around are in the frame.
  const side = 2 * reach + 1;
  const [column, row] = item.place.map(Math.floor);
  const around = Array.from({ length: side ** 2 }, (_, at) => [column + (at % side) - reach, row + Math.floor(at / side) - reach]);
  return cheapest(around.filter((cell) => !tiles.has(`${cell}`)), (cell) => offCentre(item, cell) + (grid.holds(cell) ? 0 : side));
}

/**
 * Deal `items` (problems and uploads, each with its `card`) into tiles. Each tile has the `item` that it shows, the
 * `members` that it stands for, and the `point` at its middle. A `pinned` item always shows, in a nearby cell if it must.
 */
export function arrange(items, home, projection) {
  const grid = gridOf(home, projection, items.filter(({ kind }) => kind === "upload").length + MOST_SELECTED);
  const tiles = new Map();
  const cells = new Map();
  for (const item of items.map((one) => ({ ...one, place: grid.placeOf(one.point) }))) {
    const cell = item.pinned ? freeCell(item, tiles, grid) : item.place.map(Math.floor);
    if (item.pinned) tiles.set(`${cell}`, { item, members: [item], point: grid.middleOf(cell) });
    else if (cells.has(`${cell}`)) cells.get(`${cell}`).members.push(item);
    else cells.set(`${cell}`, { cell, members: [item] });
  }

  // Cells with little choice go first, so that the crowded ones can avoid the families which those must show.
  const timesShown = new Map();
  for (const { cell, members } of [...cells.values()].sort((one, other) => one.members.length - other.members.length)) {
    if (tiles.has(`${cell}`)) {
      tiles.get(`${cell}`).members.push(...members);
      continue;
    }
    const passing = members.filter(({ kind }) => kind !== "dimmed");
    const candidates = passing.length ? passing : members;
    const usualAuc = Float64Array.from(candidates, ({ card }) => card.auc).sort()[candidates.length >> 1];
    const item = cheapest(candidates, (one) => {
      const { merit = -9, auc, family } = one.card;
      const repeated = COSTS.familyShown * (timesShown.get(family) ?? 0);
      const wanted = COSTS.picked * one.picked + COSTS.inSuite * one.inSuite;
      return COSTS.offCentre * offCentre(one, cell) + COSTS.untypicalAuc * Math.abs(auc - usualAuc) + repeated - merit + wanted;
    });
    timesShown.set(item.card.family, (timesShown.get(item.card.family) ?? 0) + 1);
    tiles.set(`${cell}`, { item, members: candidates, point: grid.middleOf(cell) });
  }
  return { tiles: [...tiles.values()], cell: grid.cell.map(Math.abs) };
}

function frameOf({ kind, picked, selected }, styles) {
  if (kind === "upload") return { stroke: styles.upload.fill, width: 2.5 };
  return selected ? { stroke: "text", width: 2.5 } : { stroke: picked ? "text" : "border", width: 1 };
}

/** A suite's marks lie on a tile's rim: a diamond if one of it lies in the cell, and a halo if none of it is nearby. */
function suiteShapes({ item, point }, middle, size, { marks, cell, layout: { styles } }) {
  const isHere = (mark) => (mark.id ? mark.id === item.id : point.every((value, axis) => 2 * Math.abs(mark.point[axis] - value) <= cell[axis]));
  return ["gap", "suite"]
    .flatMap((kind) => marks.find((mark) => mark.kind === kind && isHere(mark)) ?? [])
    .map(({ kind, style }) =>
      kind === "gap"
        ? { kind, symbol: "tile", at: middle, size: size + 2, height: size + 2, corner: 7, stroke: styles.gap.fill, width: 3 }
        : { ...styles.suite, ...style, kind, at: [middle[0] + size / 2 - 3, middle[1] - size / 2 + 3] },
    );
}

/** The shapes of one tile, in a cell of some `width` and `height` round the pixel `at`. */
export function tileShapes(tile, at, [width, height], sheet) {
  const { item, members } = tile;
  const { styles } = sheet.layout;
  const longer = { ...sheet.names, lines: sheet.names.lines + 1 };
  const names = !sheet.inPrint && width + footOf(width, longer) <= height + GAP ? longer : sheet.names;
  const foot = footOf(width, names);
  const gap = Math.min(GAP, width / 14);
  const size = Math.min(width, height - foot) - gap;
  const middle = [at[0], at[1] - foot / 2];
  const band = BAND * size;
  const standsOut = item.picked || item.kind === "upload" || !sheet.faded;
  const opacity = item.kind === "dimmed" && !item.picked ? 0.15 : standsOut ? 1 : 0.5;
  const square = { symbol: "tile", at: middle, size, height: size, corner: size / 12 };
  const below = { at: [at[0], middle[1] + size / 2 + 1.5 + band / 2], size, height: band };
  const lines = names.lines ? sheet.lettering.fitted(item.card.name, names.font, width - gap, names.lines) : [];
  const nameAt = [at[0] - size / 2, below.at[1] + band / 2 + 2 + (lines.length * LINE_HEIGHT * names.font.size) / 2];
  const shapes = [
    { kind: "tile", ...square, fill: "bg", ...frameOf(item, styles), target: item, members, reach: [width / 2, height / 2], centre: at },
    item.card.portrait && { kind: "portrait", at: middle, size, portrait: item.card.portrait },
    item.kind === "upload" && !item.card.portrait && { ...styles.upload, kind: "upload", at: middle, size: size / 2.5 },
    item.kind === "missing" ? { ...styles.missing, kind: "missing", at: below.at, size: band + 2 } : { kind: "band", symbol: "tile", ...below, corner: band / 2, fill: item.colour },
    lines.length && { kind: "name", at: nameAt, lines, font: names.font, align: "left", fill: item.picked ? "text" : "muted" },
  ];
  return [...shapes.filter(Boolean).map((shape) => ({ ...shape, opacity })), ...suiteShapes(tile, middle, size, sheet)];
}
