"""`upgrade`: giving a series this generator, and keeping what its author changed."""

import shutil
import subprocess
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from onrecord import __version__
from onrecord.read.series import require_series
from onrecord.support import installed, kit
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import read_text, sha256, unix_sha256, walk, write_whole

# The SHA-256 of each built-in template of release 0.1, whose series had them as loose files.
FIRST_TEMPLATES = Path(__file__).with_name("first-templates.txt")
SET_ASIDE = "onrecord.old"


def upgrade(folder: Path) -> None:
    """Give the series in a folder this generator."""
    require_series(folder)
    is_loose = (folder / "onrecord/kit").is_dir()
    if not (is_loose or (folder / kit.ARCHIVE).is_file()) or folder.resolve() in kit.HOME.parents:
        fix = "Run a newer copy of onrecord, and name a series that `init` made."
        raise SeriesError(Fault(str(folder), "this generator cannot upgrade this folder", fix))
    if is_loose and (folder / SET_ASIDE).exists():
        raise SeriesError(
            Fault(str(folder / SET_ASIDE), "this is in the way", "Move or delete it.")
        )
    for name in kit.PROJECT_FILES:
        if name == "requirements.txt" or (folder / name).exists():
            _bring_up_to_date(folder, name)
    if is_loose:
        _keep_edited_templates(folder)
    write_whole(folder / kit.ARCHIVE, kit.archive())
    write_whole(folder / "build.py", (kit.HOME / "build.py").read_bytes())
    if is_loose:
        (folder / "onrecord").rename(folder / SET_ASIDE)
        print(f"The old generator is in {SET_ASIDE}/. Delete it unless you changed its Python.")
    if own := [path for path in walk(folder / "templates") if not path.startswith("assets/")]:
        print(f"Your own templates may lack what is new: {', '.join(own)}.")
    print(f"{folder} now has onrecord {__version__}. Run `python build.py` there, and commit.")


def _original_text(folder: Path, name: str) -> str:
    """The text of a project file as `init` wrote it, which the series' generator holds."""
    path = f"onrecord/kit/{name}"
    with suppress(OSError, KeyError, zipfile.BadZipFile):
        if (folder / path).exists():
            return read_text(folder, path)
        with zipfile.ZipFile(folder / kit.ARCHIVE) as archive:
            return archive.read(path).decode()
    return ""


def _bring_up_to_date(folder: Path, name: str) -> None:
    base, new = _original_text(folder, name), read_text(kit.HOME, name)
    own = read_text(folder, name) if (folder / name).exists() else base
    merges = {
        "requirements.txt": _merged_pins,
        ".gitattributes": _merged_lines,
        ".gitignore": _merged_lines,
    }
    merged = new if own == base else merges.get(name, _merged_by_git)(own, base, new)
    if merged is None:
        print(f"You changed {name} where this release did. Yours is kept, and ours is {name}.new.")
    write_whole(folder / (name if merged is not None else f"{name}.new"), (merged or new).encode())


def _merged_lines(own: str, base: str, new: str) -> str:
    theirs = {*base.splitlines(), *new.splitlines()}
    return new + "".join(f"{line}\n" for line in own.splitlines() if line not in theirs)


def _merged_pins(own: str, base: str, new: str) -> str:
    """Merge the author's requirements.txt with the new one. The author's own pins stand."""
    changed = installed.names(_merged_lines(own, base, ""))
    base_lines = base.splitlines()
    kept = (
        line
        for line in own.splitlines()
        if line not in base_lines or installed.names(line) & changed
    )
    ours = (line for line in new.splitlines() if not installed.names(line) & changed)
    return "".join(f"{line}\n" for line in (*ours, *kept))


def _merged_by_git(own: str, base: str, new: str) -> str | None:
    if not shutil.which("git"):
        return None
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in {"own": own, "base": base, "new": new}.items():
            Path(scratch, name).write_bytes(text.encode())
        command = ["git", "merge-file", "-p", "own", "base", "new"]
        done = subprocess.run(command, cwd=scratch, capture_output=True)
    return None if done.returncode else done.stdout.decode()


def _keep_edited_templates(folder: Path) -> None:
    """Copy each built-in template that was edited in place to where it overrides ours."""
    home, original = folder / "onrecord/kit/templates", FIRST_TEMPLATES.read_text("utf-8").split()
    for name in walk(home):
        is_edited = not {sha256(home / name), unix_sha256(home / name)} & {*original}
        if is_edited and not (folder / "templates" / name).exists():
            write_whole(folder / "templates" / name, (home / name).read_bytes())
