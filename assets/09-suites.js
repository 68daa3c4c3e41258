// Taking text away from a panel: a suite's ids, its link, or some Python.
(() => {
  const { actions } = occdash;

  actions.copyText = async ({ dataset: { text, query } }) => {
    // In the fragment, a link of any length reaches no server's limit.
    const words = text ?? `${location.origin}${location.pathname}#${query}`;
    const copied = await navigator.clipboard?.writeText(words).then(() => true, () => false);
    if (copied) occdash.notify("Copied.");
    else window.prompt("Copy this.", words);
  };

  actions.saveText = ({ dataset: { text, name } }) => {
    const href = `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`;
    Object.assign(document.createElement("a"), { href, download: name }).click();
  };
})();
