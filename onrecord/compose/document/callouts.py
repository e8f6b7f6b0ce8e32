"""Callouts, as GitHub writes them: a quotation that starts with [!NOTE]."""

from onrecord.compose.document.parsed import Document
from onrecord.support.patterns import lazy
from onrecord.support.tree import Element, Text

KINDS = ("note", "tip", "important", "warning", "caution")
SIGN = lazy(r"\[!(\w+)\] *")


def mark(document: Document) -> None:
    """Any words after the sign on its line are the title."""
    for quote in document.body.find("blockquote"):
        first = next((each for each in quote.children if isinstance(each, Element)), None)
        start = first.children[0] if first and first.tag == "p" and first.children else None
        if not (first and isinstance(start, Text) and (sign := SIGN.match(start.words))):
            continue
        if (kind := sign[1].lower()) not in KINDS:
            fix = f"Use one of {', '.join(f'[!{each.upper()}]' for each in KINDS)}."
            document.fault(start, f"there is no callout {sign[0].strip()}", fix)
        start.words = start.words[sign.end() :]
        ends = (n for n, each in enumerate(first.children, 1) if each.words.endswith("\n"))
        end = next(ends, len(first.children))
        title = Element("p", {"class": "title"}, *first.children[:end])
        title.append("" if title.text() else kind.capitalize())
        first.children = first.children[end:]
        first.replace(title, *[first] * bool(first.children))
        quote.tag, quote.attributes = "div", {"class": f"callout {kind}", "role": "note"}
