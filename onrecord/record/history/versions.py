"""A note's earlier versions."""

from collections.abc import Callable

from onrecord.document.html import reader
from onrecord.document.nodes import Document
from onrecord.record.model import Correction, Record, version_name
from onrecord.record.storage import file_format

Stored = Callable[[str], str]  # gives a file of the note's record, by its name


def replaced_by(correction: Correction, stored: Stored) -> tuple[Record, Document]:
    """Open the version that a correction replaced."""
    record = file_format.load_record(stored(name := version_name(correction)), name)
    return record, reader.read(record.page)
