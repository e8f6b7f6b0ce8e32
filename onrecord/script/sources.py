"""Workbooks, JSON Lines and parquet as raw tables, indexed by the line on which each row starts."""

import io
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from onrecord.faults import SeriesError
from onrecord.files import decode
from onrecord.script import dialect
from onrecord.script.dialect import TableError


class Raw(NamedTuple):
    frame: pd.DataFrame
    typed: bool = False  # the format says which cells are text, so none is taken for a number
    commas: bool = False  # commas separate its fields, so 1.234 is not in thousands


def text_of(path: Path, encoding: str) -> str:
    try:
        text = decode(path.read_bytes(), str(path), encoding)
    except SeriesError as error:
        place, cause, *_ = error.faults[0]
        fix = 'Save it as "CSV UTF-8", or name its encoding, as in encoding="cp1252".'
        raise TableError(f"{place}: {cause}. {fix}") from None
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        raise TableError(
            f"{path}:{line}: there is a NUL character. Export the file again as UTF-8 text."
        )
    return text


def spreadsheet(path: Path, wanted: Sequence[str], sheet: str | None) -> Raw:
    books = _sheets(path)
    filled = {name: rows for name, rows in books.items() if rows and sheet in (None, name)}
    names = set(map(dialect.fold, wanted))
    fitting = {
        name: rows
        for name, rows in filled.items()
        if any(names <= set(map(dialect.fold, row)) for row in rows[: dialect.SAMPLE_ROWS])
    }
    if len(fitting or filled) != 1:
        raise TableError(
            f"{path}: its sheets are {', '.join(map(repr, books))}. "
            "Name the one that has the table with sheet=."
        )
    (rows,) = (fitting or filled).values()
    header = dialect.find_header(
        [list(map(str, row)) for row in rows[: dialect.SAMPLE_ROWS]], wanted
    )
    index = range(header + 2, len(rows) + 1)
    frame = pd.DataFrame(
        rows[header + 1 :], index=index, columns=list(map(str, rows[header])), dtype=object
    )
    return Raw(frame.mask(frame == ""))


def _sheets(path: Path) -> dict[str, list[list[Any]]]:
    """Each sheet's cells. An error such as #DIV/0! stays as text, where pandas would drop it."""
    import openpyxl

    data = path.read_bytes()
    try:
        values, formulas = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only)
            for only in (True, False)
        )
    except Exception as error:
        raise TableError(
            f"{path}: this is not an Excel workbook ({error}). Save it as .xlsx or CSV."
        ) from None
    books = {}
    for sheet in values.worksheets:
        sheet.reset_dimensions()
        rows = [
            ["" if cell is None else cell for cell in row]
            for row in sheet.iter_rows(values_only=True)
        ]
        if any("" in row or not row for row in rows):
            _refuse_unsaved(path, rows, formulas[sheet.title])
        width = max(map(len, rows), default=0)
        books[sheet.title] = (
            [row + [""] * (width - len(row)) for row in rows]
            if any(cell != "" for row in rows for cell in row)
            else []
        )
    return books


def _refuse_unsaved(path: Path, rows: list[list[Any]], sheet: Any) -> None:
    for line, (row, written) in enumerate(
        zip(rows, sheet.iter_rows(values_only=True), strict=False), 1
    ):
        for value, source in zip(row, written, strict=False):
            if (
                value == ""
                and isinstance(source, str)
                and source.startswith("=")
                and '""' not in source
            ):
                raise TableError(
                    f"{path}:{line}: the formula {source} has no saved value. "
                    "Open the file in a spreadsheet and save it."
                )


def json_lines(path: Path, encoding: str) -> Raw:
    rows = {}
    for line, text in enumerate(text_of(path, encoding).split("\n"), 1):
        try:
            if text.strip():
                rows[line] = {**json.loads(text)}
        except (ValueError, TypeError):
            raise TableError(
                f"{path}:{line}: this line is not a JSON object. Put one whole object on each line."
            ) from None
    return Raw(pd.DataFrame(list(rows.values()), index=list(rows)), commas=True)


def parquet(path: Path) -> Raw:
    # Through Python, so that the build knows which file was read.
    frame = pd.read_parquet(io.BytesIO(path.read_bytes()))
    frame = frame.reset_index(drop=not any(frame.index.names))
    return Raw(frame.set_axis(range(1, len(frame) + 1)), typed=True)
