"""Records and corrections as files, in formats 2 and 3. docs/record-format.md describes them."""

import datetime
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from onrecord.record.model import ADDITION, KINDS, Change, Correction, Fact, Record
from onrecord.support.faults import Fault, SeriesError

FORMAT = 3
UNSTORED = ("is_copy", "is_early")  # fields that follow from a file's format
OPTIONAL = ("feed", "copy", "joins")  # of a correction
# JSON's strings are YAML's, but for these characters.
NOT_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


class DamageError(Exception):
    """A record's file cannot be read. Its arguments are a line and a cause."""


def _json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return NOT_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def dump_record(record: Record) -> str:
    """The text of a record's file. Its page's line breaks are only for diffs and merges."""
    fields = {
        name: value for name, value in record._asdict().items() if name not in ("page", *UNSTORED)
    }
    lines = [
        "# What readers are shown. The build writes it, and you commit it.",
        f"format: {FORMAT}",
    ]
    for name, value in fields.items():
        if name in ("silent", "plan") and value:
            items = value.split("\n") if name == "plan" else value
            lines += [f"{name}:", *(f"- {_json(item)}" for item in items)]
        elif name in ("data", "files") and value:
            # Git merges two changes only if a line stands between them.
            lines += [f"{name}:", *(f"  {_json(key)}:\n    {_json(value[key])}" for key in value)]
        elif value:
            lines.append(f"{name}: {_json(value)}")
    page = NOT_YAML.sub(lambda match: f"&#{ord(match[0])};", record.page).replace("\n", "\n  ")
    return "\n".join([*lines, "page: |2", f"  {page}".rstrip(), "complete: true\n"])


def dump_correction(correction: Correction) -> str:
    """The text of a correction's file."""
    lines = ["# Commit this. Only its `reason` may be edited.", f"format: {FORMAT}"]
    lines += [
        f"{name}: {_json(value)}"
        for name, value in correction._asdict().items()
        if name not in ("changes", *UNSTORED) and (value or name not in OPTIONAL)
    ]
    lines.append("changes:" if correction.changes else "changes: []")
    for change in correction.changes:
        fields = (
            f"{name}: {_json(value)}"
            for name, value in change._asdict().items()
            if value or (value == "" and name in ("where", "old", "new"))
        )
        lines.append(f"- {{{', '.join(fields)}}}")
    return "\n".join([*lines, "complete: true\n"])


def format_of(text: str) -> int:
    """A file's format. It is read before the rest, which a newer one may spell otherwise."""
    stated = re.search(r"^format: *['\"]?(\d+)", text, re.M)
    return int(stated[1]) if stated else FORMAT


def stated_version(text: str) -> int | None:
    """A record's version, found without reading the rest. An early one's proves nothing."""
    stated = re.search(r"^version: (\d+)$", text, re.M)
    return int(stated[1]) if stated and format_of(text) == FORMAT else None


def load_record(text: str, path: str) -> Record:
    """Read a record from its file's text. `opening.open_record` takes older formats too."""
    with naming_damage(path):
        _refuse_newer(text, path)
        top, _, rest = _first_side(text).partition("\npage: |2\n")
        page, _, end = rest.rpartition("complete: ")
        if end.strip() != "true":
            raise DamageError(1, "it is cut short")
        if page[:1] not in " \n" or re.search(r"\n[^ \n]", page):
            raise DamageError(top.count("\n") + 2, "a line of its page is not indented")
        fields = _fields(f"{top}\ncomplete: {end}", Record, ("title", "date", "id", "version"))
        fields |= {name: tuple(fields.get(name, ())) for name in ("aliases", "silent", "made_with")}
        fields |= {
            "plan": "\n".join(fields.get("plan", ())),
            "page": page[2:].replace("\n  ", "\n").removesuffix("\n"),
        }
        return Record(**fields, is_early=format_of(text) < FORMAT)


def load_correction(text: str, path: str) -> Correction:
    """Read a correction from its file's text."""
    with naming_damage(path):
        _refuse_newer(text, path)
        required = tuple(name for name in Correction._fields if name not in OPTIONAL + UNSTORED)
        fields = _fields(_first_side(text), Correction, required)
        if fields["kind"] not in (*KINDS, ADDITION) or not str(fields["id"]).isalnum():
            raise DamageError(1, "its id or its kind is not valid")
        fields["changes"] = tuple(_change(**line) for line in fields["changes"])
        fields |= {"reason": str(fields["reason"]), "joins": tuple(fields.get("joins", ()))}
        return Correction(**fields, is_early=format_of(text) < FORMAT)


def _first_side(text: str) -> str:
    """A file without a merge's markers. Either side will do, since the build writes it again."""
    if "\n<<<<<<<" not in text:
        return text
    kept, are_first = [], list[bool]()  # for each conflict that a line is in
    for line in io.StringIO(text):
        if line.startswith("<<<<<<<"):
            are_first.append(True)
        elif are_first and line.startswith(("=======", "|||||||")):
            are_first[-1] = False
        elif are_first and line.startswith(">>>>>>>"):
            are_first.pop()
        elif all(are_first):
            kept.append(line)
    return "".join(kept)


def _change(facts: Iterable[list[Any]] = (), **fields: Any) -> Change:
    return Change(**fields, facts=tuple(Fact(*fact) for fact in facts))


def _refuse_newer(text: str, path: str) -> None:
    if (stated := format_of(text)) > FORMAT:
        cause = f"it has format {stated}, and this onrecord reads up to format {FORMAT}"
        raise SeriesError(Fault(path, cause, "Upgrade to the newer onrecord that wrote it."))


def _fields(text: str, kind: Any, required: tuple[str, ...]) -> dict[str, Any]:
    import yaml

    try:
        fields = yaml.load(text, yaml.CSafeLoader)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        raise DamageError(mark.line + 1 if mark else 1, "it is not valid YAML") from None
    if (
        not isinstance(fields, dict)
        or not fields.pop("complete", None)
        or not fields.pop("format", None)
    ):
        raise DamageError(1, "it is cut short")
    if lacking := set(required) - {*fields, "title"}:
        raise DamageError(1, f"it lacks '{min(lacking)}'")
    if unknown := set(fields) - set(kind._fields):
        raise DamageError(1, f"it has the unknown field '{min(unknown)}'")
    if not is_date(fields["date"]):
        raise DamageError(1, "its date is not valid")
    return fields


@contextmanager
def naming_damage(path: str) -> Iterator[None]:
    """Turn any damage that is found while reading a file into a fault that names it."""
    try:
        yield
    except (DamageError, TypeError) as damage:
        is_ours = isinstance(damage, DamageError)
        line, cause = damage.args if is_ours else (1, "a field is of the wrong kind")
        fix = f"Undo the edit that damaged it, or restore it: git checkout HEAD -- {path}"
        raise SeriesError(Fault(f"{path}:{line}", f"the record is damaged: {cause}", fix)) from None


def is_date(text: str) -> bool:
    """Whether it is a day written year first."""
    try:
        return datetime.date.fromisoformat(text).isoformat() == text
    except ValueError, TypeError:
        return False
