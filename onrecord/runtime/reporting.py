"""`report` and `display`, by which a script gives results and output to its note."""

import sys
from collections.abc import Callable
from typing import Any

from onrecord.results.display import as_text
from onrecord.runtime.converters.dispatch import convert
from onrecord.runtime.converters.libraries import PublicRows, home

# A process runs one script, and these are its results so far.
results: dict[str, Any] = {}
places: list[list[Any]] = []  # each name, with the script's line that led to its call
is_building = False
show: Callable[..., None] = print


def report(**named: object) -> None:
    """Give results to the note, by name. Outside a build, print them."""
    for name, value in named.items():
        if name in results:
            raise ValueError(f"'{name}' is reported twice. Give each result a name of its own.")
        results[name] = convert(value, name)
        caller = sys._getframe(1)
        while caller.f_back and caller.f_globals.get("__name__") != "__main__":
            caller = caller.f_back
        places.append([name, caller.f_lineno])
        if not is_building:
            print(as_text(name, results[name]))


def display(*values: object) -> None:
    """Add to the output of the cell in hand. Outside a build, print."""
    show(*values)


def public_rows(chart: Any) -> PublicRows:
    """Say that all the rows behind an Altair or a Plotly chart may be published, seen or not."""
    if home(chart) not in ("altair", "plotly") or not hasattr(chart, "to_html"):
        raise TypeError("public_rows() takes a finished Altair or Plotly chart.")
    return PublicRows(chart)
