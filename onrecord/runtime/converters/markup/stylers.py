"""A pandas Styler's HTML, in which its data is text and each cell is known with its value."""

import copy
from collections.abc import Callable
from html import escape, unescape
from itertools import product
from typing import Any

from onrecord.runtime.converters.markup import cleaning
from onrecord.support.tree import Element

Format = Callable[[Any], Any]
# Printable letters without case, which carry a text's signs through a format.
STAND_INS = "\N{CANADIAN SYLLABICS PA}\N{CANADIAN SYLLABICS PO}\N{TURNED AMPERSAND}"
MASKED, UNMASKED = str.maketrans("<>&", STAND_INS), str.maketrans(STAND_INS, "<>&")
AS_TEXT = str.maketrans(dict(zip(STAND_INS, ("&lt;", "&gt;", "&amp;"), strict=True)))


def parse(styler: Any) -> tuple[Element, dict[Element, Any]]:
    """The tree of a Styler's HTML, and the value that each of its cells was formatted from."""
    styler, values = copy.deepcopy(styler), list[Any]()
    _take_over_formats(styler, values)
    root, found = cleaning.parse(styler.to_html()), {}
    for tag in root.find("meta"):
        if (number := tag.attributes.get("data-value", "")).isdecimal():
            found[tag.parent] = values[int(number)]
    return root, found


def _take_over_formats(styler: Any, values: list[Any]) -> None:
    """Have a Styler escape its data, and start each cell with its value's place in `values`."""

    def numbering(shown: Format) -> Format:
        def numbered(value: Any) -> str:
            values.append(value)
            return f'<meta data-value="{len(values) - 1}">{_as_html(shown, value)}'

        return numbered

    def escaping(shown: Format) -> Format:
        return lambda label: _as_html(shown, label)

    rows, columns = map(range, styler.data.shape)
    row_levels, column_levels = range(styler.index.nlevels), range(styler.columns.nlevels)
    for formats, places, wrap in (
        (styler._display_funcs, product(rows, columns), numbering),
        (styler._display_funcs_index, product(rows, row_levels), escaping),
        (styler._display_funcs_columns, product(column_levels, columns), escaping),
        (styler._display_funcs_index_names, row_levels, escaping),
        (styler._display_funcs_column_names, column_levels, escaping),
    ):
        formats |= {place: wrap(formats[place]) for place in places}
    for below in styler.concatenated:
        _take_over_formats(below, values)


def _as_html(shown: Format, value: Any) -> str:
    """What a format makes of a value. The tags that it adds are HTML, and the value's are text."""
    made = shown(value)
    if hasattr(made, "__html__"):
        return str(made)
    if not isinstance(made, str) or made == str(value):
        return escape(str(made))
    if not any(sign in str(value) for sign in "<>&"):
        return made
    try:
        masked = str(shown(_masked(value)))
    except Exception:  # it is the script's own function, which may look the text up
        masked = ""
    if unescape(masked.translate(UNMASKED)) == unescape(made):
        return masked.translate(AS_TEXT)
    return made.replace(str(value), escape(str(value)))


def _masked(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_masked, value))
    return value.translate(MASKED) if isinstance(value, str) else value
