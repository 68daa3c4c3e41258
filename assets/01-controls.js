// Plain HTML controls, tied to the view by the data attributes of occdash/web/map/components.py.
(() => {
  const { actions, updateView, same } = occdash;
  const all = (selector) => document.querySelectorAll(selector);
  const without = (list, item) => list.filter((other) => other !== item);
  const flipped = (list, item) => (list.includes(item) ? without(list, item) : [...list, item]);
  const redrawListeners = [];

  document.addEventListener("click", (event) => {
    const control = event.target.closest("[data-set], [data-toggle], [data-action], a[data-link]");
    if (!control) return;
    const { set, toggle, item, action, link } = control.dataset;
    if (link !== undefined) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      occdash.open(control.search.slice(1), { newStep: true });
    }
    if (set) updateView(JSON.parse(set));
    if (toggle) updateView((view) => ({ [toggle]: item ? flipped(view[toggle], item) : !view[toggle] }));
    if (action) actions[action](control);
    control.closest(".menu:popover-open")?.hidePopover();
  });

  document.addEventListener("change", ({ target }) => {
    if (target.dataset.key) updateView({ [target.dataset.key]: target.value });
    const [kind, detector] = colourMenus();
    if ([kind, detector].includes(target)) updateView({ colour: kind.value.replace(":", `:${detector.value}`) });
  });

  const colourMenus = () => all("#colour, #colour-detector");

  function showColour({ colour, detector: inPanel }) {
    const [kind, detector] = colourMenus();
    const [, prefix, name] = colour.match(/([^:]+:?)(.*)/);
    kind.value = prefix;
    detector.hidden = !name;
    if (name || inPanel) detector.value = name || inPanel;
    if (!detector.value) detector.selectedIndex = 0;
  }

  // A toggle does not bubble.
  document.addEventListener(
    "toggle",
    ({ target }) => {
      const inside = target.open && target.querySelector(":scope > [data-content]:empty");
      if (inside) window.dash_clientside.set_props(inside.id, { children: JSON.parse(inside.dataset.content) });
    },
    { capture: true },
  );

  function showView(view) {
    const holds = (changes) => Object.entries(JSON.parse(changes)).every(([key, value]) => same(view[key], value));
    for (const control of all("[data-set][aria-pressed]")) control.ariaPressed = holds(control.dataset.set);
    for (const control of all("[data-toggle]")) {
      const { toggle, item } = control.dataset;
      control.ariaPressed = item ? view[toggle].includes(item) : view[toggle];
    }
    for (const select of all("select[data-key]")) {
      if (select.value !== view[select.dataset.key]) select.value = view[select.dataset.key];
    }
    showColour(view);
    const page = document.querySelector(".page");
    page.classList.toggle("in-gallery", view.gallery);
    page.dataset.space = view.axes ? "flat" : `${view.dims}d`;
    page.classList.toggle("table-open", view.table);
    page.classList.toggle("filtered", occdash.isFiltered());
  }

  // Dash replaces a panel's elements when it redraws one, which would drop the keyboard's focus to the top of the page.
  let focused = null;
  document.addEventListener("focusin", ({ target }) => {
    focused = { element: target, region: target.closest("[data-keeps-focus]") };
  });

  function restoreFocus() {
    if (!focused?.region || focused.element.isConnected || document.activeElement !== document.body) return;
    const signature = (element) => element.ariaLabel ?? JSON.stringify([element.tagName, element.dataset]);
    const controls = [...focused.region.querySelectorAll("button, select, a")];
    const twin = controls.find((control) => signature(control) === signature(focused.element));
    (twin ?? focused.region).focus({ preventScroll: true });
  }

  let scheduled = false;
  function afterRedraw() {
    if (scheduled) return;
    scheduled = true;
    requestAnimationFrame(() => {
      scheduled = false;
      redrawListeners.forEach((listener) => listener());
      if (occdash.view()) showView(occdash.view());
      restoreFocus();
    });
  }

  /** Run `listener` whenever Dash has added or removed elements. */
  occdash.onRedraw = (listener) => void redrawListeners.push(listener);
  occdash.flipped = flipped;
  occdash.onView(showView);
  new MutationObserver(afterRedraw).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-set", "data-stop", "data-subject", "data-results-for"] });

  /** `offer` is a button's label, and what it does. */
  occdash.notify = (text, { stay = false, offer } = {}) => {
    const shelf = document.getElementById("notices");
    if ([...shelf.children].some((notice) => notice.firstChild.textContent === text)) return;
    const notice = Object.assign(document.createElement("div"), { className: "notice", textContent: text });
    const close = Object.assign(document.createElement("button"), { className: "button quiet icon-only icon-close" });
    close.ariaLabel = "Dismiss";
    close.onclick = () => notice.remove();
    if (offer) {
      const button = Object.assign(document.createElement("button"), { className: "button small", textContent: offer[0] });
      button.addEventListener("click", offer[1]);
      button.addEventListener("click", close.onclick);
      notice.append(button);
    }
    notice.append(close);
    shelf.append(notice);
    setTimeout(() => notice.remove(), stay ? 30_000 : 5_000);
  };

  actions.openMenu = (button) => {
    const menu = document.getElementById(button.getAttribute("aria-controls"));
    const { bottom, right } = button.getBoundingClientRect();
    menu.popover = "auto";
    Object.assign(menu.style, { top: `${bottom + 6}px`, left: `${Math.max(8, right - 250)}px` });
    menu.showPopover();
    [...menu.querySelectorAll("button, a")].find((item) => item.offsetParent).focus();
  };

  /** Says `about` once the text is copied. Browsers offer the clipboard only to https and localhost. */
  occdash.copy = async (text, about, options) => {
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    if (copied) occdash.notify(about, options);
    else window.prompt(about.replace(/^Link copied|^Copied/, "Copy this"), text);
  };

  actions.switchTheme = () => {
    const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    document.documentElement.dataset.theme = theme;
    occdash.updateDisplay({ theme });
    try {
      localStorage.setItem("occdash-theme", theme);
    } catch {
      // Without storage, the choice lasts until the page is left.
    }
  };
})();
