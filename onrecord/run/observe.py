"""Running one script, and gathering all that its results depend on."""

import datetime
import posixpath
from pathlib import Path
from threading import Event

from onrecord.read.model import Note
from onrecord.results.model import SCRIPT
from onrecord.results.trace import NETWORK, Trace
from onrecord.run import environments, needs
from onrecord.run.code import CORE, gather, imported, providers
from onrecord.run.environment import setup_digest
from onrecord.run.model import Outcome
from onrecord.run.pool import Pool
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import digest, is_lfs_pointer, lfs_fault, stamp
from onrecord.support.probes import Disk


def observe(
    note: Note, pool: Pool, root: Path, fingerprint: str, outdated: Event | None = None
) -> tuple[Outcome, str, Trace]:
    """The outcome, what the script printed, and all that it was seen to do."""
    disk = Disk(root)
    patterns = [posixpath.normpath(posixpath.join(note.folder, each)) for each in note.inputs or ()]
    inputs = _inputs(note, patterns, disk)
    # With `inputs` the author vouches for the rest, so links in the folder have to be followed.
    aspect = "files" if note.inputs is None else "names"
    beside = disk.files(note.folder) if note.inputs is None else disk.expand(note.folder)
    stamps = {file: stamp(root / file) for file in sorted({*beside, *inputs})}
    seen = {("content", file): disk.probe("content", file) for file in stamps}
    seen |= {("names", each): disk.probe("names", each) for each in patterns}
    seen[aspect, note.folder] = disk.probe(aspect, note.folder)

    python, folders = environments.of(root, note)
    trace, output = pool.run(root, note, python, outdated)
    if (
        trace.results.startswith(f'{{"{SCRIPT}": ')
        and '"cells": [], "reported": []' in trace.results
    ):
        fix = "End it with report(name=value, …), or delete it if the note is an essay."
        raise SeriesError(Fault(note.script, "the script reported nothing", fix, output))
    parts = (trace.ran, trace.read, trace.wrote, trace.changed_during_run)
    ran, read, wrote, changed = (list(map(disk.relative, part)) for part in parts)
    seen |= {(aspect, disk.relative(path)): state for (aspect, path), state in trace.seen.items()}
    changed += [
        file for file, was in stamps.items() if file not in wrote and stamp(root / file) != was
    ]
    code = gather(root, note.script, filter(lambda path: (root / path).is_file(), ran))
    direct = (*CORE, *imported(root, code))
    used = providers((*direct, *trace.modules), folders, fingerprint)
    needed = needs.examine(note, trace, code, disk)
    if trace.borrows or any(each.is_local for each in used.values()):
        local = "imports a package that only its author's computer has"
        needed = needed._replace(obstacles=(*needed.obstacles, local))
    data = {*(path for path in read if not needs.is_systems(path, code, root)), *inputs} - {
        *code.files
    }
    unseen = sorted(trace.escapes, key=NETWORK.__eq__) if note.inputs is None else []
    outcome = Outcome(
        results=trace.results,
        digest=digest(trace.results),
        seen=seen,
        code=code.files,
        data=tuple(sorted(data)),
        wrote=tuple(wrote),
        needs=needed,
        unseen=next(iter(unseen), ""),
        changed_during_run=next(iter(changed), ""),
        packages={
            name: each.version for name, each in providers(direct, folders, fingerprint).items()
        },
        pins={name: each.version for name, each in used.items() if not each.is_local},
        outputs=note.outputs,
        root=str(root) * (needs.NAMES_THE_ROOT in needed.obstacles),
        setup=setup_digest(note),
        date=datetime.date.today().isoformat(),
    )
    return outcome, output, trace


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
