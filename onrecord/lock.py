"""One build of a series at a time. The system frees the lock when its process ends."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

if sys.platform == "win32":
    from filelock import FileLock

    @contextmanager
    def exclusively(folder: Path, say: Callable[[str], None]) -> Iterator[None]:
        with FileLock(folder / "lock"):
            yield

else:
    # filelock imports asyncio, which would add a quarter to a build with nothing to do.
    import fcntl

    @contextmanager
    def exclusively(folder: Path, say: Callable[[str], None]) -> Iterator[None]:
        folder.mkdir(exist_ok=True)
        with open(folder / "lock", "a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                say("Waiting for another build of this series to end.")
                fcntl.flock(file, fcntl.LOCK_EX)
            yield
