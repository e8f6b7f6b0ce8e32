"""Building again after each save.

The system's notices make that quick. They miss links, files elsewhere and, under polling, a second
save within the second, so every file that matters is also looked at from time to time.
"""

import gc
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import watchfiles

from onrecord.cli.preview.state import Preview
from onrecord.pipeline import CACHE
from onrecord.support.files import stamp, walk

SETTLE_MILLISECONDS = 10
LEAST_SECONDS, SHARE_OF_TIME = 0.3, 0.05  # between looks, and spent on them
LONGEST_FIRST_WAIT = 5


def watch(preview: Preview, announce: Callable[[], None]) -> None:
    """Rebuild the preview after each change, until interrupted.

    `announce` is called once there is something to see.
    """
    stop = threading.Event()
    listener = threading.Thread(target=_listen, args=(preview.steps.root, preview.wake, stop))
    listener.start()
    started, seconds, seen = time.monotonic(), 0.0, None
    is_announced = False
    try:
        while True:
            if preview.wake.wait(seconds):
                preview.wake.clear()
                seen = None
                preview.rebuild()
            else:
                begun, now = time.monotonic(), _stamps(preview)
                seconds = max(LEAST_SECONDS, (time.monotonic() - begun) / SHARE_OF_TIME)
                if now != seen:
                    seen = now
                    preview.rebuild()
                    gc.collect()  # the builds before, now that nobody is waiting for one
            is_late = time.monotonic() - started > LONGEST_FIRST_WAIT
            if not is_announced and (is_late or not preview.state.running):
                is_announced = True
                announce()
    finally:
        stop.set()
        listener.join()


def _listen(root: Path, wake: threading.Event, stop: threading.Event) -> None:
    ignored = tuple(os.path.join(root, name, "") for name in ("site", CACHE))
    usual = watchfiles.DefaultFilter()

    def matters(change: watchfiles.Change, path: str) -> bool:
        is_ours = os.path.join(path, "").startswith(ignored)
        return not is_ours and usual(change, path.removeprefix(str(root)))

    with suppress(OSError):  # as when the system has no more watches to give
        for _ in watchfiles.watch(
            root,
            watch_filter=matters,
            step=SETTLE_MILLISECONDS,
            stop_event=stop,
            ignore_permission_denied=True,
        ):
            wake.set()


def _stamps(preview: Preview) -> object:
    root, paths = preview.steps.root, preview.runner.looked_at
    git = next(
        (folder / ".git" for folder in (root, *root.parents) if (folder / ".git").exists()), root
    )
    if git.is_file():  # of a worktree
        git = git.parent / git.read_text("utf-8").removeprefix("gitdir:").strip()
    paths |= {str(git / name) for name in ("HEAD", "logs/HEAD", "packed-refs", "FETCH_HEAD")}
    for folder in (root / "content", root / "analysis", root / "templates", git / "refs"):
        with suppress(OSError):  # something was moved just now
            paths |= {f"{folder}/{name}" for name in walk(folder)}
    return {path: stamp(path) for path in paths}
