"""One page against its record: what needs a correction, and the files that bring it up to date."""

import hashlib
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from onrecord.compose.model import ComposedNote
from onrecord.document.nodes import Construct, Was
from onrecord.read.model import SERIES, Series
from onrecord.record.history import inputs, notices, origins
from onrecord.record.history.notices import Finding
from onrecord.record.history.present import PresentPage
from onrecord.record.history.told import Told
from onrecord.record.model import (
    ERRORS,
    CheckedRecord,
    Correction,
    Pending,
    Record,
    record_path,
)
from onrecord.record.pictures import Written
from onrecord.record.storage import disk, feed_ids, file_format, writes
from onrecord.record.storage.disk import RecordFiles, Writes
from onrecord.record.storage.opening import open_record
from onrecord.record.storage.published import Published
from onrecord.record.storage.stored_record import StoredRecord
from onrecord.record.verdict.model import Edits, Verdict
from onrecord.support.faults import SeriesError
from onrecord.support.files import digest, read_text


class Comparison(NamedTuple):
    """The present page against one record."""

    old: Record
    edits: Edits
    verdict: Verdict
    findings: list[Finding]
    added: int  # computed things that are new, and a plan


class PageReview:
    """Sets one page against all that is stored for it. A note that is gone has no `current`."""

    def __init__(
        self,
        series: Series,
        slug: str,
        current: ComposedNote | None,
        plan: str,
        pictures: dict[str, Written],
        files_by_slug: dict[str, RecordFiles],
        published: Published,
    ) -> None:
        self.slug, self.current, self.plan = slug, current, plan
        page = current.page if current else None
        self.stored = StoredRecord(series, slug, files_by_slug, published, page)
        self.present = PresentPage(page, pictures, self.stored.file)
        self.is_withholding = False
        self._told: dict[str, Told] = {}  # by each correction's id
        has_results = current and (current.page.shown or pictures)
        self._inputs = inputs.hashes(series.root, current) if current and has_results else None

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

    def against(self, old: Record) -> Comparison:
        """Compare the page with any record."""
        edits = inputs.edits_since(old, self.stored, self._inputs) if self._inputs else Edits()
        verdict = self.present.against(old, edits)
        found = notices.findings(verdict, old, self.record) if self.current else []
        return Comparison(
            old, edits, verdict, found, verdict.added + bool(self.plan and not old.plan)
        )

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """The page against each record on disk, and then against the branch's if that differs."""
        return [self.against(old) for old in (*self.stored.records, self.stored.on_branch) if old]

    def uncorrected_changes(self) -> tuple[list[Finding], Record | None]:
        """The changes that need a correction, and the record that shows what readers had."""
        theirs, on_disk, on_branch = self.stored.on_branch, list[Finding](), list[Finding]()
        for old, _, _, findings, _ in self.comparisons:
            untold = [
                finding for finding in findings if not self._correction_covering(finding, old)
            ]
            (on_branch if old is theirs else on_disk).extend(untold)
        # Where the record on disk has itself been changed, readers had the branch's.
        is_only_on_branch = _substance(on_branch) - _substance(on_disk)
        if theirs and is_only_on_branch:
            is_up_to_date = theirs.version > len(self.stored.corrections)
            if is_up_to_date or not on_disk:
                return on_branch, theirs
        return on_disk, self.stored.latest

    def finish(self) -> tuple[CheckedRecord, Writes]:
        """The record as this build would leave it, and the files to write for that."""
        stored, (untold, before) = self.stored, self.uncorrected_changes()
        self._mark()
        on_disk = [found for found in self.comparisons if found.old is not stored.on_branch]
        has_news = any(found.added for found in on_disk)
        record = origins.with_versions(
            self.record._replace(version=len(stored.corrections) + 1),
            next(iter(stored.records), None),
            self.current.run if self.current else None,
            has_news,
        )
        page, marked = self.present.as_recorded()
        text = file_format.dump_record(record._replace(page=page))
        changes = [finding.change for finding in untold]
        checked = CheckedRecord(
            key=digest(hashlib.sha256(text.encode()).hexdigest(), stored.corrections, changes),
            record=record._replace(plan=""),
            corrections=tuple(stored.corrections),
            pending=tuple(
                Pending(finding.change, finding.is_edit, finding.sources, finding.is_by_itself)
                for finding in untold
            ),
            has_only_new_data=any(found.edits.are_only_data for found in on_disk),
            is_behind=has_news,
            differs_from_branch=bool(untold) and before is stored.on_branch,
            marked=marked,
        )
        beside = inputs.file_for(page, self._inputs) if self._inputs else {}
        return checked, writes.of(
            stored, self.present.figure_files, beside, None if untold else text
        )

    def _new_feed_id(self) -> str:
        assert self.current
        series, note = self.stored.series, self.current.note
        paths = map(record_path, disk.slugs(series.root)) if note.slug == SERIES else ()
        siblings = []
        for path in paths:
            with suppress(SeriesError, FileNotFoundError):  # which its own check will report
                siblings.append(open_record(read_text(series.root, path), path, series)[0].id)
        return feed_ids.for_new_page(series, note, siblings)

    def _correction_covering(self, finding: Finding, old: Record) -> Correction | None:
        """The latest correction that told of a change, if all of it has been told.

        That is so where a record has yet to take in some corrections.
        """
        corrections, is_branchs = self.stored.corrections, old is self.stored.on_branch
        if old.version > len(corrections):
            return None
        # After a merge, the record on disk may be one side's, and lack the other's correction.
        earliest = old.version - 1 if self.stored.is_merged and not is_branchs else old.version
        later = [correction for correction in corrections if correction.replaces >= earliest]
        may_end_elsewhere = is_branchs or finding.change.kind in ("table", "figure")
        untold, covering = set(finding.change.all_facts), None
        for correction in reversed(later):
            if correction.id not in self._told:
                self._told[correction.id] = Told(correction)
            if facts := {
                fact for fact in untold if self._told[correction.id].has(fact, may_end_elsewhere)
            }:
                untold, covering = untold - facts, covering or correction
        if untold:
            return next((correction for correction in later if correction.withheld), None)
        return covering

    def _mark(self) -> None:
        """Carry each mark to where its value now is, and add those of the corrections since."""
        for old, _, verdict, findings, _ in reversed(self.comparisons):
            for before, now in verdict.kept:
                now.was = before.was or now.was
            for before, now in verdict.settled:  # so that a figure cannot creep by small steps
                now.file = before.file
            for finding in findings:
                if correction := self._correction_covering(finding, old):
                    is_marked = correction.kind in ERRORS and not correction.withheld
                    for node, was in finding.spots:
                        node.was = Was(correction.id, was) if is_marked else None
        if self.is_withholding:
            for node in self.present.document.all(Construct):
                node.was = None


def _substance(findings: list[Finding]) -> set[tuple[str | None, ...]]:
    return {fact[1:] for finding in findings for fact in finding.change.all_facts}
