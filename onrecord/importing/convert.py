"""A whole notebook or post as the files of a draft."""

import datetime
import json
import re
from pathlib import Path
from typing import Any

from onrecord.compose.document.headings import slug_of
from onrecord.importing import code
from onrecord.importing.draft import Draft
from onrecord.importing.prose import Prose
from onrecord.importing.source import Source

DATES = ("%Y-%m-%d", "%m/%d/%Y", "%m-%d-%Y", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%Y/%m/%d")
TITLE = re.compile(r"(?m)^# +(.+?)\s*(?:\{#.*\})?$")


def slug_for(path: Path) -> str:
    """From the file's name, or for an index, its folder's."""
    name = path.resolve().parent.name if path.stem.lower() in ("index", "readme") else path.stem
    return "-".join(re.findall(r"[^\W_]+", re.sub(r"^\d{4}-\d\d-\d\d.(?=.)", "", name).lower()))


def convert(source: Source, slug: str) -> Draft:
    """The note, its script and the files that they need."""
    draft, front, parts = Draft(source.path, slug), dict(source.front), list(source.parts)
    first = next(
        (n for n, e in enumerate(parts) if e.kind == "markdown" and TITLE.search(e.text)), None
    )
    if (
        not front.get("title")
        and first is not None
        and (heading := TITLE.search(parts[first].text))
    ):
        front["title"] = heading[1]
        parts[first] = parts[first]._replace(text=TITLE.sub("", parts[first].text, 1))
    words = "\n".join(each.text for each in parts if each.kind == "markdown")
    ids = {slug_of(each) for each in re.findall(r"(?m)^#+ +([^{\n]+)$", words)}
    runs = (e for e in parts if e.kind == "python" and e.options.get("eval") is not False)
    ids |= {str(each.options.get("label")) for each in runs}
    words = re.sub(r"(?m)^\s*:::.*", "", words)  # a division's id does not outlive it
    prose = Prose(draft, ids | set(re.findall(r"""(?:\{#|\b(?:id|name)=["'])([\w-]+)""", words)))
    formats = front.get("format") if isinstance(front.get("format"), dict) else {}
    layers = (front, formats.get("html"), front.get("execute"))  # type: ignore[union-attr]
    defaults = {n: e for each in layers if isinstance(each, dict) for n, e in each.items()}
    body = []
    for part in parts:
        draft.place = part.place
        if part.kind == "raw":
            draft.remark("this raw cell was left out")
        elif part.kind == "markdown":
            body.append(prose.convert(part))
        else:
            body.append(prose.within(code.convert(part, defaults, draft)))
        body.append(prose.within(""))
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(body)).strip()
    draft.place = f"{source.path}:1"
    draft.files[f"content/{slug}.md"] = f"---\n{_front(front, draft)}---\n{text}\n".encode()
    if draft.script:
        draft.files[f"analysis/{slug}/run.py"] = "\n\n".join(draft.script).encode()
    for number, name in enumerate(_listed(front.get("bibliography"))):
        if (bibliography := source.path.parent / name).is_file():
            draft.files[f"content/{slug}{f'-{number}' * bool(number)}.bib"] = bibliography
        else:
            draft.remark(f"{name} is not there: put it in content/")
    return draft


def _listed(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value] * bool(value)
    return [str(each.get("name", "") if isinstance(each, dict) else each) for each in items]


def _front(front: dict[str, Any], draft: Draft) -> str:
    path = draft.source.resolve()
    post = path.parent if path.stem == "index" else path.with_suffix(".html")
    is_quartos = post.parent.name == "posts"
    fields = {
        "title": " ".join(str(front.get("title") or draft.slug).split()),
        "summary": " ".join(str(front.get("description") or front.get("subtitle") or "").split()),
        "date": _date(front, path, draft),
        "author": _listed(front.get("author")),
        "tags": _listed(front.get("categories")) + _listed(front.get("tags")),
        "aliases": [f"posts/{post.name}"] * (is_quartos and " " not in post.name),
        "draft": True,
    }
    return "".join(f"{n}: {json.dumps(e, ensure_ascii=False)}\n" for n, e in fields.items() if e)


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
