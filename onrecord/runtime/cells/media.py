"""Jupyter's display protocol: the forms that an object offers, and what each is shown as."""

import json
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from onrecord.results.model import FigureResult, Styled, Written
from onrecord.runtime.cells import images
from onrecord.runtime.converters import libraries, styled
from onrecord.runtime.converters.characters import UNPRINTABLE
from onrecord.support import limits

Shown = str | FigureResult | Styled | Written
Forms = dict[str, Callable[[], Any]]  # by media type. Each gives its data, or None
METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "application/json": "_repr_json_",
    "application/javascript": "_repr_javascript_",
    "application/pdf": "_repr_pdf_",
}
# Their HTML only folds what their text says whole.
AS_GOOD_IN_TEXT = ("sklearn", "xarray")
WIDGET = "application/vnd.jupyter.widget-view+json"
MATHS = re.compile(
    r"\$\$.+?\$\$|\$.+?\$|\\begin\{(equation|align|gather|multline|eqnarray).+\\end\{\1\*?\}", re.S
)


def cannot_show(what: str) -> str:
    """Say that some output cannot be published, and what its author can do."""
    return (
        f"It is {what}, which a page cannot show. Show a table or a figure, or end its line in ;."
    )


def _html(html: str) -> Shown:
    if "<progress" in html:
        return ""
    made = styled.from_html(html)
    return made if made.html else ""


def _markdown(text: str) -> Shown:
    if len(text) > limits.OUTPUT_CHARACTERS:
        raise ValueError(f"It is over the limit of {limits.OUTPUT_CHARACTERS:,} characters.")
    return Written(UNPRINTABLE.sub("", text)) if text.strip() else ""


def _latex(tex: str) -> Shown:
    """LaTeX, of which a notebook sets only the maths."""
    text = re.sub(r"\n\s*\n", "\n", tex.strip())
    text = re.sub(r"(?s)\A\$\\displaystyle (.*)\$\Z", r"$$\1$$", text)  # as SymPy writes it
    text = re.sub(r"(?s)(?<!\\)\\\[(.*?)\\\]", r"$$\1$$", text)
    text = re.sub(r"(?s)(?<!\\)\\\(\s*(.*?)\s*\\\)", r"$\1$", text)
    if re.match(r"\\begin\{(?!equation|align\*?\}|gather\*?\}|multline|eqnarray)", text):
        text = f"$${text}$$"
    if command := re.search(r"\\[A-Za-z]+", MATHS.sub("", text)):
        raise ValueError(cannot_show(f"LaTeX with {command[0]} outside its maths"))
    # A line that starts as a list's item would, such as "- x", must not end the formula.
    return _markdown(MATHS.sub(lambda maths: " ".join(maths[0].split()), text))


def _plotly(spec: dict[str, Any]) -> Shown:
    from onrecord.runtime.converters import plotly_charts

    return plotly_charts.from_json(spec)


def _vega_lite(spec: dict[str, Any]) -> Shown:
    from onrecord.runtime.converters import altair_charts

    return altair_charts.from_json(spec)


# For each media type that can be shown, what makes its result. The first that is offered is taken.
SHOWN_AS: dict[str, Callable[[Any], Shown]] = {
    "application/vnd.plotly.v1+json": _plotly,
    "application/vnd.vegalite.v6+json": _vega_lite,
    "application/vnd.vegalite.v5+json": _vega_lite,
    "text/html": _html,
    "text/markdown": _markdown,
    "text/latex": _latex,
    "image/svg+xml": images.of_svg,
    "image/png": images.of_pixels,
    "image/jpeg": images.of_pixels,
    "image/gif": images.of_pixels,
    "image/webp": images.of_pixels,
    "application/json": partial(json.dumps, indent=1, ensure_ascii=False),
}


def of_object(value: Any) -> Shown:
    """What an object shows of itself. Only one that offers nothing richer is shown as text."""
    if isinstance(value, type) or libraries.home(value) in AS_GOOD_IN_TEXT:
        return repr(value)
    kind = type(value)
    forms: Forms = {
        media_type: getattr(value, method)
        for media_type, method in METHODS.items()
        if callable(getattr(kind, method, None))
    }
    if hasattr(kind, "_repr_mimebundle_"):
        forms |= _as_forms(_data(value._repr_mimebundle_(include=None, exclude=None)) or {})
    return _first_shown({"text/plain": partial(repr, value)} | forms, kind.__name__)


def of_bundle(bundle: Mapping[str, Any]) -> Shown:
    """What a script shows by giving the data for each media type itself."""
    return _first_shown(_as_forms(bundle), "output")


def _as_forms(bundle: Mapping[str, Any]) -> Forms:
    return {media_type: partial(bundle.get, media_type) for media_type in bundle}


def _data(given: Any) -> Any:
    """A form's data, without the metadata that may come with it."""
    return given[0] if isinstance(given, tuple) else given


def _first_shown(forms: Forms, name: str) -> Shown:
    """Take the richest form that can be shown. Text never stands in for one that cannot."""
    if WIDGET in forms:
        return "" if name.endswith("Progress") else _refuse(f"a widget ({name})")
    refusals = []
    for media_type, show in SHOWN_AS.items():
        if media_type in forms and (data := _data(forms[media_type]())) is not None:
            try:
                return show(data)
            except ValueError as error:
                refusals.append(f"{name}: {error}")
    if refusals:
        raise ValueError(refusals[0])
    for media_type in sorted(forms.keys() - {"text/plain", *SHOWN_AS}):
        if forms[media_type]() is not None:
            _refuse(f"{'a script' if 'javascript' in media_type else media_type} ({name})")
    return str(forms["text/plain"]()) if "text/plain" in forms else ""


def _refuse(what: str) -> Shown:
    raise ValueError(cannot_show(what))
