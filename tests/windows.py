"""Runs `build`, `check`, `correct` and `serve` on Windows' Python, under Wine. It is not part of CI.

    .venv/bin/python -m tests.windows [--cache DIR]

It needs wine, wine64, binutils and micromamba.
Debian 12's Wine is too old: it crashes on any Python after 3.11.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from pathlib import Path

from packaging.requirements import Requirement

from onrecord.support.installed import requirement_lines
from tests.processes import wait_until
from tests.series import REPOSITORY, Series

HANGS = """
    import subprocess, time
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)", "MARK"])
    os.close(os.open("../../started", os.O_WRONLY | os.O_CREAT))
    time.sleep(600)
"""


def windows_pins(version: str) -> list[str]:
    """The pins that apply on Windows.

    pip judges markers by the machine that it runs on, whatever --platform says.
    """
    windows = {
        "os_name": "nt",
        "sys_platform": "win32",
        "platform_system": "Windows",
        "platform_machine": "AMD64",
        "python_version": "3.14",
        "python_full_version": version,
    }
    pins = map(Requirement, requirement_lines((REPOSITORY / "requirements.txt").read_text("utf-8")))
    return [f"{p.name}{p.specifier}" for p in pins if not p.marker or p.marker.evaluate(windows)]


def add_random_library(home: Path) -> None:
    """Supply a DLL that watchfiles needs and Wine 8 lacks.

    It is needed for one function, which another DLL has too.
    """
    exports = home / "bcryptprimitives.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    link = ["ld", "-m", "i386pep", "--shared", "--entry=0", str(exports)]
    subprocess.run([*link, "-o", str(exports.with_suffix(".dll"))], check=True)


def prepare(cache: Path) -> Path:
    """Set up Windows' Python with the pinned packages in it, so that Wine fetches nothing."""
    home = cache / "python"
    if not (home / "python.exe").exists():
        create = ["micromamba", "create", "-qy", "-p", str(home), "--platform", "win-64"]
        subprocess.run([*create, "-c", "conda-forge", "python=3.14"], check=True)
    add_random_library(home)
    (record,) = home.glob("conda-meta/python-3.*.json")
    version = record.name.split("-")[1]
    pins, stamp, packages = windows_pins(version), cache / "pins.txt", home / "Lib/site-packages"
    if not stamp.exists() or stamp.read_text().split() != pins:
        stamp.unlink(missing_ok=True)
        shutil.rmtree(packages, ignore_errors=True)
        pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile"]
        target = ["--platform=win_amd64", f"--python-version={version}", f"--target={packages}"]
        subprocess.run([*pip, "--only-binary=:all:", *target, *pins], check=True)
        stamp.write_text("\n".join(pins))
    os.environ.update(
        WINEPREFIX=str(cache / "wine"),
        WINEDEBUG="-all",
        # Wine's own C runtime lacks functions that NumPy calls. Mono and Gecko are not needed.
        WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml=",
    )
    if not (cache / "wine").exists():
        subprocess.run(["wineboot", "--init"], check=True, capture_output=True)
    return home / "python.exe"


class Windows:
    """The commands of a series that has its own build.py."""

    def __init__(self, python: Path, root: Path) -> None:
        self.python, self.root = python, root
        self._lines: list[bytes] = []

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        # Under Wine, Python does not start with a file for a standard stream.
        process = subprocess.Popen(
            ["wine", str(self.python), "build.py", *arguments],
            cwd=self.root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self._lines = []
        self._reader = threading.Thread(
            target=self._lines.extend, args=[process.stdout], daemon=True
        )
        self._reader.start()
        return process

    def output(self) -> str:
        return b"".join(self._lines).decode(errors="replace")

    def expect(self, words: str, *arguments: str, status: int = 0) -> None:
        print(f"{self.root.name}: python build.py", *arguments, end=" ", flush=True)
        began = time.monotonic()
        ended = self.start(*arguments).wait(600)
        self._reader.join(2)  # Wine's background processes may keep the pipe open
        assert ended == status and words in self.output(), self.output()
        print(f"({time.monotonic() - began:.0f} s)")


def is_running(mark: str) -> bool:
    return subprocess.run(["pgrep", "-f", mark], capture_output=True).returncode == 0


def shipped_series(windows: Windows) -> None:
    ignored = shutil.ignore_patterns(".*", "site", "tests", "__pycache__")
    shutil.copytree(REPOSITORY, windows.root, ignore=ignored)
    for name in (".gitattributes", ".gitignore", ".github/workflows/pages.yml"):
        (windows.root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(REPOSITORY / name, windows.root / name)
    records = {path: path.read_bytes() for path in windows.root.glob("content/*.record.yaml")}
    windows.expect("Built site/", "build")
    windows.expect("came out the same", "check")
    assert records == {path: path.read_bytes() for path in records}, "a record has changed"


def enter_venv(windows: Windows) -> None:
    """Run the later commands in a .venv, as most users do.

    Its python.exe puts one more process around each script.
    """
    # It borrows the packages, so pip finds nothing to fetch.
    make = ["wine", str(windows.python), "-m", "venv", "--system-site-packages", ".venv"]
    subprocess.run(make, cwd=windows.root, check=True, input=b"", capture_output=True)
    windows.python = windows.root / ".venv/Scripts/python.exe"
    windows.expect("Installing the pinned packages", "build")


def correction(windows: Windows, series: Series) -> None:
    series.note("It is {{ x }}.", "report(x=1)")
    windows.expect("Built site/", "build")
    series.script("report(x=2)")
    windows.expect("correct a --reason", "build", status=1)
    windows.expect("Built site/", "correct", "a", "--reason", "Zoë’s data was wrong.")
    assert "1 → 2" in series.text() and "Zoë’s data" in series.text(), series.text()


def preview(windows: Windows, series: Series) -> None:
    def page() -> str:
        with urllib.request.urlopen(f"{address}/a/", timeout=60) as answer:
            return str(answer.read().decode())

    print(f"{windows.root.name}: python build.py serve")
    server = windows.start("serve", "--port", "0")
    try:
        wait_until(lambda: "http://" in windows.output() or server.poll() is not None, 120)
        assert server.poll() is None, windows.output()
        address = re.findall(r"http://[\d.]+:\d+", windows.output())[0]
        wait_until(lambda: "It is" in page(), 120)
        series.replace("content/a.md", "It is", "Now it is")
        wait_until(lambda: "Now it is" in page(), 60)
    finally:
        server.kill()
        server.wait()


def stopped_scripts(windows: Windows, series: Series) -> None:
    """Check that a script and its child end when the build is killed, or their time is over."""
    mark, started = f"child-{os.getpid()}", series.root / "started"
    series.note("{{ x }}", HANGS.replace("MARK", mark))
    print(f"{windows.root.name}: python build.py, killed")
    build = windows.start()
    wait_until(lambda: started.exists() and is_running(mark), 120)
    build.kill()
    build.wait()
    wait_until(lambda: not is_running(mark))
    started.unlink()
    series.note("{{ x }}", front="timeout: 20")
    windows.expect("did not end within 20 s", "build", status=1)
    assert started.exists(), "the script never got as far as its child"
    wait_until(lambda: not is_running(mark))


def main() -> None:
    parser = argparse.ArgumentParser(description="Run onrecord on Windows' Python, under Wine.")
    default = Path.home() / ".cache/onrecord-wine"
    parser.add_argument("--cache", type=Path, default=default, help="where Python and Wine stay")
    if missing := [
        program for program in ("wine", "micromamba", "ld", "pgrep") if not shutil.which(program)
    ]:
        sys.exit(f"Install {' and '.join(missing)} first: see docs/installing.md.")
    python = prepare(parser.parse_args().cache.resolve())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        shipped = Windows(python, Path(scratch, "shipped"))
        own = Windows(python, Path(scratch, "my séries"))
        try:
            shipped_series(shipped)
            shipped.expect("Started a series", "init", f"../{own.root.name}")
            enter_venv(own)
            for step in (correction, preview, stopped_scripts):
                step(own, Series(own.root))
        finally:
            subprocess.run(["wineserver", "--kill"])  # of this cache's Wine only
    print("Everything worked under Wine.")


if __name__ == "__main__":
    main()
