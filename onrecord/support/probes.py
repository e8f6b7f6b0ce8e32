"""The aspects of a path that a script can see, each as text that changes when the aspect does.

The script's process calls these as it reads, and later builds call them to see whether it would
read the same.
"""

import glob
import os
import re
import stat
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from onrecord.support.files import digest, last_written, sha256, stamp, walk

ABSENT = "absent"
FROZEN = "frozen.json"
COARSEST_TICK = 2 * 10**9  # nanoseconds

Hashes = dict[str, tuple[tuple[int, ...], str]]  # by path, each with the stamp that its file had


def _content(path: str) -> str:
    return sha256(path) if os.path.isfile(path) else _kind(path)


def _kind(path: str) -> str:
    status = os.stat(path)
    return f"file of {status.st_size}" if stat.S_ISREG(status.st_mode) else "folder"


def _times(path: str) -> str:
    status = os.stat(path)
    return f"{status.st_mode} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _listing(path: str) -> str:
    return digest(
        sorted(
            (entry.name, entry.stat().st_size if entry.is_file() else None)
            for entry in os.scandir(path)
            if entry.name not in ("__pycache__", FROZEN)
        )
    )


def _files(folder: str) -> str:
    return digest(_not_frozen(walk(folder)))


def _names(pattern: str) -> str:
    return digest([os.path.relpath(name, pattern) for name in expand(pattern)])


PROBES: dict[str, Callable[[str], str]] = {
    "content": _content,
    "kind": _kind,
    "times": _times,
    "listing": _listing,
    "link": os.readlink,
    "files": _files,
    "names": _names,
}


def probe(aspect: str, path: str) -> str:
    """The present state of one aspect of a path."""
    try:
        return PROBES[aspect](path)
    except OSError, ValueError:
        return ABSENT


def expand(pattern: str) -> list[str]:
    """The files that a path, a folder or a glob stands for."""
    matches = [pattern] if os.path.exists(pattern) else sorted(glob.glob(pattern, recursive=True))
    found: list[str] = []
    for match in matches:
        below = (f"{match}/{name}" for name in walk(match, follow_links=True))
        found += below if os.path.isdir(match) else [match]
    return _not_frozen(found)


def _not_frozen(names: Iterable[str]) -> list[str]:
    pattern = rf"\.?{FROZEN}(\.\d+\.partial)?"
    return [
        name
        for name in names
        if not (FROZEN in name and re.fullmatch(pattern, os.path.basename(name)))
    ]


class Disk:
    """One build's view of the series, which looks at each path once."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._seen: dict[tuple[str, str], str] = {}

    def probe(self, aspect: str, path: str) -> str:
        """The state of one aspect of a path, as this build first saw it."""
        if (aspect, path) not in self._seen:
            self._seen[aspect, path] = probe(aspect, os.path.join(self.root, path))
        return self._seen[aspect, path]

    def expand(self, pattern: str) -> list[str]:
        """The files that a path, a folder or a glob stands for, from the root."""
        return [self.relative(name) for name in expand(os.path.join(self.root, pattern))]

    def files(self, folder: str) -> list[str]:
        """The files below a folder, but not through a link to another, which may be vast."""
        return [f"{folder}/{name}" for name in _not_frozen(walk(self.root / folder))]

    def relative(self, path: str) -> str:
        """A path from the root, with forward slashes. One outside it stays absolute."""
        inside = os.path.join(path, "").removeprefix(os.path.join(self.root, ""))
        return os.path.normpath(inside).replace(os.sep, "/")


class RememberingDisk(Disk):
    """A Disk that hashes a file again only once it has been written, for the preview's saves."""

    def __init__(self, root: Path, hashes: Hashes) -> None:
        super().__init__(root)
        self._hashes = hashes

    def probe(self, aspect: str, path: str) -> str:
        """The state of one aspect of a path."""
        if aspect != "content":
            return super().probe(aspect, path)
        full = os.path.join(self.root, path)
        now, known = stamp(full), self._hashes.get(path)
        if known and known[0] == now:
            return known[1]
        # Two writes within one tick of a file system's clock would leave one stamp.
        if not now or time.time_ns() - last_written(now) < COARSEST_TICK:
            return super().probe(aspect, path)
        self._hashes[path] = now, probe(aspect, full)
        return self._hashes[path][1]
