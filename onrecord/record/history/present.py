"""The page that a build has composed, in the forms that its record needs."""

from pathlib import Path
from typing import NamedTuple

from onrecord.compose.model import ComposedNote, Page
from onrecord.document.html import reader
from onrecord.document.html import record as record_html
from onrecord.document.nodes import Construct, Picture
from onrecord.document.packed import Packed, pack
from onrecord.record.history import additions, notices
from onrecord.record.history.notices import Finding
from onrecord.record.model import Change, Record, silent_conditions
from onrecord.record.pictures import Embedded
from onrecord.record.storage import figure_files
from onrecord.record.storage.stored_record import StoredRecord
from onrecord.record.verdict.compare import Side, compare
from onrecord.record.verdict.model import Edits, Verdict


class Comparison(NamedTuple):
    """The present page against one record."""

    old: Record
    edits: Edits
    verdict: Verdict
    findings: list[Finding]  # which need a correction
    additions: list[Change]  # which need only a version


class PresentPage:
    """A note's page as it is now, or an empty one if the note is gone."""

    def __init__(
        self, current: ComposedNote | None, embedded: dict[str, Embedded], stored: StoredRecord
    ) -> None:
        self.embedded, self._stored, self._is_gone = embedded, stored, current is None
        page = current.page if current else Page("")
        self.document = page.document()  # on which the marks of corrections are then put
        self._figure_files = figure_files.name_all(self.document, embedded)
        self.silent = silent_conditions(page.branches, self.document)

    def file(self, name: str) -> str | bytes | None:
        """One of the files that the page gives its record, by its name there."""
        for embedded in self.embedded.values():
            if name == embedded.stem + embedded.suffix:
                return Path(self._stored.series.root, embedded.path).read_bytes()
        return self._figure_files.get(name)

    def text_of(self, name: str) -> str:
        """A file of a figure, whether this page has it or an earlier version."""
        return self._figure_files.get(name) or self._stored.file(name)

    def copies(self, verdict: Verdict | None = None) -> dict[str, str]:
        """The name of each embedded file's copy. A saved figure that passes keeps its old one."""
        stems = {address: embedded.stem for address, embedded in self.embedded.items()}
        if stems:
            stems |= {one.name: one.file for one in self.document.all(Picture) if one.file}
            settled = verdict.settled if verdict else ()
            stems |= {now.name: was.file for was, now in settled if isinstance(now, Picture)}
        return {address: stems[address] + one.suffix for address, one in self.embedded.items()}

    def against(self, old: Record, edits: Edits, new: Record) -> Comparison:
        """Find what a reader of a record would see change. `new` is the page's own, without it."""
        if self._is_gone:
            return Comparison(old, edits, Verdict(), [], [])
        before, now = Side(reader.read(old.page), old.silent), Side(self.document, self.silent)
        verdict = compare(before, now, edits, lambda stem: self.text_of(f"{stem}.json").strip())
        findings = notices.findings(verdict, old, new)
        added = additions.of_results(verdict, before.document)
        if not self._stored.series.settings.excerpt:  # which lacks the files of content/static/
            told = {finding.change.name for finding in findings}
            pictures = additions.pictures(old, self.copies(verdict))
            added += [
                additions.of_picture(*picture) for picture in pictures if picture[0] not in told
            ]
        return Comparison(old, edits, verdict, findings, added)

    def as_recorded(self) -> tuple[str, tuple[Packed, ...]]:
        """Give the page for its record, and if it has marks, its title, summary and body."""
        is_marked = any(node.was for node in self.document.all(Construct))
        marked = tuple(map(pack, self.document.parts.values())) if is_marked else ()
        return "" if self._is_gone else record_html.write(self.document), marked
