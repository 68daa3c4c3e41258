// What the small pictures share. Python writes each as a <canvas> whose data attributes hold its content in base 64.
import { all } from "./dom.js";

export const bytesOf = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/** A function from the name of a colour in ui/tokens.css to its value at an element. Other colours pass through. */
export function coloursAt(element) {
  const style = getComputedStyle(element);
  const found = new Map();
  return (name) => {
    if (!found.has(name)) found.set(name, style.getPropertyValue(`--${name}`).trim() || name);
    return found.get(name);
  };
}

/** Clear a canvas, and give a context that draws on it in CSS pixels. */
export function contextOf(canvas, width, height, sharpness = Math.max(devicePixelRatio, 2)) {
  canvas.width = Math.round(width * sharpness);
  canvas.height = Math.round(height * sharpness);
  // This keeps it off the graphics card, where many small canvases and many small paths are slow.
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.scale(sharpness, sharpness);
  return context;
}

/** Paint every canvas with `data-NAME` once it has a size, and again when that, its data or the theme changes. */
export function paintWhenShown(name, paint) {
  const sizes = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      if (!target.isConnected) sizes.unobserve(target);
      else if (contentRect.width) paint(target, contentRect.width);
    }
  });
  const painted = new WeakMap();
  function look() {
    for (const canvas of all(`canvas[data-${name}]`)) {
      const wanted = canvas.dataset[name] + document.documentElement.dataset.theme;
      if (painted.get(canvas) === wanted) continue;
      painted.set(canvas, wanted);
      sizes.unobserve(canvas);
      sizes.observe(canvas);
    }
  }
  const changes = { subtree: true, childList: true, attributeFilter: [`data-${name}`, "data-theme"] };
  new MutationObserver(look).observe(document.documentElement, changes);
  look();
}
