// Sorting and saving the table of uploads that occdash/web/map/panels/own_tables.py writes.
import { addActions, all, on, saveFile } from "../../ui/dom.js";

const collator = new Intl.Collator("en", { numeric: true });
let order = null; // the `column` that was chosen, and its `direction`: 1 or -1

/** Put the rows in the chosen order. The panel calls it whenever the table has been drawn anew. */
export function sortOwnTables() {
  const table = document.querySelector(".own-tables");
  if (!table || !order) return;
  const keyOf = (row) => row.getAttribute(`data-by-${order.column.replace("_", "-")}`);
  const rows = all("tbody tr", table).sort((one, other) => order.direction * collator.compare(keyOf(one), keyOf(other)));
  const focused = document.activeElement;
  table.tBodies[0].append(...rows);
  if (table.contains(focused)) focused.focus({ preventScroll: true });
  for (const header of all("thead th", table)) header.ariaSort = null;
  for (const title of all("[data-sorts]", table)) delete title.dataset.arrow;
  const title = table.querySelector(`[data-sorts=${order.column}]`);
  title.dataset.arrow = order.direction > 0 ? "↑" : "↓";
  title.closest("th").ariaSort = order.direction > 0 ? "ascending" : "descending";
}

on("click", "[data-sorts]", ({ dataset: { sorts } }) => {
  order = { column: sorts, direction: order?.column === sorts ? -order.direction : 1 };
  sortOwnTables();
});

addActions({
  saveOwnTables() {
    const table = document.querySelector(".own-tables");
    const lines = all("tbody tr", table).map((row) => row.dataset.line);
    // The byte-order mark makes Excel read the names as UTF-8.
    saveFile(new Blob([`\ufeff${table.dataset.header}\n`, ...lines], { type: "text/csv" }), "occdash-tables.csv");
  },
});
