"""Mending, from git, what an early release got wrong in a record's history."""

import hashlib
from contextlib import suppress

from onrecord.document.html import reader
from onrecord.record import pictures
from onrecord.record.model import Record, record_path, version_name
from onrecord.record.storage.opening import open_record
from onrecord.record.storage.stored_record import StoredRecord
from onrecord.support import addresses
from onrecord.support.faults import SeriesError
from onrecord.support.files import LFS_POINTER, decode


def repair(stored: StoredRecord) -> bool:
    """Mend a page's early corrections and their copies. Say if any had shared a number."""
    has_renumbered = _renumber(stored)
    for position, correction in enumerate(stored.corrections if stored.published.commit else ()):
        has_copy = correction.is_early and correction.kept and not stored.series.settings.excerpt
        if has_copy and " src=" in stored.file(version_name(correction)):
            _restore_pictures(stored, position)
    return has_renumbered


def _restore_pictures(stored: StoredRecord, position: int) -> None:
    """Give a version copies of its pictures, as the commit that made it has them."""
    repository, correction = stored.published.repository, stored.corrections[position]
    earlier = stored.corrections[:position]
    commit = stored.published.history.commit_of(stored.files_by_slug, earlier)
    if not (repository and commit):
        return
    record, files = stored.before(correction), {}
    elements = (element for part in reader.read(record.page) for element in part.find())
    for target in [
        target for node in elements for target, is_embedded in addresses.of(node) if is_embedded
    ]:
        for path in pictures.places_of(target):
            if (data := repository.file(commit, path)) and not data.startswith(LFS_POINTER):
                stem = hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:12]
                files[target] = stem + pictures.Embedded(path, stem).suffix
                stored.restored[files[target]] = data
                break
    if files:
        stored.keep_copy(correction, record._replace(files=files))


def _renumber(stored: StoredRecord) -> bool:
    """Give each correction that an early release merged a number of its own. Say if any needed one.

    That release kept the wrong copy of the version before it, and git may have the right one.
    """
    may_restore = not any(correction.withheld for correction in stored.corrections)
    has_repaired = False
    for position, correction in enumerate(stored.corrections):
        if correction.is_early and correction.replaces != position + 1:
            correction, has_repaired = correction._replace(replaces=position + 1), True
            stored.rewrite(position, correction)
            if may_restore and correction.kept and (copy := _as_published(stored, position)):
                stored.keep_copy(correction, copy)
    return has_repaired


def _as_published(stored: StoredRecord, position: int) -> Record | None:
    """The record as the branch had it before one of its corrections."""
    published = stored.published
    for slug in stored.files_by_slug:
        commit = published.history.commit_of([slug], stored.corrections[:position])
        if commit and published.repository:
            path = record_path(slug)
            with suppress(SeriesError):  # it was committed damaged
                text = decode(published.repository.file(commit, path) or b"", path)
                return record if (record := open_record(text, path)[0]).is_copy else None
    return None
