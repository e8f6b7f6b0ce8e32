"""Running one command. Each imports what it needs, so that the quick ones stay quick."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
from argparse import Namespace
from pathlib import Path

from onrecord.cli.arguments import parser
from onrecord.record.model import Request
from onrecord.support.faults import Fault, SeriesError, counted

# These run no script and compose no page.
ON_FILES = ("new", "init", "template", "upgrade")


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
    given = parser(program).parse_args(arguments)
    if hasattr(given, "root"):
        program += f" --root {_quoted(str(given.root))}"
    root = getattr(given, "root", root or Path()).resolve()
    try:
        run = _on_files if given.command in ON_FILES else _on_notes
        run(given, root, program)
    except SeriesError as error:
        errors = sum(not fault.warning for fault in error.faults)
        ending = f"Stopped by {counted(errors, 'error')}. {error.verdict}".strip()
        print(f"{error}\n\n{ending}", file=sys.stderr)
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


def _on_files(given: Namespace, root: Path, program: str) -> None:
    from onrecord.cli import scaffold

    match given.command:
        case "new":
            scaffold.new(root, given.slug, program)
        case "init":
            scaffold.init(given.folder)
        case "template":
            scaffold.template(root, given.name)
        case "upgrade":
            from onrecord.cli.upgrade import upgrade

            upgrade(given.folder)


def _on_notes(given: Namespace, root: Path, program: str) -> None:
    # A build makes many small objects that live to its end, and few cycles.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from onrecord.cli import commands

    url = getattr(given, "url", None)
    match given.command:
        case "serve":
            from onrecord.cli.preview.server import serve

            serve(root, program, given.host, given.port)
        case "import":
            from onrecord.cli.importer import import_file

            import_file(root, program, given.file, given.slug)
        case "adopt":
            from onrecord.cli.adopt import adopt

            with commands.pipeline(root, program, "diff") as steps:
                adopt(steps, given.slug, given.literals)
        case "check":
            commands.check(root, program)
        case "pin":
            commands.pin(root, given.slug)
        case "reset":
            commands.reset(root, given.slug, given.unseen)
        case "diff":
            commands.diff(root, program, given.commit, given.markdown)
        case "run":
            commands.run(root, program, given.slug, given.json)
        case "correct":
            texts = tuple(given.text)
            asked = given.slug, given.date, given.kind, given.reason, given.withhold or bool(texts)
            request = Request(*asked, texts=texts)
            commands.correct(root, program, request, url)
        case _:
            commands.build(root, program, hasattr(given, "fresh"), url, hasattr(given, "locked"))


def _quoted(argument: str) -> str:
    """Quote an argument for a command that the user may paste.

    Windows' cmd knows only double quotes.
    """
    import shlex

    quoted = shlex.quote(argument)
    return f'"{argument}"' if os.name == "nt" and quoted != argument else quoted


def _system_fault(error: OSError, root: Path) -> Fault:
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    place = str(error.filename2 or error.filename or root).removeprefix(f"{root}{os.sep}")
    cause = f"the disk is full ({error.strerror})" if full else error.strerror or str(error)
    fix = "Free some space" if full else "Check the file and its permissions"
    return Fault(place, cause, f"{fix}, then run this again. No record is lost.")
