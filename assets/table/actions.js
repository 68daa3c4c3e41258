// What the page's buttons and keys do. A button names its action in data-do.
import { addressWith, fail, notify, show } from "./live.js";

const { occdash } = window;
const { api } = occdash;
const { uploadId, atlas, limit } = document.body.dataset;
const upload = `uploads/${uploadId}`;
const SETTLE_MS = 400; // longer than the gap in a double tap
const NO_FILTERS = { sort: "", odd: "", find: "", page: "", row: "", episode: "" };
let answering = false;

async function addFiles(files) {
  for (const file of files) {
    const onProgress = (fraction) => notify(`Sending ${file.name}: ${Math.round(100 * fraction)}%`);
    const table = await api.sendFile(`${upload}/tables`, file, { limit: Number(limit), onProgress });
    await show(addressWith({ ...NO_FILTERS, rows: table.file }), { step: "pushState" });
  }
  notify(files.length > 1 ? `${files.length} files were added under “Rows to check”.` : `${files[0].name} was added.`);
}

/** Browsers offer the clipboard only to https and localhost, and a team's server is often neither. */
async function copy(text, said) {
  const copied = await navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );
  if (copied) notify(said);
  return copied;
}

/** One button serves all the page's jobs, since to the user they are one piece of work. */
async function onJobs(cards, action) {
  const jobs = new Set([...cards].map((card) => card.dataset.job).filter(Boolean));
  for (const job of jobs) await api.request("POST", `jobs/${job}/${action}`);
  await show();
}

const actions = {
  cancel: () => onJobs(document.querySelectorAll(".job[data-cancellable]"), "cancel"),
  retry: (button) => onJobs([button.closest(".job"), ...document.querySelectorAll(".job[data-status=cancelled]")], "retry"),
  async removeFile({ dataset: { file, name } }) {
    if (!window.confirm(`Remove ${name} and its results from the server?`)) return;
    await api.request("DELETE", `${upload}/tables/${file}`);
    await show(new URL(location).searchParams.get("rows") === file ? addressWith({ ...NO_FILTERS, rows: "" }) : undefined);
    notify(`${name} was removed.`);
  },
  addFiles() {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.onchange = () => addFiles([...input.files]).catch(fail);
    input.click();
  },
  showReading({ dataset }) {
    const reading = document.getElementById("file-reading");
    reading.open = true;
    reading.querySelector(`[name=${dataset.control}]`).focus();
  },
  /** A tap or key that comes before the next row has been on show for a moment would answer for a row that nobody has seen. */
  async answer({ dataset }) {
    if (answering) return;
    answering = true;
    try {
      const answer = JSON.stringify({ answer: dataset.answer || null, seen: dataset.seen });
      await api.request("PUT", `${upload}/answers/${dataset.row}`, answer).catch((error) => {
        if (error.status !== 409) throw error;
        notify(error.message);
      });
      await show();
    } finally {
      const buttons = document.querySelectorAll("[data-do=answer]");
      for (const button of buttons) button.ariaDisabled = "true";
      await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
      for (const button of buttons) button.ariaDisabled = null;
      answering = false;
    }
  },
  async copyLink() {
    const link = `${location.origin}${location.pathname}?atlas=${encodeURIComponent(atlas)}`;
    const shown = "It shows this table's name, place and advice, and its portrait if you chose so, but no rows, answers or model.";
    const local = "Others cannot open it, since its address is on this computer. Send them the report, under “Take it away”.";
    const shares = api.isLocal ? local : shown;
    if (!(await copy(link, `Link copied. ${shares}`))) window.prompt(`Copy this link. ${shares}`, link);
  },
  async copyCode(button) {
    const code = button.previousElementSibling;
    if (await copy(code.textContent, "Copied.")) return;
    getSelection().selectAllChildren(code);
    notify("It is selected: copy it with Ctrl+C.");
  },
  switchTheme() {
    const { dataset } = document.documentElement;
    dataset.theme = dataset.theme === "dark" ? "light" : "dark";
    try {
      localStorage.setItem("occdash-theme", dataset.theme);
    } catch {
      // Without storage, the choice lasts until the page is left.
    }
  },
};

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-do]");
  if (button) await Promise.resolve(actions[button.dataset.do](button)).catch(fail);
});

document.addEventListener("keydown", (event) => {
  const isTaken = event.target.closest("input, select, dialog") || event.ctrlKey || event.metaKey || event.altKey;
  if (isTaken || event.repeat) return;
  document.querySelector(`main [aria-keyshortcuts="${CSS.escape(event.key)}" i]`)?.click();
});

document.addEventListener("change", ({ target: { form, name, value } }) => {
  if (!form?.dataset.file) return;
  const options = { [name]: JSON.parse(value) };
  api.request("PATCH", `${upload}/tables/${form.dataset.file}`, JSON.stringify({ options })).then(() => show(), fail);
});

document.addEventListener("change", ({ target }) => {
  if (target.id !== "share-portrait") return;
  api.request(target.checked ? "PUT" : "DELETE", `${upload}/shared-portrait`).then(
    () => notify(target.checked ? "Anyone with the link sees the portrait." : "Only you see the portrait."),
    (error) => {
      target.checked = !target.checked;
      fail(error);
    },
  );
});

// What assets/upload.js asks of the page that it is on.
Object.assign(occdash, {
  notify,
  view: () => ({ atlas: atlas ?? "" }),
  hideUpload: (id) => id === uploadId && location.assign(occdash.mapAddress("?")),
  redraw: () => show(),
  takesFiles: (files) => document.querySelector("dialog[open]") === null && document.getElementById("add-files") && addFiles(files),
});
