"""Many trials of the record in one process: a page is composed, stored, and compared with the next."""

import html5lib

from onrecord.compose.page import Composer
from onrecord.document.html import reader
from onrecord.document.html import record as record_html
from onrecord.read import frontmatter
from onrecord.record.history import notices
from onrecord.record.model import Record, silent_conditions
from onrecord.record.storage import figure_files
from onrecord.record.verdict.compare import Side, compare
from onrecord.record.verdict.model import Edits
from onrecord.results.model import encode
from onrecord.runtime.converters.dispatch import convert
from onrecord.support.tree import BLOCKS

FRONT = "---\ntitle: A note\ndate: 2026-07-10\nnumbers: typed\n---\n"


def results(**named):
    return encode({name: convert(value, name) for name, value in named.items()})


def page_of(source, encoded, references=None, literals=()):
    note, _ = frontmatter.parse(source, "a", "content/a.md")
    page = Composer(note, literals, references or {}).compose("", encoded, {})
    assert not page.faults, page.faults
    return page


def findings(old, new, note_is_edited, data_changed=True):
    """What a build would stop for, if one page were on record and the other came."""
    before, now = old.document(), new.document()
    files = figure_files.name_all(before) | figure_files.name_all(now)
    stored = Side(reader.read(record_html.write(before)), silent_conditions(old.branches, before))
    present = Side(now, silent_conditions(new.branches, now))
    edits = Edits(note=note_is_edited, code=False, data=data_changed)
    verdict = compare(stored, present, edits, lambda name: files[f"{name}.json"])
    return notices.findings(verdict, Record(), Record())


def seen(page):
    """The text of each block of a page, as a browser has it. It knows nothing of the record."""
    blocks = [""]

    def visit(element):
        tag = str(element.tag).rpartition("}")[2]
        if tag in ("script", "style") or element.get("class") in ("download", "anchor"):
            return
        blocks.extend([""] * (tag in BLOCKS))
        for number, item in enumerate(element if tag == "ol" else (), 1):
            item.text = f"{number}.{(item.text or '').lstrip()}"  # as the browser draws it
        blocks[-1] += element.get("alt", "") + element.get("href", "") + (element.text or "")
        for child in element:
            visit(child)
            blocks[-1] += child.tail or ""
        blocks.extend([""] * (tag in BLOCKS))

    visit(html5lib.parseFragment(str(page.body.html), namespaceHTMLElements=False))
    return [text for block in blocks if (text := " ".join(block.split()))]
