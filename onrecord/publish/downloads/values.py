"""A note's values for other programs: what it shows, unrounded, and what its figures plot."""

import datetime
import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle

from onrecord import __version__
from onrecord.publish.model import Article
from onrecord.results import plot
from onrecord.support import tree

NAMED = "data[data-key], span[data-key]"
_encode = json.JSONEncoder(ensure_ascii=False).encode


def _source(element: tree.Element) -> dict[str, object]:
    attributes = element.attributes
    if element.has_class("quoted"):
        return {"quoted_from": attributes["title"].removeprefix("Quoted from ")}
    if "value" in attributes:
        return {"value": json.loads(attributes["value"])}
    return {"value": attributes["data-key"].startswith("claim ") or element.text()}


def results(article: Article) -> str:
    """Only what the page shows: a script may report more than its author means to publish."""
    lines = [f" {_encode(name)}: {_encode(value)},\n" for name, value in _about(article).items()]
    values = _values("".join(each.html for each in article.page.parts))
    rows = ",\n".join(f"  {_encode(key)}: {_encode(value)}" for key, value in values.items())
    return f'{{\n{"".join(lines)} "values": {{\n{rows}\n }}\n}}\n'


def _values(html: str) -> dict[str, dict[str, object]]:
    values = {}
    sources: dict[str, set[str]] = defaultdict(set)  # in a loop, one name stands for several
    for each in tree.select(html, NAMED, finished="svg, math"):
        key, source = each.attributes["data-key"], _source(each)
        if key and str(source) not in sources[key]:
            sources[key].add(str(source))
            name = key if len(sources[key]) == 1 else f"{key} #{len(sources[key])}"
            values[name] = source | {"shown": each.text() or each.attributes.get("data-rank")}
    return values


def _about(article: Article) -> dict[str, object]:
    note, run = article.note, article.run
    about: dict[str, object] = {"note": note.slug, "title": article.page.title.text}
    about["onrecord"] = __version__
    if article.retraction:
        about["retracted"] = article.retraction.correction.date
    if not (run and article.has_script):
        return about
    data = [
        {
            "path": file.path,
            "sha256": run.listed[file.path],
            "credit": file.credit,
            "license": file.license,
        }
        for file in note.data
    ]
    return about | {
        "script": note.script,
        "code": run.code,
        "data": data,
        "unpublished_data": bool(run.unpublished),
        "packages": run.packages,
        "frozen": run.frozen or None,
    }


def plotted(marks: str) -> str:
    """A figure's values as CSV, to the precision drawn."""
    from onrecord.compose.passes.tables import as_csv

    rows: list[Sequence[object]] = []
    heading: list[str] = []
    layers = (each for each in plot.decode(marks).layers if each.kind == "marks")
    for number, layer in enumerate(layers, 1):
        titles = (axis.title or name for axis, name in zip(layer.axes, cycle("xyz")))
        if (wanted := ["panel", "layer", *titles]) != heading:
            rows.append(heading := wanted)
        name = layer.label or number
        rows += [[layer.panel, name, *map(_read_off, layer.axes, each)] for each in layer.marks]
    return as_csv(rows)


def _read_off(axis: plot.Axis, place: float | None) -> object:
    if place is None:
        return None
    if axis.is_time:
        time = datetime.datetime(1970, 1, 1) + datetime.timedelta(seconds=round(place * 86400))
        return time.isoformat(" ").removesuffix(" 00:00:00")
    named = (label for at, label in axis.categories if abs(at - place) < 0.5)
    return next(named, float(f"{10**place:.3g}") if axis.is_log else place)
