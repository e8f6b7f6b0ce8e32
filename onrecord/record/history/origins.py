"""What made a note's published numbers, so that it can be run that way again."""

from pathlib import Path

from onrecord.read.model import Note
from onrecord.record.model import Record, record_path
from onrecord.record.storage.opening import open_record
from onrecord.run.code import CORE
from onrecord.run.model import Run
from onrecord.support import git, installed
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import read_text, write_whole
from onrecord.support.probes import Disk

HEADER = "# The versions that made this note's published numbers. Its script runs with these.\n"


def with_versions(record: Record, old: Record | None, run: Run | None, has_news: bool) -> Record:
    """Say in a record which packages made it.

    The versions stay until there are new numbers, so that two machines do not vie over them.
    """
    if old and old.made_with and old.version == record.version and not has_news:
        return record._replace(made_with=old.made_with)
    pins = run.pins.items() if run else ()
    return record._replace(made_with=tuple(f"{name}=={version}" for name, version in pins))


def remember(cache: Cache, slug: str, run: Run) -> None:
    """Note which files gave the recorded numbers. This outlasts a change of packages."""
    Cache(cache.folder, "", write=cache.write).store(f"{slug}.made", run.code | run.listed)


def _is_as_published(root: Path, note: Note, cache: Cache) -> bool:
    """Whether a note's files are as at the last build that passed here, or its last commit."""
    if files := Cache(cache.folder, "").load(f"{note.slug}.made"):
        disk = Disk(root)
        return all(disk.probe("content", path) == sha for path, sha in files.items())
    repository, commit = _last_commit(root, note.slug)
    paths = note.folder, ":(glob)analysis/*.py", f":!{note.requirements}"
    return bool(repository and commit and repository.holds("diff", "--quiet", commit, "--", *paths))


def _last_commit(root: Path, slug: str) -> tuple[git.Repository | None, str]:
    repository = git.find(root)[0]
    log = repository and repository.ask("log", "-1", "--format=%H", "--", record_path(slug))
    return repository, log.strip() if log else ""


def _record(root: Path, slug: str) -> Record | None:
    path = record_path(slug)
    return open_record(read_text(root, path), path)[0] if (root / path).is_file() else None


def advice(root: Path, note: Note, cache: Cache, program: str) -> list[Fault]:
    """Warn, of a note that failed or changed, if only the packages differ."""
    try:
        record = _record(root, note.slug)
    except SeriesError:  # which its next check will report
        return []
    if not record or (root / note.requirements).exists():
        return []
    have = installed.packages()
    pins = (line.split("==") for line in record.made_with)
    moved = [
        f"{name} {was} → {have.get(name, 'none')}" for name, was in pins if have.get(name) != was
    ]
    if not moved or not _is_as_published(root, note, cache):
        return []
    cause = "its code and listed data are as they were published, and only the packages differ"
    fix = f"To run it with the versions that made its numbers:\n  {program} pin {note.slug}"
    return [Fault(note.script, cause, fix, "\n".join(moved), warning=True)]


def pin(root: Path, note: Note) -> None:
    """Write the versions that made a note's numbers as its own requirements."""
    if (root / note.requirements).exists():
        raise SeriesError(Fault(note.requirements, "this exists already", "Edit it, or delete it."))
    record = _record(root, note.slug)
    pins = record and (record.made_with or _committed_pins(root, note.slug))
    if not pins:
        cause = "nothing says which versions made this note's published numbers"
        raise SeriesError(Fault(note.source, cause, f"Write {note.requirements} yourself."))
    write_whole(root / note.requirements, (HEADER + "\n".join([*pins, ""])).encode())


def _committed_pins(root: Path, slug: str) -> tuple[str, ...]:
    """The series' pins when a record was last committed, for one that names none."""
    repository, commit = _last_commit(root, slug)
    text = (repository and commit and repository.file(commit, "requirements.txt")) or b""
    lines = installed.requirement_lines(text.decode("utf-8-sig", "replace"))
    return tuple(lines) if installed.names("\n".join(lines)) & {*CORE} else ()
