"""Running a script cell by cell, and keeping what a notebook would show under each."""

import __future__

import ast
import builtins
import io
import numbers
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from importlib.util import decode_source
from types import SimpleNamespace
from typing import Any

import matplotlib.pyplot as plt

from onrecord.results import cells
from onrecord.results.model import Refusal, Script, ScriptCell
from onrecord.runtime import reporting
from onrecord.runtime.cells import media, outputs
from onrecord.runtime.cells.redirects import Redirects


class _Printed(io.TextIOBase):
    """Stands in for stdout to keep what a cell prints. The real one still gets everything."""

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
    """Runs a script cell by cell, and keeps the output of the `wanted` cells.

    With None or "*", every cell's is kept.
    """

    def __init__(self, path: str, root: str, wanted: Collection[str] | None) -> None:
        self._path, self._root, self._wanted = path, root, wanted
        self._shown: list[Any] | None = None
        self._drawn: set[Any] = set()
        self._updatable: dict[object, list[Any]] = {}  # what was displayed with each display_id
        self._flags, self._has_exited = 0, False

    def run(self, names: dict[str, Any]) -> Script:
        """Run the script with these as its globals."""
        with open(self._path, "rb") as file:
            module = ast.parse(source := decode_source(file.read()), self._path)
        spans = [(statement.lineno, statement.end_lineno or 0) for statement in module.body]
        found, lines = cells.find(source, spans), source.split("\n")
        if len(found) == 1:
            with self._until_exit():
                exec(compile(module, self._path, "exec", dont_inherit=True), names)
            return Script(source, [], reporting.places, self._numbers(names))
        reporting.show = builtins.display = self.display  # type: ignore[attr-defined]
        Redirects(self).install()
        plt.show = lambda *_, **__: self._flush_figures()
        names["__doc__"], done = ast.get_docstring(module, clean=False), []
        for name, first, last in found:
            body = [statement for statement in module.body if first <= statement.lineno <= last]
            is_wanted = name and (self._wanted is None or {name, "*"} & {*self._wanted})
            shown = self._run_cell(body, lines, names, [] if is_wanted else None)
            if name:
                done.append(ScriptCell(name, first, last, shown))
        return Script(source, done, reporting.places, self._numbers(names))

    @contextmanager
    def _until_exit(self) -> Iterator[None]:
        """Let a script end early with sys.exit(), and still have its results."""
        try:
            yield
        except SystemExit as exit:
            if exit.code not in (None, 0):
                raise
            self._has_exited = True

    def _numbers(self, names: dict[str, Any]) -> list[list[Any]]:
        """The script's variables that are numbers, for `adopt`, which alone asks for them."""
        if self._wanted != ["*"]:
            return []
        return [
            [name, int(value) if isinstance(value, numbers.Integral) else float(value)]
            for name, value in names.items()
            if isinstance(value, numbers.Real) and value not in (True, False)
        ]

    def _run_cell(
        self, body: list[ast.stmt], lines: list[str], names: dict[str, Any], shown: list[Any] | None
    ) -> list[Any] | None:
        """Run one cell and give its output, unless there is no `shown` list to keep that in."""
        self._shown, self._drawn, value = shown, set(), None
        with redirect_stdout(sys.stdout if shown is None else _Printed(shown)):
            if not self._has_exited:
                with self._until_exit():
                    for statement in body:
                        value = self._execute(statement, names)
            if value is not None and not _ends_in_semicolon(body[-1], lines):
                self.display(value)
            self._flush_figures()
        if shown is None:
            return None
        flat = (output for item in shown for output in (item if type(item) is list else [item]))
        return [output for output in map(self._finished, flat) if output != ""]

    def _finished(self, output: Any) -> Any:
        is_printed = isinstance(output, io.StringIO)
        return outputs.steady(output.getvalue(), self._root) if is_printed else output

    def _execute(self, statement: ast.stmt, names: dict[str, Any]) -> Any:
        if isinstance(statement, ast.Expr):
            expression = ast.Expression(statement.value)
            return eval(compile(expression, self._path, "eval", self._flags, True), names)
        code = compile(ast.Module([statement], []), self._path, "exec", self._flags, True)
        self._flags = code.co_flags & __future__.annotations.compiler_flag
        exec(code, names)
        return None

    def display(
        self,
        *values: Any,
        raw: bool = False,
        clear: bool = False,
        display_id: object = None,
        update: bool = False,
        **_: Any,
    ) -> SimpleNamespace | None:
        """Add to the output of the cell in hand, if that is to be kept. The options are IPython's."""
        display_id = object() if display_id is True else display_id
        if clear:
            self.clear()
        if self._shown is not None:
            made = [output for value in values for output in self._outputs_of(value, raw)]
            if update:
                self._updatable.get(display_id, [])[:] = made
            else:
                self._shown.append(made)
                self._updatable[display_id] = made
        again = partial(self.display, display_id=display_id)
        handle = SimpleNamespace(
            display_id=display_id, display=again, update=partial(again, update=True)
        )
        return handle if display_id and not update else None

    def clear(self, wait: bool = False) -> None:
        """Take away what the cell has shown so far."""
        if self._shown:
            self._shown.clear()

    def _outputs_of(self, value: Any, is_bundle: bool) -> list[Any]:
        made: object
        try:
            if outputs.shows_itself(value):
                value._ipython_display_()
                return []
            made, figure = (media.of_bundle(value), None) if is_bundle else outputs.of(value)
        except (TypeError, ValueError, ImportError) as error:  # a fault only if it is shown
            made, figure = Refusal(str(error)), None
        self._drawn.add(figure)
        return [io.StringIO(made) if isinstance(made, str) else made]

    def _flush_figures(self) -> None:
        for figure in map(plt.figure, plt.get_fignums()):
            if figure.axes and figure not in self._drawn:
                self.display(figure)
        plt.close("all")


def _ends_in_semicolon(statement: ast.stmt, lines: list[str]) -> bool:
    """Whether a statement ends in a semicolon, which in a notebook hides its value."""
    line = lines[(statement.end_lineno or 0) - 1].encode()
    return line[statement.end_col_offset :].lstrip().startswith(b";")
