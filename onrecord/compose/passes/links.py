"""The addresses that a page holds, and the ids that it offers."""

from onrecord.compose.markdown.parsed import Document
from onrecord.compose.model import Link
from onrecord.support import addresses


def gather(document: Document) -> tuple[Link, ...]:
    """Each address once, with the line on which it stands."""
    links: dict[str, Link] = {}
    for element in (each for each in document.root.find() if each.attributes):
        for target, embedded in addresses.of(element):
            if target not in links or embedded:
                links[target] = Link(target, document.line(element), embedded)
    return tuple(links.values())


def ids(document: Document) -> frozenset[str]:
    """The page's ids. One that is taken is a fault."""
    found: set[str] = set()
    for element in document.body.find():
        attributes = element.attributes
        if name := attributes.get("id", attributes.get("name", "") if element.tag == "a" else ""):
            if name in found or name.startswith("_"):
                fix = "Choose another. Ids that start with _ are the site's own."
                document.fault(element, f"the id '{name}' is taken", fix)
            found.add(name)
    return frozenset(found)
