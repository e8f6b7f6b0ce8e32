"""Watching what a script reads, from inside its process.

Audit hooks report opened files, listed folders and most ways out of the process. The rest is
covered by wrapping `os.stat` and its kin, by a finder that sees each import, and by suspecting
any compiled module that is not known to read only through Python.
"""

import os
import re
import site
import sys
import sysconfig
import threading
from collections.abc import Callable
from functools import wraps
from importlib.machinery import EXTENSION_SUFFIXES, SourceFileLoader
from types import CodeType, FrameType
from typing import Any

from onrecord.files import stamp
from onrecord.kit import PACKAGE
from onrecord.run.probes import probe

ESCAPES = {
    **dict.fromkeys(
        ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.fork"),
        "starts another process",
    ),
    **dict.fromkeys(("os.forkpty", "_winapi.CreateProcess"), "starts another process"),
    **dict.fromkeys(("socket.connect", "socket.sendto", "socket.getaddrinfo"), "uses the network"),
    "sqlite3.connect": "reads through sqlite3",
    "ctypes.dlopen": "loads a native library",
}
# Compiled code in these packages opens no data files of its own.
TRANSPARENT = {
    *("numpy", "scipy", "pandas", "statsmodels", "matplotlib", "mpl_toolkits", "contourpy", "PIL"),
    *("kiwisolver", "sklearn", "fontTools", "yaml", "markupsafe", "wrapt", "clevercsv", "regex"),
    *("chardet", "charset_normalizer"),
}
# The exceptions, there and in the standard library.
OPAQUE = ("multiprocessing.popen_", "_dbm", "_gdbm", "scipy.io._fast_matrix_market._fmm_core")
PACKAGE_FOLDER = re.compile(r".*-packages[\\/]([^\\/.]+)")
CODE = (".py", ".mplstyle", "matplotlibrc")


def installed_folders() -> tuple[str, ...]:
    """Where files change only with Python, a package or the system, and need no watching."""
    paths = sysconfig.get_paths()
    folders = [paths[name] for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(PACKAGE),
    ]
    folders += ["/proc", "/sys", "/usr/share/zoneinfo", "/usr/share/fonts"]
    return tuple(
        {os.path.join(way(each), "") for each in folders for way in (str, os.path.realpath)}
    )


class Tracer:
    def __init__(self, installed: tuple[str, ...]) -> None:
        self.installed = installed
        self.seen: dict[tuple[str, str], str] = {}
        self.stamps: dict[str, tuple[int, ...]] = {}
        self.read: set[str] = set()
        self.wrote: set[str] = set()
        self.unseen = ""
        self._modules = set(sys.modules)
        self._busy = threading.local()
        self._watching = True

    def start(self) -> None:
        sys.addaudithook(self._audit)
        for name in ("stat", "lstat", "access", "readlink"):
            setattr(os, name, self._looking(getattr(os, name)))
        for name in ("exists", "lexists", "isfile", "isdir"):  # these skip os.stat on Windows
            setattr(os.path, name, self._looking(getattr(os.path, name)))
        sys.meta_path.insert(0, self)
        cached = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            if loader.path.startswith(self.installed):
                return cached(loader, name)
            return self.compile(loader.path)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]

    def compile(self, path: str) -> CodeType:
        """From source: after an edit that keeps size and time, Python would trust an old .pyc."""
        with open(path, "rb") as file:
            source = file.read()
        # Where pyarrow is installed pandas has loaded it already, so no import gives it away.
        if b"pyarrow" in source:
            self.unseen = self.unseen or "reads through pyarrow"
        return compile(source, path, "exec", dont_inherit=True)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        """Find nothing, but note each place where a new file would change this import."""
        for folder in sys.path if path is None else path:
            stem = os.path.join(folder, name.rpartition(".")[2])
            for candidate in (f"{stem}.py", stem, os.path.join(stem, "__init__.py")):
                self._note("kind", candidate)

    def finish(self) -> dict[str, Any]:
        self._watching = False
        packages = set()
        for name in sorted(set(sys.modules) - self._modules):
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
            # By its folder, since a module may be filed under any name.
            package = match[1] if (match := PACKAGE_FOLDER.search(file)) else ""
            packages |= {package} - {""}
            if name.startswith(OPAQUE):
                self.unseen = self.unseen or f"uses {name.partition('.')[0]}"
            standard = not package and file.startswith(self.installed)
            compiled = file.endswith(tuple(EXTENSION_SUFFIXES)) and "__mypyc" not in name
            if compiled and not standard and package not in TRANSPARENT:
                self.unseen = self.unseen or f"reads through {package or name}"
        changed = [path for path, was in self.stamps.items() if stamp(path) != was]
        return {
            "seen": [[way, path, sight] for (way, path), sight in self.seen.items()],
            "code": sorted(path for path in self.read if path.endswith(CODE)),
            "data": sorted(path for path in self.read if not path.endswith(CODE)),
            "wrote": sorted(path for path in self.wrote if os.path.exists(path)),
            "unseen": self.unseen,
            "unsettled": min(changed, default=""),
            "imports": sorted(packages),
        }

    def _place(self, path: object) -> str | None:
        if not isinstance(path, str | bytes | os.PathLike):
            return None
        full = os.path.join(os.getcwd(), os.fsdecode(path))
        # Tidying `link/..` away would name another file than the one that is opened.
        full = os.path.realpath(full) if ".." in full else os.path.normpath(full)
        if os.path.join(full, "").startswith(self.installed) or (
            full.startswith("/dev/") and not full.startswith("/dev/shm/")
        ):
            return None
        return full

    def _note(self, way: str, path: object) -> None:
        if not self._watching or getattr(self._busy, "now", False):
            return
        self._busy.now = True
        try:
            if (place := self._place(path)) is None or place in self.wrote:
                return
            if way == "write":
                self.wrote.add(place)
            elif (way, place) not in self.seen:
                if way == "content" and os.path.isfile(place):
                    self.stamps[place] = stamp(place)
                    self.read.add(place)
                self.seen[way, place] = probe(way, place)
        finally:
            self._busy.now = False

    def _looking(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def looked(path: Any, *arguments: Any, **options: Any) -> Any:
            timed = function.__name__.endswith("stat") and self._wants_times(sys._getframe(1))
            self._note("times" if timed else "kind", path)
            return function(path, *arguments, **options)

        for supporters in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if function in supporters:
                supporters.add(looked)
        return looked

    def _wants_times(self, caller: FrameType) -> bool:
        """Whether the script gets the whole status, and not just a size or a yes or no."""
        if caller.f_code.co_name in ("stat", "lstat") and caller.f_back:  # pathlib's
            caller = caller.f_back
        code = caller.f_code
        own = not code.co_filename.startswith(("<", *self.installed))
        return own or code.co_name in ("getmtime", "getctime")

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = arguments
            if flags & (os.O_TRUNC | os.O_EXCL):
                self._note("write", path)
            elif not flags & os.O_WRONLY:
                self._note("content", path)
        elif event == "tempfile.mkdtemp":
            self._note("write", arguments[0])
        elif event == "os.rename":
            self._note("content", arguments[0])
            self._note("write", arguments[1])
        elif event in ("os.listdir", "os.scandir"):
            caller = sys._getframe(1).f_code.co_filename
            if "importlib" not in caller:  # find_spec covers what an import looks for
                self._note("listing", "." if arguments[0] is None else arguments[0])
        elif event in ESCAPES and not self.unseen and self._is_escape(event, arguments[:2]):
            self.unseen = ESCAPES[event]
        if event == "sqlite3.connect":
            self._note("content", arguments[0])

    def _is_escape(self, event: str, arguments: tuple[Any, ...]) -> bool:
        if event == "ctypes.dlopen":
            return arguments[0] is not None and self._place(arguments[0]) is not None
        # platform.platform() runs this to describe the machine.
        return not (event == "subprocess.Popen" and list(arguments[1]) == ["uname", "-p"])
