"""Filling the page templates."""

import datetime
import traceback
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from onrecord import __version__
from onrecord.compose.model import NOTICES
from onrecord.publish import charts, links, listings, marks, metadata
from onrecord.publish.model import Article, Site
from onrecord.read.model import address
from onrecord.record.model import BLANK
from onrecord.support import addresses, tree
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import decode

MONTHS = "January February March April May June July August September October November December"


class _Compiled(jinja2.BytecodeCache):
    """Jinja itself checks that the code is of this source."""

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
    made.filters |= {"day": _day, "tag_address": listings.tag_address}
    made.globals |= {"version": __version__, "BLANK": BLANK, "NOTICES": Markup(NOTICES)}
    return made


def _day(date: str | datetime.date) -> str:
    day = datetime.date.fromisoformat(date) if isinstance(date, str) else date
    return f"{day.day} {MONTHS.split()[day.month - 1]} {day.year}"


def _for_feed_readers(page: tree.Element, home: str) -> None:
    """A long table has no rows here, since parsing left them out. Its CSV is linked beside it."""
    for element in page.find():
        is_for_pages = element.has_class("download") and element.parent.has_class("chart")
        if is_for_pages or element.has_class("anchor") or element.tag == tree.COMMENT:
            element.replace()
        elif element.tag == "a" and (
            element.has_class("download") or element.attributes.get("href", "")[:1] == "#"
        ):
            element.attributes["href"] = home + element.attributes["href"]
        elif element.has_class("chart") and "data-name" in element.attributes:  # they drop SVG
            picture = {"src": f"{home}{element.attributes['id']}.svg"}
            element.children[0].replace(
                tree.Element("img", picture | {"alt": element.attributes.get("data-alt", "")})
            )


class Renderer:
    def __init__(self, site: Site, templates: dict[str, Path], cache: Cache) -> None:
        self.site, self._cache = site, cache
        self.environment = environment(templates, cache)
        self._root = ""
        # A function, since the macros that a template imports see none of its variables.
        self.environment.globals["from_top"] = lambda path: self._root + path

    def render(self, template: str, path: str, **context: Any) -> str:
        site, in_feed = self.site, path.endswith(".xml")
        here = None if in_feed else path.removesuffix("index.html")
        root = "../" * path.count("/")
        if in_feed:
            root = site.url
        elif path == "404.html":  # a host serves it at any depth
            root = urlsplit(site.url).path

        self._root = root

        def show(html: str, article: Article) -> Markup:
            """Some of an article's HTML, with its links and marks right for this page."""
            if not (in_feed or article.links or article.is_marked):
                return Markup(html)
            if in_feed and html is article.page.body.html:  # the feed is made again at any edit
                key = article.key, root
                return Markup(
                    self._cache.get(
                        f"{article.note.slug}.feed", key, lambda: adapted(html, article)
                    )
                )
            return Markup(adapted(html, article))

        def adapted(html: str, article: Article) -> str:
            home = root + quote(article.note.address)
            more = ", .chart, tbody.long" if in_feed else f", {marks.SELECTOR}" * article.is_marked
            page = tree.parse(html, only=addresses.SELECTOR + more)
            links.relink(page, dict(article.links), root, here)
            if in_feed:
                _for_feed_readers(page, home)
            elif article.is_marked:
                marks.mark(
                    page,
                    article,
                    lambda slug: (
                        "" if here == address(slug) else root + quote(address(slug)) or "./"
                    ),
                )
            return page.inner_html()

        helpers: dict[str, Any] = {
            "show": show,
            "chart_scripts": charts.paths,
            "schema": metadata.schema,
            "bibtex": metadata.bibtex,
            "correction_id": metadata.correction_id,
        }
        try:
            return self.environment.get_template(template).render(
                site=site, root=root, here=here, **helpers, **context
            )
        except (
            jinja2.TemplateError,
            TypeError,
            ValueError,
            ArithmeticError,
            RecursionError,
        ) as error:
            frames = [
                each
                for each in traceback.extract_tb(error.__traceback__)
                if each.filename.startswith("templates/")
            ]
            place = (
                f"{frames[-1].filename}:{frames[-1].lineno}" if frames else f"templates/{template}"
            )
            fix = "Fix the template, or delete it to use the built-in one."
            raise SeriesError(Fault(place, f"{type(error).__name__}: {error}", fix)) from None
