"""Which datasets a chart reads, and which fields of each."""

from collections import defaultdict
from dataclasses import dataclass, field

from onrecord.runtime.converters.chart_data import strings
from onrecord.runtime.converters.vega import engine, expressions
from onrecord.runtime.converters.vega.engine import Spec
from onrecord.runtime.converters.vega.expressions import Path

GEOMETRY = ("type", "geometry", "coordinates", "geometries")
# These leave a row in view, but not the field that they read.
CONCEALING = ("joinaggregate", "window", "bin", "extent", "collect")
CLICKED = "(item().isVoronoi ? datum.datum : datum)"  # how Vega-Lite spells the row under a pointer


@dataclass
class Use:
    """What a chart reads of one dataset."""

    is_drawn: bool = False
    shown: set[Path] = field(default_factory=set)  # by a mark, a tooltip or a panel's title
    unshown: set[Path] = field(default_factory=set)  # for an order, a selection or a total
    steps: list[Spec] = field(default_factory=list)  # the transforms that the browser will do
    stores: set[str] = field(default_factory=set)  # of the selections that test its rows


def prune(spec: Spec) -> dict[str, Use]:
    """Drop the datasets that a chart does not read, and say how it reads each of the rest."""
    _drop_unread(spec)
    return _uses(spec)


def _drop_unread(spec: Spec) -> None:
    for group in engine.marks_in(spec):
        if "data" in group:
            group["data"] = _read(group["data"], group | {"data": []})
    spec["data"] = _read(spec["data"], spec | {"data": []})


def _read(datasets: list[Spec], reader: Spec) -> list[Spec]:
    """Those of some datasets that the reader needs, itself or through another."""
    wanted, signals, kept = expressions.datasets(reader), expressions.names(reader), list[Spec]()
    for dataset in reversed(datasets):
        gives = {step.get("signal") for step in dataset.get("transform", ())}
        if dataset["name"] in wanted or gives & signals or dataset["name"].endswith("_store"):
            kept.insert(0, dataset)
            wanted |= expressions.datasets(dataset | {"values": []})
            signals |= expressions.names(dataset.get("transform"))
    return kept


def _uses(spec: Spec) -> dict[str, Use]:
    origins, uses = engine.origins(spec), defaultdict[str, Use](Use)
    groups = [spec, *engine.marks_in(spec)]
    for mark in groups[1:]:
        source = mark.get("from", {})
        if (origin := origins.get(source.get("facet", source).get("data"))) is not None:
            uses[origin].is_drawn = True
            uses[origin].shown |= _shown_by(mark)
            uses[origin].stores |= expressions.datasets(mark.get("encode"))
    for group in groups:
        for dataset in group.get("data", ()):
            use = uses[origins.get(dataset["name"], "")]
            for step in dataset.get("transform", ()):
                use.steps.append(step)
                read = expressions.fields(step)
                (use.unshown if step["type"] in CONCEALING else use.shown).update(read)
                if step["type"] == "lookup":
                    # Without `values`, it joins whole rows, of which more is read later.
                    joined = expressions.fields(dataset["transform"]) | use.shown
                    joined = {
                        path[1:] for path in joined if path[1:] and path[0] in step.get("as", ())
                    }
                    uses[origins.get(step["from"], "")].unshown |= read | joined
                elif step["type"] == "pivot":
                    use.unshown.add(expressions.path_of(step["value"]))
                elif step["type"] == "geojson" and not read:
                    use.shown |= {(key,) for key in GEOMETRY}
        for scale in group.get("scales", ()):
            for domain in expressions.objects(scale):
                if domain is scale.get("range") and "data" in domain:  # colours that are data
                    uses[origins[domain["data"]]].shown |= expressions.fields(domain)
                elif isinstance(domain.get("data"), str):
                    order = scale["domain"].get("sort") if "fields" in scale["domain"] else None
                    uses[origins[domain["data"]]].unshown |= expressions.fields([domain, order])
    signals = [signal for group in groups for signal in group.get("signals", ())]
    for group in groups:
        texts = (
            text.replace(CLICKED, "datum") for text in expressions.within(group.get("signals"))
        )
        clicked = {path for text in texts for path in expressions.read_by(text)}
        for mark in engine.marks_in(group):
            if mark.get("interactive", True) and mark.get("from", {}).get("data") in origins:
                uses[origins[mark["from"]["data"]]].unshown |= clicked - {()}
    rows = {one["name"] for one in spec["data"] if "values" in one and "transform" in one}
    for name in rows:
        use = uses[name]
        use.stores |= expressions.datasets(use.steps)
        use.unshown |= {("_vgsid_",)}  # Vega's number for a row, by which it is selected
        for signal in signals:
            if signal["name"].replace("_tuple_fields", "_store") in use.stores:
                use.unshown |= expressions.fields(signal.get("value"))
    return {name: uses[name] for name in rows}


def _shown_by(mark: Spec) -> set[Path]:
    """What a mark reads of each row. The marks inside a group have rows of their own."""
    own = {key: mark.get(key) for key in ("from", "encode", "key", "title", "axes")}
    # An order such as "x" is by a mark's place, and reads no field of that name.
    own["sort"] = [{"field": text} for _, text in strings(mark.get("sort")) if "datum" in text]
    read = expressions.fields(own)
    for words in map(expressions.tokens, expressions.within(own)):  # a header's title
        pairs = zip(words, words[2:], strict=False)
        read |= {(expressions.unquoted(key),) for word, key in pairs if word == "parent"}
    for step in mark.get("transform", ()):
        if step["type"] == "geoshape":
            shape = expressions.path_of(step["field"]) if "field" in step else ()
            read |= {(*shape, key) for key in GEOMETRY}
            read |= {(*shape, "features", key) for key in GEOMETRY}
    return read
