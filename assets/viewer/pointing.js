// What lies under the pointer, within a lasso, or next to the keyboard's cursor. A shape with a `target` can be chosen.
const REACH = { mouse: 10, touch: 20 }; // pixels from a dot's middle

const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
const isWithin = (pixel, middle, halves) => halves.every((half, axis) => Math.abs(pixel[axis] - middle[axis]) <= half);

/** The shape that a pixel points at: the topmost mark right beneath it, else a region's name or a tile, else a dot nearby. */
export function shapeAt(shapes, pixel, pointerType = "mouse") {
  const marks = shapes.filter(({ target, reach }) => target && !reach);
  const nearest = marks.reduce((best, shape) => (best && apart(best.at, pixel) < apart(shape.at, pixel) ? best : shape), null);
  const distance = nearest ? apart(nearest.at, pixel) : Number.POSITIVE_INFINITY;
  if (distance <= nearest?.size / 2 + 2) return nearest;
  return (
    shapes.find(({ region, at, box }) => region && isWithin(pixel, at, [box[0] / 2, box[1] / 2])) ??
    shapes.find(({ reach, centre }) => reach && isWithin(pixel, centre, reach)) ??
    (distance <= (REACH[pointerType] ?? REACH.mouse) ? nearest : null)
  );
}

/** By the even-odd rule. */
function encloses(outline, [x, y]) {
  const crossings = outline.filter(([x1, y1], at) => {
    const [x2, y2] = outline.at(at - 1);
    return y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1);
  });
  return crossings.length % 2 === 1;
}

/** The ids within an outline that pass the filters. A tile is within it if its middle is, and brings all that it stands for. */
export function idsWithin(shapes, outline) {
  const items = shapes.filter(({ target, at }) => target && encloses(outline, at)).flatMap(({ target, members = [target] }) => members);
  return [...new Set(items.filter(({ kind }) => ["problem", "missing", "upload"].includes(kind)).map(({ id }) => id))];
}

/** The nearest shape that lies roughly in a direction from a pixel. Without a direction, the nearest of all. */
export function nextShape(shapes, pixel, direction) {
  const cost = ({ at }) => {
    const distance = apart(at, pixel);
    const along = direction ? (at[0] - pixel[0]) * direction[0] + (at[1] - pixel[1]) * direction[1] : distance;
    return direction && along < 1 ? Number.POSITIVE_INFINITY : 3 * distance - 2 * along;
  };
  const candidates = shapes.filter((shape) => shape.target?.id && shape.target.kind !== "dimmed" && Number.isFinite(cost(shape)));
  return candidates.reduce((best, shape) => (best && cost(best) <= cost(shape) ? best : shape), null);
}
