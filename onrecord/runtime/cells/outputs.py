"""What a notebook would show of an object, made the same tomorrow and on another machine."""

import os
import pprint
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import artist, container, figure

from onrecord.results.model import FigureResult, Refusal
from onrecord.runtime.cells import media
from onrecord.runtime.converters import libraries, styled
from onrecord.runtime.converters.characters import UNPRINTABLE
from onrecord.runtime.converters.dispatch import convert
from onrecord.support import limits

UNSTEADY = (
    (re.compile(r"\x1b\[[\d;?]*[A-Za-z]|\r(?=\n)"), ""),
    (re.compile(r"(?m)^.*[\r\b].*\n?"), ""),  # a progress bar
    (re.compile(r" at 0x[0-9a-fA-F]{6,}"), ""),
    (re.compile(r"[^\s'\"(<]*[\\/](?:site|dist)-packages[\\/]"), ""),
)
CLOCK = re.compile(
    r"\bDate: +(?:\w{3}, \d\d \w{3} \d{4}|[\d-]{10} \d\d:\d\d)|\bTime: +\d\d:\d\d:\d\d"
)


def of(value: Any) -> tuple[media.Shown, Any]:
    """What a notebook would show of a value, and the matplotlib figure that this is, if any."""
    if isinstance(value, getattr(sys.modules.get("matplotlib.animation"), "Animation", ())):
        raise ValueError(media.cannot_show("an animation"))
    if _is_drawn_already(value) or libraries.home(value) == "tqdm":
        return "", None
    if (drawn := libraries.figure_of(value)) or isinstance(value, figure.Figure):
        return convert(drawn or value, "the figure"), drawn or value
    if made := libraries.chart_of(value) or styled.of(value) or _picture(value):
        return made, None
    frame = value if isinstance(value, pd.DataFrame) else libraries.frame_of(value)
    if isinstance(frame, pd.DataFrame):
        own = value if hasattr(value, "_repr_html_") else frame
        with pd.option_context("display.max_columns", pd.get_option("display.max_columns") or 20):
            return styled.from_html(own._repr_html_()), None
    if type(value) in (list, dict, set, tuple):
        return pprint.pformat(value, width=88, sort_dicts=False, compact=True), None
    return media.of_object(value), None


def _is_drawn_already(value: Any) -> bool:
    """Whether a value is what a call that draws gives back, and so is not to be shown.

    The figure itself comes at the cell's end.
    """
    if isinstance(value, np.ndarray) and value.dtype == object:
        return any(map(_is_from_matplotlib, np.ravel(value)[:4]))
    if isinstance(value, list | tuple):
        return any(map(_is_from_matplotlib, value[:4]))
    return not isinstance(value, figure.Figure) and _is_from_matplotlib(value)


def _is_from_matplotlib(value: Any) -> bool:
    if isinstance(value, artist.Artist | container.Container):
        return True
    if type(value) is list:
        return any(map(_is_from_matplotlib, value[:1]))
    return libraries.home(value) == "matplotlib"


def _picture(value: Any) -> FigureResult | None:
    """An image, such as Pillow's, as a figure. Anything else gives None."""
    if libraries.home(value) != "PIL" or not hasattr(value, "_repr_png_"):
        return None
    if getattr(value, "is_animated", False):
        raise ValueError(media.cannot_show("an animation"))
    (holder := figure.Figure()).add_axes((0, 0, 1, 1)).imshow(value.convert("RGB"))
    holder.axes[0].set_axis_off()
    made: FigureResult = convert(holder, "the image")
    return made


def steady(text: str, root: str) -> str | Refusal:
    """Printed text without progress bars, addresses, clocks and local paths."""
    for pattern, replacement in UNSTEADY:
        text = pattern.sub(replacement, text)
    text = CLOCK.sub(lambda match: " " * len(match[0]), text)
    home = os.path.join(Path.home(), "")
    for path, name in ((os.path.join(root, ""), ""), (root, "."), (home, "~/")):
        if len(path) > 1:
            text = text.replace(path, name)
    if len(text) > limits.OUTPUT_CHARACTERS:
        return Refusal(
            f"It is over the limit of {limits.OUTPUT_CHARACTERS:,} characters. Print less."
        )
    return UNPRINTABLE.sub("", re.sub(r"(?m)[ \t]+$", "", text)).strip("\n")


def shows_itself(value: Any) -> bool:
    """Whether an object calls `display` for itself. The libraries that are converted need not."""
    is_converted = libraries.home(value) in ("plotly", "plotnine", "altair", "tqdm")
    return hasattr(type(value), "_ipython_display_") and not is_converted
