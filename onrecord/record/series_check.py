"""Bringing every record up to date with its page, or finding why it may not be."""

import datetime
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from onrecord.compose.model import ComposedNote
from onrecord.compose.series import Composed
from onrecord.read.model import SERIES
from onrecord.read.series import no_such_note
from onrecord.record.cached_checks import CachedChecks
from onrecord.record.history import stops
from onrecord.record.model import CheckedRecord, Request, folder_of, record_path
from onrecord.record.storage import commits, disk
from onrecord.record.storage.disk import RecordFiles, Writes
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import decode

if TYPE_CHECKING:
    from onrecord.record.history.page_review import PageReview
    from onrecord.record.history.withholding.command import Withholding

FORESEEN = "This correction is pending. Your reason will stand here."


class SeriesCheck:
    """Checks every page against its record, and against the publishing branch's.

    Nothing is written. `pages` are checked as they come. Once they have all come, `composed` is
    whole.
    """

    def __init__(
        self,
        composed: Composed,
        pages: Iterable[ComposedNote],
        cache: Cache,
        program: str,
        request: Request | None,
    ) -> None:
        self.composed, self.series = composed, composed.series
        self.checks = checks = CachedChecks(self.series, composed.runs, cache)
        for page in pages:
            # A script that is still running may write a picture. A fault is met again below.
            if not any(link.embedded for link in page.page.links):
                with suppress(SeriesError):
                    checks.check(page.note.slug, page)
        self.repository, self.published = checks.git[0], checks.published
        self.faults = list(checks.git[1])
        self.notes = composed.sound
        self.checked: dict[str, CheckedRecord] = {}  # also for retracted notes that have no page
        self.writes: dict[str, Writes] = {}
        self.corrected: list[str] = []
        self.withholding: Withholding | None = None  # what this command has taken out
        self._program = program
        live = (note for note in self.series.page_and_notes.values() if not note.draft)
        self._owners = {slug: note.slug for note in live for slug in (*note.aliases, note.slug)}

        # A file that could not be read may be the one that claims a record.
        unclaimed = [slug for slug in checks.stored if slug not in self._owners]
        gone = [] if self.series.unreadable else unclaimed
        if request and not composed.broken:
            self._correct(request, gone)
        for slug in sorted({*self.notes, *gone} - {*self.checked}):
            self._check(slug)
        self.vanished = self._vanished(gone)  # the faults that a retraction answers
        unseen = disk.unseen(self.series.root)
        self.faults += self.vanished + self._lost_records(unseen) + self._lost_corrections(unseen)
        stopped = [slug for slug, checked in self.checked.items() if checked.pending]
        self.faults += self._advice(stopped)
        self.pending = [
            stops.changed(
                self.notes[slug], self.checked[slug], program, {*stopped, *composed.broken}
            )
            for slug in stopped
        ]

    def files_by_slug(self, slug: str) -> dict[str, RecordFiles]:
        """What is stored under a slug, and under its note's former slugs."""
        current = self.notes.get(slug)
        return self.checks.files_by_slug(slug, current.note if current else None)

    def file(self, slug: str, name: str) -> str:
        """A text file of a record's folder, as this build would leave it."""
        return decode(self.data(slug, name), f"{folder_of(slug)}/{name}")

    def data(self, slug: str, name: str) -> bytes:
        """The bytes of a file of a record's folder, as this build would leave it."""
        path = f"{folder_of(slug)}/{name}"
        if (written := self.writes.get(slug, {}).get(path)) is not None:
            return written.encode() if isinstance(written, str) else written
        with suppress(FileNotFoundError):
            return (self.series.root / path).read_bytes()
        return self._review(slug).stored.data(name)

    def text(self, slug: str) -> str:
        """The record itself, as this build would leave it."""
        written = self.writes.get(slug, {}).get(record_path(slug))
        if isinstance(written, str):
            return written
        return "".join(self.files_by_slug(slug)[slug].record.values())

    def all_writes(self, slugs: list[str]) -> Writes:
        """The writes for these notes' records, in the order in which to do them.

        The corrected note goes last, so that after a kill the same command ends the job.
        """
        order = sorted(slugs, key=lambda slug: [slug] == self.corrected[-1:])
        return {path: text for slug in order for path, text in self.writes[slug].items()}

    def foresee(self) -> None:
        """Give each page the correction that it would need, for the preview to show."""
        today = datetime.date.today().isoformat()
        for slug in sorted(self.checked, key=lambda slug: slug == SERIES):
            if pending := self.checked[slug].pending:
                kind = "edit" if all(finding.is_edit for finding in pending) else "correction"
                with suppress(SeriesError):
                    self._correct(Request(slug, today, kind, FORESEEN, made=today), [])

    def _review(self, slug: str) -> PageReview:
        return self.checks.review(slug, self.notes.get(slug))

    def _check(self, slug: str) -> None:
        try:
            self.checked[slug], writes = self.checks.check(slug, self.notes.get(slug))
        except SeriesError as error:
            self.faults += error.faults
        else:
            if writes:
                self.writes[slug] = writes

    def _correct(self, request: Request, gone: list[str]) -> None:
        from onrecord.record.history.correct import correct

        slug = request.slug
        if slug not in (*self.notes, *gone):
            if slug not in self.series.notes:
                raise no_such_note(slug, self.notes)
            cause = "a draft has no readers to correct it for"
            raise SeriesError(Fault(f"content/{slug}.md", cause, "Just edit it."))
        others = []
        for other in (*self.notes, *(gone if request.withhold else ())):
            with suppress(SeriesError):  # which its own check will report
                if other != slug and (request.withhold or self._may_quote(other, slug)):
                    others.append(self._review(other))
        if request.withhold:
            from onrecord.record.history.withholding.command import withhold

            reviews, self.withholding = withhold(self._review(slug), others, request)
        else:
            reviews = correct(self._review(slug), others, request)
        for review in reviews:
            self.checked[review.slug], self.writes[review.slug] = review.finish()
            self.corrected.append(review.slug)

    def _may_quote(self, other: str, slug: str) -> bool:
        """Whether one page shows, or has shown, results of this note."""
        if other == SERIES or slug not in self.notes or self.notes[other].note.quotes != ():
            return True
        return f"{slug}/" in "".join(self.files_by_slug(other)[other].record.values())

    def _vanished(self, gone: list[str]) -> list[Fault]:
        faults = []
        for slug in gone:
            if checked := self.checked.get(slug):
                self._owners = dict.fromkeys(checked.record.aliases, slug) | self._owners
                if not any(correction.kind == "retraction" for correction in checked.corrections):
                    is_draft = slug in self.series.notes
                    faults.append(stops.vanished(slug, self._program, is_draft))
        return faults

    def _lost_records(self, unseen: set[str]) -> list[Fault]:
        if self.series.unreadable:
            return []
        present = {
            self._owners.get(slug, slug)
            for slug in self.checks.stored
            if os.path.exists(f"{self.series.root}/{record_path(slug)}")
        }
        return [
            stops.missing(slug, commit, slug in self._owners, self._program)
            for slug, commit in self.published.history.records.items()
            if self._owners.get(slug, slug) not in present and commit[:12] not in unseen
        ]

    def _lost_corrections(self, unseen: set[str]) -> list[Fault]:
        faults = []
        by_id = {
            slug: {correction.id: correction for correction in checked.corrections}
            for slug, checked in self.checked.items()
        }
        dropped = (path for writes in self.writes.values() for path in writes)
        excused = unseen | {path.split(".")[-2] for path in dropped if path.endswith(".unseen")}
        joined = {
            slug: {name for correction in own.values() for name in correction.joins}
            for slug, own in by_id.items()
        }
        for (slug, identifier), first in self.published.history.corrections.items():
            if (own := by_id.get(owner := self._owners.get(slug, slug))) is None:
                continue
            now = own.get(identifier)
            if not now and (identifier in excused or identifier in joined[owner]):
                continue  # it was committed, and replaced before it was published
            if now and commits.substance(now) == first.substance:
                continue
            # Withholding takes lines out of earlier corrections, and leaves their kinds and dates.
            is_redacted = any(correction.withheld for correction in own.values())
            if not (now and is_redacted and commits.title(now) == first.title):
                faults.append(stops.lost(first))
        return faults

    def _advice(self, stopped: list[str]) -> list[Fault]:
        """Warn of each published note that changed or failed where packages may be the cause."""
        failed = (self.composed.broken & {*self.checks.stored}) - {*self.composed.runs}
        faults = []
        for slug in (*stopped, *sorted(failed)):
            if note := self.series.notes.get(slug):
                from onrecord.record.history import origins

                faults += origins.advice(self.series.root, note, self.checks.cache, self._program)
        return faults
