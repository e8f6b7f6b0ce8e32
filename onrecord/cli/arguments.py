"""The commands and their options."""

import argparse
import datetime
import os
import re
from pathlib import Path

from onrecord import __version__
from onrecord.record.model import KINDS


def _url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]+\S*", text):
        raise argparse.ArgumentTypeError("give a full address, such as https://example.org/notes/")
    return text


def _date(text: str) -> str:
    try:
        date = datetime.date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError("write it year first, as in 2026-07-10") from None
    if date > datetime.date.today():
        raise argparse.ArgumentTypeError("a correction cannot be dated in the future")
    return date.isoformat()


def _reason(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("say what changed and why")
    return os.fsencode(text).decode(errors="replace").strip()


def _text(text: str) -> str:
    if not any(map(str.isalnum, text)):
        raise argparse.ArgumentTypeError("give a word or a number to withhold")
    return _reason(text)


def _slug(text: str) -> str:
    """A slug, also where the shell completed it to the note's file or folder."""
    return re.sub(r"^(\./)?(content|analysis)/|(\.md|/run\.py|/)$", "", text)


def parser(program: str) -> argparse.ArgumentParser:
    """Build the parser of the command line. `program` is how its user calls onrecord."""
    root, url, building = _shared_options()
    description = "Publish notes whose numbers are computed, kept on record and open to checking."
    top_level = argparse.ArgumentParser(
        program, description=description, parents=[root, url, building]
    )
    top_level.add_argument("--version", action="version", version=f"onrecord {__version__}")
    commands = top_level.add_subparsers(dest="command", metavar="COMMAND")

    def command(
        name: str, purpose: str, *parents: argparse.ArgumentParser, slug: bool = False
    ) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name, help=purpose, description=purpose, parents=[root, *parents]
        )
        if slug:
            added.add_argument(
                "slug", type=_slug, metavar="SLUG", help="the note's file name, without .md"
            )
        return added

    command("build", "build site/ (the default)", url, building)
    serve = command("serve", "preview, with drafts, and reload on save")
    serve.add_argument("--port", type=int, help="default: 8000, or the next that is free")
    serve.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
    command("check", "run every script afresh and compare with the records")
    run = command("run", "run one script and print its results", slug=True)
    run.add_argument("--json", action="store_true", help="print them as JSON")
    _add_correction_options(command("correct", "record a correction, and build", url, slug=True))
    reset = command("reset", "go back to the published record, or to none", slug=True)
    reset.add_argument(
        "--unseen", action="store_true", help="declare that a note in git's history had no readers"
    )
    diff = command("diff", "print what readers would see change")
    diff.add_argument("commit", nargs="?", metavar="REF", help="default: the publishing branch")
    diff.add_argument("--markdown", action="store_true", help="for a pull request")
    adopt = command("adopt", "put results in place of the typed numbers that equal them", slug=True)
    adopt.add_argument("--literals", action="store_true", help="mark the rest as no results")
    importing = command("import", "make a draft of a notebook, or of a Quarto or Markdown post")
    importing.add_argument("file", type=Path, metavar="FILE")
    importing.add_argument("--slug", help="default: from the file's name")
    command("new", "start a draft note and its script", slug=True)
    command("init", "start a series").add_argument("folder", type=Path, metavar="DIR")
    command("pin", "run a note with the versions that made its published numbers", slug=True)
    command("template", "copy out a built-in template").add_argument("name", metavar="NAME")
    upgrade = command("upgrade", "give a series this version of the generator")
    upgrade.add_argument("folder", type=Path, metavar="DIR")
    return top_level


def _shared_options() -> tuple[argparse.ArgumentParser, ...]:
    """Build the parsers of the options that several commands share.

    They have no defaults, so that an option may come before or after its command.
    """
    root, url, building = (
        argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
        for _ in range(3)
    )
    root.add_argument("--root", type=Path, metavar="DIR", help="the series' folder")
    url.add_argument(
        "--url", type=_url, help="the site's address, in place of the one in series.md"
    )
    building.add_argument("--fresh", action="store_true", help="ignore the cache")
    building.add_argument(
        "--locked", action="store_true", help="write no record, and fail where `check` would"
    )
    return root, url, building


def _add_correction_options(correct: argparse.ArgumentParser) -> None:
    correct.add_argument(
        "--reason", type=_reason, required=True, metavar="TEXT", help="in Markdown"
    )
    correct.add_argument("--kind", choices=KINDS, default=KINDS[0], help="default: correction")
    correct.add_argument(
        "--date", type=_date, default=datetime.date.today().isoformat(), help="default: today"
    )
    correct.add_argument(
        "--withhold", action="store_true", help="remove what has left the page from every version"
    )
    correct.add_argument(
        "--text",
        type=_text,
        action="append",
        default=[],
        help="withhold only this. It may be repeated",
    )
