"""A note's own files: its pages, its downloads, its code and its former addresses."""

from functools import partial

from onrecord.publish.downloads import exhibits
from onrecord.publish.downloads.bundle import Bundler
from onrecord.publish.html import workings
from onrecord.publish.model import Article
from onrecord.publish.outputs import copy_of
from onrecord.publish.routes.registry import Routes
from onrecord.support.files import digest


def add(routes: Routes, bundler: Bundler, dated: list[Article]) -> None:
    """Add every note's files. Each of the `dated` links to the one before and the one after."""
    for article in routes.articles.values():
        if article.note.page:
            _add_note(routes, bundler, article, [], [])
    titles = [(article.note.address, article.title) for article in dated]
    for position, article in enumerate(dated):
        before, after = titles[max(0, position - 1) : position], titles[position + 1 : position + 2]
        _add_note(routes, bundler, article, before, after)


def _add_note(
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
    redirects = _aliases(routes, article)
    if not note.draft:
        redirects.append(f"{home}v{article.version}")
    for path in redirects:
        file = path if path.endswith(".html") else f"{path}/index.html"
        routes.add_page(file, "moved.html", slug, below="")
    if article.has_script:
        routes.outputs[f"{home}run.py.txt"] = copy_of(f"{routes.series.root}/{note.script}")
        routes.outputs[f"{home}{slug}.zip"] = bundler.output(slug)
        _add_code(routes, article)


def add_downloads(routes: Routes, article: Article) -> None:
    """Add a page's tables, figures and values, and its card."""
    note, page, home = article.note, article.page, article.note.address
    for name, (key, make) in exhibits.files(page).items():
        routes.add(home + name, key, make)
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
    from onrecord.publish.downloads import values

    name = f"{article.note.slug}.values"
    return routes.cache.get(name, article.key, partial(values.results, article))


def _card(routes: Routes, *words: str) -> bytes:
    from onrecord.publish.html.cards import card

    return card(routes.templates, *words)


def _aliases(routes: Routes, article: Article) -> list[str]:
    """A note's former addresses, but for one that this file system takes for its own folder."""
    note = article.note
    if note.aliases and (routes.series.root / "CONTENT").exists():
        return [alias for alias in note.aliases if alias.lower() != note.slug.lower()]
    return list(note.aliases)


def _add_code(routes: Routes, article: Article) -> None:
    note, run = article.note, article.run
    assert run
    for file, sha in run.code.items():
        path = workings.address(file)
        if file == note.script:
            about = article.title, article.page.reported, note.data, run.code, run.listed
            key = digest(routes.key, about, run.unpublished)
            routes.add(path, key, partial(_code, routes, file, sha, article))
        elif file.endswith(".py") and path not in routes.outputs:
            routes.add(path, routes.key + sha, partial(_code, routes, file, sha, None))


def _code(routes: Routes, file: str, sha: str, article: Article | None) -> str:
    """The page for a note's script, or without an article, for a module that scripts share."""
    root, slug = routes.series.root, article.note.slug if article else None
    html = workings.highlighted_lines(root, file, sha, slug, routes.cache)
    lines = workings.with_anchors(html, article.page.reported if article else ())
    listed = article.note.data if article else ()
    data = [(data_file, workings.first_rows(root / data_file.path)) for data_file in listed]
    return routes.render(
        "code.html", workings.address(file), file=file, lines=lines, article=article, data=data
    )


def add_former_addresses(routes: Routes, article: Article) -> None:
    """Keep all that a renamed note had answering: a page by a redirect, a file by a copy."""
    slug, home = article.note.slug, article.note.address
    for alias in (name for name in _aliases(routes, article) if "/" not in name):
        folder = f"code/{article.note.folder}/"
        for path in [listed for listed in routes.outputs if listed.startswith(folder)]:
            former = f"code/analysis/{alias}/{path.removeprefix(folder)}"
            if former not in routes.outputs:
                routes.add_page(former, "moved.html", slug, below=f"../{path}")
        for path in [listed for listed in routes.outputs if listed.startswith(home)]:
            below = path.removeprefix(home)
            if below.endswith("/index.html"):
                routes.add_page(
                    f"{alias}/{below}", "moved.html", slug, below=below.removesuffix("index.html")
                )
            elif below != "index.html":
                name = f"{alias}.zip" if below == f"{slug}.zip" else below
                routes.outputs[f"{alias}/{name}"] = routes.outputs[path]
