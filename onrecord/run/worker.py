"""The processes behind a Pool.

`fork ROOT FD…` is the warm parent. It imports the scientific stack once, then becomes one lane
for each socket; a lane forks a child for each job. `spawn JOB` runs a single job in a fresh
interpreter. Both end, and take their script with them, as soon as the generator is gone.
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


def main() -> None:
    mode, *arguments = sys.argv[1:]
    if mode == "spawn":
        _spawned(json.loads(arguments[0]))
    else:
        _forking(arguments[0], [int(each) for each in arguments[1:]])


def kill_group(leader: int) -> None:
    """End a script and whatever it started."""
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def _spawned(job: dict[str, str]) -> None:
    lifeline = os.dup(0)

    def watch() -> None:
        os.read(lifeline, 1)
        kill_group(os.getpid())

    threading.Thread(target=watch, daemon=True).start()
    from onrecord.run import child

    child.run(job, child.prepare())


def _forking(root: str, sockets: list[int]) -> None:
    gc.disable()
    from onrecord.run import child, warmup

    installed = child.prepare()
    warmup.import_heavy(root)
    gc.freeze()  # so that no child's collector touches, and so copies, the parent's pages
    mine = next((each for each in sockets[1:] if os.fork() == 0), sockets[0])
    for other in set(sockets) - {mine}:
        os.close(other)
    child.run(_lane(mine, warmup.rehearse), installed)


def _lane(socket: int, rehearse: Callable[[], None]) -> dict[str, str]:
    """Serve jobs until the generator hangs up. This returns only in a child, with its job."""
    ended, ring = os.pipe()
    os.set_blocking(ring, False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(ring)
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
                for descriptor in (socket, ended, ring):
                    os.close(descriptor)
                gc.enable()
                return job
            try:
                os.write(socket, b"%15d\n" % pid)
                while not (waited := os.waitpid(pid, os.WNOHANG))[0]:
                    if socket in select.select([socket, ended], [], [])[0]:
                        raise ConnectionError
                    os.read(ended, 64)
            except ConnectionError:
                os.kill(pid, signal.SIGKILL)
                shutil.rmtree(os.path.dirname(job["log"]), ignore_errors=True)
                raise
            finally:
                kill_group(pid)
            os.write(socket, b"%15d\n" % os.waitstatus_to_exitcode(waited[1]))
    os._exit(0)
