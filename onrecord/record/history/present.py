"""The page that a build has composed, in the forms that its record needs."""

from collections.abc import Callable
from functools import cache, cached_property

from onrecord.compose.model import Page
from onrecord.document.html import record as record_html
from onrecord.document.nodes import Construct
from onrecord.document.packed import Packed, pack
from onrecord.record.model import Record, silent_conditions
from onrecord.record.storage import figure_files
from onrecord.record.verdict.compare import compare
from onrecord.record.verdict.findings import Comparison
from onrecord.record.verdict.view import View
from onrecord.results import plot


class PresentPage:
    """A note's page as it is now, or an empty one if the note is gone.

    `read` gives a file of its record's folder.
    """

    def __init__(self, page: Page | None, read: Callable[[str], str]) -> None:
        self._read, self._is_gone = read, page is None
        page = page or Page("")
        self.document = page.document()  # on which the marks of corrections are then put
        self.figure_files = figure_files.name_all(self.document)
        self.silent = silent_conditions(page.branches, self.document)
        self._plots = cache(self._plot)

    @cached_property
    def view(self) -> View:
        """The page as its reader sees it."""
        return View(self.document)

    def _plot(self, name: str) -> plot.Plot:
        file = f"{name}.json"
        return plot.decode((self.figure_files.get(file) or self._read(file)).strip())

    def against(self, old: Record, new: Record) -> Comparison:
        """Find what a reader would see change. `new` is this page's record."""
        return Comparison() if self._is_gone else compare(old, new, self.view, self._plots)

    def as_recorded(self) -> tuple[str, tuple[Packed, ...]]:
        """Give the page for its record, and if it has marks, its title, summary and body."""
        is_marked = any(node.was for node in self.document.all(Construct))
        marked = tuple(map(pack, self.document.parts.values())) if is_marked else ()
        return "" if self._is_gone else record_html.write(self.document), marked
