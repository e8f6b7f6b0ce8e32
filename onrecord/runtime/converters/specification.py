"""The parts of a chart that a browser draws: all its JSON, but for the keys that are only style."""

import base64
import re
from collections import defaultdict
from typing import Any

import numpy as np

from onrecord.runtime.converters.fingerprint import Fingerprint, as_look, floats

# How many zeros end a time depends on the versions of pandas and NumPy.
TIME = re.compile(r"(\d{4}-\d\d-\d\d)(?:T00:00:00(?:\.0+)?|(T[\d:]{8})(?:\.0+|(\.\d+?)0*))")
RELATIVE_SPAN = 0.01  # of logarithms. A tooltip shows more digits than a drawing does.


def without(spec: Any, style: re.Pattern[str], path: str = "") -> Any:
    """Copy some JSON without the single values whose paths, such as "axis.grid", match `style`.

    A list is kept even so, since it may have a value for each mark.
    """
    if isinstance(spec, list):
        return [
            without(item, style, path) if isinstance(item, dict | list) else item for item in spec
        ]
    if not isinstance(spec, dict):
        return spec
    kept = {}
    for key, value in spec.items():
        inner = f"{path}.{key}" if path else key
        if isinstance(value, dict | list):
            rest = without(value, style, inner)
            # An empty object can switch something on, but one that held only style says nothing.
            if rest != {} or value == {}:
                kept[key] = rest
        elif not style.fullmatch(inner):
            kept[key] = value
    return kept


def take_looks(spec: dict[str, Any], names: dict[str, str]) -> dict[str, str]:
    """Remove the looks that all of a layer's marks share, and give them.

    `names` has the name of each look by its path.
    """
    looks = dict.fromkeys(names.values(), "")
    for path, name in names.items():
        *parents, key = path.split(".")
        holders = [spec]
        for parent in parents:
            holders.append(holders[-1].get(parent, {}))
        if isinstance(holders[-1].get(key), str | int | float):
            look = holders[-1].pop(key)
            looks[name] += f"{path} {look if isinstance(look, str) else as_look(look)} "
        for holder, parent in reversed(list(zip(holders, parents, strict=False))):
            if holder.get(parent) == {}:
                del holder[parent]
    return looks


def fingerprint(spec: Any, has_logs: bool) -> Fingerprint:
    """Take in some JSON. If the chart `has_logs`, even the smallest numbers may show."""
    made, columns = Fingerprint(), defaultdict[tuple[str, ...], list[Any]](list)
    made.facts(_outline(spec, (), columns))
    for path in sorted(columns):
        values = floats(columns[path])
        made.numbers(values)
        size = np.abs(values[np.isfinite(values)]).max(initial=0) or 1
        with np.errstate(all="ignore"):
            least = size * (1e-300 if has_logs else 1e-3)
            made.numbers(np.arcsinh(values / least), RELATIVE_SPAN)
            if (np.abs(values - values.round()) < 1e-9).all():  # counts have no rounding to allow
                made.facts((values.round() + 0.0).tolist())
    return made


def _outline(spec: Any, path: tuple[str, ...], columns: dict[tuple[str, ...], list[Any]]) -> Any:
    """Some JSON with 0 for each number. The numbers go to `columns`, by their paths."""
    if isinstance(spec, dict) and {"bdata", "dtype"} <= spec.keys():
        spec = unpacked(spec)
    if isinstance(spec, dict):
        return {key: _outline(spec[key], (*path, key), columns) for key in sorted(spec)}
    if isinstance(spec, list):
        return [_outline(item, path, columns) for item in spec]
    if isinstance(spec, str):
        time = TIME.fullmatch(spec)
        return "".join(time.groups("")) if time else spec
    if spec is None or isinstance(spec, bool):
        return spec
    if spec != spec:
        return None
    columns[path].append(spec)
    return 0


def unpacked(packed: dict[str, str]) -> Any:
    """The list for an array that Plotly, from version 6, has written in base 64."""
    values = np.frombuffer(base64.b64decode(packed["bdata"]), "<" + packed["dtype"].rstrip("c"))
    return values.reshape([int(size) for size in packed.get("shape", "-1").split(",")]).tolist()
