"""The styles and scripts of a page: as links for a server's pages, or written out for a file."""

import json
import posixpath
import re
from base64 import b64encode
from functools import cache
from urllib.parse import quote

from markupsafe import Markup

from occdash import paths

# The folders under assets/ whose style sheets each page takes. Its script is pages/NAME/main.js.
_STYLED_BY = {
    "map": ("ui", "viewer", "pages/explorer", "pages/uploads"),
    "saved": ("ui", "viewer", "pages/explorer", "pages/saved"),
    "playground": ("ui", "viewer", "pages/playground"),
    "table": ("ui", "viewer", "pages/uploads", "pages/table"),
}
_IMPORT = re.compile(r'^(import (?:.* from )?")(\.[^"]+)(";)$', re.MULTILINE)


def main_module(page: str) -> str:
    """The path of a page's script within assets/."""
    return f"pages/{page}/main.js"


def linked_head(page: str, root: str, *, runs: bool = True) -> Markup:
    """The head of a page, where `root` leads to the map's. Unless it `runs` its script, it only fetches that."""
    folder = f"{root}assets/"
    sheets = [Markup('<link rel="stylesheet" href="{}">').format(folder + path) for path in _sheets(page)]
    # Without these, a browser would learn of each module only when it has read the one before.
    modules = [Markup('<link rel="modulepreload" href="{}">').format(folder + path) for path in _modules(page)]
    script = [Markup('<script type="module" src="{}"></script>').format(folder + main_module(page))] if runs else []
    return Markup("\n").join([_opening(), *sheets, *modules, *script])


def written_head(page: str) -> Markup:
    """The head of a page that needs no other file. An import map holds each module under its path."""
    addresses = {
        path: "data:text/javascript;base64," + b64encode(_with_plain_imports(path).encode()).decode()
        for path in _modules(page)
    }
    styles = "\n".join(map(_text, _sheets(page)))
    return _opening() + Markup(
        f"\n<style>{styles}</style>"
        f'\n<script type="importmap">{json.dumps({"imports": addresses})}</script>'
        f'\n<script type="module">import "{main_module(page)}";</script>'
    )


def _opening() -> Markup:
    icon = quote(_text("ui/icon.svg").strip())
    return Markup(f'<link rel="icon" href="data:image/svg+xml,{icon}">\n<script>{_text("ui/theme.js")}</script>')


@cache
def _sheets(page: str) -> list[str]:
    assets = paths.shipped("assets")
    return [f"{folder}/{file.name}" for folder in _STYLED_BY[page] for file in sorted((assets / folder).glob("*.css"))]


@cache
def _modules(page: str) -> list[str]:
    """A page's script, and all that it imports."""
    found = [main_module(page)]
    for path in found:
        imported = (_resolved(match[2], path) for match in _IMPORT.finditer(_text(path)))
        found += [other for other in imported if other not in found]
    return found


def _with_plain_imports(path: str) -> str:
    """A module at a data address has no folder, so its imports must name their whole paths."""
    return _IMPORT.sub(lambda match: match[1] + _resolved(match[2], path) + match[3], _text(path))


def _resolved(relative: str, importer: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))


def _text(path: str) -> str:
    return (paths.shipped("assets") / path).read_text(encoding="utf-8")


@cache
def light_colours() -> dict[str, str]:
    """The colours of the light theme by their names, for figures that no browser draws."""
    light = _text("ui/tokens.css").partition('[data-theme="dark"]')[0]
    return dict(re.findall(r"--([\w-]+): (#[0-9a-f]{6});", light))
