"""Reading the file of a record in format 1."""

import re
from typing import Any, NamedTuple

from onrecord.record.model import BLANK, KINDS, Change, Correction, Record
from onrecord.record.storage.file_format import DamageError, is_date

LISTS = ("corrections", "changes", "shown")
CHANGE = ("id", "key", "format", "old", "new", "where")


class Entry(NamedTuple):
    """What format 1 kept of a shown value."""

    key: str
    format: str
    text: str
    where: str


def load(text: str) -> tuple[Record, tuple[Correction, ...], list[Entry]]:
    """Read a record in format 1, with the corrections that it holds and its entries."""
    if marker := re.search(r"^(<{7}|={7}|>{7})", text, re.M):
        cause = "it has a git conflict marker. Delete the markers, and keep both sides' lines"
        raise DamageError(text.count("\n", 0, marker.start()) + 1, cause)
    top, rows = _parse(text)
    _require(1, top, ("format", "title", "date", *LISTS, "complete"))
    if not is_date(top["date"]):
        raise DamageError(1, "its date is not valid")
    heads, changes, entries = {}, [], []
    for line, row in rows:
        if "id" not in row:
            _require(line, row, Entry._fields)
            entries.append(Entry(**row))
        elif "key" in row:
            _require(line, row, CHANGE, optional=("old", "new"))
            changes.append((line, row))
        else:
            _require(line, row, ("id", "date", "kind", "reason"))
            if row["kind"] not in KINDS or not is_date(row["date"]) or not row["id"].isalnum():
                raise DamageError(line, "a correction's id, kind or date is not valid")
            heads[row["id"]] = row
    for line, row in changes:
        if row["id"] not in heads:
            raise DamageError(
                line, f"it has lost the correction {row['id']}, to which this belongs"
            )
    corrections = []
    for number, head in enumerate(sorted(heads.values(), key=lambda row: row["date"]), 1):
        own = [row for _, row in changes if row["id"] == head["id"]]
        is_quoted = bool(own) and all('notes["' in row["key"] for row in own)
        lines = sorted(dict.fromkeys(map(_change, own)), key=lambda change: change.kind != "claim")
        corrections.append(
            Correction(
                *(head["id"], head["date"], head["kind"], head["reason"], top["title"], number),
                own=not is_quoted,
                kept=False,
                is_early=True,
                changes=tuple(lines),
            )
        )
    entries = _without_superseded(entries, [row for _, row in changes])
    record = Record(top["title"], top["date"], version=len(heads) + 1, is_copy=False, is_early=True)
    return record, tuple(corrections), entries


def _change(row: dict[str, str]) -> Change:
    """Make a line of a notice, without its key, which may name what no page showed."""
    kind = {"claim": "claim", "if": "words"}.get(row["format"], "value")
    where = (
        row["where"] if BLANK in row["where"] or not row["where"] else f"{row['where']}: {BLANK}"
    )
    return Change(kind, where, row.get("old"), row.get("new"))


def _without_superseded(entries: list[Entry], changes: list[dict[str, str]]) -> list[Entry]:
    """Drop each old line that a merge has kept beside the other side's corrected one."""
    superseded: set[tuple[str, str, str | None]] = set()
    for row in changes:
        superseded.discard((row["key"], row["format"], row.get("new")))
        superseded.add((row["key"], row["format"], row.get("old")))
    current = {entry[:2] for entry in entries if entry[:3] not in superseded}
    return [entry for entry in entries if entry[:3] not in superseded or entry[:2] not in current]


def _parse(text: str) -> tuple[dict[str, str], list[tuple[int, dict[str, str]]]]:
    """The single fields, and the lines of all the lists.

    A merge that keeps both sides can repeat a heading, or leave a line under the wrong one. So a
    line is known by its fields, not by its place.
    """
    import yaml

    def pairs(node: Any) -> Any:
        if not isinstance(node, yaml.MappingNode):
            raise DamageError(node.start_mark.line + 1 if node else 1, "expected names with values")
        return node.value

    def scalar(node: Any) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise DamageError(node.start_mark.line + 1, "expected text")
        return str(node.value)

    try:
        document = yaml.compose(text, yaml.CBaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        raise DamageError(mark.line + 1 if mark else 1, "it is not valid YAML") from None
    top, rows = {}, []
    for name, value in pairs(document):
        if scalar(name) not in LISTS or not isinstance(value, yaml.SequenceNode):
            top[scalar(name)] = scalar(value)
            continue
        top[scalar(name)] = ""
        for item in value.value:
            rows.append((item.start_mark.line + 1, {scalar(k): scalar(v) for k, v in pairs(item)}))
    return top, rows


def _require(
    line: int, found: dict[str, str], fields: tuple[str, ...], optional: tuple[str, ...] = ()
) -> None:
    if lacking := set(fields) - set(found) - set(optional):
        raise DamageError(line, f"it lacks '{min(lacking)}'")
    if unknown := set(found) - set(fields):
        raise DamageError(line, f"it has the unknown field '{min(unknown)}'")
