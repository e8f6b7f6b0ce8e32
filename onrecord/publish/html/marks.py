"""A mark beside each thing that a correction changed, and each number from a retracted note."""

from collections.abc import Callable

from onrecord.compose.model import quoted_notes
from onrecord.publish.model import Article
from onrecord.support.tree import Element

SELECTOR = "[data-was], [data-from*='/']"


def mark(html: Element, article: Article, home_of: Callable[[str], str]) -> None:
    """`home_of` leads from where the HTML is shown to a note's own page."""
    corrections = {each.correction.id: each.correction for each in article.notices}
    for element in html.find():
        name, _, old = element.attributes.pop("data-was", "").partition(" ")
        quoted = quoted_notes(element.attributes.get("data-from", "").split())
        if retracted := [
            (slug, each) for slug, each in article.retracted_sources if slug in quoted
        ]:
            slug, correction = retracted[0]
            label = f"From a note that was retracted on {correction.date}"
        elif name in corrections:
            slug, correction = article.note.slug, corrections[name]
            label = f"{correction.kind.capitalize()} of {correction.date}"
            if old:
                label += f": was {old}"
        else:
            continue
        if element.tag == "figure":
            element = next(iter(element.find("figcaption")), element)
        element.attributes["data-changed"] = label
        link = {"class": "mark", "href": f"{home_of(slug)}#correction-{correction.id}"}
        mark = Element("a", link | {"title": label, "aria-label": label})
        if element.tag in ("td", "th", "figcaption"):
            element.append(mark)
        elif not element.inside("a"):  # a link cannot hold another
            element.replace(element, mark)
