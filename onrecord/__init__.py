"""A static site generator for data-driven notes. These are the names that a script imports."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from onrecord.results.model import Estimate
    from onrecord.runtime.reporting import display, public_rows, report
    from onrecord.tabular.table import read_table

__version__ = "0.3.0"
__all__ = ["Estimate", "display", "public_rows", "read_table", "report"]

_HOMES = {
    "Estimate": "results.model",
    "display": "runtime.reporting",
    "public_rows": "runtime.reporting",
    "report": "runtime.reporting",
    "read_table": "tabular.table",
}


def __getattr__(name: str) -> object:
    # Imported on first use: they need pandas, which the generator's own process seldom loads.
    if name not in _HOMES:
        raise AttributeError(f"module 'onrecord' has no attribute {name!r}")
    return getattr(import_module(f"onrecord.{_HOMES[name]}"), name)
