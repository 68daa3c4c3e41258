// The dashboard: the explorer with Dash's callbacks as its source, and all that needs a server.
import { explore } from "../explorer/explorer.js";
import { refresh } from "../explorer/parts.js";
import { openAddress, view } from "../explorer/view.js";
import { ask, onRecovery } from "./dash.js";
import "./jobs.js";
import "./sharing.js";
import "./table.js";
import "./tour.js";
import "./uploads.js";

explore({
  read: (query, switched) => ask("link", { query, switched }),
  make: (channel, names, shown) => ask(channel, { names, view: shown }),
});

onRecovery(() => (view ? refresh() : openAddress()));
