/* The upload dialog. Its views come as HTML from occdash/web/server/routes/uploads.py. */
(() => {
  const { api } = window.occdash;
  const READ_OPTIONS = ["sheet", "separator", "decimal", "header", "skip_rows", "encoding"];
  const find = (id) => document.getElementById(`upload-${id}`);
  const without = (names, name) => (names ?? []).filter((other) => other !== name);

  let step = new AbortController(); // Whatever is under way for the view on show; a new step drops it.
  let draft = null; // The upload being previewed: its id, its settings as edited, and whether it is being read.

  function newStep() {
    step.abort();
    draft = null;
    step = new AbortController();
    return step.signal;
  }

  function show(html) {
    const dialog = find("dialog");
    dialog.innerHTML = html;
    for (const time of dialog.querySelectorAll("time")) {
      time.textContent = new Date(time.dataset.seconds * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    }
    if (!dialog.open) dialog.showModal();
    (dialog.querySelector("[autofocus]") ?? find("title")).focus();
  }

  /* Show a new preview of the same table, and leave the user where they were in it. */
  function showAgain(html) {
    const dialog = find("dialog");
    const scrollers = () => [...dialog.querySelectorAll(".upload-body, .upload-table")];
    const focused = document.activeElement.id;
    const unfolded = [...dialog.querySelectorAll("details[open]")].map((details) => details.id);
    const scrolled = scrollers().map((element) => [element.scrollLeft, element.scrollTop]);
    show(html);
    unfolded.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
    scrollers().forEach((element, index) => element.scrollTo(...(scrolled[index] ?? [0, 0])));
    document.getElementById(focused)?.focus({ preventScroll: true });
  }

  async function openView(path) {
    const signal = newStep();
    const html = await (await api.request("GET", path)).text();
    signal.throwIfAborted();
    show(html);
    return signal;
  }

  function busy(text, fraction) {
    const [label, bar] = find("busy").children;
    find("error").hidden = true;
    find("busy").hidden = false;
    label.textContent = text;
    if (fraction === undefined) bar.removeAttribute("value");
    else bar.value = fraction;
  }

  function fail(error) {
    if (error.name === "AbortError") return;
    if (!find("dialog").open) return occdash.notify(error.message);
    find("busy").hidden = true;
    find("error").hidden = false;
    find("error").textContent = error.message;
  }

  async function send(file) {
    const signal = await openView("uploads/new");
    const onProgress = (fraction) => busy(`Sending ${file.name}`, fraction);
    onProgress(0);
    await preview(await api.sendFile("uploads", file, { limit: +find("file").dataset.limit, onProgress, signal }));
  }

  async function create(path) {
    const signal = await openView("uploads/new");
    busy("Fetching the table");
    const created = await (await api.request("POST", path)).json();
    signal.throwIfAborted();
    await preview(created);
  }

  function preview({ id, settings }) {
    draft = { id, settings: settings ?? { options: {}, choices: {} }, reading: false };
    return refresh();
  }

  async function fetchPreview(id, settings, signal) {
    const { job } = await (await api.request("POST", `uploads/${id}/preview`, JSON.stringify(settings))).json();
    for (;;) {
      const response = await api.request("GET", `previews/${job}`);
      const body = await response.text();
      signal.throwIfAborted();
      if (response.status === 200) return body;
      busy(JSON.parse(body).message);
    }
  }

  /* One request at a time: edits made meanwhile are sent together afterwards. */
  async function refresh() {
    const [current, { signal }] = [draft, step];
    if (current.reading) return;
    current.reading = true;
    find("place")?.setAttribute("disabled", "");
    try {
      let sent, html;
      while (sent !== current.settings) html = await fetchPreview(current.id, (sent = current.settings), signal);
      (find("preview") ? showAgain : show)(html);
      current.settings = JSON.parse(find("preview").dataset.settings);
    } finally {
      current.reading = false;
    }
  }

  /* The settings after a change to one control. A choice that is left out is suggested anew. */
  function edited({ options, choices }, control) {
    const { name, checked } = control;
    const value = JSON.parse(control.value);
    if (READ_OPTIONS.includes(name)) return { options: { ...options, [name]: value }, choices: {} };
    const next = { ...choices };
    if (name === "targets") {
      next.targets = [...without(next.targets, value), ...(checked ? [value] : [])];
      return { options, choices: next };
    }
    // A column has one role.
    const wasDropped = next.drop?.includes(value);
    const wasKept = next.keep?.includes(value);
    Object.assign(next, { keep: without(next.keep, value), drop: without(next.drop, value) });
    if (name === "column") {
      if (checked && !wasDropped) next.keep.push(value);
      if (!checked && !wasKept) next.drop.push(value);
    } else {
      for (const role of ["label", "time", "group"]) if (next[role] === value) next[role] = null;
      next[name] = value;
      if (next.label !== choices.label) delete next.targets;
    }
    return { options, choices: next };
  }

  function land(id) {
    find("dialog").close();
    occdash.showUpload(id);
    occdash.refreshJobs();
  }

  const actions = {
    open: () => openView("uploads/new"),
    list: () => openView("uploads"),
    close: () => find("dialog").close(),
    example: () => create("uploads/example"),
    copy: (id) => create(`uploads/${id}/copy`),
    show: land,
    reread: refresh,
    resume(id) {
      newStep();
      return preview({ id });
    },
    async place() {
      const { id, settings } = draft;
      await api.request("POST", `uploads/${id}/place?atlas=${encodeURIComponent(occdash.view().atlas)}`, JSON.stringify(settings));
      land(id);
    },
    async discard() {
      await api.request("DELETE", `uploads/${draft.id}`);
      await actions.open();
    },
    "ask-delete"(_, button) {
      const rows = [...button.closest("li").querySelectorAll(".row")];
      rows.forEach((row) => (row.hidden = !row.hidden));
      rows.find((row) => !row.hidden).lastElementChild.focus();
    },
    async delete(id) {
      await api.request("DELETE", `uploads/${id}`);
      occdash.hideUpload(id);
      await actions.list();
    },
  };

  const attempt = async (action) => {
    try {
      await action();
    } catch (error) {
      fail(error);
    }
  };

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-upload]");
    if (button) attempt(() => actions[button.dataset.upload](button.closest("[data-upload-id]")?.dataset.uploadId, button));
  });

  document.addEventListener("change", ({ target }) => {
    if (target.id === "upload-file" && target.files.length) attempt(() => send(target.files[0]));
    if (target.closest("#upload-preview")) {
      draft.settings = edited(draft.settings, target);
      attempt(refresh);
    }
  });

  document.addEventListener("close", ({ target }) => target.id === "upload-dialog" && !target.open && newStep(), true);

  // A file may be dropped anywhere on the page; left alone, the browser would open it in the page's place.
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging-file", type === "dragover");
      const [file] = event.dataTransfer.files;
      if (type === "drop" && file) attempt(() => send(file));
    });
  }
})();
