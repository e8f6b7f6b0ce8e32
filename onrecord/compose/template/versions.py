"""One version of another note as a page reads it: the values and the cells that it showed."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from onrecord.compose.numbers import formats
from onrecord.compose.template.values import AsShown, Estimate
from onrecord.document import grid, nodes

Path = tuple[str, ...]  # to a value, from the name of its result
Showing = tuple[str, str]  # a value's text, and its format
NUMERAL = re.compile(r"[-−+]?\d+(?:,\d{3})*(?:\.\d+)?%?")
ESTIMATE = re.compile(rf"({NUMERAL.pattern}) \[({NUMERAL.pattern}), ({NUMERAL.pattern})\]")
ENDS = ("value", "low", "high")


class _Fields(dict[str, Any]):
    """A result's fields, or a table's rows. A page spells their names, so all are text."""

    def __missing__(self, key: object) -> Any:
        if isinstance(key, tuple):
            return self[key[0]][key[1:]] if key[1:] else self[key[0]]
        if isinstance(key, str):
            raise KeyError(key)
        return self[str(key)]


class Version(Mapping[str, Any]):
    """What a version showed, by its results' names. `tell` hears of each that is read."""

    def __init__(self, document: nodes.Document, number: int, tell: Callable[[str], None]) -> None:
        self.number, self._tell = number, tell
        showings: dict[Path, list[Showing]] = defaultdict(list)
        for path, showing in (*_values(document), *_cells(document)):
            showings[path].append(showing)
        self._results: dict[str, Any] = _nested(showings)

    def __getitem__(self, name: str) -> Any:
        result = self._results[name]
        self._tell(f"v{self.number}/{name}")
        return result

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)


def _values(document: nodes.Document) -> Iterator[tuple[Path, Showing]]:
    """Those that have a name of their own, as one in a loop or one of a sum has not."""
    for node in document.all(nodes.Construct):
        beside = (inner for value in node.in_attributes for inner in (value, *value.find()))
        for value in (node, *beside):
            if isinstance(value, nodes.Value) and not value.loop:
                path = _path(value.name)
                if path and path[0] in value.sources:
                    yield path, (value.text(), value.format if value.is_number else "text")


def _cells(document: nodes.Document) -> Iterator[tuple[Path, Showing]]:
    """Each cell of a computed table, under its row's labels and its column's name."""
    for frame in document.all(nodes.Captioned):
        tables, path = frame.all(nodes.Table), _path(frame.name)
        if not (path and tables and path[0] in frame.sources) or frame.loop:
            continue
        cells = grid.of(tables[0])
        heads = [place.cell for place in cells.head[-1].places] if cells.head else []
        rows: dict[Path, list[list[grid.Place]]] = defaultdict(list)
        for line in cells.body:
            labels = [place.text for place in line.places if place.is_header] or [
                line.places[0].text
            ]
            rows[tuple(labels)].append(line.places)
        for row, (places, *twins) in rows.items():
            for head, words, place in zip(heads, cells.headings, places, strict=False):
                if twins or place.is_header or not head:
                    continue
                column = head.source or " ".join(words)
                below = (
                    (*path, *row)
                    if column == "value" and len(places) == len(row) + 1
                    else (*path, *row, column)
                )
                if estimate := ESTIMATE.fullmatch(place.text):
                    ends = zip(ENDS, estimate.groups(), strict=True)
                    yield from (((*below, end), (text, head.format)) for end, text in ends)
                else:
                    yield below, (place.text, head.format)


def _path(name: str) -> Path:
    """The steps of a name such as `rates["llama"].low`, or none if it is more than steps."""

    def steps(node: ast.expr) -> list[object]:
        match node:
            case ast.Name():
                return [node.id]
            case ast.Attribute():
                return [*steps(node.value), node.attr]
            case ast.Subscript():
                key = ast.literal_eval(node.slice)
                return [*steps(node.value), *(key if isinstance(key, list | tuple) else [key])]
        raise ValueError(name)

    with suppress(SyntaxError, ValueError):
        return tuple(map(str, steps(ast.parse(name, mode="eval").body)))
    return ()


def _nested(showings: dict[Path, list[Showing]]) -> Any:
    if list(showings) == [()]:
        return _read(showings[()])
    below: dict[str, dict[Path, list[Showing]]] = defaultdict(dict)
    for path in filter(None, showings):
        below[path[0]][path[1:]] = showings[path]
    fields = _Fields({name: _nested(inner) for name, inner in below.items()})
    is_estimate = fields.keys() == {*ENDS} and all(isinstance(fields[end], AsShown) for end in ENDS)
    return Estimate(*(fields[end] for end in ENDS)) if is_estimate else fields


def _read(showings: list[Showing]) -> AsShown | str:
    """A number from its finest showing, or else the text that stood for it."""
    numbers = [
        _number(*showing)
        for showing in showings
        if showing[1] != "text" and NUMERAL.fullmatch(showing[0])
    ]
    if not numbers:
        return showings[0][0]
    finest, *others = sorted(numbers, key=lambda number: number.doubt)
    for other in others:
        finest.texts |= {
            style: text for style, text in other.texts.items() if style not in finest.texts
        }
    return finest


def _number(text: str, spelled: str) -> AsShown:
    style = formats.parse(spelled or "auto")
    exact = Decimal(text.replace("−", "-").replace(",", "").removesuffix("%"))
    last = int(exact.as_tuple().exponent)
    if spelled and style.digits is None and exact and "." not in text:  # 41 stood for 41.0
        last = min(last, 0, exact.adjusted() - 2)
    shift = -2 if text.endswith("%") or style.unit == "points" else 0
    number = AsShown(exact.scaleb(shift))
    number.texts, number.doubt = {style: text}, 0.499 * 10.0 ** (last + shift)
    return number
