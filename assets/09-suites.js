// Taking text away from a panel: a suite's ids, its link, or some Python.
(() => {
  const { actions } = occdash;

  actions.copyText = ({ dataset: { text, query } }) => {
    if (text) return occdash.copy(text, "Copied.");
    // In the fragment, a link of any length reaches no server's limit.
    return occdash.copyLink(`${location.origin}${location.pathname}#${query}`, "It opens this suite.");
  };

  actions.saveText = ({ dataset: { text, name } }) => {
    const href = `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`;
    Object.assign(document.createElement("a"), { href, download: name }).click();
  };
})();
