"""Loading SciPy and statsmodels ahead of the scripts that import them.

It saves time where many are forked from one parent. It also keeps what those libraries load only
because it is installed, such as polars, from being taken for something that a script needs.
"""

import re
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from onrecord.results.trace import HEAVY

MODULE = rb"((?:%s)[\w.]*)" % "|".join(HEAVY).encode()
IMPORT = re.compile(rb"^ *(?:import %s|from %s import ([\w, ]*))" % (MODULE, MODULE), re.M)


def import_heavy(root: str, slugs: list[str]) -> None:
    """Import the parts of SciPy and statsmodels that these notes' scripts import.

    A module that is missed here is loaded by its script.
    """
    wanted = set()
    for plain, package, names in IMPORT.findall(_reachable_code(Path(root, "analysis"), slugs)):
        wanted.add(plain or package)
        wanted.update(package + b"." + member for member in re.findall(rb"\w+", names))
    for name in sorted(wanted):
        with suppress(Exception):  # a function's name, or a fault that its script will report
            import_module(name.decode())


def _reachable_code(analysis: Path, slugs: list[str]) -> bytes:
    """The code in these notes' folders, and in each other module or folder that it imports."""
    unread = {path.stem: path for path in analysis.glob("*.py")}
    unread |= {path.name: path for path in analysis.glob("*/")}
    code, names = bytearray(), set(slugs)
    while names:
        for place in filter(None, (unread.pop(name, None) for name in names)):
            for path in (place, *place.glob("*.py")):
                with suppress(OSError):  # as for a folder
                    code += path.read_bytes() + b"\n"
        imports = b" ".join(re.findall(rb"(?m)^ *(?:import|from) (?:[^\n(]*\([^)]*|.*)", code))
        names = set(re.findall(r"\w+", imports.decode(errors="replace"))) & set(unread)
    return bytes(code)
