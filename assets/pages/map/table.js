// The table below the map, an AG Grid. It shares the view's selection, by problem id, and its order.
import { byId } from "../../ui/dom.js";
import { same } from "../../ui/history.js";
import { onChange, part } from "../explorer/parts.js";
import { change, onView, view } from "../explorer/view.js";

const USERS_OWN = ["rowClicked", "checkboxSelected", "spaceKey", "keyboardSelectAll", "uiSelectAll"];

let grid = null;
let shownRows = null;

function showSelection() {
  const wanted = new Set(view.select);
  const added = view.select.map((id) => grid.getRowNode(id)).filter((node) => node && !node.isSelected());
  grid.setNodesSelected({ nodes: grid.getSelectedNodes().filter((node) => !wanted.has(node.id)), newValue: false, source: "api" });
  grid.setNodesSelected({ nodes: added, newValue: true, source: "api" });
  if (added.length) grid.ensureNodeVisible(added[0], "middle");
}

// A click with one of these keys, or Space, adds to the selection, which may hold problems that the table hides.
let extending = false;
function noteKeys(event) {
  extending = event.ctrlKey || event.metaKey || event.shiftKey || event.key === " ";
}
for (const type of ["pointerdown", "keydown"]) document.addEventListener(type, noteKeys, { capture: true });

function takeSelection({ source }) {
  if (!USERS_OWN.includes(source)) return;
  const hidden = extending ? view.select.filter((id) => !grid.getRowNode(id)) : [];
  change({ select: [...hidden, ...grid.getSelectedNodes().map((node) => node.id)], panel: "details" });
}

function gridSort() {
  const sorted = grid.getColumnState().filter(({ sort }) => sort);
  return sorted.sort((one, other) => one.sortIndex - other.sortIndex).map(({ colId, sort }) => (sort === "desc" ? `-${colId}` : colId));
}

function takeSort({ source }) {
  grid.ensureIndexVisible(0);
  if (source !== "api") change({ sort: gridSort() });
}

function showView() {
  if (!grid) return;
  showSelection();
  if (same(view.sort, gridSort())) return;
  const state = view.sort.map((key, sortIndex) => ({ colId: key.replace("-", ""), sort: key[0] === "-" ? "desc" : "asc", sortIndex }));
  grid.applyColumnState({ state, defaultState: { sort: null } });
}

/** The grid's code is large, so it is loaded only when the table is first opened. */
async function create(rowData) {
  const component = JSON.parse(byId("table-holder").dataset.grid);
  window.dash_clientside.set_props("table-holder", { children: { ...component, props: { ...component.props, rowData } } });
  grid = await window.dash_ag_grid.getApiAsync("table");
  grid.addEventListener("rowDataUpdated", showSelection);
  grid.addEventListener("sortChanged", takeSort);
  grid.addEventListener("selectionChanged", takeSelection);
  showView();
}

onChange(() => {
  const rowData = part("rows")?.rows;
  if (!rowData || rowData === shownRows) return;
  if (shownRows) window.dash_clientside.set_props("table", { rowData });
  else create(rowData);
  shownRows = rowData;
});

let wasOpen = null;
onView(({ table }) => {
  showView();
  // On a phone it opens below what is in view.
  if (table && wasOpen === false) setTimeout(() => document.querySelector(".drawer").scrollIntoView({ behavior: "smooth", block: "nearest" }));
  wasOpen = table;
});
