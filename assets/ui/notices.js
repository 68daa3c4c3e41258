// Short messages at the foot of the page. Each goes away by itself, but not while it is being read or used.
import { byId, make } from "./dom.js";

const LEAST_MS = 4000;
const MS_PER_LETTER = 55; // a slow reader's pace

/**
 * A notice replaces an earlier one on the same `topic`, and one that `awaitsNext` stays until then.
 * An `offer` is a button, with its `label` and what to `run`.
 */
export function notify(text, { topic = text, offer, awaitsNext = false } = {}) {
  const shelf = byId("notices");
  const notice = make("div.notice", { topic }, text);
  const dismiss = () => notice.remove();
  if (offer) {
    const button = make("button.button.small", { onclick: offer.run }, offer.label);
    button.addEventListener("click", dismiss);
    notice.append(button);
  }
  notice.append(make("button.button.quiet.icon-only.icon-close", { ariaLabel: "Dismiss", onclick: dismiss }));
  [...shelf.children].find((other) => other.topic === topic)?.remove();
  shelf.append(notice);

  const expire = () => (notice.matches(":hover, :focus-within") ? setTimeout(expire, LEAST_MS) : dismiss());
  if (!awaitsNext) setTimeout(expire, LEAST_MS + MS_PER_LETTER * text.length);
}
