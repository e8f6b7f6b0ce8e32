"""Finding the publishing branch among a repository's branches and remotes."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from onrecord.support.git import Repository

USUAL_NAMES = ("main", "master", "trunk")


class Ref(NamedTuple):
    """A branch, here or as a remote had it."""

    name: str
    commit: str
    target: str = ""  # of a symbolic one, such as a remote's HEAD
    checked_out: str = ""  # a star, if it is

    @property
    def is_remote(self) -> bool:
        """Whether it is a remote's."""
        return self.name.startswith("refs/remotes/")

    @property
    def branch(self) -> str:
        """Its name without its remote's."""
        return self.name.split("/", 3 if self.is_remote else 2)[-1]


def tip(repository: Repository, named: str) -> Ref | None:
    """The publishing branch, at the commit that the checkout answers to.

    Another branch, or a detached commit, answers to where it forked. Merging brings it the rest.
    """
    refs = _refs(repository)
    if not (copies := _copies(refs, named)):
        return None if named else Ref("HEAD", repository.head)
    found = copies[0]
    for other in copies[1:]:  # a fork may be behind the repository that it was made from
        if other.commit != found.commit and repository.is_ancestor(found.commit, other.commit):
            found = other
    is_on_it = any(ref.checked_out == "*" and ref.branch == found.branch for ref in refs)
    ends = found.commit, repository.head
    if is_on_it or found.commit == repository.head or not repository.holds("merge-base", *ends):
        return found
    return found._replace(commit=repository.ask("merge-base", *ends).strip())


def everywhere(repository: Repository, named: str) -> list[Ref]:
    """The publishing branch as each remote has it."""
    return _copies(_refs(repository), named)


def _refs(repository: Repository) -> list[Ref]:
    """All the branches. A fork's source is `upstream` by custom, and so comes before `origin`."""
    form = "--format=%(refname)\t%(objectname)\t%(symref)\t%(HEAD)"
    listing = repository.ask("for-each-ref", form, "refs/heads", "refs/remotes").splitlines()
    return sorted(
        (Ref(*line.split("\t")) for line in listing),
        key=lambda ref: [
            not ref.name.startswith(f"refs/remotes/{remote}/") for remote in ("upstream", "origin")
        ],
    )


def _copies(refs: list[Ref], named: str) -> list[Ref]:
    """The publishing branch on each remote that has it, or if none does, here."""
    branches = [ref for ref in refs if not ref.target]
    defaults = [Ref(ref.target, "").branch for ref in refs if ref.is_remote and ref.target]
    remote_names = {ref.branch for ref in branches if ref.is_remote}
    only = list(remote_names) if len(remote_names) == 1 else []
    for name in [named] if named else [*defaults, _hosts_default(), *USUAL_NAMES, *only]:
        if found := [ref for ref in branches if ref.branch == name]:
            return [ref for ref in found if ref.is_remote] or found
    return []


def _hosts_default() -> str:
    """The default branch as GitHub or GitLab names it to a job. Their checkouts do not say."""
    with suppress(KeyError, OSError, ValueError):
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        return str(event["repository"]["default_branch"])
    return os.environ.get("CI_DEFAULT_BRANCH", "")
