"""The five steps in order: read, run, compose, record, publish."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from onrecord.compose.series import Composed
from onrecord.publish.catalogue import Catalogue
from onrecord.read.series import read_series
from onrecord.record.model import Request
from onrecord.record.past import RecordedPast
from onrecord.record.series_check import SeriesCheck
from onrecord.run.runner import Runner
from onrecord.support import kit
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault

CACHE = ".onrecord"
Purpose = Literal["build", "locked", "check", "diff", "preview"]


class Built(NamedTuple):
    """All that a build would write."""

    composed: Composed
    records: SeriesCheck
    site: Catalogue
    faults: list[Fault]  # apart from the corrections that are pending


class Pipeline:
    """One command's use of a series. `program` is how its author calls onrecord."""

    def __init__(
        self, root: Path, program: str, say: Callable[[str], None], purpose: Purpose, fresh: bool
    ) -> None:
        self.root, self.program, self.purpose = root, program, purpose
        writes = purpose in ("build", "locked", "preview")
        memo = Cache(root / CACHE / "cache", "", write=writes)
        self.cache = Cache(root / CACHE / "cache", kit.fingerprint(memo), not fresh, writes)
        kind = Runner
        if purpose == "preview":
            from onrecord.run.background import Background as kind
        self.runner = kind(root, self.cache, say)

    def build(self, url: str | None = None, correction: Request | None = None) -> Built:
        """Take the five steps. Nothing is written but the cache and frozen results."""
        cache, purpose = self.cache, self.purpose
        series, faults = read_series(self.root, cache)
        has_drafts = purpose in ("build", "preview")
        notes = [note for note in series.notes.values() if has_drafts or not note.draft]
        runs = self.runner.run(notes, freeze=purpose == "build")
        composed = Composed(series, cache, RecordedPast(series, cache), lenient=purpose == "build")
        pages = composed.each(runs, self.runner.due)
        records = SeriesCheck(composed, pages, cache, self.program, correction)
        if purpose == "preview":
            records.foresee()
        site = Catalogue(composed, records, cache, url, drafts=purpose == "preview")
        faults = sorted(faults + composed.faults, key=lambda fault: fault.place.partition(":")[0])
        return Built(composed, records, site, faults + records.faults + site.faults)
