// From the map's coordinates to pixels. A projection also says what the viewpoint becomes after a drag or a zoom.
const FIELD_OF_VIEW = Math.PI / 4;
const RADIANS_PER_PIXEL = 0.006;
const STEEPEST = 1.5; // radians above or below the horizon

const rounded = (numbers) => numbers.map((number) => Number(number.toPrecision(6)));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const dot = (one, other) => one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
const middleOf = ({ left, top, width, height }) => [left + width / 2, top + height / 2];

/** A flat map in an `area` of pixels. */
export class Flat {
  /** All of `zoom` (left, right, bottom, top) is in view, at one scale for both axes unless it is `stretched`. */
  constructor(area, [left, right, bottom, top], stretched = false) {
    const scales = [area.width / (right - left), area.height / (top - bottom)];
    this.area = area;
    this.scales = stretched ? scales : scales.map(() => Math.min(...scales));
    this.middle = [(left + right) / 2, (bottom + top) / 2];
    this.centre = middleOf(area);
  }

  pixel([x, y]) {
    return [this.centre[0] + (x - this.middle[0]) * this.scales[0], this.centre[1] - (y - this.middle[1]) * this.scales[1]];
  }

  point([x, y]) {
    return [this.middle[0] + (x - this.centre[0]) / this.scales[0], this.middle[1] - (y - this.centre[1]) / this.scales[1]];
  }

  /** What is in view, as left, right, bottom and top. */
  get zoom() {
    const { left, top, width, height } = this.area;
    const low = this.point([left, top + height]);
    const high = this.point([left + width, top]);
    return [low[0], high[0], low[1], high[1]];
  }

  dragged([across, down]) {
    const shifts = [-across / this.scales[0], down / this.scales[1]];
    return { zoom: rounded(this.zoom.map((edge, at) => edge + shifts[at >> 1])) };
  }

  /** The point under `pixel` stays where it is. */
  magnified(factor, pixel = this.centre) {
    const fixed = this.point(pixel);
    return { zoom: rounded(this.zoom.map((edge, at) => fixed[at >> 1] + (edge - fixed[at >> 1]) / factor)) };
  }
}

/** The 3D map in perspective. The `camera` is an eye and what it looks at, in units of the `box`'s longest side. */
export class Solid {
  constructor(area, box, camera) {
    // The field of view is fixed in height, so on a narrow screen the box must be smaller to fit.
    const fit = 1.15 * Math.min(1, area.width / area.height / 1.2);
    const away = [0, 1, 2].map((axis) => camera[axis] - camera[axis + 3]);
    this.area = area;
    this.centre = middleOf(area);
    this.middle = box.map(([low, high]) => (low + high) / 2);
    this.unit = fit / Math.max(...box.map(([low, high]) => high - low));
    this.eye = camera.slice(0, 3);
    this.target = camera.slice(3);
    this.distance = Math.hypot(...away);
    this.around = Math.atan2(away[1], away[0]);
    this.above = Math.asin(away[2] / this.distance);
    this.forward = away.map((length) => -length / this.distance);
    this.right = [-Math.sin(this.around), Math.cos(this.around), 0];
    this.up = [-Math.cos(this.around) * Math.sin(this.above), -Math.sin(this.around) * Math.sin(this.above), Math.cos(this.above)];
    this.focus = area.height / 2 / Math.tan(FIELD_OF_VIEW / 2);
  }

  /** Its third number is the depth. What lies behind the eye lands far out of view. */
  pixel(point) {
    const seen = point.map((value, axis) => (value - this.middle[axis]) * this.unit - this.eye[axis]);
    const depth = Math.max(dot(seen, this.forward), 1e-4);
    const scale = this.focus / depth;
    return [this.centre[0] + scale * dot(seen, this.right), this.centre[1] - scale * dot(seen, this.up), depth];
  }

  /** A drag turns the map, unless it `slides` it. */
  dragged([across, down], slides = false) {
    if (!slides) {
      const above = clamp(this.above + RADIANS_PER_PIXEL * down, -STEEPEST, STEEPEST);
      return this.#seenFrom(this.around - RADIANS_PER_PIXEL * across, above, this.distance);
    }
    const shift = (axis) => ((down * this.up[axis] - across * this.right[axis]) * this.distance) / this.focus;
    return { camera: rounded([...this.eye, ...this.target].map((value, at) => value + shift(at % 3))) };
  }

  magnified(factor) {
    return this.#seenFrom(this.around, this.above, this.distance / factor);
  }

  #seenFrom(around, above, distance) {
    const away = [Math.cos(above) * Math.cos(around), Math.cos(above) * Math.sin(around), Math.sin(above)];
    return { camera: rounded([...this.target.map((value, axis) => value + distance * away[axis]), ...this.target]) };
  }
}

/** For each axis, the lowest and the highest of some points, after the share `trimmed` is left out at each end. */
export function rangesOf(points, trimmed = 0) {
  return points[0].map((_, axis) => {
    const values = Float64Array.from(points, (point) => point[axis]).sort();
    const skipped = Math.round(trimmed * (values.length - 1));
    return [values[skipped], values[values.length - 1 - skipped]];
  });
}
