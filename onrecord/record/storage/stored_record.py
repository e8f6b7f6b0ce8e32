"""All that is on record for one page: on disk, and on the publishing branch."""

import math
from functools import cached_property

from onrecord.compose.model import Page
from onrecord.read.model import Series
from onrecord.record.model import Correction, Record, correction_name, folder_of, record_path
from onrecord.record.storage import file_format
from onrecord.record.storage.disk import RecordFiles
from onrecord.record.storage.opening import open_record
from onrecord.record.storage.published import Published
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import read_text

MERGE_DEPTH = 4  # of the latest corrections, among which two sides of a merge are looked for


class StoredRecord:
    """A page's records and corrections, read from its own files and its former slugs'."""

    def __init__(
        self,
        series: Series,
        slug: str,
        files_by_slug: dict[str, RecordFiles],
        published: Published,
        page: Page | None,
    ) -> None:
        self._page = page
        self.series, self.slug, self.files_by_slug, self._published = (
            series,
            slug,
            files_by_slug,
            published,
        )
        self.paths: dict[str, str] = {}  # of the files in their folders, by name
        self.unwritten: dict[str, str] = {}  # files for its folder, by name
        self.records: list[Record] = []
        found: dict[str, Correction] = {}
        for files in files_by_slug.values():
            for path in (*files.corrections, *files.others):
                self.paths[path.rpartition("/")[2]] = path
            for path, text in files.record.items():
                record, held = open_record(text, path, series, page)
                self.records.append(record)
                found = {correction.id: correction for correction in held} | found
            for path, text in files.corrections.items():
                correction = file_format.load_correction(text, path)
                found[correction.id] = correction
        self.corrections = self._in_order(list(found.values()))

    def _in_order(self, corrections: list[Correction]) -> list[Correction]:
        """Sort corrections as they were published, so that no version's number ever changes."""
        order = {
            identifier: first.order
            for (slug, identifier), first in self._published.history.corrections.items()
            if slug in self.files_by_slug
        }

        def place(correction: Correction) -> tuple[float, int, str]:
            return (
                order.get(correction.id, math.inf) if correction.kept else 0,
                correction.replaces,
                correction.made,
            )

        return sorted(corrections, key=place)

    @cached_property
    def on_branch(self) -> Record | None:
        """The publishing branch's record, unless it is the one on disk."""
        branch = self._published
        for slug, files in self.files_by_slug.items():
            if (path := record_path(slug)) in branch.files:
                if branch.files[path] == branch.id_of(files.record.get(path, "")):
                    return None
                try:
                    return open_record(branch.read(path) or "", path, self.series, self._page)[0]
                except SeriesError:  # it was committed damaged, and the one on disk mends it
                    return None
        return None

    @property
    def latest(self) -> Record | None:
        """The record on disk, or else the branch's."""
        return self.records[0] if self.records else self.on_branch

    @property
    def is_merged(self) -> bool:
        """Whether two recent corrections replace one version, as when each was made on a branch."""
        replaced = [correction.replaces for correction in self.corrections[-MERGE_DEPTH:]]
        return len(set(replaced)) < len(replaced)

    def rewrite(self, position: int, correction: Correction) -> None:
        """Put a correction in place of one, or after the last."""
        self.corrections[position : position + 1] = [correction]
        self.unwritten[correction_name(correction)] = file_format.dump_correction(correction)

    def file(self, name: str) -> str:
        """A file of its folder, from the publishing branch if need be."""
        if text := self.unwritten.get(name):
            return text
        if name in self.paths:
            return read_text(self.series.root, self.paths[name])
        for slug in self.files_by_slug:
            if (text := self._published.read(f"{folder_of(slug)}/{name}")) is not None:
                return text
        cause = "the record needs this file, which is missing"
        fix = "Restore it from git. Commit that folder along with the record."
        raise SeriesError(Fault(f"{folder_of(self.slug)}/{name}", cause, fix))
