"""Gathering what is published about each note."""

import datetime
import os
from html import escape
from urllib.parse import quote

from onrecord.compose.model import Page, Words
from onrecord.compose.series import Composed
from onrecord.publish.model import Article, Notice
from onrecord.read.model import SERIES, Note, Passage, Series
from onrecord.record.check import RecordCheck
from onrecord.record.model import CheckedRecord, correction_name, folder_of, record_path
from onrecord.support.cache import Cache
from onrecord.support.files import digest, read_text
from onrecord.support.git import Repository

REASON_LINE = 6  # in a correction's file


def gather(composed: Composed, records: RecordCheck, cache: Cache, drafts: bool) -> list[Article]:
    """The series' own page, then the notes, oldest first."""
    series, pages, articles = composed.series, composed.pages if drafts else composed.published, []
    notes = series.page_and_notes
    retractions = [
        (slug, each)
        for slug, own in records.checked.items()
        for each in own.corrections
        if each.kind == "retraction"
    ]
    for slug in {**pages, **records.checked}:
        own = records.checked.get(slug)
        notices = _notices(slug, own, series, cache) if own else ()
        if page := pages.get(slug):
            if own and own.marked:
                title, summary, body = (
                    was._replace(html=html) for was, html in zip(page[1:4], own.marked, strict=True)
                )
                page = page._replace(title=title, summary=summary, body=body)
            quoted = tuple(
                each
                for each in retractions
                if any(name.startswith(f"{each[0]}/") for name in page.sources)
            )
            article = Article(
                notes[slug], page, composed.runs.get(slug), notices, own, retracted_sources=quoted
            )
            articles.append(_with_plan(article, series, cache, records.repository))
        elif own and slug in dict(retractions):
            date, nothing = datetime.datetime.fromisoformat(own.record.date), Passage("", 1)
            note = Note(
                slug,
                record_path(slug),
                own.key,
                nothing,
                nothing,
                date=date,
                aliases=own.record.aliases,
            )
            page = Page(note.digest, title=Words(escape(own.record.title), own.record.title))
            articles.append(Article(note, page, None, notices, own))
    return sorted(
        articles, key=lambda each: (each.note.slug != SERIES, each.note.date, each.note.slug)
    )


def _plain(source: str, passage: Passage, series: Series) -> Page:
    from onrecord.compose.page import compose_plain

    return compose_plain(
        digest(passage, series.references_key * ("@" in passage.text)),
        source,
        passage,
        series.references,
    )


def _notices(slug: str, checked: CheckedRecord, series: Series, cache: Cache) -> tuple[Notice, ...]:
    """Newest first."""
    if not checked.corrections:
        return ()
    texts = [
        (f"{folder_of(slug)}/{correction_name(each)}", each.reason) for each in checked.corrections
    ]
    references = series.references if any("@" in reason for _, reason in texts) else {}
    reasons = cache.get(
        f"{slug}.reasons",
        (texts, references and series.references_key),
        lambda: [_plain(source, Passage(reason, REASON_LINE), series) for source, reason in texts],
    )
    numbered = enumerate(zip(checked.corrections, reasons, strict=True), 2)
    return tuple(
        Notice(each, reason, number, f"{quote(slug)}/") for number, (each, reason) in numbered
    )[::-1]


def _with_plan(
    article: Article, series: Series, cache: Cache, repository: Repository | None
) -> Article:
    slug, source = article.note.slug, f"{article.note.folder}/plan.md"
    if not os.path.isfile(f"{series.root}/{source}"):
        return article
    from onrecord.publish.preregistration import examine

    text, data = read_text(series.root, source), article.run.read if article.run else ()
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
