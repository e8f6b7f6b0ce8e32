"""Comparing what a script's HTML shows outside the rows of its tables, which may be all of it."""

from collections.abc import Sequence
from typing import NamedTuple

from onrecord.document import grid, nodes, wording
from onrecord.record.verdict import markup, numbers, printed
from onrecord.support.tree import Element


class Difference(NamedTuple):
    """How titles, notes and other markup differ."""

    remarks: Sequence[str] = ()
    lines: Sequence[printed.Pair] = ()  # those that went and came
    reworded: tuple[str, str] | None = None  # a line as it was and is, if no other differs
    has_other_numbers: bool = False


def is_caption(element: Element) -> bool:
    """Whether it is the note's own words, which are compared as text."""
    return element.tag == "figcaption"


def _is_in_rows(element: Element) -> bool:
    return is_caption(element) or element.tag in ("thead", "tbody", "tfoot", "tr")


def _is_in_body(element: Element) -> bool:
    return is_caption(element) or element.tag in ("tbody", "tfoot")


def compare(old: nodes.Result, new: nodes.Result, is_flattened: bool) -> Difference:
    """Of a record that `is_flattened`, only the letters can be compared."""
    olds, news = (_lines(frame, with_marks=is_flattened) for frame in (old, new))
    was, now = (numbers.steady(" ".join(lines)) for lines in (olds, news))
    is_same = was.replace(" ", "") == now.replace(" ", "") if is_flattened else was == now
    remarks = []
    if not is_flattened:
        extras = (markup.extras(frame, _is_in_body) for frame in (old, new))
        remarks = [f"{kind} in it changed" for kind in markup.what_differs(*extras)]
        settings = [markup.setting(frame, _is_in_rows) for frame in (old, new)]
        if is_same and not remarks and settings[0] != settings[1]:
            remarks.append("its emphasis changed")
    if is_same:
        return Difference(remarks)
    remarks.append(f"its {'title or its notes' if old.find('table') else 'words'} changed")
    went = [line for line in olds if line not in news]
    came = [line for line in news if line not in olds]
    is_one = len(went) == len(came) == 1 and olds.index(went[0]) == news.index(came[0])
    pairs: list[printed.Pair] = [(line, None) for line in went]
    pairs = [(went[0], came[0])] if is_one else [*pairs, *((None, line) for line in came)]
    reworded = (went[0], came[0]) if is_one else None
    return Difference(remarks, pairs, reworded, printed.numbers_changed(was, now))


def _lines(frame: nodes.Result, with_marks: bool) -> list[str]:
    """The titles of a frame's tables, and the words around them."""

    def is_left_out(element: Element) -> bool:
        return _is_in_rows(element) or (wording.is_mark(element) and not with_marks)

    titles = []
    for head in (grid.of(table, 0).head for table in frame.all(nodes.Table)):
        cells = (line.places[0].cell for line in head[: len(head) - len(grid.without_titles(head))])
        titles += [wording.words(cell, is_left_out) for cell in cells if cell]
    return [*filter(None, titles), *wording.lines(frame, is_left_out)]
