"""Comparing figures by their words and their plotted marks."""

from collections.abc import Callable

from onrecord.record.model import Change
from onrecord.record.verdict.findings import EXHIBITS, Comparison, Finding, is_authors_id, pair_off
from onrecord.record.verdict.grids import label_of
from onrecord.record.verdict.plots import Difference, difference
from onrecord.results.plot import Plot
from onrecord.support.tree import Element

FILE = "data-file"


def compare(
    olds: list[Element], news: list[Element], plots: Callable[[str], Plot], result: Comparison
) -> None:
    """`plots` gives what a figure plots, by the name of its file."""
    for old, new in pair_off(olds, news, _likeness):
        if old is None:
            result.added += 1
        elif new is None:
            result.findings.append(_finding(old, None, Difference("removed")))
        else:
            _compare(old, new, plots, result)


def _compare(old: Element, new: Element, plots: Callable[[str], Plot], result: Comparison) -> None:
    was, now = old.attributes[FILE], new.attributes[FILE]
    found = Difference() if was == now else difference(plots(was), plots(now))
    if found.has_more:
        result.added += 1
    if found.how:
        result.findings.append(_finding(old, new, found))
        return
    result.kept.append((_label(old), _label(new)))
    # Keeping the recorded marks stops a figure from creeping by small steps.
    if was != now and not found.has_more and plots(was).words == plots(now).words:
        new.attributes[FILE] = was


def _finding(old: Element, new: Element | None, found: Difference) -> Finding:
    shown = new or old
    where = f"{_label(shown).text().rstrip('.')}: {found.how}"
    anchor = new.attributes["id"] if new else f"{old.attributes['id']}-gone"
    return Finding(
        Change("figure", where, name=old.attributes["data-name"], anchor=anchor),
        EXHIBITS,
        is_edit=found.is_edit,
        sources=f"{old.attributes['data-from']} {shown.attributes['data-from']}",
        spots=[(_label(new), "")] if new else [],
        detail=(old, new),
    )


def _likeness(old: Element, new: Element) -> tuple[bool, ...]:
    """Comparing every two figures' marks would be slow, so a renamed one is known by its place."""

    def same(attribute: str) -> bool:
        return old.attributes[attribute] == new.attributes[attribute]

    has_own_id = is_authors_id(old.attributes["id"])
    same_caption = bool(_caption(old)) and _caption(old) == _caption(new)
    return same_caption, has_own_id and same("id"), same(FILE), same("data-name"), same("id")


def _label(figure: Element) -> Element:
    return label_of(figure) or Element("b", {}, "A figure")


def _caption(figure: Element) -> str:
    return figure.text(lambda each: each.has_class("label"))
