"""A file of any format as a grid. Each is opened by Python, so that a build sees it read."""

import io
import json
import re
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from onrecord.support.faults import SeriesError
from onrecord.support.files import LFS_POINTER, decode
from onrecord.tabular.delimited import read_delimited
from onrecord.tabular.grid import HEAD, Column, Grid, TableError
from onrecord.tabular.layout import has_names


def load(
    path: Path, wanted: list[str], separator: str | None, encoding: str, sheet: str | None
) -> Grid:
    """A file's cells, whatever its kind."""
    if not path.is_file():
        raise TableError(f"{path}: there is no such file. Give its path from the script's folder.")
    data = path.read_bytes()
    if data.startswith(LFS_POINTER):
        raise TableError(f"{path}: this is a Git LFS pointer, not the data. Run `git lfs pull`.")
    match path.suffix.lower():
        case ".xlsx" | ".xlsm":
            return _workbook(path, data, wanted, sheet)
        case ".jsonl" | ".ndjson":
            return _json_lines(path, _text(path, data, encoding))
        case ".parquet":
            exact = {"integer_object_nulls": True}  # as floats, long ids would run together
            frame = pd.read_parquet(io.BytesIO(data), to_pandas_kwargs=exact)
            frame = frame.reset_index(drop=not any(frame.index.names))
            return _grid(path, frame.set_axis(range(1, len(frame) + 1)), named=True)
        case ".xls" | ".ods" | ".numbers" | ".json" | ".gz" | ".zip":
            raise TableError(f"{path}: save it as CSV, TSV, .xlsx, .jsonl or .parquet.")
    text = _text(path, data, encoding)
    del data  # which may be very large
    return read_delimited(str(path), text, separator)


def _grid(path: Path, frame: pd.DataFrame, named: bool) -> Grid:
    names = [str(name) for name in frame.columns] if named else None
    columns = [Column(cells) for _, cells in frame.items()]
    return Grid(str(path), columns, frame.index.to_numpy(), np.full(*frame.shape), names=names)


def _text(path: Path, data: bytes, encoding: str) -> str:
    try:
        text = decode(data, str(path), encoding)
    except SeriesError as error:
        fix = 'Save it as "CSV UTF-8", or name its encoding, as in encoding="cp1252".'
        raise TableError(f"{error.faults[0].place}: {error.faults[0].cause}. {fix}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise TableError(f"{path}:{line}: there is a NUL character. Export it again as UTF-8.")
    if not text or text.isspace():
        raise TableError(f"{path}: the file is empty. Export it again.")
    return text


def _json_lines(path: Path, text: str) -> Grid:
    rows = {}
    for line, record in enumerate(text.split("\n"), 1):
        try:
            if record.strip():
                rows[line] = {**json.loads(record)}
        except ValueError, TypeError:
            fix = "Put one whole object on each line."
            raise TableError(f"{path}:{line}: this line is not a JSON object. {fix}") from None
    return _grid(path, pd.DataFrame(list(rows.values()), list(rows), dtype=object), named=True)


def _workbook(path: Path, data: bytes, wanted: list[str], name: str | None) -> Grid:
    import openpyxl

    try:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except Exception as error:
        raise TableError(f"{path}: this is not a workbook ({error}). Save it as .xlsx.") from None
    sheets = {sheet: _cells(sheet) for sheet in book.worksheets if name in (None, sheet.title)}
    filled = [sheet for sheet, cells in sheets.items() if pd.notna(cells).any()]
    fitting = [sheet for sheet in filled if any(has_names(r, wanted) for r in sheets[sheet][:HEAD])]
    if len(fitting or filled) != 1:
        raise TableError(f"{path}: its sheets are {book.sheetnames}. Choose one with sheet=.")
    (sheet,) = fitting or filled
    # In read-only mode, which is quick and ignores broken drawings, only the XML has the merges.
    cells, xml = sheets[sheet], sheet._get_source().read().decode()
    if re.search(r"<(\w+:)?f[ >]", xml):
        formulas = _cells(openpyxl.load_workbook(io.BytesIO(data), read_only=True)[sheet.title])
        for row, column in np.argwhere(pd.isna(cells) & pd.notna(formulas)):
            if '""' not in str(formulas[row, column]):
                problem = f"the formula {formulas[row, column]} has no saved value"
                raise TableError(f"{path}:{row + 1}: {problem}. Open it in a spreadsheet and save.")
    for span in sorted(re.findall(r'mergeCell ref="(.+?)"', xml)):
        left, top, right, bottom = openpyxl.utils.range_boundaries(span)
        # A title or a note stays one cell, which is how it is told from a row of the table.
        right = right if pd.notna(cells[top - 1 : top]).sum() > 1 else left
        merged = cells[top - 1 : bottom, left - 1 : right]
        merged[:] = merged[:1, :1]
    return _grid(path, pd.DataFrame(cells, range(1, len(cells) + 1), dtype=object), named=False)


def _cells(sheet: Any) -> np.ndarray:
    sheet.reset_dimensions()  # some programs save a wrong size
    return np.array(list(zip_longest(*sheet.values)), dtype=object).T
