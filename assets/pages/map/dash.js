// Asking Dash's callbacks (occdash/web/map/callbacks.py). A channel is two stores: the question, and its answer.
import { addActions, byId } from "../../ui/dom.js";

const waiting = new Map(); // by channel: the newest question's number, and how to settle it
const recoveries = [];
let asked = 0;

/** The answer to a question. Dash drops one that is still under way on the same channel, which is then never settled. */
export function ask(channel, question) {
  asked += 1;
  return new Promise((resolve, reject) => {
    waiting.set(channel, { number: asked, resolve, reject });
    window.dash_clientside.set_props(`${channel}-question`, { data: { number: asked, ...question } });
  });
}

/** Call `listener` when the server may be there again after a failure. */
export function onRecovery(listener) {
  recoveries.push(listener);
  addEventListener("online", listener);
}

document.addEventListener("dash-answer", ({ detail: { channel, number, answer } }) => {
  if (waiting.get(channel)?.number !== number) return;
  waiting.get(channel).resolve(answer);
  waiting.delete(channel);
  if (byId("offline").hidden) return;
  byId("offline").hidden = true;
  setTimeout(() => recoveries.map((listener) => listener()));
});

// Dash keeps quiet about a request that fails, which would leave a page that ignores its user.
const plainFetch = window.fetch;
window.fetch = async (resource, options) => {
  const response = plainFetch(resource, options);
  if (String(resource).includes("_dash-update-component") && !(await response.then(({ ok }) => ok, () => false))) {
    const [{ id, value }] = JSON.parse(options.body).inputs;
    const question = waiting.get(id.replace("-question", ""));
    if (question?.number === value.number) question.reject(new Error("The server did not answer."));
    byId("offline").hidden = false;
  }
  return response;
};

addActions({ reload: () => location.reload() });
