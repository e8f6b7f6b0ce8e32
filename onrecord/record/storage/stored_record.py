"""All that is on record for one page: on disk, and on the publishing branch."""

import math
from collections.abc import Iterable
from functools import cached_property

from onrecord.compose.model import Page
from onrecord.read.model import Series
from onrecord.record.model import (
    Correction,
    Record,
    correction_name,
    folder_of,
    record_path,
    version_name,
)
from onrecord.record.storage import disk, file_format
from onrecord.record.storage.disk import RecordFiles
from onrecord.record.storage.opening import open_record
from onrecord.record.storage.published import Published
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import decode, digest


class StoredRecord:
    """A page's records and corrections, read from its own files and its former slugs'.

    The corrections are in the order of their versions. Changes to it are not written here.
    """

    def __init__(
        self,
        series: Series,
        slug: str,
        files_by_slug: dict[str, RecordFiles],
        published: Published,
        page: Page | None,
    ) -> None:
        self.series, self.slug, self.files_by_slug, self._page = series, slug, files_by_slug, page
        self._texts = {
            name: "".join(files.record.values()) for name, files in files_by_slug.items()
        }
        self.published = published.deployed(self._texts)
        self.paths: dict[str, str] = {}  # of the files in their folders, by name
        self.unwritten: dict[str, str] = {}  # files for its folder, by name
        self.restored: dict[str, bytes] = {}  # pictures for it, which only git had
        self.unseen: list[str] = []  # the ids of the dropped corrections that git has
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
        self._on_branch = self.published.correction_ids(files_by_slug)
        self.corrections = self._in_order(self._standing(found)) if found else []

    def is_final(self, correction: Correction) -> bool:
        """Whether readers have a correction, or may have had it from an earlier release."""
        return correction.is_early or correction.id in self._on_branch

    def _standing(self, found: dict[str, Correction]) -> list[Correction]:
        """Leave out those that others took the place of, unless they were published after all."""
        joined = {identifier for correction in found.values() for identifier in correction.joins}
        for identifier in (joined & self._on_branch) - found.keys():
            name = f"{identifier}.correction.yaml"
            found[identifier] = file_format.load_correction(self.file(name), name)
        gone = (joined | disk.unseen(self.series.root)) - self._on_branch
        return [correction for correction in found.values() if correction.id not in gone]

    def _in_order(self, corrections: list[Correction]) -> list[Correction]:
        """Sort corrections by the numbers that they store, the published ones first."""
        final = sorted(filter(self.is_final, corrections), key=_as_made)
        if len({correction.replaces for correction in final}) < len(final):
            final.sort(key=self._when_committed)  # an early release merged them
        others = (correction for correction in corrections if not self.is_final(correction))
        return final + sorted(others, key=_as_made)

    def _when_committed(self, correction: Correction) -> float:
        history = self.published.history.corrections
        keys = ((slug, correction.id) for slug in self.files_by_slug)
        orders = (history[key].order for key in keys if key in history)
        return min(orders, default=math.inf) if correction.kept else -1

    @cached_property
    def on_branch(self) -> Record | None:
        """The publishing branch's record. It may be the very one on disk."""
        for slug, on_disk in self._texts.items():
            if text := self.published.record_text(slug, on_disk):
                if text == next(filter(None, self._texts.values()), ""):
                    return self.records[0]
                try:
                    return open_record(text, record_path(slug), self.series, self._page)[0]
                except SeriesError:  # it was committed damaged, and the one on disk mends it
                    return next(iter(self.records), None)
        return None

    @property
    def latest(self) -> Record | None:
        """The record on disk, or else the branch's."""
        return self.records[0] if self.records else self.on_branch

    @property
    def version(self) -> int:
        """The number of the latest version."""
        return len(self.corrections) + 1

    def before(self, correction: Correction) -> Record:
        """The copy of the version that a correction replaced."""
        return file_format.load_record(self.file(name := version_name(correction)), name)

    def keep_copy(self, correction: Correction, before: Record) -> None:
        """Store the version that a correction replaced."""
        text = file_format.dump_record(before._replace(version=correction.replaces))
        self.unwritten[version_name(correction)] = text
        self.rewrite(self.corrections.index(correction), correction._replace(copy=copy_hash(text)))

    def rewrite(self, position: int, correction: Correction) -> None:
        """Put a correction in place of one, or after the last."""
        self.corrections[position : position + 1] = [correction]
        self.unwritten[correction_name(correction)] = file_format.dump_correction(correction)

    def remove(self, corrections: Iterable[Correction]) -> None:
        """Take out some unpublished corrections."""
        ids = {correction.id for correction in corrections}
        self.corrections = [kept for kept in self.corrections if kept.id not in ids]

    def file(self, name: str) -> str:
        """A text file of its folder."""
        return self.unwritten.get(name) or decode(self.data(name), f"{folder_of(self.slug)}/{name}")

    def data(self, name: str) -> bytes:
        """The bytes of a file of its folder, from git if need be."""
        if name in self.restored:
            return self.restored[name]
        if name in self.paths:
            return (self.series.root / self.paths[name]).read_bytes()
        for slug in self.files_by_slug:
            path = f"{folder_of(slug)}/{name}"
            # An earlier version in git's history may hold what has since been withheld.
            earlier = iter(()) if name.endswith(".yaml") else self.published.ever(path)
            if data := self.published.data(slug, path) or next(earlier, None):
                return data
        cause = "the record needs this file, which is missing"
        fix = "Restore it from git. Commit that folder along with the record."
        raise SeriesError(Fault(f"{folder_of(self.slug)}/{name}", cause, fix))


def copy_hash(text: str) -> str:
    """The hash by which a correction knows the copy of the version that it replaced."""
    return digest(text)[:12]


def _as_made(correction: Correction) -> tuple[int, str, str]:
    return correction.replaces, correction.made, correction.id
