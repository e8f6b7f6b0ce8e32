"""What the publishing branch has, and has ever had, so that nothing is dropped quietly."""

import hashlib
import re
from contextlib import suppress
from typing import NamedTuple

from onrecord.record.model import Correction
from onrecord.record.storage import file_format
from onrecord.record.storage.opening import open_record
from onrecord.support.cache import Cache
from onrecord.support.faults import SeriesError
from onrecord.support.files import decode, digest
from onrecord.support.git import Repository

ENTRY = re.compile(
    r"^(?:([0-9a-f]{40,})|:\d+ \d+ \w+ (\w+) [AM]\t"
    r"(content/([^/\n]+)\.record(?:\.yaml|/\w+\.correction\.yaml)))$",
    re.M,
)
OURS = re.compile(r"\d+ blob (\w+)\t(content/[^/]+\.record(?:\.yaml|/[^/]+))")
BATCH = 200


class Committed(NamedTuple):
    """A correction as the branch first had it."""

    commit: str
    path: str
    order: int
    title: str  # its kind and its date
    substance: str


class History(NamedTuple):
    """Every record and correction that the branch has ever had."""

    records: dict[str, str]  # slug -> the latest commit that wrote its record
    corrections: dict[tuple[str, str], Committed]  # by slug and id
    migrated: frozenset[str]  # the slugs whose records no longer hold their corrections


class Published(NamedTuple):
    """The records at one commit. Without git there is none."""

    repository: Repository | None = None
    commit: str = ""
    files: dict[str, str] = {}  # the records' files at that commit: path -> git's id  # noqa: RUF012
    history: History = History({}, {}, frozenset())

    def read(self, path: str) -> str | None:
        """The text of one of its `files`."""
        if not self.repository or path not in self.files:
            return None
        return decode(self.repository.blobs([self.files[path]])[0], path)

    def id_of(self, text: str) -> str:
        """The id that git would give a file with this text."""
        data, is_sha256 = text.encode(), len(next(iter(self.files.values()), "")) > 40
        hashed = hashlib.sha256 if is_sha256 else hashlib.sha1
        return hashed(b"blob %d\0%s" % (len(data), data)).hexdigest()


def title(correction: Correction) -> str:
    """What a message calls a correction: its kind and its date."""
    return f"{correction.kind} of {correction.date}"


def substance(correction: Correction) -> str:
    """A hash of all in a correction that may never change. Its reason may be reworded."""
    texts = {digest((change.old, change.new)) for change in correction.changes}
    return digest(correction.date, correction.kind, sorted(texts))


class _Ref(NamedTuple):
    name: str
    commit: str
    target: str  # of a symbolic one, such as a remote's HEAD
    checked_out: str  # a star, if it is


def branch_tip(repository: Repository, branch: str) -> str:
    """The publishing branch's commit, if it has one, as any remote has it."""
    form = "--format=%(refname)\t%(objectname)\t%(symref)\t%(HEAD)"
    listing = repository.ask("for-each-ref", form, "refs/heads", "refs/remotes").splitlines()
    refs = {ref.name: ref for ref in (_Ref(*line.split("\t")) for line in listing)}
    remotes = {name.split("/")[2] for name in refs if name.startswith("refs/remotes/")}
    homes = [
        f"refs/remotes/{remote}" for remote in sorted(remotes, key=lambda n: (n != "origin", n))
    ]
    heads = (refs[f"{home}/HEAD"] for home in homes if f"{home}/HEAD" in refs)
    defaults = [head.target.split("/", 3)[3] for head in heads if head.target]
    current = next((ref.name for ref in refs.values() if ref.checked_out == "*"), None)
    for name in [branch] if branch else [*defaults, "main", "master"]:
        places = (f"{home}/{name}" for home in (*homes, "refs/heads"))
        if tip := next((refs[place].commit for place in places if place in refs), ""):
            is_on_another = current not in (None, f"refs/heads/{name}")
            return _fork_point(repository, tip) if is_on_another else tip
    return "" if branch else repository.head


def _fork_point(repository: Repository, tip: str) -> str:
    """The commit that another branch answers to: its start. Merging brings it the rest."""
    if tip != repository.head and repository.holds("merge-base", tip, repository.head):
        return repository.ask("merge-base", tip, repository.head).strip()
    return tip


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


class _Version(NamedTuple):
    """A record or a correction as one commit wrote it."""

    commit: str
    blob: str
    path: str
    slug: str

    @property
    def is_record(self) -> bool:
        return self.path.endswith(".record.yaml")


def _versions(repository: Repository, commits: str) -> list[_Version]:
    """List the files that some commits wrote, oldest first.

    Only first parents count: what a merged branch did on its way is unpublished.
    """
    log = repository.ask(
        *("log", "--format=%H", "--raw", "--no-abbrev", "--no-renames", "--relative", "--reverse"),
        *("--first-parent", "-m", commits, "--"),
        *(":(glob)content/*.record.yaml", ":(glob)content/*.record/*.correction.yaml"),
    )
    versions, commit = [], ""
    for named, blob, path, slug in ENTRY.findall(log):
        commit = named or commit
        if blob:
            versions.append(_Version(commit, blob, path, slug))
    return versions


def _history(repository: Repository, commits: str, known: History) -> History:
    """Add to a known history what these commits wrote."""
    versions = _versions(repository, commits)
    records = known.records | {
        version.slug: version.commit for version in versions if version.is_record
    }
    corrections, migrated = dict(known.corrections), set(known.migrated)

    def may_hold_any(version: _Version) -> bool:
        return not (version.is_record and version.slug in migrated)

    for start in range(0, len(versions), BATCH):
        batch = list(filter(may_hold_any, versions[start : start + BATCH]))
        contents = repository.blobs([version.blob for version in batch]) if batch else []
        for version, data in zip(batch, contents, strict=True):
            for correction in (
                _corrections(version, data, migrated) if may_hold_any(version) else ()
            ):
                about = title(correction), substance(correction)
                first = Committed(version.commit, version.path, len(corrections), *about)
                corrections.setdefault((version.slug, correction.id), first)
    return History(records, corrections, frozenset(migrated))


def _corrections(version: _Version, data: bytes, migrated: set[str]) -> tuple[Correction, ...]:
    """The corrections in one version of a file.

    A record that is a copy of its page holds none again, so its slug is added to `migrated`.
    """
    with suppress(SeriesError):  # a damaged file has been mended since, or will be named
        text = decode(data, version.path)
        if not version.is_record:
            return (file_format.load_correction(text, version.path),)
        record, held = open_record(text, version.path)
        if record.is_copy:
            migrated.add(version.slug)
        return held
    return ()
