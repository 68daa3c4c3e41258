// Taking the map away: as a picture that explains itself, or as CSV from the server.
(() => {
  const { actions } = occdash;
  const WIDTH = 1200;
  const HEIGHT = 860;

  /** The map as it stands, with the legend that the page draws beside it, and as vectors where it is flat. */
  function figureToExport(plot) {
    const { data, layout } = structuredClone({ data: plot.data, layout: plot.layout });
    const { legend, remark, keys, categories, background, home, gallery } = layout.meta;
    const type = layout.scene ? "scatter3d" : "scatter";
    const problems = data.find((trace) => trace.name === "problems");
    problems.visible = true;
    problems.marker.showscale = !categories.length;
    for (const trace of data) {
      if (trace.type === "scattergl") trace.type = type;
      trace.showlegend = trace.name in keys && trace.x.length > 0 && !gallery;
      trace.name = keys[trace.name] ?? trace.name;
    }
    const classes = gallery ? ["target", "outlier"].map((name) => [`${name}s`, occdash.portraits.colour(name)]) : [];
    if (gallery) {
      const [[left, right], [bottom, top]] = [layout.xaxis.range, layout.yaxis.range];
      const place = { xref: "x", yref: "y", x: left, y: top, sizex: right - left, sizey: top - bottom };
      layout.images = [{ source: occdash.galleryPicture(), sizing: "stretch", layer: "below", ...place }];
    }
    for (const [name, color] of [...classes, ...categories]) {
      data.push({ type, name, mode: "markers", x: [null], y: [null], z: [null], marker: { color, size: 9 } });
    }
    // The ranges on screen are stretched to the frame's shape. A zoomed map keeps that shape, and a whole one drops it.
    const zoomed = gallery || occdash.view().zoom.length > 0;
    if (!layout.scene && !zoomed) {
      layout.xaxis.range = [...home["xaxis.range"]];
      layout.yaxis.range = [...home["yaxis.range"]];
    }
    const margin = { l: 20, r: 20, t: remark ? 70 + 16 * remark.split("<br>").length : 50, b: 20 };
    const title = { text: legend, x: 0.02, y: 1, yanchor: "top", pad: { t: 18 }, font: { size: 16 }, subtitle: { text: remark } };
    Object.assign(layout, { title, margin, showlegend: true, legend: { orientation: "h" }, paper_bgcolor: background });
    const height = zoomed ? Math.round(((WIDTH - 130) * plot.clientHeight) / plot.clientWidth) + margin.t + 60 : HEIGHT;
    return { figure: { data, layout }, height };
  }

  actions.exportFigure = async ({ dataset: { format } }) => {
    const { figure, height } = figureToExport(document.querySelector("#map .js-plotly-plot"));
    const href = await Plotly.toImage(figure, { format, width: WIDTH, height, scale: format === "png" ? 2 : 1 });
    Object.assign(document.createElement("a"), { href, download: `occdash-${occdash.view().atlas}.${format}` }).click();
  };

  actions.exportTable = ({ dataset: { format } }) =>
    occdash.setStore("export-wanted", { format, at: performance.now() });
})();
