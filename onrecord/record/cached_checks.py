"""Checking one page against its record, or finding that this has been done."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from onrecord.compose import comments
from onrecord.compose.model import ComposedNote
from onrecord.read.model import Note, Series
from onrecord.record import pictures
from onrecord.record.model import CheckedRecord, record_path
from onrecord.record.storage import disk, published
from onrecord.record.storage.disk import RecordFiles, Writes
from onrecord.run.model import Run
from onrecord.support import git
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import digest, read_text

if TYPE_CHECKING:
    from onrecord.record.history.page_review import PageReview


class CachedChecks:
    """Knows the series' records, on disk and on the publishing branch, for one build.

    Where a method takes no `current` page, the note is gone and only its record is left.
    """

    def __init__(self, series: Series, runs: dict[str, Run], cache: Cache) -> None:
        self.series, self.cache, self._runs = series, cache, runs
        self.stored = disk.slugs(series.root)
        self._checked: dict[str, tuple[CheckedRecord, Writes]] = {}

    @cached_property
    def git(self) -> tuple[git.Repository | None, list[Fault]]:
        """The repository, and any warning about it."""
        return (None, []) if self.series.settings.excerpt else git.find(self.series.root)

    @cached_property
    def published(self) -> published.Published:
        """What the publishing branch has."""
        return published.find(self.git[0], self.series.settings.branch, self.cache)

    def files_by_slug(self, slug: str, note: Note | None) -> dict[str, RecordFiles]:
        """What is stored under a slug, and under its note's former slugs."""
        slugs = (slug, *(note.aliases if note else ()))
        return {
            name: disk.read(self.series.root, name, self.stored.get(name, [])) for name in slugs
        }

    def plan(self, slug: str) -> str:
        """The text of a note's plan without its comments, if it has one."""
        path = f"analysis/{slug}/plan.md"
        is_there = os.path.isfile(f"{self.series.root}/{path}")
        return comments.from_body(read_text(self.series.root, path), False) if is_there else ""

    def pictures_on(self, current: ComposedNote | None) -> dict[str, pictures.Embedded]:
        """The files that a page embeds, by their addresses."""
        root, runs = self.series.root, self._runs.values()
        return pictures.on(current, root, runs, self.cache) if current else {}

    def review(
        self,
        slug: str,
        current: ComposedNote | None,
        files_by_slug: dict[str, RecordFiles] | None = None,
    ) -> PageReview:
        """Set up the comparison of a page with its record. Unlike `check`, it is not cached."""
        from onrecord.record.history.page_review import PageReview
        from onrecord.record.storage.stored_record import StoredRecord

        files_by_slug = files_by_slug or self.files_by_slug(slug, current.note if current else None)
        if current is None and not files_by_slug[slug].record:
            cause = "this is missing, though its folder is there"
            fix = f"Restore it: git checkout HEAD -- {record_path(slug)}"
            raise SeriesError(Fault(record_path(slug), cause, fix))
        page = current.page if current else None
        stored = StoredRecord(self.series, slug, files_by_slug, self.published, page)
        return PageReview(stored, current, self.plan(slug), self.pictures_on(current))

    def check(self, slug: str, current: ComposedNote | None) -> tuple[CheckedRecord, Writes]:
        """The record as this build would leave it, and the files to write for that."""
        if slug not in self._checked:
            files_by_slug = self.files_by_slug(slug, current.note if current else None)
            key = self._key(slug, current, files_by_slug)
            self._checked[slug] = (
                self.cache.load(f"{slug}.unwritten", key)
                or self.cache.load(f"{slug}.record", key)
                or self._check_afresh(slug, current, files_by_slug, key)
            )
        return self._checked[slug]

    def _check_afresh(
        self,
        slug: str,
        current: ComposedNote | None,
        files_by_slug: dict[str, RecordFiles],
        key: str,
    ) -> tuple[CheckedRecord, Writes]:
        from onrecord.record.history import origins, telling

        telling.catch_up(review := self.review(slug, current, files_by_slug))
        checked, writes = review.finish()
        if current and current.run and not checked.pending:
            origins.remember(self.cache, slug, current.run)
        self.cache.hold(f"{slug}.unwritten", (checked, writes), key)
        # This is what the next build will find, once those are written.
        next_key = (
            self._key(slug, current, _files_after_writes(files_by_slug, slug, writes))
            if writes
            else key
        )
        self.cache.store(f"{slug}.record", (checked._replace(is_behind=False), {}), next_key)
        return checked, writes

    def _key(
        self, slug: str, current: ComposedNote | None, files_by_slug: dict[str, RecordFiles]
    ) -> str:
        """A hash of all that a page's check depends on.

        The branch's record counts only where it is not the one on disk, and its corrections always.
        """
        branch, texts = self.published, {}
        on_branch = []
        for name, files in files_by_slug.items():
            path, text = record_path(name), "".join(files.record.values())
            on_disk = branch.id_of(text)
            texts[name] = on_disk, bool(files.record), files.corrections, files.others
            if (theirs := branch.by_slug.get(name, {}).get(path, on_disk)) != on_disk:
                on_branch.append(theirs)
        ids = sorted(branch.correction_ids(files_by_slug))
        run = current and current.run
        made = current and current.page.key, run and (run.code, run.listed)
        return digest(made, self.pictures_on(current), self.plan(slug), texts, on_branch, ids)


def _files_after_writes(
    files_by_slug: dict[str, RecordFiles], slug: str, writes: Writes
) -> dict[str, RecordFiles]:
    """The stored files as they will be once these files are written."""
    own = files_by_slug[slug]
    merged = own.record | own.corrections | dict.fromkeys(own.others, "") | writes
    texts = {
        path: text if isinstance(text, str) else ""
        for path, text in sorted(merged.items())
        if text is not None and not path.endswith(".unseen")
    }
    record = {path: text for path, text in texts.items() if path == record_path(slug)}
    corrections = {path: text for path, text in texts.items() if path.endswith(".correction.yaml")}
    others = tuple(path for path in texts if path not in record and path not in corrections)
    return dict.fromkeys(files_by_slug, RecordFiles({}, {}, ())) | {
        slug: RecordFiles(record, corrections, others)
    }
