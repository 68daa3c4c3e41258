// The panel beside the map. Python writes its faces, and leaves to this file what only the browser knows.
import "../../ui/boundaries.js";
import { addActions, all, byId, make } from "../../ui/dom.js";
import "../../ui/heat-maps.js";
import "../../ui/portraits.js";
import { keepingPlace } from "../../ui/redraw.js";
import { showControls } from "./controls.js";
import { counted, showFilters } from "./filters.js";
import { sortOwnTables } from "./own-tables.js";
import { faceOf, isCurrent, isWaiting, onChange, part } from "./parts.js";
import { change, view } from "./view.js";

const MOST_LISTED = 8; // of a selection
const CUE_MARGIN = 90; // pixels of the panel that a phone must show for it to count as seen

const panel = byId("panel");
const side = panel.closest(".side");
const cue = byId("cue");
let shown = { html: "", subject: "" };

function draw(html, subject) {
  const isAnother = subject !== shown.subject;
  const face = make("div", { innerHTML: html });
  face.dataset.subject = subject;
  if (isAnother) for (const fold of all("details", panel)) fold.open = false;
  if (keepingPlace(panel, () => panel.replaceChildren(face))) panel.focus({ preventScroll: true });
  shown = { html, subject };
  showControls();
  showFilters();
  sortOwnTables();
  if (!isAnother) return;
  // A panel about something else starts at its top. On a phone it is the page that scrolls.
  panel.scrollTop = 0;
  if (side.getBoundingClientRect().top < 0 && !view.tour) side.scrollIntoView();
}

/** A portrait of an atlas's problem is named by its id, so that it need not be sent twice. */
function fillPortraits() {
  for (const canvas of all("canvas[data-problem]:not([data-portrait])")) {
    const portrait = part("atlas").cards[canvas.dataset.problem]?.portrait;
    if (portrait) canvas.dataset.portrait = portrait;
  }
}

function fillSelection() {
  const list = panel.querySelector("[data-shows=selected]");
  if (!list || list.dataset.ids === `${view.select}` || view.select.length < 2) return;
  list.dataset.ids = view.select;
  const cardOf = (id) => part("atlas").cards[id] ?? part("marks").marks.find((mark) => mark.kind === "upload" && mark.id === id)?.card;
  const listed = view.select.filter(cardOf).slice(0, MOST_LISTED);
  const item = (id) => make("li", {}, make("button.item", { onclick: () => change({ select: [id] }) }, make("span", {}, cardOf(id).name), make("small", {}, cardOf(id).lines[0])));
  const others = view.select.length - listed.length;
  list.replaceChildren(...listed.map(item), others ? make("li.hint", {}, `And ${others.toLocaleString("en")} more.`) : "");
  panel.querySelector("h2").textContent = counted(view.select.length, "problem");
}

/** On a phone the panel lies below the map, so the page says when something opens down there. */
function showCue() {
  const heading = panel.querySelector("h2");
  if (!heading) return;
  // On a wide screen the page does not scroll, and measuring would only cost time.
  const isBelow = matchMedia("(max-width: 820px)").matches && heading.getBoundingClientRect().top > innerHeight - CUE_MARGIN;
  cue.hidden = !isBelow || faceOf(view) === "welcome";
  cue.textContent = heading.textContent;
}
for (const type of ["scroll", "resize"]) addEventListener(type, showCue, { passive: true });

onChange(() => {
  const face = faceOf(view);
  panel.ariaBusy = isWaiting("panel");
  const html = isCurrent(face) && part(face).join("");
  const subject = JSON.stringify([face, view.detector, face === "region" ? view.region : view.select, view.compare]);
  if (html && (html !== shown.html || subject !== shown.subject)) draw(html, subject);
  if (isCurrent("atlas")) {
    fillPortraits();
    fillSelection();
  }
  showCue();
});

addActions({
  goToPanel() {
    panel.focus({ preventScroll: true });
    side.scrollIntoView({ behavior: "smooth" });
  },
  jump({ dataset }) {
    const heading = all("h3", panel).find((title) => title.textContent === dataset.section);
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    heading.scrollIntoView({ behavior: "smooth" });
  },
});
