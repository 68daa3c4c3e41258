// Keeps the page live without reloading it: links and forms change the address, and the server draws what it says.
import { all, byId, opensElsewhere } from "../../ui/dom.js";
import { goTo, onStep } from "../../ui/history.js";
import { notify } from "../../ui/notices.js";
import { keepingPlace } from "../../ui/redraw.js";
import { load } from "../../ui/requests.js";

const POLL_MS = 500;
const TYPING_MS = 350;

const partsOf = (page) => all("[data-part]", page);
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
const drawn = new Map(partsOf(document).map((part) => [part.dataset.part, part.innerHTML]));
let request = null;
let poll;
let typing;

/** The controls go back to what is shown. */
export function fail(error) {
  for (const form of document.querySelectorAll("main form")) form.reset();
  notify(error.message);
}

/** The grid keeps its scrolling only while it begins with the same row. */
function markScrolling(page) {
  page.querySelector("#grid")?.setAttribute("data-scrolls", page.querySelector("#grid tbody a")?.id);
}

/** Replace the parts that have changed, and leave the user where they were in them. */
function draw(page, focusOn) {
  const active = document.activeElement;
  const activePart = active.closest("[data-part]")?.dataset.part;
  const across = byId("grid")?.scrollLeft;
  const changed = partsOf(page).filter((part) => drawn.get(part.dataset.part) !== part.innerHTML);
  for (const part of changed) drawn.set(part.dataset.part, part.innerHTML);
  for (const one of [document, page]) markScrolling(one);
  const lost = keepingPlace(document.body, () => {
    for (const part of changed) document.querySelector(`[data-part=${part.dataset.part}]`).replaceWith(part);
  });
  document.title = page.title;
  if (across && byId("grid")) byId("grid").scrollLeft = across;

  if (focusOn === "chosen") revealChosen();
  if (byId(focusOn)) return byId(focusOn).focus();
  if (active.isConnected) return;
  // A control may be gone for a moment, as while the next row is found. A heading holds its place until it is back.
  const id = active.dataset.holds ?? active.id;
  const twin = byId(id);
  const heading = document.querySelector(`[data-part=${activePart}] h2`) ?? byId("title");
  if (lost && !twin) Object.assign(heading, { tabIndex: -1 }).dataset.holds = id;
  if (lost || twin) (twin ?? heading).focus({ preventScroll: true });
  if (twin?.type === "search") {
    twin.value = active.value;
    twin.setSelectionRange(active.selectionStart, active.selectionEnd);
  }
}

/** Within the grid, which alone scrolls for it. */
function revealChosen() {
  const [grid, row] = [byId("grid"), document.querySelector("#grid tr[aria-current]")];
  if (!row) return;
  const [within, box] = [grid, row].map((element) => element.getBoundingClientRect());
  if (box.top < within.top + 34 || box.bottom > within.bottom) grid.scrollTop += box.top - within.top - within.height / 3;
}

/** A page that says the upload is gone takes this one's place. Any other refusal leaves it as it is. */
function pageOfRefusal(error) {
  const page = parsed(error.body ?? "");
  if (error.status === 404 && partsOf(page).length) return page;
  throw new Error(page.querySelector("[role=alert]")?.textContent ?? error.message);
}

/** Show an address, perhaps as a `newStep` in the history. A later call overtakes an earlier one. */
export async function show(address = location.href, { newStep = false, focusOn } = {}) {
  clearTimeout(poll);
  request?.abort();
  const mine = new AbortController();
  request = mine;
  try {
    const page = await load(address, { signal: mine.signal }).then(async (response) => parsed(await response.text()), pageOfRefusal);
    if (new URL(address, location).href !== location.href) goTo(address, { newStep });
    draw(page, focusOn);
  } catch (error) {
    if (!mine.signal.aborted) fail(error);
  }
  if (request !== mine) return;
  request = null;
  followJobs();
}

function followJobs() {
  if (document.querySelector(".job:is([data-status=queued], [data-status=running])")) poll = setTimeout(show, POLL_MS);
}

/** The present address with some keys changed. An empty value removes its key. */
export function addressWith(changes) {
  const address = new URL(location);
  for (const [key, value] of Object.entries(changes)) {
    if (value) address.searchParams.set(key, value);
    else address.searchParams.delete(key);
  }
  return address;
}

function submit(control, newStep) {
  clearTimeout(typing);
  const resets = control.form.dataset.resets.split(" ");
  // Other rows have other columns.
  if (control.name === "rows") resets.push("sort", "odd", "find");
  const changes = { ...Object.fromEntries(resets.map((key) => [key, ""])), [control.name]: control.value };
  show(addressWith(changes), { newStep });
}

document.addEventListener("click", (event) => {
  const row = getSelection().isCollapsed ? event.target.closest(".grid tbody tr") : null;
  const link = event.target.closest("main a[href^='?']") ?? row?.querySelector("a");
  if (!link || opensElsewhere(event)) return;
  event.preventDefault();
  const choosesRow = link.id.startsWith("row-") || (!link.id && new URL(link.href).searchParams.has("row"));
  show(link.href, { newStep: true, focusOn: link.dataset.then ?? (choosesRow ? "chosen" : undefined) });
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.dataset.resets && target.type !== "search") submit(target, true);
});

document.addEventListener("input", ({ target }) => {
  if (target.type !== "search") return;
  clearTimeout(typing);
  typing = setTimeout(() => submit(byId(target.id) ?? target, false), TYPING_MS);
});

document.addEventListener("submit", (event) => event.preventDefault());
onStep(show);
// Another tab may have answered meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || request || show());
revealChosen();
followJobs();
