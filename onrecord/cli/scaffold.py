"""Starting a note or a series from the files in starter/."""

import datetime
from pathlib import Path

from onrecord.read.series import require_series, slug_problem
from onrecord.support import kit
from onrecord.support.faults import Fault, SeriesError, nearest
from onrecord.support.files import walk, write_whole

STARTER = Path(__file__).with_name("starter")
FIRST = "first-note"


def _write_note(root: Path, slug: str, draft: bool) -> list[str]:
    title = "".join(character if character.isalpha() else " " for character in slug).split()
    note = (STARTER / "note.md").read_text("utf-8")
    note = note.replace("TITLE", " ".join(title).capitalize() or "A new note")
    note = note.replace("DATE", datetime.date.today().isoformat()).replace(
        "DRAFT", str(draft).lower()
    )
    files = {
        f"content/{slug}.md": note,
        f"analysis/{slug}/run.py": (STARTER / "run.py").read_text("utf-8"),
    }
    if taken := [name for name in files if (root / name).exists()]:
        raise SeriesError(Fault(taken[0], "this file exists already", "Choose another slug."))
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    return list(files)


def new(root: Path, slug: str, program: str) -> None:
    """Start a draft note and its script."""
    require_series(root)
    if problem := slug_problem(slug):
        raise SeriesError(Fault(f"content/{slug}.md", problem, "Choose another slug."))
    print(f"Wrote {' and '.join(_write_note(root, slug, draft=True))}.")
    print(f"Preview it with `{program} serve`. To publish it, set `draft: false`.")


def template(root: Path, name: str) -> None:
    """Copy a built-in template to where it overrides the original."""
    require_series(root)
    known, name = list(walk(kit.HOME / "templates")), name.removeprefix("templates/")
    if name not in known:
        raise SeriesError(Fault(name, "there is no such template", nearest(name, known)))
    if (copy := root / "templates" / name).exists():
        raise SeriesError(Fault(f"templates/{name}", "this exists already", "Edit it."))
    write_whole(copy, (kit.HOME / "templates" / name).read_bytes())
    print(f"Wrote templates/{name}.")


def init(folder: Path) -> None:
    """Start a series in a folder.

    The series gets its own copy of the generator, so it builds wherever it is cloned.
    """
    files = {name: kit.HOME / name for name in ("build.py", *kit.PROJECT_FILES)}
    files["content/series.md"] = STARTER / "series.md"
    if taken := [name for name in (*files, kit.ARCHIVE, "analysis") if (folder / name).exists()]:
        raise SeriesError(
            Fault(
                str(folder / taken[0]), "this exists already", "Give `init` a new or empty folder."
            )
        )
    for name, source in files.items():
        write_whole(folder / name, source.read_bytes(), durable=False)
    write_whole(folder / "site/.nojekyll", b"", durable=False)
    write_whole(folder / kit.ARCHIVE, kit.archive(), durable=False)
    _write_note(folder, FIRST, draft=False)
    print(f"Started a series in {folder}. Put your name in content/series.md, then:")
    print(f"  cd {folder}\n  python build.py serve")
    print(f"Delete the example ({FIRST}) before your first commit, or it stays on the record.")
