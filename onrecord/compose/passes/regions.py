"""The words that a claim or an `if` lets through, or that the data picks, each put in a span."""

from itertools import groupby

from onrecord.compose.markdown.parsed import Document
from onrecord.compose.model import Region
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text


def mark(document: Document) -> None:
    """Wrap each region's words."""
    if any(isinstance(each, Region) for each in document.stash.things):
        _wrap(document.root, 0, set())


def _region_of(node: Node, depth: int) -> Region | None:
    """The region at this depth that all of a node is within, if it may stand in a span."""
    if isinstance(node, Element) and (node.tag in tree.BLOCKS or node.tag == tree.FRAGMENT):
        return None
    below = node.walk() if isinstance(node, Element) else []
    leaves: list[Node] = [each for each in below if isinstance(each, Text)]
    regions = {
        each.place.within[depth : depth + 1] if each.place else () for each in leaves or [node]
    }
    return next(iter(regions.pop()), None) if len(regions) == 1 else None


def _wrap(element: Element, depth: int, begun: set[Region]) -> None:
    children: list[Node] = []
    for region, group in groupby(element.children, lambda node: _region_of(node, depth)):
        nodes = list(group)
        if region and (span := Element("span", dict(region.attributes), *nodes)).text():
            if region in begun:
                span.attributes["data-continued"] = ""
            begun.add(region)
            _wrap(span, depth + 1, begun)
            nodes = [span] if region.attributes else span.children
        else:
            for node in nodes:
                if (
                    isinstance(node, Element)
                    and node.tag not in ("pre", "svg")
                    and "data-name" not in node.attributes
                ):
                    _wrap(node, depth, begun)
        children += nodes
    element.children = element.adopt(children)
