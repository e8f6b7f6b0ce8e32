"""CSV and its kin as a grid of text."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise, zip_longest

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow

from onrecord.tabular import separators
from onrecord.tabular.grid import Column, Grid, TableError


def read_delimited(path: str, text: str, separator: str | None) -> Grid:
    """The cells of a file such as a CSV."""
    stated, text = separators.stated(text)
    separator = separator or stated
    start = separators.first_lines(text)
    separator = separator or _find_separator(path, start)
    titles = next((i for i, line in enumerate(start) if separator in line), 0)
    width, height = start[titles].count(separator) + 1, text.count("\n") + (text[-1] != "\n")
    if '"' not in text or (text.count('"') % 2 == 0 and f'{separator} "' not in text):
        # Arrow is far quicker, but needs one-line rows of one width, so titles are padded.
        with suppress(pa.ArrowInvalid):
            names, padded = list(map(str, range(width))), separator * (width - 1) + "\n"
            table = arrow.read_csv(
                pa.BufferReader(text.replace("\n", padded, titles).encode()),
                arrow.ReadOptions(column_names=names, use_threads=False),
                arrow.ParseOptions(delimiter=separator, ignore_empty_lines=False),
                arrow.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            )
            if len(table) == height:
                chunked = table.columns
                del table  # so that each column is held twice only while it is joined
                columns = [Column(chunked.pop(0).combine_chunks()) for _ in names]
                lines, widths = np.arange(1, height + 1), np.full(height, width, np.int32)
                widths[:titles] = 1
                return Grid(path, columns, lines, widths, separator)
    return _read_uneven(path, [f"{line}\n" for line in text.split("\n")[:height]], separator)


def _find_separator(path: str, lines: list[str]) -> str:
    separator, *others = separators.likely(lines)
    if others:
        options = " or ".join(f"separator={candidate!r}" for candidate in (separator, *others))
        raise TableError(f"{path}: more than one separator fits. Say {options}.")
    return separator


def _read_uneven(path: str, lines: list[str], separator: str) -> Grid:
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, ends = zip(*((tuple(row), reader.line_num) for row in reader), strict=True)
    spans = list(pairwise([0, *ends]))  # of each row, among the lines
    if (start := _open_quote(lines, rows, spans, separator)) is not None:
        fix = "Delete the mark that opens the cell, or close it and double any inside."
        raise TableError(f"{path}:{start + 1}: a quote is never closed. {fix}")
    columns = [Column(pa.array(cells, pa.string())) for cells in zip_longest(*rows, fillvalue="")]
    starts, widths = np.array([0, *ends[:-1]]) + 1, np.array(list(map(len, rows)))
    return Grid(path, columns, starts, widths, separator)


def _open_quote(
    lines: list[str], rows: Sequence[Sequence[str]], spans: list[tuple[int, int]], separator: str
) -> int | None:
    """Where a row starts that a stray quotation mark has run together with the next, if any has."""
    mark = re.escape(separator)
    long = [(start, end) for start, end in spans if end - start > 1]
    if long:
        # Two stray marks make one valid cell of the rows between them. Prose has ", " instead.
        inside = (line for start, end in long for line in lines[start:end])
        counts = {len(re.findall(f"{mark}(?! )", line)) for line in inside}
        width = len(rows[spans.index(long[0])])
        if width > 1 and counts == {width - 1}:
            return long[0][0]
    cell = rf'(?: *(?:"[^"]*")+ *|(?! *")[^{mark}\n]*)'
    for start, end in [*long, spans[-1]]:
        if not re.fullmatch(rf"{cell}(?:{mark}{cell})*\n?", "".join(lines[start:end])):
            return start
    return None
