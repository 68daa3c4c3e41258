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

  occdash.notify = (text, { stay = false } = {}) => {
    const shelf = document.getElementById("notices");
    if ([...shelf.children].some((notice) => notice.textContent === text)) return;
    const notice = Object.assign(document.createElement("div"), { className: "notice", textContent: text });
    const close = Object.assign(document.createElement("button"), { className: "button quiet icon-only icon-close" });
    close.ariaLabel = "Dismiss";
    close.onclick = () => notice.remove();
    notice.append(close);
    shelf.append(notice);
    setTimeout(() => notice.remove(), stay ? 30_000 : 5_000);
  };

  actions.openMenu = (button) => {
    const menu = document.getElementById(button.getAttribute("aria-controls"));
    const { bottom, right } = button.getBoundingClientRect();
    menu.popover = "auto";
    Object.assign(menu.style, { top: `${bottom + 6}px`, left: `${Math.max(8, right - 220)}px` });
    menu.showPopover();
    menu.querySelector("button, a").focus();
  };

  actions.copyLink = async () => {
    // Browsers offer the clipboard only to https and localhost, and a team's server is often neither.
    const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
    const uploads = new Intl.ListFormat("en").format(occdash.sharedUploads());
    const shares = uploads ? `shares the results and column names of ${uploads}, but no rows` : "shares no upload";
    const about = `It opens this view, and ${shares}.`;
    if (copied) occdash.notify(`Link copied. ${about}`, { stay: Boolean(uploads) });
    else window.prompt(`Copy this link. ${about}`, location.href);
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

  // Dash keeps quiet about a request that fails, which would leave a page that ignores its user. The banner stays
  // until the whole view has been drawn afresh, which happens by itself once a lost server answers again.
  let lost = false;
  let failedIn = null; // the visit in which a request failed
  const banner = () => document.getElementById("offline");

  function fail(unreachable) {
    lost ||= unreachable;
    failedIn = occdash.visit();
    occdash.abandon();
    banner()?.removeAttribute("hidden");
  }

  function recover() {
    if (lost && !occdash.isReading()) occdash.openAddress();
    lost = false;
  }

  occdash.onView(() => occdash.visit() !== failedIn && banner().setAttribute("hidden", ""));
  window.addEventListener("online", recover);

  const plainFetch = window.fetch;
  window.fetch = async (resource, options) => {
    if (!String(resource).includes("_dash-update-component")) return plainFetch(resource, options);
    try {
      const response = await plainFetch(resource, options);
      if (response.ok) recover();
      else fail(response.status > 501); // a proxy's answer for a server that is down
      return response;
    } catch (error) {
      fail(true);
      throw error;
    }
  };
  actions.hideUpload = (button) => occdash.hideUpload(button.dataset.id);
  actions.sharePortrait = async ({ dataset, ariaPressed }) => {
    const change = occdash.api.request(ariaPressed === "true" ? "DELETE" : "PUT", `uploads/${dataset.id}/shared-portrait`);
    await change.then(occdash.refreshJobs, (error) => occdash.notify(error.message));
  };
  actions.reload = () => location.reload();
})();
