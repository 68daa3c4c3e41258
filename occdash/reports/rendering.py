"""Filling the templates of this package, which escape all that they are given."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from occdash.tables.table import counted

_TEMPLATES = Environment(
    loader=PackageLoader("occdash.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(counted=counted, shown=format, px="{:.1f}".format)
_TEMPLATES.globals.update(zip=zip)


def render(template: str, /, **values: object) -> Markup:
    return Markup(_TEMPLATES.get_template(template).render(values))
