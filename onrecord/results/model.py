"""What a result can be, and its JSON.

Numbers, text, booleans, None and lists are themselves. frozen.json stores this JSON, so a field
may be added with a default, but not renamed.
"""

import datetime
import json
from dataclasses import dataclass, field
from typing import Any

SCRIPT = "%"  # a name that no result can have
Label = str | int | float


class Estimate:
    """A point estimate and the two ends of its interval.

    It is not a tuple or a dataclass, which pandas would spread over three columns.
    """

    def __init__(self, value: float, low: float, high: float) -> None:
        if low > high:
            raise ValueError(f"Estimate(value, low, high) has low {low} above high {high}")
        self.value, self.low, self.high = float(value), float(low), float(high)

    def __repr__(self) -> str:
        return f"Estimate({self.value!r}, {self.low!r}, {self.high!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Estimate) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))


@dataclass(frozen=True)
class Dictionary:
    """A dict as a list of its items, since JSON would turn its keys into text."""

    items: list[tuple[Label, Any]]


@dataclass(frozen=True)
class TableResult:
    """A DataFrame, a Series or a fitted model's terms."""

    columns: list[str]
    rows: list[list[Any]]
    index: list[list[Label]]  # each row's labels
    index_names: list[str | None]
    labelled: bool  # the index names the rows, and does not just count them
    series: bool = False
    observations: int | None = None  # of a fitted model


@dataclass(frozen=True)
class FigureResult:
    """A chart, as it is drawn and by what it plots."""

    svg: str
    marks: str = ""  # what it plots, as onrecord.results.plot encodes it
    library: str = ""  # vega or plotly, which draws `spec` in the browser
    spec: str = ""
    is_image: bool = False  # it came ready drawn, so what it plots is not known


@dataclass(frozen=True)
class Fields:
    """A named tuple, a dataclass or the like. A loop or a position reads the first `counted`."""

    items: list[tuple[str, Any]]
    counted: int


@dataclass(frozen=True)
class Styled:
    """Tables that another library has laid out, as HTML that is safe to show."""

    html: str


@dataclass(frozen=True)
class Written:
    """Markdown, with any maths, that a cell displayed."""

    markdown: str


@dataclass(frozen=True)
class Refusal:
    """Output that cannot be shown."""

    cause: str


@dataclass(frozen=True)
class ScriptCell:
    """A named cell of a script, with what it showed."""

    name: str
    first: int  # line
    last: int
    outputs: list[Any] | None  # text, figures, Styled, Written or Refusal; None if not kept


@dataclass(frozen=True)
class Script:
    """The script as it ran. It is among the results, under the name SCRIPT."""

    source: str
    cells: list[ScriptCell]
    reported: list[list[Any]]  # each result's name, and the line that reported it
    variables: list[list[Any]]  # the name and value of each number, where `adopt` asked
    # For each figure that it saved under content/: its path from the root, and what it plots.
    pictures: list[list[str]] = field(default_factory=list)


KINDS: dict[str, type] = {
    "estimate": Estimate,
    "dict": Dictionary,
    "table": TableResult,
    "figure": FigureResult,
    "fields": Fields,
    "styled": Styled,
    "written": Written,
    "refusal": Refusal,
    "cell": ScriptCell,
    "script": Script,
}
NAMES = {kind: name for name, kind in KINDS.items()}


def encode(results: dict[str, Any]) -> str:
    """A script's results as JSON."""

    def fields(result: Any) -> dict[str, Any]:
        if isinstance(result, datetime.date):
            return {"type": "date", "iso": result.isoformat().removesuffix("T00:00:00")}
        return {"type": NAMES[type(result)], **vars(result)}

    return json.dumps(results, default=fields)


def decode(text: str) -> dict[str, Any]:
    """A script's results from their JSON."""
    return {name: _revived(value) for name, value in json.loads(text).items()}


def _revived(value: Any) -> Any:
    if isinstance(value, list):
        return [_revived(item) if isinstance(item, list | dict) else item for item in value]
    if not isinstance(value, dict):
        return value
    fields = {name: _revived(item) for name, item in value.items()}
    if (kind := fields.pop("type")) != "date":
        return KINDS[kind](**fields)
    has_time = "T" in fields["iso"]
    return (datetime.datetime if has_time else datetime.date).fromisoformat(fields["iso"])
