"""The marks beside results: for a correction, and for what is quoted from another note's past."""

from collections.abc import Callable
from urllib.parse import quote

from onrecord.compose.model import quoted_version
from onrecord.document.nodes import AuthorHtml, Construct, Estimate, Flag, Result, Value, label_of
from onrecord.publish.model import Article
from onrecord.read.model import address
from onrecord.support.tree import Element

Way = Callable[[str], str]  # from where the nodes are shown, to an address from the top of the site


def flag(root: Element, article: Article, way: Way) -> None:
    """Flag each node that a correction changed, or that is quoted from what was since corrected."""
    notices = {notice.correction.id: notice for notice in article.notices}
    for node in root.all(Construct):
        sources = node.sources if isinstance(node, Result) else ()
        quoted = {source.rpartition("/")[0] for source in sources}
        if doubts := [doubt for doubt in article.doubts if doubt[0] in quoted]:
            source, correction, version = doubts[0]
            slug = source.partition("/")[0]
            if correction.kind == "retraction":
                label = f"From a note that was retracted on {correction.date}"
                target = f"{quote(address(slug))}#correction-{correction.id}"
            else:
                label = f"From a version that has a later {correction.kind}, of {correction.date}"
                target = f"{quote(slug)}/v{version}/changes/"
        elif node.was and (notice := notices.get(node.was.correction)):
            label = f"{notice.correction.kind.capitalize()} of {notice.correction.date}"
            if node.was.text:
                label += f": was {node.was.text}"
            target = article.address_of(notice)
        else:
            continue
        flagged = (node.tag == "figure" and label_of(node)) or node
        flagged.flag = Flag(label, way(target))


def link_quotes(root: Element, way: Way) -> None:
    """Make each value that is quoted from one version of a note a link to that version."""
    for value in root.all(Value):
        versions = set(map(quoted_version, value.sources))
        if len(versions) == 1 and (version := versions.pop()) and not value.inside("a", "pre"):
            slug, number = version
            estimates = (node for node in value.ancestors() if isinstance(node, Estimate))
            whole: Construct = next(estimates, value)
            about = {
                "href": way(f"{quote(slug)}/v{number}/"),
                "title": f"As version {number} showed it",
            }
            whole.replace(link := Element("a", about))
            link.append(whole)
            # One link cannot hold another, so the mark goes after it.
            if flag := value.flag:
                link.replace(link, AuthorHtml(flag=flag))
