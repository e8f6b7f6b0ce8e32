"""A note as other programs read it: schema.org and BibTeX."""

import re
import unicodedata
from typing import Any
from urllib.parse import quote

from onrecord.publish.model import MOST_LISTED, Article, Site
from onrecord.record.model import Correction

LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
ORGANISATION = re.compile(
    r"(?i)^the\s|&|\b(?:and|for|of|cent(?:re|er)|project|team|labs?|group|institute?|university"
    r"|foundation|society|department|ministry|office|inc|ltd|gmbh|research|authors|contributors)\b"
)


def schema(article: Article, site: Site) -> dict[str, Any]:
    """The page's JSON-LD."""
    note = article.note
    address = site.url and site.url + quote(note.address)
    described = {
        "@context": "https://schema.org",
        "@type": "ScholarlyArticle" if note.address else "CreativeWorkSeries",
        "headline": article.title,
        "description": article.description,
        "author": [
            {"@type": "Organization" if _is_organisation(name) else "Person", "name": name}
            for name in note.author or site.author
        ],
        "inLanguage": site.settings.language,
        "license": _licence(site.settings.license),
        "url": address,
        "image": address and f"{address}card.png",
        "keywords": list(note.tags),
        "datePublished": note.address and not note.page and note.date.date().isoformat(),
        "version": note.address and article.version,
        "dateModified": article.updated,
        "isPartOf": note.address and {"@type": "CreativeWorkSeries", "name": site.title},
        "creativeWorkStatus": "Retracted" if article.retraction else "",
        "correction": [
            {
                "@type": "CorrectionComment",
                "datePublished": correction.date,
                "text": reason.body.text,
            }
            for correction, reason, *_ in article.public_notices[:MOST_LISTED]
        ],
    }
    return {name: value for name, value in described.items() if value}


def bibtex(article: Article, site: Site) -> str:
    """The BibTeX entry that a page shows under "Cite as"."""

    def latex(text: str) -> str:
        return re.sub(r"[\\~^&%$#_{}]", lambda match: LATEX.get(match[0], f"\\{match[0]}"), text)

    note = article.note
    version = f"Version {article.version}"
    if article.updated:
        version += f". {'Retracted' if article.retraction else 'Last revised'} {article.updated}"
    fields = {
        "title": f"{{{latex(article.page.title.text)}}}",
        "author": " and ".join(
            f"{{{latex(name)}}}" if _is_organisation(name) else latex(name)
            for name in note.author or site.author
        ),
        "year": note.date.year,
        "howpublished": latex(site.title),
        "url": site.url and site.url + article.lasting_address,
        "note": version,
    }
    key = re.sub(r"[^A-Za-z0-9-]", "", unicodedata.normalize("NFKD", note.slug)) or "note"
    body = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items() if value)
    return f"@misc{{{key}-{note.date.year},\n{body}\n}}"


def correction_id(article: Article, correction: Correction) -> str:
    """The id of a correction's entry in the feed."""
    note_id = article.record.record.id if article.record else ""
    return correction.feed or f"{note_id}#correction-{correction.id}"


def _is_organisation(name: str) -> bool:
    return bool(ORGANISATION.search(name))


def _licence(text: str) -> object:
    """A licence as schema.org takes it: an address or a work, and never a bare name."""
    if common := re.fullmatch(r"CC[ -](BY(?:-NC)?(?:-SA|-ND)?)[ -](\d\.\d)", text, re.I):
        return f"https://creativecommons.org/licenses/{common[1].lower()}/{common[2]}/"
    is_address = re.fullmatch(r"https?://\S+", text)
    return text if is_address or not text else {"@type": "CreativeWork", "name": text}
