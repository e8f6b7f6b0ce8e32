"""A note's earlier versions, and what changed between two, from the record's files alone."""

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cache, partial
from typing import NamedTuple

from onrecord.compose.model import Page
from onrecord.record import snapshot
from onrecord.record.model import Change, Correction, Record, version_name
from onrecord.record.storage import file_format
from onrecord.record.verdict.compare import compare
from onrecord.record.verdict.tables import Detail
from onrecord.record.verdict.view import View
from onrecord.results import plot
from onrecord.support import addresses, svg
from onrecord.support.tree import Element, Text

Stored = Callable[[str], str]  # a file of the note's record, by its name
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


def _record(correction: Correction, stored: Stored) -> Record:
    return file_format.load_record(stored(version_name(correction)), version_name(correction))[0]


def _drawing(figure: Element, stored: Stored, prefix: str = "") -> str:
    name, attributes = figure.attributes["id"], figure.attributes
    return svg.inline(
        stored(f"{attributes['data-file']}.svg"),
        prefix + name,
        attributes.get("data-alt") or figure.text(),
    )


def as_it_stood(
    correction: Correction, stored: Stored, point: Callable[[str], str | None]
) -> dict[str, str]:
    """The version that a correction replaced, without the links that now lead nowhere."""
    record = _record(correction, stored)
    root = snapshot.load(record.page)
    for figure in snapshot.charts(root):
        figure.children[:0] = figure.adopt([Text("", _drawing(figure, stored))])
    ids = {each.attributes.get("id") for each in root.find()}
    for element in root.find():
        for name in ("data-key", "data-was", "data-shows"):
            element.attributes.pop(name, None)
        element.tag = "span" if element.tag == "data" else element.tag
        targets = {
            each: each if each[:1] == "#" and each[1:] in ids else point(each)
            for each, _ in addresses.of(element)
        }
        if None in targets.values():
            element.replace(*element.children, element.attributes.get("alt", ""))
        else:
            addresses.change(element, partial(_pointed, targets))
    parts = {
        name: snapshot.part(root, name).inner_html() for name in (*snapshot.PARTS, "references")
    }
    return parts | {"text": record.title, "date": record.date}


def _pointed(targets: dict[str, str | None], address: str) -> str:
    return targets.get(address) or address


def differences(correction: Correction, later: Correction | Page, stored: Stored) -> Differences:
    """Between the version that a correction replaced, and the next as it last stood."""
    old = _record(correction, stored)
    if isinstance(later, Page):
        view, files = View(snapshot.of(later)), snapshot.figure_files(later)
    else:
        view, files = View(snapshot.load(_record(later, stored).page)), {}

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
    return Differences(_paragraphs(View(snapshot.load(old.page)), view), tables, figures)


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
