"""Comparing what a script printed, line by line."""

from collections import Counter, defaultdict

from onrecord.document.nodes import Printed, Value
from onrecord.record.verdict import numbers
from onrecord.record.verdict.model import Outcome


def lines_of(output: Printed) -> list[str]:
    """Its lines, whatever their spacing."""
    return [numbers.steady(line.text()) for line in output.all(Value)]


def compare(old: Printed, new: Printed) -> Outcome:
    """Every old line must still be there, in order. The detail is the lines that went and came."""
    olds, news = lines_of(old), lines_of(new)
    old_nodes, new_nodes = old.all(Value), new.all(Value)
    if (places := _found_in_order(olds, news)) is not None:
        kept = [(line, new_nodes[place]) for line, place in zip(old_nodes, places, strict=True)]
        return Outcome(True, kept=kept, has_more=len(news) > len(olds))
    went, came = _only_in(olds, news), _only_in(news, olds)
    if not went and len(olds) == len(news):  # they changed places
        went = came = [place for place, line in enumerate(olds) if line != news[place]]
    before, after = (
        [old_nodes[place].text() for place in went],
        [new_nodes[place].text() for place in came],
    )
    was = before if len(before) == len(after) else [""] * len(after)
    spots = [(new_nodes[place], text) for place, text in zip(came, was, strict=True)]
    is_certain = numbers_changed("\n".join(olds), "\n".join(news)) or _a_label_changed_value(
        olds, news
    )
    return Outcome(False, is_certain, (before, after), spots)


def _a_label_changed_value(olds: list[str], news: list[str]) -> bool:
    """Whether the same words, printed as often as before, have other numbers."""
    alike: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, lines in enumerate((olds, news)):
        for line in lines:
            alike[numbers.NUMERAL.sub("0", line)][side].append(line)
    pairs = (
        pair
        for was, now in alike.values()
        if len(was) == len(now)
        for pair in zip(was, now, strict=True)
    )
    return not all(numbers.may_be_restyled(*pair) for pair in pairs)


def numbers_changed(old: str, new: str) -> bool:
    """Whether some text has lost a number and gained another, as a reworded label has not."""
    olds, news = (
        Counter(map(numbers.value_of, numbers.NUMERAL.findall(text))) for text in (old, new)
    )
    return bool(olds - news and news - olds) and not numbers.may_be_restyled(old, new)


def _found_in_order(olds: list[str], news: list[str]) -> list[int] | None:
    """Where each old line is. None may be passed over that has its words, but other numbers."""
    shapes = [numbers.NUMERAL.sub("0", line) for line in news]
    places, place = [], 0
    for line in olds:
        shape = numbers.NUMERAL.sub("0", line)
        while place < len(news) and shapes[place] != shape:
            place += 1
        if news[place : place + 1] != [line]:
            return None
        places.append(place)
        place += 1
    return places


def _only_in(lines: list[str], others: list[str]) -> list[int]:
    """The places of the lines for which the others have no twin."""
    spare, places = Counter(others), []
    for place, line in enumerate(lines):
        spare[line] -= 1
        if spare[line] < 0:
            places.append(place)
    return places
