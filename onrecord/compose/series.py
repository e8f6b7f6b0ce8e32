"""Composing every page of a series, each as soon as the results that it shows are ready."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from onrecord.compose.model import Page
from onrecord.read.model import SERIES, Note, Series
from onrecord.run.model import Run
from onrecord.run.runner import Finished, crossings
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault
from onrecord.support.files import digest

if TYPE_CHECKING:
    from onrecord.compose.page import Composer

Runs = Callable[[Callable[[Note], object]], Iterable[Finished]]


class Composed:
    """A series' runs and pages. With `lenient`, a draft's faults are only warnings."""

    def __init__(self, series: Series, runs: Runs, cache: Cache, lenient: bool) -> None:
        self.series, self._cache, self._lenient = series, cache, lenient
        self.runs: dict[str, Run] = {}
        self.pages: dict[str, Page] = {}
        self.faults: list[Fault] = []
        self.broken = set(series.unreadable)  # the notes that have an error
        self._composers: dict[str, Composer] = {}
        quoting = [series.page]
        for note, run, faults, _ in runs(self._composer):
            self._add_faults(note, faults)
            self.runs |= {note.slug: run} if run else {}
            self._compose(note) if note.quotes == () else quoting.append(note)
        for note in quoting:
            self._compose(note)
        self.faults += crossings(self.runs)

    @property
    def published(self) -> dict[str, Page]:
        notes = self.series.page_and_notes
        return {slug: page for slug, page in self.pages.items() if not notes[slug].draft}

    def _add_faults(self, note: Note, faults: tuple[Fault, ...]) -> None:
        if note.draft and self._lenient:
            faults = tuple(fault._replace(warning=True) for fault in faults)
        self.faults += faults
        if not all(fault.warning for fault in faults):
            self.broken.add(note.slug)

    def _composer(self, note: Note) -> "Composer":
        from onrecord.compose.page import Composer

        if note.slug not in self._composers:
            series = self.series
            self._composers[note.slug] = Composer(note, series.page.literals, series.references)
        return self._composers[note.slug]

    def _compose(self, note: Note) -> None:
        series, runs = self.series, self.runs
        visible = (
            {slug for slug, each in series.notes.items() if note.draft or not each.draft}
            if note.quotes != ()
            else set()
        )
        quoted = [
            slug
            for slug in (
                [*series.notes, *series.unreadable] if note.quotes is None else note.quotes
            )
            if slug in visible or slug in series.unreadable
        ]
        # Where a script failed, its results are not reported a second time as unknown names.
        runnable = all(slug in runs for slug in (note.slug, *quoted) if slug != SERIES)
        self.broken |= set() if runnable else {note.slug}
        own, others = runs.get(note.slug), {slug: runs[slug] for slug in quoted if runnable}
        key = digest(
            [note.source, note.digest, runnable, own and own.digest, series.page.literals],
            {slug: run.digest for slug, run in others.items()},
            series.references_key * ("@" in note.front + note.body.text),
        )

        def compose() -> Page:
            results = (own.results if own else "{}") if runnable else None
            return self._composer(note).compose(
                key, results, {slug: run.results for slug, run in others.items()}
            )

        self.pages[note.slug] = page = self._cache.get(f"{note.slug}.page", key, compose)
        self._composers.pop(note.slug, None)
        self._add_faults(note, page.faults)
