// The search box. It is a filter, and it lists the problems, uploads, detectors and suites that it finds.
import { all, byId, make, on } from "../../ui/dom.js";
import { counted, passing } from "./filters.js";
import { isCurrent, onChange, part } from "./parts.js";
import { viewer } from "./stage.js";
import { change, view } from "./view.js";

const MOST_LISTED = 7;
const LEAST_LETTERS = 3; // for a part of a detector's or a suite's name to find it

const results = byId("search-results");
const box = make("input.field", { id: "search", type: "search", placeholder: "Search problems and detectors", autocomplete: "off" });
results.before(box);

const lettersOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

function result(name, details, changes) {
  function take() {
    change({ ...changes, search: "" });
    byId("panel").focus({ preventScroll: true });
    if (changes.select?.length) viewer.reveal(changes.select[0]);
  }
  return make("button", { onclick: take }, make("span", {}, name), make("small", {}, details));
}

function found(typed) {
  const { cards, findable } = part("atlas");
  const passes = passing();
  const uploads = part("marks").marks.filter(({ kind, card }) => kind === "upload" && card.name.toLowerCase().includes(typed));
  const problems = [...uploads, ...part("columns").ids.filter((_, row) => passes[row]).map((id) => ({ id, card: cards[id] }))];
  // The problem with that number in the paper, or a name that starts with what was typed, is likely the one wanted.
  const rank = ({ card }) => (`${card.notable}` === typed ? 0 : card.name.toLowerCase().startsWith(typed) ? 1 : 2);
  const first = problems.toSorted((one, other) => rank(one) - rank(other)).slice(0, MOST_LISTED);
  const rows = first.map(({ id, card }) => result(card.name, [card.domain, card.lines[0]].filter(Boolean).join(" · "), { select: [id], panel: "details" }));

  const letters = lettersOf(typed);
  for (const { name, details, changes, known_as: aliases } of findable) {
    const known = aliases.map(lettersOf);
    if (known.includes(letters)) rows.unshift(result(name, details, changes));
    else if (letters.length >= LEAST_LETTERS && known.some((alias) => alias.includes(letters))) rows.push(result(name, details, changes));
  }
  const status = rows.length ? `${counted(problems.length, "match", "matches")} on the map` : "No problem matches. Try fewer words, or clear the filters.";
  return [...rows, make("p.hint", { role: "status" }, status)];
}

let listedFor = null;
let isEntered = false; // Enter waits for the results, which may need an atlas that is still on its way.

function list() {
  if (box.value !== view.search) box.value = view.search;
  if (!isCurrent("columns")) return;
  const typed = view.search.trim().toLowerCase();
  const subject = JSON.stringify([typed, view.atlas, view.map, typed && passing()]);
  if (subject !== listedFor) results.replaceChildren(...(typed ? found(typed) : []));
  listedFor = subject;
  if (!isEntered) return;
  isEntered = false;
  results.querySelector("button")?.click();
}
onChange(list);

box.addEventListener("input", () => change({ search: box.value }));

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, select, textarea, dialog")) return;
  event.preventDefault();
  box.focus();
});

on("keydown", ".search", (search, event) => {
  const stops = all("input, button", search);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  }
  isEntered = event.key === "Enter" && event.target === box;
  if (isEntered && view) list();
});
