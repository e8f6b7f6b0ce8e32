"""One page against its record: what needs a correction, and the files that bring it up to date."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from onrecord.compose.model import ComposedNote
from onrecord.document.nodes import Construct, Was
from onrecord.read.model import SERIES
from onrecord.record.history import inputs, numbering, origins, repairs
from onrecord.record.history.notices import Finding
from onrecord.record.history.present import Comparison, PresentPage
from onrecord.record.history.told import Told
from onrecord.record.model import ERRORS, CheckedRecord, Correction, Pending, Record, record_path
from onrecord.record.pictures import Embedded
from onrecord.record.storage import disk, feed_ids, writes
from onrecord.record.storage.disk import Writes
from onrecord.record.storage.opening import open_record
from onrecord.record.storage.stored_record import StoredRecord
from onrecord.record.verdict.model import Edits
from onrecord.support.faults import SeriesError
from onrecord.support.files import digest, read_text


class PageReview:
    """Sets one page against all that is stored for it. A note that is gone has no `current`."""

    def __init__(
        self,
        stored: StoredRecord,
        current: ComposedNote | None,
        plan: str,
        embedded: dict[str, Embedded],
    ) -> None:
        self.stored, self.slug, self.current, self.plan = stored, stored.slug, current, plan
        self.present = PresentPage(current, embedded, stored)
        has_results = current and (
            current.page.shown or any(one.marks for one in embedded.values())
        )
        self._inputs = (
            inputs.hashes(stored.series.root, current) if current and has_results else None
        )
        self._was_merged_early = repairs.repair(stored)
        self.has_new_version = False  # this build has made one, or told one again
        self.drops_mark: Callable[[Was], bool] = lambda _: False  # if it holds withheld text
        self._marked: list[tuple[Finding, Correction]] = []

    @cached_property
    def loose(self) -> numbering.Loose | None:
        """The corrections that must be told again, if there are any."""
        return numbering.find_loose(self.stored)

    @cached_property
    def record(self) -> Record:
        """The page's new record, as yet without the page itself."""
        old = self.stored.latest
        identifier = old.id if old else self._new_feed_id()
        if not self.current:
            assert old
            return Record(old.title, old.date, identifier, aliases=old.aliases)
        note, page, run = self.current
        return Record(
            title=page.title.text,
            date=note.date.date().isoformat(),
            id=identifier,
            aliases=note.aliases,
            silent=self.present.silent,
            data=run.listed if run else {},
            plan=self.plan,
        )

    def against(self, old: Record, is_to_be_told: bool = False) -> Comparison:
        """Compare the page with any record. For a notice, git is asked what that was made from."""
        now = self._inputs
        edits = inputs.edits_since(old, self.stored, now, is_to_be_told) if now else Edits()
        return self.present.against(old, edits, self.record)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """The page against each record of its latest version: on disk, and then the branch's."""
        if self.loose:
            return [self.against(self.loose.base, is_to_be_told=True)]
        stored = self.stored
        records = stored.records + [stored.on_branch] * (stored.on_branch not in stored.records)
        olds = [record for record in records if record]
        latest = [record for record in olds if record.version >= stored.version]
        return [self.against(old) for old in latest or olds[:1]]

    @cached_property
    def untold(self) -> list[Finding]:
        """The changes for which no correction gives a reason."""
        return next(filter(None, map(self._untold_in, self.comparisons)), [])

    def _untold_in(self, comparison: Comparison) -> list[Finding]:
        findings, version = comparison.findings, comparison.old.version
        if self.loose:
            told = Told(self.loose.corrections)
            return [finding for finding in findings if not told.gives_a_reason_for(finding)]
        # An early release let a record lag behind its corrections, or have one side of a merge.
        later = self.stored.corrections[max(0, version - 1 - self._was_merged_early) :]
        if version >= self.stored.version or not findings:
            return findings
        if any(correction.withheld for correction in later):
            return []
        told = Told(later)
        self._marked += [(finding, later[-1]) for finding in findings if told.has(finding)]
        return [finding for finding in findings if not told.has(finding)]

    @property
    def has_additions(self) -> bool:
        """Whether the page has results or pictures that its latest version lacks."""
        latest = (found for found in self.comparisons if found.old.version >= self.stored.version)
        return any(found.additions for found in latest)

    def mark_as_told(self, findings: list[Finding], correction: Correction) -> None:
        """Note that this build has made a version, which tells of these findings."""
        self.has_new_version = True
        self._marked += [(finding, correction) for finding in findings]

    def finish(self) -> tuple[CheckedRecord, Writes]:
        """The record as this build would leave it, and the files to write for that."""
        stored, untold, comparisons = self.stored, self.untold, self.comparisons
        self._mark()
        on_disk = [found for found in comparisons if found.old in stored.records]
        lacks = any(
            (found.verdict.added and not found.old.is_early) or (self.plan and not found.old.plan)
            for found in on_disk
        )
        page, marked = self.present.as_recorded()
        record = origins.with_versions(
            self.record._replace(version=stored.version, files=self.present.copies()),
            next(iter(stored.records), None),
            self.current.run if self.current else None,
            lacks,
        )
        page_hash = hashlib.sha256(page.encode()).hexdigest()
        checked = CheckedRecord(
            key=digest(record, page_hash, stored.corrections, [found.change for found in untold]),
            record=record._replace(plan=""),
            corrections=tuple(stored.corrections),
            pending=tuple(
                Pending(finding.change, finding.is_edit, finding.sources, finding.is_by_itself)
                for finding in untold
            ),
            has_only_new_data=any(found.edits.are_only_data for found in comparisons),
            is_behind=lacks or self.has_new_version,
            differs_from_branch=bool(untold) and not any(found.findings for found in on_disk),
            marked=marked,
        )
        beside = inputs.file_for(page, self._inputs) if self._inputs else {}
        whole = None if untold else record._replace(page=page)
        return checked, writes.of(stored, whole, self.present.file, beside)

    def _new_feed_id(self) -> str:
        assert self.current
        series, note = self.stored.series, self.current.note
        paths = map(record_path, disk.slugs(series.root)) if note.slug == SERIES else ()
        siblings = []
        for path in paths:
            with suppress(SeriesError, FileNotFoundError):  # which its own check will report
                siblings.append(open_record(read_text(series.root, path), path, series)[0].id)
        return feed_ids.for_new_page(series, note, siblings)

    def _mark(self) -> None:
        """Carry each mark to where its value now is, and add those of the corrections since."""
        corrections = self.stored.corrections
        for comparison in reversed(self.comparisons):
            for before, now in comparison.verdict.kept:
                now.was = before.was or now.was
            # So that no figure creeps by small steps.
            for before, now in comparison.verdict.settled:
                now.file = before.file
        for finding, correction in self._marked:
            is_marked = correction.kind in ERRORS and not correction.withheld
            for node, was in finding.spots:
                node.was = Was(correction.id, was) if is_marked else None
        if not self.has_new_version:
            return
        last = corrections[-1] if corrections else None
        for node in self.present.document.all(Construct):
            if node.was and self.drops_mark(node.was):
                node.was = None
            elif node.was and last and node.was.correction in last.joins:
                node.was = node.was._replace(correction=last.id)
