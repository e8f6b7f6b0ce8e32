"""Noting what a matplotlib figure plots when a script saves it under content/."""

import os
from contextlib import suppress
from functools import wraps
from typing import Any

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.transforms import BboxBase

from onrecord.results.plot import Plot
from onrecord.runtime.converters.fingerprint import Fingerprint
from onrecord.runtime.converters.matplotlib_figures.parts import walk
from onrecord.support.files import sha256


class Pictures:
    """The figures that one script saves."""

    def __init__(self, root: str) -> None:
        # The working folder, from which a relative path starts, has its links resolved.
        self._roots = root, os.path.realpath(root)
        self._saved: dict[str, tuple[str, str, str]] = {}  # by name: the path, its hash, the marks

    def watch(self) -> None:
        """Start watching `print_figure`, in which every library's `savefig` ends."""
        print_figure = FigureCanvasBase.print_figure

        @wraps(print_figure)
        def noting(canvas: Any, filename: Any, *arguments: Any, **options: Any) -> Any:
            result = print_figure(canvas, filename, *arguments, **options)
            with suppress(Exception):  # a picture that is not noted is known by its bytes
                self._note(canvas, filename, options)
            return result

        FigureCanvasBase.print_figure = noting  # type: ignore[method-assign,assignment]

    def noted(self) -> list[list[str]]:
        """Each picture's name and marks, unless its file was changed after it was saved."""
        return [
            [name, marks]
            for name, (path, saved, marks) in sorted(self._saved.items())
            if os.path.isfile(path) and sha256(path) == saved
        ]

    def _note(self, canvas: Any, target: Any, options: dict[str, Any]) -> None:
        is_open = hasattr(target, "write")
        path = os.fsdecode(target.name if is_open else target)
        if not (is_open or options.get("format") or os.path.splitext(path)[1][1:]):
            path = f"{path.rstrip('.')}.{canvas.get_default_filetype()}"
        path = os.path.abspath(path)
        for root in self._roots:
            if path.startswith(os.path.join(root, "content", "")):
                if is_open:
                    target.flush()
                name = os.path.relpath(path, root).replace(os.sep, "/")
                marks = _marks(canvas.figure, options.get("bbox_inches"))
                self._saved[name] = path, sha256(path), marks
                return


def _marks(figure: Any, crop: Any) -> str:
    """What a figure plots, as hashes alone.

    No note may ever show the picture, and yet the script's results may be published.
    """
    cropping = Fingerprint()
    cropping.numbers(crop.extents if isinstance(crop, BboxBase) else [])
    parts = (part._replace(words=()) for part in walk.parts_of(figure))
    return Plot(parts=(*parts, cropping.part("", "panel"))).encode()
