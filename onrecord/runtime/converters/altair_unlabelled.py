"""Putting numbers in place of the names that an Altair chart lays marks out by, but never prints.

Vega would give them away in each mark's tooltip and description.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from onrecord.runtime.converters.chart_data import HiddenRowsError, strings
from onrecord.runtime.converters.vega import expressions
from onrecord.runtime.converters.vega.engine import Spec

SILENT = ("detail", "key")
OFF = {"labels": False, "disable": True, "labelOpacity": 0, "labelFontSize": 0}
GROUPING = ("field", "fields", "groupby", "title")  # where a field's values do not matter


def number(spec: Spec) -> None:
    """Number the names in each such field, in their own order, or stop if that could show."""
    settings = [piece for piece in expressions.objects(spec | {"datasets": {}}) if "mark" in piece]
    if any(key == "content" and text == "data" for key, text in strings(settings)):
        return
    uses = Counter[tuple[str, str]]()
    for channel, encoded in _channels(spec):
        if isinstance(field := encoded.get("field"), str):
            uses[field, _role(channel, encoded, spec.get("config", {}))] += 1
    for field in sorted({field for field, _ in uses if not uses[field, "shown"]}):
        rows = [row for row in _rows(spec) if isinstance(row.get(field), str)]
        names = sorted({row[field] for row in rows}, key=lambda name: name.encode("utf-16-be"))
        if _is_named_elsewhere(spec, field, set(names)):
            if uses[field, "unlabelled"] and names:
                raise HiddenRowsError(
                    f"The chart hides the labels of '{field}'",
                    "Show them in a tooltip, or put numbers in their place",
                )
            continue
        codes = {name: f"#{at:0{len(str(len(names)))}}" for at, name in enumerate(names, 1)}
        for row in rows:
            row[field] = codes[row[field]]


def _channels(spec: Spec) -> Iterator[tuple[str, Spec]]:
    for view in expressions.objects(spec | {"datasets": {}}):
        if isinstance(encoding := view.get("encoding"), dict):
            for channel, given in encoding.items():
                for encoded in given if isinstance(given, list) else [given]:
                    yield from ((channel, one) for one in _with_conditions(encoded or {}))
        yield from (("facet", one) for one in expressions.objects(view.get("facet")))


def _with_conditions(encoded: Spec) -> list[Spec]:
    return [encoded, *expressions.objects(encoded.get("condition"))]


def _role(channel: str, encoded: Spec, config: Spec) -> str:
    """Whether a channel's values are "shown", "silent", or "unlabelled" along an axis."""
    if encoded.get("type") not in ("nominal", "ordinal") or encoded.keys() & {"timeUnit", "bin"}:
        return "shown"
    if channel in SILENT:
        return "silent"
    if channel not in ("x", "y"):
        return "shown"
    if (own := encoded.get("axis", {})) is None:
        return "unlabelled"
    axis = config.get("axis", {}) | config.get(f"axis{channel.upper()}", {}) | own
    return "unlabelled" if any(axis.get(key) == off for key, off in OFF.items()) else "shown"


def _rows(spec: Spec) -> Iterator[dict[str, Any]]:
    inline = (piece.get("values") for piece in expressions.objects(spec | {"datasets": {}}))
    for rows in (*spec.get("datasets", {}).values(), *inline):
        yield from (row for row in rows if isinstance(row, dict)) if isinstance(rows, list) else ()


def _is_named_elsewhere(spec: Spec, field: str, names: set[str]) -> bool:
    """Whether a test, an order, a join or a control reads a field's names."""
    whole_word = re.compile(rf"(?<!\w){re.escape(field)}(?!\w)")
    for piece in expressions.objects(spec | {"datasets": {}}):
        for key, value in piece.items():
            texts = value if isinstance(value, list) else [value]
            for text in (text for text in texts if isinstance(text, str)):
                is_read = key in ("lookup", "key", "fold", "pivot", "as") and text == field
                is_read |= "datum" in text and bool(whole_word.search(text))
                if is_read or (text in names and key not in (*GROUPING, "type")):
                    return True
    return False
