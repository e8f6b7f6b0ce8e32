"""Which attributes of HTML hold addresses."""

import re
from collections.abc import Callable, Iterator

from onrecord.support.tree import Element

WHOLE = re.compile(r".+", re.S)
# In a srcset, each address may be followed by its size.
ATTRIBUTES = {
    **dict.fromkeys(("href", "xlink:href", "src", "poster", "data"), WHOLE),
    "srcset": re.compile(r"(?:^|(?<=,)|(?<=,\s))(?!\s)\S*[^\s,]"),
}


def of(element: Element) -> Iterator[tuple[str, bool]]:
    """Each address that an element holds, with whether the browser fetches it with the page."""
    for name in element.attributes.keys() & ATTRIBUTES:
        for target in ATTRIBUTES[name].findall(_on_one_line(element.attributes[name])):
            yield target, element.tag not in ("a", "area")


def change(element: Element, new: Callable[[str], str]) -> None:
    """Put a new address in place of each that an element holds."""
    for name in element.attributes.keys() & ATTRIBUTES:
        element.attributes[name] = ATTRIBUTES[name].sub(
            lambda match: new(match[0]), _on_one_line(element.attributes[name])
        )


def _on_one_line(attribute: str) -> str:
    return attribute.replace("\n", " ")
