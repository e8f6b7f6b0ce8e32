"""Every record and correction that git has on this branch, so that none is dropped quietly."""

import re
from typing import NamedTuple

from onrecord.record import store
from onrecord.record.model import Correction
from onrecord.support.cache import Cache
from onrecord.support.faults import SeriesError
from onrecord.support.git import Repository

VERSION = re.compile(
    r"^(?:([0-9a-f]{40,})|:\d+ \d+ \w+ (\w+) [AM]\tcontent/([^/\n]+)\.record\.yaml)$", re.M
)
BATCH = 200


class Committed(NamedTuple):
    commit: str  # the latest that wrote the record
    corrections: dict[str, tuple[str, Correction]]  # id -> the first commit that had it, and it


def substance(correction: Correction) -> object:
    """All but the reason, which may be reworded, and the keys, which follow renames."""
    return correction.date, correction.kind, {(each.old, each.new) for each in correction.changes}


def committed(repository: Repository, cache: Cache) -> dict[str, Committed]:
    known: dict[str, Committed]
    head, known = cache.load("_history", str(repository.shallow)) or ("", {})
    if repository.shallow:  # its history can grow at the far end
        head = ""
    if head == repository.head:
        return dict(known)
    if not (head and repository.has_commit(head) and repository.is_ancestor(head, repository.head)):
        head, known = "", {}
    log = repository.ask(
        *("log", "--format=%H", "--raw", "--no-abbrev", "--no-renames", "--relative", "--reverse"),
        *(
            "--full-history",
            "--topo-order",
            f"{head}..{repository.head}" if head else repository.head,
        ),
        *("--", ":(glob)content/*.record.yaml"),
    )
    versions, commit = [], ""
    for named, blob, slug in VERSION.findall(log):
        commit = named or commit
        if blob:
            versions.append((commit, blob, slug))
    parsed: set[tuple[str, str]] = set()
    for start in range(0, len(versions), BATCH):
        batch = versions[start : start + BATCH]
        for (commit, _, slug), data in zip(
            batch, repository.blobs([each[1] for each in batch]), strict=True
        ):
            known[slug] = Committed(commit, dict(known[slug].corrections) if slug in known else {})
            for correction in _corrections(data, slug, parsed):
                known[slug].corrections.setdefault(correction.id, (commit, correction))
    cache.store("_history", (repository.head, known), str(repository.shallow))
    return dict(known)


def _corrections(data: bytes, slug: str, parsed: set[tuple[str, str]]) -> tuple[Correction, ...]:
    """Most versions differ only in what is shown, which is the bulk of the file and is skipped."""
    top = data.partition(b"\nshown:")[0].decode(errors="replace")
    section = top.partition("\ncorrections:")[2]
    if "kind" not in section or (slug, section) in parsed:
        return ()
    parsed.add((slug, section))
    try:
        return store.load(f"{top}\nshown:\ncomplete: true\n", slug).corrections
    except (
        SeriesError
    ):  # a damaged version was committed, and has been mended since or will be named
        return ()
