// The card that follows the pointer over the map, with a problem's portrait. It needs no Dash and no server.
(() => {
  const OFFSET = 16;

  function element(tag, className, text = "") {
    return Object.assign(document.createElement(tag), { className, textContent: occdash.unescaped(text) });
  }

  /**
   * Give a map its gallery and its hover card. `cards()` has the atlas's cards by id, and may be empty until they come.
   * The result has the `gallery`, and `pointed()`: the id under the pointer.
   */
  occdash.portray = (plot, frame, cards) => {
    // An empty part of `meta` does not survive a redrawing.
    const cardOf = (id) => plot.layout.meta.cards?.[id] ?? cards()[id];
    const gallery = occdash.gallery(plot, frame, cardOf);
    const box = frame.appendChild(Object.assign(element("div", "hover-card"), { hidden: true }));
    let pointer = null;
    let pointed = null;
    let pointedData = null; // the figure's traces when the pointer last moved

    function show(id, lines = []) {
      const card = id && cardOf(id);
      if (card && box.dataset.about !== `${id} ${lines}`) {
        box.dataset.about = `${id} ${lines}`;
        const picture = element("canvas", "portrait");
        picture.dataset.portrait = card.portrait;
        const ease = card.auc === null || lines[0]?.startsWith("Mean AUC") ? "" : `Mean AUC ${card.auc.toFixed(2)}`;
        const notes = [card.sizes, ease, ...lines, card.caveat].filter(Boolean).map((line) => element("p", "hint", line));
        box.replaceChildren(...(card.portrait ? [picture] : []), element("strong", "", card.name), ...notes);
      }
      pointed = id;
      box.hidden = !card || !pointer || pointer.pointerType === "touch";
      frame.classList.toggle("on-problem", Boolean(id));
      follow();
    }

    function follow() {
      if (box.hidden) return;
      const { x, y, width, height } = frame.getBoundingClientRect();
      const [across, down] = [pointer.x - x, pointer.y - y];
      const left = across + OFFSET + box.offsetWidth < width ? across + OFFSET : across - OFFSET - box.offsetWidth;
      const top = Math.min(down - box.offsetHeight / 2, height - box.offsetHeight - 4);
      box.style.translate = `${Math.max(left, 4)}px ${Math.max(top, 4)}px`;
    }

    function track(event) {
      [pointer, pointedData] = [event, plot.data];
      if (!plot.layout.meta?.gallery) return follow();
      const { mark, others } = (!(event.type === "pointermove" && event.buttons) && gallery.at(event)) || {};
      const more = others ? `Zoom in for ${others} more here.` : "";
      show(mark?.id, [mark?.kind === "uploads" ? "" : mark?.trace.hovertext[mark.at], more]);
    }
    for (const type of ["pointermove", "pointerdown"]) frame.addEventListener(type, track, { capture: true });
    frame.addEventListener("pointerleave", () => {
      box.hidden = true;
    });

    plot.on("plotly_afterplot", () => {
      if (!plot.layout.scene) show(null);
      else box.hidden = true;
    });
    plot.on("plotly_hover", ({ points: [{ customdata, data, pointNumber }] }) => {
      // While it draws new traces, Plotly's 3D scene reports the old point's number, which may now be another problem's.
      if (plot.data !== pointedData || plot.layout.meta.gallery) return;
      const line = data.name === "uploads" ? "An uploaded table" : data.hovertext?.[pointNumber];
      show(customdata, [line]);
      if (data.hoverinfo !== "none") box.hidden = true; // such a trace has a label of its own
    });
    plot.on("plotly_unhover", () => !plot.layout.meta.gallery && show(null));
    plot.on("plotly_relayouting", () => !plot.layout.scene && show(null));

    return { gallery, pointed: () => pointed };
  };
})();
