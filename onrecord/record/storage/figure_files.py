"""The files in which a record keeps its figures."""

from onrecord.document.nodes import Document, Figure
from onrecord.support.files import digest


def name_all(document: Document) -> dict[str, str]:
    """Give each figure its `file`, and give those files' texts by their names.

    A name follows what the figure plots, so that restyling it changes no file.
    """
    files: dict[str, str] = {}
    for figure in document.all(Figure):
        figure.file = digest(figure.marks or figure.svg)[:12]
        files |= {f"{figure.file}.json": f"{figure.marks}\n", f"{figure.file}.svg": figure.svg}
    return files
