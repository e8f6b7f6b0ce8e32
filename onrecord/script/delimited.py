"""CSV and its kin as a raw table. pandas parses; this finds what it would get wrong in silence."""

import csv
import io
import re
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from onrecord.script import dialect
from onrecord.script.dialect import TableError
from onrecord.script.sources import Raw, text_of

SAMPLE_CELLS = 1000
# Each starts with a plain character, which is what makes a search quick.
LEADING_ZERO = re.compile(r'0(?<=[,;|\s"]0)\d+[ "]*(?:[,;|\t\n]|\Z)')
DECIMAL_COMMA = re.compile(r'"-?[\d.]+,\d+"')


def delimited(
    path: Path,
    wanted: Sequence[str],
    texts: Sequence[str],
    decimal: str | None,
    separator: str | None,
    encoding: str,
) -> Raw:
    text = text_of(path, encoding)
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
    verbatim = set(map(dialect.fold, texts))
    as_text = {i for i, name in enumerate(names) if dialect.fold(name) in verbatim}
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        frame = _parse(text, separator, header, len(names), as_text, path)
    doubtful = _doubtful(frame, text, points_may_group=separator != "," or decimal == ",")
    # pandas reads a long file in pieces, and a column of mixed objects is one where they disagreed.
    doubtful |= {position for position, kind in frame.dtypes.items() if kind == np.dtype(object)}
    if doubtful - as_text:
        frame = _parse(text, separator, header, len(names), as_text | doubtful, path)
    frame.columns = pd.Index(names)
    return Raw(frame, commas=separator == ",")


def _doubtful(frame: pd.DataFrame, text: str, points_may_group: bool) -> set[int]:
    """The columns in which pandas may have misread 007 as 7, or 1.200 as 1.2."""
    whole, grouped = set(), set()
    for position, column in frame.items():
        if column.dtype.kind in "iuf":
            sample = np.abs(column.to_numpy()[:SAMPLE_CELLS])
            sample = sample[np.isfinite(sample)]
            if (sample % 1 == 0).all():
                whole.add(position)
            if (
                column.dtype.kind == "f"
                and (
                    (sample == 0) | ((sample >= 1) & (sample < 1000) & (sample.round(3) == sample))
                ).all()
            ):
                grouped.add(position)
    points_may_group = points_may_group or bool(grouped and DECIMAL_COMMA.search(text))
    return (whole if whole and LEADING_ZERO.search(text) else set()) | (
        grouped if points_may_group else set()
    )


def _parse(
    text: str, separator: str, header: int, width: int, as_text: set[int], path: Path
) -> pd.DataFrame:
    def parse(skipped: int | set[int]) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(text.encode()),
            sep=separator,
            header=None,
            names=range(width),
            skiprows=skipped,
            dtype=dict.fromkeys(as_text, object) or None,
            keep_default_na=False,
            na_values=[""],
            skipinitialspace=True,
            skip_blank_lines=False,
        )

    try:
        frame = parse(header + 1)
    except pd.errors.ParserError:
        return _row_by_row(text, separator, header, path, None)
    one_line_each = len(frame) + header + 1 == text.count("\n") + (text[-1] != "\n")
    if one_line_each and isinstance(frame.index, pd.RangeIndex) and not frame[width - 1].hasnans:
        frame.index += header + 2
        return frame
    frame = _row_by_row(text, separator, header, path, frame)
    empty = frame.isna().to_numpy().all(axis=1)
    # An empty row has turned each column of whole numbers into floats.
    if empty.any() and not empty.all() and any(each.kind == "f" for each in frame.dtypes):
        skipped = {*range(header + 1), *(np.flatnonzero(empty) + header + 1).tolist()}
        return parse(skipped).set_axis(frame.index[~empty])
    return frame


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
