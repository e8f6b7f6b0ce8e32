"""What the publishing branch has ever had, so that nothing is dropped quietly."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from onrecord.record.model import Correction
from onrecord.record.storage import file_format
from onrecord.record.storage.opening import open_record
from onrecord.support.faults import SeriesError
from onrecord.support.files import decode, digest
from onrecord.support.git import Repository

ENTRY = re.compile(
    r"^(?:([0-9a-f]{40,})|:\d+ \d+ \w+ (\w+) [AMD]\t"
    r"(content/([^/\n]+)\.record(?:\.yaml|/(\w+)\.correction\.yaml)))$",
    re.M,
)
BATCH = 200


class Committed(NamedTuple):
    """A correction as the branch first had it."""

    commit: str
    path: str
    order: int  # of its commit
    title: str  # its kind and its date
    substance: str


class History(NamedTuple):
    """Every record and correction that the branch has ever had."""

    records: dict[str, str]  # slug -> the latest commit that wrote its record
    corrections: dict[tuple[str, str], Committed]  # by slug and id
    migrated: frozenset[str]  # the slugs whose records no longer hold their corrections
    standing: dict[str, frozenset[str]]  # slug -> the ids of the corrections that it has now
    made: dict[tuple[str, str], str]  # slug, hash of such ids -> the last commit of that record

    def commit_of(self, slugs: Iterable[str], corrections: Iterable[Correction]) -> str:
        """The last commit that wrote a page's record while it had just these corrections."""
        key = _hash(correction.id for correction in corrections)
        return next((self.made[slug, key] for slug in slugs if (slug, key) in self.made), "")


NO_HISTORY = History({}, {}, frozenset(), {}, {})


def title(correction: Correction) -> str:
    """What a message calls a correction: its kind and its date."""
    return f"{correction.kind} of {correction.date}"


def substance(correction: Correction) -> str:
    """A hash of all in a correction that may never change. Its reason may be reworded."""
    texts = {digest((change.old, change.new)) for change in correction.changes}
    return digest(correction.date, correction.kind, sorted(texts))


def _hash(ids: Iterable[str]) -> str:
    return digest(sorted(ids))


class _Entry(NamedTuple):
    """A record or a correction as one commit wrote or deleted it."""

    commit: str
    blob: str
    path: str
    slug: str
    id: str  # of a correction

    @property
    def is_deleted(self) -> bool:
        return not self.blob.strip("0")


def extended(known: History, repository: Repository, commits: str) -> History:
    """Add to a known history what these commits did."""
    entries = _entries(repository, commits)
    records, standing, made = dict(known.records), dict(known.standing), dict(known.made)
    for commit, group in groupby(entries, lambda entry: entry.commit):
        for entry in sorted(group, key=lambda entry: not entry.id):
            ids = standing.get(entry.slug, frozenset())
            if entry.id:
                standing[entry.slug] = ids - {entry.id} if entry.is_deleted else ids | {entry.id}
            elif not entry.is_deleted:
                records[entry.slug] = made[entry.slug, _hash(ids)] = commit
    written = [entry for entry in entries if not entry.is_deleted]
    return History(records, *_first_forms(known, repository, written), standing, made)


def _entries(repository: Repository, commits: str) -> list[_Entry]:
    """List the files that some commits changed, oldest first.

    Only first parents count: what a merged branch did on its way is unpublished.
    """
    log = repository.ask(
        *("log", "--format=%H", "--raw", "--no-abbrev", "--no-renames", "--relative", "--reverse"),
        *("--first-parent", "-m", commits, "--"),
        *(":(glob)content/*.record.yaml", ":(glob)content/*.record/*.correction.yaml"),
    )
    entries, commit = [], ""
    for named, blob, path, slug, identifier in ENTRY.findall(log):
        commit = named or commit
        if blob:
            entries.append(_Entry(commit, blob, path, slug, identifier))
    return entries


def _first_forms(
    known: History, repository: Repository, entries: list[_Entry]
) -> tuple[dict[tuple[str, str], Committed], frozenset[str]]:
    """Read each correction as it was first committed. Gives a History's two fields for that."""
    corrections, migrated = dict(known.corrections), set(known.migrated)
    orders: dict[str, int] = {}

    def may_hold_any(entry: _Entry) -> bool:
        return bool(entry.id) or entry.slug not in migrated

    for start in range(0, len(entries), BATCH):
        batch = list(filter(may_hold_any, entries[start : start + BATCH]))
        contents = repository.blobs([entry.blob for entry in batch]) if batch else []
        for entry, data in zip(batch, contents, strict=True):
            order = orders.setdefault(entry.commit, len(corrections))
            for correction in _corrections(entry, data, migrated) if may_hold_any(entry) else ():
                about = title(correction), substance(correction)
                first = Committed(entry.commit, entry.path, order, *about)
                corrections.setdefault((entry.slug, correction.id), first)
    return corrections, frozenset(migrated)


def _corrections(entry: _Entry, data: bytes, migrated: set[str]) -> tuple[Correction, ...]:
    """The corrections in a file as one commit wrote it.

    A record that is a copy of its page holds none again, so its slug is added to `migrated`.
    """
    with suppress(SeriesError):  # a damaged file has been mended since, or will be named
        text = decode(data, entry.path)
        if entry.id:
            return (file_format.load_correction(text, entry.path),)
        record, held = open_record(text, entry.path)
        if record.is_copy:
            migrated.add(entry.slug)
        return held
    return ()
