// Requests to the server. A failure becomes an Error whose message is fit to show.
const UNREACHABLE = "The server cannot be reached. Check your connection and try again.";

/** The address of the map's page, which may have a path prefix. */
export const root = new URL("../..", import.meta.url);

const apiAddress = (path) => new URL(`api/${path}`, root);

/** A failure is `passing` if the same request may succeed later. */
const lost = (message = UNREACHABLE) => Object.assign(new Error(message), { passing: true });

function refusal(status, body) {
  let message = status === 413 ? "The file is larger than this server accepts." : `The server answered ${status}.`;
  try {
    message = JSON.parse(body).error ?? message;
  } catch {
    // It is a page, perhaps a proxy's own, so the status is all that we can use.
  }
  return Object.assign(new Error(message), { status, body, passing: status > 501 });
}

/** The response of an address, if it is a success. `options` are those of fetch. */
export async function load(address, options = {}) {
  const response = await fetch(address, options).catch(() => {
    options.signal?.throwIfAborted();
    throw lost();
  });
  if (!response.ok) throw refusal(response.status, await response.text());
  return response;
}

/** As `load`, for a route under api/. */
export const request = (method, path, body, options) => load(apiAddress(path), { method, body, ...options });

/** The JSON lines of a response, as they come. */
export async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => Promise.reject(lost()));
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    yield* lines.filter(Boolean).map((line) => JSON.parse(line));
  }
}

/** Send a file of at most `limit` bytes. It uses XMLHttpRequest, since fetch cannot tell how much it has sent. */
export function sendFile(path, file, { limit, onProgress, signal }) {
  const megabytes = (bytes) => `${(bytes / 1e6).toLocaleString("en", { maximumSignificantDigits: 4 })} MB`;
  return new Promise((resolve, reject) => {
    if (file.size > limit) throw new Error(`${file.name} has ${megabytes(file.size)}; the limit is ${megabytes(limit)}.`);
    const sending = new XMLHttpRequest();
    sending.open("POST", apiAddress(`${path}?name=${encodeURIComponent(file.name)}`));
    sending.setRequestHeader("Content-Type", "application/octet-stream");
    sending.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    sending.onload = () => {
      const { status, responseText } = sending;
      if (status === 201) resolve(JSON.parse(responseText));
      else reject(refusal(status, responseText));
    };
    sending.onerror = () => reject(lost(`${file.name} could not be sent. Is it a file, and is the server running?`));
    sending.onabort = () => reject(signal.reason);
    signal?.addEventListener("abort", () => sending.abort());
    sending.send(file);
  });
}
