"""The page that a build has composed, in the forms that its record needs."""

from collections.abc import Callable
from functools import cache, cached_property

from onrecord.compose.model import Page
from onrecord.record import snapshot
from onrecord.record.model import Record
from onrecord.record.verdict.compare import compare
from onrecord.record.verdict.findings import Comparison
from onrecord.record.verdict.view import View
from onrecord.results import plot
from onrecord.support.tree import Element, Node


class PresentPage:
    """Without a `page`, the note is gone. `read` gives a file of its record's folder."""

    def __init__(self, page: Page | None, read: Callable[[str], str]) -> None:
        self._page, self._read = page or Page(""), read
        self._is_gone = page is None
        self._plots = cache(self._plot)

    @cached_property
    def root(self) -> Element:
        """Its tree, on which the marks of corrections are then put."""
        return snapshot.of(self._page)

    @cached_property
    def view(self) -> View:
        """As its reader sees it."""
        return View(self.root)

    @cached_property
    def silent(self) -> tuple[str, ...]:
        """The conditions that held and gave no words."""
        if not self._page.branches:
            return ()
        spoken = {each.attributes.get("data-if") for each in self.root.find("span")}
        return tuple(each for each in self._page.branches if each not in spoken)

    @cached_property
    def figure_files(self) -> dict[str, str]:
        """The files for its figures, by their names in the record's folder."""
        return snapshot.figure_files(self._page)

    @cached_property
    def _blocks(self) -> dict[Node, str]:
        return snapshot.blocks(self.root)

    @cached_property
    def _unmarked(self) -> str:
        return "" if self._is_gone else snapshot.dump(self.root, self._blocks)

    def _plot(self, name: str) -> plot.Plot:
        file = f"{name}.json"
        return plot.decode((self.figure_files.get(file) or self._read(file)).strip())

    def against(self, old: Record, new: Record) -> Comparison:
        """What a reader would see change. `new` is this page's record."""
        if self._is_gone:
            return Comparison()
        if old.entries is None and old.silent == new.silent:
            is_alike = (old.date, old.plan, old.page) == (new.date, new.plan, self._unmarked)
            if is_alike and "data-was=" not in old.page:
                return Comparison()
            # Most edits change no number, and the blocks that were edited are enough to show that.
            before, now = snapshot.edited(old.page, self.root, self._blocks)
            result = compare(old._replace(page=before), new, View(now), self._plots)
            if not result.findings:
                return result
        return compare(old, new, self.view, self._plots, self._page.branches)

    def as_recorded(self) -> tuple[str, tuple[str, ...]]:
        """The page for its record, and if it has marks, the HTML of its title, summary and body."""
        elements = self.root.find()
        if any("data-was" in each.attributes for each in elements):
            parts = (snapshot.part(self.root, name).inner_html() for name in snapshot.PARTS)
            return snapshot.dump(self.root), tuple(parts)
        # A figure that has hardly moved has been given the recorded one's files.
        files = (
            each.attributes["data-file"] for each in elements if "data-file" in each.attributes
        )
        is_as_dumped = all(f'data-file="{each}"' in self._unmarked for each in files)
        return self._unmarked if is_as_dumped else snapshot.dump(self.root), ()
