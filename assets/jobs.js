/* Asks the server about the jobs in the view for as long as one is under way, and works their buttons. */
(() => {
  const { api } = window.occdash;
  const POLL_MS = 400;
  let asked = null; // The last question, while its answer was that nothing is under way.
  let revision = null;

  function question() {
    const view = occdash.view();
    if (!view) return "";
    const query = new URLSearchParams();
    for (const id of view.uploads) query.append("upload", id);
    for (const trace of view.traces) query.append("trace", trace);
    for (const job of document.querySelectorAll(".job[data-status=queued], .job[data-status=running]")) {
      query.append("job", job.dataset.job);
    }
    return query.size ? `${query}&atlas=${encodeURIComponent(view.atlas)}` : "";
  }

  async function poll() {
    const query = question();
    if (!query || query === asked) return;
    const answer = await (await api.request("GET", `progress?${query}`)).json();
    asked = answer.active ? null : query;
    if (answer.revision !== revision) {
      revision = answer.revision;
      dash_clientside.set_props("jobs-revision", { data: revision });
    }
  }

  let unreachable = false;
  async function keepPolling() {
    try {
      if (document.querySelector("#upload-dialog")) await poll();
      unreachable = false;
    } catch (error) {
      if (!unreachable) occdash.notify(error.message);
      unreachable = true;
    }
    setTimeout(keepPolling, unreachable ? 5 * POLL_MS : POLL_MS);
  }
  keepPolling();

  /* For whoever has just changed a job. */
  occdash.refreshJobs = () => {
    asked = revision = null;
  };

  document.addEventListener("click", async (event) => {
    const button = event.target.closest("[data-job-action]");
    if (!button) return;
    const path = `jobs/${button.closest(".job").dataset.job}/${button.dataset.jobAction}`;
    await api.request("POST", path).catch((error) => occdash.notify(error.message));
    occdash.refreshJobs();
  });
})();
