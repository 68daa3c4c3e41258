/* A browser sends no click if a button is drawn again between press and release, as a running job's is. */
(() => {
  let pressed = null;
  document.addEventListener("mousedown", ({ target, button }) => (pressed = button ? null : target.closest("button")), true);
  document.addEventListener(
    "mouseup",
    ({ target }) => {
      const released = target.closest("button");
      if (pressed && !pressed.isConnected && pressed.isEqualNode(released)) released.click();
      pressed = null;
    },
    true,
  );
})();
