"""Citations, author and year, and the list of references that they lead to."""

import re
from html import escape
from urllib.parse import quote

from onrecord.compose.document.parsed import Document
from onrecord.compose.document.spans import KEY
from onrecord.read.model import Reference
from onrecord.support.faults import nearest
from onrecord.support.tree import Element, Text

VENUES = "journal journaltitle booktitle publisher institution school howpublished".split()


def _year(reference: Reference) -> str:
    return reference.fields.get("year") or reference.fields.get("date", "")[:4] or "n.d."


def _who(reference: Reference) -> str:
    names = [family for family, _ in reference.authors] or [
        reference.fields.get("title", reference.key)
    ]
    return f"{names[0]} et al." if len(names) > 2 or "others" in names else " and ".join(names)


def cite(document: Document, references: dict[str, Reference]) -> tuple[tuple[str, str], ...]:
    """Link each citation, and give the HTML of each cited reference with its key."""
    cited: dict[str, Reference] = {}

    def link(node: Text, key: str, pattern: str) -> Element:
        if reference := references.get(key):
            cited[key] = reference
            pattern = pattern.format(who=_who(reference), year=_year(reference))
        else:
            fix = nearest(key, references) if references else "Add it to content/references.bib."
            document.fault(node, f"there is no reference '{key}'", fix)
        return Element(
            "a", {"class": "citation", "href": f"#ref-{quote(key)}" * bool(reference)}, pattern
        )

    for node in document.spans("citations"):  # [see @a, p. 3; -@b]: a minus leaves the author out
        marked, *cites = re.split(rf"(-?)@({KEY})", node.stands_for.source[1:-1])
        for minus, key, after in zip(cites[::3], cites[1::3], cites[2::3], strict=True):
            pattern = "{year}" if minus else "{who}, {year}"
            marked += document.stash.token(link(node, key, pattern)) + after
        node.replace(*document.inline(f"({marked})", node.place))
    for node in document.spans("citation"):
        if node.words[1:] in references:  # or else it is somebody's handle
            node.replace(link(node, node.words[1:], "{who} ({year})"))
    listed = sorted(cited.values(), key=lambda each: (_who(each).casefold(), _year(each), each.key))
    return tuple((each.key, _entry(each)) for each in listed)


def _entry(reference: Reference) -> str:
    fields = {name: escape(value) for name, value in reference.fields.items()}
    names = [escape(f"{given} {family}".strip()) for family, given in reference.authors]
    authors = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    title = fields.get("title", "")
    address = fields.get("url", "")
    if "doi" in fields:
        address = f"https://doi.org/{fields['doi'].removeprefix('https://doi.org/')}"
    elif "eprint" in fields and not address:
        address = f"https://arxiv.org/abs/{fields['eprint']}"
    if address.startswith(("https://", "http://")):
        title = f'<a href="{address}">{title or address}</a>'
    venue = [f"<i>{fields[name]}</i>" for name in VENUES if name in fields][:1]
    venue += [fields[name] for name in ("volume", "pages") if name in fields]
    if not venue and "eprint" in fields:
        venue = [f"arXiv:{fields['eprint']}"]
    pieces = [f"{authors} ({escape(_year(reference))})".strip(), title, ", ".join(venue)]
    return " ".join(
        piece + "." * (not re.search(r"[.?!](</\w+>)?$", piece)) for piece in pieces if piece
    )
