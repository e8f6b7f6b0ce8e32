"""Running one script, and gathering all that its results depend on."""

import datetime
import posixpath
from pathlib import Path
from threading import Event
from typing import NamedTuple

from onrecord.read.model import Note
from onrecord.results.trace import NETWORK, Trace
from onrecord.run import environments, needs
from onrecord.run.code import core_used, gather, imported, providers
from onrecord.run.environment import setup_digest
from onrecord.run.model import Outcome
from onrecord.run.pool import Pool
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import digest, is_lfs_pointer, lfs_fault, stamp
from onrecord.support.probes import Disk


class _StateBefore(NamedTuple):
    """A note's folder and its `inputs`, just before its script starts."""

    inputs: set[str]
    stamps: dict[str, tuple[int, ...]]
    seen: dict[tuple[str, str], str]


def observe(
    note: Note, pool: Pool, root: Path, fingerprint: str, outdated: Event | None = None
) -> tuple[Outcome, str, Trace]:
    """Run a note's script. Give the outcome, what it printed, and all that it was seen to do."""
    disk = Disk(root)
    before = _look_before(note, disk)
    python, folders = environments.of(root, note)
    trace, output = pool.run(root, note, python, outdated)
    if trace.is_empty:
        fix = "End it with report(name=value, …), or delete it if the note is an essay."
        raise SeriesError(Fault(note.script, "the script reported nothing", fix, output))

    parts = (trace.ran, trace.read, trace.wrote, trace.changed_during_run)
    ran, read, wrote, changed = (list(map(disk.relative, part)) for part in parts)
    for file, was in before.stamps.items():
        if file not in wrote and stamp(root / file) != was:
            changed.append(file)
    seen = {(aspect, disk.relative(path)): state for (aspect, path), state in trace.seen.items()}
    code = gather(root, note.script, [path for path in ran if (root / path).is_file()])
    data = {path for path in read if not needs.is_system_path(path, code, root)} | before.inputs

    imports = imported(root, code)
    imports += core_used(imports, trace)
    direct = providers(imports, folders, fingerprint)
    used = providers((*imports, *trace.modules), folders, fingerprint)
    needed = needs.examine(note, trace, code, disk)
    if trace.borrows or any(package.is_local for package in used.values()):
        local = "imports a package that only its author's computer has"
        needed = needed._replace(obstacles=(*needed.obstacles, local))
    unseen = sorted(trace.escapes, key=NETWORK.__eq__) if note.inputs is None else []
    outcome = Outcome(
        results=trace.results,
        digest=digest(trace.results),
        seen=before.seen | seen,
        code=code.files,
        data=tuple(sorted(data - {*code.files})),
        wrote=tuple(wrote),
        needs=needed,
        unseen=next(iter(unseen), ""),
        changed_during_run=next(iter(changed), ""),
        packages={name: package.version for name, package in direct.items()},
        pins={name: package.version for name, package in used.items() if not package.is_local},
        outputs=note.outputs,
        root=str(root) if needs.NAMES_THE_ROOT in needed.obstacles else "",
        setup=setup_digest(note),
        date=datetime.date.today().isoformat(),
    )
    return outcome, output, trace


def _look_before(note: Note, disk: Disk) -> _StateBefore:
    patterns = [
        posixpath.normpath(posixpath.join(note.folder, pattern)) for pattern in note.inputs or ()
    ]
    inputs = _inputs(note, patterns, disk)
    if note.inputs is None:
        aspect, beside = "files", disk.files(note.folder)
    else:  # the author vouches for the rest, so links in the folder have to be followed
        aspect, beside = "names", disk.expand(note.folder)
    stamps = {file: stamp(disk.root / file) for file in sorted({*beside, *inputs})}
    seen = {("content", file): disk.probe("content", file) for file in stamps}
    seen |= {("names", pattern): disk.probe("names", pattern) for pattern in patterns}
    seen[aspect, note.folder] = disk.probe(aspect, note.folder)
    return _StateBefore(inputs, stamps, seen)


def _inputs(note: Note, patterns: list[str], disk: Disk) -> set[str]:
    inputs: set[str] = set()
    for pattern in patterns:
        if not (files := disk.expand(pattern)):
            fix = f"Give each of `inputs` as a path or glob from {note.folder}/."
            raise SeriesError(Fault(note.source, f"the input {pattern} matches no file", fix))
        if pointers := [file for file in files if is_lfs_pointer(disk.root / file)]:
            raise SeriesError(lfs_fault(note.source, pointers[0]))
        inputs |= set(files)
    return inputs
