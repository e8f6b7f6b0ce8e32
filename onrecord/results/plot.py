"""What a figure plots, to the precision of its drawing, and whichever library drew it."""

import json
import math
from typing import Any, NamedTuple

# A coordinate is None where the mark spans its panel, as a line at zero does.
Mark = tuple[float | None, ...]
FINEST = 200  # an axis has at least this many steps, and fewer than ten times as many


class Axis(NamedTuple):
    low: float
    high: float
    title: str = ""
    is_log: bool = False  # then its numbers are powers of ten
    categories: tuple[tuple[float, str], ...] = ()
    is_time: bool = False  # then its numbers are days since 1970

    @property
    def digits(self) -> int:
        return -math.floor(math.log10((self.high - self.low or 1) / FINEST))


class Layer(NamedTuple):
    panel: str
    label: str
    kind: str  # "name" for words that point at a mark, and else "marks"
    axes: tuple[Axis, ...]  # x, y, and perhaps colour
    marks: tuple[Mark, ...]
    is_cropped: bool = False  # the limits hide some of its marks, which are not kept


class Plot(NamedTuple):
    words: tuple[str, ...] = ()  # all but the numbers along its axes
    layers: tuple[Layer, ...] = ()

    def encode(self) -> str:
        return json.dumps(self, ensure_ascii=False, separators=(",", ":"))


def decode(text: str) -> Plot:
    """A plot from its JSON."""

    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    words, layers = json.loads(text or "[[], []]")
    return Plot(
        tuple(words),
        tuple(
            Layer(
                panel,
                label,
                kind,
                tuple(Axis(*frozen(each)) for each in axes),
                tuple(map(tuple, marks)),
                is_cropped,
            )
            for panel, label, kind, axes, marks, is_cropped in layers
        ),
    )
