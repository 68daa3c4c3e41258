// Painting portraits, from the text that occdash/atlas/portraits.py makes of them. It needs no Dash and no server.
// Any <canvas data-portrait="TEXT"> is painted as it appears, and again when its text or the theme changes.
window.occdash ??= {};
occdash.portraits = (() => {
  const MARGIN = 0.07;
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

  /** The targets and the outliers, each as [x, y] from 0 to 1. */
  function points(text) {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const all = Array.from({ length: bytes.length / 2 - 2 }, (_, at) => [bytes[2 * at + 4] / 255, bytes[2 * at + 5] / 255]);
    const count = bytes[0] + 256 * bytes[1];
    return { targets: all.slice(0, count), outliers: all.slice(count) };
  }

  /** Where a point lies in a square of `size` pixels. */
  const pixel = ([x, y], size) => [x, 1 - y].map((share) => size * (MARGIN + (1 - 2 * MARGIN) * share));

  /** Fill a canvas with a portrait that is shown `size` CSS pixels wide. */
  function paint(canvas, text, size, colours = { targets: colour("target"), outliers: colour("outlier") }) {
    const scale = Math.max(devicePixelRatio, 2);
    canvas.width = canvas.height = Math.round(size * scale);
    // Kept off the graphics card, where many small canvases are slow.
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    pen.scale(scale, scale);
    const classes = points(text);
    const count = classes.targets.length + classes.outliers.length;
    const radius = 0.095 * size ** 0.6 * Math.min(1.5, (200 / count) ** 0.25);
    pen.globalAlpha = 0.72;
    // The smaller class goes on top, or the larger would bury it.
    for (const kind of Object.keys(classes).sort((one, other) => classes[other].length - classes[one].length)) {
      pen.fillStyle = colours[kind];
      for (const point of classes[kind]) {
        pen.beginPath();
        pen.arc(...pixel(point, size), radius, 0, 2 * Math.PI);
        pen.fill();
      }
    }
    return canvas;
  }

  // A canvas is painted once it has a size, which one in a closed fold has not.
  const sizes = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      if (!target.isConnected) sizes.unobserve(target);
      else if (contentRect.width) paint(target, target.dataset.portrait, contentRect.width);
    }
  });
  const painted = new WeakMap();
  new MutationObserver(() => {
    for (const canvas of document.querySelectorAll("canvas[data-portrait]")) {
      const wanted = canvas.dataset.portrait + document.documentElement.dataset.theme;
      if (painted.get(canvas) === wanted) continue;
      painted.set(canvas, wanted);
      sizes.unobserve(canvas);
      sizes.observe(canvas);
    }
  }).observe(document.documentElement, { subtree: true, childList: true, attributeFilter: ["data-portrait", "data-theme"] });

  return { points, pixel, paint, colour };
})();
