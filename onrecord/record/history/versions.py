"""A note's earlier versions."""

from collections.abc import Callable

from onrecord.document.html import reader
from onrecord.document.nodes import Document
from onrecord.record.model import Correction, Record, version_name
from onrecord.record.storage import file_format
from onrecord.record.verdict.compare import Side

Stored = Callable[[str], str]  # gives a file of the note's record, by its name


def replaced_by(correction: Correction, stored: Stored) -> tuple[Record, Document]:
    """Open the version that a correction replaced."""
    record = file_format.load_record(stored(name := version_name(correction)), name)
    return record, reader.read(record.page)


def side_before(correction: Correction, stored: Stored) -> Side:
    """The version that a correction replaced, for comparing."""
    return side_of(stored(version_name(correction)))


def side_of(text: str) -> Side:
    """The page in a record's text, for comparing."""
    record = file_format.load_record(text, "a record")
    return Side(reader.read(record.page), record.silent)
