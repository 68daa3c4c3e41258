// Asking the playground's routes. While the server is busy or away, a question is put again.
import { notify } from "../../ui/notices.js";
import { request } from "../../ui/requests.js";

const BUSY = 503;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;

/** What `use` makes of the response to a link's query. A failure that may pass, in either, leads to another try. */
export async function ask(route, query, use = (response) => response.json(), signal = undefined) {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      return await use(await request("POST", `playground/${route}`, query, { signal }));
    } catch (error) {
      signal?.throwIfAborted();
      // The browser reports a response that breaks off as a TypeError.
      if (!error.passing && !(error instanceof TypeError)) throw error;
      if (pause === LONGEST_PAUSE_MS) notify(`The server ${error.status === BUSY ? "is busy" : "cannot be reached"}. Trying again.`, { topic: "server" });
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
