"""Gathering what is published about each note."""

import datetime
import os
from collections.abc import Iterator
from urllib.parse import quote

from onrecord.compose.model import Page, Words, quoted_version
from onrecord.compose.series import Composed
from onrecord.document.packed import pack
from onrecord.publish.model import Article, Notice
from onrecord.read.model import SERIES, Note, Passage, Series
from onrecord.record.model import (
    ERRORS,
    CheckedRecord,
    Correction,
    correction_name,
    folder_of,
    record_path,
)
from onrecord.record.series_check import SeriesCheck
from onrecord.support.cache import Cache
from onrecord.support.files import digest, read_text
from onrecord.support.git import Repository
from onrecord.support.tree import FRAGMENT, Element

REASON_LINE = 6  # in a correction's file


def gather(composed: Composed, records: SeriesCheck, cache: Cache, drafts: bool) -> list[Article]:
    """List the articles: the series' own page, then the notes, oldest first."""
    series, pages = composed.series, composed.pages if drafts else composed.published
    notes, articles = series.page_and_notes, []
    retracted = {
        slug
        for slug, checked in records.checked.items()
        if any(correction.kind == "retraction" for correction in checked.corrections)
    }
    for slug in {**pages, **records.checked}:
        checked = records.checked.get(slug)
        notices = _notices(slug, checked, series, cache) if checked else ()
        if page := pages.get(slug):
            article = Article(
                notes[slug],
                _with_marks(page, checked),
                composed.runs.get(slug),
                notices,
                checked,
                doubts=tuple(_doubts(page, records)),
            )
            articles.append(_with_plan(article, series, cache, records.repository))
        elif checked and slug in retracted:
            articles.append(_retracted(slug, checked, notices))
    return sorted(
        articles,
        key=lambda article: (article.note.slug != SERIES, article.note.date, article.note.slug),
    )


def _doubts(page: Page, records: SeriesCheck) -> Iterator[tuple[str, Correction, int]]:
    """The retraction of each quoted note, and the last correction of each quoted version."""
    for source in sorted({source.rpartition("/")[0] for source in page.sources} - {""}):
        slug, quoted = quoted_version(f"{source}/") or (source, 0)
        checked = records.checked.get(slug)
        later = [
            (source, correction, version)
            for version, correction in enumerate(checked.corrections if checked else (), 2)
            if correction.kind == "retraction"
            or (correction.kind in ERRORS and 0 < quoted < version)
        ]
        yield from sorted(later, key=lambda doubt: doubt[1].kind == "retraction")[-1:]


def _with_marks(page: Page, checked: CheckedRecord | None) -> Page:
    if not (checked and checked.marked):
        return page
    marked = zip(page.parts, checked.marked, strict=True)
    title, summary, body = (words._replace(html=html) for words, html in marked)
    return page._replace(title=title, summary=summary, body=body)


def _retracted(slug: str, checked: CheckedRecord, notices: tuple[Notice, ...]) -> Article:
    """Make the article of a note whose source is gone, from its record alone."""
    record, nothing = checked.record, Passage("", 1)
    date = datetime.datetime.fromisoformat(record.date)
    note = Note(slug, record_path(slug), checked.key, title=nothing, body=nothing, date=date)
    page = Page(note.digest, title=Words(pack(Element(FRAGMENT, {}, record.title)), record.title))
    return Article(note._replace(aliases=record.aliases), page, None, notices, checked)


def _plain(source: str, passage: Passage, series: Series) -> Page:
    from onrecord.compose.page import compose_plain

    key = digest(passage, "@" in passage.text and series.references_key)
    return compose_plain(key, source, passage, series.references)


def _notices(slug: str, checked: CheckedRecord, series: Series, cache: Cache) -> tuple[Notice, ...]:
    """A page's corrections with their reasons composed, newest first."""
    if not checked.corrections:
        return ()
    texts = [
        (f"{folder_of(slug)}/{correction_name(correction)}", correction.reason)
        for correction in checked.corrections
    ]
    references = series.references if any("@" in reason for _, reason in texts) else {}
    reasons = cache.get(
        f"{slug}.reasons",
        (texts, references and series.references_key),
        lambda: [_plain(source, Passage(reason, REASON_LINE), series) for source, reason in texts],
    )
    numbered = enumerate(zip(checked.corrections, reasons, strict=True), 2)
    return tuple(
        Notice(correction, reason, number, f"{quote(slug)}/")
        for number, (correction, reason) in numbered
    )[::-1]


def _with_plan(
    article: Article, series: Series, cache: Cache, repository: Repository | None
) -> Article:
    slug, source = article.note.slug, f"{article.note.folder}/plan.md"
    if not os.path.isfile(f"{series.root}/{source}"):
        return article
    from onrecord.publish.preregistration import examine

    text, data = read_text(series.root, source), tuple(article.run.read if article.run else ())
    return article._replace(
        plan=cache.get(
            f"{slug}.plan",
            (text, series.references_key),
            lambda: _plain(source, Passage(text, 1), series),
        ),
        preregistration=cache.get(
            f"{slug}.order",
            (repository and repository[1:], text, data),
            lambda: examine(repository, source, text, data),
        ),
    )
