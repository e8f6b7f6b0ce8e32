"""What the publishing branch has, and has ever had, so that nothing is dropped quietly."""

import hashlib
import re
from contextlib import suppress
from typing import NamedTuple

from onrecord.record import store
from onrecord.record.model import Correction
from onrecord.support.cache import Cache
from onrecord.support.faults import SeriesError
from onrecord.support.files import decode, digest
from onrecord.support.git import Repository
from onrecord.support.patterns import lazy

ENTRY = lazy(
    r"^(?:([0-9a-f]{40,})|:\d+ \d+ \w+ (\w+) [AM]\t"
    r"(content/([^/\n]+)\.record(?:\.yaml|/\w+\.correction\.yaml)))$",
    re.M,
)
OURS = lazy(r"\d+ blob (\w+)\t(content/[^/]+\.record(?:\.yaml|/[^/]+))")
BATCH = 200


class Committed(NamedTuple):
    """A correction as the branch first had it."""

    commit: str
    path: str
    order: int
    title: str  # its kind and its date
    substance: str


class History(NamedTuple):
    records: dict[str, str]  # slug -> the latest commit that wrote its record
    corrections: dict[tuple[str, str], Committed]  # by slug and id
    migrated: frozenset[str]  # the slugs whose records no longer hold their corrections


class Published(NamedTuple):
    repository: Repository | None = None
    commit: str = ""
    files: dict[str, str] = {}  # the records' files at that commit: path -> git's id  # noqa: RUF012
    history: History = History({}, {}, frozenset())

    def read(self, path: str) -> str | None:
        if not self.repository or path not in self.files:
            return None
        return decode(self.repository.blobs([self.files[path]])[0], path)

    def id_of(self, text: str) -> str:
        """The id that git would give a file with this text."""
        data, is_sha256 = text.encode(), len(next(iter(self.files.values()), "")) > 40
        hashed = hashlib.sha256 if is_sha256 else hashlib.sha1
        return hashed(b"blob %d\0%s" % (len(data), data)).hexdigest()


def title(correction: Correction) -> str:
    """Its kind and its date."""
    return f"{correction.kind} of {correction.date}"


def substance(correction: Correction) -> str:
    """All but the reason, which may be reworded."""
    return digest(
        correction.date, correction.kind, sorted({digest(each[2:4]) for each in correction.changes})
    )


def branch_tip(repository: Repository, branch: str) -> str:
    """The publishing branch's commit, if it has one, as any remote has it."""
    listing = repository.ask(
        "for-each-ref",
        "--format=%(refname)\t%(objectname)\t%(symref)\t%(HEAD)",
        "refs/heads",
        "refs/remotes",
    )
    rows = [line.split("\t") for line in listing.splitlines()]
    commits = {name: commit for name, commit, _, _ in rows}
    current = next(
        (name.removeprefix("refs/heads/") for name, _, _, head in rows if head == "*"), ""
    )
    remotes = sorted(
        {name.split("/")[2] for name in commits if name.startswith("refs/remotes/")},
        key=lambda each: (each != "origin", each),
    )
    defaults = [
        target.split("/", 3)[3]
        for remote in remotes
        for name, _, target, _ in rows
        if target and name == f"refs/remotes/{remote}/HEAD"
    ]
    for name in [branch] if branch else [*defaults, "main", "master"]:
        places = [*(f"refs/remotes/{each}/{name}" for each in remotes), f"refs/heads/{name}"]
        if tip := next((commits[each] for each in places if each in commits), ""):
            # Another branch answers for what it started from. Merging brings it the rest.
            if (
                current not in ("", name)
                and tip != repository.head
                and repository.holds("merge-base", tip, repository.head)
            ):
                return repository.ask("merge-base", tip, repository.head).strip()
            return tip
    return "" if branch else repository.head


def at(repository: Repository, commit: str) -> Published:
    """The records as one commit has them."""
    listing = repository.ask("ls-tree", "-r", commit, "--", "content").splitlines()
    return Published(
        repository, commit, {match[2]: match[1] for match in map(OURS.fullmatch, listing) if match}
    )


def find(repository: Repository | None, branch: str, cache: Cache) -> Published:
    """The records and their history, as the publishing branch has them."""
    if not repository or not (tip := branch_tip(repository, branch)):
        return Published()
    # A shallow history can grow at its far end, and so is read again.
    known: Published = (not repository.shallow and cache.load("_history")) or Published()
    if known.commit != tip:
        is_earlier = (
            known.commit
            and repository.has_commit(known.commit)
            and known.commit in repository.ask("rev-list", "--first-parent", tip)
        )
        history = _history(
            repository,
            f"{known.commit}..{tip}" if is_earlier else tip,
            known.history if is_earlier else Published().history,
        )
        known = at(repository, tip)._replace(history=history, repository=None)
        cache.store("_history", known if not repository.shallow else None)
    return known._replace(repository=repository)


def _history(repository: Repository, commits: str, known: History) -> History:
    """Along first parents only: what a merged branch did on its way was never published."""
    log = repository.ask(
        *("log", "--format=%H", "--raw", "--no-abbrev", "--no-renames", "--relative", "--reverse"),
        *(
            "--first-parent",
            "-m",
            commits,
            "--",
            ":(glob)content/*.record.yaml",
            ":(glob)content/*.record/*.correction.yaml",
        ),
    )
    records, corrections, migrated = (
        dict(known.records),
        dict(known.corrections),
        set(known.migrated),
    )
    versions, commit, parsed = [], "", set()
    for named, blob, path, slug in ENTRY.findall(log):
        commit = named or commit
        versions += [(commit, blob, path, slug)] if blob else []
        records |= {slug: commit} if path.endswith(".record.yaml") else {}
    for start in range(0, len(versions), BATCH):
        batch = [
            each
            for each in versions[start : start + BATCH]
            if each[3] not in migrated or ".record/" in each[2]
        ]
        for (commit, _, path, slug), data in zip(
            batch, repository.blobs([each[1] for each in batch]) if batch else [], strict=True
        ):
            # Most versions in format 1 differ only in what is shown, which is the bulk of the file.
            top = data.partition(b"\nshown:")[0].decode(errors="replace").replace("\r\n", "\n")
            found: tuple[Correction, ...] = ()
            with suppress(SeriesError):  # a damaged file has been mended since, or will be named
                if ".record/" in path:
                    found = (store.load_correction(top, path),)
                elif store.format_of(top) > 1:
                    migrated.add(slug)
                elif (section := (slug, top.partition("\ncorrections:")[2])) not in parsed:
                    parsed.add(section)
                    found = store.load_record(f"{top}\nshown:\ncomplete: true\n", path)[1]
            for each in found:
                first = Committed(commit, path, len(corrections), title(each), substance(each))
                corrections.setdefault((slug, each.id), first)
    return History(records, corrections, frozenset(migrated))
