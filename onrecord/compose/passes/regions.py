"""Wrapping the words that a claim or an `if` lets through, or that the data picks."""

from itertools import groupby

from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.compose.stashed import Region
from onrecord.document.nodes import Cell, Printed
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text


def mark(parsed: ParsedNote) -> None:
    """Put each region's words in a Claim, a Branch or a Value."""
    if any(isinstance(thing, Region) for thing in parsed.stash.things):
        _wrap(parsed.root, 0, set())


def _region_of(node: Node, depth: int) -> Region | None:
    """The region at this depth that all of a node is within, if it may stand in a span."""
    if isinstance(node, Element) and (node.tag in tree.BLOCKS or node.tag == tree.FRAGMENT):
        return None
    below = node.walk() if isinstance(node, Element) else []
    leaves: list[Node] = [leaf for leaf in below if isinstance(leaf, Text)]
    regions = {
        leaf.place.within[depth : depth + 1] if leaf.place else () for leaf in leaves or [node]
    }
    return next(iter(regions.pop()), None) if len(regions) == 1 else None


def _wrap(element: Element, depth: int, begun: set[Region]) -> None:
    children: list[Node] = []
    for region, group in groupby(element.children, lambda node: _region_of(node, depth)):
        run = list(group)
        if region and (span := Element("span", {}, *run)).text():
            _wrap(span, depth + 1, begun)
            run = span.children
            if region.wrapper:
                wrapper = tree.copy(region.wrapper).holding(*run)
                wrapper.is_continued, run = region in begun, [wrapper]
            begun.add(region)
        else:
            for node in run:
                if isinstance(node, Element) and not _can_hold_no_region(node):
                    _wrap(node, depth, begun)
        children += run
    element.children = element.adopt(children)


def _can_hold_no_region(element: Element) -> bool:
    """Whether no region can start in it: it holds only what a script made, or it is a drawing."""
    is_computed = isinstance(element, Printed) or (isinstance(element, Cell) and element.unrounded)
    is_styled = element.tag != "figcaption" and getattr(element.parent, "is_foreign", False)
    return bool(is_computed) or is_styled or element.tag == "svg"
