"""The files that go with a page's tables and figures."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from onrecord.compose.model import Page

SUFFIXES = {
    "table": ("csv",),
    "image": ("svg",),
    "figure": ("svg", "csv"),
    "chart": ("svg", "csv", "json"),
}


def files(page: Page) -> dict[str, tuple[str, Callable[[], str]]]:
    """A page's downloads by their names, each with its key and the function that makes it."""
    exhibits = cache(partial(_by_stem, page))

    def make(stem: str, kind: str, suffix: str) -> str:
        from onrecord.document import grid
        from onrecord.publish.downloads import spreadsheets

        exhibit = exhibits()[stem]
        if kind == "table":
            return spreadsheets.as_csv(grid.unrounded(exhibit))
        if suffix == "csv":
            return spreadsheets.plotted(exhibit.marks)
        return str(exhibit.svg if suffix == "svg" else exhibit.spec)

    return {
        f"{stem}.{suffix}": (key, partial(make, stem, kind, suffix))
        for stem, kind, key in page.downloads
        for suffix in SUFFIXES[kind]
    }


def _by_stem(page: Page) -> dict[str, Any]:
    from onrecord.document.nodes import Figure, Table

    body = page.body.html.open()
    tables = {table.file: table for table in body.all(Table)}
    return {**tables, **{figure.attributes["id"]: figure for figure in body.all(Figure)}}
