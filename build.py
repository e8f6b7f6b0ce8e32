"""Build this series: `python build.py`. See `python build.py --help` for the other commands.

It needs only Python. Unless that has the pinned packages, it installs them into .venv.
"""

import os
import sys

# The oldest Python that onrecord runs on, and the newest for which every pin has a wheel.
OLDEST, NEWEST = (3, 14), (3, 14)

HERE = os.path.dirname(os.path.realpath(__file__))
VENV = os.path.join(HERE, ".venv")
PYTHON = os.path.join(VENV, *(("Scripts", "python.exe") if os.name == "nt" else ("bin", "python")))
INSIDE = os.path.realpath(sys.prefix) == os.path.realpath(VENV)
REQUIREMENTS = os.path.join(HERE, "requirements.txt")
ARCHIVE = os.path.join(HERE, "onrecord.zip")
GENERATOR = os.path.join(HERE, ".onrecord", "generator")
# What state() gave after the last install that succeeded. It is also the lock on installing.
INSTALLED = os.path.join(VENV, "installed-requirements.txt")
# There from the start of an install until one succeeds.
UNFINISHED = os.path.join(VENV, "unfinished")


def read(path: str) -> str:
    """A file's text, or nothing if it is not there."""
    if not os.path.exists(path):
        return ""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read()


def state() -> str:
    """Describe .venv as it is now: the pins, the versions that it has of them, and its Python."""
    from onrecord.support import installed

    pins = read(REQUIREMENTS)
    if os.name == "nt":
        # Here python.exe only starts the real one, which may have been removed.
        settings = read(os.path.join(VENV, "pyvenv.cfg")).splitlines()
        homes = [line[7:] for line in settings if line.startswith("home = ")]
        python = str([os.path.exists(os.path.join(home, "python.exe")) for home in homes])
        folders = [os.path.join(VENV, "Lib")]
    else:
        python, lib = os.path.realpath(PYTHON), os.path.join(VENV, "lib")
        names = sorted(os.listdir(lib), reverse=True) if os.path.isdir(lib) else []
        folders = [os.path.join(lib, name) for name in names]
    have = installed.distributions(os.path.join(folder, "site-packages") for folder in folders)
    matches = map(installed.REQUIREMENT.fullmatch, installed.requirement_lines(pins))
    found = [have.get(installed.canonical(match["name"])) for match in matches if match]
    return "\n".join([pins, ascii(python), *(package[0] for package in found if package)])


def is_ready() -> bool:
    """Whether .venv is as the last install left it."""
    return os.path.exists(PYTHON) and read(INSTALLED) == state()


def ask(code: str) -> str:
    """Run some code with .venv's Python, and give what it prints, or nothing if it fails."""
    import subprocess

    try:
        done = subprocess.run([PYTHON, "-I", "-c", code], capture_output=True, text=True)
    except OSError:
        return ""
    return "" if done.returncode else done.stdout.strip()


def empty_venv() -> None:
    """Delete everything in .venv but the file that is locked."""
    import shutil

    for entry in os.scandir(VENV):
        if entry.is_dir(follow_symlinks=False):
            shutil.rmtree(entry.path)
        elif entry.path != INSTALLED:
            os.remove(entry.path)


def advice() -> str:
    """What to do about an install that failed."""
    from importlib.util import find_spec

    if not find_spec("ensurepip"):
        return "This Python cannot set up pip. On Debian and Ubuntu, install python3-venv."
    python = "Python {}.{}".format(*NEWEST)
    if sys.version_info[:2] > NEWEST:
        return (
            f"The pinned packages come ready-built for {python}. On this newer Python some need "
            f"a C compiler. Run this again with {python}, or install a compiler."
        )
    return "Fix it, then run this again."


def install_in_parallel(pip: list[str]) -> bool:
    """Install the pins with several pips at once, and say whether that worked.

    It works only for a whole lock, which needs no resolving.
    """
    import subprocess

    from onrecord.support import installed

    lines = installed.requirement_lines(read(REQUIREMENTS))
    if "--hash" in read(REQUIREMENTS) or not all(map(installed.names, lines)):
        return False
    count, install = min(os.cpu_count() or 1, 4), ["install", "--no-compile", "--no-deps"]
    names = sorted(installed.names("\n".join(lines)))
    portions = ({*names[start::count]} for start in range(count))
    shares = ([line for line in lines if installed.names(line) & own] for own in portions)
    quiet = subprocess.DEVNULL
    started = [
        subprocess.Popen([*pip, *install, *share], stdout=quiet, stderr=quiet)
        for share in shares
        if share
    ]
    statuses = [process.wait() for process in started]
    return not any(statuses) and not subprocess.run([*pip, "check"], capture_output=True).returncode


def install() -> None:
    """Make .venv if need be, and install the pins into it."""
    import subprocess

    def run(*command: str) -> None:
        if subprocess.run(command, stdout=sys.stderr).returncode:
            sys.exit(f"Could not set up .venv: the reason is above. {advice()}")

    print("Installing the pinned packages into .venv. This happens once.", file=sys.stderr)
    about = "print(ascii((sys.version, sys.base_prefix)))"
    venv_python = ask(f"import sys; assert sys.version_info >= {OLDEST}; {about}")
    is_another_python = venv_python != ascii((sys.version, sys.base_prefix))
    # One that works is kept, whichever Python made it: its owner may have put more into it.
    remake = not INSIDE and (not venv_python or (is_another_python and os.path.exists(UNFINISHED)))
    if remake:
        empty_venv()
    open(UNFINISHED, "w").close()
    if remake:
        run(sys.executable, "-m", "venv", VENV)
    elif not ask("import pip; print(pip.__name__)"):
        run(PYTHON, "-I", "-m", "ensurepip")
    # Without -I, pip would skip a package that it sees on PYTHONPATH.
    pip = [PYTHON, "-I", "-m", "pip", "--disable-pip-version-check"]
    if not install_in_parallel(pip):
        run(*pip, "install", "-q", "--no-compile", "-r", REQUIREMENTS)
    # So that a script can be run on its own with this environment's Python.
    link = (
        "import sys, sysconfig; "
        "file = open(sysconfig.get_path('purelib') + '/series.pth', 'w'); "
        "print(*sys.argv[1:], sep=chr(10), file=file)"
    )
    here = os.path.join(*[os.pardir] * (3 if os.name == "nt" else 4))
    run(PYTHON, "-I", "-c", link, os.path.join(here, ".onrecord", "generator"), here)
    os.remove(UNFINISHED)


def prepare() -> None:
    """Give .venv the pinned packages, unless it has them."""
    require_python()
    if is_ready():
        return
    from onrecord.support.lock import lock

    try:
        os.makedirs(VENV, exist_ok=True)
        with open(INSTALLED, "a", encoding="utf-8") as installed:
            lock(installed.fileno())
            if not is_ready():
                install()
                installed.truncate(0)
                installed.write(state())
    except OSError as error:
        sys.exit(f"Could not set up .venv: {error}. Fix that or delete .venv, then run this again.")


def unpack_generator() -> None:
    """Unpack onrecord.zip, if the series has one, and put it first on the import path.

    A series carries the generator as one file, from which Python could keep no compiled code.
    """
    if not os.path.exists(ARCHIVE):
        return
    import zlib

    with open(ARCHIVE, "rb") as file:
        mark = os.path.join(GENERATOR, f"from-{zlib.crc32(file.read()):08x}")
    if not os.path.exists(mark):
        import shutil
        import zipfile

        fresh = f"{GENERATOR}.{os.getpid()}"
        try:
            with zipfile.ZipFile(ARCHIVE) as archive:
                archive.extractall(fresh)
        except (OSError, zipfile.BadZipFile) as error:
            sys.exit(f"Could not unpack onrecord.zip: {error}. If it is damaged, restore it.")
        open(os.path.join(fresh, os.path.basename(mark)), "w").close()
        if not os.path.exists(mark):  # or else another build has just done the same
            shutil.rmtree(GENERATOR, ignore_errors=True)
            try:
                os.rename(fresh, GENERATOR)
            except OSError:
                if not os.path.exists(mark):
                    raise
        shutil.rmtree(fresh, ignore_errors=True)
    sys.path.insert(0, GENERATOR)


def require_python() -> None:
    """Stop if this Python is too old."""
    if sys.version_info < OLDEST:
        sys.exit("onrecord needs Python {}.{} or later.".format(*OLDEST))


def run_in_venv() -> int:
    """Run this same command with .venv's Python."""
    if sys.platform != "win32":
        os.execv(PYTHON, [PYTHON, *sys.argv])
    import signal
    import subprocess

    # Windows has no exec. Ctrl-C reaches both processes, and the other one deals with it.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.run([PYTHON, *sys.argv]).returncode


def main() -> int:
    """Set up, run the command, and give its exit status."""
    require_python()
    # Nothing here was compiled when it was installed, and many images forbid it by default.
    sys.dont_write_bytecode = False
    unpack_generator()
    from onrecord.support.installed import satisfies

    only_asks = {"-h", "--help", "--version"} & set(sys.argv)
    if not only_asks and (INSIDE or not satisfies(read(REQUIREMENTS))):
        try:
            prepare()
        except KeyboardInterrupt:
            print("Interrupted.", file=sys.stderr)
            return 130
        if not INSIDE:
            return run_in_venv()
    from pathlib import Path

    from onrecord import cli

    return cli.main(root=Path(HERE), program=f"python {sys.argv[0]}")


if __name__ == "__main__":
    sys.exit(main())
