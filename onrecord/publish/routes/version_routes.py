"""The pages of a note's past: each version, and what changed in it."""

from functools import partial
from urllib.parse import unquote

from onrecord.publish import links
from onrecord.publish.model import Article
from onrecord.publish.routes.registry import Routes
from onrecord.support.files import digest

CHANGES, VERSION = "changes.html", "version.html"


def paths(routes: Routes, article: Article) -> dict[str, tuple[str, int]]:
    """Each page of a note's past, with its template and its notice's position."""
    found: dict[str, tuple[str, int]] = {}
    if routes.series.settings.excerpt:
        return found
    for position, notice in enumerate(article.notices):
        found[f"{unquote(notice.changes)}index.html"] = CHANGES, position
        if notice.before:
            found[f"{unquote(notice.before)}index.html"] = VERSION, position
    return found


def add(
    routes: Routes, resolver: links.Resolver, article: Article, key: str, published: str
) -> None:
    """Add a note's earlier versions, and the pages that show what changed.

    `key` changes with the article, and `published` with the list of the site's files. Only the
    latest changes are made from the present page, so an edit spares the rest.
    """
    withheld = [notice.correction.id for notice in article.notices if notice.correction.withheld]
    shared = routes.key, withheld, article.retraction is None, article.note.author
    for path, (template, position) in paths(routes, article).items():
        notice = article.notices[position]
        targets = {link.target for link in notice.reason.links}
        resolved = [(target, to) for target, to in article.links if target in targets]
        own = digest(shared, path, notice.correction, notice.reason.key, resolved)
        if template == VERSION:
            make = partial(_version, routes, resolver, path, article, position)
            routes.add(path, own + published, make)
        else:
            later = digest(article.notices[position - 1].correction) if position else key
            routes.add(path, own + later, partial(_changes, routes, path, article, position))


def _version(
    routes: Routes, resolver: links.Resolver, path: str, article: Article, position: int
) -> str:
    from onrecord.publish.html import versions

    notice, stored = article.notices[position], partial(routes.records.file, article.note.slug)
    point = partial(resolver.if_published, article.note.address, "../" * path.count("/"))
    shown = versions.as_it_stood(notice.correction, stored, point)
    return routes.renderer.render(VERSION, path, article=article, each=notice, shown=shown)


def _changes(routes: Routes, path: str, article: Article, position: int) -> str:
    from onrecord.publish.html import changes
    from onrecord.record.history import versions

    notice, stored = article.notices[position], partial(routes.records.file, article.note.slug)
    correction, shown = notice.correction, None
    later = article.notices[position - 1].correction if position else None
    has_both = correction.kept and (later is None or later.kept)
    if has_both and not correction.withheld and article.page.body.html:
        if later:
            new = versions.side_before(later, stored)
        else:
            new = versions.side_of(routes.records.text(article.note.slug))
        shown = changes.between(versions.side_before(correction, stored), new, stored)
    return routes.renderer.render(CHANGES, path, article=article, each=notice, shown=shown)
