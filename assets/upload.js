/* The upload dialog. Its views come as HTML from occdash/web/server/routes/uploads.py. */
(() => {
  const { api } = window.occdash;
  const READ_OPTIONS = ["sheet", "separator", "decimal", "header", "skip_rows", "encoding", "missing_markers"];
  const find = (id) => document.getElementById(`upload-${id}`);
  const without = (names, name) => (names ?? []).filter((other) => other !== name);

  let step = new AbortController(); // Whatever is under way for the view on show; a new step drops it.
  let draft = null; // The upload being previewed: its id, what the user has `stated`, and whether it is being read.
  let again = null; // What failed for a reason that may pass.

  /* A file that could not be read is not kept, once the user stops trying other ways to read it. */
  function dropRefused() {
    if (!draft?.refused) return;
    fetch(new URL(`api/uploads/${draft.id}?only=draft`, api.root), { method: "DELETE", keepalive: true }).catch(() => {});
  }

  function newStep() {
    step.abort();
    dropRefused();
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
    find("error").hidden = find("again").hidden = true;
    find("busy").hidden = false;
    label.textContent = text;
    if (fraction === undefined) bar.removeAttribute("value");
    else bar.value = fraction;
  }

  function fail(error, action) {
    if (error.name === "AbortError") return;
    if (!find("dialog").open) return occdash.notify(error.message);
    find("busy").hidden = true;
    find("error").hidden = false;
    find("error").textContent = error.message;
    again = draft ? refresh : action;
    find("again").hidden = !(action && (error.status >= 500 || error.unreachable || error instanceof TypeError));
  }

  async function send(file, ...others) {
    const signal = await openView("uploads/new");
    const onProgress = (fraction) => busy(`Sending ${file.name}`, fraction);
    onProgress(0);
    await preview(await api.sendFile("uploads", file, { limit: +find("file").dataset.limit, onProgress, signal }));
    if (others.length) fail(new Error(`Only ${file.name} was taken: upload one table at a time. Further files can be checked against it afterwards.`));
  }

  async function create(path) {
    const signal = await openView("uploads/new");
    busy("Fetching the table");
    const created = await (await api.request("POST", path)).json();
    signal.throwIfAborted();
    await preview(created);
  }

  function preview({ id }) {
    draft = { id, stated: undefined, reading: false };
    return refresh();
  }

  async function fetchPreview(job, signal) {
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
      let html;
      for (let sent = null; sent !== current.stated; ) {
        sent = current.stated;
        const { job, settings } = await (await api.request("POST", `uploads/${current.id}/preview`, JSON.stringify(sent))).json();
        // With nothing sent, the server tells what was stated on an earlier visit.
        if (!sent) sent = current.stated = settings;
        html = await fetchPreview(job, signal);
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

  /* What is on show: all that was stated and still applies, and the server's suggestions for the rest. */
  const shown = () => JSON.parse(find("preview").dataset.settings);

  /* What is stated after a change to one control. */
  function edited(stated, control) {
    const { name, checked } = control;
    const value = JSON.parse(control.value);
    // In another encoding the columns have other names, which the server finds from the options `before`.
    if (name === "encoding") stated = { before: stated.options, ...stated };
    if (READ_OPTIONS.includes(name)) return { ...stated, options: { ...stated.options, [name]: value } };
    const choices = { ...stated.choices };
    if (name === "start") {
      if (!choices.label) for (const role of ["label", "targets"]) delete choices[role];
      return { ...stated, start: value, choices };
    }
    if (name === "log") return { ...stated, choices: { ...choices, log: value } };
    if (name === "targets") {
      choices.targets = [...control.form.querySelectorAll("[name=targets]:checked")].map((box) => JSON.parse(box.value));
      return { ...stated, choices };
    }
    // A column has one role.
    const wasDropped = choices.drop?.includes(value);
    const wasKept = choices.keep?.includes(value);
    Object.assign(choices, { keep: without(choices.keep, value), drop: without(choices.drop, value) });
    if (name === "column") {
      if (checked && !wasDropped) choices.keep.push(value);
      if (!checked && !wasKept) choices.drop.push(value);
    } else {
      for (const role of ["label", "time", "group"]) if (value && shown().choices[role] === value) choices[role] = null;
      choices[name] = value;
      if (name === "label") delete choices.targets;
    }
    return { ...stated, start: shown().start, choices };
  }

  /* The map takes it in first, so that it is there when the user comes back. */
  function land(id) {
    find("dialog").close();
    occdash.showUpload?.(id);
    location.assign(new URL(`table/${id}?atlas=${encodeURIComponent(occdash.view().atlas)}`, api.root));
  }

  function showRow(button, name) {
    const rows = [...button.closest("li").querySelectorAll("[data-row]")];
    for (const row of rows) row.hidden = row.dataset.row !== name;
    const row = rows.find((each) => !each.hidden);
    (row.querySelector("input") ?? row.lastElementChild).focus();
    row.querySelector("input")?.select();
  }

  /* The server refuses a change to an upload that is no longer as the list shows it. The list is then drawn anew. */
  async function change({ dataset: { uploadId, seen } }, method, body, then) {
    try {
      await api.request(method, `uploads/${uploadId}?seen=${seen}`, body);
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
      if (occdash.showUpload) return occdash.showUpload(id);
      location.assign(occdash.mapAddress(`?atlas=${encodeURIComponent(occdash.view().atlas)}&uploads=${id}&select=${id}`));
    },
    again: () => attempt(again),
    reread: refresh,
    resume(id) {
      newStep();
      return preview({ id });
    },
    async place() {
      const { id } = draft;
      await api.request("POST", `uploads/${id}/place?atlas=${encodeURIComponent(occdash.view().atlas)}`, JSON.stringify(shown()));
      land(id);
    },
    async discard() {
      draft.refused = false;
      const kept = await api.request("DELETE", `uploads/${draft.id}?only=draft`).catch((error) => error);
      await actions.open();
      if (kept instanceof Error) fail(kept);
    },
    "ask-delete": (_, button) => showRow(button, "delete"),
    "ask-rename": (_, button) => showRow(button, "rename"),
    keep: (_, button) => showRow(button, "actions"),
    delete: (_, button) =>
      change(button.closest("li"), "DELETE", undefined, (id) => {
        occdash.forgetUpload(id);
        occdash.hideUpload(id);
      }),
  };

  const attempt = async (action) => {
    try {
      await action();
    } catch (error) {
      fail(error, action);
    }
  };

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-upload]");
    if (button) attempt(() => actions[button.dataset.upload](button.closest("[data-upload-id]")?.dataset.uploadId, button));
  });

  document.addEventListener("submit", (event) => {
    const item = event.target.closest(".upload-list li");
    if (!item) return;
    event.preventDefault();
    attempt(() => change(item, "PATCH", JSON.stringify({ title: event.target.elements.title.value }), occdash.redraw ?? occdash.openAddress));
  });

  addEventListener("pagehide", dropRefused);

  document.addEventListener("change", ({ target }) => {
    const file = target.id === "upload-file" && target.files[0];
    if (file) attempt(() => send(file));
    if (target.closest("#upload-preview")) {
      draft.stated = edited(draft.stated, target);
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
      const files = [...event.dataTransfer.files];
      if (type === "drop" && files.length) attempt(() => (occdash.takesFiles?.(files) || send(...files)));
    });
  }
})();
