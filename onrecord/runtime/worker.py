"""The processes behind a Pool.

`fork FD…` is the warm parent. It imports what every script needs, reads from standard input which
scripts to expect, and imports what those need. Then it becomes several lanes, each with a socket;
a lane forks a child for each job. `spawn JOB LIFELINE` runs a single job in a fresh interpreter.
All end, and take their script with them, as soon as the generator is gone.

The lifeline is a pipe's descriptor, or on Windows the generator's process id. It is never standard
input: on Windows, NumPy and SciPy hang on import while another thread waits to read that.
"""

import gc
import json
import os
import select
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple


class Expected(NamedTuple):
    """What the warm parent is told of the jobs to come."""

    root: str
    slugs: list[str]
    lanes: int
    is_busy: bool


def main() -> None:
    """Start as the warm parent, or for one job."""
    mode, *arguments = sys.argv[1:]
    if mode == "spawn":
        _spawned(json.loads(arguments[0]), int(arguments[1]))
    else:
        _forking([int(descriptor) for descriptor in arguments])


def kill_group(leader: int) -> None:
    """End a script and whatever it started."""
    with suppress(OSError):  # it has ended already
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)  # its job object takes the rest
        else:
            os.killpg(leader, signal.SIGKILL)


if sys.platform == "win32":

    def _start_group() -> None:
        """Join a new job object, so that every process started from here ends with this one."""
        import ctypes
        import struct

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with only its LimitFlags set.
        extended_limits, kill_on_job_close = 9, 0x2000
        limits = struct.pack("16xI2NIN2I6Q4N", kill_on_job_close, *[0] * 16)
        kernel.SetInformationJobObject(job, extended_limits, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))  # -1 is this process

    def _wait_for_generator(lifeline: int) -> None:
        import _winapi

        with suppress(OSError):  # it is gone already
            generator = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, lifeline)
            _winapi.WaitForSingleObject(generator, _winapi.INFINITE)

else:

    def _wait_for_generator(lifeline: int) -> None:
        os.read(lifeline, 1)


def _spawned(job: dict[str, str], lifeline: int) -> None:
    def watch() -> None:
        _wait_for_generator(lifeline)
        kill_group(os.getpid())

    if sys.platform == "win32":
        _start_group()
    threading.Thread(target=watch, daemon=True).start()
    from onrecord.runtime import child, preloading

    installed = child.prepare()
    preloading.import_heavy(job["root"], [job["slug"]])
    child.run(job, installed)


def _forking(sockets: list[int]) -> None:
    gc.disable()
    from onrecord.runtime import child, preloading, warmup

    installed = child.prepare()
    warmup.stay_on_one_thread()
    if not (line := sys.stdin.readline()):
        os._exit(0)
    expected = Expected(*json.loads(line))
    preloading.import_heavy(expected.root, expected.slugs)
    rehearse = cache(warmup.rehearse)
    if expected.is_busy:
        rehearse()
    gc.freeze()  # so that no child's collector touches, and so copies, the parent's pages
    own_socket = next(
        (socket for socket in sockets[1 : expected.lanes] if os.fork() == 0), sockets[0]
    )
    for other in set(sockets) - {own_socket}:
        os.close(other)
    child.run(_lane(own_socket, rehearse), installed)


def _lane(socket: int, rehearse: Callable[[], None]) -> dict[str, str]:
    """Serve jobs until the generator hangs up. This returns only in a child, with its job."""
    wakeup_read, wakeup_write = os.pipe()
    os.set_blocking(wakeup_write, False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(wakeup_write)
    with suppress(ConnectionError):
        for served, line in enumerate(iter(lambda: os.read(socket, 1 << 16), b"")):
            if served == 1:  # for a single script it would cost more than it saves
                rehearse()
                gc.freeze()
            job: dict[str, str] = json.loads(line)
            if (pid := os.fork()) == 0:
                os.setsid()
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                for descriptor in (socket, wakeup_read, wakeup_write):
                    os.close(descriptor)
                gc.enable()
                return job
            try:
                os.write(socket, b"%15d\n" % pid)
                while not (waited := os.waitpid(pid, os.WNOHANG))[0]:
                    if socket in select.select([socket, wakeup_read], [], [])[0]:
                        raise ConnectionError
                    os.read(wakeup_read, 64)
            except ConnectionError:
                os.kill(pid, signal.SIGKILL)
                shutil.rmtree(os.path.dirname(job["log"]), ignore_errors=True)
                raise
            finally:
                kill_group(pid)
            os.write(socket, b"%15d\n" % os.waitstatus_to_exitcode(waited[1]))
    os._exit(0)
