"""The `import` command: convert, write, run, adopt, and say what is left to do."""

import re
from pathlib import Path

from onrecord.cli.adopt import adopt
from onrecord.cli.commands import pipeline, say
from onrecord.importing import code, source
from onrecord.importing.convert import convert, slug_for
from onrecord.pipeline import CACHE
from onrecord.read.series import require_series, slug_problem
from onrecord.results.model import Script
from onrecord.support import kit
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import read_text, write_whole


def import_file(root: Path, program: str, path: Path, slug: str | None) -> None:
    """Write a draft from a notebook or a post, and try it."""
    require_series(root)
    if problem := slug_problem(slug := slug or slug_for(path)):
        raise SeriesError(Fault(str(path), problem, "Name another with --slug."))
    draft = convert(source.read(path, root / CACHE / "tools"), slug)
    if taken := [name for name in (*draft.files, f"analysis/{slug}") if (root / name).exists()]:
        raise SeriesError(Fault(taken[0], "this exists already", "Name another note with --slug."))
    for name, content in draft.files.items():
        write_whole(root / name, content if isinstance(content, bytes) else content.read_bytes())
    print(f"Wrote the draft content/{slug}.md, and {len(draft.files) - 1} more files.")
    try:
        with pipeline(root, program, "diff") as steps:
            adopt(steps, slug, as_literals=False, tidy=_without_empty_output)
    finally:
        if draft.remarks:
            say("\nNot converted as it was:\n  " + "\n  ".join(draft.remarks))
        homes = (home for home in (root, kit.HOME) if (home / "requirements.txt").exists())
        if packages := code.packages(draft, read_text(next(homes), "requirements.txt")):
            say(f"\nPin these in requirements.txt: {' '.join(packages)}")
        say(f"\nPreview it with `{program} serve`. To publish it, set `draft: false`.")


def _without_empty_output(text: str, script: Script) -> str:
    empty = {cell.name for cell in script.cells if not cell.outputs}
    call = re.compile(r'\n[> ]*\n[> ]*\{\{ output\("([^"]+)"\) \}\}')
    return call.sub(lambda match: "" if match[1] in empty else match[0], text)
