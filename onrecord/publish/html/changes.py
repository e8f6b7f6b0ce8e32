"""What changed between two versions, for the page of changes, from the record's files alone."""

from collections.abc import Callable
from difflib import SequenceMatcher
from html import escape
from typing import NamedTuple

from onrecord.document import sheets
from onrecord.document.html.page import inline_drawing
from onrecord.document.nodes import Document, Drawn, Figure, Table
from onrecord.record.history import additions, marking, notices
from onrecord.record.history.marking import Run
from onrecord.record.model import Change, Record
from onrecord.record.verdict import tables
from onrecord.record.verdict.compare import Side, compare
from onrecord.record.verdict.model import Difference, Edits
from onrecord.record.verdict.reading import Reading

MOST_ROWS = 500
# Past this, the columns that did not change are left out, so that a phone shows the rest.
MOST_COLUMNS = 4
COPIES = "../../versions/"
IMAGES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif")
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


def between(
    old: tuple[Record, Document], new: tuple[Record, Document], read: Callable[[str], str]
) -> Differences:
    """Compare two versions. `read` gives a file of either, by its name."""

    def drawing(figure: object, prefix: str) -> str:
        if not isinstance(figure, Figure):
            return ""
        figure.svg = read(f"{figure.file}.svg")
        return inline_drawing(figure, prefix)

    sides = [Side(document, record.silent) for record, document in (old, new)]
    found = Differences(_paragraphs(sides[0], sides[1]), [], [])
    verdict = compare(sides[0], sides[1], Edits(), lambda name: read(f"{name}.json").strip())
    came = (Difference(None, None, None, result) for result in verdict.came)
    for difference in filter(notices.is_of_exhibit, (*verdict.differences, *verdict.grown, *came)):
        before, after = (side and side.node for side in (difference.old, difference.new))
        told = notices.of_exhibit(difference) if before else ()
        lines = [finding.change for finding in told] or additions.of_new_exhibit(difference)
        if isinstance(before or after, Figure):
            change = lines[0]
            was, now = drawing(before, f"was-{change.anchor}-"), drawing(after, f"{change.anchor}-")
            found.figures.append(ChangedFigure(change.anchor, change.where, was, now))
        elif lines and lines[0].kind == "table" and not isinstance(before or after, Drawn):
            found.tables.append(_table(lines[0], difference))
    for address, was, now in additions.pictures(old[0], new[0].files):
        change = additions.of_picture(address, was, now)
        shown = (
            _picture(name, f"{address}, {when}") for name, when in ((was, "before"), (now, "after"))
        )
        found.figures.append(ChangedFigure(change.anchor, change.where, *shown))
    return found


def _picture(name: str, description: str) -> str:
    if name.endswith(IMAGES):
        return f'<img src="{COPIES}{name}" alt="{escape(description)}">'
    return name and f'<a href="{COPIES}{name}">{escape(description)}</a>'


def _table(change: Change, difference: Difference) -> ChangedTable:
    detail, whole = difference.outcome.detail, []
    if detail:
        whole = list(map(_without_unchanged_columns, detail.excerpts))
    elif difference.new and not difference.old:
        for headings, *rows in filter(None, map(sheets.as_shown, difference.new.node.all(Table))):
            whole.append(tables.Excerpt(headings, [[(None, text) for text in row] for row in rows]))
    shown = [excerpt._replace(rows=excerpt.rows[:MOST_ROWS]) for excerpt in whole]
    left_out = sum(len(excerpt.rows[MOST_ROWS:]) for excerpt in whole)
    return ChangedTable(change.anchor, change, shown, left_out)


def _without_unchanged_columns(excerpt: tables.Excerpt) -> tables.Excerpt:
    if len(excerpt.headings) <= MOST_COLUMNS:
        return excerpt
    columns = [
        column
        for column in range(len(excerpt.headings))
        if column < max(excerpt.label_count, 1)
        or any(len(set(row[column])) > 1 for row in excerpt.rows)
    ]
    rows = [[row[column] for column in columns] for row in excerpt.rows]
    return excerpt._replace(headings=[excerpt.headings[column] for column in columns], rows=rows)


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
