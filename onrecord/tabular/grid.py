"""A file's rows and columns, with the line on which each row starts."""

from dataclasses import dataclass, replace

import numpy as np

from onrecord.tabular.column import Column

HEAD = 60  # the header is among this many rows


class TableError(ValueError):
    """A table cannot be read without guessing."""


@dataclass(frozen=True)
class Grid:
    path: str
    columns: list[Column]
    lines: np.ndarray
    widths: np.ndarray  # how many fields each row has
    names: list[str] | None = None  # None until the header is found
    separator: str | None = None

    def head(self) -> list[tuple[str, ...]]:
        return list(zip(*(each.text[:HEAD].to_pylist() for each in self.columns), strict=True))

    def take(self, rows: np.ndarray) -> "Grid":
        if rows.all():
            return self
        columns = [Column(each.cells.take(np.flatnonzero(rows))) for each in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows], widths=self.widths[rows])

    def select(self, rows: list[int | str]) -> np.ndarray:
        """The rows that start on one of these lines, or have a cell with one of these texts."""
        found = np.isin(self.lines, [each for each in rows if not isinstance(each, str)])
        for text in (each for each in rows if isinstance(each, str)):
            found |= np.any([each.equals(text) for each in self.columns], axis=0)
        return found

    def refuse(self, rows: np.ndarray, problem: str, fix: str = "", label: str = "") -> None:
        """Stop at the first of these rows, if there are any, and say how to leave them all out."""
        if lines := self.lines[rows].tolist():
            run = len(lines) > 3 and (np.diff(np.flatnonzero(rows)) == 1).all()
            listed = [label] if label else range(lines[0], lines[-1] + 1) if run else lines[:50]
            fix = fix or f"If it is data, say keep={listed}."
            leave = "" if rows.all() else f" To leave it out, say skip={listed}."
            raise TableError(f"{self.path}:{lines[0]}: {problem}. {fix}{leave}")
