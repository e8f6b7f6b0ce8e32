"""The command line. Each command imports what it needs, so that the quick ones stay quick."""

import argparse
import atexit
import datetime
import errno
import gc
import io
import os
import re
import signal
import sys
from pathlib import Path

from onrecord import __version__
from onrecord.record.model import KINDS, Request
from onrecord.support.faults import Fault, SeriesError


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


def _slug(text: str) -> str:
    """A slug, also where the shell completed it to the note's file or folder."""
    return re.sub(r"^(\./)?(content|analysis)/|(\.md|/run\.py|/)$", "", text)


def _quoted(argument: str) -> str:
    """For a command that the user may paste. Windows' cmd knows only double quotes."""
    import shlex

    quoted = shlex.quote(argument)
    return f'"{argument}"' if os.name == "nt" and quoted != argument else quoted


def _parser(program: str) -> argparse.ArgumentParser:
    def options() -> argparse.ArgumentParser:
        # With no defaults, so that an option may come before or after its command.
        return argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)

    root, url, fresh = options(), options(), options()
    root.add_argument("--root", type=Path, metavar="DIR", help="the series' folder")
    url.add_argument(
        "--url", type=_url, help="the site's address, in place of the one in series.md"
    )
    fresh.add_argument("--fresh", action="store_true", help="ignore the cache")
    fresh.add_argument(
        "--locked", action="store_true", help="write no record, and fail where `check` would"
    )
    description = "Publish notes whose numbers are computed, kept on record and open to checking."
    parser = argparse.ArgumentParser(program, description=description, parents=[root, url, fresh])
    parser.add_argument("--version", action="version", version=f"onrecord {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(
        name: str, does: str, *parents: argparse.ArgumentParser, slug: bool = False
    ) -> argparse.ArgumentParser:
        made = commands.add_parser(name, help=does, description=does, parents=[root, *parents])
        if slug:
            made.add_argument(
                "slug", type=_slug, metavar="SLUG", help="the note's file name, without .md"
            )
        return made

    command("build", "build site/ (the default)", url, fresh)
    serve = command("serve", "preview, with drafts, and reload on save")
    serve.add_argument("--port", type=int, help="default: 8000, or the next that is free")
    serve.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
    command("check", "run every script afresh and compare with the records")
    run = command("run", "run one script and print its results", slug=True)
    run.add_argument("--json", action="store_true", help="print them as JSON")
    correct = command("correct", "record a correction, and build", url, slug=True)
    correct.add_argument(
        "--reason", type=_reason, required=True, metavar="TEXT", help="in Markdown"
    )
    correct.add_argument("--kind", choices=KINDS, default=KINDS[0], help="default: correction")
    correct.add_argument(
        "--date", type=_date, default=datetime.date.today().isoformat(), help="default: today"
    )
    correct.add_argument(
        "--withhold", action="store_true", help="remove the old text from every earlier version"
    )
    command("reset", "go back to the published record, or to none", slug=True)
    diff = command("diff", "print what readers would see change")
    diff.add_argument("commit", nargs="?", metavar="REF", help="default: the publishing branch")
    diff.add_argument("--markdown", action="store_true", help="for a pull request")
    adopt = command("adopt", "put results in place of the typed numbers that equal them", slug=True)
    adopt.add_argument("--literals", action="store_true", help="mark the rest as no results")
    bring = command("import", "make a draft of a notebook, or of a Quarto or Markdown post")
    bring.add_argument("file", type=Path, metavar="FILE")
    bring.add_argument("--slug", help="default: from the file's name")
    command("new", "start a draft note and its script", slug=True)
    command("init", "start a series").add_argument("folder", type=Path, metavar="DIR")
    command("pin", "run a note with the versions that made its published numbers", slug=True)
    command("template", "copy out a built-in template").add_argument("name", metavar="NAME")
    upgrade = command("upgrade", "give a series this version of the generator")
    upgrade.add_argument("folder", type=Path, metavar="DIR")
    return parser


def _dispatch(given: argparse.Namespace, root: Path, program: str) -> None:
    url = getattr(given, "url", None)
    if given.command in ("new", "init"):
        from onrecord.cli import scaffold

        return (
            scaffold.new(root, given.slug, program)
            if given.command == "new"
            else scaffold.init(given.folder)
        )
    if given.command == "template":
        from onrecord.cli.scaffold import template

        return template(root, given.name)
    if given.command == "upgrade":
        from onrecord.cli.upgrade import upgrade

        return upgrade(given.folder)
    # A build makes many small objects that live to its end, and few cycles.
    gc.set_threshold(200_000)
    if given.command == "serve":
        from onrecord.cli.preview.server import serve

        return serve(root, program, given.host, given.port)
    atexit.register(gc.freeze)
    from onrecord.cli import commands

    if given.command == "import":
        from onrecord.cli.importer import import_file

        return import_file(root, program, given.file, given.slug)
    if given.command == "adopt":
        from onrecord.cli.adopt import adopt

        with commands.pipeline(root, program, "diff") as steps:
            return adopt(steps, given.slug, given.literals)
    if given.command == "check":
        return commands.check(root, program)
    if given.command == "pin":
        return commands.pin(root, given.slug)
    if given.command == "reset":
        return commands.reset(root, given.slug)
    if given.command == "diff":
        return commands.diff(root, program, given.commit, given.markdown)
    if given.command == "run":
        return commands.run(root, program, given.slug, given.json)
    if given.command == "correct":
        request = Request(given.slug, given.date, given.kind, given.reason, given.withhold)
        return commands.correct(root, program, request, url)
    fresh, locked = (hasattr(given, name) for name in ("fresh", "locked"))
    return commands.build(root, program, fresh, url, locked)


def _system_fault(error: OSError, root: Path) -> Fault:
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    place = str(error.filename2 or error.filename or root).removeprefix(f"{root}{os.sep}")
    cause = f"the disk is full ({error.strerror})" if full else error.strerror or str(error)
    fix = "Free some space" if full else "Check the file and its permissions"
    return Fault(place, cause, f"{fix}, then run this again. No record is lost.")


def main(
    arguments: list[str] | None = None, root: Path | None = None, program: str = "onrecord"
) -> int:
    """Run one command, and give its exit status."""
    if arguments is None and sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        # File names are UTF-8 whatever the locale says, and only a new interpreter can be told so.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    given = _parser(program).parse_args(arguments)
    if hasattr(given, "root"):
        program += f" --root {_quoted(str(given.root))}"
    root = getattr(given, "root", root or Path()).resolve()
    try:
        _dispatch(given, root, program)
    except SeriesError as error:
        errors = sum(not fault.warning for fault in error.faults)
        print(
            f"{error}\n\nStopped by {errors} error{'s' * (errors != 1)}. {error.verdict}".strip(),
            file=sys.stderr,
        )
        return 1
    except BrokenPipeError:  # the output was piped to a reader that had seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(_system_fault(error, root), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    return 0
