// The map with its controls and its panel, as both the dashboard and a saved page have them.
import { addActions, saveFile } from "../../ui/dom.js";
import "../../ui/clipboard.js";
import "./controls.js";
import "./panel.js";
import { followView } from "./parts.js";
import "./search.js";
import "./stage.js";
import { followAddress } from "./view.js";

addActions({ saveText: ({ dataset }) => saveFile(new Blob([dataset.text], { type: "text/plain" }), dataset.name) });

/**
 * Start the page. Its `source` has two asynchronous functions:
 *   read(query, switched)        a link's `view`, and `notices` of what could not be used
 *   make(channel, names, view)   the parts of those names
 * It may also have its own `addressOf(query)`, and say that it `isGuest` in a frame, whose history is its host's.
 */
export function explore(source) {
  followView(source);
  followAddress(source);
}
