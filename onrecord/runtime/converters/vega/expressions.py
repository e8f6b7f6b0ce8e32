"""Which fields, signals and datasets a piece of a Vega specification reads."""

import re
from collections.abc import Iterator
from typing import Any

from onrecord.runtime.converters.chart_data import strings

TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w$]+|\s+|.""", re.DOTALL)
STEP = re.compile(r"""\["((?:\\.|[^"\\])*)"\]|\['((?:\\.|[^'\\])*)'\]|((?:\\.|[^.\[\]\\])+)""")
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
EXPRESSION_KEYS = ("expr", "signal", "test", "update", "init", "filter")
FIELD_KEYS = ("field", "fields", "groupby", "key", "values", "x", "y", "geojson")

Path = tuple[str, ...]  # the keys that lead to a value in a row. None at all is the whole row.


def tokens(expression: str) -> list[str]:
    """An expression's names, quoted texts and signs."""
    return [token for token in TOKEN.findall(expression) if not token.isspace()]


def is_quoted(token: str) -> bool:
    """Whether a token is a text."""
    return len(token) > 1 and token[0] in "\"'"


def unquoted(token: str) -> str:
    """The text that a quoted token stands for."""
    return _unescaped(token[1:-1])


def _unescaped(text: str) -> str:
    def letter(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else {"n": "\n", "t": "\t"}.get(code, code)

    return ESCAPE.sub(letter, text)


def within(piece: Any) -> Iterator[str]:
    """Each expression in a piece of a specification."""
    return (text for key, text in strings(piece) if key in EXPRESSION_KEYS)


def names(piece: Any) -> set[str]:
    """The signals and functions that a piece's expressions name."""
    found = set()
    for words in map(tokens, within(piece)):
        pairs = zip(["", *words], words, strict=False)
        found |= {word for before, word in pairs if before != "." and not is_quoted(word)}
    return found


def datasets(piece: Any) -> set[str]:
    """The datasets that a piece names, outright or in an expression such as `data("a")`."""
    found = {text for key, text in strings(piece) if key in ("data", "source", "from")}
    for words in map(tokens, within(piece)):
        for function, _, first in zip(words, words[1:], words[2:], strict=False):
            reads = function in ("data", "indata", "modify") or function.startswith("vlSelection")
            if reads and is_quoted(first):
                found.add(unquoted(first))
    return found


def path_of(field: str) -> Path:
    """The path for a field as a specification spells it, such as `properties.name`."""
    steps = tuple(_unescaped("".join(step)) for step in STEP.findall(field))
    return steps[1:] if len(steps) > 1 and steps[0] == "datum" else steps


def read_by(expression: str) -> list[Path]:
    """The paths that an expression reads of its row, in order."""
    words, found = [*tokens(expression), "", "", ""], []
    for start, word in enumerate(words):
        if word != "datum" or words[start - 1] == ".":
            continue
        path, at = [], start + 1
        while words[at] == "." or (words[at] == "[" and is_quoted(words[at + 1])):
            is_dotted = words[at] == "."
            path.append(words[at + 1] if is_dotted else unquoted(words[at + 1]))
            at += 2 if is_dotted else 3
        # A selection reads only its own fields of the row that it tests.
        if path or not words[max(start - 4, 0)].startswith("vlSelection"):
            found.append(tuple(path[1:] if path[1:] and path[0] == "datum" else path))
    return found


def fields(piece: Any) -> set[Path]:
    """The paths that a piece reads of a row."""
    found = {path_of(text) for key, text in strings(piece) if key in FIELD_KEYS and text}
    return found.union(*map(read_by, within(piece)))


def objects(piece: Any) -> Iterator[dict[str, Any]]:
    """Each object in a piece of a specification, but for those in its rows."""
    if isinstance(piece, dict):
        yield piece
        piece = [value for key, value in piece.items() if key != "values"]
    if isinstance(piece, list):
        for item in piece:
            yield from objects(item)
