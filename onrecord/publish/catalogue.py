"""The list of the site's files. Nothing is rendered until a file is asked for."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from onrecord.compose.series import Composed
from onrecord.publish import charts, downloads, links, listings, search, workings
from onrecord.publish.articles import gather
from onrecord.publish.bundle import Bundler
from onrecord.publish.model import Article, Notice, Output, Site
from onrecord.publish.outputs import copy_of, made_by
from onrecord.read.model import SERIES
from onrecord.record.check import RecordCheck
from onrecord.support import kit
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault
from onrecord.support.files import digest, sha256, walk
from onrecord.support.patterns import lazy

if TYPE_CHECKING:
    from onrecord.publish.render import Renderer

ICONS = ("favicon.svg", "favicon.png", "favicon.ico")
OVERVIEWS = {
    "corrections/index.html": "corrections.html",
    "feed.xml": "feed.xml",
}
FIXED_PAGES = {"search/index.html": "search.html", "404.html": "404.html"}
# Hosts and protocols ask for these by name. Other dotfiles belong to tools, and may hold secrets.
PUBLIC_DOTFILES = lazy(r"^static/\.(well-known/|nojekyll$|domains$)|(?<=/)\.htaccess$")
# Those, and what editors and file managers leave behind.
LITTER = lazy(r"(^|/)([.#]|~\$|(Thumbs\.db|desktop\.ini)$)|~$")


def _may_be_published(name: str) -> bool:
    return not LITTER.search(PUBLIC_DOTFILES.sub("", name))


def template_files(root: Path) -> dict[str, Path]:
    """The built-in templates, overridden file by file."""
    folders = (kit.HOME / "templates", root / "templates")
    return {
        name: folder / name for folder in folders for name in walk(folder) if "/." not in f"/{name}"
    }


class Catalogue:
    def __init__(
        self, composed: Composed, records: RecordCheck, cache: Cache, url: str | None, drafts: bool
    ) -> None:
        series, broken, self.records = composed.series, composed.broken, records
        articles = gather(composed, records, cache, drafts)
        self.series, self.cache = series, cache
        self.articles = {each.note.slug: each for each in articles}
        self.outputs: dict[str, Output] = {}
        self.faults: list[Fault] = []
        self.templates = template_files(series.root)
        files = set(filter(_may_be_published, walk(series.root / "content", skip=".record")))
        url = series.settings.url if url is None else url
        self.site = Site(
            title=self.articles[SERIES].page.title.text,
            author=series.page.author,
            settings=series.settings,
            url=url and f"{url.rstrip('/')}/",
            icon=next((name for name in ICONS if f"static/{name}" in files), "assets/icon.svg"),
            templates=digest([(name, sha256(path)) for name, path in self.templates.items()]),
            pages=tuple((e.note.address, e.page.title.text) for e in articles if e.note.page),
        )
        self._key = digest(self.site)
        self._dated = [each for each in articles[1:] if not each.note.page]
        self._bundler = Bundler(records, self.site, self.articles, cache)
        self._add_site()
        for article in (each for each in articles if each.note.page):
            self._add_note(article, [], [])
        titles = [(each.note.address, each.title) for each in self._dated]
        for position, article in enumerate(self._dated):
            self._add_note(
                article,
                titles[max(0, position - 1) : position],
                titles[position + 1 : position + 2],
            )
        self._static = [each[7:] for each in sorted(files) if each.startswith("static/")]
        self._add_static(files)
        versioned = [path for each in articles for path in self._version_paths(each)]
        self.resolver = links.Resolver(
            records, {*self.outputs, *versioned}, links.anchors(articles, broken), files, set()
        )
        self._link(self.resolver)

    @property
    def loaded(self) -> list[str]:
        """The files that a page may load, and a browser keep."""
        attached = (name for each in self.articles.values() for name in each.attached)
        return [
            *(each for each in self.outputs if each.startswith("assets/")),
            *self._static,
            *attached,
        ]

    @cached_property
    def renderer(self) -> "Renderer":
        from onrecord.publish.render import Renderer

        return Renderer(self.site, self.templates, self.cache)

    def _add(self, path: str, key: str, make: Callable[[], str | bytes], *articles: str) -> None:
        self.outputs[path] = made_by(make, key, articles)

    def _add_page(self, path: str, template: str, slug: str, **more: object) -> None:
        def render() -> str:
            return self.renderer.render(template, path, article=self.articles[slug], **more)

        self._add(path, digest(self._key, more), render, slug)

    def _listing(self, listing: listings.Listing) -> str:
        notes, path = [self.articles[e] for e in listing.slugs], f"{listing.address}index.html"
        template = "listing.html" if listing.address else "series.html"
        return self.renderer.render(
            template, path, article=self.articles[SERIES], notes=notes, listing=listing
        )

    def _overview(self, path: str, template: str) -> str:
        series, *notes = self.articles.values()
        # One event is one entry, though each page that quotes the note has its own copy.
        events: dict[str, list[tuple[Article, Notice]]] = {}
        for page in (*notes, series):
            for each in page.public_notices:
                events.setdefault(each.correction.id, []).append((page, each))
        grouped = [
            sorted(group, key=lambda pair: not pair[1].correction.own) for group in events.values()
        ]
        grouped.sort(
            key=lambda group: (
                group[0][1].correction.date,
                group[0][1].correction.made,
                group[0][1].version,
            ),
            reverse=True,
        )
        also = {group[0][1].correction.id: [page for page, _ in group[1:]] for group in grouped}
        notices = [group[0] for group in grouped]
        return self.renderer.render(
            template, path, article=series, notes=notes, notices=notices, also=also
        )

    def _add_site(self) -> None:
        for each in listings.of(self._dated, self.site.settings.order):
            render = partial(self._listing, each)
            self._add(
                f"{each.address}index.html", digest(self._key, each), render, SERIES, *each.slugs
            )
        for article in self.articles.values():
            self.outputs |= charts.scripts(self.series.root, article)
        for path, template in (
            OVERVIEWS
            | ({"sitemap.xml": "sitemap.xml"} if self.site.url or self.series.settings.url else {})
        ).items():
            self._add(path, self._key, partial(self._overview, path, template), *self.articles)
        for path, template in FIXED_PAGES.items():
            self._add_page(path, template, SERIES)
        self.outputs |= search.Index(self.articles.values(), self.cache).outputs()
        self._add(".nojekyll", "", str)
        self.outputs |= {
            name: copy_of(path)
            for name, path in self.templates.items()
            if name.startswith("assets/")
        }
        self._add_downloads(self.articles[SERIES])

    def _add_downloads(self, article: Article) -> None:
        note, page, home = article.note, article.page, article.note.address
        for name, text in page.downloads:
            self._add(home + name, page.key, partial(str, text))
        for name, marks in page.marks:
            self._add(f"{home}{name}.csv", page.key, partial(downloads.plotted, marks))
        if page.shown or article.has_script:
            values = partial(downloads.results, article)
            kept = partial(self.cache.get, f"{note.slug}.values", article.key, values)
            self._add(f"{home}results.json", "", kept, note.slug)
        if self.site.url:
            words = (
                article.title,
                self.site.title if home else "",
                ", ".join(note.author or self.site.author),
            )
            self._add(
                f"{home}card.png", digest(words, self.site.templates), partial(self._card, *words)
            )

    def _card(self, *words: str) -> bytes:
        from onrecord.publish.cards import card

        return card(self.templates, *words)

    def _add_note(
        self, article: Article, before: list[tuple[str, str]], after: list[tuple[str, str]]
    ) -> None:
        note, home, slug = article.note, article.note.address, article.note.slug
        self._add_downloads(article)
        lacks = self._bundler.lacks(slug) if article.has_script else []
        self._add_page(
            f"{home}index.html", "note.html", slug, before=before, after=after, lacks=lacks
        )
        if article.plan:
            self._add_page(f"{home}plan/index.html", "plan.html", slug)
        for alias in (
            *self._aliases(article),
            *[unquote(article.lasting_address)[:-1]] * (not note.draft),
        ):
            is_file = alias.endswith(".html")
            self._add_page(
                alias if is_file else f"{alias}/index.html", "moved.html", slug, below=""
            )
        if article.has_script:
            self.outputs[f"{home}run.py.txt"] = copy_of(f"{self.series.root}/{note.script}")
            self.outputs[f"{home}{slug}.zip"] = self._bundler.output(slug)
            self._add_code(article)

    def _aliases(self, article: Article) -> list[str]:
        """Where the file system ignores case, one that differs only so is the note's own folder."""
        note = article.note
        return [
            e
            for e in note.aliases
            if e.lower() != note.slug.lower() or not (self.series.root / "CONTENT").exists()
        ]

    def _add_code(self, article: Article) -> None:
        note, run = article.note, article.run
        assert run
        for file, sha in (each for each in run.code.items() if each[0].endswith(".py")):
            own = article if file == note.script else None
            about = own and (own.title, own.page.reported, note.data, run.key)
            if own or workings.address(file) not in self.outputs:
                key = digest(self._key, sha, about)
                self._add(workings.address(file), key, partial(self._code, file, sha, own))

    def _code(self, file: str, sha: str, article: Article | None) -> str:
        root = self.series.root
        reported = list(article.page.reported) if article else []
        name = f"{article.note.slug}.code" if article else f"_code-{digest(file)[:12]}"
        lines = self.cache.get(
            name, (sha, reported), partial(workings.lines, root, file, sha, reported)
        )
        data = [
            (e, workings.first_rows(root / e.path)) for e in (article.note.data if article else ())
        ]
        return self.renderer.render(
            "code.html", workings.address(file), file=file, lines=lines, article=article, data=data
        )

    def _add_former_addresses(self, article: Article) -> None:
        """All that a renamed note had keeps answering: a page by a redirect, a file by a copy."""
        slug, home = article.note.slug, article.note.address
        for alias in (each for each in self._aliases(article) if "/" not in each):
            for path in [each for each in self.outputs if each.startswith(home)]:
                below = path.removeprefix(home)
                if below.endswith("/index.html"):
                    self._add_page(f"{alias}/{below}", "moved.html", slug, below=below[:-10])
                elif below != "index.html":
                    name = f"{alias}.zip" if below == f"{slug}.zip" else below
                    self.outputs[f"{alias}/{name}"] = self.outputs[path]

    def _version_paths(self, article: Article) -> dict[str, tuple[str, int]]:
        """Each page of a note's past, with its template and its notice's position."""
        paths = {}
        for position, each in enumerate(() if self.series.settings.excerpt else article.notices):
            paths[f"{unquote(each.changes)}index.html"] = "changes.html", position
            paths |= (
                {f"{unquote(each.before)}index.html": ("version.html", position)}
                if each.before
                else {}
            )
        return paths

    def _add_versions(self, article: Article, key: str, published: str) -> None:
        """Only the latest changes are made from the present page, so an edit spares the rest."""
        for path, (template, position) in self._version_paths(article).items():
            notice = article.notices[position]
            later = article.notices[position - 1].correction if position else key
            links = [
                each for each in article.links if each[0] in (e.target for e in notice.reason.links)
            ]
            own = digest(
                self._key,
                path,
                notice.correction,
                notice.reason.key,
                links,
                [each.correction.id for each in article.notices if each.correction.withheld],
                article.retraction is None,
                article.note.author,
                published if template == "version.html" else later,
            )
            self._add(path, own, partial(self._version, path, template, article, position))

    def _version(self, path: str, template: str, article: Article, position: int) -> str:
        from onrecord.publish import versions

        notice, stored = article.notices[position], partial(self.records.file, article.note.slug)
        correction, later = (
            notice.correction,
            article.notices[position - 1].correction if position else article.page,
        )
        shown: object = None
        if template == "version.html":
            point = partial(
                self.resolver.if_published, article.note.address, "../" * path.count("/")
            )
            shown = versions.as_it_stood(correction, stored, point)
        elif correction.kept and not correction.withheld and article.page.body.html:
            shown = (
                versions.differences(correction, later, stored)
                if getattr(later, "kept", True)
                else None
            )
        return self.renderer.render(template, path, article=article, each=notice, shown=shown)

    def _add_static(self, files: set[str]) -> None:
        folders = {path.rpartition("/")[0] for path in self.outputs}
        for name in sorted(files):
            path = name.removeprefix("static/")
            if path == name:
                continue
            if (path in self.outputs and path != ".nojekyll") or path in folders:
                fix = "Rename it. To change a page or its style, override it in templates/."
                self.faults.append(Fault(f"content/{name}", f"the site has its own {path}", fix))
            self.outputs[path] = copy_of(self.series.root / "content" / name)

    def _link(self, resolver: links.Resolver) -> None:
        """Links can be checked only once every path is known, and an article's key needs them."""
        keys = {}
        for slug, article in self.articles.items():
            self.articles[slug], faults = resolver.check(article)
            self.faults += faults
            attached = {
                name: copy_of(self.series.root / "content" / name)
                for name in self.articles[slug].attached
            }
            self.outputs |= attached
            keys[slug] = digest(self.articles[slug].key, [each.key for each in attached.values()])
        published = (
            digest(sorted(self.outputs))
            if any(each.notices for each in self.articles.values())
            else ""
        )
        for slug, article in self.articles.items():
            self._add_versions(article, keys[slug], published)
            self._add_former_addresses(article)
        for path, (key, write, articles) in self.outputs.items():
            if articles:
                self.outputs[path] = Output(key + digest([keys[slug] for slug in articles]), write)
