"""What a figure plots, whichever library drew it.

Its `parts` decide whether it has changed. The rest is for people: it gives its CSV and the wording
of a notice, and is no finer than what a reader can see.
"""

import json
import math
from bisect import bisect_left
from typing import NamedTuple

from onrecord.results import checksum

# A coordinate is None where the mark spans its panel, as a line at zero does.
Mark = tuple[float | None, ...]
FINEST = 200  # an axis has at least this many steps, and fewer than ten times as many


class Axis(NamedTuple):
    """One dimension of a panel, with the limits that are in view."""

    low: float
    high: float
    title: str = ""
    is_log: bool = False  # then its numbers are powers of ten
    categories: tuple[tuple[float, str], ...] = ()
    is_time: bool = False  # then its numbers are days since 1970

    @property
    def digits(self) -> int:
        """The decimal places to which its numbers are kept."""
        return -math.floor(math.log10((self.high - self.low or 1) / FINEST))

    def category(self, place: float) -> tuple[float, str]:
        """The category nearest to a place. Categories are in order along the axis, either way."""
        sign = 1 if self.categories[0][0] <= self.categories[-1][0] else -1
        after = bisect_left(self.categories, sign * place, key=lambda category: sign * category[0])
        around = self.categories[max(after - 1, 0) : after + 1]
        return min(around, key=lambda category: abs(category[0] - place))

    def rounded(self) -> Axis:
        """This axis with its limits rounded to its own digits."""
        return self._replace(low=round(self.low, self.digits), high=round(self.high, self.digits))


class Layer(NamedTuple):
    """Some marks that were drawn as one, such as a line or a set of bars."""

    panel: str
    label: str
    # "marks"; "name" for words that point at a mark; or for a CSV alone, "points" in three
    # dimensions and "values", which replace the corners, ends or pixels of the layer before.
    kind: str
    axes: tuple[Axis, ...]  # x, y, and perhaps colour
    marks: tuple[Mark, ...]
    is_cropped: bool = False  # the limits hide some of its marks, which are not kept


class Part(NamedTuple):
    """One thing that a figure was given to draw, such as a line, a title or a legend."""

    panel: str
    kind: str
    digest: str  # of all that must stay exactly the same
    checksums: tuple[str, ...] = ()  # of its floats
    # A hash for each look, such as "colour", that all its marks share, and so may be only style.
    looks: tuple[tuple[str, str], ...] = ()
    is_one_mark: bool = False
    named: str = ""  # a hash of what a legend calls it
    points: int = 0  # how many are in view, if it is made of points or bars
    words: tuple[str, ...] = ()  # that it shows, for a notice to quote


class Sheet(NamedTuple):
    """The values of one layer in one panel, for a figure's CSV."""

    panel: str
    label: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str | float | None, ...], ...]


class Plot(NamedTuple):
    """All that a figure tells its reader."""

    words: tuple[str, ...] = ()  # all but the labels along its axes
    layers: tuple[Layer, ...] = ()
    parts: tuple[Part, ...] = ()  # none in the first form of this JSON, and else at least one
    sheets: tuple[Sheet, ...] = ()  # of a chart that a browser draws, whose tooltips show as much

    def encode(self) -> str:
        """The plot as JSON, which a record stores."""
        fields = self if self.sheets else self[:-1]
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def of_file(data: bytes) -> str:
    """The JSON for a picture of which only the bytes are known, so that any change counts."""
    return Plot(parts=(Part("", "file", checksum.digest(data)),)).encode()


def decode(text: str) -> Plot:
    """A plot from its JSON, of either form."""
    words, layers, *rest = json.loads(text.strip() or "[[], []]")
    parts, sheets = (rest[at] if at < len(rest) else () for at in (0, 1))
    return Plot(
        tuple(words),
        tuple(_layer(Layer(*fields)) for fields in layers),
        tuple(_part(Part(*fields)) for fields in parts),
        tuple(
            Sheet(panel, label, tuple(columns), tuple(map(tuple, rows)))
            for panel, label, columns, rows in sheets
        ),
    )


def _part(loaded: Part) -> Part:
    """Restore a part that was loaded from JSON, with tuples where that has lists."""
    return loaded._replace(
        checksums=tuple(loaded.checksums),
        looks=tuple((name, look) for name, look in loaded.looks),
        words=tuple(loaded.words),
    )


def _layer(loaded: Layer) -> Layer:
    """Restore a layer that was loaded from JSON, with tuples where that has lists."""
    axes = (Axis(*fields) for fields in loaded.axes)
    return loaded._replace(
        axes=tuple(axis._replace(categories=tuple(map(tuple, axis.categories))) for axis in axes),  # type: ignore[arg-type]
        marks=tuple(map(tuple, loaded.marks)),
    )
