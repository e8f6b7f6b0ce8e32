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
NEARBY_BYTES = 100_000_000


def convert(part: Part, defaults: dict[str, Any], draft: Draft) -> str:
    """The Markdown that stands for it."""
    options = defaults | part.options
    is_included = options.get("include") is not False
    echoes = is_included and options.get("echo") is not False
    code = _runnable(part, options, draft)
    if code is None:
        bar = "`" * max(3, *(len(each) + 1 for each in ["", *re.findall("`+", part.text)]))
        return f"{bar}{part.kind}\n{part.text}\n{bar}" * echoes
    if not code.strip():
        return ""
    label = str(options.get("label") or "")
    name = draft.add_cell(label, _with_nearby_files(code, draft))
    folds = options.get("code-fold") is True or options.get("code_fold") is True
    described = {
        "id": label if label.startswith(("fig-", "tbl-")) else "",
        "caption": options.get("fig-cap") or options.get("tbl-cap"),
        "alt": options.get("fig-alt"),
    }
    texts = {n: " ".join(map(str, e)) if isinstance(e, list) else e for n, e in described.items()}
    more = "".join(f", {n}={json.dumps(str(e), ensure_ascii=False)}" for n, e in texts.items() if e)
    shows = is_included and options.get("output") is not False and "%%capture" not in part.text
    calls = [f'{{{{ code("{name}"{", fold=true" * folds}) }}}}'] * echoes
    return "\n\n".join(calls + [f'{{{{ output("{name}"{more}) }}}}'] * shows)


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
    except (SyntaxError, ValueError):
        return None


def _without_magics(code: str, draft: Draft) -> Iterator[str]:
    for number, line in enumerate(code.split("\n")):
        line = TIMED.sub(r"\1", line)
        if not (magic := MAGIC.fullmatch(line)):
            yield line
        elif not HARMLESS.fullmatch(line):
            draft.remark(f"`{line.strip()[:50]}` needs IPython, and is now a comment", number)
            yield f"{magic[1] or ''}{'pass  ' * bool(magic[1])}# {line.strip()}"


def _with_nearby_files(code: str, draft: Draft) -> str:
    """Copy each file that it names and each module of its own. One from above comes into data/."""
    folder, home = draft.source.parent, f"analysis/{draft.slug}"
    for node in ast.walk(ast.parse(code)):
        text = node.value if isinstance(node, ast.Constant) else None
        if (
            isinstance(text, str)
            and re.fullmatch(r"[\w .\\/()-]{2,200}", text)
            and re.search(r"\w", text)
        ):
            found, is_above = folder / text, ".." in Path(text).parts
            if (
                Path(text).is_absolute()
                or not found.exists()
                or (found.is_dir() and is_above and "data" not in text)
            ):
                continue
            name = f"data/{found.name}" if is_above else Path(text).as_posix()
            files = [found] if found.is_file() else [e for e in found.rglob("*") if e.is_file()]
            if sum(each.stat().st_size for each in files) > NEARBY_BYTES or name == "run.py":
                draft.remark(f"{text} was not copied: put it in {home}/")
                continue
            draft.files |= {(Path(home, name) / e.relative_to(found)).as_posix(): e for e in files}
            if is_above:
                ending = "/" * text.endswith("/")
                code = re.sub(rf"(?<=['\"]){re.escape(text)}(?=['\"])", name + ending, code)
    for module in _imports(code):
        if (own := folder / f"{module}.py").is_file() and module != "run":
            draft.files[f"{home}/{own.name}"] = own
    return code


def _imports(code: str) -> set[str]:
    nodes = list(ast.walk(ast.parse(code)))
    names = {each.name for node in nodes if isinstance(node, ast.Import) for each in node.names}
    names |= {e.module or "" for e in nodes if isinstance(e, ast.ImportFrom) and not e.level}
    return {each.partition(".")[0] for each in names}


def packages(draft: Draft, pinned: str) -> list[str]:
    """Those that the script imports and that requirements.txt lacks."""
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
    return [each for each in wanted if not re.search(rf"(?im)^{each}(?![\w-])", pinned)]
