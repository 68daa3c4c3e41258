// Taking the view away: as a link, or as a page, a picture or CSV, of which occdash/web/map/exports.py has the content.
import { copyLink, isLocal } from "../../ui/clipboard.js";
import { addActions, all, byId, on, saveFile } from "../../ui/dom.js";
import { addressOf } from "../../ui/history.js";
import { notify } from "../../ui/notices.js";
import { pictureOf } from "../../viewer/picture.js";
import { part } from "../explorer/parts.js";
import { viewer } from "../explorer/stage.js";
import { seenView, view } from "../explorer/view.js";
import { ask } from "./dash.js";

const MENU_WIDTH = 250;

async function save(format) {
  if (format === "page") notify("Making the page…", { topic: "export", awaitsNext: true });
  const layers = all("[data-layer][aria-pressed=true]").map((chip) => chip.dataset.layer);
  const wanted = { view, format, layers, size: byId("picture-size").value, theme: viewer.sheet?.theme };
  const { name, text, type, picture, notice } = await ask("export", wanted).catch((error) => ({ notice: error.message }));
  if (name) saveFile(picture ? await pictureOf(viewer, picture, format) : new Blob([text], { type }), name);
  if (notice) notify(notice, { topic: "export" });
}

/** A link to this computer is of no use to others, so the file is offered with it. */
function share(link, remark) {
  if (!isLocal) return copyLink(link, remark);
  const local = "Others cannot open it, since its address is on this computer. Send them a file instead.";
  return copyLink(link, `${remark} ${local}`, { label: "Save the file", run: () => save("page") });
}

addActions({
  export: ({ dataset }) => save(dataset.format),
  copySuiteLink: ({ dataset }) => share(addressOf(dataset.query), "It opens this suite."),
  copyLink() {
    const names = seenView().uploads.map((id) => part("marks")?.uploads[id]?.shared ?? "an upload");
    const shares = names.length ? `the results and column names of ${new Intl.ListFormat("en").format(names)}, but no rows` : "no upload";
    share(location.href, `It opens this view, and shares ${shares}.`);
  },
  openMenu(button) {
    const menu = byId(button.getAttribute("aria-controls"));
    const { bottom, right } = button.getBoundingClientRect();
    menu.popover = "auto";
    Object.assign(menu.style, { top: `${bottom + 6}px`, left: `${Math.max(8, right - MENU_WIDTH)}px` });
    menu.showPopover();
    all("button", menu).find((item) => item.offsetParent).focus();
  },
});

on("click", ".menu:popover-open [data-action]", (button) => button.closest(".menu").hidePopover());
on("click", "[data-layer]", (chip) => chip.setAttribute("aria-pressed", chip.ariaPressed !== "true"));
