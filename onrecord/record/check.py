"""Bringing every record up to date with its page, or finding why it may not be."""

from typing import NamedTuple

from onrecord.compose.model import Page
from onrecord.compose.series import Composed
from onrecord.read.model import SERIES, Note
from onrecord.record import history, store
from onrecord.record.files import combined, read_records
from onrecord.record.model import CheckedRecord, Difference, Record, Request
from onrecord.record.stops import Stops, quoted_slug
from onrecord.support import git
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import digest


class RecordCheck(NamedTuple):
    checked: dict[str, CheckedRecord]  # also for retracted notes that have no page
    writes: dict[str, str | None]  # slug -> the record's new text, or None to delete it
    faults: list[Fault]
    pending: list[Fault]  # values that need a correction
    vanished: list[Fault]  # those of the faults that a retraction answers
    corrected: dict[str, str]  # the records that the requested correction touches
    repository: git.Repository | None


def _compare(note: Note, page: Page, texts: dict[str, str]) -> CheckedRecord:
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
    return CheckedRecord(new, store.dump(new, spelled), difference, behind)


def _compare_once(note: Note, page: Page, texts: dict[str, str], cache: Cache) -> CheckedRecord:
    slugs = (note.slug, *note.aliases)
    name, key = f"{note.slug}.record", digest(page.key, [texts.get(slug) for slug in slugs])
    if (checked := cache.load(name, key)) is not None:
        return CheckedRecord(
            checked.record, checked.text or texts[note.slug], checked.difference, checked.behind
        )
    fresh = _compare(note, page, texts)
    if fresh.difference.stops:
        cache.store(name, fresh, key)
    else:  # what the next build will find, once this text is written
        written = digest(page.key, [fresh.text, *(None for _ in note.aliases)])
        cache.store(name, CheckedRecord(fresh.record, ""), written)
    return fresh


def check_records(
    composed: Composed, cache: Cache, program: str, request: Request | None
) -> RecordCheck:
    series, corrected = composed.series, {}
    pages = {slug: page for slug, page in composed.published.items() if slug not in composed.broken}
    repository, faults = (None, []) if series.settings.excerpt else git.find(series.root)
    if request and not composed.broken:
        from onrecord.record.correct import correct

        corrected = correct(series, pages, *request)
    on_disk, unreadable = read_records(series.root)
    texts = on_disk | corrected
    committed = history.committed(repository, cache) if repository else {}
    stops = Stops(program, committed)
    faults += [fault for each in unreadable.values() for fault in each]
    notes = {slug: note for slug, note in series.page_and_notes.items() if not note.draft}
    owners = {slug: note.slug for note in notes.values() for slug in (*note.aliases, note.slug)}
    for slug in corrected:  # a corrected record has taken in those of its aliases
        texts = {
            each: text for each, text in texts.items() if each == slug or owners.get(each) != slug
        }
    checked: dict[str, CheckedRecord] = {}
    vanished = []
    for slug in sorted({*pages, *texts} - {*unreadable}):
        try:
            if slug in pages and (slug != SERIES or pages[slug].shown or slug in texts):
                checked[slug] = _compare_once(notes[slug], pages[slug], texts, cache)
            elif slug not in owners and not series.unreadable:
                checked[slug] = CheckedRecord(
                    combined(texts, (slug,))._replace(entries=()), texts[slug]
                )
                if not checked[slug].record.retracted:
                    vanished.append(stops.vanished(slug, draft=slug in series.notes))
        except SeriesError as error:
            faults += error.faults

    present = {owners.get(slug, slug) for slug in (*texts, *unreadable)}
    for slug, (commit, corrections) in committed.items():
        owner = owners.get(slug, slug)
        if owner not in present and not series.unreadable:
            faults.append(stops.missing(slug, commit, has_note=slug in owners))
        elif owner in checked:
            has = {each.id: history.substance(each) for each in checked[owner].record.corrections}
            faults += [
                stops.lost(slug, first, correction)
                for first, correction in corrections.values()
                if has.get(correction.id) != history.substance(correction)
            ]

    stopped = [slug for slug, each in checked.items() if each.difference.stops]
    pending = []
    for slug in stopped:
        # One command corrects a note and the pages that quote it.
        sources = {
            quoted_slug(each.key, stopped) or slug for each in checked[slug].difference.stops
        }
        command = slug if slug in sources else min(sources)
        pending.append(
            stops.difference(notes[slug], pages[slug], checked[slug].difference, command)
        )
    writes: dict[str, str | None] = {
        slug: each.text for slug, each in checked.items() if each.text != on_disk.get(slug)
    }
    writes |= {slug: None for slug in on_disk if owners.get(slug, slug) != slug}
    return RecordCheck(checked, writes, faults + vanished, pending, vanished, corrected, repository)
