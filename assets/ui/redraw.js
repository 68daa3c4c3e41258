// Replacing a part of a page with fresh HTML, while the user stays where they were in it.
import { all } from "./dom.js";

/** What an element has in common with its twin in the fresh HTML. */
const identity = (element) => element.id || element.ariaLabel || `${element.tagName} ${element.textContent}`;
const foldIdentity = (fold) => fold.id || fold.firstElementChild.textContent;

/**
 * Run `replace`, and then restore the open folds, the scrolling and the focus within `root`.
 * Returns the element that had the focus if it is gone and has no twin, and null otherwise.
 */
export function keepingPlace(root, replace) {
  const focused = root.contains(document.activeElement) ? document.activeElement : null;
  const unfolded = all("details[open]", root).map(foldIdentity);
  const scrolled = new Map(all("[data-scrolls]", root).map((one) => [one.dataset.scrolls, [one.scrollLeft, one.scrollTop]]));
  replace();
  for (const fold of all("details", root)) fold.open ||= unfolded.includes(foldIdentity(fold));
  for (const one of all("[data-scrolls]", root)) one.scrollTo(...(scrolled.get(one.dataset.scrolls) ?? [0, 0]));
  if (!focused || focused.isConnected) return null;
  const twin = all(focused.tagName, root).find((other) => identity(other) === identity(focused));
  twin?.focus({ preventScroll: true });
  return twin ? null : focused;
}

// A browser sends no click if a button is drawn again between press and release, as a running job's is.
let pressed = null;
document.addEventListener("mousedown", ({ target, button }) => {
  pressed = button ? null : target.closest("button");
});
document.addEventListener("mouseup", ({ target }) => {
  const released = target.closest("button");
  if (pressed && !pressed.isConnected && pressed.isEqualNode(released)) released.click();
  pressed = null;
});
