// What the map's page asks of its server, and what it does once that is lost.
(() => {
  const { actions } = occdash;

  occdash.fetchCards = async (atlas) => (await fetch(new URL(`cards?${new URLSearchParams({ atlas })}`, occdash.api.root))).json();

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
