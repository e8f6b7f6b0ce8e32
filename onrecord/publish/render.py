"""Filling the page templates."""

import datetime
import re
import traceback
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from onrecord import __version__
from onrecord.compose.model import BLANK, NOTICES
from onrecord.faults import Fault, SeriesError
from onrecord.files import decode, digest
from onrecord.memo import Memo
from onrecord.publish import links, marks, metadata
from onrecord.publish.model import Article, Site

MONTHS = "January February March April May June July August September October November December"
CHART = re.compile(
    r'(<figure class="chart" id="([^"]*)">)<svg role="img" aria-label="([^"]*)".*?</svg>', re.S
)
PAGE_ONLY = re.compile(r'<a class="(?:anchor|mark)"[^<>]*></a>|' + NOTICES)


class _Compiled(jinja2.BytecodeCache):
    """Jinja itself checks that the code is of this source."""

    def __init__(self, memo: Memo) -> None:
        self.memo = memo

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        return f"_template-{name.replace('/', '-')}"

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.memo.load(bucket.key) or b"")

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.memo.store(bucket.key, bucket.bytecode_to_string())


def environment(templates: dict[str, Path], memo: Memo) -> jinja2.Environment:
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
        bytecode_cache=_Compiled(memo),
    )
    made.filters |= {"day": _day, "digest": digest}
    made.globals |= {"version": __version__, "BLANK": BLANK, "NOTICES": Markup(NOTICES)}
    return made


def _day(date: str | datetime.date) -> str:
    day = datetime.date.fromisoformat(date) if isinstance(date, str) else date
    return f"{day.day} {MONTHS.split()[day.month - 1]} {day.year}"


class Renderer:
    def __init__(self, site: Site, templates: dict[str, Path], memo: Memo) -> None:
        self.site = site
        self.environment = environment(templates, memo)

    def render(self, template: str, path: str, **context: Any) -> str:
        site, in_feed = self.site, path.endswith(".xml")
        here = None if in_feed else path.removesuffix("index.html")
        root = "../" * path.count("/")
        if in_feed:
            root = site.url
        elif path == "404.html":  # a host serves it at any depth
            root = urlsplit(site.url).path

        def show(html: str, article: Article) -> Markup:
            """Some of an article's HTML, with its links and marks right for this page."""
            home = root + quote(article.note.address)
            html = links.relink(html, dict(article.links), root, here)
            if in_feed:  # feed readers drop SVG
                html = CHART.sub(lambda m: f'{m[1]}<img src="{home}{m[2]}.svg" alt="{m[3]}">', html)
                html = re.sub(
                    r' href="(?=#|(?:tbl|table)-[^"/]*\.csv")', lambda m: m[0] + home, html
                )
                return Markup(PAGE_ONLY.sub("", html))
            return Markup(
                marks.mark(html, article, "" if here == article.note.address else home or "./")
            )

        helpers = {"show": show, "schema": metadata.schema, "bibtex": metadata.bibtex}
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
