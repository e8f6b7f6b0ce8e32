"""Comparing figures by their words and their plotted marks."""

from collections.abc import Callable

from onrecord.document.nodes import Figure, Label, label_of
from onrecord.record.model import Change
from onrecord.record.verdict.findings import EXHIBITS, Comparison, Finding, is_authors_id, pair_off
from onrecord.record.verdict.plots import Difference, difference
from onrecord.results.plot import Plot


def compare(
    olds: list[Figure], news: list[Figure], plots: Callable[[str], Plot], result: Comparison
) -> None:
    """`plots` gives what a figure plots, by the name of its file."""
    for old, new in pair_off(olds, news, _likeness):
        if old is None:
            result.added += 1
        elif new is None:
            result.findings.append(_finding(old, None, Difference("removed")))
        else:
            _compare(old, new, plots, result)


def _compare(old: Figure, new: Figure, plots: Callable[[str], Plot], result: Comparison) -> None:
    was, now = old.file, new.file
    found = Difference() if was == now else difference(plots(was), plots(now))
    if found.has_more:
        result.added += 1
    if found.how:
        result.findings.append(_finding(old, new, found))
        return
    result.kept.append((_label(old), _label(new)))
    # Keeping the recorded marks stops a figure from creeping by small steps.
    if was != now and not found.has_more and plots(was).words == plots(now).words:
        new.file = was


def _finding(old: Figure, new: Figure | None, found: Difference) -> Finding:
    shown = new or old
    where = f"{_label(shown).text().rstrip('.')}: {found.how}"
    anchor = new.attributes["id"] if new else f"{old.attributes['id']}-gone"
    return Finding(
        Change("figure", where, name=old.name, anchor=anchor),
        EXHIBITS,
        is_edit=found.is_edit,
        sources=" ".join((*old.sources, *shown.sources)),
        spots=[(_label(new), "")] if new else [],
        detail=(old, new),
    )


def _likeness(old: Figure, new: Figure) -> tuple[bool, ...]:
    """Comparing every two figures' marks would be slow, so a renamed one is known by its place."""
    same_id = old.attributes["id"] == new.attributes["id"]
    has_own_id = is_authors_id(old.attributes["id"])
    same_caption = bool(_caption(old)) and _caption(old) == _caption(new)
    return same_caption, has_own_id and same_id, old.file == new.file, old.name == new.name, same_id


def _label(figure: Figure) -> Label:
    return label_of(figure) or Label().holding("A figure")


def _caption(figure: Figure) -> str:
    return figure.text(lambda each: isinstance(each, Label))
