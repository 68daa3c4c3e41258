// Asking the server, and telling the user.
const BUSY = 503;
const LONGEST_PAUSE = 3000;

export function notify(text, seconds = 6) {
  const shelf = document.getElementById("notices");
  if ([...shelf.children].some((notice) => notice.textContent === text)) return;
  const notice = Object.assign(document.createElement("div"), { className: "notice", textContent: text });
  const close = Object.assign(document.createElement("button"), { className: "button quiet icon-only icon-close" });
  close.ariaLabel = "Dismiss";
  close.onclick = () => notice.remove();
  notice.append(close);
  shelf.append(notice);
  setTimeout(() => notice.remove(), 1000 * seconds);
}

/** The response to a link's query. While the server is busy or away, this tries again. */
export async function ask(route, query, signal) {
  for (let pause = 100; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    const response = await fetch(`api/playground/${route}`, { method: "POST", body: query, signal }).catch(() => null);
    signal?.throwIfAborted();
    if (response?.ok) return response;
    if (response && response.status < 502) {
      throw new Error((await response.json().catch(() => ({}))).error ?? "The server could not work this out.");
    }
    if (pause === LONGEST_PAUSE) notify(`The server ${response?.status === BUSY ? "is busy" : "cannot be reached"}. Trying again.`, 3);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** The JSON lines of a response, as they come. */
export async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reader.read();
    if (done) return;
    const parts = (rest + value).split("\n");
    rest = parts.pop();
    yield* parts.filter(Boolean).map((line) => JSON.parse(line));
  }
}
