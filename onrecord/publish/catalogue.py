"""The list of the site's files. Nothing is rendered until a file is asked for."""

import functools
import re
from pathlib import Path

from onrecord.compose.series import Composed
from onrecord.publish import links
from onrecord.publish.articles import gather
from onrecord.publish.downloads.bundle import Bundler
from onrecord.publish.model import Output, Site
from onrecord.publish.outputs import copy_of
from onrecord.publish.routes import note_routes, site_routes, version_routes
from onrecord.publish.routes.registry import Routes
from onrecord.read.model import SERIES
from onrecord.record.series_check import SeriesCheck
from onrecord.support import kit
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault
from onrecord.support.files import digest, sha256, walk

ICONS = ("favicon.svg", "favicon.png", "favicon.ico")
# Hosts and protocols ask for these by name. Other dotfiles belong to tools, and may hold secrets.
PUBLIC_DOTFILES = re.compile(r"^static/\.(well-known/|nojekyll$|domains$)|(?<=/)\.htaccess$")
# Those, and what editors and file managers leave behind.
LITTER = re.compile(r"(^|/)([.#]|~\$|(Thumbs\.db|desktop\.ini)$)|~$")


def _may_be_published(name: str) -> bool:
    return not LITTER.search(PUBLIC_DOTFILES.sub("", name))


def template_files(root: Path) -> dict[str, Path]:
    """The built-in templates, overridden file by file."""
    folders = (kit.HOME / "templates", root / "templates")
    return {
        name: folder / name for folder in folders for name in walk(folder) if "/." not in f"/{name}"
    }


class Catalogue:
    """Every file of the site, and the faults in its links and names."""

    def __init__(
        self, composed: Composed, records: SeriesCheck, cache: Cache, url: str | None, drafts: bool
    ) -> None:
        self.series = series = composed.series
        articles = gather(composed, records, cache, drafts)
        self.articles = {article.note.slug: article for article in articles}
        self.faults: list[Fault] = []
        templates = template_files(series.root)
        files = set(filter(_may_be_published, walk(series.root / "content", skip=".record")))
        site = self._site(series.settings.url if url is None else url, templates, files)
        self._routes = routes = Routes(site, self.articles, templates, records, cache)
        self.outputs = routes.outputs

        dated = [article for article in articles[1:] if not article.note.page]
        site_routes.add(routes, dated)
        note_routes.add(routes, Bundler(records, site, self.articles, cache), dated)
        static = (name for name in sorted(files) if name.startswith("static/"))
        self._static = [name.removeprefix("static/") for name in static]
        self._add_static()
        versions = (path for article in articles for path in version_routes.paths(routes, article))
        anchors = links.anchors(articles, composed.broken)
        self._link(links.Resolver(records, {*self.outputs, *versions}, anchors, files, set()))

    def _site(self, url: str, templates: dict[str, Path], files: set[str]) -> Site:
        undated = (article for article in self.articles.values() if article.note.page)
        return Site(
            title=self.articles[SERIES].page.title.text,
            author=self.series.page.author,
            settings=self.series.settings,
            url=url and f"{url.rstrip('/')}/",
            icon=next((name for name in ICONS if f"static/{name}" in files), "assets/icon.svg"),
            templates=digest([(name, sha256(path)) for name, path in templates.items()]),
            pages=tuple((article.note.address, article.page.title.text) for article in undated),
        )

    @property
    def loaded(self) -> list[str]:
        """The files that a page may load, and a browser keep."""
        attached = (name for article in self.articles.values() for name in article.attached)
        return [
            *(path for path in self.outputs if path.startswith("assets/")),
            *self._static,
            *attached,
        ]

    def _add_static(self) -> None:
        folders = {path.rpartition("/")[0] for path in self.outputs}
        for path in self._static:
            source = f"content/static/{path}"
            if (path in self.outputs and path != ".nojekyll") or path in folders:
                fix = "Rename it. To change a page or its style, override it in templates/."
                self.faults.append(Fault(source, f"the site has its own {path}", fix))
            self.outputs[path] = copy_of(self.series.root / source)

    def _link(self, resolver: links.Resolver) -> None:
        """Check every article's links, then add the files and the keys that depend on them.

        Links can be checked only once every path is known, and an article's key needs them.
        """
        keys = {}
        for slug, article in self.articles.items():
            self.articles[slug], faults = resolver.check(article)
            self.faults += faults
            attached = {
                name: copy_of(self.series.root / "content" / name)
                for name in self.articles[slug].attached
            }
            self.outputs |= attached
            keys[slug] = digest(
                self.articles[slug].key, [output.key for output in attached.values()]
            )
        has_versions = any(article.notices for article in self.articles.values())
        published = digest(sorted(self.outputs)) if has_versions else ""
        for slug, article in self.articles.items():
            version_routes.add(self._routes, resolver, article, keys[slug], published)
            note_routes.add_former_addresses(self._routes, article)
        joined = functools.cache(lambda slugs: digest([keys[slug] for slug in slugs]))
        for path, (key, write, articles) in self.outputs.items():
            if articles:
                self.outputs[path] = Output(key + joined(articles), write)
