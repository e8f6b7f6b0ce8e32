"""A mark beside each thing that a correction changed, and each number from a retracted note."""

from collections.abc import Callable

from onrecord.compose.model import quoted_notes
from onrecord.document.nodes import Construct, Flag, Result, label_of
from onrecord.publish.model import Article
from onrecord.support.tree import Element


def flag(root: Element, article: Article, home_of: Callable[[str], str]) -> None:
    """Flag each node that a correction changed, or that comes from a retracted note.

    `home_of` gives the way to a note's own page, from where the nodes are shown.
    """
    corrections = {notice.correction.id: notice.correction for notice in article.notices}
    for node in root.all(Construct):
        quoted = quoted_notes(node.sources if isinstance(node, Result) else ())
        if retracted := [source for source in article.retracted_sources if source[0] in quoted]:
            slug, correction = retracted[0]
            label = f"From a note that was retracted on {correction.date}"
        elif node.was and node.was.correction in corrections:
            slug, correction = article.note.slug, corrections[node.was.correction]
            label = f"{correction.kind.capitalize()} of {correction.date}"
            if node.was.text:
                label += f": was {node.was.text}"
        else:
            continue
        flagged = (node.tag == "figure" and label_of(node)) or node
        flagged.flag = Flag(label, f"{home_of(slug)}#correction-{correction.id}")
