"""The lists of notes: the series' own and each tag's, a page at a time."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from onrecord.publish.model import Article

PER_PAGE = 50


class Listing(NamedTuple):
    address: str
    tag: str
    number: int
    slugs: tuple[str, ...]
    earlier: str | None  # the address of the page before
    later: str | None


def tag_address(tag: str) -> str:
    """Tags that differ only in case or spacing are one. C, C# and C++ are not."""
    name = re.sub(r"[^\w\s-]", lambda match: f" {ord(match[0]):x} ", tag.casefold())
    return f"tags/{'-'.join(name.split())}/"


def of(articles: list[Article], order: str) -> Iterator[Listing]:
    """Every page of every list."""
    slugs: dict[str, dict[str, None]] = defaultdict(dict, {"": {}})
    tags = {"": ""}
    for each in articles[:: -1 if order == "newest" else 1]:
        for home, tag in (("", ""), *((tag_address(tag), tag) for tag in each.note.tags)):
            slugs[home][each.note.slug], tags[home] = None, tags.get(home, tag)
    for home, found in slugs.items():
        listed, starts = tuple(found), range(0, len(found) or 1, PER_PAGE)
        addresses = [home + f"page/{n + 1}/" * bool(n) for n in range(len(starts))]
        for n, start in enumerate(starts):
            before, after = (next(iter(e), None) for e in (addresses[:n][-1:], addresses[n + 1 :]))
            yield Listing(
                addresses[n], tags[home], n + 1, listed[start : start + PER_PAGE], before, after
            )
