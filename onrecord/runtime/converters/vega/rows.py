"""Getting a dataset's finished rows out of Vega, with only the fields that are wanted.

Lists, texts and numbers come out of Vega whole, and objects empty. So rows are read a level at a
time, and each object that is met is asked for its keys in the next round.
"""

import json
from collections.abc import Iterator
from typing import Any

from onrecord.runtime.converters.chart_data import strings
from onrecord.runtime.converters.vega import engine
from onrecord.runtime.converters.vega.engine import Spec
from onrecord.runtime.converters.vega.expressions import Path

ABSENT = "\ue000absent"
OF_A_MAP = ("type", "geometry", "coordinates", "geometries", "properties", "id")
DEEPEST = 12
Place = tuple[str | int, ...]


def read(spec: Spec, wanted: dict[str, set[Path]]) -> dict[str, list[Any]]:
    """The rows of each dataset that is `wanted`, with what its paths lead to."""
    keys = [*_keys([one.get("values") for one in spec["data"]]), *OF_A_MAP]
    keys += [text for key, text in strings(_steps(spec)) if key in ("as", "values")]
    keys = list(dict.fromkeys(keys))
    rows: dict[str, list[Any]] = {}
    asking = {name: _inside((), {}, paths, keys) for name, paths in wanted.items()}
    for _ in range(DEEPEST):
        answers = _ask(spec, asking)
        for name, table in zip(list(asking), answers, strict=True):
            found = rows.setdefault(name, [{} for _ in table])
            holders: dict[Place, Any] = {}
            for row, values in zip(found, table, strict=True):
                for place, value in zip(asking[name], values, strict=True):
                    if value != ABSENT and (holder := _put(row, place, value)) is not None:
                        holders[place] = max(holders.get(place, holder), holder, key=len)
            asking[name] = [
                inner
                for place, holder in holders.items()
                for inner in _inside(place, holder, wanted[name], keys)
            ]
        if not (asking := {name: places for name, places in asking.items() if places}):
            break
    return rows


def _steps(spec: Spec) -> list[Any]:
    return [dataset.get("transform") for dataset in spec["data"]]


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
    for inner in (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    ):
        if isinstance(inner, dict | list):
            yield from _keys(inner)


def _inside(place: Place, holder: Any, paths: set[Path], keys: list[str]) -> list[Place]:
    """The places to ask for next, in an object or in a list of objects."""
    if isinstance(holder, list):
        return [(*place, number) for number in range(len(holder))]
    here = tuple(step for step in place if isinstance(step, str))
    named = {
        tuple(step for at, step in enumerate(path) if not at or not step.isdigit())
        for path in paths
    }
    if any(path == here[: len(path)] for path in named):
        return [(*place, key) for key in keys]
    below = {path[len(here)] for path in named if path[: len(here)] == here}
    return [(*place, key) for key in sorted(below)]


def _ask(spec: Spec, asking: dict[str, list[Place]]) -> list[list[Any]]:
    copies = [
        {
            "name": f"{name} read",
            "source": name,
            "transform": [
                {"type": "formula", "expr": f"[{', '.join(map(_reading, places))}]", "as": ABSENT}
            ],
        }
        for name, places in asking.items()
    ]
    asked = [f"pluck(data({json.dumps(copy['name'])}), '{ABSENT}')" for copy in copies]
    return engine.evaluate(spec | {"data": [*spec["data"], *copies]}, asked)


def _reading(place: Place) -> str:
    value, checks = "datum", []
    for step in place:
        checks.append(f"isObject({value})")
        value += f"[{json.dumps(step)}]"
    checks += [f"isDefined({value})", f"{value} === {value}"]  # JSON has no NaN
    return f"{' && '.join(checks)} ? (isDate({value}) ? time({value}) : {value}) : '{ABSENT}'"


def _put(row: Any, place: Place, value: Any) -> Any:
    """Set a value in a row. If it has more to be read, give the empty holder that was set."""
    for step in place[:-1]:
        row = row[step]
    is_nested = isinstance(value, list) and any(isinstance(item, dict) for item in value)
    holder: Any = {} if isinstance(value, dict) else [None] * len(value) if is_nested else None
    row[place[-1]] = value if holder is None else holder
    return holder
