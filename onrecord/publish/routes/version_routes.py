"""The pages of a note's past: each version, its downloads, its changes, and their list."""

from functools import partial
from urllib.parse import unquote

from onrecord.publish import links
from onrecord.publish.model import Article
from onrecord.publish.routes.registry import Routes
from onrecord.record.model import Correction
from onrecord.support.files import digest

CHANGES, VERSION, HISTORY = "changes.html", "version.html", "history.html"


def paths(routes: Routes, article: Article) -> dict[str, tuple[str, int]]:
    """Each page of a note's past, with its template and its notice's position."""
    found: dict[str, tuple[str, int]] = {}
    if routes.series.settings.excerpt or not article.notices:
        return found
    for position, notice in enumerate(article.notices):
        found[f"{unquote(notice.changes)}index.html"] = CHANGES, position
        if notice.before:
            found[f"{unquote(notice.before)}index.html"] = VERSION, position
    return found | {f"{unquote(article.history)}index.html": (HISTORY, 0)}


def add(
    routes: Routes, resolver: links.Resolver, article: Article, key: str, published: str
) -> None:
    """Add a note's earlier versions, and the pages that show what changed.

    `key` changes with the article, and `published` with the list of the site's files. Only the
    latest changes are made from the present page, so an edit spares the rest.
    """
    if not (pages := paths(routes, article)):
        return
    withheld = [notice.correction.id for notice in article.notices if notice.correction.withheld]
    shared = digest(routes.key, withheld, article.note.author)
    keys, later_errors = [], [""]
    for notice in article.notices:
        targets = {link.target for link in notice.reason.links}
        resolved = [(target, to) for target, to in article.links if target in targets]
        keys.append(digest(shared, notice.correction, notice.reason.key, resolved))
        later_errors.append(
            digest(later_errors[-1], keys[-1]) if notice.is_error else later_errors[-1]
        )
    for path, (template, position) in pages.items():
        if template == VERSION:
            commit = _commit(routes, article, position)
            make = partial(_version, routes, resolver, path, article, position, commit)
            routes.add(path, keys[position] + later_errors[position] + commit + published, make)
        elif template == CHANGES:
            later = keys[position - 1] if position else key
            routes.add(
                path, keys[position] + later, partial(_changes, routes, path, article, position)
            )
        else:
            make = partial(routes.render, HISTORY, path, article=article)
            routes.add(path, digest(keys, article.title, str(article.note.date)), make)
    _add_downloads(routes, article, withheld)


def _commit(routes: Routes, article: Article, position: int) -> str:
    """The commit of the version that a notice replaced. None is given that has withheld text."""
    if any(notice.correction.withheld for notice in article.notices[: position + 1]):
        return ""
    earlier = (notice.correction for notice in article.notices[position + 1 :])
    slugs = article.note.slug, *article.note.aliases
    return routes.records.published.history.commit_of(slugs, earlier)


def _add_downloads(routes: Routes, article: Article, withheld: list[str]) -> None:
    """Add each version's tables, and the pictures of them all. Only their names are cached."""
    slug, name = article.note.slug, f"{article.note.slug}.versions"
    known = routes.cache.load(name, digest(withheld)) or {}
    listed, copies = {}, set(article.record.record.files.values() if article.record else ())
    for notice in (notice for notice in article.notices if notice.before):
        correction = notice.correction
        identity = f"{correction.id} {correction.replaces}"
        if identity not in known:
            tables, embedded = _downloads(routes, slug, correction)
            listed[identity] = list(tables), embedded
        else:
            listed[identity] = known[identity]
        copies.update(listed[identity][1])
        for file in listed[identity][0]:
            make = partial(_table, routes, slug, correction, file)
            routes.add(unquote(notice.before) + file, digest(identity, withheld), make)
    for copy in copies:
        routes.add(unquote(article.history) + copy, copy, partial(routes.records.data, slug, copy))
    if listed != known:
        routes.cache.store(name, listed, digest(withheld))


def _downloads(
    routes: Routes, slug: str, correction: Correction
) -> tuple[dict[str, str], list[str]]:
    from onrecord.publish.html import versions

    return versions.downloads(correction, partial(routes.records.file, slug))


def _table(routes: Routes, slug: str, correction: Correction, file: str) -> str:
    return _downloads(routes, slug, correction)[0][file]


def _version(
    routes: Routes,
    resolver: links.Resolver,
    path: str,
    article: Article,
    position: int,
    commit: str,
) -> str:
    from onrecord.publish.html import versions

    notice, stored = article.notices[position], partial(routes.records.file, article.note.slug)
    point = partial(resolver.if_published, article.note.address, "../" * path.count("/"))
    shown = versions.as_it_stood(notice.correction, stored, point)
    later = [one for one in article.notices[:position] if one.is_error]
    return routes.render(
        VERSION, path, article=article, each=notice, shown=shown, later=later, commit=commit
    )


def _changes(routes: Routes, path: str, article: Article, position: int) -> str:
    from onrecord.publish.html import changes
    from onrecord.record.history import versions

    notice, stored = article.notices[position], partial(routes.records.file, article.note.slug)
    correction, shown = notice.correction, None
    later = article.notices[position - 1].correction if position else None
    has_both = correction.kept and (later is None or later.kept)
    if has_both and not correction.withheld:
        if later:
            new = versions.replaced_by(later, stored)
        else:
            new = versions.opened(routes.records.text(article.note.slug))
        shown = (
            changes.between(versions.replaced_by(correction, stored), new, stored)
            if new[0].page
            else None
        )
    return routes.render(CHANGES, path, article=article, each=notice, shown=shown)
