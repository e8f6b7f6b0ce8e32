"""A note's earlier versions, and what changed between two, from the record's files alone."""

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cache, partial
from typing import NamedTuple

from onrecord.compose.model import Page
from onrecord.document.html.page import VersionWriter, inline_drawing
from onrecord.document.nodes import Figure, ids_of
from onrecord.record.history.versions import Stored, replaced_by
from onrecord.record.model import Change, Correction
from onrecord.record.storage import figure_files
from onrecord.record.verdict.compare import compare
from onrecord.record.verdict.tables import Detail
from onrecord.record.verdict.view import View
from onrecord.results import plot
from onrecord.support import addresses

MOST_ROWS = 500
# Words that stay, go and come.
Run = tuple[str, str, str]


class ChangedTable(NamedTuple):
    """A table on the page of changes."""

    anchor: str
    change: Change
    detail: Detail
    left_out: int  # of its changed rows


class ChangedFigure(NamedTuple):
    """A figure on the page of changes, as it was and as it is."""

    anchor: str
    what_happened: str
    before: str
    after: str


class Differences(NamedTuple):
    """All that changed between two versions."""

    paragraphs: list[list[Run]]
    tables: list[ChangedTable]
    figures: list[ChangedFigure]


def _drawing(figure: Figure, stored: Stored, prefix: str = "") -> str:
    figure.svg = stored(f"{figure.file}.svg")
    return inline_drawing(figure, prefix)


def as_it_stood(
    correction: Correction, stored: Stored, point: Callable[[str], str | None]
) -> dict[str, str]:
    """Write the version that a correction replaced, without the links that now lead nowhere."""
    record, document = replaced_by(correction, stored)
    for figure in document.all(Figure):
        figure.svg = stored(f"{figure.file}.svg")
    elements = [element for part in document for element in part.find()]
    ids = {name for element in elements for name in ids_of(element)}
    for element in elements:
        targets = {
            target: target if target[:1] == "#" and target[1:] in ids else point(target)
            for target, _ in addresses.of(element)
        }
        if None in targets.values():
            element.replace(*element.children, element.attributes.get("alt", ""))
        else:
            addresses.change(element, partial(_pointed, targets))
    parts = {name: VersionWriter().inside(part) for name, part in document._asdict().items()}
    return parts | {"text": record.title, "date": record.date}


def _pointed(targets: dict[str, str | None], address: str) -> str:
    return targets.get(address) or address


def differences(correction: Correction, later: Correction | Page, stored: Stored) -> Differences:
    """Compare the version that a correction replaced with the next as it last stood."""
    old, old_document = replaced_by(correction, stored)
    document = later.document() if isinstance(later, Page) else replaced_by(later, stored)[1]
    view, files = View(document), figure_files.name_all(document) if isinstance(later, Page) else {}

    def either(name: str) -> str:
        return files.get(name) or stored(name)

    plots = cache(lambda name: plot.decode(either(f"{name}.json").strip()))
    tables, figures = [], []
    for finding in compare(old, old, view, plots).ranked():
        change, detail = finding.change, finding.detail
        if change.kind == "table":
            first, left_out = detail.rows[:MOST_ROWS], max(0, len(detail.rows) - MOST_ROWS)
            tables.append(
                ChangedTable(change.anchor, change, detail._replace(rows=first), left_out)
            )
        elif change.kind == "figure":
            before, after = detail
            was, now = _drawing(before, either, "was-"), _drawing(after, either) if after else ""
            figures.append(ChangedFigure(change.anchor, change.where, was, now))
    return Differences(_paragraphs(View(old_document), view), tables, figures)


def _paragraphs(old: View, new: View) -> list[list[Run]]:
    olds, news = (
        [" ".join(each.text for each in paragraph) for paragraph in view.paragraphs]
        for view in (old, new)
    )
    moved, changed = set(olds) & set(news), []
    for _, a, b, c, d in SequenceMatcher(None, olds, news, autojunk=False).get_opcodes():
        went, came = (
            [each for each in side if each not in moved] for side in (olds[a:b], news[c:d])
        )
        for before in went:
            after = max(came[:20], key=lambda each: _overlap(before, each), default="")
            after = after if _overlap(before, after) > 0.3 or len(went) == len(came) == 1 else ""
            came = [each for each in came if each is not after]
            changed.append(_runs(before.split(" "), after.split(" ")))
        changed += [[("", "", each)] for each in came]
    return changed


def _overlap(one: str, other: str) -> float:
    ours, theirs = set(one.split()), set(other.split())
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _runs(old: list[str], new: list[str]) -> list[Run]:
    steps = SequenceMatcher(None, old, new, autojunk=len(old) > 1000).get_opcodes()
    return [
        (" ".join(old[a:b]), "", "")
        if step == "equal"
        else ("", " ".join(old[a:b]), " ".join(new[c:d]))
        for step, a, b, c, d in steps
    ]
