"""One build of a series at a time. The system frees the lock when its process ends.

build.py also needs this before any package is installed, so it is on the standard library alone.
"""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


def lock(descriptor: int, waits: bool = True) -> bool:
    """Lock an open file until it is closed. Say whether that could be done."""
    while True:
        try:
            if sys.platform == "win32":
                import msvcrt

                os.lseek(descriptor, 1 << 30, os.SEEK_SET)  # past any text, which stays readable
                msvcrt.locking(descriptor, msvcrt.LK_LOCK if waits else msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if waits else fcntl.LOCK_NB))
            return True
        except OSError as error:
            # On Windows, a wait ends every ten seconds.
            if error.errno not in (errno.EAGAIN, errno.EACCES, errno.EDEADLK):
                raise
            if not waits:
                return False


@contextmanager
def exclusively(folder: Path, say: Callable[[str], None]) -> Iterator[None]:
    """Hold a folder's lock, waiting for it if need be."""
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "ab") as file:
        if not lock(file.fileno(), waits=False):
            say("Waiting for another build of this series to end.")
            lock(file.fileno())
        yield
