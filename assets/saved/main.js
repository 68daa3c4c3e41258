// A saved page stands in for Dash and the server: it answers the stores to which the dashboard's scripts write.
(async () => {
  const { saved, actions, display } = occdash;
  const element = (id) => document.getElementById(id);

  function unpacked(id) {
    const text = atob(element(id).textContent);
    const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
  }
  const [plotly, data] = await Promise.all([unpacked("plotly").text(), unpacked("data").json()]);
  document.head.append(Object.assign(document.createElement("script"), { textContent: plotly }));
  data.rowOf = new Map(data.ids.map((id, row) => [id, row]));

  async function draw(view) {
    const frame = saved.frameOf(data, view, display);
    element("caption").innerHTML = frame.caption;
    element("legend").innerHTML = frame.key + saved.colouringOf(data, view, display).key;
    element("count").replaceChildren(...saved.count(data, view));
    element("stress").textContent = frame.stress;
    await Plotly.react(element("map").firstElementChild, saved.figure(data, view, display));
    occdash.noteDrawn({});
  }

  const answers = {
    link: ({ query, at }) => occdash.receive({ ...saved.read(query, data), settings: data.settings, at }),
    display: () => occdash.view() && draw(occdash.view()),
    "map-changed": () => draw(occdash.view()),
    "panel-changed": () => element("panel").replaceChildren(saved.panel(data, occdash.view(), saved.frameOf(data, occdash.view(), display))),
    "search-changed": () => element("search-results").replaceChildren(...saved.results(data, occdash.view())),
  };
  window.dash_clientside = {
    set_props(id, props) {
      if ("value" in props) element(id).value = props.value;
      else if (answers[id]) setTimeout(answers[id], 0, props.data);
    },
  };
  occdash.fetchCards = () => data.cards;

  // In a notebook the page has no address.
  element("copy-link").hidden = !/^(file|https?):$/.test(location.protocol);
  actions.copyLink = () => {
    const reach = location.protocol === "file:" ? "It opens this view on this computer. To others, send the file." : "It opens this view.";
    occdash.copy(location.href, `Link copied. ${reach}`);
  };

  element("waiting").remove();
  document.querySelector(".page").hidden = false;
  occdash.start();
})();
