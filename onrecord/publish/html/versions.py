"""A note's earlier versions as pages, from the record's files alone."""

from collections.abc import Callable
from functools import partial
from typing import Any

from onrecord.document import sheets
from onrecord.document.html.page import VersionWriter
from onrecord.document.nodes import Figure, Table, ids_of
from onrecord.publish.downloads import spreadsheets
from onrecord.record.history.versions import Stored, replaced_by
from onrecord.record.model import Correction
from onrecord.support import addresses

COPIES = "../versions/"  # from a version's page, the folder of the files that any version embeds


def as_it_stood(
    correction: Correction, stored: Stored, point: Callable[[str], str | None]
) -> dict[str, Any]:
    """Write the version that a correction replaced, without the links that now lead nowhere."""
    record, document = replaced_by(correction, stored)
    for figure in document.all(Figure):
        figure.svg = stored(f"{figure.file}.svg")
    elements = [element for part in document for element in part.find()]
    ids = {name for element in elements for name in ids_of(element)}
    has_later_pictures = False
    for element in elements:
        targets: dict[str, str | None] = {}
        for target, is_embedded in addresses.of(element):
            if target in record.files:
                targets[target] = COPIES + record.files[target] + "".join(target.partition("#")[1:])
            elif target[:1] == "#" and target[1:] in ids:
                targets[target] = target
            else:
                targets[target] = now = point(target)
                has_later_pictures |= is_embedded and now not in (None, target)
        if None in targets.values():
            element.replace(*element.children, element.attributes.get("alt", ""))
        else:
            addresses.change(element, partial(_new_address, targets))
    parts = {name: VersionWriter().inside(part) for name, part in document._asdict().items()}
    about = {"text": record.title, "date": record.date, "data": record.data}
    return parts | about | {"pins": record.made_with, "has_later_pictures": has_later_pictures}


def downloads(correction: Correction, stored: Stored) -> tuple[dict[str, str], list[str]]:
    """A version's tables as CSV, by name, and the names of the files that it embeds."""
    record, document = replaced_by(correction, stored)
    tables = document.body.all(Table)
    csvs = {f"{table.file}.csv": spreadsheets.as_csv(sheets.as_shown(table)) for table in tables}
    return csvs, list(record.files.values())


def _new_address(targets: dict[str, str | None], address: str) -> str:
    return targets.get(address) or address
