"""Reported results for a terminal, and for other programs."""

import math
from typing import Any


def as_json(plain: Any) -> Any:
    """Ordinary JSON: a table is a list of rows, and a NaN or an infinity is null."""
    match plain:
        case float() if not math.isfinite(plain):
            return None
        case list():
            return [as_json(each) for each in plain]
        case {"type": "estimate"}:
            return {part: as_json(plain[part]) for part in ("value", "low", "high")}
        case {"type": "date", "iso": iso}:
            return iso
        case {"type": "dict", "items": items}:
            return {str(key): as_json(each) for key, each in items}
        case {"type": "table"}:
            header, *rows = _grid(plain)
            return [dict(zip(header, as_json(row), strict=True)) for row in rows]
        case {"type": "figure"}:
            return {"figure": "svg"}
    return plain


def as_text(name: str, plain: Any) -> str:
    match plain:
        case {"type": "table"}:
            rows = [[_short(cell) for cell in row] for row in _grid(plain)]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
            return "\n    ".join([f"{name} =", *lines])
        case {"type": "dict", "items": items} if items:
            return "\n".join(as_text(f"{name}.{key}", each) for key, each in items)
    return f"{name} = {_short(plain)}"


def _grid(table: dict[str, Any]) -> list[list[Any]]:
    if not table["labelled"]:
        return [table["columns"], *table["rows"]]
    names = [
        name if name and name not in table["columns"] else f"index{level or ''}"
        for level, name in enumerate(table["index_names"])
    ]
    rows = zip(table["index"], table["rows"], strict=True)
    return [names + table["columns"], *(label + row for label, row in rows)]


def _short(plain: Any) -> str:
    match plain:
        case float():
            return f"{plain:.6g}"
        case list():
            return f"[{', '.join(map(_short, plain))}]"
        case {"type": "estimate", "value": value, "low": low, "high": high}:
            return f"{value:.6g} [{low:.6g}, {high:.6g}]"
        case {"type": "figure"}:
            return "(a figure)"
    return str(as_json(plain))
