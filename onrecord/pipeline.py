"""The five steps in order: read, run, compose, record, publish."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from onrecord import git, kit
from onrecord.compose.model import Page
from onrecord.faults import Fault
from onrecord.files import digest
from onrecord.memo import Memo
from onrecord.publish import articles
from onrecord.publish.catalogue import Catalogue
from onrecord.read.model import SERIES, Note, Series
from onrecord.read.series import read_series
from onrecord.record import keeper
from onrecord.run.model import Run
from onrecord.run.runner import Runner, crossings

CACHE = ".onrecord"


class Composed(NamedTuple):
    series: Series
    runs: dict[str, Run]
    pages: dict[str, Page]
    faults: list[Fault]
    broken: set[str]  # the notes that have an error

    @property
    def published(self) -> dict[str, Page]:
        notes = {SERIES: self.series.page} | self.series.notes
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

    def compose(self, drafts: str, freeze: bool = False) -> Composed:
        """Read, run and compose. `drafts` says what to do with them: skip, warn or show."""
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
        for note, run, found, _ in self.runner.run(notes, freeze, meanwhile=self._load_composer):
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

    def _load_composer(self) -> None:
        """Use the time that the warm parent takes to start."""
        import onrecord.compose.page  # noqa: F401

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
            from onrecord.compose.page import compose

            results = (own.results if own else "{}") if runnable else None
            quoted = {slug: run.results for slug, run in others.items()}
            return compose(key, note, results, quoted, series.page.literals, references)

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
        repository = None if series.settings.excerpt else git.find(self.root)
        sound = {
            slug: page for slug, page in composed.published.items() if slug not in composed.broken
        }
        keeping = keeper.keep(series, sound, self.memo, repository, self.program, corrected or {})
        pages = composed.pages if drafts else composed.published
        gathered = articles.gather(
            series, composed.runs, pages, keeping.kept, self.memo, repository
        )
        return Checked(keeping, Catalogue(series, gathered, self.memo, url, composed.broken))
