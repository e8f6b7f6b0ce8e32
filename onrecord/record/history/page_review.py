"""One page against its record: what has changed untold, and the files that bring it up to date."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from onrecord.compose.model import ComposedNote
from onrecord.document.nodes import Construct, Was
from onrecord.read.model import SERIES, Series
from onrecord.record.history import origins
from onrecord.record.history.present import PresentPage
from onrecord.record.model import ERRORS, CheckedRecord, Correction, Pending, Record, record_path
from onrecord.record.storage import disk, feed_ids, file_format, writes
from onrecord.record.storage.disk import Shelf, Writes
from onrecord.record.storage.opening import open_record
from onrecord.record.storage.published import Published
from onrecord.record.storage.stored_record import StoredRecord
from onrecord.record.verdict.findings import Comparison, Finding
from onrecord.support.faults import SeriesError
from onrecord.support.files import digest, read_text
from onrecord.support.tree import Element


class Review:
    """Sets one page against all that is stored for it. A note that is gone has no `current`."""

    def __init__(
        self,
        series: Series,
        slug: str,
        current: ComposedNote | None,
        plan: str,
        shelves: dict[str, Shelf],
        published: Published,
    ) -> None:
        self.slug, self.current, self.plan = slug, current, plan
        page = current.page if current else None
        self.stored = StoredRecord(series, slug, shelves, published, page)
        self.present = PresentPage(page, self.stored.file)
        self.is_withholding = False

    @cached_property
    def record(self) -> Record:
        """The page's new record, as yet without the page itself."""
        old = self.stored.latest
        identifier = old.id if old else self._new_feed_id()
        if not self.current:
            assert old
            return old._replace(id=identifier, plan="", silent=(), page="")
        note, page, _ = self.current
        return Record(
            title=page.title.text,
            date=note.date.date().isoformat(),
            id=identifier,
            aliases=note.aliases,
            silent=self.present.silent,
            plan=self.plan,
        )

    @cached_property
    def comparisons(self) -> list[tuple[Record, Comparison]]:
        """The page against each record on disk, and then against the branch's if that differs."""
        olds = (*self.stored.records, self.stored.on_branch)
        return [(old, self.present.against(old, self.record)) for old in olds if old]

    def untold(self) -> tuple[list[Finding], Record | None]:
        """The changes that need a correction, and the record that shows what readers had."""
        theirs, on_disk, on_branch = self.stored.on_branch, list[Finding](), list[Finding]()
        for old, result in self.comparisons:
            findings = [each for each in result.ranked() if not self._told_by(each, old)]
            (on_branch if old is theirs else on_disk).extend(findings)
        # Where the record on disk has itself been changed, readers had the branch's.
        is_only_on_branch = _substance(on_branch) - _substance(on_disk)
        if theirs and is_only_on_branch:
            is_up_to_date = theirs.version > len(self.stored.corrections)
            if is_up_to_date or not on_disk:
                return on_branch, theirs
        return on_disk, self.stored.latest

    def finish(self) -> tuple[CheckedRecord, Writes]:
        """The record as this build would leave it, and the files to write for that."""
        stored, (untold, before) = self.stored, self.untold()
        self._mark()
        has_news = any(
            found.added for old, found in self.comparisons if old is not stored.on_branch
        )
        record = origins.with_versions(
            self.record._replace(version=len(stored.corrections) + 1),
            next(iter(stored.records), None),
            self.current.run if self.current else None,
            has_news,
        )
        page, marked = self.present.as_recorded()
        text = file_format.dump_record(record._replace(page=page))
        changes = [each.change for each in untold]
        checked = CheckedRecord(
            key=digest(hashlib.sha256(text.encode()).hexdigest(), stored.corrections, changes),
            record=record._replace(plan=""),
            corrections=tuple(stored.corrections),
            pending=tuple(Pending(each.change, each.is_edit, each.sources) for each in untold),
            is_behind=has_news,
            differs_from_branch=bool(untold) and before is stored.on_branch,
            marked=marked,
        )
        return checked, writes.of(stored, self.present.figure_files, None if untold else text)

    def _new_feed_id(self) -> str:
        assert self.current
        series, note = self.stored.series, self.current.note
        paths = map(record_path, disk.slugs(series.root)) if note.slug == SERIES else ()
        siblings = []
        for path in paths:
            with suppress(SeriesError, FileNotFoundError):  # which its own check will report
                siblings.append(open_record(read_text(series.root, path), path, series)[0].id)
        return feed_ids.for_new_page(series, note, siblings)

    def _told_by(self, finding: Finding, old: Record) -> Correction | None:
        """The correction that told of a change, which the record has yet to take in."""
        corrections, is_branchs = self.stored.corrections, old is self.stored.on_branch
        if old.version > len(corrections):
            return None
        # After a merge, the record on disk may be one side's, and lack the other's correction.
        earliest = old.version - 1 if self.stored.is_merged and not is_branchs else old.version
        later = [each for each in corrections if each.replaces >= earliest]
        change = finding.change
        may_end_elsewhere = is_branchs or change.kind in ("table", "figure")
        for correction in reversed(later):
            for told in correction.changes:
                same_name = change.name and told.name == change.name
                same_start = change.old is not None and told.old == change.old
                if (same_name or same_start) and (may_end_elsewhere or told.new == change.new):
                    return correction
        return next((each for each in later if each.withheld), None)

    def _mark(self) -> None:
        """Carry each mark to where its value now is, and add those of the corrections since."""
        for old, result in reversed(self.comparisons):
            for before, now in result.kept:
                if isinstance(before, Construct) and isinstance(now, Construct) and before.was:
                    now.was = before.was
            for finding in result.findings:
                if told_by := self._told_by(finding, old):
                    _leave_marks(told_by, finding.spots)
        if self.is_withholding:
            for node in self.present.document.all(Construct):
                node.was = None


def _substance(findings: list[Finding]) -> set[tuple[str | None, ...]]:
    return {(each.change.kind, each.change.old, each.change.new) for each in findings}


def _leave_marks(correction: Correction, spots: Iterable[tuple[Element, str]]) -> None:
    for element, was in spots:
        if isinstance(element, Construct):
            is_marked = correction.kind in ERRORS and not correction.withheld
            element.was = Was(correction.id, was) if is_marked else None
