"""A mark beside each number and claim that a correction changed."""

from onrecord.compose.model import CLAIM
from onrecord.publish.model import Article
from onrecord.support.tree import Element


def mark(html: Element, article: Article, page: str) -> None:
    """`page` leads from where the HTML is shown to the note's own page."""
    made = [
        (each.correction, change)
        for each in article.public_notices
        for change in each.correction.changes
    ]
    changes = {change.key: (by, change) for by, change in made[::-1] if change.new is not None}
    # A key may also be shown to fewer digits, at which it did not change.
    formats = {change[:2] for _, change in made}
    moved = {(each.key, each.text) for each in article.page.shown if each[:2] in formats}
    narrowed = {key for key, _ in moved}
    for element in html.find("data", "span") if changes else ():
        if (key := element.attributes.get("data-key", "")) not in changes:
            continue
        correction, change = changes[key]
        if change.format != CLAIM and key in narrowed and (key, element.text()) not in moved:
            continue
        was = "" if change.old is None else f": was {change.old}"
        label = f"{correction.kind.capitalize()} of {correction.date}{was}"
        element.attributes["data-changed"] = label
        if not element.inside("a"):  # a link cannot hold another
            link = {"class": "mark", "href": f"{page}#correction-{correction.id}"}
            element.replace(element, Element("a", link | {"title": label, "aria-label": label}))
