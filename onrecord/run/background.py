"""Runs scripts behind the preview, once for each save that matters to them."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

from onrecord.read.model import Note
from onrecord.read.series import script_slugs
from onrecord.results.trace import Trace
from onrecord.run import data
from onrecord.run.environment import setup_digest
from onrecord.run.model import Outcome, Run
from onrecord.run.observe import observe
from onrecord.run.pool import ScriptError, cores
from onrecord.run.runner import Finished, Runner
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import stamp, walk
from onrecord.support.probes import Disk, Hashes, RememberingDisk, probe

NOT_INPUTS = ("content", "site", "templates", "onrecord", "analysis", "node_modules", "venv")
BRIEF_SECONDS = 0.25  # a run that ends within this is shown without first saying that it is running
Stamps = dict[str, tuple[object, ...]]


class _Attempt(NamedTuple):
    """A run, whatever came of it. It stands for as long as its stamps do."""

    settings: object
    result: Outcome | tuple[Fault, ...]
    stamps: Stamps | None  # or None if something was saved while it ran
    read: frozenset[str] = frozenset()
    looked_at: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()  # while it ran
    is_unseen: bool = False


class _Job(NamedTuple):
    """A run that has yet to be taken in. Setting `outdated` ends it."""

    settings: object
    inputs: Stamps
    outdated: threading.Event
    future: Future[_Attempt]


NO_ATTEMPT = _Attempt(None, (), None)


class Background(Runner):
    """A runner that never waits long. `wake` is called whenever a script ends."""

    def __init__(self, root: Path, cache: Cache, say: Callable[[str], None]) -> None:
        super().__init__(root, cache, say)
        self.wake: Callable[[], None] = lambda: None
        self.running: dict[str, _Job] = {}
        self._attempts: dict[str, _Attempt] = {}
        self._latest: dict[str, Run] = {}
        self._looked_at: dict[str, list[str]] = {}
        self._hashes: Hashes = {}
        self._wait_until = 0.0
        self._threads = ThreadPoolExecutor(cores())
        if slugs := list(script_slugs(root)):
            self.pool.warm(root, slugs, is_busy=True)  # any of them may be saved next

    @property
    def looked_at(self) -> set[str]:
        """Every path that a script is known to depend on."""
        found = {path for attempt in self._attempts.values() for path in attempt.looked_at}
        return found.union(*self._looked_at.values())

    def close(self) -> None:
        """End every script."""
        for job in self.running.values():
            job.outdated.set()
        with self.pool.interrupting():
            self._threads.shutdown(cancel_futures=True)
        super().close()

    def run(self, notes: list[Note], freeze: bool) -> Iterator[Finished]:
        """Give every note at once. One whose script is running has its latest results, if any."""
        disk = RememberingDisk(self.root, self._hashes)
        self._wait_until = time.monotonic() + BRIEF_SECONDS
        for slug in self.running.keys() - {note.slug for note in notes}:
            self.running.pop(slug).outdated.set()
        for note in notes:
            try:
                data.secure(note, disk)
                result = self._result(note, disk)
                if result is None:
                    yield Finished(note, self._latest.get(note.slug))
                elif isinstance(result, Outcome):
                    finished = self._finish(note, result, disk, freeze=False)
                    if finished.run:
                        self._latest[note.slug] = finished.run
                    yield finished
                else:
                    yield Finished(note, None, result)
            except SeriesError as error:
                yield Finished(note, None, error.faults)

    def _result(self, note: Note, disk: Disk) -> Outcome | tuple[Fault, ...] | None:
        """A script's outcome or its faults, or None while it runs. It is started if need be."""
        settings = setup_digest(note), note.outputs, note.timeout
        if job := self.running.get(note.slug):
            if job.future.done():
                self._attempts[note.slug] = self.running.pop(note.slug).future.result()
            elif (job.settings, job.inputs) == (settings, _stamps(job.inputs)):
                return None
            else:
                self.running.pop(note.slug).outdated.set()
        last = self._attempts.get(note.slug, NO_ATTEMPT)
        if last.settings == settings and last.stamps == _stamps(self._scope(note, last)):
            return last.result
        outcome, reason = self._earlier(note, disk)
        if outcome:
            paths = (os.path.join(self.root, path) for _, path in outcome.seen)
            self._looked_at[note.slug] = list(paths)
            return outcome
        self.say(f"Running {note.slug} ({reason})")
        inputs = _stamps({str(self.root / note.script), *last.read})
        outdated = threading.Event()
        future = self._threads.submit(self._attempt, note, settings, last, outdated)
        self.running[note.slug] = _Job(settings, inputs, outdated, future)
        if wait([future], max(0, self._wait_until - time.monotonic())).done:
            self._wait_until = 0
            return self._result(note, Disk(self.root))
        future.add_done_callback(lambda _: self.wake())
        return None

    def _scope(self, note: Note, attempt: _Attempt) -> set[str]:
        """The paths that a run may depend on.

        If its reads go unseen, that is all but the other notes.
        """
        places = [self.root / note.folder, *(self._shared_places() if attempt.is_unseen else ())]
        files = {str(place / name) for place in places for name in walk(place)}
        files |= {str(place) for place in places if place.is_file()}
        for slug, other in list(self._attempts.items()):  # a copy, since another thread adds to it
            if slug != note.slug:
                files -= other.changed
        return files | attempt.looked_at

    def _shared_places(self) -> list[Path]:
        top = [path for path in self.root.iterdir() if not path.name.startswith(".")]
        shared = [
            path for path in (self.root / "analysis").iterdir() if not (path / "run.py").exists()
        ]
        return [path for path in top if path.name not in NOT_INPUTS] + shared

    def _attempt(
        self, note: Note, settings: object, last: _Attempt, outdated: threading.Event
    ) -> _Attempt:
        """Run the script, and work out for how long what came of that will stand."""
        if outdated.is_set():
            return NO_ATTEMPT
        before = _stamps(self._scope(note, last))
        result, trace = self._observe(note, outdated)
        made = _Attempt(settings, result, None, last.read, last.looked_at)
        if trace:
            made = made._replace(
                read=frozenset(trace.read) - {*trace.touched, *trace.arguments} | {*trace.ran},
                looked_at=frozenset(_path_to_watch(*observed) for observed in trace.seen),
                is_unseen=bool(trace.escapes) and note.inputs is None,
            )
        made = made._replace(looked_at=made.looked_at | {*self._named_inputs(note)})
        after = _stamps(self._scope(note, made))
        home = os.path.join(self.root, note.folder, "")
        known = {*before, *(path for path in after if path.startswith(home))}
        changed = frozenset(path for path in known if before.get(path, ()) != after.get(path, ()))
        made = made._replace(changed=changed)
        is_outdated = _was_saved_meanwhile(made, last, trace, before)
        return made if is_outdated else made._replace(stamps=after)

    def _observe(
        self, note: Note, outdated: threading.Event
    ) -> tuple[Outcome | tuple[Fault, ...], Trace | None]:
        self.pool.warm(self.root, [note.slug], is_busy=True)  # if the series had no script at first
        try:
            outcome, _, trace = observe(note, self.pool, self.root, self.cache.salt, outdated)
            self.cache.store(f"{note.slug}.run", outcome)
        except SeriesError as error:
            return error.faults, error.trace if isinstance(error, ScriptError) else None
        except OSError as error:  # as when a file is moved just as it is read
            return (Fault(note.script, str(error), "Save it again."),), None
        return outcome, trace

    def _named_inputs(self, note: Note) -> Iterator[str]:
        disk = Disk(self.root)
        for pattern in note.inputs or ():
            files = disk.expand(os.path.normpath(os.path.join(note.folder, pattern)))
            paths = [os.path.join(self.root, file) for file in files]
            yield from (*paths, *(os.path.dirname(path) + os.sep for path in paths))


def _path_to_watch(aspect: str, path: str) -> str:
    return path + os.sep if aspect == "listing" else path


def _was_saved_meanwhile(
    attempt: _Attempt, last: _Attempt, trace: Trace | None, before: Stamps
) -> bool:
    """Whether the author, and not the script, changed a file during this run."""
    if trace and _has_changed_input(trace):
        return True
    saved = attempt.changed.difference(trace.touched if trace else ())
    if not trace or trace.escapes:
        # Its writes go unseen, so what changes during two runs in a row is its own doing.
        makes_only_new_files = attempt.changed.isdisjoint(before)
        if last.changed and makes_only_new_files:
            return False
        saved -= last.changed - attempt.read
    return not all(map(os.path.isdir, saved))


def _has_changed_input(trace: Trace) -> bool:
    """Whether a file that it only read is no longer as it was read."""
    return bool({*trace.changed_during_run} - {*trace.touched, *trace.arguments}) or any(
        probe(aspect, path) != was
        for (aspect, path), was in trace.seen.items()
        if aspect == "content" and path not in trace.touched and not trace.escapes
    )


def _stamps(paths: Iterable[str]) -> Stamps:
    return {path: _stamp(path) for path in paths}


def _stamp(path: str) -> tuple[object, ...]:
    """A value that changes when a path does.

    What is in a folder counts only if its path ends in a slash.
    """
    if not os.path.isdir(path):
        return stamp(path)
    return (probe("listing" if path.endswith(os.sep) else "kind", path),)
