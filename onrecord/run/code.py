"""Which of the files that a script read are its code, and which packages that code uses."""

import ast
import json
import posixpath
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from onrecord.results.trace import HEAVY, PROCESS, Trace
from onrecord.support.installed import canonical, distributions, metadata

ALWAYS_LOADED = ("matplotlib", "numpy", "pandas")
CORE = (*ALWAYS_LOADED, *HEAVY)


class Code(NamedTuple):
    """A script and its modules, with all their text as one."""

    files: tuple[str, ...]
    text: str

    def names(self, name: str) -> bool:
        """Whether the code spells a name out, so that publishing it tells readers nothing new."""
        return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", self.text))


class Package(NamedTuple):
    """An installed package."""

    version: str
    is_local: bool  # installed from a folder or an address, so that its name may be another's


def gather(root: Path, script: str, ran: Iterable[str]) -> Code:
    """Collect a script's code: itself, and each file that it ran and that its code names.

    What it found and ran without naming, such as each of a folder of submissions, is its data.
    """
    code, waiting, added = Code((), ""), set(ran) - {script}, {script}
    while added:
        texts = ((root / path).read_text("utf-8", "replace") for path in sorted(added))
        code = Code(tuple(sorted({*code.files, *added})), "\n".join([code.text, *texts]))
        added = {path for path in waiting if _is_named(path, code)}
        waiting -= added
    return code


def _is_named(path: str, code: Code) -> bool:
    stem = posixpath.basename(path.removesuffix("/__init__.py")).partition(".")[0]
    return stem == "matplotlibrc" or code.names(stem)


def imported(root: Path, code: Code) -> tuple[str, ...]:
    """The top-level names in the code's import statements, whatever was loaded already."""
    names = set()
    for path in code.files:
        with suppress(SyntaxError, ValueError):  # a style
            for node in _statements(ast.parse((root / path).read_bytes())):
                if isinstance(node, ast.Import):
                    names |= {alias.name for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    names.add(node.module)
    return tuple(sorted({name.partition(".")[0] for name in names}))


def core_used(imports: Iterable[str], trace: Trace) -> tuple[str, ...]:
    """The packages of CORE that a script needs. What another process imports is not seen."""
    names = {*imports, *trace.modules}
    if "statsmodels" in names or PROCESS in trace.escapes:
        return CORE
    return (*ALWAYS_LOADED, "scipy") if "scipy" in names else ALWAYS_LOADED


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """The statements below a node, at any depth. Most nodes are expressions, which hold none."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


def _modules(folder: str) -> set[str]:
    """The top-level names that a package installed, by its metadata folder."""
    text = "\n".join(metadata(folder, name) for name in ("RECORD", "top_level.txt"))
    return set(re.findall(r"(?m)^\w+(?=[/.]|$)(?![^/\n]*-info/)", text))


@cache
def providers(
    modules: tuple[str, ...], folders: tuple[str, ...], fingerprint: str
) -> dict[str, Package]:
    """The installed packages that provide these modules.

    The fingerprint is only here to end the caching when a package changes.
    """
    installed = distributions(folders)
    wanted = set(modules) - sys.stdlib_module_names - {"onrecord", "mpl_toolkits", "analysis"}
    names = set(map(canonical, wanted))
    if names - set(installed):
        names |= {name for name, (_, folder) in installed.items() if _modules(folder) & wanted}

    def is_local(name: str) -> bool:
        folder = installed[name][1]
        source = json.loads(metadata(folder, "direct_url.json") or "{}")
        # conda's packages name the folder in which they were built.
        return bool(source) and metadata(folder, "INSTALLER").strip() != "conda"

    return {
        name: Package(installed[name][0], name not in CORE and is_local(name))
        for name in sorted(names & set(installed) - {"onrecord"})
    }
