// The card that names what is pointed at, with its portrait.
import { make } from "../ui/dom.js";
import "../ui/portraits.js";

const OFFSET = 16; // pixels from the pointer

export function fillCard(box, { target, members = [] }) {
  const { name, portrait, lines = [], caveat } = target.card;
  const more = members.length > 1 && `Zoom in for ${members.length - 1} more here.`;
  const notes = new Set([...lines, target.remark, more, caveat].filter(Boolean));
  const picture = portrait ? make("canvas.portrait") : null;
  picture?.setAttribute("data-portrait", portrait);
  box.replaceChildren(...[picture, make("strong", {}, name), ...[...notes].map((note) => make("p.hint", {}, note))].filter(Boolean));
}

/** Put the card beside a pixel, on the side where the viewer has room. `clearance` is half the width of what is there. */
export function placeCard(box, [x, y], clearance = 0) {
  const { clientWidth, clientHeight } = box.parentElement;
  const gap = OFFSET + clearance;
  const left = x + gap + box.offsetWidth < clientWidth ? x + gap : x - gap - box.offsetWidth;
  const top = Math.min(y - box.offsetHeight / 2, clientHeight - box.offsetHeight - 4);
  box.style.translate = `${Math.max(left, 4)}px ${Math.max(top, 4)}px`;
}
