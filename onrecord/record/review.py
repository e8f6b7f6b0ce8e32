"""One page against its record: what has changed untold, and the files that bring it up to date."""

import hashlib
import uuid
from collections.abc import Iterable
from functools import cache, cached_property
from urllib.parse import quote

from onrecord.compose.model import Page
from onrecord.read.model import SERIES, Note, Series
from onrecord.record import migration, origins, snapshot, store, writes
from onrecord.record.compare import compare
from onrecord.record.files import Shelf, Writes
from onrecord.record.findings import Comparison, Finding
from onrecord.record.model import (
    ERRORS,
    CheckedRecord,
    Correction,
    Pending,
    Record,
    correction_name,
    first_release_id,
    folder_of,
    record_path,
)
from onrecord.record.published import Published
from onrecord.record.view import View
from onrecord.results import plot
from onrecord.run.model import Run
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import digest, read_text
from onrecord.support.tree import Element


class Review:
    """`shelves` are the slug's own and its former slugs'. A note that is gone has no `page`."""

    def __init__(
        self,
        series: Series,
        slug: str,
        note: Note | None,
        page: Page | None,
        plan: str,
        shelves: dict[str, Shelf],
        published: Published,
        run: Run | None = None,
    ) -> None:
        self.run = run
        self.series, self.slug, self.note, self.page, self.plan = series, slug, note, page, plan
        self.shelves, self.published = shelves, published
        self.paths = {
            path.rpartition("/")[2]: path
            for each in shelves.values()
            for path in (*each.corrections, *each.others)
        }
        self.records: list[Record] = []
        self.extra: Writes = {}  # files of its folder to write, by name
        self.is_withholding = False
        found: dict[str, Correction] = {}
        for shelf in shelves.values():
            for path, text in shelf.record.items():
                record, old = store.load_record(text, path)
                self.records.append(record)
                found = {each.id: each for each in old} | found
            found |= {
                (each := store.load_correction(text, path)).id: each
                for path, text in shelf.corrections.items()
            }
        order = {
            name: each.order
            for (owner, name), each in published.history.corrections.items()
            if owner in shelves
        }
        # What was published first stays first, so that no version's number ever changes.
        self.corrections = sorted(
            found.values(),
            key=lambda each: (
                order.get(each.id, 10**9) if each.kept else 0,
                each.replaces,
                each.made,
            ),
        )
        for position, each in enumerate(self.corrections):
            if not (each.made or each.feed):  # feed readers hold an id that was made from these
                home = "" if slug == SERIES else quote(f"{slug}/")
                each = each._replace(feed=self._first_release_id(f"{home}#correction-{each.id}"))
                self.corrections[position] = each
                self.extra[correction_name(each)] = store.dump_correction(each)
        self.plots = cache(self._plot)

    @cached_property
    def on_branch(self) -> Record | None:
        """The publishing branch's record, unless it is the one on disk."""
        for slug, shelf in self.shelves.items():
            if (path := record_path(slug)) in self.published.files:
                if self.published.has(path, shelf.record.get(path, "")):
                    return None
                try:
                    return store.load_record(self.published.read(path) or "", path)[0]
                except SeriesError:  # it was committed damaged, and the one on disk mends it
                    return None
        return None

    @cached_property
    def root(self) -> Element:
        return snapshot.of(self.page or Page(""))

    @cached_property
    def view(self) -> View:
        return View(self.root)

    @cached_property
    def _unmarked(self) -> str:
        return snapshot.dump(self.root) if self.page else ""

    @cached_property
    def record(self) -> Record:
        """The new one, as yet without its page."""
        old = next(iter(self.records), self.on_branch)
        if not (self.note and self.page):
            assert old
            return old._replace(
                id=old.id or self._feed_id(old), plan="", silent=(), page="", entries=None
            )
        spoken = {
            each.attributes["data-if"]
            for each in self.root.find("span")
            if "data-if" in each.attributes
        }
        return Record(
            title=self.page.title.text,
            date=self.note.date.date().isoformat(),
            id=(old and old.id) or self._feed_id(old),
            aliases=self.note.aliases,
            silent=tuple(each for each in self.page.branches if each not in spoken),
            plan=self.plan,
        )

    def _feed_id(self, old: Record | None) -> str:
        series, slug = (
            self.series,
            next((slug for slug, each in self.shelves.items() if each.record), self.slug),
        )
        is_old_series = slug == SERIES and any(
            store.format_of(read_text(series.root, str(each.relative_to(series.root)))) == 1
            for each in series.root.glob("content/*.record.yaml")
        )
        if old is None and not is_old_series:
            seed = (
                series.page.title.text,
                series.page.author,
                slug,
                self.note and self.note.date.isoformat(),
            )
            return uuid.uuid5(uuid.NAMESPACE_URL, digest(seed)).urn
        # Feed readers already hold the id that release 0.1 gave it.
        return self._first_release_id("" if slug == SERIES else quote(f"{slug}/"))

    def _first_release_id(self, address: str) -> str:
        url, authors = self.series.settings.url, self.series.page.author
        return f"{url.rstrip('/')}/{address}" if url else first_release_id(authors, address)

    def stored(self, name: str) -> str:
        """A file of its folder, from the publishing branch if need be."""
        if text := self.extra.get(name):
            return text
        if name in self.paths:
            return read_text(self.series.root, self.paths[name])
        for slug in self.shelves:
            if (text := self.published.read(f"{folder_of(slug)}/{name}")) is not None:
                return text
        fix = "Restore it from git. Commit that folder along with the record."
        raise SeriesError(
            Fault(
                f"{folder_of(self.slug)}/{name}",
                "the record needs this file, which is missing",
                fix,
            )
        )

    @cached_property
    def drawn(self) -> dict[str, str]:
        """The files for the page's own figures."""
        marks, pictures = (dict(getattr(self.page, part, ())) for part in ("marks", "downloads"))
        ids = {snapshot.file_name(marks[each], pictures[f"{each}.svg"]): each for each in marks}
        return {f"{name}.json": marks[each] + "\n" for name, each in ids.items()} | {
            f"{name}.svg": pictures[f"{each}.svg"] for name, each in ids.items()
        }

    def _plot(self, name: str) -> plot.Plot:
        return plot.decode((self.drawn.get(f"{name}.json") or self.stored(f"{name}.json")).strip())

    def against(self, old: Record) -> Comparison:
        if not self.page or self._is_as_recorded(old):
            return Comparison()
        return compare(old, self.record, self.view, self.plots, self.page.branches)

    def _is_as_recorded(self, old: Record) -> bool:
        new = self.record
        is_alike = (old.date, old.plan, old.silent) == (new.date, new.plan, new.silent)
        return is_alike and "data-was=" not in old.page and old.page == self._unmarked

    @cached_property
    def comparisons(self) -> list[tuple[Record, Comparison]]:
        return [
            (each, self.against(each)) for each in (*self.records, *filter(None, [self.on_branch]))
        ]

    def _teller(self, finding: Finding, old: Record) -> Correction | None:
        """The correction that told of a change, which the record has yet to take in."""
        behind = old.version <= len(self.corrections)
        later = [
            each
            for each in self.corrections
            if behind
            and each.replaces >= old.version - (old is not self.on_branch and self._is_merged)
        ]
        change, is_loose = (
            finding.change,
            old is self.on_branch or finding.change.kind in ("table", "figure"),
        )
        told = [
            (by, each)
            for by in later
            for each in by.changes
            if (change.name and each.name == change.name)
            or (change.old is not None and each.old == change.old)
        ]
        ending = (by for by, each in reversed(told) if is_loose or each.new == change.new)
        return next(ending, next((each for each in later if each.withheld), None))

    @property
    def _is_merged(self) -> bool:
        return len({each.replaces for each in self.corrections[-4:]}) < len(self.corrections[-4:])

    def untold(self) -> tuple[list[Finding], Record | None]:
        """The changes that need a correction, and the record that shows what readers had."""
        found = [
            (old, [each for each in result.ranked() if not self._teller(each, old)])
            for old, result in self.comparisons
        ]
        on_disk = [
            each for old, findings in found if old is not self.on_branch for each in findings
        ]
        on_branch = [each for old, findings in found if old is self.on_branch for each in findings]
        # Where the record on disk has itself been changed, readers had the branch's.
        seen = {each.change[2:4] + each.change[:1] for each in on_disk}
        if (
            any(each.change[2:4] + each.change[:1] not in seen for each in on_branch)
            and self.on_branch
            and (not on_disk or self.on_branch.version > len(self.corrections))
        ):
            return on_branch, self.on_branch
        return on_disk, next(iter(self.records), self.on_branch)

    def _mark(self) -> None:
        """Carry each mark to where its value now is, and add those of the corrections since."""
        for old, result in self.comparisons[::-1]:
            for before, now in result.kept:
                now.attributes |= (
                    {"data-was": was} if (was := before.attributes.get("data-was")) else {}
                )
            for correction in self.corrections if old.entries is not None else ():
                self._leave(
                    correction,
                    migration.spots(correction, self.view) if not correction.kept else [],
                )
            for finding in result.findings:
                if by := self._teller(finding, old):
                    self._leave(by, finding.spots)
        for each in self.root.find() if self.is_withholding else ():
            each.attributes.pop("data-was", None)

    def _leave(self, correction: Correction, spots: Iterable[tuple[Element, str]]) -> None:
        for element, was in spots:
            element.attributes.pop("data-was", None)
            if correction.kind in ERRORS and not correction.withheld:
                element.attributes["data-was"] = f"{correction.id} {was}".strip()

    def finish(self) -> tuple[CheckedRecord, Writes]:
        untold, before = self.untold()
        self._mark()
        root = self.root
        record = self.record._replace(version=len(self.corrections) + 1)
        has_news = any(e.added for old, e in self.comparisons if old is not self.on_branch)
        record = origins.noted(record, next(iter(self.records), None), self.run, has_news)
        is_marked = any("data-was" in each.attributes for each in root.find())
        files = [each.attributes["data-file"] for each in snapshot.charts(root)]
        is_as_dumped = not is_marked and all(f'data-file="{e}"' in self._unmarked for e in files)
        page = self._unmarked if is_as_dumped else snapshot.dump(root)
        text = store.dump_record(record._replace(page=page))
        checked = CheckedRecord(
            key=digest(
                hashlib.sha256(text.encode()).hexdigest(),
                self.corrections,
                [each.change for each in untold],
            ),
            record=record._replace(plan=""),
            corrections=tuple(self.corrections),
            pending=tuple(Pending(each.change, each.is_edit, each.sources) for each in untold),
            is_behind=has_news,
            differs_from_branch=bool(untold) and before is self.on_branch,
            marked=tuple(snapshot.part(root, name).inner_html() for name in snapshot.PARTS)
            * is_marked,
        )
        return checked, writes.of(self, None if untold else text)
