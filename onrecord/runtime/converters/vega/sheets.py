"""The values that a chart's marks stand for, under the names that its reader sees, for its CSV."""

import datetime
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from onrecord.results.plot import Sheet
from onrecord.runtime.converters.vega import engine, expressions, facets
from onrecord.runtime.converters.vega.engine import Spec
from onrecord.runtime.converters.vega.expressions import Path
from onrecord.runtime.converters.vega.settling import WORKED_OUT

# Vega-Lite's names for the parts of a box or an error bar, which an axis' title would misname.
SUMMARY = re.compile(r"(lower|upper|mid|center)_")
UNPLOTTED = ("tooltip", "description", "url", "href", "defined")
EPOCH = datetime.datetime(1970, 1, 1)


class Column(NamedTuple):
    """One column of a layer's values."""

    name: str
    reading: str  # the expression for its value
    is_time: bool = False


class _Layer(NamedTuple):
    mark: Spec
    panel: str
    keys: list[Path]  # the fields whose values name its panel
    groups: list[Spec]  # that it is in, from the innermost


def of(spec: Spec) -> tuple[Sheet, ...]:
    """A sheet for each layer in each panel, with the rows that any control would bring in."""
    origins, datasets = engine.origins(spec), {one["name"]: one for one in spec["data"]}
    found, copies = [], list[Spec]()
    layers = list(_layers(spec, "", [], [spec]))
    known = {path: column for layer in layers for path, column in _named_in(layer.mark).items()}
    for layer in layers:
        dataset = datasets[origins[layer.mark["from"]["data"]]]
        steps = [step for step in dataset.get("transform", ()) if step["type"] != "filter"]
        if not (columns := _columns(layer, dataset, known)):
            continue
        readings = [*map(_reading, layer.keys), *(column.reading for column in columns)]
        row = {"type": "formula", "expr": f"[{', '.join(readings)}]", "as": "sheet row"}
        name = f"sheet {len(copies)}"
        unfiltered = map(engine.without_signal, steps)
        source = {key: dataset[key] for key in ("values", "source", "format") if key in dataset}
        copies.append({"name": name, **source, "transform": [*unfiltered, row]})
        found.append((layer, columns, f"pluck(data('{name}'), 'sheet row')"))
    tables = engine.evaluate(spec | {"data": [*spec["data"], *copies]}, [one[2] for one in found])
    sheets: dict[tuple[Any, ...], Sheet] = {}
    for (layer, columns, _), table in zip(found, tables, strict=True):
        panels: dict[str, list[tuple[Any, ...]]] = {}
        for values in table:
            named = (layer.panel, *(str(value) for value in values[: len(layer.keys)]))
            cells = map(_cell, values[len(layer.keys) :], columns, strict=True)
            panels.setdefault(", ".join(filter(None, named)), []).append(tuple(cells))
        for panel, rows in panels.items():
            names = tuple(column.name for column in columns)
            # The points on a line, or the parts of a box, say the same again.
            sheets.setdefault((panel, names, *rows), Sheet(panel, "", names, tuple(rows)))
    return tuple(sheets.values())


def _layers(group: Spec, panel: str, keys: list[Path], groups: list[Spec]) -> Iterator[_Layer]:
    views = [mark for mark in group.get("marks", ()) if mark.get("name", "").endswith("_group")]
    for mark in group.get("marks", ()):
        name = mark.get("name", "")
        if mark["type"] != "group":
            if "data" in mark.get("from", {}) and not name.endswith("voronoi"):
                yield _Layer(mark, panel, keys, groups)
            continue
        inner, more = panel, []
        if name.endswith("cell"):
            more = list(map(expressions.path_of, facets.keys_of(mark["from"]["facet"])))
        elif mark in views:
            title = _words(mark.get("title", {}).get("text"))
            inner = ", ".join(filter(None, (panel, title or str(views.index(mark) + 1))))
        yield from _layers(mark, inner, keys + more, [mark, *groups])


def _named_in(mark: Spec) -> dict[Path, Column]:
    encoding = mark.get("encode", {}).get("update", {})
    return dict(_said(encoding.get("tooltip"))) | dict(_said(encoding.get("description")))


def _columns(layer: _Layer, dataset: Spec, known: dict[Path, Column]) -> list[Column]:
    """A layer's columns, with x and y first. `known` has what other layers call their fields."""
    encoding, said = layer.mark.get("encode", {}).get("update", {}), _named_in(layer.mark)
    placed: dict[str, list[Path]] = {}
    for channel, rules in sorted(
        encoding.items(), key=lambda item: "yx".find(item[0][0]), reverse=True
    ):
        for rule in expressions.objects([] if channel in UNPLOTTED else rules):
            read = expressions.fields({key: rule.get(key) for key in ("field", "signal")})
            for path in sorted(read - {()}):
                on_scale = placed.setdefault(rule.get("scale", ""), [])
                if (own := _unstacked(path, said)) not in on_scale and _is_data(own, layer):
                    on_scale.append(own)
    columns: dict[Path, Column] = {}
    for scale, paths in placed.items():
        title, is_time, unit = _guide(scale, layer.groups)
        for path in paths:
            column = (known | said).get(path, Column(".".join(path), _reading(path), is_time))
            if unit:  # as for a month, whose year is made up
                column = Column(column.name, f"utcFormat({_reading(path)}, {unit})")
            is_named = title and len(paths) == 1 and not SUMMARY.match(path[0])
            columns.setdefault(path, column._replace(name=title) if is_named else column)
    taken = {column.name for column in columns.values()}
    columns |= {
        path: one for path, one in said.items() if not (path in columns or one.name in taken)
    }
    for path in sorted(_chosen_by(layer, dataset) - set(layer.keys)):
        columns.setdefault(path, Column(".".join(path), _reading(path)))
    return list(columns.values())


def _is_data(path: Path, layer: _Layer) -> bool:
    """Whether a field is a value, and not a place on the drawing that a projection gave."""
    is_projected = re.fullmatch(r"(\w+_)?[xy]2?", path[0]) and layer.groups[-1].get("projections")
    return not (path[0].startswith(WORKED_OUT) or is_projected)


def _chosen_by(layer: _Layer, dataset: Spec) -> set[Path]:
    """The fields by which a control picks a layer's rows."""
    filters = [step for step in dataset.get("transform", ()) if step["type"] == "filter"]
    stores = expressions.datasets(filters)
    read = expressions.fields(filters)
    for group in (layer.groups[-1], *engine.marks_in(layer.groups[-1])):
        for signal in group.get("signals", ()):
            if signal["name"].replace("_tuple_fields", "_store") in stores:
                read |= expressions.fields(signal.get("value"))
    rows = dataset.get("values", [])[:1]
    return {path for path in read if path and any(path[0] in row for row in rows)}


def _unstacked(path: Path, said: dict[Path, Column]) -> Path:
    """The field that a stacked bar's two ends were made from, or else the field itself."""
    own = (re.sub(r"_(start|end|mid)$", "", path[0]),)
    return own if path not in said and own in said else path


def _said(rules: Any) -> Iterator[tuple[Path, Column]]:
    """The fields in a mark's description or tooltip, by the names that are given them there."""
    for expression in expressions.within(rules):
        words, depth, parts = expressions.tokens(expression), 0, list[tuple[str, list[str]]]()
        for word, after in zip(words, [*words[1:], ""], strict=True):
            depth += (word in ("(", "[")) - (word in (")", "]"))
            is_key = after == ":" if words[0] == "{" else word[-3:-1] == ": "
            if not depth and is_key and expressions.is_quoted(word):
                name = expressions.unquoted(word).removeprefix("; ").removesuffix(": ")
                parts.append((name, []))
            elif parts:
                parts[-1][1].append(word)
        for name, rest in parts:
            reading = "".join(rest).strip("+:,}")
            paths = list(dict.fromkeys(path for path in expressions.read_by(reading) if path))
            if len(paths) == 1 and "timeUnitSpecifier" not in rest:
                yield paths[0], Column(name, _reading(paths[0]), "utcFormat" in rest)
            elif len(paths) == 2 and paths[1][0] == f"{paths[0][0]}_end" and "format" in rest:
                ends = (f"format({_reading(path)}, '')" for path in paths)
                yield paths[0], Column(name, " + ' – ' + ".join(ends))
            elif paths:  # a month, a weekday or a share, which only its wording makes plain
                yield paths[0], Column(name, reading)


def _guide(scale: str, groups: list[Spec]) -> tuple[str, bool, str]:
    """The title of a scale's axis or legend, whether it is of times, and its format for a unit."""
    everywhere = [*groups, *engine.marks_in(groups[-1])]
    guides = [
        guide
        for group in everywhere
        for guide in (*group.get("axes", ()), *group.get("legends", ()))
        if scale in (guide.get(key) for key in ("scale", "fill", "stroke", "size", "shape"))
    ]
    titles = (_words(guide.get("title")) for guide in guides)
    formats = expressions.within([guide.get("format") for guide in guides])
    unit = next((text for text in formats if text.startswith("timeUnitSpecifier")), "")
    kinds = (
        one.get("type")
        for group in groups
        for one in group.get("scales", ())
        if one["name"] == scale
    )
    return next(filter(None, titles), ""), next(kinds, "") == "utc", unit


def _words(title: Any) -> str:
    return " ".join(title) if isinstance(title, list) else title if isinstance(title, str) else ""


def _reading(path: Path) -> str:
    return "datum" + "".join(f"[{json.dumps(key)}]" for key in path)


def _cell(value: Any, column: Column) -> Any:
    if column.is_time and isinstance(value, int | float):
        time = EPOCH + datetime.timedelta(milliseconds=value)
        return time.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return float(f"{value:.12g}") if isinstance(value, float) else value
