"""Seeded data, ways to change it, and the drawing of a plot from the gallery."""

import copy
import io
import warnings
from contextlib import contextmanager

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from onrecord.runtime.converters.dispatch import convert
from onrecord.runtime.converters.matplotlib_figures.figures import STYLE
from tests.figures.gallery import GALLERY

IMPORTS = {
    "matplotlib": "from matplotlib import artist, collections, colors, lines, offsetbox, patches, path, ticker, transforms",
    "seaborn": "import seaborn as sns, seaborn.objects as so",
    "plotnine": "from plotnine import *",
    "altair": "import altair as alt; chart = alt.Chart(df)",
    "plotly": "import plotly.express as px, plotly.graph_objects as go; from onrecord import public_rows",
}
ROWS = 12


def sample(seed=0):
    chance = np.random.RandomState(seed)
    rows = {
        "x": np.arange(1.0, ROWS + 1),
        "y": chance.uniform(1, 9, ROWS),
        "n": chance.uniform(1, 9, ROWS),
        "g": list("abcd") * 3,
        "h": list("uuuuwwwwuwuw"),
        "p": np.arange(ROWS) % 3 == 0,
    }
    v, z = chance.uniform(1, 9, 4), chance.uniform(1, 9, (5, 5))
    return {"df": pd.DataFrame(rows), "v": v, "z": z, "names": list("abcd"), "k": 40}


def changed(data, how, seed=0):
    """A copy of the data that is changed in one of the ways in CHANGES, or is only "rounded"."""
    data, chance = copy.deepcopy(data), np.random.RandomState(seed + 1000)
    df, v, z = data["df"], data["v"], data["z"]
    row, other = chance.choice(ROWS, 2, replace=False)
    match how:
        case "values":
            fresh = sample(seed + 1)
            df["y"], v[:], z[:] = fresh["df"].y, fresh["v"], fresh["z"]
        case "one value a little":  # about half a pixel
            df.loc[row, "y"] += 0.02
            v[row % 4] += 0.02
            z[row % 5, other % 5] += 0.02
        case "all scaled":
            df["y"], v[:], z[:] = df.y * 1.25, v * 1.25, z * 1.25
        case "two values swapped":
            df.loc[[row, other], "y"] = df.y[[other, row]].to_numpy()
            v[:2], z[0, :2] = v[1::-1].copy(), z[0, 1::-1].copy()
        case "groups swapped":
            df["g"], df["h"] = (
                df.g.replace({"a": "b", "b": "a"}),
                df.h.replace({"u": "w", "w": "u"}),
            )
        case "labels swapped":
            data["names"] = list("bacd")
        case "a count":
            data["k"] += 7
        case "sizes":
            df["n"] = chance.permutation(df.n.to_numpy())
        case "a flag":
            df.loc[row, "p"] = not df.p[row]
        case "a point added":
            df.loc[ROWS] = [ROWS + 1.0, chance.uniform(2, 8), 5.0, "b", "u", False]
        case "a point removed":
            data["df"] = df.iloc[:-1].copy()
        case "rounded":
            for name in "yn":
                df[name] *= 1 + chance.normal(0, 1e-11, ROWS)
            v *= 1 + chance.normal(0, 1e-11, 4)
            z *= 1 + chance.normal(0, 1e-11, z.shape)
    return data


CHANGES = (
    *("values", "one value a little", "all scaled", "two values swapped", "groups swapped"),
    *("labels swapped", "a count", "sizes", "a flag", "a point added", "a point removed"),
)


@contextmanager
def drawn(library, name, data, settings=None):
    """A plot of the gallery, as a script would give it to `report`."""
    df = data["df"].assign(t=pd.date_range("2026-01-01", periods=len(data["df"])))
    names = data | {column: df[column].to_numpy() for column in "xyn"}
    names |= {"df": df, "groups": list(df.groupby("g")), "np": np, "plt": plt}
    names["ink"] = {"a": "red", "b": "blue", "c": "green", "d": "orange"}
    code = GALLERY[library][name]
    np.random.seed(0)
    with (
        mpl.style.context(["default", STYLE, settings or {}]),
        warnings.catch_warnings(action="ignore"),
    ):
        exec(IMPORTS[library], names)
        if library in ("matplotlib", "seaborn"):
            names["fig"], names["ax"] = plt.subplots()
            exec(code, names)
            made = names["fig"]
        elif library == "plotnine":
            made = eval(f"(ggplot(df, aes('x', 'y')) + {code}).draw()", names)
        else:
            made = eval(code, names)
        try:
            yield made
        finally:
            plt.close("all")


def marks(library, name, data, settings=None):
    with drawn(library, name, data, settings) as made:
        return convert(made, "chart").marks


def marks_and_picture(library, name, data):
    """What the record gets of a plot, and what its reader gets, by none of our own code."""
    with drawn(library, name, data) as made:
        if library == "plotly":
            picture = getattr(made, "chart", made).to_json()
        elif library == "altair":
            import vl_convert

            picture = vl_convert.vegalite_to_png(made.to_dict())
        else:
            made.savefig(pixels := io.BytesIO(), format="rgba", dpi=100, facecolor="white")
            picture = pixels.getvalue()
        return convert(made, "chart").marks, picture
