"""Running a script cell by cell, and keeping what a notebook would show under each."""

import __future__

import ast
import builtins
import io
import numbers
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.util import decode_source
from typing import Any

import matplotlib.pyplot as plt

from onrecord.results import cells
from onrecord.results.model import Cell, Refusal, Script
from onrecord.runtime import outputs, reporting


class _Printed(io.TextIOBase):
    """Stands for stdout, which still gets everything."""

    def __init__(self, shown: list[Any]) -> None:
        self._shown, self._real = shown, sys.stdout

    def write(self, text: str) -> int:
        if not (self._shown and isinstance(self._shown[-1], io.StringIO)):
            self._shown.append(io.StringIO())
        self._shown[-1].write(text)
        return self._real.write(text)

    def fileno(self) -> int:
        return self._real.fileno()

    encoding = "utf-8"
    buffer = property(lambda self: self._real.buffer)


class Notebook:
    """Only the `wanted` cells' output is kept. With None or "*", every cell's is."""

    def __init__(self, path: str, root: str, wanted: Collection[str] | None) -> None:
        self._path, self._root, self._wanted = path, root, wanted
        self._shown: list[Any] | None = None
        self._drawn: set[Any] = set()
        self._flags, self._has_exited = 0, False

    def run(self, names: dict[str, Any]) -> Script:
        with open(self._path, "rb") as file:
            module = ast.parse(source := decode_source(file.read()), self._path)
        spans = [(each.lineno, each.end_lineno or 0) for each in module.body]
        found, lines = cells.find(source, spans), source.split("\n")
        if len(found) == 1:
            with self._until_exit():
                exec(compile(module, self._path, "exec", dont_inherit=True), names)
            return Script(source, [], reporting.places, self._numbers(names))
        reporting.show = builtins.display = self.display  # type: ignore[attr-defined]
        plt.show = lambda *_, **__: self._flush_figures()
        names["__doc__"], done = ast.get_docstring(module, clean=False), []
        for name, first, last in found:
            body = [each for each in module.body if first <= each.lineno <= last]
            is_wanted = name and (self._wanted is None or {name, "*"} & {*self._wanted})
            shown = self._run_cell(body, lines, names, [] if is_wanted else None)
            done += [Cell(name, first, last, shown)] * bool(name)
        return Script(source, done, reporting.places, self._numbers(names))

    @contextmanager
    def _until_exit(self) -> Iterator[None]:
        """A script may end early with sys.exit(), and still have its results."""
        try:
            yield
        except SystemExit as exit:
            if exit.code not in (None, 0):
                raise
            self._has_exited = True

    def _numbers(self, names: dict[str, Any]) -> list[list[Any]]:
        """For `adopt`, which alone asks for them."""
        found = names.items() if self._wanted == ["*"] else ()
        real = ((n, e) for n, e in found if isinstance(e, numbers.Real) and e not in (True, False))
        return [[n, int(e) if isinstance(e, numbers.Integral) else float(e)] for n, e in real]

    def _run_cell(
        self, body: list[ast.stmt], lines: list[str], names: dict[str, Any], shown: list[Any] | None
    ) -> list[Any] | None:
        self._shown, self._drawn, value = shown, set(), None
        with redirect_stdout(sys.stdout if shown is None else _Printed(shown)):
            with self._until_exit():
                for statement in body if not self._has_exited else ():
                    value = self._execute(statement, names)
            after = (
                lines[(body[-1].end_lineno or 0) - 1].encode()[body[-1].end_col_offset :]
                if body
                else b""
            )
            if value is not None and not after.lstrip().startswith(b";"):
                self.display(value)
            self._flush_figures()
        texts = (
            outputs.steady(e.getvalue(), self._root) if isinstance(e, io.StringIO) else e
            for e in shown or ()
        )
        return None if shown is None else [each for each in texts if each != ""]

    def _execute(self, statement: ast.stmt, names: dict[str, Any]) -> Any:
        if isinstance(statement, ast.Expr):
            expression = ast.Expression(statement.value)
            return eval(compile(expression, self._path, "eval", self._flags, True), names)
        code = compile(ast.Module([statement], []), self._path, "exec", self._flags, True)
        self._flags = code.co_flags & __future__.annotations.compiler_flag
        exec(code, names)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            outputs.redirect_libraries(self.display, names)
        return None

    def display(self, *values: Any, **_: Any) -> None:
        for value in values if self._shown is not None else ():
            assert self._shown is not None
            made: object
            try:
                made, figure = outputs.of(value)
            except (TypeError, ValueError, ImportError) as error:  # a fault only if it is shown
                made, figure = Refusal(str(error)), None
            self._drawn.add(figure)
            self._shown += [io.StringIO(f"{made}\n"), ""] if isinstance(made, str) else [made]

    def _flush_figures(self) -> None:
        for figure in map(plt.figure, plt.get_fignums()):
            if figure.axes and figure not in self._drawn:
                self.display(figure)
        plt.close("all")
