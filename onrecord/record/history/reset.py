"""Going back to the published record, or to none."""

from onrecord.read.model import Series
from onrecord.record.model import Correction, correction_name, folder_of, record_path
from onrecord.record.storage import disk, file_format
from onrecord.record.storage.disk import Writes
from onrecord.record.storage.opening import open_record
from onrecord.record.storage.published import Published
from onrecord.support.faults import Fault, SeriesError, nearest


def reset(series: Series, slug: str, published: Published) -> tuple[Writes, bool]:
    """List the writes that undo a record, but no correction, and say if it was published."""
    note, stored = series.page_and_notes.get(slug), disk.slugs(series.root)
    slugs = (slug, *(note.aliases if note else ()))
    theirs = [
        path
        for path in published.files
        for stored_slug in slugs
        if path == record_path(stored_slug) or path.startswith(f"{folder_of(stored_slug)}/")
    ]
    if not theirs and not set(slugs) & set(stored):
        raise SeriesError(
            Fault(record_path(slug), "there is no such record", nearest(slug, stored))
        )
    writes: Writes = {}
    for stored_slug in slugs:
        files = disk.read(series.root, stored_slug, stored.get(stored_slug, []))
        for path, text in files.record.items():
            held = _corrections_in(text, path, series)
            for correction in held:
                name = f"{folder_of(stored_slug)}/{correction_name(correction)}"
                writes[name] = file_format.dump_correction(correction)
            writes[path] = None
            if not (held or files.corrections):
                writes |= dict.fromkeys(files.others)
            elif not theirs and (not note or note.draft):
                cause = "the note has corrections, which are never removed"
                raise SeriesError(Fault(path, cause, "Restore the note, or retract it."))
    for path in theirs:
        if path.endswith(".record.yaml") or path in writes or not (series.root / path).exists():
            writes[path] = published.read(path)
    return writes, bool(theirs)


def _corrections_in(text: str, path: str, series: Series) -> tuple[Correction, ...]:
    """The corrections that a record's own file holds, which must outlive it."""
    try:
        return open_record(text, path, series)[1]
    except SeriesError:
        if "\ncorrections:" in text:
            raise
        return ()  # a damaged record is what `reset` is for
