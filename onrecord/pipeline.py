"""The five steps in order: read, run, compose, record, publish."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from onrecord import git, kit
from onrecord.compose.model import Page
from onrecord.faults import Fault
from onrecord.files import digest
from onrecord.memo import Memo
from onrecord.publish import articles
from onrecord.publish.catalogue import Catalogue, template_files
from onrecord.read.model import SERIES, Note, Series
from onrecord.read.series import read_series
from onrecord.record import keeper
from onrecord.run.model import Run
from onrecord.run.runner import Runner, crossings

if TYPE_CHECKING:
    from onrecord.compose.page import Composer

CACHE = ".onrecord"


class Composed(NamedTuple):
    series: Series
    runs: dict[str, Run]
    pages: dict[str, Page]
    faults: list[Fault]
    broken: set[str]  # the notes that have an error

    @property
    def published(self) -> dict[str, Page]:
        notes = self.series.page_and_notes
        return {slug: page for slug, page in self.pages.items() if not notes[slug].draft}


class Checked(NamedTuple):
    keeping: keeper.Keeping
    catalogue: Catalogue

    @property
    def faults(self) -> list[Fault]:
        return [*self.keeping.faults, *self.catalogue.faults]


class Pipeline:
    """One command's use of a series. `program` is how its author calls onrecord."""

    def __init__(
        self,
        root: Path,
        program: str,
        say: Callable[[str], None],
        fresh: bool = False,
        read_only: bool = False,
    ) -> None:
        self.root, self.program = root, program
        self.memo = Memo(
            root / CACHE / "cache", kit.fingerprint(), read=not fresh, write=not read_only
        )
        self.runner = Runner(root, self.memo, say)
        self._composers: dict[str, Composer] = {}

    def compose(self, drafts: str, freeze: bool = False) -> Composed:
        """Read, run and compose. `drafts` says what to do with them: skip, warn or show."""
        self._composers.clear()
        if not self.memo.has_any():
            self.runner.warm()
        series, faults = read_series(self.root, self.memo)
        notes = [note for note in series.notes.values() if drafts != "skip" or not note.draft]
        composed = Composed(series, {}, {}, faults, set(series.unreadable))

        def gather(note: Note, found: tuple[Fault, ...]) -> None:
            if note.draft and drafts == "warn":  # no reader sees it, so it holds nothing up
                found = tuple(fault._replace(warning=True) for fault in found)
            faults.extend(found)
            if not all(fault.warning for fault in found):
                composed.broken.add(note.slug)

        def compose(note: Note) -> None:
            composed.pages[note.slug] = page = self._page(note, composed)
            gather(note, page.faults)

        # A note is composed while the scripts of others are still running, unless it quotes them.
        for note, run, found, _ in self.runner.run(
            notes, freeze, meanwhile=partial(self._prepare, series)
        ):
            gather(note, found)
            if run:
                composed.runs[note.slug] = run
            if note.quotes == ():
                compose(note)
        for note in (series.page, *notes):
            if note.slug not in composed.pages:
                compose(note)
        faults += crossings(composed.runs)
        faults.sort(key=lambda fault: fault.place.partition(":")[0])
        return composed

    def _prepare(self, series: Series, due: list[Note]) -> Iterator[None]:
        """Work that needs no results, in small steps, for while the scripts start."""
        from onrecord.publish import render

        templates = render.environment(template_files(self.root), self.memo)
        for name in (
            "note.html",
            "base.html",
            "parts/appendix.html",
            "parts/notices.html",
            "series.html",
        ):
            with suppress(Exception):  # a faulty template is reported when it is rendered
                templates.get_template(name)
            yield
        for note in due:
            self._compile(note, series)
            yield

    def _compile(self, note: Note, series: Series) -> "Composer":
        from onrecord.compose.page import Composer

        if note.slug not in self._composers:
            self._composers[note.slug] = Composer(note, series.page.literals, series.references)
        return self._composers[note.slug]

    def _page(self, note: Note, composed: Composed) -> Page:
        series, runs = composed.series, composed.runs
        wanted = [*series.notes, *series.unreadable] if note.quotes is None else note.quotes
        visible = [
            slug
            for slug in wanted
            if slug in series.unreadable
            or (slug in series.notes and (note.draft or not series.notes[slug].draft))
        ]
        # Where a script failed, its results are not reported a second time as unknown names.
        runnable = all(slug in runs for slug in visible) and (
            note.slug == SERIES or note.slug in runs
        )
        if not runnable:
            composed.broken.add(note.slug)
        others = {slug: runs[slug] for slug in visible if runnable}
        own = runs.get(note.slug)
        references = series.references if "@" in note.front + note.body.text else {}
        key = digest(
            note,
            runnable,
            own and own.digest,
            [(slug, run.digest) for slug, run in others.items()],
            series.page.literals,
            references,
        )

        def compose() -> Page:
            results = (own.results if own else "{}") if runnable else None
            composer = self._compile(note, series)
            del self._composers[note.slug]
            return composer.compose(
                key, results, {slug: run.results for slug, run in others.items()}
            )

        return self.memo.get(f"{note.slug}.page", key, compose)

    def check(
        self,
        composed: Composed,
        url: str | None = None,
        corrected: dict[str, str] | None = None,
        drafts: bool = False,
    ) -> Checked:
        """Compare the pages with their records, and list the site's files. Nothing is written."""
        series = composed.series
        repository, unchecked = (None, []) if series.settings.excerpt else git.find(self.root)
        sound = {
            slug: page for slug, page in composed.published.items() if slug not in composed.broken
        }
        keeping = keeper.keep(series, sound, self.memo, repository, self.program, corrected or {})
        keeping.faults.extend(unchecked)
        pages = composed.pages if drafts else composed.published
        gathered = articles.gather(
            series, composed.runs, pages, keeping.kept, self.memo, repository
        )
        return Checked(keeping, Catalogue(series, gathered, self.memo, url, composed.broken))
