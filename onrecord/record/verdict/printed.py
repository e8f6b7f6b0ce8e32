"""Comparing what a script printed, line by line."""

from collections import Counter, defaultdict

from onrecord.document.nodes import Printed, Value
from onrecord.record.verdict import numbers
from onrecord.record.verdict.model import Edits, Outcome

Pair = tuple[str | None, str | None]  # a line as it was and as it is, if it was and is


def lines_of(output: Printed) -> list[str]:
    """Its lines, whatever their spacing."""
    return [numbers.steady(line.text()) for line in output.all(Value)]


def compare(old: Printed, new: Printed, edits: Edits) -> Outcome:
    """Every old line must still be there, in order. The detail is a list of Pairs.

    A line is read with those above it, and a blank in a printed table is only its spacing. So
    only an author may put a line between others, or space them anew.
    """
    olds, news = lines_of(old), lines_of(new)
    old_nodes, new_nodes = old.all(Value), new.all(Value)
    places = _found_in_order(olds, news)
    if places is not None and not edits.are_the_authors:
        if len(olds) == len(news):
            olds, news = (_spaced_lines(output) for output in (old, new))
        places = places if news[: len(olds)] == olds else None
    if places is not None:
        kept = [(line, new_nodes[place]) for line, place in zip(old_nodes, places, strict=True)]
        came = sorted(set(range(len(news))) - set(places))
        added = [(None, new_nodes[place].text()) for place in came]
        return Outcome(True, detail=added, kept=kept, has_more=bool(added))
    detail: list[Pair] = []
    spots = []
    for was, now in _differing(olds, news):
        before = None if was is None else old_nodes[was].text()
        detail.append((before, None if now is None else new_nodes[now].text()))
        spots += [] if now is None else [(new_nodes[now], before or "")]
    is_certain = numbers_changed("\n".join(olds), "\n".join(news))
    return Outcome(False, is_certain or _a_label_changed_value(olds, news), detail, spots)


def _spaced_lines(output: Printed) -> list[str]:
    lines = ("".join(text.words for text in line.walk()) for line in output.all(Value))
    return [numbers.steady(line) for line in lines]


def _differing(olds: list[str], news: list[str]) -> list[tuple[int | None, int | None]]:
    """The places of the lines that went and came.

    One became another only if they have the same words, or it is the only one and in its place.
    """
    went, came = _only_in(olds, news), _only_in(news, olds)
    if not (went or came):  # they changed places
        first = {line: place for place, line in reversed(list(enumerate(news)))}
        return [(place, first[line]) for place, line in enumerate(olds) if line != news[place]]
    if len(went) == 1 and went == came:
        return [(went[0], came[0])]
    alike: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, (places, lines) in enumerate(((went, olds), (came, news))):
        for place in places:
            alike[_words(lines[place])][side].append(place)
    became = {
        was: now
        for before, after in alike.values()
        if len(before) == len(after) and (len(before) == 1 or before == after)
        for was, now in zip(before, after, strict=True)
    }
    taken = set(became.values())
    return [
        *((was, became.get(was)) for was in went),
        *((None, now) for now in came if now not in taken),
    ]


def _words(line: str) -> str:
    """A line without its numbers."""
    return " ".join(numbers.NUMERAL.sub("0", line).split())


def _a_label_changed_value(olds: list[str], news: list[str]) -> bool:
    """Whether the same words, printed as often as before, have other numbers."""
    alike: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, lines in enumerate((olds, news)):
        for line in lines:
            alike[_words(line)][side].append(line)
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
    shapes = list(map(_words, news))
    places, place = [], 0
    for line in olds:
        shape = _words(line)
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
