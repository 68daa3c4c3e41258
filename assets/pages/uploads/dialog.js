// The upload dialog. Its views come as HTML from occdash/web/server/routes/uploads.py.
import "../../ui/clipboard.js";
import { all, byId, on } from "../../ui/dom.js";
import { notify } from "../../ui/notices.js";
import { keepingPlace } from "../../ui/redraw.js";
import { request, root, sendFile } from "../../ui/requests.js";
import { Batch, checkCount } from "./batch.js";
import { fetchPreview } from "./previews.js";
import { withEdit } from "./stated.js";
import { forgetUpload, mapAddress } from "./trips.js";

const find = (id) => byId(`upload-${id}`);

let host = null; // The page that the dialog is on.
let step = new AbortController(); // Whatever is under way for the view on show; a new step drops it.
let draft = null; // The upload being previewed: its id, what the user has `stated`, and whether it is being read.
let batch = null; // The grid of many tables, while it is on show.
let dropping = null; // The deletion of a refused file, which the list must wait for.
let again = null; // What failed for a reason that may pass.

/** A file that could not be read is not kept, once the user stops trying other ways to read it. */
function dropRefused() {
  if (!draft?.refused) return;
  dropping = request("DELETE", `uploads/${draft.id}?only=draft`, undefined, { keepalive: true }).catch(() => {});
}

function newStep() {
  step.abort();
  dropRefused();
  draft = batch = null;
  step = new AbortController();
  return step.signal;
}

function show(html) {
  const dialog = find("dialog");
  dialog.innerHTML = html;
  for (const [at, scroller] of all(".upload-body, .upload-table", dialog).entries()) scroller.dataset.scrolls = at;
  for (const time of all("time", dialog)) {
    time.textContent = new Date(time.dataset.seconds * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
  if (!dialog.open) dialog.showModal();
  (dialog.querySelector("[autofocus]") ?? find("title")).focus();
}

/** Show a new preview of the same table, and leave the user where they were in it. */
const showAgain = (html) => keepingPlace(find("dialog"), () => show(html));

async function openView(path) {
  const signal = newStep();
  await dropping;
  const html = await (await request("GET", path)).text();
  signal.throwIfAborted();
  show(html);
  return signal;
}

function busy(text, fraction) {
  const [label, bar] = find("busy").children;
  find("error").hidden = find("again").hidden = true;
  find("busy").hidden = false;
  label.textContent = text;
  if (fraction === undefined) bar.removeAttribute("value");
  else bar.value = fraction;
}

function fail(error, action) {
  if (error.name === "AbortError") return;
  if (!find("dialog").open) return notify(error.message);
  find("busy").hidden = true;
  find("error").hidden = false;
  find("error").textContent = error.message;
  again = draft ? refresh : action;
  find("again").hidden = !(action && (error.status >= 500 || error.passing));
}

async function openGrid(tables) {
  batch = new Batch(await openView("batches/new"));
  await batch.add(tables);
}

async function send(...files) {
  const signal = await openView("uploads/new");
  checkCount(files.length, +find("file").dataset.most);
  if (files.length > 1) return openGrid(files.map((file) => ({ name: file.name, file })));
  const [file] = files;
  const onProgress = (fraction) => busy(`Sending ${file.name}`, fraction);
  onProgress(0);
  await preview(await sendFile("uploads", file, { limit: +find("file").dataset.limit, onProgress, signal }));
}

async function create(path) {
  const signal = await openView("uploads/new");
  busy("Fetching the table");
  const created = await (await request("POST", path)).json();
  signal.throwIfAborted();
  await preview(created);
}

function preview({ id }) {
  draft = { id, stated: undefined, reading: false };
  return refresh();
}

/** One request at a time: edits made meanwhile are sent together afterwards. */
async function refresh() {
  const [current, { signal }] = [draft, step];
  if (current.reading) return;
  current.reading = true;
  find("place")?.setAttribute("disabled", "");
  try {
    let html;
    for (let sent = null; sent !== current.stated; ) {
      sent = current.stated;
      const { job, settings } = await (await request("POST", `uploads/${current.id}/preview`, JSON.stringify(sent))).json();
      // With nothing sent, the server tells what was stated on an earlier visit.
      if (!sent) {
        current.stated = settings;
        sent = settings;
      }
      const read = await fetchPreview(job, "dialog", { signal, onWait: busy });
      if (read.members) return await openGrid(read.members);
      html = read.html;
    }
    (find("preview") ? showAgain : show)(html);
    const { stated, refused } = find("preview").dataset;
    if (stated) current.stated = JSON.parse(stated);
    current.wasRead ||= refused === undefined;
    current.refused = !current.wasRead;
  } finally {
    current.reading = false;
  }
}

/** What is on show: all that was stated and still applies, and the server's suggestions for the rest. */
const shown = () => JSON.parse(find("preview").dataset.settings);

/** The map takes it in first, so that it is there when the user comes back. */
function land(id) {
  find("dialog").close();
  host.show?.(id);
  location.assign(new URL(`table/${id}?atlas=${encodeURIComponent(host.atlas())}`, root));
}

/** Put many uploads on the map, with none of them selected. */
function landAll({ ids, map }) {
  find("dialog").close();
  if (host.showAll) return host.showAll(ids, map);
  location.assign(mapAddress(`?atlas=${encodeURIComponent(host.atlas())}&map=${map ?? "unfolded"}&uploads=${ids}&select=`));
}

/** Those of the list of uploads that match a selector, the oldest first. */
function listed(selector) {
  return all(`.upload-list li${selector}`).reverse().map((item) => ({ id: item.dataset.uploadId, name: item.querySelector("strong").textContent }));
}

function showRow(button, name) {
  const rows = [...button.closest("li").querySelectorAll("[data-row]")];
  for (const row of rows) row.hidden = row.dataset.row !== name;
  const row = rows.find((each) => !each.hidden);
  (row.querySelector("input") ?? row.lastElementChild).focus();
  row.querySelector("input")?.select();
}

/** The server refuses a change to an upload that is no longer as the list shows it. The list is then drawn anew. */
async function change({ dataset: { uploadId, seen } }, method, body, then) {
  try {
    await request(method, `uploads/${uploadId}?seen=${seen}`, body);
  } catch (error) {
    if ([404, 409].includes(error.status)) await actions.list();
    throw error;
  }
  then(uploadId);
  await actions.list();
}

const actions = {
  open: () => openView("uploads/new"),
  list: () => openView("uploads"),
  close: () => find("dialog").close(),
  example: (_, button) => create(`uploads/example?start=${button.dataset.start ?? "unknown"}`),
  async copy(id, button) {
    await create(`uploads/${id}/copy`);
    const control = find(button.dataset.control);
    control?.closest("details")?.setAttribute("open", "");
    control?.focus();
  },
  show: land,
  map(id) {
    find("dialog").close();
    if (host.show) return host.show(id);
    location.assign(mapAddress(`?atlas=${encodeURIComponent(host.atlas())}&uploads=${id}&select=${id}`));
  },
  again: () => attempt(again),
  reread: refresh,
  resume(id) {
    newStep();
    return preview({ id });
  },
  async place() {
    const { id } = draft;
    await request("POST", `uploads/${id}/place?atlas=${encodeURIComponent(host.atlas())}`, JSON.stringify(shown()));
    land(id);
  },
  "place-all": async () => landAll(await batch.place(host.atlas())),
  "remove-row": (_, button) => batch.remove(button.closest("tr")),
  "resume-all": () => openGrid(listed("[data-draft]")),
  "map-all": () => landAll({ ids: listed(":not([data-draft])").map(({ id }) => id) }),
  async discard() {
    draft.refused = false;
    const kept = await request("DELETE", `uploads/${draft.id}?only=draft`).catch((error) => error);
    await actions.open();
    if (kept instanceof Error) fail(kept);
  },
  "ask-delete": (_, button) => showRow(button, "delete"),
  "ask-rename": (_, button) => showRow(button, "rename"),
  keep: (_, button) => showRow(button, "actions"),
  delete: (_, button) =>
    change(button.closest("li"), "DELETE", undefined, (id) => {
      forgetUpload(id);
      host.onDeleted(id);
    }),
};

const attempt = async (action) => {
  try {
    await action();
  } catch (error) {
    fail(error, action);
  }
};

on("click", "[data-upload]", (button) => {
  attempt(() => actions[button.dataset.upload](button.closest("[data-upload-id]")?.dataset.uploadId, button));
});

on("submit", ".upload-list li", (item, event) => {
  event.preventDefault();
  attempt(() => change(item, "PATCH", JSON.stringify({ title: event.target.elements.title.value }), host.onRenamed));
});

addEventListener("pagehide", dropRefused);

document.addEventListener("change", ({ target }) => {
  const files = target.id === "upload-file" ? [...target.files] : [];
  if (files.length) attempt(() => send(...files));
  if (target.closest("#upload-batch")) attempt(() => batch.edit(target));
  if (target.closest("#upload-preview")) {
    draft.stated = withEdit(draft.stated, target, shown());
    attempt(refresh);
  }
});

document.addEventListener("close", ({ target }) => target.id === "upload-dialog" && !target.open && newStep(), true);

/** Files that are dropped on the grid join it. */
function takeDropped(files) {
  if (!batch) return host.takeFiles?.(files) || send(...files);
  checkCount(files.length, +find("batch").dataset.most);
  return batch.add(files.map((file) => ({ name: file.name, file })));
}

// A file may be dropped anywhere on the page; left alone, the browser would open it in the page's place.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging-file", type === "dragover");
    const files = [...event.dataTransfer.files];
    if (type === "drop" && files.length) attempt(() => takeDropped(files));
  });
}

/**
 * Tell the dialog of the page that it is on, which has `atlas()`, `onDeleted(id)` and `onRenamed(id)`. The map's page
 * can also `show(id)` an upload or `showAll(ids, map)`, and a table's may `takeFiles(files)` that are dropped on it.
 */
export function offerUploads(page) {
  host = page;
}
