"""The files in which a record keeps its figures."""

from collections.abc import Mapping

from onrecord.document.nodes import Document, Drawn, Picture
from onrecord.record.pictures import Written
from onrecord.support.files import digest


def name_all(document: Document, pictures: Mapping[str, Written] = {}) -> dict[str, str]:
    """Set the `file` of each figure and of these pictures, and give the files' texts by name.

    A name follows what the figure plots, so that restyling it changes no file.
    """
    files: dict[str, str] = {}
    for drawn in document.all(Drawn):
        marks, svg = drawn.marks, drawn.svg
        if isinstance(drawn, Picture):
            if (address := drawn.attributes.get("src", "")) not in pictures:
                continue
            drawn.name, (marks, svg) = address, pictures[address]
        drawn.file = digest(marks or svg)[:12]
        files |= {f"{drawn.file}.json": f"{marks}\n", f"{drawn.file}.svg": svg}
    return files
