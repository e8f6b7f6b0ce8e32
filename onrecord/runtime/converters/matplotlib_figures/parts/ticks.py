"""What an axis says. Where its ticks stand is style, and labels that were set are not."""

import math
import re
from typing import Any

import numpy as np
from matplotlib import category, ticker

from onrecord.results.plot import Part
from onrecord.runtime.converters.fingerprint import Fingerprint
from onrecord.runtime.converters.matplotlib_figures.parts import looks
from onrecord.runtime.converters.matplotlib_figures.parts.places import SLACK

NUMBERS = (
    *(ticker.ScalarFormatter, ticker.NullFormatter, ticker.LogitFormatter),
    *(ticker.LogFormatter, ticker.LogFormatterMathtext, ticker.LogFormatterSciNotation),
)
DATES = ("matplotlib.dates", "pandas.plotting._matplotlib.converter")
FIXED = (ticker.FixedLocator, category.StrCategoryLocator)
SET_BY_HAND = (ticker.FixedFormatter, ticker.FuncFormatter, category.StrCategoryFormatter)
NUMERAL = re.compile(r"-?\d+(?:\.(\d+))?")


def part_of(axis: Any, panel: str) -> Part:
    """The part for an axis: its scale, its direction, and the labels that were set."""
    made, labels, words = Fingerprint(), [], []
    made.facts(axis.get_scale(), bool(axis.get_inverted()), is_time(axis))
    made.facts(str(getattr(axis, "freq", "")))  # the unit in which pandas counts periods
    for is_minor in (False, True):
        if shown := _set_labels(axis, is_minor, made):
            places, said, texts = zip(*shown, strict=True)
            made.facts(list(said))
            made.numbers(places, np.ptp(axis.get_view_interval()))
            words += said
            labels += texts
    style = looks.of_texts(labels, made) if labels else {}
    return made.part(f"{panel} {axis.axis_name}", "axis", _highlights(style), words=tuple(words))


def is_time(axis: Any) -> bool:
    """Whether an axis' numbers are dates."""
    return "Date" in type(axis.get_converter()).__name__


def has_categories(axis: Any) -> bool:
    """Whether an axis' ticks are names."""
    return isinstance(axis.get_major_locator(), FIXED) and _may_say_more(axis.get_major_formatter())


def shown_places(axis: Any, is_minor: bool = False) -> dict[float, Any]:
    """The text at each place where an axis shows a label."""
    if not (axis.get_visible() and (axis.axes.axison or axis.axes.name == "3d")):
        return {}
    places = axis.get_minorticklocs() if is_minor else axis.get_majorticklocs()
    ticks = (axis.get_minor_ticks if is_minor else axis.get_major_ticks)(len(places))
    low, high = sorted(axis.get_view_interval())
    slack = (high - low) * SLACK
    return {
        float(place): label
        for place, tick in zip(places, ticks, strict=True)
        for label in (tick.label2, tick.label1)
        if low - slack <= place <= high + slack and tick.get_visible() and label.get_visible()
    }


def _highlights(style: looks.Looks) -> looks.Looks:
    """Only colour can set one axis' labels apart from another's. The rest is to make them fit."""
    return {name: look for name, look in style.items() if name == "colour"}


def _may_say_more(formatter: Any) -> bool:
    return type(formatter) not in NUMBERS and type(formatter).__module__ not in DATES


def _set_labels(axis: Any, is_minor: bool, made: Fingerprint) -> list[tuple[float, str, Any]]:
    """The place, words and text of each label that was set. A rule for labels goes to `made`."""
    formatter = axis.get_minor_formatter() if is_minor else axis.get_major_formatter()
    if not _may_say_more(formatter) or not (shown := shown_places(axis, is_minor)):
        return []
    locator = axis.get_minor_locator() if is_minor else axis.get_major_locator()
    if type(formatter) is ticker.PercentFormatter:  # whose digits follow the limits
        made.facts(formatter.symbol)
        made.numbers([formatter.xmax])
    elif isinstance(locator, FIXED) or isinstance(formatter, ticker.FixedFormatter):
        # plotnine's own formatter holds the labels of every axis, even plain numbers.
        is_set = type(formatter) in SET_BY_HAND
        places = list(axis.get_minorticklocs() if is_minor else axis.get_majorticklocs())
        return [
            (place, str(words), shown[place])
            for place, words in zip(places, formatter.format_ticks(places), strict=True)
            if place in shown and words and (is_set or not _gives_place(str(words), place))
        ]
    elif said := _sample(axis, formatter):
        made.facts(said)
    return []


def _sample(axis: Any, formatter: Any) -> list[str]:
    """What a formatter says at round places across the data, wherever the ticks happen to be."""
    view, data = sorted(axis.get_view_interval()), sorted(axis.get_data_interval())
    low, high = max(view[0], data[0]), min(view[1], data[1])
    if not high - low > SLACK * (view[1] - view[0]):
        low, high = view
    # From 20 to 200 places. The odd numbers keep round limits away from the edges of rounding.
    digits = -math.floor(math.log10((high - low) / 19.937))
    steps = range(math.ceil(low * 10**digits - 0.0137), math.floor(high * 10**digits + 0.0137) + 1)
    places = [np.float64(round(step / 10**digits, digits)) for step in steps]
    if axis.get_scale() == "log" and low > 0:
        places += list(10.0 ** np.arange(*np.ceil(np.log10([low, high]) - 0.0137)))
    said = []
    for place in places:
        try:
            words = str(formatter(place, 0))
        except Exception:  # a script's function need only work where the ticks are
            words = ""
        if not _gives_place(words, place, is_rounded=True):
            said.append(words)
    return said


def _gives_place(words: str, place: float, is_rounded: bool = False) -> bool:
    """Whether a label is empty, or only the number at which it stands."""
    if not (match := NUMERAL.fullmatch(words.replace("−", "-").replace(",", ""))):
        return not words
    rounding = 0.501 * 10 ** -len(match[1] or "") if is_rounded else 0
    return math.isclose(float(match[0]), place, rel_tol=1e-9, abs_tol=rounding + 1e-12)
