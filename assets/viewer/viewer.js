// <map-viewer> draws a map from data and a view, and reports gestures as events. It knows neither Dash nor a server.
//
// Events, whose `detail` is in brackets: pick (ids, adding, toggling), region (its id), viewpoint (zoom and camera),
// dismiss, and drawn. A viewer with the attribute `still` only names what is pointed at. One with `data-drawing` draws
// that JSON, which holds the arguments of `show`.
import { coloursAt, contextOf } from "../ui/canvases.js";
import { make, onTheme } from "../ui/dom.js";
import { same } from "../ui/history.js";
import { fillCard, placeCard } from "./card.js";
import { draw, isInView, layOut } from "./drawing.js";
import { followGestures, followHover } from "./gestures.js";
import { paint } from "./shapes.js";

const MOTION_MS = 900;
const REST_MS = 120; // without a move, after which the viewpoint is reported
const MAGNIFICATIONS = [0.25, 300];
const HOME = { zoom: [], camera: [] };

const eased = (share) => share * share * (3 - 2 * share);
const viewpointOf = ({ zoom = [], camera = [] }) => ({ zoom, camera });
const starsOf = ({ marks = [] }) => marks.filter(({ kind }) => kind === "upload").map(({ point }) => point);

export class MapViewer extends HTMLElement {
  tool = "pan"; // what a drag does: pan, select or lasso
  shapes = [];
  pointed = null;
  #canvas = make("canvas");
  #card = make("div.hover-card", { hidden: true });
  #voice = make("span.visually-hidden", { ariaLive: "polite" });
  #viewpoint = HOME;
  #pixels = new Map();
  #motion = null;
  #outline = null;
  #cursor = null;
  #frame = 0;
  #resting = 0;

  connectedCallback() {
    if (this.#canvas.parentElement) return;
    this.replaceChildren(this.#canvas, this.#card, this.#voice);
    followHover(this);
    if (!this.hasAttribute("still")) followGestures(this);
    new ResizeObserver(() => this.#layOut()).observe(this);
    onTheme(() => this.#layOut());
    if (this.dataset.drawing) this.show(...JSON.parse(this.dataset.drawing));
  }

  /** Draw a map. What lies elsewhere than before moves there, unless the visitor prefers reduced motion. */
  show(data, view = {}) {
    const hasMoved = this.data && (data.layout !== this.data.layout || view.gallery !== this.view.gallery || !same(starsOf(data), starsOf(this.data)));
    if (hasMoved && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.#motion = { from: this.#pixels, start: performance.now() };
    }
    // A gesture that is still under way is newer than the view, unless the view's own viewpoint has changed.
    if (data.layout !== this.data?.layout || !same(viewpointOf(view), viewpointOf(this.view))) {
      clearTimeout(this.#resting);
      this.#viewpoint = viewpointOf(view);
    }
    this.data = data;
    this.view = view;
    this.#layOut();
  }

  /** `change` gets the present projection, and returns a new zoom or camera. */
  move(change) {
    if (!this.sheet) return;
    this.#viewpoint = { ...HOME, ...change(this.sheet.projection) };
    this.#layOut();
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => this.report("viewpoint", this.#viewpoint), REST_MS);
  }

  magnify(factor, pixel) {
    const wanted = Math.min(Math.max(factor * this.sheet?.magnification, MAGNIFICATIONS[0]), MAGNIFICATIONS[1]);
    this.move((projection) => projection.magnified(wanted / this.sheet.magnification, pixel));
  }

  reset() {
    this.move(() => HOME);
  }

  /** Bring a problem to the middle if it is out of sight, or nearly so. */
  reveal(id) {
    const item = this.sheet?.items.find((one) => one.id === id);
    if (!item || same(this.#viewpoint, HOME)) return;
    const { projection, area, layout } = this.sheet;
    const [x, y] = projection.pixel(item.point);
    if (isInView([x, y], area, -0.15 * Math.min(area.width, area.height))) return;
    this.move(() => (layout.camera ? HOME : projection.dragged([projection.centre[0] - x, projection.centre[1] - y])));
  }

  /** Show the card of a shape beside a pixel, or none. One that is `spoken` is the keyboard's, and gets a ring. */
  point(shape, pixel, { spoken = false } = {}) {
    const target = shape?.target;
    if (target && target !== this.pointed?.target) fillCard(this.#card, shape);
    this.pointed = shape;
    this.#card.hidden = !target;
    this.classList.toggle("pointing", Boolean(target?.id || shape?.region));
    if (target) placeCard(this.#card, pixel, spoken ? shape.size / 2 : 0);
    if (spoken) this.#voice.textContent = target.card.name;
    if (spoken || this.#cursor) this.#paintSoon();
    this.#cursor = spoken ? { ...shape, size: shape.size + 6, height: shape.height + 6, fill: null, stroke: "accent", width: 2.5, opacity: 1 } : null;
  }

  /** The box or the lasso that is being drawn, or null. */
  set outline(pixels) {
    this.#outline = pixels && { kind: "lasso", line: pixels, closed: true, fill: "selecting", stroke: "accent" };
    this.#paintSoon();
  }

  report(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  #layOut() {
    const { clientWidth: width, clientHeight: height } = this;
    if (!this.data || !width || !height) return;
    const page = { width, height, theme: document.documentElement.dataset.theme, family: coloursAt(this)("font") };
    this.sheet = layOut(this.data, { ...this.view, ...this.#viewpoint }, page);
    this.point(null);
    this.#paintSoon();
  }

  #paintSoon() {
    this.ariaBusy = "true";
    this.#frame ||= requestAnimationFrame(() => this.#paint());
  }

  #paint() {
    this.#frame = 0;
    const share = this.#motion ? (performance.now() - this.#motion.start) / MOTION_MS : 1;
    const { shapes, pixels } = draw(this.sheet, share < 1 ? { from: this.#motion.from, share: eased(share) } : null);
    this.shapes = shapes;
    this.#pixels = pixels;
    const context = contextOf(this.#canvas, this.sheet.width, this.sheet.height, devicePixelRatio);
    paint(context, [...shapes, this.#outline, this.#cursor].filter(Boolean), coloursAt(this));
    if (share < 1) return this.#paintSoon();
    this.#motion = null;
    this.ariaBusy = "false";
    this.report("drawn");
  }
}

customElements.define("map-viewer", MapViewer);
