// Having the server read an upload.
import { request } from "../../ui/requests.js";

/**
 * The `html` of a preview's job, in the `form` "dialog" or "row". `onWait` hears what is being done meanwhile.
 * An archive of tables has `members` in its place, each with a `name`, and the `id` of its upload or else a `refusal`.
 */
export async function fetchPreview(job, form, { signal, onWait }) {
  for (;;) {
    const response = await request("GET", `previews/${job}?form=${form}`);
    const body = await response.text();
    signal.throwIfAborted();
    if (response.status === 200) return { html: body };
    if (response.status === 204) return (await request("POST", `previews/${job}/members`)).json();
    onWait?.(JSON.parse(body).message);
  }
}
