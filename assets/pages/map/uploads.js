// Uploads on the map: putting them there, following them to their own map, and keeping unseen ones out of links.
import { addActions } from "../../ui/dom.js";
import { notify } from "../../ui/notices.js";
import { request } from "../../ui/requests.js";
import { isCurrent, onChange, part } from "../explorer/parts.js";
import { change, noteUndrawn, query, view, withoutUpload } from "../explorer/view.js";
import { offerUploads } from "../uploads/dialog.js";
import { rememberMap } from "../uploads/trips.js";
import { noteChange } from "./jobs.js";

const landed = new Set(); // the uploads that have been seen with a position

onChange(() => {
  if (!isCurrent("marks")) return;
  const uploads = Object.entries(part("marks").uploads);
  noteUndrawn(uploads.filter(([, { drawn }]) => !drawn).map(([id]) => id));
  // The view goes to the selected upload's own map when it first has a position, and is not on this one.
  for (const [id, { drawn, map }] of uploads.filter(([other, upload]) => upload.map && !landed.has(other))) {
    landed.add(id);
    if (!drawn && `${view.select}` === id) change({ map }, { replace: true });
  }
});

function showUpload(id) {
  landed.delete(id);
  change(({ uploads, map }) => {
    const fullest = map === "targets-only" ? (part("atlas")?.main_map ?? map) : map;
    return { map: fullest, uploads: [...new Set([...uploads, id])], select: [id], panel: "details" };
  });
}

function showUploads(ids, map) {
  change((now) => ({ map: map ?? now.map, uploads: [...new Set([...now.uploads, ...ids])], select: [], region: "", panel: "details" }));
}

const hideUpload = (id) => change((now) => withoutUpload(now, id));

addActions({
  hideUpload: ({ dataset }) => hideUpload(dataset.id),
  hideUploads: () => change((now) => now.uploads.reduce((rest, id) => Object.assign(rest, withoutUpload(rest, id)), { ...now, only_mine: false })),
  sharePortrait({ dataset, ariaPressed }) {
    const changing = request(ariaPressed === "true" ? "DELETE" : "PUT", `uploads/${dataset.id}/shared-portrait`);
    changing.then(noteChange, (error) => notify(error.message));
  },
});

offerUploads({ atlas: () => view.atlas, show: showUpload, showAll: showUploads, onDeleted: hideUpload, onRenamed: noteChange });
rememberMap(() => view && query());
