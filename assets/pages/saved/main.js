// A saved page: the explorer, whose source is the parts that occdash/web/map/saved/holdings.py put in the file.
import { bytesOf } from "../../ui/canvases.js";
import { copyLink } from "../../ui/clipboard.js";
import { addActions, byId } from "../../ui/dom.js";
import { same } from "../../ui/history.js";
import { explore } from "../explorer/explorer.js";
import { keysOf } from "../explorer/parts.js";
import { settings } from "../explorer/view.js";

const unpacked = new Blob([bytesOf(byId("data").textContent)]).stream().pipeThrough(new DecompressionStream("gzip"));
const { opening, choices, pieces, parts, unheld, not_followed: notFollowed } = await new Response(unpacked).json();

const contentOf = (places) => (Array.isArray(places) ? places.map((place) => pieces[place]) : pieces[places]);

/** A part as the file holds it. If it has the part only for other values of its `loose` keys, a panel says so below its heading. */
function heldPart(name, view) {
  const keys = keysOf(name, view);
  const { loose } = settings.parts[name];
  const matching = (someKeys) => parts[name].find(([subject]) => someKeys.every((key) => same(subject[key], view[key])));
  const exact = matching(keys);
  const found = exact ?? matching(keys.filter((key) => !loose.includes(key)));
  const content = found && contentOf(found[1]);
  return !exact && Array.isArray(content) ? content.toSpliced(1, 0, notFollowed) : content;
}

/** The value of a link's key, in the type of its default, or undefined if the file's `choices` do not allow it. */
function readKey(key, text) {
  const usual = settings.defaults[key];
  const allowed = choices[key] ?? [usual].flat();
  if (typeof allowed === "number") {
    const numbers = text.split(",").map(Number);
    return numbers.length === allowed && numbers.every(Number.isFinite) ? numbers : undefined;
  }
  if (allowed === "any") return text;
  const choice = (item) => allowed.find((value) => `${typeof value === "boolean" ? Number(value) : value}` === item);
  const items = Array.isArray(usual) ? text.split(",").map(choice) : [choice(text)];
  return items.includes(undefined) ? undefined : Array.isArray(usual) ? items : items[0];
}

async function read(query) {
  const given = new URLSearchParams(query);
  const view = { ...settings.defaults, atlas: opening.atlas };
  const keys = Object.keys(view).filter((key) => given.has(key));
  const notices = [];
  for (const key of keys) {
    const value = readKey(key, given.get(key));
    if (value !== undefined && heldPart("caption", { ...view, [key]: value })) view[key] = value;
    else notices.push(`The link's ${key} is not in this file, so the default is shown.`);
  }
  return { view: keys.length ? view : opening, notices };
}

// In a notebook the page has no address.
byId("copy-link").hidden = !/^(file|https?):$/.test(location.protocol);
addActions({
  copyLink() {
    const remark = location.protocol === "file:" ? "It opens this view on this computer. To others, send the file." : "It opens this view.";
    copyLink(location.href, remark);
  },
});

byId("waiting").remove();
document.querySelector(".page").hidden = false;
explore({
  read,
  make: async (_, names, view) => Object.fromEntries(names.map((name) => [name, heldPart(name, view) ?? unheld[name] ?? unheld.panel])),
  addressOf: (query) => `${location.href.split("#")[0]}#${query}`,
  isGuest: window.parent !== window,
});
