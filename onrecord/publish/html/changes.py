"""What changed between two versions, for the page of changes, from the record's files alone."""

from collections.abc import Callable
from difflib import SequenceMatcher
from typing import NamedTuple

from onrecord.document.html.page import inline_drawing
from onrecord.document.nodes import Drawn
from onrecord.record.history import marking, notices
from onrecord.record.history.marking import Run
from onrecord.record.model import Change
from onrecord.record.verdict import tables
from onrecord.record.verdict.compare import Side, compare
from onrecord.record.verdict.model import Edits
from onrecord.record.verdict.reading import Reading

MOST_ROWS = 500
MOST_WEIGHED = 20  # paragraphs that came, among which one that went is looked for
LEAST_SHARED = 0.3  # of their words


class ChangedTable(NamedTuple):
    """A table on the page of changes."""

    anchor: str
    change: Change
    excerpts: list[tables.Excerpt]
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


def between(old: Side, new: Side, read: Callable[[str], str]) -> Differences:
    """Compare two versions. `read` gives a file of either, by its name."""

    def drawing(figure: Drawn, prefix: str) -> str:
        figure.svg = read(f"{figure.file}.svg")
        return inline_drawing(figure, prefix)

    found = Differences(_paragraphs(old, new), [], [])
    verdict = compare(old, new, Edits(), lambda name: read(f"{name}.json").strip())
    for difference in filter(notices.is_of_exhibit, verdict.differences):
        change, detail = next(notices.of_exhibit(difference)).change, difference.outcome.detail
        before, after = (side and side.node for side in (difference.old, difference.new))
        if isinstance(before, Drawn):
            now = drawing(after, f"{change.anchor}-") if isinstance(after, Drawn) else ""
            was = drawing(before, f"was-{change.anchor}-")
            found.figures.append(ChangedFigure(change.anchor, change.where, was, now))
        elif change.kind == "table":
            whole = detail.excerpts if detail else []
            shown = [excerpt._replace(rows=excerpt.rows[:MOST_ROWS]) for excerpt in whole]
            left_out = sum(len(excerpt.rows[MOST_ROWS:]) for excerpt in whole)
            found.tables.append(ChangedTable(change.anchor, change, shown, left_out))
    return found


def _paragraphs(old: Side, new: Side) -> list[list[Run]]:
    olds, news = (
        [
            text
            for paragraph in Reading(side.document).paragraphs
            for text in notices.quote_all(paragraph)
        ]
        for side in (old, new)
    )
    moved, changed = set(olds) & set(news), []
    for _, a, b, c, d in SequenceMatcher(None, olds, news).get_opcodes():
        went, came = (
            [text for text in side if text not in moved] for side in (olds[a:b], news[c:d])
        )
        is_alone = len(went) == len(came) == 1
        for before in went:
            after = max(came[:MOST_WEIGHED], key=lambda text: _overlap(before, text), default="")
            if after and (is_alone or _overlap(before, after) > LEAST_SHARED):
                came.remove(after)
                changed.append(marking.runs(before, after, is_whole=True))
            else:
                changed.append([Run("", before, "")])
        changed += [[Run("", "", text)] for text in came]
    return changed


def _overlap(one: str, other: str) -> float:
    ours, theirs = set(one.split()), set(other.split())
    return len(ours & theirs) / (len(ours | theirs) or 1)
