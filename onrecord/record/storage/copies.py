"""Keeping the earlier versions as they were stored. A merge can alter one unasked.

Git may take a copy for the record under a new name, and give it the other side's changes. Or two
authors may each have withheld something from it.
"""

from onrecord.record.model import Correction, correction_name, folder_of, version_name
from onrecord.record.storage import file_format
from onrecord.record.storage.stored_record import StoredRecord, copy_hash
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import decode


def is_intact(stored: StoredRecord, correction: Correction) -> bool:
    """Whether a correction's copy is as it was stored. If git has it so, it is put back."""
    name = version_name(correction)
    if not correction.copy or name not in stored.paths:
        return True
    if copy_hash(stored.file(name)) == correction.copy:
        return True
    for path in (f"{folder_of(slug)}/{name}" for slug in stored.files_by_slug):
        for text in (decode(data, path) for data in stored.published.ever(path)):
            if copy_hash(text) == correction.copy:
                stored.unwritten[name] = text
                return True
    return False


def require_intact(stored: StoredRecord, corrections: list[Correction]) -> None:
    """Stop unless each of these corrections has its copy as it was stored."""
    for correction in corrections:
        if not is_intact(stored, correction):
            cause = f"this copy of version {correction.replaces} has been altered"
            path = stored.paths[version_name(correction)]
            raise SeriesError(Fault(path, cause, "Restore it as it was."))


def take_the_branchs(stored: StoredRecord) -> None:
    """Put each published correction back as the branch has it, with all that is withheld there."""
    for position, correction in enumerate(stored.corrections):
        for slug in stored.files_by_slug:
            path = f"{folder_of(slug)}/{correction_name(correction)}"
            if data := stored.published.data(slug, path):
                theirs = file_format.load_correction(decode(data, path), path)
                if theirs != correction:
                    stored.rewrite(position, theirs)
