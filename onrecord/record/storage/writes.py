"""The files that bring a record and its folder up to date."""

import re
from collections.abc import Callable

from onrecord.record.model import (
    Record,
    correction_name,
    folder_of,
    record_path,
    unseen_path,
    version_name,
)
from onrecord.record.storage import disk, figure_files, file_format
from onrecord.record.storage.disk import Writes
from onrecord.record.storage.stored_record import StoredRecord

# Any other file in a record's folder is left alone.
EXHIBIT = re.compile(r"[0-9a-f]{12}\.\w+")
OURS = re.compile(rf".*\.(yaml|json|svg|inputs)|.*/{EXHIBIT.pattern}")
Fresh = Callable[[str], str | bytes | None]  # gives a file of the present page, by its name


def of(stored: StoredRecord, record: Record | None, fresh: Fresh, beside: dict[str, str]) -> Writes:
    """List the writes for a record, its corrections first. Without the `record`, only those.

    The files `beside` go with the record.
    """
    if not (record or stored.unwritten):
        return {}
    folder, path = folder_of(stored.slug), record_path(stored.slug)
    wanted = _folder(stored, record or stored.latest, fresh)
    if record:
        wanted |= {name: None if name in stored.paths else line for name, line in beside.items()}
    writes: Writes = {unseen_path(stored.slug, name): disk.UNSEEN for name in stored.unseen}
    for name, content in wanted.items():
        if content is not None:
            writes[f"{folder}/{name}"] = content
        elif stored.paths[name] != f"{folder}/{name}":  # as when its note was renamed
            writes[f"{folder}/{name}"] = (
                stored.file(name) if name.endswith(".yaml") else stored.data(name)
            )
    if not record:
        return writes
    text = file_format.dump_record(record)
    if text != stored.files_by_slug[stored.slug].record.get(path):
        writes[path] = text
    kept = {path, *(f"{folder}/{name}" for name in wanted)}
    present = (file for files in stored.files_by_slug.values() for file in files.paths)
    return writes | {file: None for file in present if file not in kept and OURS.fullmatch(file)}


def _folder(stored: StoredRecord, record: Record | None, fresh: Fresh) -> Writes:
    """Each file that the folder must hold, by its name. One that is stored already has None."""
    kept = [correction for correction in stored.corrections if correction.kept]
    if is_excerpt := stored.series.settings.excerpt:  # a zip holds few earlier versions, if any
        kept = [one for one in kept if version_name(one) in {*stored.paths, *stored.unwritten}]
    exhibits = figure_files.used_by(record) if record else set()
    has_others = any(EXHIBIT.fullmatch(name) for name in stored.paths.keys() - exhibits)
    for correction in () if is_excerpt else kept:
        if has_others or not _is_stored(stored, version_name(correction)):
            exhibits |= figure_files.used_by(stored.before(correction))
    wanted: Writes = {}
    for name in sorted(exhibits):
        if name in stored.paths:
            wanted[name] = None
        else:
            wanted[name] = stored.data(name) if (content := fresh(name)) is None else content
    for name in map(version_name, kept):
        wanted[name] = None if _is_stored(stored, name) else stored.file(name)
    for correction in stored.corrections:
        name = correction_name(correction)
        wanted[name] = None if _is_stored(stored, name) else file_format.dump_correction(correction)
    return wanted


def _is_stored(stored: StoredRecord, name: str) -> bool:
    return name in stored.paths and name not in stored.unwritten
