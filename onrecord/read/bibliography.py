"""The entries of a BibTeX file. Their TeX is decoded only if they are cited."""

import logging
import re
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import DuplicateBlockKeyBlock, Entry, ParsingFailedBlock, String

from onrecord.read.model import Reference
from onrecord.support.faults import Fault

# Reference managers also export private notes and local paths. Only these fields are published.
PUBLIC = (
    *("author", "editor", "title", "year", "date", "journal", "journaltitle", "booktitle"),
    *("publisher", "institution", "school", "howpublished", "volume", "number", "pages", "doi"),
    *("eprint", "archiveprefix", "eprinttype", "url"),
)


def parse(text: str, source: str) -> dict[str, Reference]:
    """Read the references of a BibTeX file, by key.

    An entry that cannot be read has a fault, which matters only if it is cited.
    """
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    blocks = parse_string(re.sub(r"(?m)^[ \t]*%.*", "", text), parse_stack=[]).blocks
    strings: dict[str, str] = {}
    found: dict[str, Reference] = {}
    for block in blocks:
        place, entry = f"{source}:{(block.start_line or 0) + 1}", _readable(block)
        if isinstance(entry, String):
            strings[entry.key.lower()] = _value(entry.value, strings)
        elif isinstance(entry, Entry):
            made = Reference(entry.key, entry.entry_type, _fields(entry, strings), place)
            found[entry.key] = (
                merge_duplicate(found[entry.key], made) if entry.key in found else made
            )
        elif entry is None and (key := re.match(r"@\w+\s*[{(]\s*([^\s,]+)", block.raw or "")):
            fault = Fault(place, f"'{key[1]}' is not valid BibTeX", "Check its braces and commas.")
            found[key[1]] = Reference(key[1], "", {}, place, fault)
    _follow_crossrefs(found)
    return found


def _fields(entry: Entry, strings: dict[str, str]) -> dict[str, str]:
    raw = {field.key.lower(): field.value for field in reversed(entry.fields)}
    return {name: _value(raw[name], strings) for name in (*PUBLIC, "crossref") if name in raw}


def _follow_crossrefs(references: dict[str, Reference]) -> None:
    by_case = {key.lower(): reference for key, reference in references.items()}
    for reference in references.values():
        if parent := by_case.get(reference.fields.pop("crossref", "").lower()):
            inherited = {"booktitle": parent.fields.get("title", "")} | parent.fields
            for name, value in inherited.items():
                reference.fields.setdefault(name, value)


def merge_duplicate(first: Reference, again: Reference) -> Reference:
    """The reference to keep for a key that is given twice. It has a fault if the two differ."""
    cause = f"the key '{again.key}' is also at {first.place}"
    fault = Fault(again.place, cause, "Give one of them another key.")
    return first if first.fields == again.fields else first._replace(fault=fault)


def _readable(block: Any) -> Any:
    is_failed = isinstance(block, ParsingFailedBlock | DuplicateBlockKeyBlock)
    return block.ignore_error_block if is_failed else block


def _value(raw: str, strings: dict[str, str]) -> str:
    """A field's text, without braces or quotes, and with `#` and abbreviations followed."""
    pieces = (piece.strip() for piece in (_joined_pieces(raw) if "#" in raw else [raw]))
    texts = (
        piece[1:-1] if piece[:1] in '{"' else strings.get(piece.lower(), piece) for piece in pieces
    )
    return " ".join("".join(texts).split())


def _joined_pieces(raw: str) -> list[str]:
    """Split a value at each # that is outside its braces and quotes."""
    pieces, depth, is_quoted = [""], 0, False
    for token in re.findall(r'\\.|[{}"#]|[^{}"#\\]+', raw, re.S):
        depth += {"{": 1, "}": -1}.get(token, 0)
        if token == '"' and not depth:
            is_quoted = not is_quoted
        if token == "#" and not (depth or is_quoted):
            pieces.append("")
        else:
            pieces[-1] += token
    return pieces
