"""Fills a page's template, with its styles and scripts inside it."""

from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from graphmir.model.version import __version__


def render(template: str, **values: Any) -> str:
    """The page as text. Every value is escaped, so users' names stay text."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["thousands"] = "{:,}".format
    return environment.get_template(template).render(asset=_asset, version=__version__, **values)


def _asset(path: str) -> Markup:
    return Markup(files(__package__).joinpath(path).read_text(encoding="utf-8"))
