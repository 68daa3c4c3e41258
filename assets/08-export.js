// Taking the map away: as a link, or as a page, a picture or CSV, which occdash/web/map/exports.py makes.
(() => {
  const { actions } = occdash;
  const DOTS_PER_MM = 600 / 25.4;
  const PIXELS = 2400; // of a picture for the screen

  document.addEventListener("click", ({ target }) => {
    if (target.dataset.layer) target.ariaPressed = target.ariaPressed !== "true";
  });

  function want(format) {
    const { theme, webgl } = occdash.display;
    const size = document.getElementById("picture-size").value;
    const layers = [...document.querySelectorAll("[data-layer][aria-pressed=true]")].map((chip) => chip.dataset.layer);
    if (format === "page") occdash.notify("Making the page…");
    occdash.setStore("export-wanted", { format, size, layers, theme, webgl, at: performance.now() });
  }
  actions.export = ({ dataset }) => want(dataset.format);

  /** A link to this computer is of no use to others, so the file is offered with it. */
  occdash.copyLink = (link, about, stay) => {
    if (!occdash.api.isLocal) return occdash.copy(link, `Link copied. ${about}`, { stay });
    const local = "Others cannot open it, since its address is on this computer. Send them a file instead.";
    return occdash.copy(link, `Link copied. ${about} ${local}`, { stay: true, offer: ["Save the file", () => want("page")] });
  };

  actions.copyLink = () => {
    const uploads = new Intl.ListFormat("en").format(occdash.sharedUploads());
    const shares = uploads ? `shares the results and column names of ${uploads}, but no rows` : "shares no upload";
    occdash.copyLink(location.href, `It opens this view, and ${shares}.`, Boolean(uploads));
  };

  function galleryImage(figure) {
    const { xaxis, yaxis, meta } = figure.layout;
    const [[left, right], [bottom, top]] = [xaxis.range, yaxis.range];
    const { dataset } = document.documentElement;
    const theme = dataset.theme;
    dataset.theme = meta.theme; // The gallery takes its colours from the page.
    const source = occdash.galleryPicture(figure, (id) => meta.cards?.[id] ?? occdash.cards()[id]);
    dataset.theme = theme;
    return { source, xref: "x", yref: "y", x: left, y: top, sizex: right - left, sizey: top - bottom, sizing: "stretch", layer: "below" };
  }

  /** An SVG's address, with the size at which it is to be printed. */
  function inMillimetres(address, { width, height }, millimetres) {
    const size = `width="${millimetres}mm" height="${((millimetres * height) / width).toFixed(2)}mm"`;
    return address.replace(encodeURIComponent(`width="${width}" height="${height}"`), encodeURIComponent(size));
  }

  occdash.savePicture = async ({ figure: made, format }) => {
    const figure = structuredClone(made);
    const { layout } = figure;
    const { gallery, millimetres } = layout.meta;
    if (gallery) layout.images = [galleryImage(figure)];
    const scale = format === "png" ? (millimetres ? millimetres * DOTS_PER_MM : PIXELS) / layout.width : 1;
    const image = await Plotly.toImage(figure, { format, width: layout.width, height: layout.height, scale });
    const href = format === "svg" && millimetres ? inMillimetres(image, layout, millimetres) : image;
    Object.assign(document.createElement("a"), { href, download: `occdash-${occdash.view().atlas}.${format}` }).click();
  };
})();
