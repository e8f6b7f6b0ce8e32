"""A notebook's code as a script's cells, and the calls that show them."""

import ast
import json
import re
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from onrecord.importing.draft import Draft
from onrecord.importing.source import Part

HARMLESS = re.compile(
    r"%(?:matplotlib|config|load_ext|reload_ext|autoreload|precision|xmode|%time|%capture)\b.*"
)
TIMED = re.compile(r"^(\s*(?:[\w, ]+= *)?)%time +")
MAGIC = re.compile(r"(\s*)(?:[\w, ]+= *)?[%!]{1,2}[\w./].*|\??[\w.*]+\?{1,2}|\?[\w.]+")
DISPLAY = re.compile(r"(?m)^from IPython(?:\.core)?\.display import display *$")
# Where a package is not named as its module is.
PACKAGES = {"sklearn": "scikit-learn", "skimage": "scikit-image", "cv2": "opencv-python"}
PACKAGES |= {"bs4": "beautifulsoup4", "altair": "altair vl-convert-python"}
PATH = re.compile(r"[\w .\\/()-]{2,200}")
NEARBY_BYTES = 100_000_000


def convert(part: Part, defaults: dict[str, Any], draft: Draft) -> str:
    """Add a cell of code to the draft's script, and give the Markdown that stands for it."""
    options = defaults | part.options
    is_included = options.get("include") is not False
    shows_code = is_included and options.get("echo") is not False
    if (code := _runnable(part, options, draft)) is None:
        return _fenced(part) if shows_code else ""
    if not code.strip():
        return ""
    label = str(options.get("label") or "")
    name, calls = draft.add_cell(label, _with_nearby_files(code, draft)), []
    if shows_code:
        folds = options.get("code-fold") is True or options.get("code_fold") is True
        calls.append(f'code("{name}", fold=true)' if folds else f'code("{name}")')
    if is_included and options.get("output") is not False and "%%capture" not in part.text:
        calls.append(f'output("{name}"{"".join(_output_arguments(label, options))})')
    return "\n\n".join(f"{{{{ {call} }}}}" for call in calls)


def _fenced(part: Part) -> str:
    longest = max(map(len, re.findall("`+", part.text)), default=0)
    bar = "`" * max(3, longest + 1)
    return f"{bar}{part.kind}\n{part.text}\n{bar}"


def _output_arguments(label: str, options: dict[str, Any]) -> Iterator[str]:
    described = {
        "id": label if label.startswith(("fig-", "tbl-")) else "",
        "caption": options.get("fig-cap") or options.get("tbl-cap"),
        "alt": options.get("fig-alt"),
    }
    for name, value in described.items():
        if value:
            text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
            yield f", {name}={json.dumps(text, ensure_ascii=False)}"


def _runnable(part: Part, options: dict[str, Any], draft: Draft) -> str | None:
    if options.get("eval") is False:
        return None
    is_foreign = part.text.startswith("%%") and not HARMLESS.match(part.text)
    if part.kind != "python" or is_foreign or options.get("error") is True:
        why = "fails on purpose" if options.get("error") else "is not Python"
        draft.remark(f"this cell {why}, so it is shown as plain code and not run")
        return None
    code = part.text if _parsed(part.text) else "\n".join(_without_magics(part.text, draft))
    if not _parsed(code):
        draft.remark("this cell is not valid Python, so it is shown as plain code and not run")
        return None
    code = re.sub(r"(?m)^# ?%%", "# %", code.strip("\n"))
    return DISPLAY.sub("from onrecord import display", code)


def _parsed(code: str) -> ast.Module | None:
    try:
        return ast.parse(code)
    except SyntaxError, ValueError:
        return None


def _without_magics(code: str, draft: Draft) -> Iterator[str]:
    for number, line in enumerate(code.split("\n")):
        line = TIMED.sub(r"\1", line)
        if not (magic := MAGIC.fullmatch(line)):
            yield line
        elif not HARMLESS.fullmatch(line):
            draft.remark(f"`{line.strip()[:50]}` needs IPython, and is now a comment", number)
            # An indented one may be all of its block.
            yield f"{magic[1]}pass  # {line.strip()}" if magic[1] else f"# {line.strip()}"


def _with_nearby_files(code: str, draft: Draft) -> str:
    """Copy the files and own modules that some code names, and give it with their new paths.

    A file from a folder above comes into data/.
    """
    for node in ast.walk(ast.parse(code)):
        text = node.value if isinstance(node, ast.Constant) else None
        if isinstance(text, str) and (moved := _copy(text, draft)):
            code = re.sub(rf"(?<=['\"]){re.escape(text)}(?=['\"])", moved, code)
    for module in _imports(code) - {"run"}:
        if (own := draft.source.parent / f"{module}.py").is_file():
            draft.files[f"analysis/{draft.slug}/{own.name}"] = own
    return code


def _copy(text: str, draft: Draft) -> str | None:
    """Copy the file or the folder that a string names, if any. Give its new path if it moves."""
    if not (PATH.fullmatch(text) and re.search(r"\w", text)) or Path(text).is_absolute():
        return None
    found, is_above = draft.source.parent / text, ".." in Path(text).parts
    if not found.exists() or (found.is_dir() and is_above and "data" not in text):
        return None
    home, name = (
        f"analysis/{draft.slug}",
        f"data/{found.name}" if is_above else Path(text).as_posix(),
    )
    files = [path for path in (found, *found.rglob("*")) if path.is_file()]
    if sum(file.stat().st_size for file in files) > NEARBY_BYTES or name == "run.py":
        draft.remark(f"{text} was not copied: put it in {home}/")
        return None
    draft.files |= {Path(home, name, file.relative_to(found)).as_posix(): file for file in files}
    if not is_above:
        return None
    return f"{name}/" if text.endswith("/") else name


def _imports(code: str) -> set[str]:
    nodes = list(ast.walk(ast.parse(code)))
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    froms = (node for node in nodes if isinstance(node, ast.ImportFrom) and not node.level)
    names |= {node.module or "" for node in froms}
    return {name.partition(".")[0] for name in names}


def packages(draft: Draft, pinned: str) -> list[str]:
    """The packages that the draft's script imports and that requirements.txt lacks."""
    names = (
        _imports("\n".join(draft.script)) - sys.stdlib_module_names - {"onrecord", "mpl_toolkits"}
    )
    wanted = (
        package
        for name in sorted(names)
        if f"analysis/{draft.slug}/{name}.py" not in draft.files
        for package in PACKAGES.get(name, name.lower().replace("_", "-")).split()
        if not (find_spec(name) and name in ("PIL", "yaml", "dateutil"))
    )
    return [package for package in wanted if not re.search(rf"(?im)^{package}(?![\w-])", pinned)]
