"""Which of a page's inputs have changed since its record was written.

Their hashes are in a file of their own, named by its content. A line of the record would conflict
whenever two authors edited one note, and this never does. Where the file is missing, or is of
another page, nothing is known.
"""

import hashlib
from pathlib import Path

from onrecord import __version__
from onrecord.compose.model import ComposedNote
from onrecord.record.model import Record
from onrecord.record.storage.stored_record import StoredRecord
from onrecord.record.verdict.model import Edits
from onrecord.support.files import digest

SUFFIX = ".inputs"
LARGEST_READ = 2_000_000  # bytes. A larger file goes by the hash that its run took
DATA_DIGITS = 4  # enough to notice a change, and too few to say what unpublished data holds


def hashes(root: Path, current: ComposedNote) -> tuple[str, str, str]:
    """Of a note's text, its code and its data."""
    note, page, run = current
    text = digest(__version__, note.digest, [key for key, _ in page.references])
    code, data = (
        digest([_content(root / path, sha) for path, sha in sorted(files.items())])
        for files in ((run.code, run.read) if run else ({}, {}))
    )
    return text[:12], code[:12], data[:DATA_DIGITS]


def _content(path: Path, as_read: str) -> str:
    """A file's hash, whichever line ends git has given it."""
    if not path.is_file():
        return ""
    if path.stat().st_size > LARGEST_READ:
        return as_read
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def file_for(page: str, now: tuple[str, str, str]) -> dict[str, str]:
    """The file that says what a record's page was made from, by its name."""
    line = " ".join([digest(page)[:12], *now])
    return {f"{digest(line)[:8]}{SUFFIX}": f"{line}\n"}


def edits_since(
    record: Record, stored: StoredRecord, now: tuple[str, str, str], may_ask_git: bool
) -> Edits:
    """Compare the present hashes with those that were stored with this record."""
    page = digest(record.page)[:12]
    on_branch = stored.published.files(stored.files_by_slug) if may_ask_git else ()
    names = (*stored.paths, *(path.rpartition("/")[2] for path in on_branch))
    for name in (name for name in names if name.endswith(SUFFIX)):
        match stored.file(name).split():
            case [first, note, code, data] if first == page:
                return Edits(note != now[0], code != now[1], data != now[2])
    return Edits()
