"""The records' files in content/."""

import os
from pathlib import Path

from onrecord.record import store
from onrecord.record.model import Entry, Record, record_path
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import read_text, write_whole

SUFFIX = ".record.yaml"


def read_records(root: Path) -> tuple[dict[str, str], dict[str, tuple[Fault, ...]]]:
    texts, unreadable = {}, {}
    for name in sorted(os.listdir(root / "content")):
        if name.endswith(SUFFIX) and not name.startswith("."):
            try:
                texts[name.removesuffix(SUFFIX)] = read_text(root, f"content/{name}")
            except SeriesError as error:
                unreadable[name.removesuffix(SUFFIX)] = error.faults
    return texts, unreadable


def write_records(root: Path, writes: dict[str, str | None], last: str = "") -> None:
    """In an order that survives a kill.

    The note being corrected goes `last`, so the same command finishes the job. An old slug's record
    is deleted only after the new one that carries it is on disk.
    """
    for slug, text in sorted(writes.items(), key=lambda item: (item[1] is None, item[0] == last)):
        if text is None:
            (root / record_path(slug)).unlink(missing_ok=True)
        else:
            write_whole(root / record_path(slug), text.encode())


def combined(
    texts: dict[str, str], slugs: tuple[str, ...], known: dict[str, Entry] | None = None
) -> Record:
    """A note's record, with those of its former addresses."""
    records = [store.load(texts[slug], record_path(slug), known) for slug in slugs if slug in texts]
    corrections = {each.id: each for record in reversed(records) for each in record.corrections}
    entries = dict.fromkeys(entry for record in records for entry in record.entries)
    first = records[0] if records else Record()
    return first._replace(corrections=tuple(corrections.values()), entries=tuple(entries))
