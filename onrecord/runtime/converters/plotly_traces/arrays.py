"""Reading the data in a trace's JSON."""

import math
from typing import Any

from onrecord.runtime.converters import specification

Trace = dict[str, Any]


def at(holder: Any, path: str) -> Any:
    """What a path such as "marker.color" leads to, or None."""
    for key in path.split("."):
        holder = holder.get(key) if isinstance(holder, dict) else None
    return holder


def listed(value: Any) -> list[Any] | None:
    """An array as a list, with None for what is missing. Anything else gives None."""
    if isinstance(value, dict) and "bdata" in value:
        return list(map(_plain, specification.unpacked(value)))
    if isinstance(value, list):
        return [
            listed(item) if isinstance(item, dict) and "bdata" in item else item for item in value
        ]
    return None


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    return value if math.isfinite(value) else None


def is_number(value: Any) -> bool:
    """Whether a value is a number, and not a truth value."""
    return type(value) in (int, float)


def axis_of(trace: Trace, side: str, layout: dict[str, Any]) -> dict[str, Any]:
    """The settings of a trace's x or y axis."""
    axis: dict[str, Any] = layout.get(f"{side}axis{trace.get(f'{side}axis', side)[1:]}", {})
    return axis
