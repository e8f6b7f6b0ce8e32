"""The pictures on a page that a script wrote. Each is on the record, as a figure is."""

import base64
import mimetypes
import posixpath
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from onrecord.compose.model import Page
from onrecord.run.model import Run
from onrecord.support import limits


class Written(NamedTuple):
    """A picture that a script wrote."""

    marks: str  # what it shows, as onrecord.results.plot encodes it
    svg: str  # a copy, for the page of changes


def on(page: Page, root: Path, runs: Iterable[Run]) -> dict[str, Written]:
    """Each of a page's pictures that any script wrote, by its address as it was typed."""
    paths = {link.target: _candidates(link.target) for link in page.links if link.embedded}
    found = {}
    for run in runs if paths else ():
        saved = _saved_figures(run)
        for target, candidates in paths.items():
            for path in candidates & {*run.wrote, *saved}:
                if (root / path).is_file():
                    found[target] = _written(root / path, saved.get(path, ""))
    return found


def _candidates(target: str) -> set[str]:
    """The files of the series that an address may lead to."""
    path = posixpath.normpath(unquote(urlsplit(target).path))
    from_top = path.removeprefix("../").lstrip("/")
    return {f"content/{path}", f"content/static/{from_top}"}


def _saved_figures(run: Run) -> dict[str, str]:
    """What each figure that a script saved plots, by its file. That holds on any machine."""
    from onrecord.results.model import SCRIPT, decode

    if '"pictures": [[' not in run.results:  # which spares decoding them all
        return {}
    return dict(decode(run.results)[SCRIPT].pictures)


def _written(path: Path, marks: str) -> Written:
    from onrecord.results import plot

    data = path.read_bytes()
    kind = mimetypes.guess_type(path.name)[0] or "image/png"
    address = f"data:{kind};base64,{base64.b64encode(data).decode()}"
    image = f'<image href="{address}" width="480" height="360"/>' * (
        len(data) < limits.FIGURE_BYTES
    )
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 480 360">{image}</svg>'
    return Written(marks or plot.of_file(data), svg)
