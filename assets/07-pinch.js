// Pinching to zoom, which Plotly lacks.
(() => {
  const NOT_PASSIVE = { capture: true, passive: false };
  let spread = 0; // between two fingers on the map
  let pinching = false;

  const apart = ([one, other]) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

  function pinch(event) {
    const { touches, target, type } = event;
    if (!pinching && touches.length === 2 && target.closest?.("#map")) {
      pinching = true;
      // This ends the drag that Plotly began with the first finger.
      const { clientX, clientY } = touches[0];
      document.body.dispatchEvent(new MouseEvent("mouseup", { clientX, clientY, bubbles: true }));
    }
    if (!pinching) return;
    event.stopPropagation();
    if (event.cancelable) event.preventDefault();
    const before = spread;
    spread = touches.length === 2 ? apart(touches) : 0;
    if (type === "touchmove" && before && spread) occdash.zoom(before / spread);
    pinching = touches.length > 0;
  }

  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
    document.addEventListener(type, pinch, NOT_PASSIVE);
  }
  occdash.pinching = () => pinching;
})();
