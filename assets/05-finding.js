// The search box, the range filters and the table.
(() => {
  const { updateView } = occdash;
  const searchBox = () => document.getElementById("search");

  let searchTimer;
  let typed = "";
  let entered = false;
  document.addEventListener("input", ({ target }) => {
    if (target !== searchBox()) return;
    entered = false;
    clearTimeout(searchTimer);
    searchTimer = setTimeout(() => updateView({ search: (typed = target.value) }), 120);
  });

  // Enter waits for the results of the text as it is now.
  function takeFirstResult() {
    const results = document.getElementById("search-results");
    if (!entered || results.querySelector("[data-results-for]")?.dataset.resultsFor !== searchBox().value) return;
    entered = false;
    results.querySelector("button")?.click();
  }
  occdash.onRedraw(takeFirstResult);

  occdash.onView(({ search }) => {
    if (search !== typed) window.dash_clientside.set_props("search", { value: (typed = search) });
  });

  occdash.actions.leaveSearch = ({ dataset }) => {
    document.getElementById("panel").focus({ preventScroll: true });
    JSON.parse(dataset.set).select?.forEach(occdash.reveal);
  };

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "/" && !target.closest("input, select, textarea, dialog")) {
      event.preventDefault();
      return searchBox().focus();
    }
    if (!target.closest?.(".search")) return;
    const stops = [searchBox(), ...document.querySelectorAll("#search-results button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(target) + step]?.focus();
    }
    if (key === "Enter" && target === searchBox()) {
      entered = true;
      takeFirstResult();
    }
  });

  // A range is set by its two selects, or by dragging across its histogram, whose bars lie between their options.
  const edgesOf = (group) => [...group.querySelector("select").options].map((option) => Number(option.value));

  function setRange(group, first, last) {
    const edges = edgesOf(group);
    const [low, high] = [Math.min(first, last), Math.max(first, last)];
    updateView({ [group.dataset.range]: low === 0 && high === edges.length - 1 ? [] : [edges[low], edges[high]] });
  }

  document.addEventListener("change", ({ target }) => {
    const group = target.closest("[data-range]");
    if (group) setRange(group, ...[...group.querySelectorAll("select")].map((select) => select.selectedIndex));
  });

  occdash.onRedraw(() => {
    for (const group of document.querySelectorAll("[data-range]")) {
      const bounds = occdash.view()[group.dataset.range];
      group.querySelectorAll("select").forEach((select, end) => {
        const edges = edgesOf(group);
        const index = bounds.length ? edges.indexOf(bounds[end]) : end * (edges.length - 1);
        if (select.selectedIndex !== index) select.selectedIndex = index;
      });
    }
  });

  document.addEventListener("pointerdown", (press) => {
    const histogram = press.target.closest(".histogram");
    if (!histogram) return;
    const bars = [...histogram.children];
    const { left, width } = histogram.getBoundingClientRect();
    const barAt = ({ x }) => Math.max(0, Math.min(bars.length - 1, Math.floor(((x - left) / width) * bars.length)));
    const span = (event) => [barAt(press), barAt(event)].sort((a, b) => a - b);
    histogram.setPointerCapture(press.pointerId);
    histogram.onpointermove = (event) => {
      const [first, last] = span(event);
      bars.forEach((bar, index) => bar.classList.toggle("brushed", first <= index && index <= last));
    };
    histogram.onpointerup = (event) => {
      const [first, last] = span(event);
      histogram.onpointermove = histogram.onpointerup = null;
      bars.forEach((bar) => bar.classList.remove("brushed"));
      setRange(histogram.closest("[data-range]"), first, last + 1);
    };
  });

  // The table and the map share one selection, by problem id.
  let grid = null;

  function showSelection() {
    if (!grid || grid.isDestroyed()) return;
    const wanted = new Set(occdash.view().select);
    const shown = grid.getSelectedNodes();
    const added = [...wanted].map((id) => grid.getRowNode(id)).filter((node) => node && !node.isSelected());
    grid.setNodesSelected({ nodes: shown.filter((node) => !wanted.has(node.id)), newValue: false, source: "api" });
    grid.setNodesSelected({ nodes: added, newValue: true, source: "api" });
    if (added.length) grid.ensureNodeVisible(added[0], "middle");
  }

  const USERS_OWN = ["rowClicked", "checkboxSelected", "spaceKey", "keyboardSelectAll", "uiSelectAll"];

  // A click with one of these keys, or Space, adds to the selection, which may hold problems that the table hides.
  let extending = false;
  for (const type of ["pointerdown", "keydown"]) {
    const note = (event) => (extending = event.ctrlKey || event.metaKey || event.shiftKey || event.key === " ");
    document.addEventListener(type, note, { capture: true });
  }

  function takeSelection({ source }) {
    if (!USERS_OWN.includes(source)) return;
    const shown = grid.getSelectedNodes().map((node) => node.id);
    const hidden = ({ select }) => (extending ? select.filter((id) => !grid.getRowNode(id)) : []);
    updateView((view) => ({ select: [...hidden(view), ...shown], panel: "details" }));
  }

  const gridSort = () =>
    grid
      .getColumnState()
      .filter(({ sort }) => sort)
      .sort((one, other) => one.sortIndex - other.sortIndex)
      .map(({ colId, sort }) => (sort === "desc" ? `-${colId}` : colId));

  function takeSort({ source }) {
    grid.ensureIndexVisible(0);
    if (source !== "api") updateView({ sort: gridSort() });
  }

  function showSort() {
    const { sort } = occdash.view();
    if (!grid || grid.isDestroyed() || occdash.same(sort, gridSort())) return;
    const state = sort.map((key, sortIndex) => ({ colId: key.replace("-", ""), sort: key[0] === "-" ? "desc" : "asc", sortIndex }));
    grid.applyColumnState({ state, defaultState: { sort: null } });
  }

  let placed = false;
  occdash.fillTable = async (rowData, component) => {
    const { set_props: setProps } = window.dash_clientside;
    if (placed) return setProps("table", { rowData });
    placed = true;
    setProps("table-holder", { children: { ...component, props: { ...component.props, rowData } } });
    grid = await window.dash_ag_grid.getApiAsync("table");
    grid.addEventListener("rowDataUpdated", showSelection);
    grid.addEventListener("sortChanged", takeSort);
    grid.addEventListener("selectionChanged", takeSelection);
    showSelection();
    showSort();
  };
  occdash.onView(showSelection);
  occdash.onView(showSort);

  occdash.actions.jump = ({ dataset }) => {
    const heading = [...document.querySelectorAll("#panel h3")].find((title) => title.textContent === dataset.section);
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    heading.scrollIntoView({ behavior: "smooth" });
  };

  // A panel about something else starts at its top. On a phone it is the page that scrolls.
  let subject = "";
  occdash.onRedraw(() => {
    const content = document.querySelector("#panel > [data-subject]");
    if (!content || content.dataset.subject === subject) return;
    subject = content.dataset.subject;
    content.parentElement.scrollTop = 0;
    const side = content.closest(".side");
    if (side.getBoundingClientRect().top < 0 && !occdash.view().tour) side.scrollIntoView();
  });
})();
