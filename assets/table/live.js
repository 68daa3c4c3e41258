// Keeps the page live without reloading it: links and forms change the address, and the server draws what it says.
const POLL_MS = 500;
const TYPING_MS = 350;
const UNREACHABLE = "The server cannot be reached. Check your connection and try again.";

const partsOf = (page) => [...page.querySelectorAll("[data-part]")];
const drawn = new Map(partsOf(document).map((part) => [part.dataset.part, part.innerHTML]));
let request = null;
let poll;
let typing;

export function notify(text) {
  const shelf = document.getElementById("notices");
  const notice = Object.assign(document.createElement("div"), { className: "notice", textContent: text });
  shelf.replaceChildren(notice);
  setTimeout(() => notice.remove(), 8000);
}

/** The controls go back to what is shown. */
export function fail(error) {
  for (const form of document.querySelectorAll("main form")) form.reset();
  notify(error.message);
}

/** Replace the parts that have changed, and leave the user where they were in them. */
function draw(page, focusOn) {
  const active = document.activeElement;
  const activePart = active.closest("[data-part]")?.dataset.part;
  const unfolded = [...document.querySelectorAll("main details[open]")].map(({ id }) => id);
  const scrolled = [...document.querySelectorAll("#grid")].map((grid) => [grid.scrollLeft, grid.scrollTop, firstRow()]);
  for (const part of partsOf(page)) {
    const { part: name } = part.dataset;
    if (drawn.get(name) === part.innerHTML) continue;
    drawn.set(name, part.innerHTML);
    document.querySelector(`[data-part=${name}]`).replaceWith(part);
  }
  document.title = page.title;
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  for (const [left, top, row] of scrolled) document.getElementById("grid")?.scrollTo(left, row === firstRow() ? top : 0);

  if (focusOn === "chosen") revealChosen();
  const wanted = document.getElementById(focusOn);
  if (wanted) return wanted.focus();
  if (active.isConnected) return;
  // A control may be gone for a moment, as while the next row is found. A heading holds its place until it is back.
  const id = active.dataset.holds ?? active.id;
  const twin = document.getElementById(id);
  const heading = document.querySelector(`[data-part=${activePart}] h2`) ?? document.getElementById("title");
  if (!twin) Object.assign(heading, { tabIndex: -1 }).dataset.holds = id;
  (twin ?? heading).focus({ preventScroll: true });
  if (twin?.type === "search") {
    twin.value = active.value;
    twin.setSelectionRange(active.selectionStart, active.selectionEnd);
  }
}

/** Within the grid, which alone scrolls for it. */
function revealChosen() {
  const [grid, row] = [document.getElementById("grid"), document.querySelector("#grid tr[aria-current]")];
  if (!row) return;
  const [within, box] = [grid, row].map((element) => element.getBoundingClientRect());
  if (box.top < within.top + 34 || box.bottom > within.bottom) grid.scrollTop += box.top - within.top - within.height / 3;
}

const firstRow = () => document.querySelector("#grid tbody a")?.id;

/** Show an address. `step` says how it enters the history; a later call overtakes an earlier one. */
export async function show(address = location.href, { step = "replaceState", focusOn } = {}) {
  clearTimeout(poll);
  request?.abort();
  const mine = new AbortController();
  request = mine;
  try {
    const response = await fetch(address, { signal: mine.signal }).catch(() => Promise.reject(new Error(UNREACHABLE)));
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // A page that says the upload is gone takes this one's place. Any other refusal leaves it as it is.
    if (!response.ok && !(response.status === 404 && partsOf(page).length)) {
      throw new Error(page.querySelector("[role=alert]")?.textContent ?? `The server answered ${response.status}.`);
    }
    if (new URL(address, location).href !== location.href) history[step](null, "", address);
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

function submit(control, step) {
  clearTimeout(typing);
  const resets = control.form.dataset.resets.split(" ");
  // Other rows have other columns.
  if (control.name === "rows") resets.push("sort", "odd", "find");
  const changes = { ...Object.fromEntries(resets.map((key) => [key, ""])), [control.name]: control.value };
  show(addressWith(changes), { step });
}

document.addEventListener("click", (event) => {
  const row = getSelection().isCollapsed ? event.target.closest(".grid tbody tr") : null;
  const link = event.target.closest("main a[href^='?']") ?? row?.querySelector("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const choosesRow = link.id.startsWith("row-") || (!link.id && new URL(link.href).searchParams.has("row"));
  show(link.href, { step: "pushState", focusOn: link.dataset.then ?? (choosesRow ? "chosen" : undefined) });
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.dataset.resets && target.type !== "search") submit(target, "pushState");
});

document.addEventListener("input", ({ target }) => {
  if (target.type !== "search") return;
  clearTimeout(typing);
  typing = setTimeout(() => submit(document.getElementById(target.id) ?? target, "replaceState"), TYPING_MS);
});

document.addEventListener("submit", (event) => event.preventDefault());
window.addEventListener("popstate", () => show());
// Another tab may have answered meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || request || show());
revealChosen();
followJobs();
