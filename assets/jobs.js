/* Asks the server about the jobs in the view for as long as one is under way, and works their buttons. */
(() => {
  const { api } = window.occdash;
  const POLL_MS = 400;
  let asked = null; // The last question, while its answer was that nothing is under way.
  let revision = null;
  let refreshes = 0;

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
    const refreshesBefore = refreshes;
    const answer = await (await api.request("GET", `progress?${query}`)).json();
    asked = answer.active || refreshes !== refreshesBefore ? null : query;
    // With the question, since a panel that was slow to arrive may show a job that has ended meanwhile.
    const now = `${answer.revision} ${refreshes} ${query}`;
    if (now !== revision) occdash.setStore("jobs-revision", (revision = now));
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
    asked = null;
    refreshes += 1;
  };

  document.addEventListener("click", async (event) => {
    const button = event.target.closest("[data-job-action]");
    if (!button) return;
    // A job that the server had no room for has no id. Asking about it again is what starts it.
    const { job } = button.closest(".job").dataset;
    if (job) await api.request("POST", `jobs/${job}/${button.dataset.jobAction}`).catch((error) => occdash.notify(error.message));
    occdash.refreshJobs();
  });
})();
