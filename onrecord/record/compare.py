"""What differs between a record and a page."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from onrecord.compose import formats
from onrecord.compose.model import BRANCH, CLAIM, QUOTED, TEXT, Shown
from onrecord.record.model import Change, Difference, Entry, Record
from onrecord.support.faults import UsageError

Keyed = TypeVar("Keyed", Entry, Shown)


def entries(shown: Iterable[Shown]) -> tuple[Entry, ...]:
    """One for each way in which a key is shown, described by the first place that shows it so."""
    first: dict[tuple[str, str, str], Entry] = {}
    for each in shown:
        first.setdefault(each[:3], Entry(*each[:4]))
    return tuple(first.values())


def substance(recorded: Iterable[Entry]) -> set[tuple[str, str, str]]:
    """Entries without the wording that an edit of the prose may change."""
    return {(key, form, "" if form == CLAIM else text) for key, form, text, _ in recorded}


def compare(record: Record, shown: tuple[Shown, ...]) -> Difference:
    before, now = _by_key(_unmerged(record)), _by_key(shown)
    changed = [
        _change(entry, now[key])
        for key, group in before.items()
        if key in now
        for entry in group
        if entry.format != CLAIM and _as_before(entry.format, now[key]) != entry.text
    ]
    new = {key: group for key, group in now.items() if key not in before}
    gone = {key: group for key, group in before.items() if key not in now}
    renamed = _renames(gone, new)
    lost = [_change(group[0], None) for key, group in gone.items() if key not in renamed]
    sorts, taken = {_sort(each.format) for each in lost} - {BRANCH}, set(renamed.values())
    came = [
        Change(key, first.format, None, first.text, first.where)
        for key, (first, *_) in new.items()
        if key not in taken and _sort(first.format) in sorts
    ]
    order = {each[:2]: position for position, each in enumerate(entries(shown))}
    changed.sort(key=lambda each: order.get(each[:2], len(order)))
    return Difference(tuple(changed), tuple(lost), tuple(came), tuple(renamed.items()))


def _by_key(items: Iterable[Keyed]) -> dict[str, list[Keyed]]:
    groups = defaultdict(list)
    for each in items:
        groups[each.key].append(each)
    return dict(groups)


def _unmerged(record: Record) -> list[Entry]:
    """A merge can keep one side's old line beside the other's corrected one. The old one goes."""
    changes = [change for each in record.corrections for change in each.changes]
    if not changes:
        return list(record.entries)
    present = {entry[:3] for entry in record.entries}
    superseded: set[tuple[str, str, str | None]] = set()
    for key, form, old, new, _ in changes:
        superseded.discard((key, form, new))
        superseded.add((key, form, old))
    current = {(key, form) for key, form, _ in present - superseded}
    return [
        each for each in record.entries if each[:3] not in superseded or each[:2] not in current
    ]


def _sort(form: str) -> str:
    return form if form in (CLAIM, BRANCH) else "value"


def _as_before(form: str, group: list[Shown]) -> str:
    """A key's present value in a format that it was shown in."""
    for each in group:
        if each.format == form:
            return each.text
    value = group[0].value
    if isinstance(value, int | float) and form not in (TEXT, CLAIM, BRANCH, QUOTED):
        try:
            return formats.parse(form).text(value)
        except UsageError:
            pass
    return group[0].text


def _change(entry: Entry, group: list[Shown] | None) -> Change:
    if entry.format == BRANCH:  # readers saw words, not a truth value
        old, new = entry.where, group[0].where if group else None
        if not (old or new):
            old, new = entry.text, group[0].text if group else None
        return Change(entry.key, BRANCH, old, new, "")
    if group is None:
        return Change(entry.key, entry.format, entry.text, None, entry.where)
    now = next((each for each in group if each.format == entry.format), group[0])
    # If the digits changed too, the more exact form is the one that shows the difference.
    new = max(_as_before(entry.format, group), now.text, key=len)
    return Change(entry.key, entry.format, entry.text, new, now.where)


def _renames(gone: dict[str, list[Entry]], new: dict[str, list[Shown]]) -> dict[str, str]:
    """Pair each key that is gone with a newly shown key that has its value, one to one."""
    by_format: dict[str, dict[str, list[str]]] = {}

    def holding(entry: Entry) -> list[str]:
        if entry.format not in by_format:
            index = by_format[entry.format] = defaultdict(list)
            for key, group in new.items():
                if _sort(group[0].format) == _sort(entry.format):
                    for text in {_as_before(entry.format, group), *(each.text for each in group)}:
                        index[text].append(key)
        return by_format[entry.format].get(entry.text, [])

    renamed: dict[str, str] = {}
    taken: set[str] = set()
    # The most exact go first, so that a coarse "0.1" cannot take the key that "0.13" needs.
    for key, group in sorted(
        gone.items(), key=lambda item: -max(len(each.text) for each in item[1])
    ):
        candidates = holding(group[0])
        while candidates and candidates[-1] in taken:
            candidates.pop()
        for candidate in reversed(candidates):
            if candidate not in taken and all(candidate in holding(each) for each in group[1:]):
                renamed[key] = candidate
                taken.add(candidate)
                break
    return renamed
