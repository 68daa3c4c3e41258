// What the page's buttons and keys do.
import { copyLink, isLocal } from "../../ui/clipboard.js";
import { addActions, all, byId, make } from "../../ui/dom.js";
import { notify } from "../../ui/notices.js";
import { request, sendFile } from "../../ui/requests.js";
import { offerUploads } from "../uploads/dialog.js";
import { mapAddress } from "../uploads/trips.js";
import { addressWith, fail, show } from "./live.js";

const { uploadId, atlas, limit } = document.body.dataset;
const upload = `uploads/${uploadId}`;
const SETTLE_MS = 400; // longer than the gap in a double tap
const NO_FILTERS = { sort: "", odd: "", find: "", page: "", row: "", episode: "" };
let answering = false;

async function addFiles(files) {
  for (const file of files) {
    const onProgress = (fraction) => notify(`Sending ${file.name}: ${Math.round(100 * fraction)}%`, { topic: "files" });
    const table = await sendFile(`${upload}/tables`, file, { limit: Number(limit), onProgress });
    await show(addressWith({ ...NO_FILTERS, rows: table.file }), { newStep: true });
  }
  notify(files.length > 1 ? `${files.length} files were added under “Rows to check”.` : `${files[0].name} was added.`, { topic: "files" });
}

/** One button serves all the page's jobs, since to the user they are one piece of work. */
async function onJobs(cards, action) {
  const jobs = new Set([...cards].map((card) => card.dataset.job).filter(Boolean));
  for (const job of jobs) await request("POST", `jobs/${job}/${action}`);
  await show();
}

const actions = {
  cancel: () => onJobs(all(".job[data-cancellable]"), "cancel"),
  retry: (button) => onJobs([button.closest(".job"), ...all(".job[data-status=cancelled]")], "retry"),
  async removeFile({ dataset: { file, name } }) {
    if (!window.confirm(`Remove ${name} and its results from the server?`)) return;
    await request("DELETE", `${upload}/tables/${file}`);
    await show(new URL(location).searchParams.get("rows") === file ? addressWith({ ...NO_FILTERS, rows: "" }) : undefined);
    notify(`${name} was removed.`);
  },
  addFiles() {
    const input = make("input", { type: "file", multiple: true });
    input.onchange = () => addFiles([...input.files]).catch(fail);
    input.click();
  },
  showReading({ dataset }) {
    const reading = byId("file-reading");
    reading.open = true;
    reading.querySelector(`[name=${dataset.control}]`).focus();
  },
  /** A tap or key that comes before the next row has been on show for a moment would answer for a row that nobody has seen. */
  async answer({ dataset }) {
    if (answering) return;
    answering = true;
    try {
      const answer = JSON.stringify({ answer: dataset.answer || null, seen: dataset.seen });
      await request("PUT", `${upload}/answers/${dataset.row}`, answer).catch((error) => {
        if (error.status !== 409) throw error;
        notify(error.message);
      });
      await show();
    } finally {
      const buttons = all("[data-action=answer]");
      for (const button of buttons) button.ariaDisabled = "true";
      await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
      for (const button of buttons) button.ariaDisabled = null;
      answering = false;
    }
  },
  copyLink() {
    const link = `${location.origin}${location.pathname}?atlas=${encodeURIComponent(atlas)}`;
    const shown = "It shows this table's name, place and advice, and its portrait if you chose so, but no rows, answers or model.";
    const local = "Others cannot open it, since its address is on this computer. Send them the report, under “Take it away”.";
    copyLink(link, isLocal ? local : shown);
  },
};
addActions(Object.fromEntries(Object.entries(actions).map(([name, action]) => [name, async (button) => Promise.resolve(action(button)).catch(fail)])));

document.addEventListener("keydown", (event) => {
  const isTaken = event.target.closest("input, select, dialog") || event.ctrlKey || event.metaKey || event.altKey;
  if (isTaken || event.repeat) return;
  document.querySelector(`main [aria-keyshortcuts="${CSS.escape(event.key)}" i]`)?.click();
});

document.addEventListener("change", ({ target: { form, name, value } }) => {
  if (!form?.dataset.file) return;
  const options = { [name]: JSON.parse(value) };
  request("PATCH", `${upload}/tables/${form.dataset.file}`, JSON.stringify({ options })).then(() => show(), fail);
});

document.addEventListener("change", ({ target }) => {
  if (target.id !== "share-portrait") return;
  request(target.checked ? "PUT" : "DELETE", `${upload}/shared-portrait`).then(
    () => notify(target.checked ? "Anyone with the link sees the portrait." : "Only you see the portrait.", { topic: "portrait" }),
    (error) => {
      target.checked = !target.checked;
      fail(error);
    },
  );
});

offerUploads({
  atlas: () => atlas ?? "",
  onDeleted: (id) => id === uploadId && location.assign(mapAddress("?")),
  onRenamed: () => show(),
  takeFiles: (files) => !document.querySelector("dialog[open]") && byId("add-files") && addFiles(files),
});
