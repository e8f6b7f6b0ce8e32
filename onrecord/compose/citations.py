"""Citations, author and year, and the list of references that they lead to."""

import re
from urllib.parse import quote

from onrecord.compose.ledger import Ledger, Slot
from onrecord.compose.tokens import escape
from onrecord.faults import nearest
from onrecord.read.model import Reference

KEY = r"\w(?:[\w:./-]*\w)?"
VENUES = (
    "journal",
    "journaltitle",
    "booktitle",
    "publisher",
    "institution",
    "school",
    "howpublished",
)


def _year(reference: Reference) -> str:
    return reference.fields.get("year") or reference.fields.get("date", "")[:4] or "n.d."


def _who(reference: Reference) -> str:
    names = [family for family, _ in reference.authors] or [
        reference.fields.get("title", reference.key)
    ]
    return f"{names[0]} et al." if len(names) > 2 or "others" in names else " and ".join(names)


class Citations:
    def __init__(self, ledger: Ledger, references: dict[str, Reference]) -> None:
        self.ledger, self.references = ledger, references
        self._cited: dict[str, Reference] = {}

    def _link(self, key: str, pattern: str) -> str:
        if not (reference := self.references.get(key)):
            fix = (
                nearest(key, self.references)
                if self.references
                else "Add it to content/references.bib."
            )
            self.ledger.fault(self.ledger.line_of(f"@{key}"), f"there is no reference '{key}'", fix)
            return ""
        self._cited[key] = reference
        text = pattern.format(who=_who(reference), year=_year(reference))
        return self.ledger.token(
            Slot(f'<a class="citation" href="#ref-{quote(key)}">{escape(text)}</a>', text)
        )

    def in_brackets(self, inside: str) -> str:
        """`[see @a, p. 3; -@b]`, where a minus leaves the author out."""
        cite = re.compile(rf"(-?)@({KEY})")
        linked = cite.sub(lambda m: self._link(m[2], "{year}" if m[1] else "{who}, {year}"), inside)
        return f"({linked})"

    def in_text(self, key: str) -> str:
        """`@a` as the subject of a sentence. What is not a key is somebody's handle."""
        return self._link(key, "{who} ({year})") if key in self.references else f"@{key}"

    def listed(self) -> tuple[tuple[str, str], ...]:
        cited = sorted(
            self._cited.values(), key=lambda each: (_who(each).casefold(), _year(each), each.key)
        )
        return tuple((each.key, _entry(each)) for each in cited)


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
