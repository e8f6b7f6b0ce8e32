"""Bringing every record up to date with its page, or finding why it may not be."""

import datetime
import os
from contextlib import suppress
from typing import TYPE_CHECKING

from onrecord.compose.series import Composed
from onrecord.read.model import SERIES
from onrecord.record import files, published, stops
from onrecord.record.files import Shelf, Writes
from onrecord.record.model import CheckedRecord, Request, folder_of, record_path
from onrecord.support import git
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault, SeriesError, nearest
from onrecord.support.files import digest, read_text

if TYPE_CHECKING:
    from onrecord.record.review import Review

FORESEEN = "This correction is pending. Your reason will stand here."


class RecordCheck:
    """Every page against its record, and against the publishing branch's. Nothing is written."""

    def __init__(
        self, composed: Composed, cache: Cache, program: str, request: Request | None
    ) -> None:
        self.composed, self.series, self._cache = composed, (series := composed.series), cache
        self.repository, self.faults = (
            (None, []) if series.settings.excerpt else git.find(series.root)
        )
        self.published = published.find(self.repository, series.settings.branch, cache)
        self.pages = {
            slug: page for slug, page in composed.published.items() if slug not in composed.broken
        }
        self.checked: dict[str, CheckedRecord] = {}  # also for retracted notes that have no page
        self.writes: dict[str, Writes] = {}
        self.corrected: list[str] = []
        self.vanished: list[Fault] = []  # those that a retraction answers
        self._stored = files.slugs(series.root)
        notes = (note for note in series.page_and_notes.values() if not note.draft)
        self._owners = {slug: note.slug for note in notes for slug in (*note.aliases, note.slug)}
        gone = (
            [] if series.unreadable else [slug for slug in self._stored if slug not in self._owners]
        )
        if request and not composed.broken:
            self._correct(request, gone)
        for slug in sorted({*self.pages, *gone} - {*self.checked}):
            try:
                self._check(slug)
            except SeriesError as error:
                self.faults += error.faults
        for slug in (each for each in gone if each in self.checked):
            self._owners = dict.fromkeys(self.checked[slug].record.aliases, slug) | self._owners
            if not any(each.kind == "retraction" for each in self.checked[slug].corrections):
                self.vanished.append(stops.vanished(slug, program, is_draft=slug in series.notes))
        self.faults += self.vanished + self._lost()
        stopped = [slug for slug, each in self.checked.items() if each.pending]
        failed = [
            each for each in composed.broken if each in self._stored and each not in composed.runs
        ]
        for slug in (each for each in (*stopped, *failed) if each in series.notes):
            from onrecord.record import origins

            self.faults += origins.advice(series.root, series.notes[slug], cache, program)
        self.pending = [
            stops.changed(
                series.page_and_notes[slug], self.pages[slug], self.checked[slug], program, stopped
            )
            for slug in stopped
        ]

    def shelves(self, slug: str) -> dict[str, Shelf]:
        note = self.series.page_and_notes.get(slug) if slug in self.pages else None
        return {
            each: files.read(self.series.root, each, self._stored.get(each, []))
            for each in (slug, *(note.aliases if note else ()))
        }

    def plan(self, slug: str) -> str:
        path = f"analysis/{slug}/plan.md"
        return (
            read_text(self.series.root, path)
            if os.path.isfile(f"{self.series.root}/{path}")
            else ""
        )

    def review(self, slug: str, shelves: dict[str, Shelf] | None = None) -> "Review":
        from onrecord.record.review import Review

        page, shelves = self.pages.get(slug), shelves or self.shelves(slug)
        if page is None and not shelves[slug].record:
            fix = f"Restore it: git checkout HEAD -- {record_path(slug)}"
            raise SeriesError(
                Fault(record_path(slug), "this is missing, though its folder is there", fix)
            )
        return Review(
            self.series,
            slug,
            page and self.series.page_and_notes[slug],
            page,
            self.plan(slug),
            shelves,
            self.published,
            self.composed.runs.get(slug) if page else None,
        )

    def _key(self, slug: str, shelves: dict[str, Shelf]) -> str:
        """The branch's record counts only where it is not the one on disk."""
        branch = self.published
        theirs = [
            branch.files.get(record_path(each))
            for each, shelf in shelves.items()
            if not branch.has(record_path(each), "".join(shelf.record.values()))
        ]
        order = [
            branch.history.corrections.get((each, path.rpartition("/")[2].partition(".")[0]))
            for each, shelf in shelves.items()
            for path in shelf.corrections
        ]
        return digest(
            slug in self.pages and self.pages[slug].key,
            self.plan(slug),
            (run := self.composed.runs.get(slug)) and (run.code, run.listed),
            shelves,
            list(filter(None, theirs)),
            order,
        )

    def _check(self, slug: str) -> None:
        shelves, cache = self.shelves(slug), self._cache
        key = self._key(slug, shelves)
        if (
            found := cache.load(f"{slug}.unwritten", key) or cache.load(f"{slug}.record", key)
        ) is None:
            found = checked, writes = self.review(slug, shelves).finish()
            if (run := self.composed.runs.get(slug)) and not checked.pending:
                from onrecord.record import origins

                origins.remember(cache, slug, run)
            cache.hold(f"{slug}.unwritten", found, key)
            # This is what the next build will find, once those are written.
            after = self._key(slug, _after(shelves, slug, writes))
            cache.store(f"{slug}.record", (checked._replace(is_behind=False), {}), after)
        self.checked[slug] = found[0]
        self.writes |= {slug: found[1]} if found[1] else {}

    def file(self, slug: str, name: str) -> str:
        """A file of a record's folder, as this build would leave it."""
        path = f"{folder_of(slug)}/{name}"
        if text := self.writes.get(slug, {}).get(path):
            return text
        is_there = os.path.exists(f"{self.series.root}/{path}")
        return read_text(self.series.root, path) if is_there else self.review(slug).stored(name)

    def text(self, slug: str) -> str:
        """The record itself, likewise."""
        path = record_path(slug)
        return self.writes.get(slug, {}).get(path) or "".join(
            self.shelves(slug)[slug].record.values()
        )

    def _correct(self, request: Request, gone: list[str]) -> None:
        from onrecord.record.correct import correct

        slug = request.slug
        if slug not in (*self.pages, *gone):
            source = f"content/{slug}.md"
            if slug in self.series.notes:
                raise SeriesError(
                    Fault(source, "a draft has no readers to correct it for", "Just edit it.")
                )
            raise SeriesError(
                Fault(source, f"there is no note '{slug}'", nearest(slug, self.pages))
            )
        quoting = []
        for other in (each for each in self.pages if each != slug):
            quotes = self.series.page_and_notes[other].quotes
            with suppress(SeriesError):  # which its own check will report
                if (
                    quotes != ()
                    or (other == SERIES or slug not in self.pages)
                    or f"{slug}/" in "".join(self.shelves(other)[other].record.values())
                ):
                    quoting.append(self.review(other))
        for review in correct(self.review(slug), quoting, request):
            self.checked[review.slug], self.writes[review.slug] = review.finish()
            self.corrected.append(review.slug)

    def foresee(self) -> None:
        """For the preview: give each page the correction that it would need."""
        today = datetime.date.today().isoformat()
        for slug in sorted(self.checked, key=lambda each: each == SERIES):
            if pending := self.checked[slug].pending:
                kind = "edit" if all(each.is_edit for each in pending) else "correction"
                with suppress(SeriesError):
                    self._correct(Request(slug, today, kind, FORESEEN, made=today), [])

    def _lost(self) -> list[Fault]:
        history, faults = self.published.history, []
        present = {
            self._owners.get(slug, slug)
            for slug in self._stored
            if os.path.exists(f"{self.series.root}/{record_path(slug)}")
        }
        for slug, commit in history.records.items():
            if self._owners.get(slug, slug) not in present and not self.series.unreadable:
                faults.append(stops.missing(slug, commit, has_note=slug in self._owners))
        has = {
            slug: {each.id: each for each in checked.corrections}
            for slug, checked in self.checked.items()
        }
        for (slug, name), first in history.corrections.items():
            if (own := has.get(self._owners.get(slug, slug))) is None:
                continue
            now = own.get(name)
            is_redacted = (
                now
                and f"{now.kind} of {now.date}" == first.title
                and any(each.withheld for each in own.values())
            )
            if not now or not (is_redacted or published.substance(now) == first.substance):
                faults.append(stops.lost(first))
        return faults

    def all_writes(self, slugs: list[str] | None = None) -> Writes:
        """The corrected note goes last, so that after a kill the same command ends the job."""
        order = sorted(
            self.writes if slugs is None else slugs, key=lambda slug: [slug] == self.corrected[-1:]
        )
        return {path: text for slug in order for path, text in self.writes[slug].items()}


def _after(shelves: dict[str, Shelf], slug: str, writes: Writes) -> dict[str, Shelf]:
    if not writes:
        return shelves
    own = shelves[slug]
    texts = {
        path: text
        for path, text in sorted(
            (own.record | own.corrections | dict.fromkeys(own.others, "") | writes).items()
        )
        if text is not None
    }
    record = {path: text for path, text in texts.items() if path == record_path(slug)}
    corrections = {path: text for path, text in texts.items() if path.endswith(".correction.yaml")}
    others = tuple(path for path in texts if path not in record and path not in corrections)
    return dict.fromkeys(shelves, Shelf({}, {}, ())) | {slug: Shelf(record, corrections, others)}
