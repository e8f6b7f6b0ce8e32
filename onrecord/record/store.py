"""The record as a file. docs/record-format.md describes it."""

import datetime
import json
import re
from typing import Any

from onrecord.faults import Fault, SeriesError
from onrecord.record.model import KINDS, Change, Correction, Entry, Record

FORMAT = 1
HEADER = "# What readers were shown, and the corrections. Commit it. Edit only a `reason`.\n"
RESTORE = "Restore it with `git checkout HEAD -- {path}`, or undo the edit that damaged it."
# JSON's strings are YAML's, but for these characters.
NOT_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_quote = json.JSONEncoder(ensure_ascii=False).encode


def _line(**fields: str | None) -> str:
    pairs = (f"{name}: {_quote(value)}" for name, value in fields.items() if value is not None)
    return f"- {{{', '.join(pairs)}}}\n"


def dump(record: Record) -> str:
    """One line for each thing, so that git can merge by keeping both sides' lines."""
    lines = [HEADER, f"format: {FORMAT}\n", f"title: {_quote(record.title)}\n"]
    lines += [f"date: {_quote(record.date)}\n", "corrections:\n"]
    lines += [_line(id=c.id, date=c.date, kind=c.kind, reason=c.reason) for c in record.corrections]
    lines.append("changes:\n")
    lines += [_line(id=c.id, **each._asdict()) for c in record.corrections for each in c.changes]
    lines.append("shown:\n")
    lines += [
        f"- {{key: {_quote(key)}, format: {_quote(form)}, "
        f"text: {_quote(text)}, where: {_quote(where)}}}\n"
        for key, form, text, where in sorted(record.entries)
    ]
    lines.append("complete: true\n")
    return NOT_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", "".join(lines))


def load(text: str, path: str) -> Record:
    import yaml

    def damaged(line: int, cause: str) -> SeriesError:
        return SeriesError(
            Fault(f"{path}:{line}", f"the record is damaged: {cause}", RESTORE.format(path=path))
        )

    if marker := re.search(r"^(<{7}|={7}|>{7})", text, re.M):
        line = text.count("\n", 0, marker.start()) + 1
        fix = (
            "Delete the three marker lines and keep the lines of both sides. The build sorts them."
        )
        raise SeriesError(Fault(f"{path}:{line}", "the record has a git conflict marker", fix))
    # Read before the rest, which a newer format may spell in another way.
    if (stated := re.search(r"^format: *['\"]?(\d+)", text, re.M)) and int(stated[1]) > FORMAT:
        cause = f"the record has format {stated[1]}, and this onrecord reads up to format {FORMAT}"
        raise SeriesError(Fault(path, cause, "Upgrade to the newer onrecord that wrote it."))
    try:
        document = yaml.compose(text, yaml.CBaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        raise damaged(mark.line + 1 if mark else 1, "it is not valid YAML") from None

    def fields(node: Any, required: set[str], optional: set[str]) -> dict[str, Any]:
        found = (
            {str(key.value): value for key, value in node.value}
            if isinstance(node, yaml.MappingNode)
            else {}
        )
        if wrong := (required - set(found)) or (set(found) - required - optional):
            lacking = "lacks" if min(wrong) in required else "has the unknown field"
            raise damaged(node.start_mark.line + 1 if node else 1, f"it {lacking} '{min(wrong)}'")
        return found

    def scalar(node: Any) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise damaged(node.start_mark.line + 1, "expected text")
        return str(node.value)

    top = fields(
        document, {"format", "title", "date", "corrections", "changes", "shown", "complete"}, set()
    )
    if scalar(top["format"]) != str(FORMAT):
        raise damaged(top["format"].start_mark.line + 1, "its format is unknown")

    def rows(name: str, required: set[str], optional: set[str]) -> list[tuple[int, dict[str, str]]]:
        items = top[name].value if isinstance(top[name], yaml.SequenceNode) else []
        if not items and top[name].value not in ("", "null", []):
            raise damaged(top[name].start_mark.line + 1, "expected a list")
        return [
            (
                item.start_mark.line + 1,
                {key: scalar(value) for key, value in fields(item, required, optional).items()},
            )
            for item in items
        ]

    heads = {}
    for line, row in rows("corrections", {"id", "date", "kind", "reason"}, set()):
        if row["kind"] not in KINDS or not is_date(row["date"]) or not row["id"].isalnum():
            raise damaged(line, "a correction's id, kind or date is not valid")
        heads[row["id"]] = row
    changes: dict[str, dict[Change, None]] = {each: {} for each in heads}
    for line, row in rows("changes", {"id", "key", "format", "where"}, {"old", "new"}):
        if row["id"] not in heads:
            raise damaged(
                line, f"it has lost the correction {row['id']}, to which this change belongs"
            )
        changes[row["id"]][
            Change(row["key"], row["format"], row.get("old"), row.get("new"), row["where"])
        ] = None
    if not is_date(date := scalar(top["date"])):
        raise damaged(top["date"].start_mark.line + 1, "its date is not valid")
    return Record(
        title=scalar(top["title"]),
        date=date,
        corrections=tuple(
            Correction(**row, changes=tuple(changes[each])) for each, row in heads.items()
        ),
        entries=tuple(Entry(**row) for _, row in rows("shown", set(Entry._fields), set())),
    )


def is_date(text: str) -> bool:
    try:
        return datetime.date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False
