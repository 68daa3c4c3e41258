// An upload's own page. live.js comes first, since it notes the HTML before any picture is drawn into it.
import "./live.js";
import "../../ui/boundaries.js";
import "../../viewer/viewer.js";
import "./actions.js";
import "./portrait.js";
import "./stretch.js";
