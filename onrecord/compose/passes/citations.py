"""Citations, author and year, each linked to its reference."""

import re
from itertools import groupby
from string import ascii_lowercase
from typing import NamedTuple
from urllib.parse import quote

from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.compose.markdown.spans import KEY
from onrecord.document.nodes import Citation
from onrecord.read.model import Reference
from onrecord.support.faults import nearest
from onrecord.support.tree import Element, Text


class _EmptyLink(NamedTuple):
    """A link that has yet to be given its words."""

    link: Element
    key: str
    form: str  # such as "{who} ({year})"


def cite(parsed: ParsedNote, references: dict[str, Reference]) -> tuple[tuple[str, str], ...]:
    """Link each citation, and give the HTML of each cited reference with its key."""
    if not (citations := _find(parsed, references)):
        return ()
    from onrecord.compose.passes.references import Work

    works = {key: Work(references[key]) for key in {citation.key for citation in citations}}
    listed = sorted(works.values(), key=lambda work: (work.who.casefold(), work.year, work.key))
    for _, group in groupby(listed, lambda work: (work.who, work.year)):
        if len(alike := list(group)) > 1:
            for work, letter in zip(alike, ascii_lowercase, strict=False):
                work.year += f"-{letter}" if work.year == "n.d." else letter
    for link, key, form in citations:
        link.attributes["href"] = f"#ref-{quote(key)}"
        link.append(form.format(who=works[key].who, year=works[key].year))
    return tuple((work.key, work.entry()) for work in listed)


def _find(parsed: ParsedNote, references: dict[str, Reference]) -> list[_EmptyLink]:
    """Put an empty link in place of each citation."""
    found = []

    def link(node: Text, key: str, form: str) -> Element:
        made = Citation(key=(key := key.strip("{}")))
        if not (reference := references.get(key)):
            fix = nearest(key, references) if references else "Add it to content/references.bib."
            parsed.fault(node, f"there is no reference '{key}'", fix)
        elif reference.fault:
            parsed.stash.faults.append(reference.fault)
        else:
            found.append(_EmptyLink(made, key, form))
        return made

    for node in parsed.spans("citations"):  # [see @a, p. 3; -@b]: a minus leaves the author out
        marked, *cites = re.split(rf"(-?)@({KEY})", node.stands_for.source[1:-1])
        for minus, key, after in zip(cites[::3], cites[1::3], cites[2::3], strict=True):
            form = "{year}" if minus else "{who}, {year}"
            marked += parsed.stash.token(link(node, key, form)) + after
        node.replace(*parsed.inline(f"({marked})", node.place))
    for node in parsed.spans("citation"):
        if node.words.strip("@{}") in references:  # or else it is somebody's handle
            node.replace(link(node, node.words[1:], "{who} ({year})"))
    return found
