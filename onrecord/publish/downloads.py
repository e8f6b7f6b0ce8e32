"""The site's JSON: a note's unrounded values, and the search index."""

import json
from collections.abc import Iterable

from onrecord import __version__
from onrecord.compose.model import QUOTED
from onrecord.publish.model import Article

_encode = json.JSONEncoder(ensure_ascii=False).encode


def results(article: Article) -> str:
    """Only what the page shows: a script may report more than its author means to publish."""
    note, run = article.note, article.run
    values: dict[str, dict[str, object]] = {}
    for each in article.page.shown:
        source = {"quoted_from": each.value} if each.format == QUOTED else {"value": each.value}
        values.setdefault(each.key, source | {"shown": each.text})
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
