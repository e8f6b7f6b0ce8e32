"""The files in which a record keeps its figures and its pictures."""

from collections.abc import Mapping

from onrecord.document.html import record as record_html
from onrecord.document.nodes import Document, Figure, Picture
from onrecord.record.model import Record
from onrecord.record.pictures import Embedded
from onrecord.support.files import digest


def name_all(document: Document, embedded: Mapping[str, Embedded] = {}) -> dict[str, str]:
    """Set the `file` of each figure and each picture that a script wrote, and give their texts.

    A name follows what the figure plots, so that restyling it changes no file.
    """
    files: dict[str, str] = {}
    for figure in document.all(Figure):
        figure.file = digest(figure.marks or figure.svg)[:12]
        files |= {f"{figure.file}.json": f"{figure.marks}\n", f"{figure.file}.svg": figure.svg}
    for picture in document.all(Picture) if embedded else ():
        address = picture.attributes.get("src", "")
        if address in embedded and embedded[address].marks:
            picture.name, picture.file = address, embedded[address].stem
            files[f"{picture.file}.json"] = f"{embedded[address].marks}\n"
    return files


def of_figures(page: str) -> set[str]:
    """The names of the files that a record's page is compared by."""
    return {
        f"{stem}.{suffix}"
        for is_figure, stem in record_html.drawn_files(page)
        for suffix in (("json", "svg") if is_figure else ("json",))
    }


def used_by(record: Record) -> set[str]:
    """The names of all the files that a version needs."""
    return of_figures(record.page) | set(record.files.values())
