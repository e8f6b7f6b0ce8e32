"""Going back to the published record, or to none."""

import datetime

from onrecord.read.model import Series
from onrecord.record.model import (
    ADDITION,
    Correction,
    correction_name,
    folder_of,
    record_path,
    unseen_path,
)
from onrecord.record.storage import branch, disk, file_format
from onrecord.record.storage.disk import RecordFiles, Writes
from onrecord.record.storage.opening import open_record
from onrecord.record.storage.published import Published, at
from onrecord.support.faults import Fault, SeriesError, nearest


def reset(series: Series, slug: str, published: Published) -> tuple[Writes, bool]:
    """List the writes that undo a record, but no correction, and say if it was published."""
    note, stored = series.page_and_notes.get(slug), disk.slugs(series.root)
    slugs = (slug, *(note.aliases if note else ()))
    published = published.deployed(dict.fromkeys(slugs, ""))
    if not (theirs := published.files(slugs)):
        if not set(slugs) & set(stored):
            cause = "there is no such record"
            raise SeriesError(Fault(record_path(slug), cause, nearest(slug, stored)))
        _refuse_if_published(series, slugs, published)
    writes: Writes = {}
    for name in slugs:
        files = disk.read(series.root, name, stored.get(name, []))
        for path, text in files.record.items():
            held = _corrections_in(text, path, series)
            for correction in held:
                file = f"{folder_of(name)}/{correction_name(correction)}"
                writes[file] = file_format.dump_correction(correction)
            writes[path] = None
            if not held and (not files.corrections or _are_todays_additions(files, published)):
                writes |= dict.fromkeys(files.paths)
            elif not theirs and (not note or note.draft):
                cause = "the note has corrections, which are never removed"
                raise SeriesError(Fault(path, cause, "Restore the note, or retract it."))
        for path in published.files([name]):
            if path == record_path(name) or path in writes or not (series.root / path).exists():
                writes[path] = published.data(name, path)
    return writes, bool(theirs)


def declare_unseen(series: Series, slug: str, published: Published) -> Writes:
    """List the writes which declare that a note in git's history never reached readers."""
    history, path = published.history, record_path(slug)
    if slug not in history.records:
        cause = "the publishing branch has never had this record"
        raise SeriesError(Fault(path, cause, f"Run `reset {slug}` without --unseen."))
    _refuse_if_published(series, (slug,), published)
    if published.files([slug]):
        raise SeriesError(Fault(path, "the publishing branch has this note", "Retract it instead."))
    ids = [identifier for owner, identifier in history.corrections if owner == slug]
    declared = (unseen_path(slug, name) for name in (history.records[slug][:12], *ids))
    return dict.fromkeys(declared, disk.UNSEEN)


def _refuse_if_published(series: Series, slugs: tuple[str, ...], published: Published) -> None:
    """A record may be published though the checkout, or its `origin`, is too old to show that."""
    if repository := published.repository:
        for ref in branch.everywhere(repository, series.settings.branch):
            if at(repository, ref.commit).files(slugs):
                name = ref.name.split("/", 2)[2]
                fix = f"Merge {name} if you are behind it. To take the note down, retract it."
                raise SeriesError(Fault(record_path(slugs[0]), f"{name} has published this", fix))


def _are_todays_additions(files: RecordFiles, published: Published) -> bool:
    """Whether a build made all of a record's versions by itself today, with no git to ask."""
    found = (file_format.load_correction(text, path) for path, text in files.corrections.items())
    today = datetime.date.today().isoformat()
    return not published.repository and all(
        (one.kind, one.date) == (ADDITION, today) for one in found
    )


def _corrections_in(text: str, path: str, series: Series) -> tuple[Correction, ...]:
    """The corrections that a record's own file holds, which must outlive it."""
    try:
        return open_record(text, path, series)[1]
    except SeriesError:
        if "\ncorrections:" in text:
            raise
        return ()  # a damaged record is what `reset` is for
