"""The site's JSON: a note's unrounded values, and the search index."""

import json
from collections import Counter
from collections.abc import Iterable

from onrecord import __version__
from onrecord.publish.model import Article
from onrecord.support import tree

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
    for each in tree.parse(html, finished="tbody.long, svg, math").find("data", "span"):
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


def search_index(articles: Iterable[Article]) -> str:
    return _encode(
        [
            {
                "address": each.note.address,
                "title": "Retracted: " * bool(each.retraction) + each.page.title.text,
                "text": f"{each.page.summary.text} {each.page.body.text}".strip(),
            }
            for each in articles
        ]
    )
