"""The addresses that a page holds, and the ids that it offers."""

from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.compose.model import Link
from onrecord.document.nodes import ids_of
from onrecord.support import addresses


def gather(parsed: ParsedNote) -> tuple[Link, ...]:
    """List the page's addresses, each once, with the line on which it stands."""
    links: dict[str, Link] = {}
    for element in (node for node in parsed.root.find() if node.attributes):
        for target, embedded in addresses.of(element):
            if target not in links or embedded:
                links[target] = Link(target, parsed.line(element), embedded)
    return tuple(links.values())


def ids(parsed: ParsedNote) -> frozenset[str]:
    """The page's ids. One that is taken is a fault."""
    found: set[str] = set()
    for element in parsed.body.find():
        for name in ids_of(element):
            if name in found or name.startswith("_"):
                fix = "Choose another. Ids that start with _ are the site's own."
                parsed.fault(element, f"the id '{name}' is taken", fix)
            found.add(name)
    return frozenset(found)
