"""The page that a build has composed, in the forms that its record needs."""

from collections.abc import Callable

from onrecord.compose.model import Page
from onrecord.document.html import reader
from onrecord.document.html import record as record_html
from onrecord.document.nodes import Construct
from onrecord.document.packed import Packed, pack
from onrecord.record.model import Record, silent_conditions
from onrecord.record.pictures import Written
from onrecord.record.storage import figure_files
from onrecord.record.verdict.compare import Side, compare
from onrecord.record.verdict.model import Edits, Verdict


class PresentPage:
    """A note's page as it is now, or an empty one if the note is gone.

    `read` gives a file of its record's folder.
    """

    def __init__(
        self, page: Page | None, pictures: dict[str, Written], read: Callable[[str], str]
    ) -> None:
        self._read, self._is_gone = read, page is None
        page = page or Page("")
        self.document = page.document()  # on which the marks of corrections are then put
        self.figure_files = figure_files.name_all(self.document, pictures)
        self.silent = silent_conditions(page.branches, self.document)

    def _marks(self, name: str) -> str:
        file = f"{name}.json"
        return (self.figure_files.get(file) or self._read(file)).strip()

    def against(self, old: Record, edits: Edits) -> Verdict:
        """Find what a reader of a record would see change."""
        if self._is_gone:
            return Verdict()
        before, now = Side(reader.read(old.page), old.silent), Side(self.document, self.silent)
        return compare(before, now, edits, self._marks)

    def as_recorded(self) -> tuple[str, tuple[Packed, ...]]:
        """Give the page for its record, and if it has marks, its title, summary and body."""
        is_marked = any(node.was for node in self.document.all(Construct))
        marked = tuple(map(pack, self.document.parts.values())) if is_marked else ()
        return "" if self._is_gone else record_html.write(self.document), marked
