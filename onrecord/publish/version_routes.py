"""The pages of a note's past: each version, and what changed in it."""

from functools import partial
from urllib.parse import unquote

from onrecord.publish import links
from onrecord.publish.model import Article
from onrecord.publish.routes import Routes
from onrecord.support.files import digest


def paths(routes: Routes, article: Article) -> dict[str, tuple[str, int]]:
    """Each page of a note's past, with its template and its notice's position."""
    paths = {}
    for position, each in enumerate(() if routes.series.settings.excerpt else article.notices):
        paths[f"{unquote(each.changes)}index.html"] = "changes.html", position
        paths |= (
            {f"{unquote(each.before)}index.html": ("version.html", position)} if each.before else {}
        )
    return paths


def add(
    routes: Routes, resolver: links.Resolver, article: Article, key: str, published: str
) -> None:
    """Only the latest changes are made from the present page, so an edit spares the rest."""
    for path, (template, position) in paths(routes, article).items():
        notice = article.notices[position]
        later = article.notices[position - 1].correction if position else key
        targets = [
            each for each in article.links if each[0] in (e.target for e in notice.reason.links)
        ]
        own = digest(
            routes.key,
            path,
            notice.correction,
            notice.reason.key,
            targets,
            [each.correction.id for each in article.notices if each.correction.withheld],
            article.retraction is None,
            article.note.author,
            published if template == "version.html" else later,
        )
        routes.add(
            path, own, partial(_version, routes, resolver, path, template, article, position)
        )


def _version(
    routes: Routes,
    resolver: links.Resolver,
    path: str,
    template: str,
    article: Article,
    position: int,
) -> str:
    from onrecord.publish import versions

    notice, stored = article.notices[position], partial(routes.records.file, article.note.slug)
    correction, later = (
        notice.correction,
        article.notices[position - 1].correction if position else article.page,
    )
    shown: object = None
    if template == "version.html":
        point = partial(resolver.if_published, article.note.address, "../" * path.count("/"))
        shown = versions.as_it_stood(correction, stored, point)
    elif correction.kept and not correction.withheld and article.page.body.html:
        shown = (
            versions.differences(correction, later, stored)
            if getattr(later, "kept", True)
            else None
        )
    return routes.renderer.render(template, path, article=article, each=notice, shown=shown)
