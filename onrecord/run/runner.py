"""Deciding which scripts must run, and setting them going."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from onrecord.read.model import Note
from onrecord.read.series import script_slugs
from onrecord.run import data
from onrecord.run.environment import setup_digest
from onrecord.run.finishing import finish
from onrecord.run.model import Outcome, Run
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.probes import Disk

if TYPE_CHECKING:
    from onrecord.run.pool import Pool

NO_SCRIPT = Outcome()
MANY_SCRIPTS = 5  # which repay a rehearsal before the first of them


class Finished(NamedTuple):
    """What came of a note's script. After an error it has no `run`."""

    note: Note
    run: Run | None
    faults: tuple[Fault, ...] = ()
    output: str = ""


class Runner:
    """Gives each note its results, from the cache, from frozen.json or by running its script."""

    def __init__(self, root: Path, cache: Cache, say: Callable[[str], None]) -> None:
        self.root, self.cache, self.say = root, cache, say
        self.ran: set[str] = set()
        self.due: list[Note] = []  # those whose scripts the latest `run` must run
        self._pool: Pool | None = None
        is_cold = not (cache.read and cache.has("_site"))
        if is_cold and any(script_slugs(root)):
            self.pool.start()

    @property
    def pool(self) -> Pool:
        """The processes that run scripts, made when first needed: the module is slow to import."""
        if self._pool is None:
            from onrecord.run.pool import Pool

            self._pool = Pool()
        return self._pool

    def close(self) -> None:
        """End any script that is running."""
        if self._pool:
            self._pool.close()

    def run(self, notes: list[Note], freeze: bool) -> Iterator[Finished]:
        """Start the libraries loading, and give each note as soon as it is ready.

        With `freeze`, frozen results are written.
        """
        disk = Disk(self.root)
        ready, due = [], []
        for note in notes:
            try:
                data.secure(note, disk)
                outcome, reason = self._earlier(note, disk)
                if outcome:
                    ready.append(self._finish(note, outcome, disk, freeze))
                else:
                    self.pool.start()
                    due.append((note, reason))
            except SeriesError as error:
                ready.append(Finished(note, None, error.faults))
        if due:
            self.pool.warm(self.root, [note.slug for note, _ in due], len(due) >= MANY_SCRIPTS)
        self.due = [note for note, _ in due]
        return self._run_scripts(due, freeze, ready) if due else iter(ready)

    def _run_scripts(
        self, due: list[tuple[Note, str]], freeze: bool, ready: list[Finished]
    ) -> Iterator[Finished]:
        from concurrent.futures import ThreadPoolExecutor, as_completed

        from onrecord.run.pool import cores

        threads = ThreadPoolExecutor(cores())
        try:
            jobs = {threads.submit(self._execute, note, freeze): reason for note, reason in due}
            yield from ready
            for count, job in enumerate(as_completed(jobs), 1):
                finished, seconds = job.result()
                progress = f"[{count}/{len(due)}] {'ran' if finished.run else 'failed:'}"
                self.say(f"{progress} {finished.note.slug} in {seconds:.1f} s ({jobs[job]})")
                self.ran.add(finished.note.slug)
                yield finished
        finally:
            with self.pool.interrupting():
                threads.shutdown(cancel_futures=True)

    def _earlier(self, note: Note, disk: Disk) -> tuple[Outcome | None, str]:
        """An outcome that is still true, or else the reason to run the script."""
        if not os.path.isfile(f"{self.root}/{note.script}"):
            return NO_SCRIPT, ""
        stale_reason = ""
        if note.freeze:
            from onrecord.run import frozen

            outcome, stale_reason = frozen.load(note, disk)
            if outcome and not outcome.lacks(note.outputs):
                return outcome, ""
        name = f"{note.slug}.run"
        outcome = self.cache.load(name)
        if outcome is not None:
            reason = _reason_to_rerun(outcome, note, disk)
        elif not self.cache.read:
            reason = "a fresh run was asked for"
        elif self.cache.has(name):
            reason = "Python, a package or onrecord changed, or the cache was damaged"
        else:
            reason = "no earlier run"
        return (None, stale_reason or reason) if reason else (outcome, "")

    def _execute(self, note: Note, freeze: bool) -> tuple[Finished, float]:
        from onrecord.run.observe import observe

        started = time.monotonic()
        try:
            outcome, output, _ = observe(note, self.pool, self.root, self.cache.salt)
            self.cache.store(f"{note.slug}.run", outcome)
            finished = self._finish(note, outcome, Disk(self.root), freeze)._replace(output=output)
        except SeriesError as error:
            finished = Finished(note, None, error.faults)
        return finished, time.monotonic() - started

    def _finish(self, note: Note, outcome: Outcome, disk: Disk, freeze: bool) -> Finished:
        # Only an outcome that is not frozen already has a `setup`.
        if freeze and note.freeze and outcome.setup and not outcome.changed_during_run:
            from onrecord.run import frozen

            frozen.save(note, outcome, disk)
            outcome = frozen.load(note, disk)[0] or outcome

        return Finished(note, *finish(note, outcome, disk))


def _reason_to_rerun(outcome: Outcome, note: Note, disk: Disk) -> str:
    if outcome.unseen:
        return (
            f"it {outcome.unseen}, so its reads cannot all be seen; name its `inputs` to cache it"
        )
    if outcome.changed_during_run:
        return f"{outcome.changed_during_run} changed during its last run"
    # Frozen results are committed, and must hold no output that the note does not show.
    if outcome.lacks(note.outputs) or (note.freeze and outcome.outputs != note.outputs):
        return "its note shows other output"
    if outcome.setup != setup_digest(note) or outcome.root not in ("", str(disk.root)):
        return "its environment or `inputs` changed"
    for (aspect, path), was in outcome.seen.items():
        if disk.probe(aspect, path) != was:
            is_folder = aspect in ("names", "files", "listing")
            return f"the files in {path} changed" if is_folder else f"{path} changed"
    return ""


def crossings(runs: dict[str, Run]) -> list[Fault]:
    """A fault for each script that reads another's output, of which it could get an old copy."""
    writers = {path: slug for slug, run in runs.items() for path in run.wrote}
    fix = "Move the shared step into a module under analysis/ that both scripts import."
    return [
        Fault(f"analysis/{slug}/run.py", f"it reads {path}, which {writers[path]} writes", fix)
        for slug, run in runs.items()
        for path in run.read
        if writers.get(path, slug) != slug
    ]
