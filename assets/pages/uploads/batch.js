// The upload dialog's grid of many tables. Its frame and its rows come as HTML from the server.
import { all, byId, make } from "../../ui/dom.js";
import { keepingPlace } from "../../ui/redraw.js";
import { request, sendFile } from "../../ui/requests.js";
import { fetchPreview } from "./previews.js";

const deleteDraft = (id) => request("DELETE", `uploads/${id}?only=draft`).catch(() => {});

/** Says why so many tables are refused, if they are. */
export function checkCount(count, most) {
  if (count > most) throw new Error(`${count} tables are more than the limit of ${most} at once. Send them in parts.`);
}

/** A row's `data-state` is waiting, ready, refused (with these choices) or unreadable. */
export class Batch {
  #grid = byId("upload-batch");
  #signal;

  /** The `signal` says when the grid is no longer on show. What has been sent by then stays under “Your uploads”. */
  constructor(signal) {
    this.#signal = signal;
  }

  /** Each of `tables` has a `name`, and a `file` to send, the `id` of an upload, or a `refusal`. */
  async add(tables) {
    const rows = tables.map(({ name }) => this.#plainRow(name, "waiting", "Waiting"));
    this.#grid.tBodies[0].append(...rows);
    this.#count();
    for (const [at, row] of rows.entries()) await this.#attempt(row, () => this.#take(row, tables[at]));
  }

  /** After a change to a row's label or normal class. */
  edit(control) {
    const row = control.closest("tr");
    const label = JSON.parse(row.querySelector("[name=label]").value);
    const choices = control.name === "label" ? { label } : { label, targets: [JSON.parse(control.value)] };
    const { options } = JSON.parse(row.dataset.settings);
    row.dataset.state = "waiting";
    this.#count();
    return this.#attempt(row, () => this.#read(row, row.dataset.uploadId, { options, choices }));
  }

  remove(row) {
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    (neighbour?.querySelector("button") ?? byId("upload-title")).focus();
    row.remove();
    this.#count();
    if (row.dataset.uploadId) deleteDraft(row.dataset.uploadId);
  }

  /** Queue the tables that are ready. Returns their `ids`, and the `map` that suits them. */
  async place(atlas) {
    const asked = this.#rows("ready").map(({ dataset }) => [dataset.uploadId, JSON.parse(dataset.settings)]);
    const response = await request("POST", `batches?atlas=${encodeURIComponent(atlas)}`, JSON.stringify(Object.fromEntries(asked)));
    return { ids: asked.map(([id]) => id), ...(await response.json()) };
  }

  async #take(row, { file, id, refusal }) {
    if (refusal) throw new Error(refusal);
    const status = row.querySelector("span");
    const onProgress = (fraction) => Object.assign(status, { textContent: `Sending: ${Math.round(100 * fraction)}%` });
    const upload = id ?? (await sendFile("uploads", file, { limit: +this.#grid.dataset.limit, onProgress, signal: this.#signal })).id;
    status.textContent = "Reading";
    await this.#read(row, upload);
  }

  /** Without anything `stated`, the server guesses. Of several readings of one row, only the latest counts. */
  async #read(row, id, stated) {
    const reading = Symbol();
    row.reading = reading;
    const { job } = await (await request("POST", `uploads/${id}/preview`, JSON.stringify(stated))).json();
    const { html, members } = await fetchPreview(job, "row", { signal: this.#signal });
    if (row.reading !== reading) return;
    if (members) {
      row.remove();
      return this.add(members);
    }
    const read = make("template", { innerHTML: html }).content.querySelector("tr");
    if (read.dataset.state === "unreadable" && !stated) {
      await deleteDraft(id);
      delete read.dataset.uploadId;
    }
    keepingPlace(this.#grid, () => row.replaceWith(read));
  }

  /** A table that fails says why in its row, and stops no other. */
  async #attempt(row, work) {
    this.#signal.throwIfAborted();
    try {
      await work();
    } catch (error) {
      this.#signal.throwIfAborted();
      row.replaceWith(this.#plainRow(row.querySelector("strong").textContent, "unreadable", error.message));
    }
    this.#count();
  }

  #plainRow(name, state, text) {
    const words = make(state === "waiting" ? "span.hint" : "span.note.error", {}, text);
    const row = make("tr", {}, make("th", { scope: "row", colSpan: 4 }, make("strong", {}, name), words));
    row.dataset.state = state;
    return row;
  }

  #rows(state) {
    return all(`tbody tr[data-state=${state}]`, this.#grid);
  }

  #count() {
    const [ready, waiting] = ["ready", "waiting"].map((state) => this.#rows(state).length);
    const most = +this.#grid.dataset.most;
    const total = this.#grid.tBodies[0].rows.length;
    const excess = ready > most ? ` The limit is ${most} at once: remove ${ready - most}.` : "";
    byId("upload-summary").textContent = waiting ? `${total - waiting} of ${total} read…` : `${ready} of ${total} can be placed.${excess}`;
    byId("upload-place-all").disabled = waiting > 0 || !ready || ready > most;
  }
}
