"""A note's own files: its pages, its downloads, its code and its former addresses."""

import hashlib
from functools import partial
from urllib.parse import unquote

from onrecord.publish import downloads, workings
from onrecord.publish.bundle import Bundler
from onrecord.publish.model import Article
from onrecord.publish.outputs import copy_of
from onrecord.publish.routes import Routes
from onrecord.support.files import digest


def add_note(
    routes: Routes,
    bundler: Bundler,
    article: Article,
    before: list[tuple[str, str]],
    after: list[tuple[str, str]],
) -> None:
    note, home, slug = article.note, article.note.address, article.note.slug
    add_downloads(routes, article)
    lacks = bundler.lacks(slug) if article.has_script else []
    routes.add_page(f"{home}index.html", "note.html", slug, before=before, after=after, lacks=lacks)
    if article.plan:
        routes.add_page(f"{home}plan/index.html", "plan.html", slug)
    for alias in (
        *_aliases(routes, article),
        *[unquote(article.lasting_address)[:-1]] * (not note.draft),
    ):
        is_file = alias.endswith(".html")
        routes.add_page(alias if is_file else f"{alias}/index.html", "moved.html", slug, below="")
    if article.has_script:
        routes.outputs[f"{home}run.py.txt"] = copy_of(f"{routes.series.root}/{note.script}")
        routes.outputs[f"{home}{slug}.zip"] = bundler.output(slug)
        _add_code(routes, article)


def add_downloads(routes: Routes, article: Article) -> None:
    note, page, home = article.note, article.page, article.note.address
    for name, text in page.downloads:
        routes.add(home + name, page.key, partial(str, text))
    for name, marks in page.marks:
        routes.add(
            f"{home}{name}.csv",
            hashlib.sha256(marks.encode()).hexdigest(),
            partial(downloads.plotted, marks),
        )
    if page.shown or article.has_script:
        routes.add(f"{home}results.json", "", partial(_values, routes, article), note.slug)
    if routes.site.url:
        words = (
            article.title,
            routes.site.title if home else "",
            ", ".join(note.author or routes.site.author),
        )
        routes.add(
            f"{home}card.png", digest(words, routes.site.templates), partial(_card, routes, *words)
        )


def _values(routes: Routes, article: Article) -> str:
    name = f"{article.note.slug}.values"
    return routes.cache.get(name, article.key, partial(downloads.results, article))


def _card(routes: Routes, *words: str) -> bytes:
    from onrecord.publish.cards import card

    return card(routes.templates, *words)


def _aliases(routes: Routes, article: Article) -> list[str]:
    """Where the file system ignores case, one that differs only so is the note's own folder."""
    note = article.note
    return [
        e
        for e in note.aliases
        if e.lower() != note.slug.lower() or not (routes.series.root / "CONTENT").exists()
    ]


def _add_code(routes: Routes, article: Article) -> None:
    note, run = article.note, article.run
    assert run
    for file, sha in (each for each in run.code.items() if each[0].endswith(".py")):
        own = article if file == note.script else None
        about = own and (
            own.title,
            own.page.reported,
            note.data,
            run.code,
            run.listed,
            run.unpublished,
        )
        if own or workings.address(file) not in routes.outputs:
            key = digest(routes.key, sha, about)
            routes.add(workings.address(file), key, partial(_code, routes, file, sha, own))


def _code(routes: Routes, file: str, sha: str, article: Article | None) -> str:
    root = routes.series.root
    reported = list(article.page.reported) if article else []
    name = f"{article.note.slug}.code" if article else f"_code-{digest(file)[:12]}"
    lines = routes.cache.get(
        name, (sha, reported), partial(workings.lines, root, file, sha, reported)
    )
    data = [(e, workings.first_rows(root / e.path)) for e in (article.note.data if article else ())]
    return routes.renderer.render(
        "code.html", workings.address(file), file=file, lines=lines, article=article, data=data
    )


def add_former_addresses(routes: Routes, article: Article) -> None:
    """All that a renamed note had keeps answering: a page by a redirect, a file by a copy."""
    slug, home = article.note.slug, article.note.address
    for alias in (each for each in _aliases(routes, article) if "/" not in each):
        for path in [each for each in routes.outputs if each.startswith(home)]:
            below = path.removeprefix(home)
            if below.endswith("/index.html"):
                routes.add_page(f"{alias}/{below}", "moved.html", slug, below=below[:-10])
            elif below != "index.html":
                name = f"{alias}.zip" if below == f"{slug}.zip" else below
                routes.outputs[f"{alias}/{name}"] = routes.outputs[path]
