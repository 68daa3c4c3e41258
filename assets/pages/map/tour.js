// The tour keeps the focus on its buttons, and ends at the view that it started from.
import { addActions, byId, on, opensElsewhere } from "../../ui/dom.js";
import { onChange } from "../explorer/parts.js";
import { viewer } from "../explorer/stage.js";
import { onView, open, query } from "../explorer/view.js";
import { tabStorage } from "../uploads/trips.js";

const START_KEY = "occdash-before-tour"; // It is stored, so that it outlasts a reload and a trip to the playground.

let start = tabStorage?.getItem(START_KEY) ?? "";
let stop;
let pressed = "";

onView(({ tour }) => {
  if (tour) tabStorage?.setItem(START_KEY, start);
  else start = query();
});

on("click", "a[data-link]", (link, event) => {
  if (opensElsewhere(event)) return;
  event.preventDefault();
  pressed = link.id;
  open(link.search.slice(1), { newStep: true });
});

onChange(() => {
  const now = byId("tour").querySelector("[data-stop]")?.dataset.stop;
  if (now === stop) return;
  stop = now;
  if (!stop) return;
  ((pressed && byId(pressed)) || byId("tour-next") || byId("tour-finish")).focus({ preventScroll: true });
  byId("tour").scrollIntoView({ block: "nearest" });
});

addActions({
  endTour() {
    open(start, { newStep: true });
    viewer.focus();
  },
});
