"""Bringing every record up to date with its page, or finding why it may not be."""

import os
from pathlib import Path
from typing import NamedTuple

from onrecord.compose.model import Page
from onrecord.faults import Fault, SeriesError
from onrecord.files import digest, read_text, write_whole
from onrecord.git import Repository
from onrecord.memo import Memo
from onrecord.read.model import SERIES, Note, Series
from onrecord.record import history, store
from onrecord.record.model import Difference, Entry, Kept, Record, record_path
from onrecord.record.stops import Stops, quoted_slug

SUFFIX = ".record.yaml"


class Keeping(NamedTuple):
    kept: dict[str, Kept]  # also for retracted notes that have no page
    writes: dict[str, str | None]  # slug -> the record's new text, or None to delete it
    faults: list[Fault]
    pending: list[Fault]  # values that need a correction
    vanished: list[Fault]  # those of the faults that a retraction answers


def read_records(root: Path) -> tuple[dict[str, str], dict[str, tuple[Fault, ...]]]:
    texts, unreadable = {}, {}
    for name in sorted(os.listdir(root / "content")):
        if name.endswith(SUFFIX) and not name.startswith("."):
            try:
                texts[name.removesuffix(SUFFIX)] = read_text(root, f"content/{name}")
            except SeriesError as error:
                unreadable[name.removesuffix(SUFFIX)] = error.faults
    return texts, unreadable


def write_records(root: Path, writes: dict[str, str | None], last: str = "") -> None:
    """In an order that survives a kill.

    The note being corrected goes `last`, so the same command finishes the job. An old slug's record
    is deleted only after the new one that carries it is on disk.
    """
    for slug, text in sorted(writes.items(), key=lambda item: (item[1] is None, item[0] == last)):
        if text is None:
            (root / record_path(slug)).unlink(missing_ok=True)
        else:
            write_whole(root / record_path(slug), text.encode())


def combined(
    texts: dict[str, str], slugs: tuple[str, ...], known: dict[str, Entry] | None = None
) -> Record:
    """A note's record, with those of its former addresses."""
    records = [store.load(texts[slug], record_path(slug), known) for slug in slugs if slug in texts]
    corrections = {each.id: each for record in reversed(records) for each in record.corrections}
    entries = dict.fromkeys(entry for record in records for entry in record.entries)
    first = records[0] if records else Record()
    return first._replace(corrections=tuple(corrections.values()), entries=tuple(entries))


def follow(note: Note, page: Page, texts: dict[str, str]) -> Kept:
    from onrecord.record import compare

    spelled = store.spell(compare.entries(page.shown))
    record = combined(texts, (note.slug, *note.aliases), spelled)
    behind = compare.substance(spelled.values()) != compare.substance(record.entries)
    difference = compare.compare(record, page.shown) if behind else Difference()
    renamed = dict(difference.renamed)
    corrections = tuple(
        each._replace(
            changes=tuple(
                change._replace(key=renamed.get(change.key, change.key)) for change in each.changes
            )
        )
        for each in record.corrections
    )
    new = Record(page.title.text, note.date.date().isoformat(), corrections)
    return Kept(new, store.dump(new, spelled), difference, behind)


def settle(note: Note, page: Page, texts: dict[str, str], memo: Memo) -> Kept:
    slugs = (note.slug, *note.aliases)
    name, key = f"{note.slug}.record", digest(page.key, [texts.get(slug) for slug in slugs])
    if (kept := memo.load(name, key)) is not None:
        return Kept(kept.record, kept.text or texts[note.slug], kept.difference, kept.behind)
    fresh = follow(note, page, texts)
    if fresh.difference.stops:
        memo.store(name, fresh, key)
    else:  # what the next build will find, once this text is written
        written = digest(page.key, [fresh.text, *(None for _ in note.aliases)])
        memo.store(name, Kept(fresh.record, ""), written)
    return fresh


def keep(
    series: Series,
    pages: dict[str, Page],
    memo: Memo,
    repository: Repository | None,
    program: str,
    corrected: dict[str, str],
) -> Keeping:
    """`pages` are the published pages that composed. `corrected` replaces records on disk."""
    on_disk, unreadable = read_records(series.root)
    texts = on_disk | corrected
    committed = history.committed(repository, memo) if repository else {}
    stops = Stops(program, committed)
    faults = [fault for each in unreadable.values() for fault in each]
    notes = {slug: note for slug, note in series.page_and_notes.items() if not note.draft}
    owners = {slug: note.slug for note in notes.values() for slug in (*note.aliases, note.slug)}
    for slug in corrected:  # a corrected record has taken in those of its aliases
        texts = {
            each: text for each, text in texts.items() if each == slug or owners.get(each) != slug
        }
    kept: dict[str, Kept] = {}
    vanished = []
    for slug in sorted({*pages, *texts} - {*unreadable}):
        try:
            if slug in pages and (slug != SERIES or pages[slug].shown or slug in texts):
                kept[slug] = settle(notes[slug], pages[slug], texts, memo)
            elif slug not in owners and not series.unreadable:
                kept[slug] = Kept(combined(texts, (slug,))._replace(entries=()), texts[slug])
                if not kept[slug].record.retracted:
                    vanished.append(stops.vanished(slug, draft=slug in series.notes))
        except SeriesError as error:
            faults += error.faults

    present = {owners.get(slug, slug) for slug in (*texts, *unreadable)}
    for slug, (commit, corrections) in committed.items():
        owner = owners.get(slug, slug)
        if owner not in present and not series.unreadable:
            faults.append(stops.missing(slug, commit, has_note=slug in owners))
        elif owner in kept:
            has = {each.id: history.substance(each) for each in kept[owner].record.corrections}
            faults += [
                stops.lost(slug, first, correction)
                for first, correction in corrections.values()
                if has.get(correction.id) != history.substance(correction)
            ]

    stopped = [slug for slug, each in kept.items() if each.difference.stops]
    pending = []
    for slug in stopped:
        # One command corrects a note and the pages that quote it.
        sources = {quoted_slug(each.key, stopped) or slug for each in kept[slug].difference.stops}
        command = slug if slug in sources else min(sources)
        pending.append(stops.difference(notes[slug], pages[slug], kept[slug].difference, command))
    writes: dict[str, str | None] = {
        slug: each.text for slug, each in kept.items() if each.text != on_disk.get(slug)
    }
    writes |= {slug: None for slug in on_disk if owners.get(slug, slug) != slug}
    return Keeping(kept, writes, faults + vanished, pending, vanished)
