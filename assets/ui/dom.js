// Small helpers for elements, and the one way in which a button names what it does.
export const byId = (id) => document.getElementById(id);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** `kind` is a tag with any classes, such as "p.hint". A string among the children is only ever text. */
export function make(kind, properties = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = Object.assign(document.createElement(tag), { className: classes.join(" ") }, properties);
  element.append(...children.filter(Boolean));
  return element;
}

/** Listen for an event on every element that matches, now or later. The listener gets that element and the event. */
export function on(type, selector, listener) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) listener(element, event);
  });
}

/** Run the action of that name when a button with `data-action` is pressed. */
export function addActions(actions) {
  on("click", "[data-action]", (button) => actions[button.dataset.action]?.(button));
}

/** Whether a click on a link asks for another tab or window. */
export const opensElsewhere = (event) => event.ctrlKey || event.metaKey || event.shiftKey;

/** Call `listener` whenever the theme changes. */
export function onTheme(listener) {
  new MutationObserver(listener).observe(document.documentElement, { attributeFilter: ["data-theme"] });
}

/** Offer a Blob as a download. */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
