"""The site's files by their paths, as they are being listed."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from onrecord.publish.model import Article, Output, Site
from onrecord.publish.outputs import made_by
from onrecord.record.series_check import SeriesCheck
from onrecord.support.cache import Cache
from onrecord.support.files import digest

if TYPE_CHECKING:
    from onrecord.publish.html.render import Renderer


class Routes:
    """The site's files that are listed so far, with all that a file may be made from."""

    def __init__(
        self,
        site: Site,
        articles: dict[str, Article],
        templates: dict[str, Path],
        records: SeriesCheck,
        cache: Cache,
    ) -> None:
        self.site, self.articles, self.templates = site, articles, templates
        self.records, self.series, self.cache = records, records.series, cache
        self.key = digest(site)
        self.outputs: dict[str, Output] = {}

    @cached_property
    def renderer(self) -> Renderer:
        """What fills the templates. It is made when first needed, since Jinja is slow to import."""
        from onrecord.publish.html.render import Renderer

        return Renderer(self.site, self.templates, self.cache)

    def render(self, template: str, path: str, **context: object) -> str:
        """Fill a template for the file at this path."""
        return self.renderer.render(template, path, **context)

    def add(self, path: str, key: str, make: Callable[[], str | bytes], *slugs: str) -> None:
        """Add a file, which is made again when its key changes, or anything about those notes."""
        self.outputs[path] = made_by(make, key, slugs)

    def add_page(self, path: str, template: str, slug: str, **more: object) -> None:
        """Add a page that a template makes from one note."""

        def render() -> str:
            return self.render(template, path, article=self.articles[slug], **more)

        self.add(path, digest(self.key, more), render, slug)
