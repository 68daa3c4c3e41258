// From a map's data and a view to a list of shapes. The screen and every picture are drawn by this.
// The data's `layout`, `colouring`, `cards`, `marks` and `paths` are made by occdash/web/viewer/.
import { arrange, SCREEN_NAMES, tileShapes } from "./gallery.js";
import { areaWithin, arrowShapes, axisNames, edgeShapes, floorShapes, outlineShapes, regionNames } from "./guides.js";
import { Lettering } from "./lettering.js";
import { Flat, rangesOf, Solid } from "./projections.js";

const STRAYS = 0.01; // the share of problems at each end that the gallery's frame need not reach
const MARGIN = 0.04; // of the map's longest side
const CLOSE_UP = 3; // the magnification from which the regions' names give way to the problems'
const MOST_NAMED = 2; // of the selected problems
const NAME_FONT = { size: 12, weight: 600 };
const LABEL_FONT = { size: 11 };
const NAME_WIDTH = 190; // pixels, before a name is broken

const NO_VIEW = { select: [], near: [], zoom: [], camera: [] };

/** The problems and the uploads, each with its `kind`, `colour` and `card`, and whether it is `selected` or `picked`. */
function itemsOf({ layout, colouring, cards, marks }, view, theme) {
  const selected = new Set([...view.select, view.compare].filter(Boolean));
  const near = new Set(view.near);
  const inSuite = new Set(marks.filter(({ kind }) => kind === "suite").map(({ id }) => id));
  const problems = layout.ids.map((id, row) => {
    const shade = colouring.shades[row];
    const isDimmed = view.passing?.[row] === false || (shade === null && colouring.fades);
    const kind = isDimmed ? "dimmed" : shade === null ? "missing" : "problem";
    const colour = shade === null ? "muted" : colouring.palettes[theme][shade];
    return { id, kind, colour, point: layout.points[row], card: cards[id], remark: colouring.hover?.[row], inSuite: inSuite.has(id) };
  });
  const uploads = marks.filter(({ kind }) => kind === "upload").map((mark) => ({ ...mark, colour: layout.styles.upload.fill }));
  return [...problems, ...uploads].map((item) => {
    item.selected = selected.has(item.id);
    item.picked = item.selected || near.has(item.id);
    item.named = item.kind === "upload" || (item.selected && selected.size <= MOST_NAMED);
    item.pinned = item.named;
    return item;
  });
}

/** For each axis, the range round all that is drawn. */
function boxOf({ layout, marks, paths }, gallery) {
  const problems = rangesOf(layout.points, gallery ? STRAYS : 0);
  const corners = [0, 1].map((end) => problems.map((range) => range[end]));
  const added = marks.filter(({ kind }) => !gallery || !["gap", "suite"].includes(kind));
  const ranges = rangesOf([...corners, ...added.map(({ point }) => point), ...paths.flatMap(({ points }) => points)]);
  const margin = (gallery ? MARGIN / 4 : MARGIN) * (Math.max(...ranges.map(([low, high]) => high - low)) || 1);
  return ranges.map(([low, high]) => [low - margin, high + margin]);
}

/**
 * Work out where everything lies on a `page`, which has a `width`, a `height`, a `theme` and a font's `family`.
 * The result, a sheet, is all that `draw` needs.
 */
export function layOut(givenData, givenView, page) {
  const data = { marks: [], paths: [], ...givenData };
  const view = { ...NO_VIEW, ...givenView };
  const { layout } = data;
  const edges = view.hide_directions ? [] : layout.edges;
  const area = areaWithin(page, edges);
  const box = boxOf(data, view.gallery);
  const items = itemsOf(data, view, page.theme);
  const sheet = { ...data, ...page, view, edges, area, box, items, names: SCREEN_NAMES };
  sheet.faded = !page.inPrint && (items.some(({ selected }) => selected) || data.marks.some(({ kind }) => kind === "step"));
  sheet.dotSize = Math.min(Math.max(0.26 * Math.sqrt((area.width * area.height) / layout.ids.length), 3), 11);
  if (layout.camera) {
    sheet.projection = new Solid(area, box, view.camera.length ? view.camera : layout.camera);
    sheet.magnification = new Solid(area, box, layout.camera).distance / sheet.projection.distance;
    return sheet;
  }
  const home = new Flat(area, box.flat());
  const [left, right, bottom, top] = view.zoom;
  sheet.projection = left < right && bottom < top ? new Flat(area, view.zoom) : home;
  sheet.magnification = sheet.projection.scales[0] / home.scales[0];
  return view.gallery ? { ...sheet, ...arrange(items, home, sheet.projection) } : sheet;
}

export function isInView([x, y], { left, top, width, height }, spare = 0) {
  return x >= left - spare && x <= left + width + spare && y >= top - spare && y <= top + height + spare;
}

/** A mark in the style of its kind. A style's size is in pixels, or else a `scale` of the dots' size. */
function markShape(kind, at, { layout, dotSize }, look) {
  const style = layout.styles[kind];
  return { size: style.scale * dotSize, ...style, kind, at, ...look };
}

function dotShapes(pixels, sheet) {
  const { items, layout, area, faded } = sheet;
  const shown = items.filter(({ id, kind }) => kind !== "upload" && isInView(pixels.get(id), area, 10));
  // In 3D the farthest come first. Those that the filters leave out always lie beneath the others.
  const depth = ({ id, kind }) => (pixels.get(id)[2] ?? 0) + (kind === "dimmed" ? 1e6 : 0);
  const dots = shown.sort((one, other) => depth(other) - depth(one)).map((item) => {
    const look = { target: item, ...(item.kind === "problem" && { fill: item.colour }) };
    return markShape(item.kind, pixels.get(item.id), sheet, faded && item.kind !== "dimmed" ? { ...look, ...layout.styles.faded } : look);
  });
  const selected = items.filter((item) => item.selected);
  const from = selected.length === 1 || sheet.view.compare ? pixels.get(sheet.view.select[0]) : null;
  const joined = items.filter((item) => from && item.picked && item.id !== sheet.view.select[0]);
  const joins = joined.map(({ id }) => ({ ...layout.styles.join, kind: "join", line: [from, pixels.get(id)] }));
  const rings = shown.filter(({ picked }) => picked).sort((one, other) => one.named - other.named);
  return [...dots, ...joins, ...rings.map((item) => markShape(item.named ? "selected" : "near", pixels.get(item.id), sheet, { fill: item.colour, target: item }))];
}

/** The marks of some kinds. One with a card answers to the pointer. */
function markShapes(kinds, sheet) {
  const marks = sheet.marks.filter(({ kind }) => kinds.includes(kind));
  return marks.map((mark) => markShape(mark.kind, sheet.projection.pixel(mark.point), sheet, { ...mark.style, target: mark.card && mark }));
}

function pathShapes(sheet) {
  const lines = sheet.paths.map(({ points, style }) => ({ ...sheet.layout.styles.path, ...style, kind: "path", line: points.map((point) => sheet.projection.pixel(point)) }));
  return [...lines, ...markShapes(["step", "start"], sheet)];
}

function stepLabels({ marks, projection, lettering }) {
  const steps = marks.filter(({ kind, label }) => kind === "step" && label);
  return steps.flatMap(({ label, point }) => lettering.beside({ kind: "step-label", lines: [label], font: LABEL_FONT, fill: "text" }, projection.pixel(point), 9, { needed: true }));
}

/** Uploads and a small selection are always named, and no name covers another or a named mark. */
function nameShapes(pixels, { items, lettering, layout }) {
  const named = items.filter((item) => item.named);
  const clearance = layout.styles.upload.size + 2;
  for (const { id } of named) lettering.take(pixels.get(id), [clearance, clearance]);
  const shapes = named.flatMap(({ id, card, label = card.name }) => {
    const text = { kind: "name", lines: lettering.wrapped(label, NAME_FONT, NAME_WIDTH), font: NAME_FONT, fill: "text" };
    return label ? lettering.beside(text, pixels.get(id), clearance, { needed: true }) : [];
  });
  // No leader runs over a name.
  return shapes.sort((one, other) => (one.kind === "name") - (other.kind === "name"));
}

/** As many of the other problems' names as there is room for. */
function labelShapes(pixels, { items, lettering, dotSize, area }) {
  const wanted = items.filter(({ id, kind, named }) => kind !== "dimmed" && !named && isInView(pixels.get(id), area));
  return wanted
    .sort((one, other) => Boolean(other.card.notable) - Boolean(one.card.notable))
    .flatMap(({ id, card }) => {
      const text = { kind: "label", lines: lettering.wrapped(card.name, LABEL_FONT, 0.8 * NAME_WIDTH), font: LABEL_FONT, fill: "text" };
      return lettering.beside(text, pixels.get(id), dotSize, { sides: 1 });
    });
}

function drawDots(sheet, moved) {
  const { view, layout, projection } = sheet;
  const pixels = new Map(sheet.items.map(({ id, point }) => [id, moved(id, projection.pixel(point))]));
  const isCloseUp = sheet.magnification >= CLOSE_UP;
  const hasRegions = !(view.hide_regions || isCloseUp || sheet.paths.length);
  const regions = layout.regions.filter(({ id }) => hasRegions && (!view.region || id === view.region));
  const uploads = sheet.items.filter(({ kind }) => kind === "upload");
  // In the order of their claim to room.
  const names = view.hide_names ? [] : nameShapes(pixels, sheet);
  const arrows = view.hide_directions ? [] : arrowShapes(sheet);
  const axes = layout.camera ? floorShapes(sheet) : axisNames(sheet);
  const steps = stepLabels(sheet);
  const places = view.labels ? [] : regionNames(regions, [...pixels.values()], sheet);
  const labels = (view.labels || isCloseUp) && !view.hide_names ? labelShapes(pixels, sheet) : [];
  const shapes = [
    ...axes,
    ...outlineShapes(regions, sheet),
    ...markShapes(["gap"], sheet),
    ...dotShapes(pixels, sheet),
    ...markShapes(["suite"], sheet),
    ...arrows,
    ...pathShapes(sheet),
    ...[...steps, ...places, ...labels, ...names],
    ...uploads.map((item) => markShape("upload", pixels.get(item.id), sheet, { ...item.style, target: item })),
  ];
  return { shapes, pixels };
}

function drawGallery(sheet, moved) {
  const size = sheet.cell.map((length, axis) => length * sheet.projection.scales[axis]);
  const pixels = new Map();
  const tiles = sheet.tiles.flatMap((tile) => {
    const at = moved(tile.item.id, sheet.projection.pixel(tile.point));
    for (const { id } of tile.members) pixels.set(id, at);
    return isInView(at, sheet.area, size[1] / 2) ? tileShapes(tile, at, size, sheet) : [];
  });
  return { shapes: [...tiles, ...pathShapes(sheet), ...stepLabels(sheet)], pixels };
}

/**
 * The `shapes` of a sheet, and the `pixels` at which its problems and uploads lie, by id.
 * While the map is in `motion`, they have come a `share` of the way `from` their earlier pixels.
 */
export function draw(laidOut, motion = null) {
  const sheet = { ...laidOut, lettering: new Lettering(laidOut.area, laidOut.family) };
  const moved = (id, goal) => {
    const start = motion?.from.get(id);
    return start ? goal.map((value, axis) => (axis < 2 ? start[axis] + motion.share * (value - start[axis]) : value)) : goal;
  };
  const { shapes, pixels } = (sheet.tiles ? drawGallery : drawDots)(sheet, moved);
  const edges = sheet.edges.flatMap((edge) => edgeShapes(edge, sheet));
  const isCover = ({ kind }) => kind === "cover";
  return { shapes: [...shapes, ...edges.filter(isCover), ...edges.filter((shape) => !isCover(shape))], pixels };
}
