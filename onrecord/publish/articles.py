"""Gathering what is published about each note."""

import datetime
import os
from html import escape

from onrecord.compose.model import Page, Words
from onrecord.publish.model import Article, Notice
from onrecord.read.model import SERIES, Note, Passage, Series
from onrecord.record.model import CheckedRecord, record_path
from onrecord.run.model import Run
from onrecord.support.cache import Cache
from onrecord.support.files import digest, read_text
from onrecord.support.git import Repository


def gather(
    series: Series,
    runs: dict[str, Run],
    pages: dict[str, Page],
    checked: dict[str, CheckedRecord],
    cache: Cache,
    repository: Repository | None,
) -> list[Article]:
    """The series' own page, then the notes, oldest first."""
    articles = []
    notes = series.page_and_notes
    for slug in {**pages, **checked}:
        own = checked.get(slug)
        notices = _notices(slug, own, series, cache) if own else ()
        if slug in pages:
            article = Article(notes[slug], pages[slug], runs.get(slug), notices, own)
            articles.append(_with_plan(article, series, cache, repository))
        elif own and own.record.retracted:
            date = datetime.datetime.fromisoformat(own.record.date)
            note = Note(
                slug, record_path(slug), digest(own.text), Passage("", 1), Passage("", 1), date=date
            )
            page = Page(note.digest, title=Words(escape(own.record.title), own.record.title))
            articles.append(Article(note, page, None, notices, own))
    return sorted(
        articles, key=lambda each: (each.note.slug != SERIES, each.note.date, each.note.slug)
    )


def _plain(source: str, passage: Passage, series: Series) -> Page:
    from onrecord.compose.page import compose_plain

    return compose_plain(digest(passage, series.references), source, passage, series.references)


def _notices(slug: str, checked: CheckedRecord, series: Series, cache: Cache) -> tuple[Notice, ...]:
    # Of two on one day, the later in the file is the newer.
    corrections = sorted(checked.record.corrections, key=lambda each: each.date)[::-1]
    if not corrections:
        return ()
    passages = [
        Passage(each.reason, checked.text.count("\n", 0, checked.text.find(each.id)) + 1)
        for each in corrections
    ]
    reasons = cache.get(
        f"{slug}.reasons",
        (passages, series.references),
        lambda: [_plain(record_path(slug), each, series) for each in passages],
    )
    return tuple(map(Notice, corrections, reasons))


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
            (text, series.references),
            lambda: _plain(source, Passage(text, 1), series),
        ),
        preregistration=cache.get(
            f"{slug}.order",
            (repository and repository[1:], text, data),
            lambda: examine(repository, source, text, data),
        ),
    )
