/* The controls of occdash/web/panels/advice.py and scoring.py. */
(() => {
  const { api } = window.occdash;
  const find = (id) => document.getElementById(id);
  const values = (parent) =>
    Object.fromEntries([...parent.querySelectorAll("select")].map(({ name, value }) => [name, JSON.parse(value)]));
  const notify = (error) => occdash.notify(error.message, { stay: true });

  /* `table` is a second table as the server named it, or null for the upload's unlabelled rows. */
  async function score(form, table, options = {}) {
    const path = `uploads/${form.dataset.uploadId}/score?atlas=${encodeURIComponent(occdash.view().atlas)}`;
    await api.request("POST", path, JSON.stringify({ ...values(form), table, options }));
    occdash.refreshJobs();
  }

  async function send(form, file) {
    const bar = Object.assign(find("scoring-sending"), { hidden: false, value: 0 });
    try {
      const sending = { limit: +form.dataset.limit, onProgress: (fraction) => (bar.value = fraction) };
      await score(form, await api.sendFile(`uploads/${form.dataset.uploadId}/tables`, file, sending));
    } finally {
      bar.hidden = true;
    }
  }

  const actions = {
    unlabelled: () => score(find("scoring"), null),
    async pick() {
      const [form, input] = [find("scoring"), Object.assign(document.createElement("input"), { type: "file" })];
      input.onchange = () => send(form, input.files[0]).catch(notify);
      input.click();
    },
    async copy() {
      // Browsers keep the clipboard from pages served by plain HTTP, so the code is selected as well.
      getSelection().selectAllChildren(find("snippet"));
      await navigator.clipboard?.writeText(find("snippet").textContent);
      occdash.notify(navigator.clipboard ? "The code is copied." : "The code is selected: copy it with Ctrl+C.");
    },
  };

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-scoring]");
    if (button) actions[button.dataset.scoring]().catch(notify);
  });

  document.addEventListener("change", ({ target }) => {
    const scored = find("scored");
    if (target.name === "catch-rate") {
      occdash.setStore("catch-rate", { upload: occdash.view().select[0], rate: JSON.parse(target.value) });
    } else if (scored && target.closest("#scoring, #scored")) {
      const { table, options } = JSON.parse(scored.dataset.asked);
      score(find("scoring"), table, { ...options, ...values(scored) }).catch(notify);
    }
  });
})();
