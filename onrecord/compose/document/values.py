"""Each value that reached the page, written down with the words that say which it is."""

import re
from collections.abc import Iterator

from onrecord.compose.document.footnotes import is_footnote
from onrecord.compose.document.parsed import Document
from onrecord.compose.model import BLANK, Grid, Shown, Value
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text

WORDS_BEFORE, WORDS_AFTER = 9, 6


def shown(document: Document) -> list[Shown]:
    found: list[Shown] = []
    for start, part in {
        "Title: ": document.title,
        "Summary: ": document.summary,
        "": document.body,
    }.items():
        for run in _runs(part):
            for position, node in enumerate(run):
                if isinstance(node, Text) and isinstance(node.stands_for, Value):
                    found += _described(node.stands_for, start + _phrase(run, position))
    for holder in document.in_attributes:
        for node in holder.standing_for(Value):
            found += _described(node.stands_for, "A link or an image's description")
    return found + [each for node in document.body.standing_for(Grid) for each in _cells(node)]


def _runs(element: Element) -> list[list[Node]]:
    """The nodes of each stretch of words. A note in the margin parts the sentences around it."""
    runs: list[list[Node]] = [[]]
    for node in element.children:
        if isinstance(node, Element) and node.tag in (*tree.BLOCKS, "small"):
            runs += [*_runs(node), []]
        elif isinstance(node, Element) and not is_footnote(node):
            first, *rest = _runs(node)
            runs[-1] += first
            runs += rest
        elif not isinstance(getattr(node, "stands_for", None), str):  # which is "Table 1."
            runs[-1].append(node)
    return runs


def _phrase(run: list[Node], position: int) -> str:
    earlier, later = (
        re.sub(r"[ \n]+", " ", "".join(each.words for each in nodes))
        for nodes in (run[max(0, position - 30) : position], run[position + 1 : position + 30])
    )
    before = re.split(r"(?<=[\w)\]%]{2}[.?!]) (?=[A-Z]|$)", earlier.lstrip()[-200:])[-1].split(" ")
    after = re.split(r"(?<=[.?!]) (?=[A-Z])", later.rstrip()[:200])[0].split(" ")
    room = WORDS_AFTER + max(0, WORDS_BEFORE - len(before))
    start = "… " * (len(before) > WORDS_BEFORE) + " ".join(before[-WORDS_BEFORE:])
    return f"{start}{BLANK}{' '.join(after[:room])}{' …' * (len(after) > room)}"


def _described(value: Value, where: str) -> list[Shown]:
    before, blank, after = where.partition(BLANK)
    return [
        Shown(*each[:3], f"{before}{blank}{each.where}{after}", *each[4:]) for each in value.shown
    ]


def _cells(body: Text) -> Iterator[Shown]:
    """Each under its table's title, its row and its column."""
    grid: Grid = body.stands_for
    name, _, caption = (
        body.parent.parent.parent.find("figcaption")[0].text(is_footnote).partition(".")
    )
    title = re.split(r"(?<=\w\w)\.(?: |$)", caption.strip())[0] or name
    headings = [cell.text() for cell in body.parent.find("th", "td")]
    for row, label in enumerate(grid.row_names):
        if label[:1].isdigit() and grid.columns[0].kind == "label":
            label = f"{headings[0]} {label}"
        for column, heading in zip(grid.columns, headings, strict=True):
            cell = "a row" if column.kind == "label" else f"{label}, {heading}"
            yield from _described(column.cells[row], f"{title}: {cell}")
