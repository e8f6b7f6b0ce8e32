"""Doing once, in the warm parent, what each script's process would otherwise do for itself."""

import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pyarrow

from onrecord.runtime.converters.dispatch import convert
from onrecord.tabular.table import read_table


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
