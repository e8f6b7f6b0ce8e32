"""A cited work as readers see it: who, when, and its entry in the list of references."""

import re
from functools import cache
from html import escape
from typing import Any
from urllib.parse import quote

from onrecord.read.model import Reference
from onrecord.support import tree

VENUES = "journal journaltitle booktitle publisher institution school howpublished".split()
MOST_AUTHORS = 10
TAGS = dict.fromkeys(("emph", "textit", "em", "it", "itshape", "mkbibemph"), "i") | {
    **dict.fromkeys(("textbf", "bf"), "b"),
    "textsubscript": "sub",
    "textsuperscript": "sup",
}
# Crossref's exports hold these.
HTML_TAG = re.compile(r"&lt;(/?(?:i|b|sub|sup))&gt;|&lt;/?(?:scp|span|jats:\w+)&gt;")
ADDRESS = re.compile(r"\\(?:url|href)\{([^{}]*)\}|^(https?://\S+)$")
ENDED = re.compile(r"[.?!](</\w+>)*$")
SWITCHES = ("em", "it", "itshape", "bf")  # which last to the end of their group


class Work:
    """A cited reference. `who` and `year` are what a citation shows of it."""

    def __init__(self, reference: Reference) -> None:
        from bibtexparser.middlewares.names import (
            parse_single_name_into_parts,
            split_multiple_persons_names,
        )

        self.key, self.fields = reference.key, (fields := reference.fields)
        names = split_multiple_persons_names(fields.get("author") or fields.get("editor", ""))
        self._has_more = "others" in names or len(names) > MOST_AUTHORS
        parts = (parse_single_name_into_parts(name, strict=False) for name in names[:MOST_AUTHORS])
        self._people = [
            [_plain(" ".join(words)) for words in (part.first, part.von + part.last, part.jr)]
            for part in parts
            if part.last != ["others"]
        ]
        families = [person[1] for person in self._people] or [_plain(fields.get("title", self.key))]
        is_many = self._has_more or len(families) > 2
        self.who = f"{families[0]} et al." if is_many else " and ".join(families)
        self.year = _plain(fields.get("year") or fields.get("date", "")[:4]) or "n.d."

    def entry(self) -> str:
        """The work's entry in the list of references, as HTML."""
        title, address = _html(self.fields.get("title", "")), self._address()
        if address.startswith(("https://", "http://")):
            title = f'<a href="{escape(address)}">{title or escape(address)}</a>'
        sentences = f"{self._authors()} ({escape(self.year)})".strip(), title, self._venue()
        return " ".join(
            sentence if ENDED.search(sentence) else f"{sentence}."
            for sentence in sentences
            if sentence
        )

    def _authors(self) -> str:
        names = [escape(" ".join(filter(None, person))) for person in self._people]
        if self._has_more:
            return f"{', '.join(names)} et al.".strip()
        return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))

    def _venue(self) -> str:
        fields = self.fields
        venues = (_html(ADDRESS.sub("", fields.get(name, ""))).strip(" ,:") for name in VENUES)
        parts = [f"<i>{venue}</i>" for venue in venues if venue][:1]
        parts += [_html(fields[name]) for name in ("volume", "pages") if fields.get(name)]
        if not parts and (number := self._arxiv()):
            return f"arXiv:{escape(number)}"
        return ", ".join(parts)

    def _arxiv(self) -> str:
        number = self.fields.get("eprint", "").removeprefix("arXiv:")
        archive = self.fields.get("archiveprefix") or self.fields.get("eprinttype") or "arxiv"
        is_arxiv_id = re.fullmatch(r"(\d{4}\.\d{4,5}|[\w.-]+/\d{7})(v\d+)?", number)
        return number if is_arxiv_id and archive.lower() == "arxiv" else ""

    def _address(self) -> str:
        doi, url, howpublished = (
            re.sub(r"\{?\\([_%&#~])\}?", r"\1", self.fields.get(name, ""))
            for name in ("doi", "url", "howpublished")
        )
        if doi := re.sub(r"(?i)^(https?://(dx\.)?doi\.org/|doi:\s*)", "", doi):
            return f"https://doi.org/{quote(doi, safe='/()%:;')}"
        stated = ADDRESS.search(url) or ADDRESS.search(howpublished)
        arxiv = self._arxiv() and f"https://arxiv.org/abs/{self._arxiv()}"
        return (stated[1] or stated[2]) if stated else arxiv


@cache
def _decoder() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()


def as_text(latex: str) -> str:
    """Convert TeX to plain text, for places where no markup can stand."""
    return str(_decoder().latex_to_text(latex))


def _plain(latex: str) -> str:
    return tree.parse(_html(latex)).text() if re.search(r"[\\{$~&]|--", latex) else latex


def _html(latex: str) -> str:
    from pylatexenc.latexwalker import LatexWalker

    latex = re.sub(r"(?<!\\)([%&#])", r"\\\1", re.sub(r"\\?&amp\W?;", "&", latex))
    html = _nodes_as_html(LatexWalker(latex, tolerant_parsing=True).get_latex_nodes()[0])
    tagged = HTML_TAG.sub(lambda match: f"<{match[1]}>" if match[1] else "", html)
    return tree.parse(tagged).inner_html().strip()


def _nodes_as_html(nodes: list[Any]) -> str:
    html = ""
    for position, node in enumerate(filter(None, nodes)):
        name, kind = getattr(node, "macroname", ""), type(node).__name__
        if tag := TAGS.get(name):
            arguments = node.nodeargd.argnlist if node.nodeargd else []
            later = nodes[position + 1 :]
            if arguments:
                inner, rest = arguments, later
            else:
                count = len(later) if name in SWITCHES else 1
                inner, rest = later[:count], later[count:]
            return f"{html}<{tag}>{_nodes_as_html(inner)}</{tag}>{_nodes_as_html(rest)}"
        if kind == "LatexGroupNode":
            html += _nodes_as_html(node.nodelist)
        else:
            html += _maths(node) if kind == "LatexMathNode" else _text(node)
    return html


def _text(node: Any) -> str:
    return escape(_decoder().node_to_text(node), quote=False)


def _maths(node: Any) -> str:
    from math_core import LatexError, LatexToMathML

    try:
        source = node.latex_verbatim().strip("$")
        return LatexToMathML().convert_with_local_state(source, displaystyle=False)
    except LatexError:
        return _text(node)
