"""One Markdown file with its front matter, checked field by field.

Every YAML scalar is taken as typed, so `title: No` and `title: 1.10` are text.
"""

import datetime
import posixpath
import re
import unicodedata
from collections.abc import Callable
from typing import Any

import yaml

from onrecord.read.model import SERIES, DataFile, Note, Passage, Settings
from onrecord.support.faults import Fault, SeriesError, UsageError, nearest
from onrecord.support.files import digest

FRONT = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
NAMED_NOTE = re.compile(r"""\bnotes(?:\s*\[\s*\\?["']+([^"'\\\n]+)\\?["']+\s*\]|\.(\w+))""")
QUOTE_IT = 'Put the whole value in quotes, as in title: "Bias: {{ x }} wins".'
Reader = Callable[[yaml.Node], Any]


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise UsageError("must be text, but YAML read it as a list or a mapping", QUOTE_IT)
    return str(node.value).strip()


def _passage(node: yaml.Node) -> Passage:
    text = _text(node)
    assert isinstance(node, yaml.ScalarNode)
    rest = str(node.end_mark.buffer)[node.end_mark.pointer :].partition("\n")[0]
    if node.style is None and re.match(r"\s*#\S", rest):
        raise UsageError(f"ends at '{rest.strip()}', which YAML reads as a comment", QUOTE_IT)
    return Passage(text, node.start_mark.line + 1 + (node.style in ("|", ">")))


def _texts(node: yaml.Node) -> tuple[str, ...]:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return tuple(text for text in map(_text, items) if text)


def _flag(node: yaml.Node) -> bool:
    word = _text(node).lower()
    if word not in ("true", "false", "yes", "no"):
        raise UsageError(f"is '{word}'", "Write true or false.")
    return word in ("true", "yes")


def _date(node: yaml.Node) -> datetime.datetime:
    try:
        return datetime.datetime.fromisoformat(_text(node))
    except ValueError:
        fix = "Write it year first, as in 2027-01-04 or 2027-01-04 09:00."
        raise UsageError(f"is '{node.value}', which is not a date", fix) from None


def _matching(pattern: str, fix: str) -> Reader:
    def read(node: yaml.Node) -> str:
        if not re.fullmatch(pattern, text := _text(node)):
            raise UsageError(f"cannot be '{text}'", fix)
        return text

    return read


def _slugs(node: yaml.Node) -> tuple[str, ...]:
    return tuple(slug.strip("/") for slug in _texts(node))


def _tags(node: yaml.Node) -> tuple[str, ...]:
    tags = (tag.strip() for text in _texts(node) for tag in text.split(","))
    return tuple(dict.fromkeys(filter(None, tags)))


_url = _matching(r"(https?://[^\s/]+\S*)?", "Give a full address, starting with https://.")
_seconds = _matching(r"[1-9]\d*", "Give a whole number of seconds.")
COMMON: dict[str, Reader] = {
    "title": _passage,
    "summary": _passage,
    "author": _texts,
    "literals": _texts,
}
NOTE: dict[str, Reader] = COMMON | {
    "date": _date,
    "draft": _flag,
    "page": _flag,
    "tags": _tags,
    "numbers": _matching("typed|computed", "Write typed or computed."),
    "aliases": _slugs,
    "data": lambda node: node,
    "inputs": _texts,
    "env": _texts,
    "freeze": _flag,
    "timeout": lambda node: int(_seconds(node)),
    "preregistration": _url,
}
SETTINGS: dict[str, Reader] = {
    "url": _url,
    "repository": _url,
    "language": _matching(r"[A-Za-z]{2,3}(-\w+)*", "Give a language tag, such as en or pt-BR."),
    "license": _text,
    "branch": _text,
    "order": _matching("oldest|newest", "Write oldest or newest."),
    "excerpt": _flag,
}
DATA: dict[str, Reader] = {
    "path": _text,
    "credit": _text,
    "license": _text,
    "changes": _text,
    "source": _url,
    "url": _url,
    "sha256": _matching(r"[0-9a-fA-F]{64}", "Give the file's SHA-256: 64 hexadecimal digits."),
}


class _File:
    def __init__(self, source: str) -> None:
        self.source = source
        self.faults: list[Fault] = []

    def fault(self, node: yaml.Node, cause: str, fix: str) -> None:
        self.faults.append(Fault(f"{self.source}:{node.start_mark.line + 1}", cause, fix))

    def fields(
        self, node: yaml.Node, readers: dict[str, Reader], required: list[str]
    ) -> dict[str, Any]:
        if not isinstance(node, yaml.MappingNode):
            example = ", ".join(f"{name}: …" for name in required)
            self.fault(node, "expected names with values here", f"Write {example}")
            return {}
        found, seen = {}, {}
        for key, value in node.value:
            name = key.value.lower() if isinstance(key.value, str) else "{…}"
            if name in seen:
                self.fault(key, f"'{name}' is given twice", "Remove one of them.")
            elif name not in readers:
                self.fault(key, f"'{name}' is not a known field", nearest(name, readers))
            else:
                try:
                    found[name] = readers[name](value)
                except UsageError as error:
                    self.fault(value, f"'{name}' {error.cause}", error.fix)
            seen[name] = value.value
        for name in required:
            if not seen.get(name):
                self.fault(node, f"'{name}' is missing", f"Add {name}: with its value.")
        return found

    def data(self, node: yaml.Node, folder: str) -> tuple[DataFile, ...]:
        listed = []
        if not node.value:
            return ()
        for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            before = len(self.faults)
            fields = self.fields(item, DATA, ["path", "credit", "license"])
            if len(self.faults) > before:
                continue
            path = posixpath.normpath(posixpath.join(folder, fields["path"].replace("\\", "/")))
            if path.startswith(("/", "../")) or ":" in path:
                fix = f"Move it into {folder}/ and give its path from there."
                self.fault(item, f"{fields['path']} is outside the series", fix)
            elif fields.get("url") and not fields.get("sha256"):
                self.fault(
                    item, "a file with a url has no sha256", "Add sha256: to pin its content."
                )
            fields |= {"path": path, "sha256": fields.get("sha256", "").lower()}
            listed.append(DataFile(line=item.start_mark.line + 1, **fields))
        return tuple(listed)


def _compose(front: str, source: str) -> yaml.Node:
    try:
        # The pure-Python loader, whose marks keep the text around a value.
        node: yaml.Node | None = yaml.compose(front, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        if error.context_mark and re.search("quoted|simple key|flow", error.context or ""):
            mark = error.context_mark
        cause = f"the front matter is not valid YAML: {error.problem}"
        fix = "Indent with spaces, not tabs." if "\\t" in cause else QUOTE_IT
        raise SeriesError(Fault(f"{source}:{mark.line + 1 if mark else 1}", cause, fix)) from None
    except yaml.YAMLError, RecursionError:
        cause = "the front matter holds a control character, or is nested too deeply"
        raise SeriesError(Fault(f"{source}:1", cause, "Retype it as plain text.")) from None
    if node is None:
        raise SeriesError(Fault(f"{source}:1", "the front matter is empty", "Add title: …"))
    return node


def _quoted_slugs(text: str) -> tuple[str, ...] | None:
    """The slugs of the notes whose results a text reads, or None if only running it would tell.

    It errs towards too many: a page waits for these notes, and can read no others.
    """
    if "notes" not in text:
        return ()
    slugs = {bracketed or dotted for bracketed, dotted in NAMED_NOTE.findall(text)}
    tags = re.findall(r"\{[{%](?:(?![}%]\}|\{[{%]).)*", NAMED_NOTE.sub("", text), re.S)
    unquoted = re.sub(r""""[^"]*"|'[^']*'""", "", " ".join(tags))
    if slugs & {"items", "values", "keys", "get"} or re.search(r"(?<![\w.])notes\b", unquoted):
        return None
    return tuple(sorted(slugs))


def _shown_cells(text: str) -> tuple[str, ...] | None:
    names = re.findall(
        r"""output(?<!\woutput)\(\s*(?:name=)?(?:["']([^"'\\\n]+)["']\s*[,)])?""", text
    )
    return tuple(sorted(set(names))) if all(names) else None


def with_field(text: str, name: str, value: str) -> str:
    """A note's text with this field, written as YAML, in place of any that it had."""
    match = FRONT.match(text)
    assert match
    others = re.sub(rf"(?im)^{name}:.*\n(?:[ \t-].*\n)*", "", match[1] or "")
    return f"---\n{others}{name}:{value}---\n{text[match.end() :]}"


def parse(text: str, slug: str, source: str) -> tuple[Note, Settings]:
    """Parse a Markdown file into a Note, and the settings that only series.md has."""
    text = unicodedata.normalize("NFC", text)
    if not (match := FRONT.match(text)):
        fix = "Start the file with a line of ---, then title: and the other fields, then --- again."
        raise SeriesError(Fault(f"{source}:1", "there is no front matter", fix))
    file = _File(source)
    above = "\n" * text.count("\n", 0, max(match.start(1), 0))
    node = _compose(above + (match[1] or "").replace("\xa0", " "), source)
    if slug == SERIES:
        fields = file.fields(node, COMMON | SETTINGS, ["title", "author"])
    else:
        is_page = re.search(r"(?im)^page:\s*[\"']?(true|yes)", match[0])
        fields = file.fields(node, NOTE, ["title"] if is_page else ["title", "date"])
    if date := fields.get("date"):
        offset = date.utcoffset() or datetime.timedelta()
        fields |= {"date": date.replace(tzinfo=None), "offset": offset}
    if "data" in fields:
        fields["data"] = file.data(fields["data"], f"analysis/{slug}")
    if file.faults:
        raise SeriesError(*file.faults)
    settings = Settings(**{name: fields.pop(name) for name in SETTINGS if name in fields})
    body = Passage(text[match.end() :], text.count("\n", 0, match.end()) + 1)
    # A draft keeps every cell's output, so that showing another does not run its script again.
    keeps_all_output = fields.get("draft") and not fields.get("freeze")
    fields["outputs"] = None if keeps_all_output else _shown_cells(text)
    fields |= {"body": body, "front": match[0], "quotes": _quoted_slugs(text)}
    return Note(slug, source, digest(text), **fields), settings
