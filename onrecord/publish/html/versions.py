"""A note's earlier versions as pages, from the record's files alone."""

from collections.abc import Callable
from functools import partial

from onrecord.document.html.page import VersionWriter
from onrecord.document.nodes import Figure, ids_of
from onrecord.record.history.versions import Stored, replaced_by
from onrecord.record.model import Correction
from onrecord.support import addresses


def as_it_stood(
    correction: Correction, stored: Stored, point: Callable[[str], str | None]
) -> dict[str, str]:
    """Write the version that a correction replaced, without the links that now lead nowhere."""
    record, document = replaced_by(correction, stored)
    for figure in document.all(Figure):
        figure.svg = stored(f"{figure.file}.svg")
    elements = [element for part in document for element in part.find()]
    ids = {name for element in elements for name in ids_of(element)}
    for element in elements:
        targets = {
            target: target if target[:1] == "#" and target[1:] in ids else point(target)
            for target, _ in addresses.of(element)
        }
        if None in targets.values():
            element.replace(*element.children, element.attributes.get("alt", ""))
        else:
            addresses.change(element, partial(_new_address, targets))
    parts = {name: VersionWriter().inside(part) for name, part in document._asdict().items()}
    return parts | {"text": record.title, "date": record.date}


def _new_address(targets: dict[str, str | None], address: str) -> str:
    return targets.get(address) or address
