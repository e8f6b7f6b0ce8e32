"""The record as a file. docs/record-format.md describes it."""

import datetime
import json.encoder
import re
from collections.abc import Iterable
from typing import Any

from onrecord.record.model import KINDS, Change, Correction, Entry, Record
from onrecord.support.faults import Fault, SeriesError

FORMAT = 1
HEADER = "# What readers were shown, and the corrections. Commit it. Edit only a `reason`."
LISTS = ("corrections", "changes", "shown")
# JSON's strings are YAML's, but for these characters.
NOT_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_quote = json.encoder.encode_basestring


def _line(**fields: str | None) -> str:
    pairs = (f"{name}: {_quote(value)}" for name, value in fields.items() if value is not None)
    return f"- {{{', '.join(pairs)}}}"


def spell(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Entries by their lines in the file, in order."""
    return {
        _legal(
            f"- {{key: {_quote(each.key)}, format: {_quote(each.format)}, "
            f"text: {_quote(each.text)}, where: {_quote(each.where)}}}"
        ): each
        for each in sorted(entries)
    }


def dump(record: Record, spelled: dict[str, Entry] | None = None) -> str:
    """One line for each thing, so that git can merge by keeping both sides' lines."""
    lines = [
        HEADER,
        f"format: {FORMAT}",
        f"title: {_quote(record.title)}",
        f"date: {_quote(record.date)}",
        "corrections:",
    ]
    lines += [_line(id=c.id, date=c.date, kind=c.kind, reason=c.reason) for c in record.corrections]
    lines.append("changes:")
    lines += [_line(id=c.id, **each._asdict()) for c in record.corrections for each in c.changes]
    return "\n".join(
        [*map(_legal, lines), "shown:", *(spelled or spell(record.entries)), "complete: true\n"]
    )


def _legal(line: str) -> str:
    return NOT_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def load(text: str, path: str, known: dict[str, Entry] | None = None) -> Record:
    """Lines that `known` has are not parsed, and from one build to the next that is nearly all."""
    if marker := re.search(r"^(<{7}|={7}|>{7})", text, re.M):
        line = text.count("\n", 0, marker.start()) + 1
        fix = "Delete the three marker lines and keep both sides' lines. The build sorts them."
        raise SeriesError(Fault(f"{path}:{line}", "the record has a git conflict marker", fix))
    # Read before the rest, which a newer format may spell in another way.
    if (stated := re.search(r"^format: *['\"]?(\d+)", text, re.M)) and int(stated[1]) > FORMAT:
        cause = f"the record has format {stated[1]}, and this onrecord reads up to format {FORMAT}"
        raise SeriesError(Fault(path, cause, "Upgrade to the newer onrecord that wrote it."))
    known = known or {}
    lines = text.split("\n")
    try:
        record = _record(*_parse("\n".join("" if line in known else line for line in lines)))
        return record._replace(entries=(*record.entries, *filter(None, map(known.get, lines))))
    except _DamageError as damage:
        line, cause = damage.args
        fix = f"Undo the edit that damaged it, or restore it: git checkout HEAD -- {path}"
        raise SeriesError(Fault(f"{path}:{line}", f"the record is damaged: {cause}", fix)) from None


class _DamageError(Exception):
    """Its arguments are a line and a cause."""


def _parse(text: str) -> tuple[dict[str, str], list[tuple[int, dict[str, str]]]]:
    """The single fields, and the lines of all the lists.

    A merge that keeps both sides can repeat a heading, or leave a line under the wrong one. So a
    line is known by its fields, not by its place.
    """
    import yaml

    def pairs(node: Any) -> Any:
        if not isinstance(node, yaml.MappingNode):
            raise _DamageError(
                node.start_mark.line + 1 if node else 1, "expected names with values"
            )
        return node.value

    def scalar(node: Any) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise _DamageError(node.start_mark.line + 1, "expected text")
        return str(node.value)

    try:
        document = yaml.compose(text, yaml.CBaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        raise _DamageError(mark.line + 1 if mark else 1, "it is not valid YAML") from None
    top, rows = {}, []
    for name, value in pairs(document):
        listed = scalar(name) in LISTS and isinstance(value, yaml.SequenceNode)
        top[scalar(name)] = "" if listed else scalar(value)
        for item in value.value if listed else ():
            rows.append((item.start_mark.line + 1, {scalar(k): scalar(v) for k, v in pairs(item)}))
    return top, rows


def _require(
    line: int, found: dict[str, str], fields: tuple[str, ...], optional: tuple[str, ...] = ()
) -> None:
    if lacking := set(fields) - set(found) - set(optional):
        raise _DamageError(line, f"it lacks '{min(lacking)}'")
    if unknown := set(found) - set(fields):
        raise _DamageError(line, f"it has the unknown field '{min(unknown)}'")


def _record(top: dict[str, str], rows: list[tuple[int, dict[str, str]]]) -> Record:
    _require(1, top, ("format", "title", "date", *LISTS, "complete"))
    if top["format"] != str(FORMAT) or not _is_date(top["date"]):
        raise _DamageError(1, "its format or its date is not valid")
    heads, changes, entries = {}, [], []
    for line, row in rows:
        if "id" not in row:
            _require(line, row, Entry._fields)
            entries.append(Entry(**row))
        elif "key" in row:
            _require(line, row, ("id", *Change._fields), optional=("old", "new"))
            change = Change(row["key"], row["format"], row.get("old"), row.get("new"), row["where"])
            changes.append((line, row["id"], change))
        else:
            _require(line, row, Correction._fields[:-1])
            if row["kind"] not in KINDS or not _is_date(row["date"]) or not row["id"].isalnum():
                raise _DamageError(line, "a correction's id, kind or date is not valid")
            heads[row["id"]] = row
    grouped: dict[str, dict[Change, None]] = {each: {} for each in heads}
    for line, owner, change in changes:
        if owner not in heads:
            raise _DamageError(line, f"it has lost the correction {owner}, to which this belongs")
        grouped[owner][change] = None
    corrections = (Correction(**row, changes=tuple(grouped[each])) for each, row in heads.items())
    return Record(top["title"], top["date"], tuple(corrections), tuple(entries))


def _is_date(text: str) -> bool:
    try:
        return datetime.date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False
