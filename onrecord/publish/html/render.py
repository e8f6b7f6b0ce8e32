"""Filling the page templates."""

import datetime
import traceback
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from onrecord import __version__
from onrecord.document.html.page import NOTICES
from onrecord.publish.html import charts, listings, metadata
from onrecord.publish.html.embedding import Embedding
from onrecord.publish.model import Site
from onrecord.record.history import marking
from onrecord.record.model import BLANK
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import decode

MONTHS = "January February March April May June July August September October November December"
HELPERS: dict[str, Any] = {
    "chart_scripts": charts.paths,
    "schema": metadata.schema,
    "bibtex": metadata.bibtex,
    "correction_id": metadata.correction_id,
}
TEMPLATE_ERRORS = (jinja2.TemplateError, TypeError, ValueError, ArithmeticError, RecursionError)


class _Compiled(jinja2.BytecodeCache):
    """Keeps compiled templates in the cache. Jinja checks that each is of its source."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        return f"_template-{name.replace('/', '-')}"

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.cache.load(bucket.key) or b"")

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.cache.store(bucket.key, bucket.bytecode_to_string())


def environment(templates: dict[str, Path], cache: Cache) -> jinja2.Environment:
    """Jinja for the page templates."""

    def source(name: str) -> tuple[str, str, None] | None:
        place = f"templates/{name}"
        return (
            (decode(templates[name].read_bytes(), place), place, None)
            if name in templates
            else None
        )

    made = jinja2.Environment(
        loader=jinja2.FunctionLoader(source),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        bytecode_cache=_Compiled(cache),
    )
    made.filters |= {"day": _day, "tag_address": listings.tag_address, "marked": marking.runs}
    made.globals |= {"version": __version__, "BLANK": BLANK, "NOTICES": Markup(NOTICES)}
    return made


def _day(date: str | datetime.date) -> str:
    day = datetime.date.fromisoformat(date) if isinstance(date, str) else date
    return f"{day.day} {MONTHS.split()[day.month - 1]} {day.year}"


class Renderer:
    """Fills the templates of one build."""

    def __init__(self, site: Site, templates: dict[str, Path], cache: Cache) -> None:
        self.site, self._cache = site, cache
        self.environment = environment(templates, cache)
        self._root = ""
        # A function, since the macros that a template imports see none of its variables.
        self.environment.globals["from_top"] = lambda path: self._root + path

    def render(self, template: str, path: str, **context: Any) -> str:
        """Fill a template for the file at this path of the site."""
        here: str | None = path.removesuffix("index.html")
        self._root = "../" * path.count("/")
        if path.endswith(".xml"):
            here, self._root = None, self.site.url
        elif path == "404.html":  # a host serves it at any depth
            self._root = urlsplit(self.site.url).path
        show = Embedding(self._root, here, self._cache).show
        names = (
            HELPERS | context | {"site": self.site, "root": self._root, "here": here, "show": show}
        )
        try:
            return self.environment.get_template(template).render(names)
        except TEMPLATE_ERRORS as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if frame.filename.startswith("templates/")]
            place = f"{own[-1].filename}:{own[-1].lineno}" if own else f"templates/{template}"
            fix = "Fix the template, or delete it to use the built-in one."
            raise SeriesError(Fault(place, f"{type(error).__name__}: {error}", fix)) from None
