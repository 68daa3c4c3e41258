// On a phone the panel and the table lie below the map, so the page says when something opens down there.
(() => {
  const cue = () => document.getElementById("cue");
  const belowTheFold = (element) => element.getBoundingClientRect().top > innerHeight - 90;

  function showCue() {
    const view = occdash.view();
    const heading = document.querySelector("#panel h2");
    if (!view || !heading) return;
    const opened = view.select.length > 0 || view.region !== "" || view.panel !== "details";
    // On a wide screen the page does not scroll, and measuring would only cost time.
    cue().hidden = !(opened && matchMedia("(max-width: 820px)").matches && belowTheFold(heading));
    if (cue().textContent !== heading.textContent) cue().textContent = heading.textContent;
  }
  occdash.onRedraw(showCue);
  for (const type of ["scroll", "resize"]) addEventListener(type, showCue, { passive: true });

  occdash.actions.goToPanel = () => {
    document.getElementById("panel").focus({ preventScroll: true });
    document.querySelector(".side").scrollIntoView({ behavior: "smooth" });
  };

  let tableOpen;
  occdash.onView(({ table }) => {
    if (table && tableOpen === false) document.querySelector(".drawer").scrollIntoView({ behavior: "smooth", block: "nearest" });
    tableOpen = table;
  });
})();
