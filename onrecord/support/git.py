"""Asking git about the series. When git fails, that is an error and never an answer."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from onrecord.support.faults import Fault, SeriesError

# The author's own settings must not change what git prints, or whether it works.
SETTINGS = (
    *("core.quotepath=false", "color.ui=false", "i18n.logOutputEncoding=utf-8"),
    *("log.follow=false", "log.showSignature=false", "log.showRoot=true", "diff.relative=false"),
)
PATHSPEC_MODES = tuple(f"GIT_{mode}_PATHSPECS" for mode in ("LITERAL", "GLOB", "NOGLOB", "ICASE"))


class Repository(NamedTuple):
    """A series' repository. `head` is the commit that is checked out."""

    root: Path
    head: str
    shallow: bool

    def ask(self, *arguments: str) -> str:
        """What a git command prints."""
        return _succeeded(_run(self.root, *arguments)).decode(errors="replace")

    def holds(self, *arguments: str) -> bool:
        """The answer of a command that says yes or no by its exit status."""
        done = _run(self.root, *arguments)
        if done.returncode != 1:
            _succeeded(done)
        return done.returncode == 0

    def has_commit(self, name: str) -> bool:
        """Whether a branch, a tag or an id names a commit here."""
        return self.holds("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}")

    def is_ancestor(self, earlier: str, later: str) -> bool:
        """Whether one commit is the other, or in its history."""
        return self.holds("merge-base", "--is-ancestor", earlier, later)

    def blobs(self, ids: list[str]) -> list[bytes]:
        """The contents of files, by the ids that git gave for them."""
        wanted = "".join(f"{blob}\n" for blob in ids).encode()
        output = _succeeded(_run(self.root, "cat-file", "--batch", stdin=wanted))
        found, start = [], 0
        for blob in ids:
            end = output.index(b"\n", start)
            if not (size := output[start:end].split()[-1]).isdigit():
                raise _failure(f"The object {blob} is missing.")
            start = end + 1 + int(size) + 1
            found.append(output[end + 1 : start - 1])
        return found

    def file(self, commit: str, path: str) -> bytes | None:
        """A file of the series as a commit has it, if it does."""
        entry = self.ask("ls-tree", commit, "--", f"./{path}").split()
        return self.blobs([entry[2]])[0] if entry else None


def find(root: Path) -> tuple[Repository | None, list[Fault]]:
    """The repository, if it has a commit, and a warning if its history cannot all be read."""
    if not any(os.path.lexists(folder / ".git") for folder in (root, *root.parents)):
        return None, []
    try:
        done = _run(root, "rev-parse", "--is-shallow-repository", "--quiet", "--verify", "HEAD")
    except FileNotFoundError:
        return None, [_unchecked("git is not installed", "Install git.")]
    if done.returncode == 1:
        _succeeded(_run(root, "symbolic-ref", "HEAD"))  # which fails if the branch is damaged
        return None, []
    shallow, head = _succeeded(done).decode().split()
    if shallow == "true":
        warning = _unchecked("this is a shallow clone", "Run `git fetch --unshallow`.")
        return Repository(root, head, True), [warning]
    return Repository(root, head, False), []


def _unchecked(cause: str, fix: str) -> Fault:
    lost = "a record or correction that only earlier commits have, and the order of plans and data"
    return Fault(".git", f"{cause}, so these went unchecked: {lost}", fix, warning=True)


def _run(root: Path, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    command = ["git", *(word for setting in SETTINGS for word in ("-c", setting)), *arguments]
    environment = {name: value for name, value in os.environ.items() if name not in PATHSPEC_MODES}
    return subprocess.run(command, cwd=root, input=stdin, capture_output=True, env=environment)


def _succeeded(done: subprocess.CompletedProcess[bytes]) -> bytes:
    if done.returncode:
        raise _failure(done.stderr.decode(errors="replace"))
    return done.stdout


def _failure(message: str) -> SeriesError:
    cause = "git could not read the series' history, so the records cannot be checked against it"
    return SeriesError(Fault(".git", cause, "Do as git says, or clone the series afresh.", message))
