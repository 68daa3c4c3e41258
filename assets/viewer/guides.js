// What tells the way on a map: the directions along its edges, its regions, and in 3D a floor and arrows.
import { LINE_HEIGHT } from "./shapes.js";

const END_FONT = { size: 12, weight: 600 };
const TICK_FONT = { size: 10.5 };
const REGION_FONT = { size: 11, weight: 600, style: "italic" };
const BOTTOM_BAND = 37; // pixels for the edge below the map
const LEFT_BAND = 40;
const TICK_LENGTH = 4;
const FLOOR_LINES = 4;
const SHARE_PER_PIXEL = 0.00005; // the share of the dots that, if covered, weighs as much as one pixel from a region's middle

/** What is left for the map within a page that has these edges. */
export function areaWithin({ width, height }, edges) {
  const left = edges.some(({ axis }) => axis === 1) ? LEFT_BAND : 0;
  const bottom = edges.some(({ axis }) => axis === 0) ? BOTTOM_BAND : 0;
  return { left, top: 0, width: width - left, height: height - bottom };
}

/** An edge as a line with ticks, and beyond them its words. It hides what has been panned beneath it. */
export function edgeShapes(edge, { area, projection, lettering, width, height }) {
  const upright = edge.axis === 1;
  const length = upright ? area.height : area.width;
  // Distances run along the edge from its start, and outward from the map.
  const pixel = (along, outward) => (upright ? [area.left - outward, area.height - along] : [area.left + along, area.height + outward]);
  const text = (kind, line, along, outward, font, look) => ({ kind, lines: [line], at: pixel(along, outward), font, upright, fill: "muted", ...look });
  const cover = upright ? [[0, 0], [area.left, 0], [area.left, height], [0, height]] : [[0, area.height], [width, area.height], [width, height], [0, height]];
  const shapes = [
    { kind: "cover", line: cover, closed: true, fill: "surface" },
    { kind: "edge", line: [pixel(4, 1), pixel(length - 8, 1)], stroke: "border-strong" },
  ];

  let reached = 0;
  for (const { position, label } of edge.ticks) {
    const [x, y] = projection.pixel([position, position]);
    const along = upright ? area.height - y : x - area.left;
    const half = lettering.width(label, TICK_FONT) / 2 + 3;
    if (along - half < reached || along + half > length) continue;
    reached = along + half;
    shapes.push({ kind: "edge", line: [pixel(along, 1), pixel(along, 1 + TICK_LENGTH)], stroke: "border-strong" }, text("tick", label, along, 12, TICK_FONT));
  }

  // Where the edge is short, its title gives way first, then the words that its ends share, and then the rest shrink.
  const start = `← ${edge.start}`;
  const lengthWith = (words) => lettering.width(`${start}${words} →`, END_FONT) + 24;
  const differing = edge.end.split(" ").filter((word) => !edge.start.split(" ").includes(word));
  const words = lengthWith(edge.end) <= length ? edge.end : differing.join(" ");
  const end = `${words} →`;
  const needed = lengthWith(words);
  const font = { ...END_FONT, size: END_FONT.size * Math.min(1, length / needed) };
  const outward = 14 + LINE_HEIGHT * END_FONT.size;
  shapes.push(text("direction", start, 4, outward, font, { align: "left", fill: "text" }), text("direction", end, length - 8, outward, font, { align: "right", fill: "text" }));
  if (words === edge.end && needed + lettering.width(edge.title, TICK_FONT) < length) {
    const middle = (length + lettering.width(start, font) - lettering.width(end, font)) / 2;
    shapes.push(text("tick-title", edge.title, middle, outward, TICK_FONT));
  }
  return shapes;
}

/** Which axes of the 3D map are shown flat. */
export function axisNames({ layout, area, lettering }) {
  return layout.axes.flatMap((name, axis) => {
    const text = { kind: "axis", lines: [`${name} ${"→↑"[axis]}`], font: TICK_FONT, fill: "muted" };
    return lettering.atFirstFree(text, [axis ? [area.left + 32, 12] : [area.left + area.width - 36, area.height - 12]]);
  });
}

/** A grid beneath the 3D map, and an upright at its far corner, with the names of the axes. */
export function floorShapes({ layout, box, projection, lettering }) {
  const pixel = (shares) => projection.pixel(shares.map((share, axis) => box[axis][0] + share * (box[axis][1] - box[axis][0])));
  const line = (from, to) => ({ kind: "floor", line: [pixel(from), pixel(to)], stroke: "border" });
  const steps = Array.from({ length: FLOOR_LINES + 1 }, (_, step) => step / FLOOR_LINES);
  const [x, y] = projection.forward.map((heading) => Number(heading > 0));
  const spots = [[0.5, 1 - y, 0], [1 - x, 0.5, 0], [x, y, 1]];
  return [
    ...steps.flatMap((step) => [line([step, 0, 0], [step, 1, 0]), line([0, step, 0], [1, step, 0])]),
    line([x, y, 0], [x, y, 1]),
    ...layout.axes.flatMap((name, axis) => lettering.beside({ kind: "axis", lines: [name], font: TICK_FONT, fill: "muted" }, pixel(spots[axis]), 6)),
  ];
}

export function arrowShapes({ layout, projection, lettering }) {
  return layout.arrows.flatMap(({ start, tip, label }) => {
    const [from, to] = [start, tip].map((point) => projection.pixel(point));
    const heading = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const [one, other] = [-0.4, 0.4].map((turn) => [to[0] - 9 * Math.cos(heading + turn), to[1] - 9 * Math.sin(heading + turn)]);
    const name = lettering.beside({ kind: "direction", lines: [label], font: END_FONT, fill: "muted" }, to, 6, { needed: true });
    return [{ kind: "arrow", line: [from, to, one, to, other], stroke: "muted", width: 1.3 }, ...name];
  });
}

export function outlineShapes(regions, { layout, projection }) {
  return regions.map(({ outline }) => ({ ...layout.styles.outline, kind: "outline", line: outline.map((point) => projection.pixel(point)), closed: true }));
}

/** Each name at the one of its region's spots that has room, covers few `dots`, and is near the middle. */
export function regionNames(regions, dots, { projection, lettering }) {
  return regions.flatMap(({ id, lines, spots }) => {
    const [width, height] = lettering.sizeOf(lines, REGION_FONT);
    const pixels = spots.map((spot) => projection.pixel(spot));
    const covered = ([x, y]) => dots.reduce((count, [across, down]) => count + (2 * Math.abs(across - x) < width && 2 * Math.abs(down - y) < height), 0);
    const costs = new Map(pixels.map((pixel) => [pixel, covered(pixel) / dots.length + SHARE_PER_PIXEL * Math.hypot(pixel[0] - pixels[0][0], pixel[1] - pixels[0][1])]));
    const best = pixels.toSorted((one, other) => costs.get(one) - costs.get(other));
    return lettering.atFirstFree({ kind: "region", region: id, lines, font: REGION_FONT, fill: "text" }, best);
  });
}
