"""results.json: the values that a note shows, unrounded, for other programs."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator

from onrecord import __version__
from onrecord.document import wording
from onrecord.document.nodes import Claim, Construct, Document, Quotation, Value, shown
from onrecord.publish.model import Article
from onrecord.support.tree import Element

_encode = json.JSONEncoder(ensure_ascii=False).encode


def _text(result: Value | Claim) -> str:
    if isinstance(result, Claim):
        return result.text()
    return wording.words(result) if result.find() else shown(result)


def _source(result: Value | Claim) -> dict[str, object]:
    if isinstance(result, Quotation):
        return {"quoted_from": result.credit}
    if isinstance(result, Claim):
        return {"value": True}
    return {"value": _text(result) if result.exact is None else result.exact}


def results(article: Article) -> str:
    """Write what a page shows, and no more: a script may report what is not meant for readers."""
    lines = [f" {_encode(name)}: {_encode(value)},\n" for name, value in _about(article).items()]
    values = _values(article.page.document())
    rows = ",\n".join(f"  {_encode(key)}: {_encode(value)}" for key, value in values.items())
    return f'{{\n{"".join(lines)} "values": {{\n{rows}\n }}\n}}\n'


def _values(document: Document) -> dict[str, dict[str, object]]:
    values = {}
    sources: dict[str, set[str]] = defaultdict(set)  # in a loop, one name stands for several
    for result in _shown(document.all(Construct)):
        key = f"claim {result.name}" if isinstance(result, Claim) else result.name
        source = _source(result)
        if key and str(source) not in sources[key]:
            sources[key].add(str(source))
            name = key if len(sources[key]) == 1 else f"{key} #{len(sources[key])}"
            values[name] = source | {"shown": _text(result)}
    return values


def _shown(constructs: Iterable[Element]) -> Iterator[Value | Claim]:
    """The values and claims among some nodes, and in their formulas and descriptions."""
    for node in constructs:
        if isinstance(node, Value | Claim):
            yield node
        for value in getattr(node, "in_attributes", ()):
            yield from _shown((value, *value.find()))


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
