"""The words of each claim, marked so that a reader can ask what was checked."""

from itertools import groupby

from onrecord.compose.document.parsed import Document
from onrecord.compose.model import CLAIM, Claim, Shown
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text


def mark(document: Document) -> list[Shown]:
    words: dict[int, tuple[Claim, list[str]]] = {}
    for node in document.root.walk(lambda element: "data-footnote" in element.attributes):
        for claim in node.place.within if node.place else ():
            is_call = isinstance(node, Text) and getattr(node.stands_for, "kind", "") == "footnote"
            words.setdefault(id(claim), (claim, []))[1].append("" if is_call else node.words)
    if words:
        _wrap(document.root, 0)
    return [
        Shown(claim.key, CLAIM, " ".join("".join(parts).split()), "", True, claim.line)
        for claim, parts in words.values()
    ]


def _claim_of(node: Node, depth: int) -> Claim | None:
    """The claim at this depth that all of a node is within, if it may stand in a span."""
    if isinstance(node, Element) and (node.tag in tree.BLOCKS or node.tag == tree.FRAGMENT):
        return None
    below = node.walk() if isinstance(node, Element) else []
    leaves: list[Node] = [each for each in below if isinstance(each, Text)]
    claims = {
        each.place.within[depth : depth + 1] if each.place else () for each in leaves or [node]
    }
    return next(iter(claims.pop()), None) if len(claims) == 1 else None


def _wrap(element: Element, depth: int) -> None:
    children: list[Node] = []
    for claim, group in groupby(element.children, lambda node: _claim_of(node, depth)):
        nodes = list(group)
        if claim and (span := Element("span", {"data-key": claim.key}, *nodes)).text():
            _wrap(span, depth + 1)
            nodes = [span]
        else:
            for node in nodes:
                if isinstance(node, Element) and node.tag not in ("table", "pre", "svg"):
                    _wrap(node, depth)
        children += nodes
    element.children = element.adopt(children)
