// Copying. Any button with `data-copy` copies that text.
import { on } from "./dom.js";
import { notify } from "./notices.js";

/** Whether this page's address leads to the visitor's own computer, so that others cannot open its links. */
export const isLocal = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);

/** Browsers offer the clipboard only to https and localhost. A team's server is often neither, and gets a prompt. */
async function copy(text, done, remark = "", offer = null) {
  try {
    await navigator.clipboard.writeText(text);
    notify(`${done} ${remark}`.trim(), { topic: "copied", offer });
  } catch {
    window.prompt(`Copy this. ${remark}`.trim(), text);
  }
}

/** `remark` says what the link opens, and `offer` is as for a notice. */
export const copyLink = (link, remark, offer) => copy(link, "Link copied.", remark, offer);

on("click", "[data-copy]", ({ dataset }) => copy(dataset.copy, "Copied."));
