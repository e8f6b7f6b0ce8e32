"""A mark beside each number and claim that a correction changed."""

import re
from html import escape, unescape

from onrecord.compose.model import CLAIM
from onrecord.publish.model import Article

# A link cannot hold another, so a number inside one gets the colour without the mark.
PIECES = re.compile(r"<(/?)a\b[^<>]*>|<(data|span)\b([^<>]*)>|</(data|span)>")


def mark(html: str, article: Article, page: str) -> str:
    """`page` leads from where the HTML is shown to the note's own page."""
    changes = {
        change.key: (notice.correction, change)
        for notice in reversed(article.public_notices)
        for change in notice.correction.changes
        if change.new is not None
    }
    if not changes:
        return html
    # A key may also be shown to fewer digits, at which it did not change.
    formats = {
        (c.key, c.format) for notice in article.public_notices for c in notice.correction.changes
    }
    moved = {
        (each.key, each.text) for each in article.page.shown if (each.key, each.format) in formats
    }
    narrowed = {key for key, _ in moved}
    closers: list[str] = []
    in_link = False

    def marked(match: re.Match[str]) -> str:
        nonlocal in_link
        if match[4]:
            return match[0] + (closers.pop() if closers else "")
        if not match[2]:
            in_link = not match[1]
            return match[0]
        key = unescape(found[1]) if (found := re.search(r' data-key="([^"]*)"', match[3])) else ""
        closers.append("")
        if key not in changes:
            return match[0]
        correction, change = changes[key]
        text = unescape(html[match.end() : html.find("<", match.end())])
        if change.format != CLAIM and key in narrowed and (key, text) not in moved:
            return match[0]
        was = "" if change.old is None else f": was {change.old}"
        label = escape(f"{correction.kind.capitalize()} of {correction.date}{was}")
        if not in_link:
            closers[-1] = (
                f'<a class="mark" href="{page}#correction-{correction.id}" '
                f'title="{label}" aria-label="{label}"></a>'
            )
        return f'{match[0][:-1]} data-changed="{label}">'

    return PIECES.sub(marked, html)
