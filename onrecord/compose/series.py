"""Composing every page of a series, each as soon as the results that it shows are ready."""

import gc
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from onrecord.compose.model import ComposedNote, Page, Past
from onrecord.read.model import SERIES, Note, Series
from onrecord.run.model import Run
from onrecord.run.runner import Finished, crossings
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault
from onrecord.support.files import digest

if TYPE_CHECKING:
    from onrecord.compose.page import Composer

MOST_COMPILED_AHEAD = 150  # notes, which take about as long as pandas does to load
VERSION_CALL = re.compile(r"\.\s*version\s*\(")
LARGE_PAGE = 3_000_000  # bytes


class Composed:
    """A series' runs and pages. With `lenient`, a draft's faults are only warnings."""

    def __init__(self, series: Series, cache: Cache, past: Past, lenient: bool) -> None:
        self._past = past
        self.series, self._cache, self._lenient = series, cache, lenient
        self.runs: dict[str, Run] = {}
        self.pages: dict[str, Page] = {}  # with drafts, and with those that have errors
        self.sound: dict[str, ComposedNote] = {}  # without either
        self.faults: list[Fault] = []
        self.broken = set(series.unreadable)  # the notes that have an error
        self._composers: dict[str, Composer] = {}
        self._has_composed = False

    @property
    def published(self) -> dict[str, Page]:
        """The pages that are not drafts."""
        notes = self.series.page_and_notes
        return {slug: page for slug, page in self.pages.items() if not notes[slug].draft}

    def each(self, runs: Iterable[Finished], due: list[Note]) -> Iterator[ComposedNote]:
        """Compose each note as its run ends, and last those that quote others. Give the sound ones.

        The notes whose scripts are `due` are compiled first, while a core would else be idle.
        """
        self._composers = {note.slug: self._composer(note) for note in due[:MOST_COMPILED_AHEAD]}
        quoting = [self.series.page]
        for note, run, faults, _ in runs:
            self._add_faults(note, faults)
            if run:
                self.runs[note.slug] = run
            if note.quotes == ():
                yield from self._compose(note)
            else:
                quoting.append(note)
        for note in quoting:
            yield from self._compose(note)
        self.faults += crossings(self.runs)

    def _composer(self, note: Note) -> Composer:
        from onrecord.compose.page import Composer

        return Composer(note, self.series.page.literals, self.series.references)

    def _add_faults(self, note: Note, faults: tuple[Fault, ...]) -> None:
        if note.draft and self._lenient:
            faults = tuple(fault._replace(warning=True) for fault in faults)
        self.faults += faults
        if not all(fault.warning for fault in faults):
            self.broken.add(note.slug)

    def _quoted(self, note: Note) -> list[str]:
        """The notes whose results it may read. Only a draft may read a draft's."""
        notes, unreadable = self.series.notes, self.series.unreadable
        return [
            slug
            for slug in ([*notes, *unreadable] if note.quotes is None else note.quotes)
            if slug in unreadable or (slug in notes and (note.draft or not notes[slug].draft))
        ]

    def _compose(self, note: Note) -> Iterator[ComposedNote]:
        series, quoted, own = self.series, self._quoted(note), self.runs.get(note.slug)
        # Where a script failed, its results are not reported a second time as unknown names.
        has_results = all(slug in self.runs for slug in (note.slug, *quoted) if slug != SERIES)
        others = {slug: self.runs[slug] for slug in quoted} if has_results else {}
        may_cite = "@" in note.front or "@" in note.body.text
        quotes_a_version = quoted and VERSION_CALL.search(note.front + note.body.text)
        key = digest(
            quotes_a_version and [self._past.key(slug) for slug in quoted],
            [note.source, note.digest, has_results, own and own.digest, series.page.literals],
            {slug: run.digest for slug, run in others.items()},
            may_cite and series.references_key,
        )

        def compose() -> Page:
            if self._has_composed:
                gc.collect(0)  # the last page's trees, which is quickest while they are fresh
            self._has_composed = True
            results = own.results if own else "{}"
            quotable = {slug: run.results for slug, run in others.items()}
            composer = self._composers.pop(note.slug, None) or self._composer(note)
            page = composer.compose(key, results if has_results else None, quotable, self._past)
            del composer
            if len(page.body.html.data) > LARGE_PAGE:
                gc.collect()  # its tree is full of cycles, and many times its size
            return page

        self.pages[note.slug] = page = self._cache.get(f"{note.slug}.page", key, compose)
        self._add_faults(note, page.faults)
        if not has_results:
            self.broken.add(note.slug)
        if not note.draft and note.slug not in self.broken:
            self.sound[note.slug] = ComposedNote(note, page, own)
            yield self.sound[note.slug]
