"""What a figure plots, to the precision of its drawing, and whichever library drew it."""

import json
import math
from typing import NamedTuple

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

    def rounded(self) -> "Axis":
        """This axis with its limits rounded to its own digits."""
        return self._replace(low=round(self.low, self.digits), high=round(self.high, self.digits))


class Layer(NamedTuple):
    """Some marks that were drawn as one, such as a line or a set of bars."""

    panel: str
    label: str
    kind: str  # "name" for words that point at a mark, and else "marks"
    axes: tuple[Axis, ...]  # x, y, and perhaps colour
    marks: tuple[Mark, ...]
    is_cropped: bool = False  # the limits hide some of its marks, which are not kept


class Plot(NamedTuple):
    """All that a figure tells its reader."""

    words: tuple[str, ...] = ()  # all but the numbers along its axes
    layers: tuple[Layer, ...] = ()

    def encode(self) -> str:
        """The plot as JSON, which a record stores."""
        return json.dumps(self, ensure_ascii=False, separators=(",", ":"))


def decode(text: str) -> Plot:
    """A plot from its JSON."""
    words, layers = json.loads(text or "[[], []]")
    return Plot(tuple(words), tuple(_layer(Layer(*fields)) for fields in layers))


def _layer(loaded: Layer) -> Layer:
    """Restore a layer that was loaded from JSON, with tuples where that has lists."""
    axes = (Axis(*fields) for fields in loaded.axes)
    return loaded._replace(
        axes=tuple(axis._replace(categories=tuple(map(tuple, axis.categories))) for axis in axes),  # type: ignore[arg-type]
        marks=tuple(map(tuple, loaded.marks)),
    )
