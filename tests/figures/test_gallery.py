"""Whenever other data gives another picture, the figure must stop. Rounding and fonts must not.

A sample runs by default. ONRECORD_ALL_FIGURES=1 runs every change on every plot, and with `-s`
prints the counts.
"""

import os
import random

import pytest

from onrecord.record.verdict.plots import Difference, difference
from tests.figures.drawing import CHANGES, changed, marks, marks_and_picture, sample
from tests.figures.gallery import GALLERY

RUNS_ALL = bool(os.environ.get("ONRECORD_ALL_FIGURES"))
EVERY = {"matplotlib": 6, "seaborn": 10, "plotnine": 10, "altair": 7, "plotly": 6}
PLOTS = [
    pytest.param(library, name, id=f"{library}: {name}")
    for library, plots in GALLERY.items()
    for number, name in enumerate(plots, 1)
    if RUNS_ALL or number % EVERY[library] == 0 or "class" in name
]
OTHER_MACHINE = {"font.family": "DejaVu Serif"}


@pytest.mark.parametrize(("library", "name"), PLOTS)
def test_another_picture_stops_and_another_machine_does_not(library, name):
    data, seed = sample(), random.Random(name).randrange(1000)
    old, old_picture = marks_and_picture(library, name, data)
    changes = CHANGES if RUNS_ALL else ["values", *random.Random(name).sample(CHANGES[1:], 2)]
    differed, got_through = 0, []
    for how in changes:
        new, picture = marks_and_picture(library, name, changed(data, how, seed))
        if picture != old_picture:
            differed += 1
            got_through += [] if difference(old, new).how else [how]
    print(
        f"\n{library}: {len(changes)} trials, {differed} differed, {len(got_through)} got through"
    )
    assert got_through == []
    assert differed or not RUNS_ALL
    elsewhere = marks(library, name, changed(data, "rounded"), OTHER_MACHINE)
    assert difference(old, elsewhere) == Difference(keeps_old=True)
