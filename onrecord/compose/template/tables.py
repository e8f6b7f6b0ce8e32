"""A result laid out as a table."""

import re
from collections.abc import Mapping
from typing import Any

from onrecord.compose.numbers import formats
from onrecord.compose.numbers.formats import Style
from onrecord.compose.passes.styled import key_of
from onrecord.compose.stashed import LaidColumn, Layout, Literal, Shown
from onrecord.compose.template import table_data
from onrecord.compose.template.expressions import Expression
from onrecord.compose.template.ledger import Ledger
from onrecord.compose.template.values import (
    Estimate,
    Formatted,
    Rounded,
    Typed,
    is_missing,
    is_number,
    parts,
)
from onrecord.document.nodes import Column
from onrecord.support import limits
from onrecord.support.faults import UsageError, nearest

DASH = "–"
P_VALUE = re.compile(r"p|[pP][-_ .]?val(ue)?s?|P>\|[tz]\|")
COUNTS = ("n", "count", "nobs", "size")
NUMERIC = Estimate | Formatted | Rounded | None
OPTIONS = ("heading", "format", "digits")


def lay_out(
    ledger: Ledger,
    expression: Expression,
    source: Any,
    columns: Any = None,
    digits: Any = None,
    index: Any = None,
    rows: Any = None,
    highlight: Any = None,
) -> Layout:
    """The rows and columns that a call of `table` asks for, formatted."""
    data = table_data.gather(source, wants_index=bool(index))
    wanted = _specifications(columns, list(data.columns), [name for name, _ in data.labels])
    order = range(len(data.names)) if rows is None else _positions(rows, data.names)
    marked = set() if highlight is None else set(_positions(highlight, data.names))
    shown = [name for name in wanted if name in data.columns]
    is_long = len(order) * len(shown) > limits.MARKED_CELLS

    laid: list[LaidColumn] = []
    labels = [] if index is False else data.labels
    for name, cells in labels:
        is_named_by_index = isinstance(index, str) and not laid
        typed = index if is_named_by_index else wanted.get(name, {}).get("heading")
        heading, texts = (
            _heading(ledger, expression, typed, name),
            [_label(cells[i]) for i in order],
        )
        laid.append(
            LaidColumn(heading, Column("label", texts, [texts]), [], is_typed=typed is not None)
        )
    row_keys = [] if is_long else [_row_key(expression, laid, row) for row in range(len(order))]
    counts = [row for row, i in enumerate(order) if str(data.names[i]).lower() in COUNTS]
    for name in shown:
        options, cells = wanted[name], [data.columns[name][i] for i in order]
        if "digits" not in options and _holds_p_values(name, cells, list(data.columns)):
            options = {"format": "pvalue", **options}
        step = "" if data.is_series else _column_key(name, options)
        column = _column(ledger, cells, options, digits, [key + step for key in row_keys], counts)
        given = options.get("heading")
        heading = _heading(ledger, expression, given, name)
        spelled = str(name) if given is not None and isinstance(name, Typed) else ""
        laid.append(column._replace(heading=heading, is_typed=given is not None, source=spelled))
    return Layout(laid, [i in marked for i in order], is_long)


def _heading(ledger: Ledger, expression: Expression, given: Any, name: Any) -> str:
    """A column's heading: the note's, or else its own name, which is not read as Markdown."""
    if given is not None:
        own = expression._replace(sources=frozenset()) if isinstance(given, Typed) else expression
        return ledger.show(given, own)
    text = "" if name is None else str(name)
    return text and ledger.stash.token(Literal(text))


def _row_key(expression: Expression, labels: list[LaidColumn], row: int) -> str:
    """Start a cell's name, from the labels that are shown, or else from its row's place."""
    return (
        f"{expression.name}[{', '.join(key_of(laid.column.texts[row]) for laid in labels) or row}]"
    )


def _column_key(name: Any, options: Mapping[str, Any]) -> str:
    """End a cell's name. A column's own is public only as its heading, or if the note spells it."""
    is_public = "heading" not in options or isinstance(name, Typed)
    step = str(name if is_public else options["heading"])
    return f".{step}" if step.isidentifier() else f"[{key_of(step)}]"


def _label(label: Any) -> str:
    """A row's label as text. It is a name, so 0.1234 and 0.1235 must stay apart."""
    if is_missing(label):
        return DASH
    return f"{label:.15g}" if isinstance(label, float) else str(label)


def _column(
    ledger: Ledger,
    cells: list[Any],
    options: Mapping[str, Any],
    digits: Any,
    keys: list[str],
    counts: list[int],
) -> LaidColumn:
    """Format one column.

    `keys` name its cells, unless the table is long. `counts` are the rows called n or so.
    """
    kinds = set(map(type, cells))
    if any(issubclass(kind, Typed) for kind in kinds):
        _refuse_typed_numbers(cells)
    unrounded = _unrounded(cells) if kinds != {float} else [cells]
    numbers = [value for part in unrounded for value in part if is_number(value)]
    asked = _style(options, digits, numbers)
    style = asked.fitted(numbers)
    given = (digits, options.get("digits"), options.get("format", "pvalue"))
    is_asked = all(isinstance(option, Typed) or option in (None, "pvalue") for option in given)
    spelled = asked.spelled if is_asked else ""  # a format that the data picks is a result
    single = style._replace(interval=False)
    whole = single if {"digits", "format"} & {*options} else single._replace(digits=0)
    if kinds == {float} and not keys and not counts:  # the bulk of a long table
        texts = [_missing(cell) if is_missing(cell) else single.text(cell) for cell in cells]
        return LaidColumn("", Column("number", texts, unrounded), [], spelled)

    def shown(row: int, cell: Any) -> Shown:
        key = keys[row] if keys else ""
        if isinstance(cell, Estimate):
            if not any(map(is_missing, parts(cell))):
                return ledger.value(cell, key, style=style)
            cell = cell.value
        if is_missing(cell):
            return ledger.value(_missing(cell), key)
        # pandas makes a float of a count that shares its column with means, as in describe().
        is_count = row in counts and isinstance(cell, float) and cell.is_integer()
        return ledger.value(cell, key, style=whole if is_count or isinstance(cell, int) else single)

    values = [shown(row, cell) for row, cell in enumerate(cells)]
    is_numeric = all(is_number(cell) or isinstance(cell, NUMERIC) for cell in cells)
    column = Column("number" if is_numeric else "text", [value.text for value in values], unrounded)
    return LaidColumn("", column, [value.node for value in values] if keys else [], spelled)


def _refuse_typed_numbers(cells: list[Any]) -> None:
    for cell in cells:
        if isinstance(cell, Typed) and re.search(r"\d", str(cell)):
            raise UsageError(f'a typed number: "{cell}"', "Report it from the script.")


def _unrounded(cells: list[Any]) -> list[list[Any]]:
    """A column's unrounded values: one list, or three if any cell is an estimate."""
    plain = [cell.source if isinstance(cell, Formatted) else cell for cell in cells]
    if not any(isinstance(cell, Estimate) for cell in plain):
        return [plain]
    return [[[*parts(cell), None, None][part] for cell in plain] for part in range(3)]


def _missing(cell: float | None) -> str:
    if cell is None or cell != cell:
        return DASH
    return "∞" if cell > 0 else "−∞"


def _holds_p_values(name: Any, cells: list[Any], beside: list[Any]) -> bool:
    if not P_VALUE.fullmatch(str(name)):
        return False
    numbers = [cell for cell in cells if not is_missing(cell)]
    # A bare "p" may be a share, whose zero is a true zero.
    is_share = name == "p" and "se" not in beside and not all(numbers)
    return all(isinstance(p, float) and 0 <= p <= 1 for p in numbers) and not is_share


def _positions(wanted: Any, names: list[Any]) -> list[int]:
    places = {name: position for position, name in enumerate(names)}
    wanted = wanted if isinstance(wanted, list | tuple) else [wanted]
    for name in wanted:
        if name not in places:
            raise UsageError(f"the table has no row '{name}'", nearest(name, names))
    return [places[name] for name in wanted]


def _specifications(
    columns: Any, available: list[Any], index_names: list[Any]
) -> dict[Any, Mapping[str, Any]]:
    if not isinstance(columns, Mapping):
        columns = {name: {} for name in (available if columns is None else columns)}
    wanted = {
        name: given if isinstance(given, Mapping) else {"heading": given}
        for name, given in columns.items()
    }
    for name, options in wanted.items():
        if name not in available and name not in index_names:
            raise UsageError(f"the table has no column '{name}'", nearest(name, available))
        for option in options:
            if option not in OPTIONS:
                raise UsageError(f"a column has no option '{option}'", nearest(option, OPTIONS))
    return wanted


def _style(options: Mapping[str, Any], digits: Any, numbers: list[float]) -> Style:
    style = formats.parse(options.get("format", "auto"))
    if "digits" in options:
        style = style.then("fixed", options["digits"])
    elif (
        style.digits is None
        and style.unit != "pvalue"
        and any(isinstance(number, float) for number in numbers)
    ):
        style = style.then("fixed", digits)
    return style
