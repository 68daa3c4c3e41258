// The tour keeps the focus on its buttons, and ends where the visitor was before it.
(() => {
  let before = ""; // the last view outside the tour; none if a link led straight into it
  let stop;
  let backward = false;

  occdash.onView(({ tour }) => {
    if (!tour) before = occdash.query();
  });

  document.addEventListener("click", ({ target }) => {
    backward = target.id === "tour-back";
  });

  occdash.onRedraw(() => {
    const now = document.querySelector("#tour [data-stop]")?.dataset.stop;
    if (now === stop) return;
    stop = now;
    if (!stop) return;
    const onward = document.querySelector("#tour-next, #tour-finish");
    ((backward && document.getElementById("tour-back")) || onward).focus({ preventScroll: true });
    document.getElementById("tour").scrollIntoView({ block: "nearest" });
  });

  occdash.actions.endTour = () => {
    occdash.open(before, { newStep: true });
    document.getElementById("map-frame").focus();
  };
})();
