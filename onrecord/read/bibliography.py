"""References from a BibTeX file."""

import re

import pybtex.errors
from pybtex.database import Entry, parse_string
from pybtex.exceptions import PybtexError
from pybtex.richtext import Text

from onrecord.read.model import Reference
from onrecord.support.faults import Fault, SeriesError

# Reference managers also export private notes and local paths. Only these fields are published.
PUBLIC = (
    *("title", "year", "date", "journal", "journaltitle", "booktitle", "publisher", "institution"),
    *("school", "howpublished", "volume", "number", "pages", "doi", "eprint", "url"),
)
VERBATIM = ("doi", "eprint", "url")


def parse(text: str, source: str) -> dict[str, Reference]:
    pybtex.errors.set_strict_mode(True)
    try:
        entries = parse_string(text, "bibtex").entries
        return {key: _reference(key, entry) for key, entry in entries.items()}
    except (PybtexError, UnicodeError) as error:
        place = f"{source}:{getattr(error, 'lineno', None) or 1}"
        fix = "Check that each entry has its own key, and its braces and commas."
        raise SeriesError(Fault(place, f"this is not valid BibTeX: {error}", fix)) from None


def _plain(latex: str) -> str:
    latex = re.sub(r"\\(?:emph|text(?:it|bf|sc|tt|rm)|url)\b", "", latex)
    return str(Text.from_latex(re.sub(r"(?<!\\)%", r"\\%", latex)).render_as("text"))


def _reference(key: str, entry: Entry) -> Reference:
    people = entry.persons.get("author") or entry.persons.get("editor") or []
    authors = tuple(
        (
            _plain(" ".join(person.prelast_names + person.last_names)),
            _plain(" ".join(person.first_names + person.middle_names)),
        )
        for person in people
    )
    raw = {name: entry.fields[name] for name in PUBLIC if name in entry.fields}
    lines = {"author": " and ".join(map(str, people))} | raw
    body = "".join(f"  {name} = {{{value}}},\n" for name, value in lines.items() if value)
    fields = {name: value if name in VERBATIM else _plain(value) for name, value in raw.items()}
    return Reference(key, authors, fields, f"@{entry.type}{{{key},\n{body}}}\n")
