"""The lists of notes: the series' own and each tag's, a page at a time."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from onrecord.publish.model import Article

PER_PAGE = 50


class Listing(NamedTuple):
    """One page of a list. The series' own has no `tag`."""

    address: str
    tag: str
    number: int
    slugs: tuple[str, ...]
    earlier: str | None  # the address of the page before
    later: str | None


def tag_address(tag: str) -> str:
    """The address of a tag's list of notes.

    Tags that differ only in case or spacing are one. C, C# and C++ are not.
    """
    name = re.sub(r"[^\w\s-]", lambda match: f" {ord(match[0]):x} ", tag.casefold())
    return f"tags/{'-'.join(name.split())}/"


def of(articles: list[Article], order: str) -> Iterator[Listing]:
    """Every page of every list."""
    notes = [article.note for article in (reversed(articles) if order == "newest" else articles)]
    yield from _paged("", "", [note.slug for note in notes])
    tagged: dict[str, list[str]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for note in notes:
        for tag in note.tags:
            spellings.setdefault(home := tag_address(tag), tag)
            tagged[home].append(note.slug)
    for home, slugs in tagged.items():
        yield from _paged(home, spellings[home], list(dict.fromkeys(slugs)))


def _paged(home: str, tag: str, slugs: list[str]) -> Iterator[Listing]:
    starts = range(0, len(slugs) or 1, PER_PAGE)
    addresses = {1: home} | {
        number: f"{home}page/{number}/" for number in range(2, len(starts) + 1)
    }
    for number, start in enumerate(starts, 1):
        listed = tuple(slugs[start : start + PER_PAGE])
        earlier, later = addresses.get(number - 1), addresses.get(number + 1)
        yield Listing(addresses[number], tag, number, listed, earlier, later)
