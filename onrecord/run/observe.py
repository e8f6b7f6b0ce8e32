"""Running one script, and gathering all that its results depend on."""

import datetime
import posixpath
from functools import cache
from pathlib import Path

from onrecord.faults import Fault, SeriesError
from onrecord.files import digest, stamp
from onrecord.installed import canonical, packages
from onrecord.read.model import Note
from onrecord.run.environment import setup_digest
from onrecord.run.model import Outcome
from onrecord.run.pool import Pool
from onrecord.run.probes import Disk

CORE = ("matplotlib", "numpy", "pandas", "scipy", "statsmodels")


def observe(note: Note, pool: Pool, root: Path, fingerprint: str) -> tuple[Outcome, str]:
    """The outcome, and what the script printed."""
    disk = Disk(root)
    patterns = [posixpath.normpath(posixpath.join(note.folder, each)) for each in note.inputs or ()]
    named = {pattern: disk.expand(pattern) for pattern in patterns}
    if empty := [pattern for pattern, files in named.items() if not files]:
        fix = f"Give each of `inputs` as a path or glob from {note.folder}/."
        raise SeriesError(Fault(note.source, f"the input {empty[0]} matches no file", fix))
    inputs = {file for files in named.values() for file in files}
    stamps = {file: stamp(root / file) for file in sorted({*disk.expand(note.folder), *inputs})}
    seen = {("content", file): disk.probe("content", file) for file in stamps}
    seen |= {("names", each): disk.probe("names", each) for each in (note.folder, *patterns)}

    told = pool.run(root, note)
    if told["results"] == "{}":
        fix = "End it with report(name=value, …), or delete it if the note is an essay."
        raise SeriesError(Fault(note.script, "the script reported nothing", fix, told["output"]))
    code, read, wrote = (
        [disk.relative(each) for each in told[part]] for part in ("code", "data", "wrote")
    )
    seen |= {(way, disk.relative(path)): sight for way, path, sight in told["seen"]}
    changed = [
        file for file, was in stamps.items() if file not in wrote and stamp(root / file) != was
    ]
    outcome = Outcome(
        results=told["results"],
        digest=digest(told["results"]),
        seen=seen,
        code=tuple(code),
        data=tuple(sorted({*read, *inputs} - {*code})),
        wrote=tuple(wrote),
        unseen=told["unseen"] if note.inputs is None else "",
        unsettled=disk.relative(told["unsettled"])
        if told["unsettled"]
        else min(changed, default=""),
        packages=_versions(tuple(told["imports"]), fingerprint),
        setup=setup_digest(note),
        date=datetime.date.today().isoformat(),
    )
    return outcome, told["output"]


@cache
def _versions(imports: tuple[str, ...], fingerprint: str) -> dict[str, str]:
    """The versions of the scientific stack, and of what else a script imported.

    The fingerprint is only here to end the caching when a package changes.
    """
    installed = packages()
    names = {*CORE, *map(canonical, imports)} - {"onrecord", "mpl-toolkits"}
    if names - set(installed):
        from importlib.metadata import packages_distributions

        providers = packages_distributions()
        names |= {canonical(each) for module in imports for each in providers.get(module, ())}
    return {name: installed[name] for name in sorted(names & set(installed) - {"onrecord"})}
