"""Running scripts, each in a process of its own, on every core."""

import json
import os
import pickle
import queue
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from onrecord.read.model import Note
from onrecord.results.trace import Failure, Trace
from onrecord.run import keys
from onrecord.run.environment import script_environment
from onrecord.runtime.worker import Expected, kill_group
from onrecord.support import limits
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.kit import PACKAGE

# The package is found by its path, which then leaves sys.path: its neighbours are not the series'.
START = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); import onrecord; del sys.path[0]; "
    "from onrecord.runtime.worker import main; main()"
)
WORKER = ["-P", "-c", START, str(PACKAGE.parent)]
POLL_SECONDS = 0.1
LOG_TAIL_BYTES = 4000


class _Process(NamedTuple):
    pid: int
    wait: Callable[[], int | None]  # the exit status, or None after a short while


class ScriptError(SeriesError):
    """A script raised an error. Its `trace` is as far as it got."""

    def __init__(self, fault: Fault, trace: Trace | None) -> None:
        super().__init__(fault)
        self.trace = trace


def cores() -> int:
    """How many scripts can run at once."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _advice(failure: Failure, root: Path, note: Note) -> str:
    if not failure.cause.startswith("ModuleNotFoundError"):
        return f"Fix the script. `run {note.slug}` tries it on its own."
    pins = note.requirements if (root / note.requirements).is_file() else "requirements.txt"
    return f"If it is a package, pin it in {pins}. Or else check its name."


@contextmanager
def _lifeline() -> Iterator[tuple[int, dict[str, Any]]]:
    """What a worker watches to learn that this process is gone, and Popen's options for it.

    The options also keep Ctrl-C from the worker: the generator stops it.
    """
    if sys.platform == "win32":
        yield os.getpid(), {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    else:
        theirs, ours = os.pipe()
        with open(theirs, "rb"), open(ours, "wb"):
            yield theirs, {"pass_fds": [theirs], "start_new_session": True}


class Pool:
    """Runs scripts, forking each where it can from a warm parent that has loaded the libraries.

    The warm parent starts with the first script, and stays until the pool is closed.
    """

    def __init__(self) -> None:
        # On macOS, system libraries that matplotlib and NumPy load do not survive a fork.
        self.forks = sys.platform == "linux" and not os.environ.get("ONRECORD_SPAWN")
        self._parent: subprocess.Popen[bytes] | None = None
        self._sockets: list[socket.socket] = []  # one for each core, of which some become lanes
        self._lanes: queue.SimpleQueue[socket.socket] = queue.SimpleQueue()
        self._starting = threading.Lock()
        self._closing = threading.Event()

    def start(self) -> None:
        """Have the warm parent import what every script needs."""
        with self._starting:
            if self._parent or not self.forks:
                return
            pairs = [socket.socketpair() for _ in range(cores())]
            theirs = [pair[1].fileno() for pair in pairs]
            self._parent = subprocess.Popen(
                [sys.executable, *WORKER, "fork", *map(str, theirs)],
                env=script_environment(()),
                pass_fds=theirs,
                stdin=subprocess.PIPE,
                start_new_session=True,
            )
            for ours, other in pairs:
                other.close()
                self._sockets.append(ours)

    def warm(self, root: Path, slugs: list[str], is_busy: bool = False) -> None:
        """Have the warm parent import what these notes need, and take jobs.

        Only the first call counts. `is_busy` says that it will have many to run.
        """
        self.start()
        with self._starting:
            pipe = self._parent.stdin if self._parent else None
            if pipe and not pipe.closed:
                lanes = self._sockets if is_busy else self._sockets[: len(slugs)]
                for lane in lanes:
                    self._lanes.put(lane)
                expected = Expected(str(root), slugs, len(lanes), is_busy)
                with suppress(BrokenPipeError), pipe:  # if it has died, its first job says so
                    pipe.write(json.dumps(expected).encode())

    @contextmanager
    def interrupting(self) -> Iterator[None]:
        """Stop the running scripts, and start no more while this context lasts."""
        self._closing.set()
        try:
            yield
        finally:
            self._closing.clear()

    def close(self) -> None:
        """End the warm parent, and with it every script."""
        if self._parent:
            kill_group(self._parent.pid)
            if self._parent.stdin:
                self._parent.stdin.close()
            self._parent = None
        self._lanes = queue.SimpleQueue()
        while self._sockets:
            self._sockets.pop().close()

    def run(
        self, root: Path, note: Note, python: str, outdated: threading.Event | None
    ) -> tuple[Trace, str]:
        """Run a note's script. Give what it did, and the end of what it printed.

        Setting `outdated` ends it. `warm` must have been called.
        """
        with tempfile.TemporaryDirectory(prefix="onrecord-", ignore_cleanup_errors=True) as scratch:
            log, answer = Path(scratch, "log"), Path(scratch, "answer")
            log.touch()
            job: dict[str, object] = {
                "root": root,
                "slug": note.slug,
                "script": root / note.script,
                "log": log,
                "answer": answer,
                "outputs": note.outputs,
            }
            # Libraries read their variables on import, which the warm parent has done already.
            can_fork = self.forks and not note.env and python == sys.executable
            start = self._fork if can_fork else partial(self._spawn, python)
            try:
                with start(json.dumps(job, default=str), note) as process:
                    cause, fix = self._supervise(process, note, log, outdated or self._closing)
            except ConnectionError:
                cause, fix = "the process that starts scripts has died", "Build again."
            with log.open("rb") as file:
                file.seek(max(0, log.stat().st_size - LOG_TAIL_BYTES))
                output = file.read(LOG_TAIL_BYTES).decode(errors="replace")
            if not cause and not answer.exists():
                cause, fix = "the script exited early", "Let it reach its end, without os._exit()."
            if cause:
                raise SeriesError(Fault(note.script, cause, fix, output))
            trace: Trace | Failure = pickle.loads(answer.read_bytes())
        if isinstance(trace, Failure):
            fix = trace.fix or _advice(trace, root, note)
            raise ScriptError(
                Fault(
                    trace.place,
                    keys.masked(trace.cause),
                    fix,
                    keys.masked(output + trace.traceback),
                ),
                trace.trace,
            )
        return trace, output

    def _supervise(
        self, process: _Process, note: Note, log: Path, outdated: threading.Event
    ) -> tuple[str, str]:
        """Wait for the script, and say what went wrong with its process, if anything did."""
        seconds = note.timeout or limits.SCRIPT_SECONDS
        deadline = time.monotonic() + seconds
        verdict = "", ""
        while (status := process.wait()) is None:
            if self._closing.is_set() or outdated.is_set():
                verdict = "the script was interrupted", ""
            elif time.monotonic() > deadline:
                fix = f"If it needs longer, set `timeout:` (in seconds) in {note.source}."
                verdict = f"the script did not end within {seconds} s", fix
            elif log.stat().st_size > limits.SCRIPT_OUTPUT_BYTES:
                cause = f"the script printed more than {limits.SCRIPT_OUTPUT_BYTES // 10**6} MB"
                verdict = cause, "Print less: only `report` reaches the note."
            if verdict[0]:
                kill_group(process.pid)
        if status < 0 and not verdict[0]:
            fix = "If nobody killed it, it ran out of memory or crashed in compiled code."
            return f"the script was killed by signal {-status} ({signal.strsignal(-status)})", fix
        if status and not verdict[0]:
            return f"the script exited early, with status {status}", "Let it reach its end."
        return verdict

    @contextmanager
    def _fork(self, job: str, note: Note) -> Iterator[_Process]:
        lane = self._lanes.get()

        def answer() -> int | None:
            if not select.select([lane], [], [], POLL_SECONDS)[0]:
                return None
            if not (line := lane.recv(16, socket.MSG_WAITALL)):
                raise ConnectionError
            return int(line)

        pid = None
        try:
            lane.sendall(job.encode())
            while (pid := answer()) is None:
                if self._closing.is_set() and self._parent:
                    kill_group(self._parent.pid)  # still importing: there is no script to wait for
            yield _Process(pid, answer)
        except ConnectionError:
            if pid:
                kill_group(pid)
            raise
        finally:
            self._lanes.put(lane)

    @contextmanager
    def _spawn(self, python: str, job: str, note: Note) -> Iterator[_Process]:
        with (
            _lifeline() as (lifeline, options),
            subprocess.Popen(
                [python, *WORKER, "spawn", job, str(lifeline)],
                env=script_environment(note.env),
                stdin=subprocess.DEVNULL,
                **options,
            ) as process,
        ):

            def wait() -> int | None:
                try:
                    return process.wait(POLL_SECONDS)
                except subprocess.TimeoutExpired:
                    return None

            try:
                yield _Process(process.pid, wait)
            finally:
                kill_group(process.pid)
