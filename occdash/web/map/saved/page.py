"""Putting the one file together: the dashboard's frame, styles and scripts, and the parts that it may show."""

import gzip
import json
from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from occdash.errors import InputError
from occdash.web.assets import written_head
from occdash.web.map.markup import markup
from occdash.web.map.page import TABS, page
from occdash.web.map.panels.header import saved_header
from occdash.web.map.panels.table import count_bar
from occdash.web.map.saved.contents import only_drawn
from occdash.web.map.saved.holdings import defaults_of, holdings
from occdash.web.map.scene import Scene

MOST_BYTES = 10_000_000

TEMPLATES = Environment(loader=PackageLoader("occdash.web.map.saved"), autoescape=True, undefined=StrictUndefined)


def saved_page(scene: Scene) -> str:
    scene = only_drawn(scene)
    tabs = [name for name in TABS if name != "suites" or scene.suite]
    held = json.dumps(holdings(scene, tabs), separators=(",", ":"))
    text = TEMPLATES.get_template("saved.html").render(
        title=", ".join(upload.name for upload in scene.uploads.values()) or f"{scene.atlas.name} atlas",
        head=written_head("saved"),
        page=Markup(markup(page(saved_header(), count_bar(), tabs, defaults_of(scene), hidden=True))),
        data=b64encode(gzip.compress(held.encode(), 6, mtime=0)).decode(),
    )
    if (size := len(text.encode())) > MOST_BYTES:
        raise InputError(
            f"With {len(scene.map.entries):,} problems the page would have {size / 1e6:.1f} MB, and the limit is "
            f"{MOST_BYTES / 1e6:g}. Save a picture, or share a link."
        )
    return text
