"""A tree that passes from one step of a build to the next, and through the cache."""

import pickle
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from onrecord.support.tree import Element


class Packed(NamedTuple):
    """A tree that no step can change. It costs nothing to load until it is opened."""

    data: bytes = b""

    def open(self) -> Element:
        """Give a copy of the tree, which is the caller's to change."""
        from onrecord.support.tree import FRAGMENT, Element

        root: Element = pickle.loads(self.data) if self.data else Element(FRAGMENT)
        return root

    def __bool__(self) -> bool:
        return bool(self.data)

    def __html__(self) -> str:
        """Give its HTML to a template that prints it."""
        from onrecord.document.html.page import PageWriter

        return PageWriter().inside(self.open())

    def __str__(self) -> str:
        return self.__html__()


def pack(root: Element) -> Packed:
    """Freeze a tree that has no parent."""
    return Packed(pickle.dumps(root, pickle.HIGHEST_PROTOCOL) if root.children else b"")
