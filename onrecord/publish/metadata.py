"""A note as other programs read it: schema.org and BibTeX."""

import re
import unicodedata
from typing import Any
from urllib.parse import quote

from onrecord.publish.model import Article, Site
from onrecord.record.model import Correction, first_release_id

LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


def schema(article: Article, site: Site) -> dict[str, Any]:
    note, page = article.note, article.page
    address = site.url and site.url + quote(note.address)
    described = {
        "@context": "https://schema.org",
        "@type": "ScholarlyArticle" if note.address else "CreativeWorkSeries",
        "headline": page.title.text,
        "description": page.summary.text,
        "author": [{"name": name} for name in note.author or site.author],
        "inLanguage": site.settings.language,
        "license": site.settings.license,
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
            for correction, reason, *_ in article.public_notices
        ],
    }
    return {name: value for name, value in described.items() if value}


def bibtex(article: Article, site: Site) -> str:
    def latex(text: str) -> str:
        return re.sub(r"[\\~^&%$#_{}]", lambda match: LATEX.get(match[0], f"\\{match[0]}"), text)

    note = article.note
    changed = "Retracted" if article.retraction else "Last revised"
    fields = {
        "title": f"{{{latex(article.page.title.text)}}}",
        "author": " and ".join(map(latex, note.author or site.author)),
        "year": note.date.year,
        "howpublished": latex(site.title),
        "url": site.url and site.url + article.lasting_address,
        "note": f"Version {article.version}"
        + f". {changed} {article.updated}" * bool(article.updated),
    }
    key = re.sub(r"[^A-Za-z0-9-]", "", unicodedata.normalize("NFKD", note.slug)) or "note"
    body = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items() if value)
    return f"@misc{{{key}-{note.date.year},\n{body}\n}}"


def correction_id(site: Site, article: Article, correction: Correction) -> str:
    """For the feed. One made in format 1 keeps the id that release 0.1 gave it."""
    note_id = article.record.record.id if article.record else ""
    if correction.made or not note_id.startswith("urn:"):
        return f"{note_id}#correction-{correction.id}"
    return first_release_id(
        site.author, f"{quote(article.note.address)}#correction-{correction.id}"
    )
