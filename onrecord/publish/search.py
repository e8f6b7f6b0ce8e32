"""The search index: where each word stands in each page, in parts by the word's first two letters.

A query fetches only the parts for its own words. assets/search.js splits words by the same rules.
"""

import json
import operator
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple
from urllib.parse import quote

from onrecord.publish.model import Article, Output
from onrecord.publish.outputs import made_by
from onrecord.support.cache import Cache

CHARACTERS_PER_PART, MOST_PARTS = 60_000, 256
IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
OF_LETTERS = r"{0}+(?:(?:-|(?<=\d)\.(?=\d)){0}+)*"
WORD = re.compile(OF_LETTERS.format(r"\w"))
# Each of those is a word. This is slow to compile, and most texts have none.
WORD_OR_IDEOGRAPH = f"[{IDEOGRAPHS}]|" + OF_LETTERS.format(rf"[^\W{IDEOGRAPHS}]")
IGNORED = re.compile(r"[\u0300-\u036f]|(?<=\d),(?=\d{3}(?!\d))")
_json = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))


class Entry(NamedTuple):
    """A page that can be found."""

    address: str
    title: str
    text: str


def _entries(article: Article) -> Iterator[Entry]:
    page, home = article.page, quote(article.note.address)
    yield Entry(home, article.title, f"{page.summary.text} {page.body.text}")
    if article.plan:
        yield Entry(f"{home}plan/", f"Plan for: {article.title}", article.plan.body.text)
    for notice in (notice for notice in article.public_notices if notice.correction.own):
        values = (text or "" for line in notice.lines[:50] for text in (line.old, line.new))
        title = f"{notice.correction.kind.capitalize()}: {notice.correction.title}"
        yield Entry(notice.changes, title, " ".join([notice.reason.body.text, *values]))


def _words(text: str) -> list[str]:
    text = IGNORED.sub("", unicodedata.normalize("NFKD", text).lower())
    return re.findall(WORD if max(text, default="") < IDEOGRAPHS[0] else WORD_OR_IDEOGRAPH, text)


def _deltas(places: list[int]) -> list[int]:
    """Encode places as the step from each to the next, which compresses to half as much."""
    if len(places) == 1:
        return places
    places.sort()
    return [places[0], *map(operator.sub, places[1:], places, strict=False)]


def _split(entries: Iterable[Entry], count: int) -> list[list[str]]:
    """Index each entry's words, and give its JSON for each part. A title's places are negative."""
    split = []
    for entry in entries:
        places: dict[str, list[int]] = defaultdict(list)
        title = _words(entry.title)
        for place, word in enumerate([*title, "", *_words(entry.text)], -len(title) - 1):
            places[word].append(place)
        for word in [word for word in places if "-" in word]:
            for piece in word.split("-"):
                places[piece] += places[word]
        parts: list[dict[str, list[int]]] = [{} for _ in range(count)]
        for word in filter(None, places):
            parts[(ord(word[0]) * 31 + ord(word[1:2] or " ")) % count][word] = _deltas(places[word])
        split.append(list(map(_json, parts)))
    return split


class Index:
    """The files under search/. Each note's words are split only when that note changes."""

    def __init__(self, articles: Iterable[Article], cache: Cache) -> None:
        self._cache, self._articles = cache, list(articles)
        size = sum(len(article.page.body.text) for article in self._articles)
        self._count = min(1 << (size // CHARACTERS_PER_PART).bit_length(), MOST_PARTS)

    def outputs(self) -> dict[str, Output]:
        """The index's files: the list of pages, and each part."""
        parts = {f"search/{n}.json": partial(self._part, n) for n in range(self._count)}
        slugs = tuple(article.note.slug for article in self._articles)
        makers: dict[str, Callable[[], str]] = {"search/index.json": self._pages, **parts}
        return {path: made_by(make, "", slugs) for path, make in makers.items()}

    def _pages(self) -> str:
        entries = (entry for article in self._articles for entry in _entries(article))
        pages = [(entry.address, entry.title) for entry in entries]
        return _json({"parts": self._count, "pages": pages})

    def _part(self, number: int) -> str:
        return f"[{','.join(parts[number] for parts in self._split)}]"

    @cached_property
    def _split(self) -> list[list[str]]:
        return [entry for article in self._articles for entry in self._split_one(article)]

    def _split_one(self, article: Article) -> list[list[str]]:
        keys = [source and source.key for source in (article.page, article.plan, article.record)]
        split = partial(_split, _entries(article), self._count)
        return self._cache.get(f"{article.note.slug}.words", (keys, self._count), split)
