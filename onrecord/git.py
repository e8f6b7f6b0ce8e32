"""Asking git about the series, where there is a git and a repository to ask."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from onrecord.faults import Fault, SeriesError


class Repository(NamedTuple):
    root: Path
    head: str
    shallow: bool

    def ask(self, *arguments: str) -> str:
        return (_run(self.root, *arguments) or b"").decode(errors="replace")

    def is_ancestor(self, earlier: str, later: str) -> bool:
        return _run(self.root, "merge-base", "--is-ancestor", earlier, later) is not None

    def blobs(self, names: list[str]) -> list[bytes]:
        """The contents of objects such as `HEAD:./a.md`; empty for one that does not exist."""
        wanted = "".join(f"{name}\n" for name in names).encode()
        output = _run(self.root, "cat-file", "--batch", stdin=wanted) or b""
        found, start = [], 0
        while (end := output.find(b"\n", start)) >= 0:
            size = output[start:end].split()[-1]
            length = int(size) + 1 if size.isdigit() else 0
            start = end + 1 + length
            found.append(output[end + 1 : start - 1])
        return found


def find(root: Path) -> Repository | None:
    """None without git, outside a repository, or before the first commit."""
    if output := _run(root, "rev-parse", "--is-shallow-repository", "--verify", "HEAD"):
        shallow, head = output.decode().split()
        return Repository(root, head, shallow == "true")
    return None


def _run(root: Path, *arguments: str, stdin: bytes = b"") -> bytes | None:
    settings = ["core.quotepath=false", "log.showSignature=false", "log.showRoot=true"]
    command = ["git", *(word for each in settings for word in ("-c", each)), *arguments]
    try:
        done = subprocess.run(
            command, cwd=root, input=stdin, capture_output=True, env={**os.environ, "LC_ALL": "C"}
        )
    except FileNotFoundError:
        return None
    if b"dubious ownership" in done.stderr:  # else the records would go unchecked in silence
        cause = "git refuses to read the series' history"
        raise SeriesError(
            Fault(".git", cause, "Do as git says.", done.stderr.decode(errors="replace"))
        )
    return done.stdout if done.returncode == 0 else None
