"""Keeping a figure's labels and marks legible, in the reader's scheme or on a panel of its own."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib import colors, text
from matplotlib.backends.backend_agg import RendererAgg

DARK_PAPER = "#171716"
# WCAG's least contrasts.
FOR_TEXT, FOR_MARKS = 4.5, 3
PALEST = 0.6  # of luminance. Ink that has turned pale could not be seen on anything paler.


def luminance(colour: Any) -> float:
    """A colour's luminance as WCAG defines it, from 0 to 1."""
    rgb = np.array(colors.to_rgb(colour))
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return float(linear @ [0.2126, 0.7152, 0.0722])


def contrast(one: Any, other: Any) -> float:
    """The contrast of two colours as WCAG defines it, from 1 to 21."""
    dark, light = sorted(map(luminance, (one, other)))
    return (light + 0.05) / (dark + 0.05)


@cache
def suits_the_dark(colour: str, is_text: bool) -> bool:
    """Whether a colour can stay as it is in the dark scheme."""
    least = FOR_TEXT if is_text else FOR_MARKS
    return contrast(colour, DARK_PAPER) >= least and luminance(colour) <= PALEST


def panel_colour(figure: Any) -> str:
    """The colour behind a figure that is shown as drawn."""
    *rgb, alpha = figure.get_facecolor()
    return str(colors.to_hex(tuple(rgb))) if alpha > 0.5 else "#ffffff"


def has_own_ground(figure: Any) -> bool:
    """Whether a figure has a background that is not white."""
    grounds = (part.get_facecolor() for part in (figure, *figure.axes))
    return any(alpha > 0.1 and min(rgb) < 1 for *rgb, alpha in grounds)


def mend_ticks(figure: Any) -> None:
    """Make the tick labels white on a dark figure. A dark style leaves them in the page's ink."""
    if contrast("black", panel_colour(figure)) < FOR_TEXT:
        for axes in figure.axes:
            axes.tick_params(which="both", labelcolor="white")


def mend_labels(figure: Any) -> bool:
    """Make black or white each label that is faint on what it lies on. Say if any is on a fill."""
    labels = [
        label
        for axes in figure.axes
        if axes.patches or axes.images or axes.collections
        for label in axes.texts
        if label.get_visible() and label.get_text().strip()
    ]
    if not labels:
        return False
    alphas = [label.get_alpha() for label in labels]
    for label in labels:
        label.set_alpha(0)
    width, height = map(int, figure.bbox.size)
    figure.draw(renderer := RendererAgg(width, height, figure.dpi))
    pixels, paper = np.asarray(renderer.buffer_rgba()), panel_colour(figure)
    on_a_fill = False
    for label, alpha in zip(labels, alphas, strict=True):
        label.set_alpha(alpha)
        box = text.Text.get_window_extent(label, renderer)  # without an annotation's arrow
        left, bottom, right, top = np.nan_to_num(box.extents).astype(int)
        patch = pixels[max(height - top, 0) : max(height - bottom, 0), max(left, 0) : max(right, 0)]
        *rgb, cover = np.median(patch.reshape(-1, 4), axis=0) / 255 if patch.size else np.zeros(4)
        behind = tuple(np.array(rgb) * cover + np.array(colors.to_rgb(paper)) * (1 - cover))
        is_filled = contrast(behind, paper) > 1.05
        on_a_fill |= is_filled
        if contrast(label.get_color(), behind) < (FOR_TEXT if is_filled else 1.5):
            label.set_color(max(("black", "white"), key=lambda ink: contrast(ink, behind)))
    return on_a_fill
