"""The records that readers have: those on the publishing branch."""

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from onrecord.record.model import folder_of, record_path
from onrecord.record.storage import branch, commits, file_format
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import decode
from onrecord.support.git import Repository

OURS = re.compile(r"\d+ blob (\w+)\t(content/([^/]+)\.record(?:\.yaml|/[^/]+))")


class Published(NamedTuple):
    """The records at one commit. Without git there is none."""

    repository: Repository | None = None
    commit: str = ""
    by_slug: Mapping[str, Mapping[str, str]] = {}  # its records' files: slug -> path -> git's id
    history: commits.History = commits.NO_HISTORY
    ref: str = ""  # the name of the branch

    def files(self, slugs: Collection[str]) -> dict[str, str]:
        """Git's id for each file that is stored under these slugs, by its path."""
        return {path: blob for slug in slugs for path, blob in self.by_slug.get(slug, {}).items()}

    def correction_ids(self, slugs: Collection[str]) -> set[str]:
        """The ids of the corrections that are stored under these slugs."""
        names = (path.rpartition("/")[2] for path in self.files(slugs))
        return {name.partition(".")[0] for name in names if name.endswith(".correction.yaml")}

    def data(self, slug: str, path: str) -> bytes | None:
        """The bytes of one of a slug's files, if it has that."""
        blob = self.by_slug.get(slug, {}).get(path)
        return self.repository.blobs([blob])[0] if self.repository and blob else None

    def record_text(self, slug: str, on_disk: str = "") -> str:
        """A slug's record, or nothing. Git is not asked if it is the one `on_disk`."""
        path = record_path(slug)
        if self.by_slug.get(slug, {}).get(path) == self.id_of(on_disk):
            return on_disk
        return decode(self.data(slug, path) or b"", path)

    def id_of(self, text: str) -> str:
        """The id that git would give a file with this text."""
        data, hashed = text.encode(), hashlib.sha256 if len(self.commit) > 40 else hashlib.sha1
        return hashed(b"blob %d\0%s" % (len(data), data)).hexdigest()

    def is_settled(self, on_disk: Mapping[str, str]) -> bool:
        """Whether a page's record has taken in all its corrections, as a deploy requires.

        `on_disk` gives the text of the record, if any, for its slug and each of its former ones.
        """
        texts = (self.record_text(slug, text) for slug, text in on_disk.items())
        version = file_format.stated_version(next(filter(None, texts), ""))
        return version is None or version > len(self.correction_ids(on_disk))

    def deployed(self, on_disk: Mapping[str, str]) -> Published:
        """The branch as readers have one page: as it is, or before a merge that nobody built."""
        if not (repository := self.repository) or self.is_settled(on_disk):
            return self
        paths = [path for slug in on_disk for path in (record_path(slug), folder_of(slug))]

        found, since = None, list[str]()
        for commit in repository.ask(
            "rev-list", "--first-parent", self.commit, "--", *paths
        ).split():
            if (state := at(repository, commit)).is_settled(on_disk):
                found = state
                break
            since = [f"^{commit}^"]
        if not found and repository.shallow:
            cause = "two versions have one number, and a shallow clone hides which was published"
            raise SeriesError(Fault(paths[0], cause, "Run `git fetch --unshallow`."))
        # `git pull` makes the branch a second parent. Only its log tells where it really stood.
        later = set(
            repository.ask("rev-list", self.commit, *(since if found else ()), "--").split()
        )
        stood = repository.ask("log", "--walk-reflogs", "--format=%H", self.ref, "--").split()
        states = (at(repository, commit) for commit in stood if commit in later)
        found = next((state for state in states if state.is_settled(on_disk)), found)
        return self._replace(by_slug=found.by_slug if found else {})

    def ever(self, path: str) -> Iterator[bytes]:
        """All that any commit has had at a path, even one that a rebase left behind."""
        if repository := self.repository:
            listing = repository.ask(
                "rev-list", "--full-history", "--all", "--reflog", "--", f":(literal){path}"
            )
            yield from filter(None, (repository.file(commit, path) for commit in listing.split()))


NOTHING = Published()


def at(repository: Repository, commit: str) -> Published:
    """The records as one commit has them."""
    listing = repository.ask("ls-tree", "-r", commit, "--", "content").splitlines()
    by_slug: dict[str, dict[str, str]] = {}
    for blob, path, slug in (match.groups() for match in map(OURS.fullmatch, listing) if match):
        by_slug.setdefault(slug, {})[path] = blob
    return Published(repository, commit, by_slug)


def find(repository: Repository | None, named: str, cache: Cache) -> Published:
    """The records and their history, as the publishing branch has them."""
    if not repository or not (tip := branch.tip(repository, named)):
        return Published(repository)
    # A shallow history can grow at its far end, and so is read again.
    known: Published = (not repository.shallow and cache.load("_history")) or NOTHING
    if known.commit != tip.commit:
        is_earlier = (
            known.commit
            and repository.has_commit(known.commit)
            and known.commit in repository.ask("rev-list", "--first-parent", tip.commit)
        )
        history = commits.extended(
            known.history if is_earlier else commits.NO_HISTORY,
            repository,
            f"{known.commit}..{tip.commit}" if is_earlier else tip.commit,
        )
        known = at(repository, tip.commit)._replace(history=history, repository=None)
        cache.store("_history", known if not repository.shallow else None)
    return known._replace(repository=repository, ref=tip.name)
