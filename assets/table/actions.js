// What the page's buttons and keys do. A button names its action in data-do.
import { addressWith, fail, notify, show } from "./live.js";

const { occdash } = window;
const { api } = occdash;
const { uploadId, atlas, limit } = document.body.dataset;
const upload = `uploads/${uploadId}`;
let answering = false;

async function addFiles(files) {
  for (const file of files) {
    const onProgress = (fraction) => notify(`Sending ${file.name}: ${Math.round(100 * fraction)}%`);
    const table = await api.sendFile(`${upload}/tables`, file, { limit: Number(limit), onProgress });
    const cleared = Object.fromEntries(["sort", "odd", "find", "page", "row", "episode"].map((key) => [key, ""]));
    await show(addressWith({ ...cleared, rows: table.file }), { step: "pushState" });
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

async function onJob(button, action) {
  const { job } = button.closest(".job").dataset;
  if (job) await api.request("POST", `jobs/${job}/${action}`);
  await show();
}

const actions = {
  cancel: (button) => onJob(button, "cancel"),
  retry: (button) => onJob(button, "retry"),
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
  /** A key that is pressed before the next row is shown would answer for a row that nobody has seen. */
  async answer({ dataset }) {
    if (answering) return;
    answering = true;
    try {
      await api.request("PUT", `${upload}/answers/${dataset.row}`, JSON.stringify({ answer: dataset.answer || null }));
      await show();
    } finally {
      answering = false;
    }
  },
  async copyLink() {
    const link = `${location.origin}${location.pathname}?atlas=${encodeURIComponent(atlas)}`;
    const shares = "It shows this table's name, advice and report, but no rows, answers or model.";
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
  // Back to the view that the user left, if this table was in it.
  const left = sessionStorage.getItem("occdash-map");
  if (left?.includes(uploadId)) target.closest("[data-map]")?.setAttribute("href", left);
});

document.addEventListener("keydown", (event) => {
  const isTaken = event.target.closest("input, select, dialog") || event.ctrlKey || event.metaKey || event.altKey;
  if (isTaken || event.repeat) return;
  document.querySelector(`main [aria-keyshortcuts="${CSS.escape(event.key)}" i]`)?.click();
});

document.addEventListener("change", ({ target: { form } }) => {
  if (!form?.dataset.file) return;
  const options = Object.fromEntries([...form.elements].map(({ name, value }) => [name, JSON.parse(value)]));
  api.request("PUT", `${upload}/tables/${form.dataset.file}`, JSON.stringify({ options })).then(() => show(), fail);
});

const referrer = document.referrer && new URL(document.referrer);
if (referrer?.pathname === api.root.pathname) sessionStorage.setItem("occdash-map", referrer.href);

// What assets/upload.js asks of the page that it is on.
Object.assign(occdash, {
  notify,
  view: () => ({ atlas: atlas ?? "" }),
  hideUpload: (id) => id === uploadId && location.assign(api.root),
  takesFiles: (files) => document.querySelector("dialog[open]") === null && document.getElementById("add-files") && addFiles(files),
});
