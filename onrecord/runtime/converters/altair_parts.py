"""The parts of an Altair chart, from the specification that the reader's browser gets."""

import json
import re
from collections.abc import Iterator
from typing import Any

from onrecord.results.plot import Part
from onrecord.runtime.converters import specification

VIEWS = ("layer", "concat", "hconcat", "vconcat", "spec")
STYLE = re.compile(
    rf"""\$schema | background | (autosize|padding)(\.\w+)?
    | (({"|".join(VIEWS)})\.)* (spacing | (width|height)(\.step)?)
    | config\.(font | background | padding | (concat|facet)\.spacing | view\.\w+)
    | (config|(({"|".join(VIEWS)})\.)*encoding\.\w+|facet(\.\w+)?)\.(axis\w*|legend|header)\.(
        grid\w* | domain\w* | tick\w* | orient | offset | direction
        | (label|title)(Font\w*|Color|Angle|Align|Baseline|Padding))
    | (config\.)?title\.(anchor | offset | color | font\w* | subtitle(Color|Font\w*))""",
    re.VERBOSE,
)
LOOKS = {
    "color": "colour",
    "fill": "colour",
    "stroke": "edge",
    "filled": "edge",
    "opacity": "alpha",
    "fillOpacity": "alpha",
    "size": "size",
    "strokeWidth": "width",
    "font": "font",
    "fontSize": "font size",
    "cornerRadius": "corners",
}
MARKERS = ("point", "circle", "square")
POINTS = {"point", "tick", "line", "bar"}
# Altair names selections and views by a count or a hash, which another chart or version changes.
MADE_UP = re.compile(r"(?<![A-Za-z0-9])(?:param|view)_[0-9a-f]+(?:_\d+)?(?![A-Za-z0-9])")


def of(spec: dict[str, Any], shown: list[str], marks: int) -> tuple[Part, ...]:
    """A chart's parts. `shown` has its titles, for a notice to quote, and it draws `marks`."""
    text = json.dumps({key: value for key, value in spec.items() if key != "datasets"})
    has_logs, rest = "log" in text, specification.without(json.loads(text), STYLE)
    parts, types = [], set()
    for view in _views(rest):
        mark = view["mark"] if isinstance(view["mark"], dict) else {"type": view["mark"]}
        view["mark"], looks = mark, specification.take_looks(mark, LOOKS)
        for channel, name in LOOKS.items():
            encoded = view.get("encoding", {}).get(channel)
            if isinstance(encoded, dict) and encoded.keys() == {"value"}:  # as from alt.value
                looks[name] += str(view["encoding"].pop(channel))
        if mark["type"] in MARKERS:
            looks["marker"], mark["type"] = mark["type"], "point"
        types.add(mark["type"])
        parts.append(specification.fingerprint(None, False).part("", mark["type"], looks))
    if title := rest.pop("title", None):
        title = title if isinstance(title, dict) else {"text": title}
        words = (title["text"],) if isinstance(title.get("text"), str) else ()
        parts.append(specification.fingerprint(title, False).part("", "title", words=words))
    made = specification.fingerprint(_renamed(rest), has_logs)
    parts.append(made.part("", "specification", words=tuple(shown)))
    for rows in spec["datasets"].values():
        points = len(rows) if types <= POINTS and len(rows) <= marks else 0
        parts.append(specification.fingerprint(rows, has_logs).part("", "data", points=points))
    return tuple(parts)


def _views(spec: Any) -> Iterator[dict[str, Any]]:
    """Each view that has a mark of its own."""
    for view in spec if isinstance(spec, list) else [spec]:
        if "mark" in view:
            yield view
        for key in VIEWS:
            yield from _views(view.get(key, []))


def _renamed(spec: dict[str, Any]) -> Any:
    """A specification in which the names that Altair made up are numbered as they come."""
    text, numbers = json.dumps(spec, sort_keys=True), dict[str, int]()
    declared = set(re.findall(r'"name": "(\w+)"', text))

    def rename(match: re.Match[str]) -> str:
        name = match[0]
        return f"name {numbers.setdefault(name, len(numbers))}" if name in declared else name

    return json.loads(MADE_UP.sub(rename, text))
