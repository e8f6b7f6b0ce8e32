"""The files that belong to no one note: lists, the feed, search and the assets."""

from functools import partial

from onrecord.publish import search
from onrecord.publish.html import charts, listings
from onrecord.publish.model import Article, Notice
from onrecord.publish.outputs import copy_of
from onrecord.publish.routes import note_routes
from onrecord.publish.routes.registry import Routes
from onrecord.read.model import SERIES
from onrecord.support.files import digest

OVERVIEWS = {
    "corrections/index.html": "corrections.html",
    "feed.xml": "feed.xml",
}
SITEMAP = {"sitemap.xml": "sitemap.xml"}
FIXED_PAGES = {"search/index.html": "search.html", "404.html": "404.html"}


def add(routes: Routes, dated: list[Article]) -> None:
    """Add the files of the site as a whole. `dated` are the notes for its lists, oldest first."""
    for listing in listings.of(dated, routes.site.settings.order):
        render = partial(_listing, routes, listing)
        routes.add(
            f"{listing.address}index.html",
            digest(routes.key, listing),
            render,
            SERIES,
            *listing.slugs,
        )
    for article in routes.articles.values():
        routes.outputs |= charts.scripts(routes.series.root, article)
    has_address = routes.site.url or routes.series.settings.url
    for path, template in (OVERVIEWS | SITEMAP if has_address else OVERVIEWS).items():
        routes.add(path, routes.key, partial(_overview, routes, path, template), *routes.articles)
    for path, template in FIXED_PAGES.items():
        routes.add_page(path, template, SERIES)
    routes.outputs |= search.Index(routes.articles.values(), routes.cache).outputs()
    routes.add(".nojekyll", "", str)
    routes.outputs |= {
        name: copy_of(path) for name, path in routes.templates.items() if name.startswith("assets/")
    }
    note_routes.add_downloads(routes, routes.articles[SERIES])


def _listing(routes: Routes, listing: listings.Listing) -> str:
    notes, path = [routes.articles[slug] for slug in listing.slugs], f"{listing.address}index.html"
    template = "listing.html" if listing.address else "series.html"
    return routes.render(
        template, path, article=routes.articles[SERIES], notes=notes, listing=listing
    )


def _overview(routes: Routes, path: str, template: str) -> str:
    series, *notes = routes.articles.values()
    # One event is one entry, though each page that quotes the note has its own copy.
    events: dict[str, list[tuple[Article, Notice]]] = {}
    first_ids: dict[str, str] = {}  # a copy that was told again has a new id, and joins the old
    for page in (*notes, series):
        for notice in page.public_notices:
            ids = (*notice.correction.joins, notice.correction.id)
            event = next((first_ids[name] for name in ids if name in first_ids), ids[0])
            first_ids |= dict.fromkeys(ids, event)
            events.setdefault(event, []).append((page, notice))
    notices, also = [], {}
    for copies in events.values():
        originals = [pair for pair in copies if pair[1].correction.own] or copies[:1]
        notices += originals
        for _, notice in originals:
            also[notice.correction.id] = [pair[0] for pair in copies if pair not in originals]
    notices.sort(key=lambda pair: _time_order(pair[1]), reverse=True)
    return routes.render(template, path, article=series, notes=notes, notices=notices, also=also)


def _time_order(notice: Notice) -> tuple[str, str, int]:
    return notice.correction.date, notice.correction.made, notice.version
