"""For the preview: scripts run behind it, once for each save that matters to them."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

from onrecord.read.model import Note
from onrecord.results.trace import Trace
from onrecord.run import data
from onrecord.run.environment import setup_digest
from onrecord.run.model import Outcome, Run
from onrecord.run.observe import observe
from onrecord.run.pool import ScriptError, cores
from onrecord.run.runner import Finished, IdleWork, Runner
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import stamp, walk
from onrecord.support.probes import Disk, probe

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
    settings: object
    inputs: Stamps
    outdated: threading.Event
    future: "Future[_Attempt]"


NO_ATTEMPT = _Attempt(None, (), None)


class Background(Runner):
    """`wake` is called whenever a script ends."""

    is_lasting = True

    def __init__(self, root: Path, cache: Cache, say: Callable[[str], None]) -> None:
        super().__init__(root, cache, say)
        self.wake: Callable[[], None] = lambda: None
        self.running: dict[str, _Job] = {}
        self._attempts: dict[str, _Attempt] = {}
        self._latest: dict[str, Run] = {}
        self._looked_at: dict[str, list[str]] = {}
        self._patience = 0.0
        self._threads = ThreadPoolExecutor(cores())

    @property
    def looked_at(self) -> set[str]:
        """Every path that a script is known to depend on."""
        found = {each for attempt in self._attempts.values() for each in attempt.looked_at}
        return found.union(*self._looked_at.values())

    def close(self) -> None:
        for job in self.running.values():
            job.outdated.set()
        with self.pool.interrupting():
            self._threads.shutdown(cancel_futures=True)
        super().close()

    def run(
        self, notes: list[Note], freeze: bool, meanwhile: IdleWork | None = None
    ) -> Iterator[Finished]:
        """At once. A note whose script is running has the results of its latest run, if any."""
        disk, self._patience = Disk(self.root), time.monotonic() + BRIEF_SECONDS
        for slug in self.running.keys() - {note.slug for note in notes}:
            self.running.pop(slug).outdated.set()
        for note in notes:
            try:
                data.secure(note, disk)
                result = self._result(note, disk)
                if isinstance(result, Outcome):
                    finished = self._finish(note, result, disk, freeze=False)
                    self._latest |= {note.slug: finished.run} if finished.run else {}
                    yield finished
                else:
                    yield Finished(note, None if result else self._latest.get(note.slug), result)
            except SeriesError as error:
                yield Finished(note, None, error.faults)

    def _result(self, note: Note, disk: Disk) -> Outcome | tuple[Fault, ...]:
        settings = setup_digest(note), note.outputs, note.timeout
        if job := self.running.get(note.slug):
            if job.future.done():
                self._attempts[note.slug] = self.running.pop(note.slug).future.result()
            elif (job.settings, job.inputs) == (settings, _stamps(job.inputs)):
                return ()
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
        if wait([future], max(0, self._patience - time.monotonic())).done:
            self._patience = 0
            return self._result(note, Disk(self.root))
        future.add_done_callback(lambda _: self.wake())
        return ()

    def _scope(self, note: Note, attempt: _Attempt) -> set[str]:
        """What it may depend on. If its reads go unseen, that is all but the other notes."""
        root, folders = self.root, [note.folder]
        if attempt.is_unseen:
            folders += [e for e in os.listdir(root) if e[0] != "." and e not in NOT_INPUTS]
            shared = (e for e in (root / "analysis").iterdir() if not (e / "run.py").exists())
            folders += [f"analysis/{each.name}" for each in shared]
        files = {str(root / each / name) for each in folders for name in walk(root / each)}
        files |= {str(root / each) for each in folders if (root / each).is_file()}
        others = (e.changed for slug, e in list(self._attempts.items()) if slug != note.slug)
        return files.difference(*others) | attempt.looked_at

    def _attempt(
        self, note: Note, settings: object, last: _Attempt, outdated: threading.Event
    ) -> _Attempt:
        if outdated.is_set():
            return NO_ATTEMPT
        before, trace = _stamps(self._scope(note, last)), None
        result: Outcome | tuple[Fault, ...]
        try:
            result, _, trace = observe(note, self.pool, self.root, self.cache.salt, outdated)
            self.cache.store(f"{note.slug}.run", result)
        except SeriesError as error:
            result, trace = error.faults, error.trace if isinstance(error, ScriptError) else None
        except OSError as error:  # as when a file is moved just as it is read
            result = (Fault(note.script, str(error), "Save it again."),)
        made = _Attempt(settings, result, None, last.read, last.looked_at)
        if trace:
            read = frozenset(trace.read) - {*trace.touched, *trace.arguments} | {*trace.ran}
            looked_at = frozenset(path + os.sep * (how == "listing") for how, path in trace.seen)
            is_unseen = bool(trace.escapes) and note.inputs is None
            made = made._replace(read=read, looked_at=looked_at, is_unseen=is_unseen)
        made = made._replace(looked_at=made.looked_at | {*self._named_inputs(note)})
        after = _stamps(self._scope(note, made))
        home = os.path.join(self.root, note.folder, "")
        changed = frozenset(
            path
            for path in {*before, *after}
            if before.get(path, ()) != after.get(path, ())
            and (path in before or path.startswith(home))
        )
        # Where its writes go unseen, what changes during two runs in a row is its own doing.
        is_seen = trace and not trace.escapes
        own = {*(trace.touched if trace else ()), *(() if is_seen else last.changed - made.read)}
        is_recurring = not is_seen and last.changed and not changed & {*before}
        saved = {each for each in changed - own if not os.path.isdir(each) and not is_recurring}
        is_sound = not saved and not (trace and _has_moved_on(trace))
        return made._replace(stamps=after if is_sound else None, changed=changed)

    def _named_inputs(self, note: Note) -> Iterator[str]:
        disk = Disk(self.root)
        for pattern in note.inputs or ():
            files = disk.expand(os.path.normpath(os.path.join(note.folder, pattern)))
            paths = [os.path.join(self.root, each) for each in files]
            yield from (*paths, *(os.path.dirname(each) + os.sep for each in paths))


def _has_moved_on(trace: Trace) -> bool:
    """Whether a file that it only read is no longer as it was read."""
    return bool({*trace.changed_during_run} - {*trace.touched, *trace.arguments}) or any(
        probe(aspect, path) != was
        for (aspect, path), was in trace.seen.items()
        if aspect == "content" and path not in trace.touched and not trace.escapes
    )


def _stamps(paths: Iterable[str]) -> Stamps:
    """What is in a folder counts only if its path ends in a slash."""
    return {
        path: (probe("listing" if path.endswith(os.sep) else "kind", path),)
        if os.path.isdir(path)
        else stamp(path)
        for path in paths
    }
