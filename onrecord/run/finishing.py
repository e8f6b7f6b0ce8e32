"""An outcome set against what its note publishes: what the zip holds, and what it lacks."""

import os

from onrecord.read.model import Note
from onrecord.results.trace import NETWORK
from onrecord.run import keys
from onrecord.run.model import Outcome, Run
from onrecord.support.faults import Fault
from onrecord.support.probes import ABSENT, Disk

LIST_IT = "To publish a file, list it under `data` with its credit and license."


def finish(note: Note, outcome: Outcome, disk: Disk) -> tuple[Run, tuple[Fault, ...]]:
    """The run as it will be published, and what its author should know."""

    def as_read(path: str) -> str:
        """The hash of what the script read, which publishing holds the file to."""
        was = outcome.seen.get(("content", path))
        return was if was and path not in outcome.wrote else disk.probe("content", path)

    listed = {file.path: as_read(file.path) for file in note.data}
    outside = [path for path in outcome.code if os.path.isabs(path)]
    plan = f"{note.folder}/plan.md"
    read = [path for path in outcome.data if path != plan]
    unpublished = [*(path for path in read if path not in listed), *outside]
    absent = sorted({*outcome.needs.found} - {*listed, *outcome.code, *outcome.data, plan})
    if unpublished and any(aspect == "link" for aspect, _ in outcome.seen):
        targets = {disk.relative(os.path.realpath(disk.root / path)) for path in listed}
        unpublished = [path for path in unpublished if path not in targets]
    obstacles = [*outcome.needs.obstacles]
    if absent:
        obstacles.append("may use files that are not published")
    if outcome.unseen not in ("", NETWORK):
        obstacles.append(f"{outcome.unseen}, and may read more than the build can see")
    run = Run(
        results=outcome.results,
        digest=outcome.digest,
        code={
            path: sha
            for path in outcome.code
            if path not in outside and (sha := as_read(path)) != ABSENT
        },
        read={path: as_read(path) for path in read},
        wrote=outcome.wrote,
        listed=listed,
        unpublished=tuple(unpublished),
        folders=outcome.needs.folders,
        obstacles=tuple(obstacles),
        unseen=outcome.unseen,
        packages=dict(outcome.packages),
        pins=dict(outcome.pins),
        frozen=outcome.date if note.freeze else "",
    )
    return run, (*keys.typed_in(disk.root, run.code), *_faults(note, run, absent))


def _faults(note: Note, run: Run, absent: list[str]) -> tuple[Fault, ...]:
    faults = []
    name_inputs = "Name the files that it reads under `inputs`, or write `inputs: []` for none."
    if note.freeze and note.inputs is None and run.unseen not in ("", NETWORK):
        cause = f"the script {run.unseen}, so its frozen results could outlive a change of data"
        faults.append(Fault(note.source, cause, name_inputs))
    if run.unpublished:
        names = ", ".join(run.unpublished[:5])
        cause = f"the note rests on unpublished data, and its page says so: {names}"
        faults.append(Fault(note.source, cause, LIST_IT, warning=True))
    if run.obstacles:
        cause = "the note's zip may not reproduce it, and its page says so"
        detail = [f"The script {obstacle}." for obstacle in run.obstacles]
        fixes = []
        if absent:
            detail.append(f"Not in the zip: {', '.join(absent[:5])}")
            fixes.append(LIST_IT)
        if run.unseen:
            fixes.append(name_inputs)
        fix = "\n".join(fixes or ["If readers should rerun it, keep it to the series' own files."])
        faults.append(Fault(note.source, cause, fix, "\n".join(detail), warning=True))
    return tuple(faults)
