"""A notebook or a post, read by Jupytext, as its front matter and its cells."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from onrecord.read.frontmatter import FRONT
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import decode, digest

PINS = Path(__file__).with_name("requirements.txt")
SUFFIXES = (".ipynb", ".qmd", ".md", ".rmd", ".markdown")
OPTION = re.compile(r"#\s?\| ?(.*)")
TAGS = {
    **dict.fromkeys(("remove-cell", "remove_cell"), ("include", False)),
    **dict.fromkeys(("remove-input", "remove_input"), ("echo", False)),
    **dict.fromkeys(("remove-output", "remove_output", "hide-output"), ("output", False)),
    **dict.fromkeys(("hide-input", "hide_input", "hide-cell"), ("code-fold", True)),
    "raises-exception": ("error", True),
}


class Part(NamedTuple):
    """A cell of a notebook, or a chunk of a post or the prose between two."""

    kind: str  # markdown, raw, or the language of some code
    text: str
    place: str
    options: dict[str, Any]
    attachments: dict[str, dict[str, str]]


class Source(NamedTuple):
    """A notebook or a post that has been read, and is to be imported."""

    path: Path
    front: dict[str, Any]
    parts: list[Part]


def _jupytext(tools: Path) -> Any:
    """Import Jupytext. Only this command needs it, so it is installed apart, on first use."""
    folder = tools / digest(PINS.read_text("utf-8"), sys.version)[:12]
    if not find_spec("jupytext"):
        if not folder.exists():
            print("Installing Jupytext. This happens once.", file=sys.stderr)
            unfinished = folder.with_suffix(".partial")
            pip = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
            if subprocess.run([*pip, "--no-deps", "-U", "-t", unfinished, "-r", PINS]).returncode:
                raise SeriesError(Fault("import", "Jupytext was not installed", "See why above."))
            unfinished.rename(folder)
        sys.path.append(str(folder))
    import jupytext

    return jupytext


def read(path: Path, tools: Path) -> Source:
    """Read a notebook or a post into its parts. `tools` is where Jupytext may be installed."""
    if path.suffix.lower() not in SUFFIXES:
        fix = f"Give it {', '.join(SUFFIXES)}."
        raise SeriesError(Fault(str(path), "import cannot read this", fix))
    text, is_notebook = decode(path.read_bytes(), str(path)), path.suffix.lower() == ".ipynb"
    front, body = ({}, text) if is_notebook else _front(text, f"{path}:1")
    notebook = _parse(_jupytext(tools), body, "ipynb" if is_notebook else _format(front), path)
    language = _language(notebook.metadata)
    parts, position = [], len(text) - len(body)
    for number, cell in enumerate(notebook.cells, 1):
        if is_notebook:
            place = f"{path}: cell {number}"
        else:
            position = max(position, text.find(cell.source.partition("\n")[0], position))
            line = text.count("\n", 0, position) + 1
            place = f"{path}:{line}"
        kind, source, options = cell.cell_type, cell.source, dict[str, Any]()
        if not is_notebook and (other := re.match(r"%%(\w+).*\n", source)):  # Jupytext's mark
            cell.source, cell.metadata["language"] = source[other.end() :], other[1]
        if kind == "code":
            kind = str(cell.metadata.get("language", language)).lower()
            source, options = _options(cell)
        elif number == 1 and not front:
            front, source = _front(source, place)
        if source.strip():
            parts.append(Part(kind, source, place, options, cell.get("attachments", {})))
    if not parts:
        raise SeriesError(Fault(str(path), "it has no text and no code", "Check the file."))
    return Source(path, front, parts)


def _format(front: dict[str, Any]) -> str:
    """The format in which Jupytext is to read a post.

    Quarto's chunks are R Markdown's, and Jupytext's own reader for Quarto would need Quarto.
    """
    return "md" if "jupytext" in str(front.get("jupyter")) else "Rmd"


def _parse(jupytext: Any, text: str, form: str, path: Path) -> Any:
    try:
        return jupytext.reads(text, form)
    except (ValueError, KeyError, AttributeError, TypeError) as error:
        cause = f"it cannot be read: {error}"[:300]
        raise SeriesError(Fault(str(path), cause, "Open and save it again.")) from None


def _language(metadata: dict[str, Any]) -> str:
    of_kernel = metadata.get("kernelspec", {}).get("language")
    return str(of_kernel or metadata.get("jupytext", {}).get("main_language") or "python")


def _front(text: str, place: str) -> tuple[dict[str, Any], str]:
    match = FRONT.match(text)
    try:
        found = yaml.safe_load(match[1] or "") if match else None
    except yaml.YAMLError, ValueError:
        raise SeriesError(Fault(place, "the front matter is not valid YAML", "Mend it.")) from None
    return (found, text[match.end() :]) if match and isinstance(found, dict) else ({}, text)


def _options(cell: Any) -> tuple[str, dict[str, Any]]:
    """A cell's code and its options, from its tags, its header and the `#|` lines at its top."""
    options = dict(TAGS[tag] for tag in cell.metadata.get("tags", ()) if tag in TAGS)
    options |= {name.replace(".", "-"): value for name, value in cell.metadata.items()}
    if any(output.get("output_type") == "error" for output in cell.get("outputs", ())):
        options["error"] = True
    lines, given = cell.source.lstrip("\n").split("\n"), []
    while lines and (match := OPTION.fullmatch(lines[0])):
        given.append(re.sub(r"^([\w-]+):(?=\S)", r"\1: ", match[1]))
        del lines[0]
    try:
        stated = yaml.safe_load("\n".join(given))
    except yaml.YAMLError:
        stated = None
    stated = {"include": False} if stated == "hide" else stated
    return "\n".join(lines).strip("\n"), options | (stated if isinstance(stated, dict) else {})
