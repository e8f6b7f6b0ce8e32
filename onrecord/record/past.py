"""The notes' versions, for the pages that quote one."""

from functools import cached_property
from typing import TYPE_CHECKING

from onrecord.read.model import Series
from onrecord.record.cached_checks import CachedChecks
from onrecord.record.model import Record
from onrecord.record.storage.disk import RecordFiles
from onrecord.support.cache import Cache
from onrecord.support.faults import UsageError, counted
from onrecord.support.files import digest

if TYPE_CHECKING:
    from onrecord.document.nodes import Document


class RecordedPast:
    """Reads versions from the records as they stood when the build began."""

    def __init__(self, series: Series, cache: Cache) -> None:
        self._series, self._cache = series, cache

    @cached_property
    def _checks(self) -> CachedChecks:
        return CachedChecks(self._series, {}, self._cache)

    def _files(self, slug: str) -> dict[str, RecordFiles]:
        return self._checks.files_by_slug(slug, self._series.notes.get(slug))

    def key(self, slug: str) -> str:
        """A hash that changes with any of a note's versions."""
        return digest(self._files(slug))

    def document(self, slug: str, number: int) -> Document:
        """One version of a note, as it was shown."""
        from onrecord.document.html import reader
        from onrecord.record.history import numbering, repairs
        from onrecord.record.storage.stored_record import StoredRecord

        stored = StoredRecord(self._series, slug, self._files(slug), self._checks.published, None)
        repairs.repair(stored)
        loose = numbering.find_loose(stored)
        count = stored.version * bool(stored.latest)
        if not 1 <= number <= count:
            cause = f"'{slug}' has no version {number}: its record has {counted(count, 'version')}"
            raise UsageError(cause, "Quote a version only once a build has recorded it.")
        record: Record | None
        if loose and number == stored.version - len(loose.corrections):
            record = loose.base
        elif number < stored.version:
            correction = stored.corrections[number - 1]
            record = stored.before(correction) if correction.kept else None
        else:
            record = stored.latest
        if not (record and record.page):
            cause = f"no copy was kept of version {number} of '{slug}'"
            raise UsageError(cause, "Quote a later one.")
        return reader.read(record.page)
