"""One build of a series at a time. The system frees the lock when its process ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def exclusively(folder: Path, say: Callable[[str], None]) -> Iterator[None]:
    """Hold a folder's lock, waiting for it if need be."""
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say("Waiting for another build of this series to end.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
