"""Build this series: `python build.py`. See `python build.py --help` for the other commands.

It needs only Python. Where the pinned packages are missing, it installs them into .venv.
"""

import os
import re
import sys

HERE = os.path.dirname(os.path.realpath(__file__))
VENV = os.path.join(HERE, ".venv")
PYTHON = os.path.join(VENV, *(("Scripts", "python.exe") if os.name == "nt" else ("bin", "python")))
REQUIREMENTS = os.path.join(HERE, "requirements.txt")
# A copy of the pins, written once they are all installed.
INSTALLED = os.path.join(VENV, "installed-requirements.txt")


def read(path: str) -> str:
    if not os.path.exists(path):
        return ""
    with open(path, encoding="utf-8-sig") as file:
        return file.read()


def has_packages() -> bool:
    from onrecord.installed import canonical, packages

    names = re.findall(r"(?m)^([A-Za-z0-9][\w.-]*)[^;\n]*$", read(REQUIREMENTS))
    return set(map(canonical, names)) <= set(packages())


def is_ready() -> bool:
    return os.path.exists(PYTHON) and read(INSTALLED) == read(REQUIREMENTS)


def install() -> None:
    import subprocess

    os.makedirs(VENV, exist_ok=True)
    with open(INSTALLED, "a", encoding="utf-8") as installed:
        if sys.platform != "win32":  # two first builds at once must not both install
            import fcntl

            fcntl.flock(installed, fcntl.LOCK_EX)
        if is_ready():
            return
        print("Installing the pinned packages into .venv. This happens once.", file=sys.stderr)
        # So that a script can be run on its own with this environment's Python.
        link = (
            "import sys, sysconfig; "
            "print(sys.argv[1], file=open(sysconfig.get_path('purelib') + '/series.pth', 'w'))"
        )
        for command in (
            [sys.executable, "-m", "venv", VENV],
            [
                PYTHON,
                "-m",
                "pip",
                "install",
                "--quiet",
                "--disable-pip-version-check",
                "-r",
                REQUIREMENTS,
            ],
            [PYTHON, "-c", link, os.path.join(*[os.pardir] * (3 if os.name == "nt" else 4))],
        ):
            if subprocess.run(command, stdout=sys.stderr).returncode:
                sys.exit(
                    "Could not set up .venv: the reason is above. Fix it, then run this again."
                )
        installed.truncate(0)
        installed.write(read(REQUIREMENTS))


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("onrecord needs Python 3.11 or later.")
    inside = os.path.realpath(sys.prefix) == os.path.realpath(VENV)
    if not {"-h", "--help", "--version"} & set(sys.argv) and (inside or not has_packages()):
        if not is_ready():
            install()
        if not inside and os.name == "nt":
            import subprocess

            return subprocess.run([PYTHON, *sys.argv]).returncode
        if not inside:
            os.execv(PYTHON, [PYTHON, *sys.argv])
    from pathlib import Path

    from onrecord import cli

    return cli.main(root=Path(HERE), program=f"python {sys.argv[0]}")


if __name__ == "__main__":
    sys.exit(main())
