"""A note's earlier versions."""

from collections.abc import Callable

from onrecord.document import sheets
from onrecord.document.html import reader
from onrecord.document.nodes import Document
from onrecord.record.model import Correction, Record, version_name
from onrecord.record.storage import file_format

Stored = Callable[[str], str]  # gives a file of the note's record, by its name


def replaced_by(correction: Correction, stored: Stored) -> tuple[Record, Document]:
    """Open the version that a correction replaced."""
    return opened(stored(name := version_name(correction)), name)


def opened(text: str, name: str = "a record") -> tuple[Record, Document]:
    """A record's text as a version, in which each table has the stem of a CSV."""
    record = file_format.load_record(text, name)
    document = reader.read(record.page)
    for table, stem in sheets.stems(document.body):
        table.file = stem
    return record, document
