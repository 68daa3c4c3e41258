// The portrait and the rows point at each other, and a click on a dot opens its row.
import { byId } from "../../ui/dom.js";
import { addressWith, show } from "./live.js";

const REACH = { mouse: 12, touch: 26 }; // pixels

const portrait = () => byId("portrait");

/** A suspect row wins over an ordinary one that is about as near. */
function dotAt({ clientX, clientY, pointerType }) {
  const { left, top } = portrait().getBoundingClientRect();
  let [best, least] = [null, REACH[pointerType] ?? REACH.mouse];
  for (const dot of portrait().querySelectorAll("[data-row]")) {
    const distance = Math.hypot(left + dot.cx.baseVal.value - clientX, top + dot.cy.baseVal.value - clientY);
    const counted = dot.matches(".suspect") ? distance / 2 : distance;
    if (counted <= least) [best, least] = [dot, counted];
  }
  return best;
}

function pointAt(number) {
  if (!portrait()) return;
  const dot = portrait().querySelector(`[data-row="${number}"]`);
  const ring = portrait().querySelector(".pointed");
  ring.setAttribute("visibility", dot ? "visible" : "hidden");
  if (dot) for (const axis of ["cx", "cy"]) ring.setAttribute(axis, dot.getAttribute(axis));
  portrait().classList.toggle("pointing", Boolean(dot));
  portrait().parentElement.querySelector("output").textContent = dot ? `Row ${Number(number).toLocaleString("en")}` : "";
  for (const row of document.querySelectorAll(":is(tr, li)[data-row]")) row.classList.toggle("pointed", Boolean(dot) && row.dataset.row === number);
}

function follow(event) {
  const inPortrait = event.type === "pointermove" && event.target.closest("#portrait");
  pointAt((inPortrait ? dotAt(event) : event.target.closest?.("main :is(tr, li)[data-row]"))?.dataset.row);
}
document.addEventListener("pointermove", follow);
document.addEventListener("focusin", follow);

document.addEventListener("click", (event) => {
  const row = event.target.closest("#portrait") && dotAt(event)?.dataset.row;
  if (!row) return;
  // The grid's filters may hide a row that it does not list now.
  const address = byId(`row-${row}`) ? addressWith({ row }) : `${portrait().dataset.link}&row=${row}`;
  show(address, { newStep: true, focusOn: "chosen" });
});
