"""Doing once, in the warm parent, what each script's process would otherwise do for itself."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api  # noqa: F401
import statsmodels.formula.api as smf

from onrecord.script import figures, tables  # noqa: F401


def warm_up() -> None:
    """A small analysis, which triggers the libraries' lazy imports and fills their caches."""
    rows = "".join(f"{'abc'[i % 3]},{i},{np.sin(i)}\n" for i in range(12))
    frame = pd.read_csv(io.StringIO(f"group,x,y\n{rows}"))
    frame.groupby("group").y.agg(["mean", "std", "count"])
    smf.ols("y ~ x + C(group)", frame).fit(cov_type="HC3").conf_int()
    figure, axes = plt.subplots()
    axes.errorbar(frame.x, frame.y, yerr=0.1, fmt="o")
    axes.bar(frame.x, frame.y)
    axes.set(xlabel="x", ylabel="y")
    figures.to_svg(figure, "warm-up")
    plt.close(figure)
