"""A note's values for other programs: what it shows, unrounded, and what its figures plot."""

import datetime
import json
from collections import Counter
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
    note, run = article.note, article.run
    values: dict[str, dict[str, object]] = {}
    known: set[tuple[str, str]] = set()
    times: Counter[str] = Counter()
    html = "".join(each.html for each in article.page[1:4])
    for each in tree.select(html, NAMED, finished="svg, math"):
        if key := each.attributes.get("data-key"):
            entry = _source(each) | {"shown": each.text() or each.attributes.get("data-rank")}
            # In a loop, one name stands for several values.
            if (seen := (key, str(_source(each)))) not in known:
                known.add(seen)
                times[key] += 1
                values[key + f" #{times[key]}" * (times[key] > 1)] = entry
    about: dict[str, object] = {
        "note": note.slug,
        "title": article.page.title.text,
        "onrecord": __version__,
    }
    about |= {"retracted": article.retraction.correction.date} if article.retraction else {}
    if run and article.has_script:
        about |= {
            "script": note.script,
            "code": run.code,
            "data": [
                {
                    "path": file.path,
                    "sha256": run.listed[file.path],
                    "credit": file.credit,
                    "license": file.license,
                }
                for file in note.data
            ],
            "unpublished_data": bool(run.unpublished),
            "packages": run.packages,
            "frozen": run.frozen or None,
        }
    lines = [f" {_encode(name)}: {_encode(value)},\n" for name, value in about.items()]
    rows = ",\n".join(f"  {_encode(key)}: {_encode(value)}" for key, value in values.items())
    return f'{{\n{"".join(lines)} "values": {{\n{rows}\n }}\n}}\n'


def plotted(marks: str) -> str:
    """A figure's values as CSV, to the precision drawn."""
    from onrecord.compose.document.tables import as_csv

    rows: list[list[object]] = []
    heading: list[object] = []
    for number, layer in enumerate((e for e in plot.decode(marks).layers if e.kind == "marks"), 1):
        titles = (e.title or name for e, name in zip(layer.axes, cycle("xyz")))
        if heading != (heading := ["panel", "layer", *titles]):
            rows.append(heading)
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
