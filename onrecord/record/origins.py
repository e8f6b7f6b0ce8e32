"""What made a note's published numbers, so that it can be run that way again."""

from pathlib import Path

from onrecord.read.model import Note
from onrecord.record import store
from onrecord.record.model import Record, record_path
from onrecord.run.code import CORE
from onrecord.run.model import Run
from onrecord.support import git, installed
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import read_text, write_whole
from onrecord.support.probes import Disk

HASH_DIGITS = 12
HEADER = "# The versions that made this note's published numbers. Its script runs with these.\n"


def noted(record: Record, old: Record | None, run: Run | None) -> Record:
    """The versions stay until the code or the data changes, so that two machines do not vie."""
    if not run:
        return record
    files = tuple(f"{sha[:HASH_DIGITS]} {path}" for path, sha in (run.code | run.listed).items())
    is_as_it_was = old and (old.made_from, old.version) == (files, record.version)
    pins = tuple(f"{name}=={version}" for name, version in run.pins.items())
    return record._replace(
        made_from=files, made_with=old.made_with if old and is_as_it_was else pins
    )


def _record(root: Path, slug: str) -> Record | None:
    path = record_path(slug)
    return store.load_record(read_text(root, path), path)[0] if (root / path).is_file() else None


def advice(root: Path, note: Note, program: str) -> list[Fault]:
    """For a note that failed or changed, if only the packages differ."""
    try:
        record = _record(root, note.slug)
    except SeriesError:  # which has been reported
        return []
    if not record or (root / note.requirements).exists():
        return []
    disk, have = Disk(root), installed.packages()
    files = (each.split(" ", 1) for each in record.made_from)
    pins = (each.split("==") for each in record.made_with)
    moved = [
        f"{name} {was} → {have.get(name, 'none')}" for name, was in pins if have.get(name) != was
    ]
    if not moved or not all(disk.probe("content", path).startswith(sha) for sha, path in files):
        return []
    cause = "its code and listed data are as they were published, and only the packages differ"
    fix = f"To run it with the versions that made its numbers:\n  {program} pin {note.slug}"
    return [Fault(note.script, cause, fix, "\n".join(moved), warning=True)]


def pin(root: Path, note: Note) -> None:
    if (root / note.requirements).exists():
        raise SeriesError(Fault(note.requirements, "this exists already", "Edit it, or delete it."))
    record = _record(root, note.slug)
    pins = record and (record.made_with or _committed(root, note.slug))
    if not pins:
        cause = "nothing says which versions made this note's published numbers"
        raise SeriesError(Fault(note.source, cause, f"Write {note.requirements} yourself."))
    write_whole(root / note.requirements, (HEADER + "".join(f"{e}\n" for e in pins)).encode())


def _committed(root: Path, slug: str) -> tuple[str, ...]:
    """For a record from release 0.1: the series' pins when it was last committed."""
    if not (repository := git.find(root)[0]):
        return ()
    commit = repository.ask("log", "-1", "--format=%H", "--", record_path(slug)).strip()
    text = (commit and repository.file(commit, "requirements.txt")) or b""
    lines = installed.requirement_lines(text.decode("utf-8-sig", "replace"))
    return tuple(lines) if installed.names("\n".join(lines)) & {*CORE} else ()
