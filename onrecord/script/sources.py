"""Each kind of file as a raw table, indexed by the line on which each row starts."""

import csv
import io
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from onrecord.faults import SeriesError
from onrecord.files import decode
from onrecord.script import dialect
from onrecord.script.dialect import TableError

# 007, and 0,5 in quotes. Each starts with a plain character, which is what makes a search quick.
MISREAD = [re.compile(each) for each in (r'0(?<=[,\n "]0)\d+[ "]*(?:[,\n]|\Z)', r'"-?[\d.]+,\d+"')]


class Raw(NamedTuple):
    frame: pd.DataFrame
    typed: bool = False  # the format says which cells are text, so none is taken for a number
    commas: bool = False  # commas separate its fields, so 1.234 is no whole number


def _text(path: Path, encoding: str) -> str:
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


def delimited(
    path: Path,
    wanted: Sequence[str],
    texts: Sequence[str],
    decimal: str | None,
    separator: str | None,
    encoding: str,
) -> Raw:
    text = _text(path, encoding)
    if not text or text.isspace():
        raise TableError(f"{path}: the file is empty.")
    if text.startswith("```"):
        raise TableError(f"{path}:1: the table is inside a code fence. Delete the ``` lines.")
    separator = separator or dialect.find_separator(text, wanted, str(path))
    rows = dialect.sample(text, separator)
    if not rows:
        raise TableError(f"{path}: a quote is never closed, or this is not a table of text.")
    told = text.lstrip('"').startswith("sep=")
    header = told + dialect.find_header(rows[told:], wanted)
    names = rows[header]
    # pandas is left to find the numbers only where it cannot misread one.
    as_text = separator != "," or decimal == "," or any(each.search(text) for each in MISREAD)
    verbatim = set(map(dialect.fold, texts))
    types = (
        object
        if as_text
        else {i: object for i, name in enumerate(names) if dialect.fold(name) in verbatim} or None
    )

    def parse(skipped: int | set[int]) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(text.encode()),
            sep=separator,
            header=None,
            names=range(len(names)),
            skiprows=skipped,
            dtype=types,
            keep_default_na=False,
            na_values=[""],
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        )

    try:
        frame = parse(header + 1)
    except pd.errors.ParserError:
        frame = None
    one_line_each = frame is not None and len(frame) + header + 1 == text.count("\n") + (
        text[-1] != "\n"
    )
    if (
        frame is None
        or not one_line_each
        or not isinstance(frame.index, pd.RangeIndex)
        or frame.iloc[:, -1].hasnans
    ):
        frame = _row_by_row(text, separator, header, path, frame)
        empty = frame.isna().to_numpy().all(axis=1)
        # An empty row has turned each column of whole numbers into floats.
        if empty.any() and not empty.all() and any(each.kind == "f" for each in frame.dtypes):
            skipped = {*range(header + 1), *(np.flatnonzero(empty) + header + 1).tolist()}
            frame = parse(skipped).set_axis(frame.index[~empty])
    else:
        frame.index += header + 2
    frame.columns = pd.Index(names)
    return Raw(frame, commas=separator == ",")


def _row_by_row(
    text: str, separator: str, header: int, path: Path, parsed: pd.DataFrame | None
) -> pd.DataFrame:
    """pandas pads a short row and shifts a long one in silence, so a doubtful file is checked."""
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    usable = parsed is not None and isinstance(parsed.index, pd.RangeIndex)
    rows, lines, width, line = [], [], 0, 1
    for position, row in enumerate(reader):
        if position == header:
            width, needed = len(row), max(i for i, name in enumerate(["x", *row]) if name.strip())
        elif position > header:
            if any(map(str.strip, row)) and (len(row) < needed or any(map(str.strip, row[width:]))):
                raise TableError(
                    f"{path}:{line}: this row has {len(row)} fields, and the header has {width}. "
                    f"Close its quotes, quote a cell that holds {separator!r}, or delete a footer."
                )
            lines.append(line)
            if not usable:
                rows.append([*row, *[""] * width][:width])
        line = reader.line_num + 1
    if parsed is not None and usable and len(parsed) == len(lines):
        return parsed.set_axis(lines)
    if usable or (parsed is None and text.count('"') % 2):
        raise TableError(f"{path}:{lines[-1] if lines else 1}: a quote is never closed.")
    return pd.DataFrame(rows, index=lines, columns=range(width), dtype=object).replace("", np.nan)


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
    for line, text in enumerate(_text(path, encoding).split("\n"), 1):
        try:
            if text.strip():
                rows[line] = {**json.loads(text)}
        except (ValueError, TypeError):
            raise TableError(
                f"{path}:{line}: this line is not a JSON object. Put one whole object on each line."
            ) from None
    return Raw(pd.DataFrame(list(rows.values()), index=list(rows)), typed=True)


def parquet(path: Path) -> Raw:
    # Through Python, so that the build knows which file was read.
    frame = pd.read_parquet(io.BytesIO(path.read_bytes()))
    frame = frame.reset_index(drop=not any(frame.index.names))
    return Raw(frame.set_axis(range(1, len(frame) + 1)), typed=True)
