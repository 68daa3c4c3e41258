// A drawing is a list of shapes, which can be painted on a canvas or written as SVG. A shape is one of:
//   a symbol    { at, symbol, size, fill, stroke, width }, where a "tile" also has a `height`
//   a line      { line, stroke, width }, which may be `closed`, and then have a `fill`
//   a text      { at, lines, font, fill, align }, which may have a `halo` or be `upright`
//   a portrait  { at, portrait, size }
// Each may have an `opacity`, and has a `kind` that says what it stands for. Colours may be names in ui/tokens.css.
import { DOT_OPACITY, dotsOf, paintPortrait } from "../ui/portraits.js";

export const LINE_HEIGHT = 1.2; // of a font's size
const HALO_WIDTH = 3.5;
const PORTRAITS_KEPT = 300;

const short = (number) => Math.round(number * 100) / 100;
const polyline = (pixels) => `M${pixels.map(([x, y]) => `${short(x)},${short(y)}`).join("L")}`;
const polygon = ([x, y], radii) =>
  `${polyline(radii.map((radius, at) => [x + radius * Math.sin((2 * Math.PI * at) / radii.length), y - radius * Math.cos((2 * Math.PI * at) / radii.length)]))}Z`;

const SYMBOLS = {
  circle: ([x, y], half) => `M${short(x - half)},${short(y)}a${short(half)},${short(half)} 0 1 0 0,-0.01Z`,
  cross: ([x, y], half) => [-0.7, 0.7].map((lean) => polyline([[x - 0.7 * half, y - lean * half], [x + 0.7 * half, y + lean * half]])).join(""),
  diamond: (at, half) => polygon(at, Array(4).fill(1.3 * half)),
  star: (at, half) => polygon(at, Array.from({ length: 10 }, (_, tip) => (tip % 2 ? 0.55 : 1.3) * half)),
  tile([x, y], half, { height, corner = 0 }) {
    const [across, down, arc] = [short(2 * (half - corner)), short(height - 2 * corner), `a${corner},${corner} 0 0 1 `];
    const sides = [`h${across}${arc}${corner},${corner}`, `v${down}${arc}-${corner},${corner}`, `h-${across}${arc}-${corner},-${corner}`];
    return `M${short(x - half + corner)},${short(y - height / 2)}${sides.join("")}v-${down}${arc}${corner},-${corner}Z`;
  },
};

const pathOf = (shape) => (shape.line ? polyline(shape.line) + (shape.closed ? "Z" : "") : SYMBOLS[shape.symbol](shape.at, shape.size / 2, shape));

/** A font as CSS writes it. */
export const fontOf = ({ size, weight = 400, style = "normal" }, family) => `${style} ${weight} ${size}px ${family}`;

/** How far each line of a text lies below its middle. */
const offsetsOf = ({ lines, font }) => lines.map((_, at) => (at - (lines.length - 1) / 2) * LINE_HEIGHT * font.size);

const bitmaps = new Map(); // Painting a portrait's dots anew for each frame of a drag would be too slow.

function bitmapOf({ portrait, size }, colourOf, sharpness) {
  const key = colourOf("target") + portrait;
  if (bitmaps.size > PORTRAITS_KEPT) bitmaps.clear();
  if (!(bitmaps.get(key)?.width >= 0.99 * sharpness * size)) {
    bitmaps.set(key, paintPortrait(document.createElement("canvas"), portrait, size, colourOf, Math.max(2, 1.3 * sharpness)));
  }
  return bitmaps.get(key);
}

function paintText(context, shape, colourOf) {
  context.save();
  context.translate(shape.at[0], shape.at[1]);
  if (shape.upright) context.rotate(-Math.PI / 2);
  Object.assign(context, { font: fontOf(shape.font, colourOf("font")), textAlign: shape.align ?? "center", textBaseline: "middle" });
  Object.assign(context, { fillStyle: colourOf(shape.fill), strokeStyle: colourOf("surface"), lineWidth: HALO_WIDTH });
  for (const [at, offset] of offsetsOf(shape).entries()) {
    if (shape.halo) context.strokeText(shape.lines[at], 0, offset);
    context.fillText(shape.lines[at], 0, offset);
  }
  context.restore();
}

export function paint(context, shapes, colourOf) {
  Object.assign(context, { lineJoin: "round", lineCap: "round" });
  const sharpness = context.getTransform().a;
  for (const shape of shapes) {
    context.globalAlpha = shape.opacity ?? 1;
    if (shape.lines) paintText(context, shape, colourOf);
    else if (shape.portrait) {
      const { at, size } = shape;
      context.drawImage(bitmapOf(shape, colourOf, sharpness), at[0] - size / 2, at[1] - size / 2, size, size);
    } else {
      const path = new Path2D(pathOf(shape));
      if (shape.fill) {
        context.fillStyle = colourOf(shape.fill);
        context.fill(path);
      }
      if (shape.stroke) {
        Object.assign(context, { strokeStyle: colourOf(shape.stroke), lineWidth: shape.width ?? 1 });
        context.stroke(path);
      }
    }
  }
}

function svgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) if (value !== undefined) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function svgText(shape, colourOf) {
  const { size, weight, style } = shape.font;
  const look = {
    transform: `translate(${short(shape.at[0])} ${short(shape.at[1])})${shape.upright ? " rotate(-90)" : ""}`,
    "text-anchor": { left: "start", right: "end" }[shape.align] ?? "middle",
    "font-size": size,
    "font-weight": weight,
    "font-style": style,
    fill: colourOf(shape.fill),
    ...(shape.halo && { stroke: colourOf("surface"), "stroke-width": HALO_WIDTH, "paint-order": "stroke" }),
  };
  // Many drawing programs ignore `dominant-baseline`, so each line is lowered by hand.
  return svgElement("g", look, ...offsetsOf(shape).map((offset, at) => svgElement("text", { y: short(offset + 0.35 * size) }, shape.lines[at])));
}

function svgPortrait({ at, portrait, size }, colourOf) {
  const { radius, classes } = dotsOf(portrait, size);
  const circle = ([x, y]) => svgElement("circle", { cx: short(x), cy: short(y), r: short(radius) });
  const groups = classes.map(({ colour, pixels }) => svgElement("g", { fill: colourOf(colour) }, ...pixels.map(circle)));
  return svgElement("g", { transform: `translate(${short(at[0] - size / 2)} ${short(at[1] - size / 2)})`, "fill-opacity": DOT_OPACITY }, ...groups);
}

function svgPath(shape, colourOf) {
  const stroke = shape.stroke && { stroke: colourOf(shape.stroke), "stroke-width": shape.width };
  return svgElement("path", { d: pathOf(shape), fill: shape.fill ? colourOf(shape.fill) : "none", ...stroke });
}

/** `frame` has the attributes of the <svg>. Each element has its shape's kind as its class. */
export function svgOf(shapes, colourOf, frame) {
  const elements = shapes.map((shape) => {
    const element = (shape.lines ? svgText : shape.portrait ? svgPortrait : svgPath)(shape, colourOf);
    element.setAttribute("class", shape.kind);
    if (shape.opacity < 1) element.setAttribute("opacity", shape.opacity);
    return element;
  });
  const look = { "font-family": colourOf("font"), "stroke-linejoin": "round", "stroke-linecap": "round" };
  return new XMLSerializer().serializeToString(svgElement("svg", { ...frame, ...look }, ...elements));
}
