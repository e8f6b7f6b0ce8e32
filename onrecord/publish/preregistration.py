"""What git shows about the order of a note's plan and its data. It claims commit order, no more."""

import os
import re

from onrecord.publish.model import Commit, Preregistration
from onrecord.support.git import Repository

ENTRY = re.compile(r"\x01(\w+)\x02(\S+)\n*(\w*)")


def examine(
    repository: Repository | None, plan: str, text: str, data: tuple[str, ...]
) -> Preregistration:
    """Find whether a plan was committed before its data, and when it was edited."""
    if repository is None:
        return Preregistration(unchecked="the site was built without the series' git history")
    if repository.shallow:
        return Preregistration(
            unchecked="the site was built from a shallow clone, without full history"
        )
    versions = []
    for commit, status in _history(repository, plan):
        if status != "R100":  # a plain move is no edit
            versions.append(commit)
        # A plan begun as a copy of another file is as old as the copy, not as its model.
        if status[:1] in ("A", "C"):
            break
    committed = repository.file(repository.head, plan)
    versions[:0] = _edits_in_merges(repository, plan)
    if not versions or committed is None:
        return Preregistration(unchecked="the plan has not been committed")
    *edits, added = versions
    as_committed = committed.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    found = Preregistration(
        plan=added,
        edits=tuple((edit, False) for edit in reversed(edits)),
        uncommitted=as_committed != text,
    )
    histories = [[] if os.path.isabs(path) else _history(repository, path) for path in data]
    firsts = list({history[-1][0]: None for history in histories if history})

    def precedes_data(commit: Commit) -> bool:
        return all(
            commit != first and repository.is_ancestor(commit.id, first.id) for first in firsts
        )

    if not data:
        return found._replace(unchecked="the script reads no data file")
    plan_first = precedes_data(added)
    if plan_first and not all(histories):
        return found._replace(unchecked="some data that the script reads has not been committed")
    earliest = next(
        (a for a in firsts if all(a == b or repository.is_ancestor(a.id, b.id) for b in firsts)),
        None,
    )
    earliest = earliest or min(firsts, key=lambda commit: commit.date)
    order = "together" if earliest == added else "after"
    return found._replace(
        order="before" if plan_first else order,
        data=earliest,
        edits=tuple((edit, precedes_data(edit)) for edit, _ in found.edits),
    )


def _edits_in_merges(repository: Repository, path: str) -> list[Commit]:
    """The merges that edited a file, leaving it as in none of their parents.

    `--follow` passes over merges.
    """
    log = repository.ask(
        *("log", "--merges", "-c", "--name-status", "--format=%x01%H%x02%cs"),
        *(repository.head, "--", f":(literal){path}"),
    )
    return [Commit(*fields) for *fields, status in ENTRY.findall(log) if status]


def _history(repository: Repository, path: str) -> list[tuple[Commit, str]]:
    """The commits that touched a file, through its renames, newest first."""
    log = repository.ask(
        *("log", "--follow", "--topo-order", "--name-status", "--format=%x01%H%x02%cs"),
        *(repository.head, "--", f":(literal){path}"),
    )
    return [(Commit(*fields), status) for *fields, status in ENTRY.findall(log)]
