"""Refusing a chart that would have its reader's browser ask another host for something."""

import re
from collections.abc import Iterator
from typing import Any

from onrecord.runtime.converters.chart_data import ELSEWHERE, strings
from onrecord.runtime.converters.vega import engine, expressions
from onrecord.runtime.converters.vega.engine import Spec

IN_A_STYLE = re.compile(r"""(url|image-set)\(\s*['"]?(https?:|//)""", re.IGNORECASE)
NO_IMAGES = (
    "The chart would load an image from another address. "
    "Put each picture in the DataFrame itself, as a data: address."
)


def check_data(spec: Spec) -> None:
    """Stop if a chart fetches rows. This comes before anything of it is run."""
    groups = (spec, *engine.marks_in(spec))
    if any("url" in dataset for group in groups for dataset in group.get("data", ())):
        raise ValueError(ELSEWHERE.format("data"))


def check_images(spec: Spec) -> None:
    """Stop unless each picture of a settled chart, in a mark or a tooltip, is in the chart."""
    if any(IN_A_STYLE.search(text) for _, text in strings(spec)):
        raise ValueError(NO_IMAGES)
    for settings in expressions.objects(spec.get("config")):
        if not str(settings.get("url", "data:")).startswith("data:") or "image" in str(
            settings.get("tooltip")
        ):
            raise ValueError(NO_IMAGES)
    origins = engine.origins(spec)
    datasets = {dataset["name"]: dataset for dataset in spec["data"]}
    for mark in engine.marks_in(spec):
        dataset = datasets.get(origins.get(mark.get("from", {}).get("data"), ""), {})
        for encoding in mark.get("encode", {}).values():
            addresses = [
                *(_addresses(encoding.get("url", []), dataset) if mark["type"] == "image" else ()),
                *_in_tooltips(encoding.get("tooltip", []), dataset),
            ]
            if not all(one is None or str(one).startswith("data:") for one in addresses):
                raise ValueError(NO_IMAGES)


def _addresses(rules: Any, dataset: Spec) -> Iterator[Any]:
    for rule in rules if isinstance(rules, list) else [rules]:
        words = expressions.tokens(rule.get("signal", ""))
        if "scale" in rule:
            yield "unknown"
        elif "value" in rule:
            yield rule["value"]
        elif "field" in rule:
            yield from _column(dataset, expressions.path_of(rule["field"]))
        elif len(words) == 4 and words[:2] == ["datum", "["]:
            yield from _column(dataset, (expressions.unquoted(words[2]),))
        else:
            yield "unknown"


def _in_tooltips(rules: Any, dataset: Spec) -> Iterator[Any]:
    """A tooltip shows as a picture whatever it has under the name "image"."""
    yield from (text for key, text in strings(rules) if key == "image")
    for words in map(expressions.tokens, expressions.within(rules)):
        for at, word in enumerate(words):
            if word.strip("\"'") == "image" and words[at + 1 : at + 2] == [":"]:
                read = expressions.read_by(" ".join(words[at:]))
                yield from _column(dataset, read[0]) if read else ["unknown"]
    for path in expressions.fields(rules):
        for value in _column(dataset, path):
            yield from (text for key, text in strings(value) if key == "image")


def _column(dataset: Spec, path: expressions.Path) -> Iterator[Any]:
    """A field's values, or "unknown" if the browser is to work them out."""
    made_later = {text for key, text in strings(dataset.get("transform")) if key == "as"}
    if made_later & set(path[:1]):
        yield "unknown"
    for value in dataset.get("values", ()):
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        yield value
