"""Doing once, in the warm parent, what each script's process would otherwise do for itself."""

import re
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pyarrow

from onrecord.runtime.converters import convert
from onrecord.tabular.table import read_table

# These take most of a second, and make every fork slower, so they are loaded only if imported.
MODULE = rb"((?:statsmodels|scipy)[\w.]*)"
HEAVY = re.compile(rb"^ *(?:import %s|from %s import ([\w, ]*))" % (MODULE, MODULE), re.M)


def import_heavy(root: str, slugs: list[str]) -> None:
    """Load what these notes' code, or any that is shared, imports of SciPy and statsmodels."""
    analysis = Path(root, "analysis")
    others = {script.parent.name for script in analysis.glob("*/run.py")} - set(slugs)
    in_folders = (path for path in analysis.glob("*/*.py") if path.parent.name not in others)
    wanted = set()
    for path in (*analysis.glob("*.py"), *in_folders):
        with suppress(OSError):
            for plain, package, names in HEAVY.findall(path.read_bytes()):
                wanted.add(plain or package)
                wanted.update(package + b"." + each for each in re.findall(rb"\w+", names))
    for name in sorted(wanted):
        with suppress(ImportError):  # a function's name, or a mistake that its script will report
            import_module(name.decode())


def stay_on_one_thread() -> None:
    """Arrow would start one to catch Ctrl-C, which no script is sent, and again after each fork."""
    pyarrow.enable_signal_handlers(False)


def rehearse() -> None:
    """A small analysis, which triggers the libraries' lazy imports and fills their caches."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rehearsal.csv")
        path.write_text(
            "group,x,y\n" + "".join(f"{'abc'[i % 3]},{i},{np.sin(i)}\n" for i in range(12))
        )
        frame = read_table(path)
    results = [frame.groupby("group").y.agg(["mean", "std", "count"])]
    if formula := sys.modules.get("statsmodels.formula.api"):
        results.append(formula.ols("y ~ x + C(group)", frame).fit(cov_type="HC3"))
    figure, axes = plt.subplots()
    axes.errorbar(frame.x, frame.y, yerr=0.1, fmt="o")
    axes.set(xlabel="x", ylabel="y")
    convert([*results, figure], "rehearsal")
    plt.close(figure)
