"""A whole notebook or post as the files of a draft."""

import datetime
import json
import re
from pathlib import Path
from typing import Any

from onrecord.compose.passes.headings import slug_of
from onrecord.importing import code
from onrecord.importing.draft import Draft
from onrecord.importing.prose import Prose
from onrecord.importing.source import Part, Source

DATES = ("%Y-%m-%d", "%m/%d/%Y", "%m-%d-%Y", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%Y/%m/%d")
TITLE = re.compile(r"(?m)^# +(.+?)\s*(?:\{#.*\})?$")


def slug_for(path: Path) -> str:
    """The slug for an imported file: from its name, or for an index, from its folder's."""
    name = path.resolve().parent.name if path.stem.lower() in ("index", "readme") else path.stem
    return "-".join(re.findall(r"[^\W_]+", re.sub(r"^\d{4}-\d\d-\d\d.(?=.)", "", name).lower()))


def convert(source: Source, slug: str) -> Draft:
    """Convert a notebook or a post to a draft: the note, its script and the files they need."""
    draft = Draft(source.path, slug)
    front, parts = _with_title(source)
    body = _body(parts, _cell_defaults(front), draft)
    draft.place = f"{source.path}:1"
    draft.files[f"content/{slug}.md"] = f"---\n{_front(front, draft)}---\n{body}\n".encode()
    if draft.script:
        draft.files[f"analysis/{slug}/run.py"] = "\n\n".join(draft.script).encode()
    for number, name in enumerate(_listed(front.get("bibliography"))):
        if (bibliography := source.path.parent / name).is_file():
            stem = f"{slug}-{number}" if number else slug
            draft.files[f"content/{stem}.bib"] = bibliography
        else:
            draft.remark(f"{name} is not there: put it in content/")
    return draft


def _with_title(source: Source) -> tuple[dict[str, Any], list[Part]]:
    """The front matter and the parts. If there is no title, the first top heading becomes it."""
    parts = list(source.parts)
    if not source.front.get("title"):
        for position, part in enumerate(parts):
            if part.kind == "markdown" and (heading := TITLE.search(part.text)):
                parts[position] = part._replace(text=TITLE.sub("", part.text, 1))
                return source.front | {"title": heading[1]}, parts
    return source.front, parts


def _cell_defaults(front: dict[str, Any]) -> dict[str, Any]:
    """The default options of a cell, which Quarto takes from three places in the front matter."""
    formats = front.get("format")
    html = formats.get("html") if isinstance(formats, dict) else None
    layers = (layer for layer in (front, html, front.get("execute")) if isinstance(layer, dict))
    return {name: value for layer in layers for name, value in layer.items()}


def _ids(parts: list[Part]) -> set[str]:
    """The ids that a link or a reference will be able to lead to."""
    words = "\n".join(part.text for part in parts if part.kind == "markdown")
    ids = {slug_of(heading) for heading in re.findall(r"(?m)^#+ +([^{\n]+)$", words)}
    for part in parts:
        if part.kind == "python" and part.options.get("eval") is not False:
            ids.add(str(part.options.get("label")))
    words = re.sub(r"(?m)^\s*:::.*", "", words)  # a division's id does not outlive it
    return ids | set(re.findall(r"""(?:\{#|\b(?:id|name)=["'])([\w-]+)""", words))


def _body(parts: list[Part], defaults: dict[str, Any], draft: Draft) -> str:
    prose, body = Prose(draft, _ids(parts)), []
    for part in parts:
        draft.place = part.place
        if part.kind == "raw":
            draft.remark("this raw cell was left out")
        elif part.kind == "markdown":
            body.append(prose.convert(part))
        else:
            body.append(prose.within(code.convert(part, defaults, draft)))
        body.append(prose.within(""))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(body)).strip()


def _listed(value: Any) -> list[str]:
    if not value:
        return []
    items = value if isinstance(value, list) else [value]
    return [str(item.get("name", "") if isinstance(item, dict) else item) for item in items]


def _front(front: dict[str, Any], draft: Draft) -> str:
    path = draft.source.resolve()
    post = path.parent if path.stem == "index" else path.with_suffix(".html")
    had_address = post.parent.name == "posts" and " " not in post.name  # on a Quarto blog
    fields = {
        "title": " ".join(str(front.get("title") or draft.slug).split()),
        "summary": " ".join(str(front.get("description") or front.get("subtitle") or "").split()),
        "date": _date(front, path, draft),
        "author": _listed(front.get("author")),
        "tags": _listed(front.get("categories")) + _listed(front.get("tags")),
        "aliases": [f"posts/{post.name}"] if had_address else [],
        "draft": True,
    }
    given = ((name, value) for name, value in fields.items() if value)
    return "".join(f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in given)


def _date(front: dict[str, Any], path: Path, draft: Draft) -> str:
    stated = re.sub(r"(?<=\d\d)[T ]\d\d:.*", "", str(front.get("date", "")))
    for text in (stated, *re.findall(r"\d{4}-\d\d-\d\d", "/".join(path.parts[-2:]))):
        for pattern in DATES:
            try:
                return datetime.datetime.strptime(text, pattern).date().isoformat()
            except ValueError:
                continue
    draft.remark("it gives no date, so the note has today's")
    return datetime.date.today().isoformat()
