// Measuring and breaking text, and finding room for it on the map.
import { fontOf, LINE_HEIGHT } from "./shapes.js";

const PADDING = 3; // pixels round a text that no other may enter
const SIDES = [[0, -1], [0, 1], [1, 0], [-1, 0], [1, -1], [-1, -1], [1, 1], [-1, 1]];
const STEP = [14, 7]; // pixels between the places that a name tries when it has no room beside its mark
const MOST_STEPS = 60;

let offsets = null;

/** Those places from the mark, the nearest first. Most maps need none, so they are worked out on demand. */
function fartherOffsets() {
  const steps = Array.from({ length: 2 * MOST_STEPS + 1 }, (_, at) => at - MOST_STEPS);
  offsets ??= steps
    .flatMap((across) => steps.map((down) => [across, down]))
    .sort((one, other) => Math.hypot(...one) - Math.hypot(...other))
    .map(([across, down]) => [STEP[0] * across, STEP[1] * down]);
  return offsets;
}

const ruler = document.createElement("canvas").getContext("2d");
const widths = new Map();

/** The text of one drawing. What is placed first has the first choice. */
export class Lettering {
  #taken = [];

  constructor(area, family) {
    this.area = area;
    this.family = family;
  }

  width(text, font) {
    const css = fontOf(font, this.family);
    if (!widths.has(css + text)) {
      ruler.font = css;
      widths.set(css + text, ruler.measureText(text).width);
    }
    return widths.get(css + text);
  }

  /** A text's lines, broken at its spaces, and at the underscores and hyphens that part the words of a file's name. */
  wrapped(text, font, width) {
    return this.#broken(text, font, width).map((line) => line.trimEnd());
  }

  /** As `wrapped`, but cut with an ellipsis so that it fits on `most` lines. */
  fitted(text, font, width, most) {
    const lines = this.#broken(text, font, width);
    return [...lines.slice(0, most - 1), lines.slice(most - 1).join("")].filter(Boolean).map((line) => {
      let cut = line.trimEnd();
      for (let length = cut.length - 1; length && this.width(cut, font) > width; length--) cut = `${line.slice(0, length).trimEnd()}…`;
      return cut;
    });
  }

  /** Each line still ends in the space at which it was broken. */
  #broken(text, font, width) {
    const lines = [];
    for (const word of text.split(/(?<=[ _]|\S-)(?! )/)) {
      const fits = lines.length && this.width((lines.at(-1) + word).trimEnd(), font) <= width;
      lines.push(fits ? lines.pop() + word : word);
    }
    return lines;
  }

  /** The width and the height of some lines. */
  sizeOf(lines, font) {
    return [Math.max(...lines.map((line) => this.width(line, font))) + 2 * PADDING, lines.length * LINE_HEIGHT * font.size + PADDING];
  }

  /** Whether a box of that size, round a pixel, is in view and covers nothing that was taken. */
  isFree([x, y], [width, height]) {
    const { left, top, width: across, height: down } = this.area;
    if (x - width / 2 < left || x + width / 2 > left + across || y - height / 2 < top || y + height / 2 > top + down) return false;
    return this.#taken.every(({ at, size }) => 2 * Math.abs(x - at[0]) >= width + size[0] || 2 * Math.abs(y - at[1]) >= height + size[1]);
  }

  take(at, size) {
    this.#taken.push({ at, size });
  }

  /** A text shape at the first of some pixels where it has room, in a list that is empty if there is none. */
  atFirstFree(text, pixels) {
    const box = this.sizeOf(text.lines, text.font);
    const at = pixels.find((pixel) => this.isFree(pixel, box));
    if (at) this.take(at, box);
    return at ? [{ halo: true, ...text, at, box }] : [];
  }

  /**
   * The shapes of a text beside a mark of some `clearance`, on the first of `sides` sides that has room.
   * If the text is `needed`, it moves as far away as it must, and a line leads to it.
   */
  beside(text, mark, clearance, { needed = false, sides = SIDES.length } = {}) {
    const [width, height] = this.sizeOf(text.lines, text.font);
    const isInView = mark[0] >= this.area.left && mark[0] <= this.area.left + this.area.width && mark[1] >= this.area.top && mark[1] <= this.area.top + this.area.height;
    if (!isInView) return [];
    const touching = SIDES.slice(0, sides).map(([right, down]) => [mark[0] + (right * (clearance + width)) / 2, mark[1] + (down * (clearance + height)) / 2]);
    const adjacent = this.atFirstFree(text, touching);
    if (adjacent.length || !needed) return adjacent;
    const pixelAt = ([right, down]) => [mark[0] + right, mark[1] + down];
    const offset = fartherOffsets().find((each) => this.isFree(pixelAt(each), [width, height]));
    if (!offset) return [];
    const [shape] = this.atFirstFree(text, [pixelAt(offset)]);
    const nearest = [width, height].map((length, axis) => Math.min(Math.max(mark[axis], shape.at[axis] - length / 2), shape.at[axis] + length / 2));
    return [{ kind: "leader", line: [mark, nearest], stroke: "muted", opacity: 0.7 }, shape];
  }
}
