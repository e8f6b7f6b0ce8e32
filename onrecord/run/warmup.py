"""Doing once, in the warm parent, what each script's process would otherwise do for itself."""

import io
import re
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from onrecord.script import figures, tables  # noqa: F401

# These take most of a second, and make every fork slower, so they are loaded only if imported.
MODULE = rb"((?:statsmodels|scipy)[\w.]*)"
HEAVY = re.compile(rb"^ *(?:import %s|from %s import ([\w, ]*))" % (MODULE, MODULE), re.M)


def warm_up(root: str) -> None:
    _import_heavy(Path(root, "analysis"))
    _rehearse()


def _import_heavy(analysis: Path) -> None:
    wanted = set()
    for path in (*analysis.glob("*.py"), *analysis.glob("*/*.py")):
        with suppress(OSError):
            for plain, package, names in HEAVY.findall(path.read_bytes()):
                wanted |= {
                    plain or package,
                    *(package + b"." + each for each in re.findall(rb"\w+", names)),
                }
    for name in sorted(wanted):
        with suppress(ImportError):  # a function's name, or a mistake that its script will report
            import_module(name.decode())


def _rehearse() -> None:
    """A small analysis, which triggers the libraries' lazy imports and fills their caches."""
    rows = "".join(f"{'abc'[i % 3]},{i},{np.sin(i)}\n" for i in range(12))
    frame = pd.read_csv(io.StringIO(f"group,x,y\n{rows}"))
    frame.groupby("group").y.agg(["mean", "std", "count"])
    if formula := sys.modules.get("statsmodels.formula.api"):
        formula.ols("y ~ x + C(group)", frame).fit(cov_type="HC3").conf_int()
    figure, axes = plt.subplots()
    axes.errorbar(frame.x, frame.y, yerr=0.1, fmt="o")
    axes.set(xlabel="x", ylabel="y")
    figures.to_svg(figure, "warm-up")
    plt.close(figure)
