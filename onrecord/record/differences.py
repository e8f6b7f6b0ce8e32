"""What readers would see change since some commit, for a terminal or a pull request."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from onrecord.compose.model import ComposedNote
from onrecord.record.history import stops
from onrecord.record.history.page_review import PageReview
from onrecord.record.model import Change, record_path
from onrecord.record.series_check import SeriesCheck
from onrecord.record.storage.disk import RecordFiles
from onrecord.record.storage.opening import open_record
from onrecord.record.storage.published import Published
from onrecord.record.storage.stored_record import StoredRecord
from onrecord.support.faults import SeriesError, counted

MOST_LINES = 50
# Where a section stands among those whose rank is the tier of their gravest finding.
GONE, NEW, ONLY_ADDED = 0, 8, 9


class _Section(NamedTuple):
    rank: int
    slug: str
    title: str = ""
    changes: tuple[Change, ...] = ()
    remark: str = ""


def describe(records: SeriesCheck, since: Published, as_markdown: bool) -> str:
    """Describe every change, the gravest first.

    If `since` has no commit, the pages are compared with the records on disk.
    """
    sections = [_section_for(records, since, current) for current in records.notes.values()]
    sections += _gone(records, since)
    ranked = sorted(filter(None, sections), key=lambda section: section.rank)
    text = "\n\n".join(_format_section(section, as_markdown) for section in ranked)
    return text or "Readers would see no published number change."


def _section_for(records: SeriesCheck, since: Published, current: ComposedNote) -> _Section | None:
    slug, title = current.note.slug, current.page.title.text
    files_by_slug = records.files_by_slug(slug)
    if since.commit:
        for name in files_by_slug:
            text = since.record_text(name)
            files_by_slug[name] = RecordFiles({record_path(name): text} if text else {}, {}, ())
    stored = StoredRecord(records.series, slug, files_by_slug, since, current.page)
    if not stored.records:
        has_record = current.page.shown or slug in records.series.notes
        return _Section(NEW, slug, title, remark="A new page.") if has_record else None
    plan, embedded = records.checks.plan(slug), records.checks.pictures_on(current)
    result = PageReview(stored, current, plan, embedded).against(stored.records[0])
    if not (findings := result.findings) and not result.additions:
        return None
    return _Section(
        rank=findings[0].tier if findings else ONLY_ADDED,
        slug=slug,
        title=title,
        changes=tuple(dict.fromkeys(finding.change for finding in findings)),
        remark=f"{counted(len(result.additions), 'addition')}." if result.additions else "",
    )


def _gone(records: SeriesCheck, since: Published) -> Iterator[_Section]:
    compared = {slug for note, *_ in records.notes.values() for slug in (note.slug, *note.aliases)}
    for slug in sorted(since.by_slug.keys() - compared):
        text = since.record_text(slug)
        if text and _had_a_page(text, record_path(slug)):  # a retracted note's record has no page
            is_broken = slug in records.composed.broken
            remark = "It has a fault, and was not compared." if is_broken else "The page is gone."
            yield _Section(GONE, slug, remark=remark)


def _had_a_page(text: str, path: str) -> bool:
    try:
        return bool(open_record(text, path)[0].page)
    except SeriesError:
        return True


def _format_section(section: _Section, as_markdown: bool) -> str:
    lines = list(map(_as_markdown if as_markdown else stops.describe, section.changes[:MOST_LINES]))
    if len(section.changes) > MOST_LINES:
        lines.append(f"… and {len(section.changes) - MOST_LINES} more")
    if section.remark:
        lines.append(section.remark)
    if as_markdown:
        return "\n- ".join([f"### {_escaped(section.title)} (`{section.slug}`)\n", *lines])
    return "\n  ".join([f"{section.slug}: {section.title}", *lines])


def _escaped(text: str) -> str:
    return re.sub(r"(?=[\\`*_<>[\]~$&@#|])", r"\\", text)


def _as_markdown(change: Change) -> str:
    return stops.describe(change, "~~{}~~", "**{}**", _escaped)
