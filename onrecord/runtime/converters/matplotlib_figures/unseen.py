"""Keeping words that no reader could see out of a figure's SVG, where a search would find them."""

from typing import Any

from matplotlib import colors, text

SMALLEST = 1  # in points. matplotlib makes this of any smaller size, such as 0.


def hide_words(figure: Any) -> None:
    """Switch off each label that is transparent or of no size."""
    for label in figure.findobj(text.Text):
        is_clear = colors.to_rgba(label.get_color(), label.get_alpha())[3] == 0
        is_outlined = label.get_path_effects() or label.get_bbox_patch()
        if (is_clear or label.get_fontsize() <= SMALLEST) and not is_outlined:
            if isinstance(label, text.Annotation):  # whose arrow still shows
                label.set_text("")
            else:
                label.set_visible(False)


def is_unseen(context: Any, font: Any, label: Any, renderer: Any) -> bool:
    """Whether some words that are about to be drawn are clear, of no size or clipped away."""
    if context.get_rgb()[3] == 0 or font.get_size_in_points() <= SMALLEST:
        return True
    clip = context.get_clip_rectangle()
    return bool(clip and label and not text.Text.get_window_extent(label, renderer).overlaps(clip))
