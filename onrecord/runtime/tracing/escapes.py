"""The ways in which a script can read without Python's knowing what."""

import re
import sys
from collections.abc import Iterable
from importlib.machinery import EXTENSION_SUFFIXES

from onrecord.results.trace import NETWORK, PROCESS

# By audit event.
ESCAPES = {
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn"), PROCESS),
    **dict.fromkeys(("os.spawn", "os.fork", "os.forkpty", "_winapi.CreateProcess"), PROCESS),
    **dict.fromkeys(("socket.connect", "socket.sendto", "socket.getaddrinfo"), NETWORK),
    "sqlite3.connect": "reads through sqlite3",
    "ctypes.dlopen": "loads a native library",
}
# Compiled code in these packages opens no data files of its own, or the tracer sees it do so.
TRANSPARENT = {
    *("numpy", "scipy", "pandas", "statsmodels", "matplotlib", "mpl_toolkits", "contourpy", "PIL"),
    *("kiwisolver", "sklearn", "fontTools", "yaml", "markupsafe", "wrapt", "clevercsv", "regex"),
    *("chardet", "charset_normalizer", "pyarrow", "vl_convert", "rpds", "orjson", "css_inline"),
    *("selectolax", "multimark", "psutil"),
}
# The exceptions, there and in the standard library.
OPAQUE = ("_dbm", "_gdbm", "pyarrow._flight", "scipy.io._fast_matrix_market._fmm_core")
# The carriers import these wherever they are installed. They count once any other asks for them.
CFFI = "_cffi_backend"
CARRIED = ("polars", "_polars_runtime", "lxml", CFFI)
CARRIERS = {"statsmodels", "formulaic", "patsy", "openpyxl", "et_xmlfile", "great_tables"}
PACKAGE_FOLDER = re.compile(r".*-packages[\\/]([^\\/.]+)")


def file_of(module: str) -> str:
    """A loaded module's file, found without asking the module, which may import lazily."""
    return getattr(sys.modules.get(module), "__dict__", {}).get("__file__") or ""


def package_of(file: str) -> str:
    """The installed package that a file is in, by folder: a module may be filed under any name."""
    return match[1] if (match := PACKAGE_FOLDER.search(file)) else ""


def native_reader(modules: Iterable[str], installed: tuple[str, ...]) -> str:
    """How a script that loaded these modules may have read unseen, if it may."""
    for name in modules:
        file = file_of(name)
        package = package_of(file)
        standard = not package and file.startswith(installed)
        compiled = file.endswith(tuple(EXTENSION_SUFFIXES)) and "__mypyc" not in name
        if package.startswith(CARRIED):
            continue
        if name.startswith(OPAQUE) or (compiled and not standard and package not in TRANSPARENT):
            return f"reads through {package or name}"
    return ""
