// Asks the server about the jobs in the view for as long as one is under way, and works their buttons.
import { addActions, all } from "../../ui/dom.js";
import { notify } from "../../ui/notices.js";
import { request } from "../../ui/requests.js";
import { refresh } from "../explorer/parts.js";
import { change, view } from "../explorer/view.js";
import { ask } from "./dash.js";

const POLL_MS = 400;
const POLL_MS_FOR_AN_UPLOAD = 30; // The server reads each for every answer, and needs its time for the jobs.
const POLL_WHEN_LOST_MS = 2000;

let settled = null; // the last question, while its answer was that nothing is under way
let progress = null;
let changes = 0;

function question() {
  const query = new URLSearchParams();
  for (const id of view?.uploads ?? []) query.append("upload", id);
  for (const trace of view?.traces ?? []) query.append("trace", trace);
  for (const job of all(".job:is([data-status=queued], [data-status=running])")) query.append("job", job.dataset.job);
  return query.size ? `${query}&atlas=${encodeURIComponent(view.atlas)}` : "";
}

async function poll() {
  const query = question();
  if (!query || query === settled) return;
  const changesBefore = changes;
  const answer = await (await request("GET", `progress?${query}`)).json();
  settled = answer.active || changes !== changesBefore ? null : query;
  // With the question, since a panel that was slow to arrive may show a job that has ended meanwhile.
  const now = `${answer.revision} ${changes} ${query}`;
  if (now !== progress) refresh({ moved: true });
  progress = now;
}

async function keepPolling(wasLost) {
  const failure = await poll().catch((error) => error);
  if (failure && !wasLost) notify(failure.message);
  setTimeout(keepPolling, failure ? POLL_WHEN_LOST_MS : Math.max(POLL_MS, POLL_MS_FOR_AN_UPLOAD * (view?.uploads.length ?? 0)), Boolean(failure));
}
keepPolling(false);

/** For whoever has just changed a job or an upload. */
export function noteChange() {
  settled = null;
  changes += 1;
}

addActions({
  /** A job that the server had no room for has no id. Asking about it again is what starts it. */
  async onJob(button) {
    const { job } = button.closest(".job").dataset;
    if (job) await request("POST", `jobs/${job}/${button.dataset.verb}`).catch((error) => notify(error.message));
    noteChange();
  },
  async onJobs({ dataset: { jobs, verb } }) {
    try {
      for (const job of jobs.split(",")) await request("POST", `jobs/${job}/${verb}`);
    } catch (error) {
      notify(error.message);
    }
    noteChange();
  },
  async startTrace({ dataset: { trace } }) {
    const { refusal } = await ask("trace", { view, trace }).catch((error) => ({ refusal: error.message }));
    if (refusal) return notify(refusal);
    change(({ traces }) => ({ traces: [...new Set([...traces, trace])] }));
    noteChange();
  },
});
