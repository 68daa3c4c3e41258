// Light or dark. Every page has this in its head, and not as a module, so that a dark page never flashes white.
{
  const KEY = "occdash-theme";
  const { dataset } = document.documentElement;

  // A frame in another site's page may have no storage. The choice then lasts until the page is left.
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };

  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = withStorage((storage) => storage.getItem(KEY)) ?? preferred;

  document.addEventListener("click", ({ target }) => {
    if (!target.closest?.("[data-action=switchTheme]")) return;
    dataset.theme = dataset.theme === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem(KEY, dataset.theme));
  });
}
