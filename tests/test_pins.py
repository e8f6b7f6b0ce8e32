"""The lock, and the pins in a note's zip, as each Python reads them."""

import sys
import tomllib
import zipfile
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from onrecord.publish.downloads.pins import FOR_SCRIPTS, Pins
from onrecord.support.installed import canonical, names, packages, requirement_lines
from tests.series import REPOSITORY, cases

PYTHONS = ["3.14.0", "3.15.0"]
PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))
LOCK = (REPOSITORY / "requirements.txt").read_text("utf-8")
OURS = "{}.{}.0".format(*sys.version_info)
NEXT = f"3.{sys.version_info.minor + 1}.0"


def chosen(text, python, system="linux"):
    """The versions that a requirements file asks of one Python, which may be asked only once."""
    environment = {
        "python_full_version": python,
        "python_version": python.rpartition(".")[0],
        "sys_platform": system,
    }
    lines = [Requirement(line) for line in requirement_lines(text) if not line.startswith("-r")]
    apply = [line for line in lines if not line.marker or line.marker.evaluate(environment)]
    versions = {canonical(line.name): str(line.specifier).removeprefix("==") for line in apply}
    assert len(versions) == len(apply)
    return versions


def assert_holds(text, python):
    pins, here = chosen(text, python), packages()
    for need in map(Requirement, PROJECT["project"]["dependencies"]):
        if not need.marker or need.marker.evaluate({"python_version": python.rpartition(".")[0]}):
            assert pins[canonical(need.name)] in need.specifier, need
    for name in (name for name in pins if here.get(name) == pins[name]):
        runs_on = metadata.metadata(name).get("Requires-Python", "")
        assert python in Requirement(f"python{runs_on}").specifier, name


@pytest.mark.parametrize("python", PYTHONS)
def test_the_lock_holds_on_each_python(python):
    assert_holds(LOCK, python)


@pytest.mark.parametrize("python", PYTHONS)
def test_the_lock_of_the_tests_is_whole_and_agrees_with_the_other(python):
    tests = chosen((REPOSITORY / "tests/requirements.txt").read_text("utf-8"), python)
    assert {
        entry for entry in PROJECT["dependency-groups"]["test"] if isinstance(entry, str)
    } <= set(tests)
    assert tests | chosen(LOCK, python) == chosen(LOCK, python) | tests


def in_the_zip(series):
    return zipfile.ZipFile(series.root / "site/a/a.zip").read("requirements.txt").decode()


def test_a_zip_holds_on_each_python_and_has_what_was_used(series):
    series.shows("{{ x }}", "import statsmodels.api; report(x=1)")
    text = in_the_zip(series)
    assert names(text) == names(LOCK)
    for python in PYTHONS:
        assert_holds(text, python)
    ours = chosen(text, "{}.{}.{}".format(*sys.version_info), sys.platform)
    assert ours.items() <= packages().items()


@pytest.mark.parametrize("start", ["one_warm_parent", "spawning"])
@cases(
    ("code", "expected"),
    {
        "neither": ("plt.plot([1, 2]); report(c=plt.gcf(), t=pd.DataFrame({'a': [1]}))", set()),
        "scipy through pandas": (
            "pd.Series([1, 2, 3]).corr(pd.Series([1, 3, 2]), method='spearman')",
            {"scipy"},
        ),
        "scipy by a computed name": (
            "import importlib; importlib.import_module('sci' + 'py.special')",
            {"scipy"},
        ),
        "statsmodels": ("import statsmodels.api", FOR_SCRIPTS),
        "import never reached": ("if not sys.argv: import statsmodels", FOR_SCRIPTS),
        "another process": (
            "import subprocess; subprocess.run([sys.executable, '-c', ''])",
            FOR_SCRIPTS,
        ),
    },
)
def test_a_zip_has_statsmodels_and_scipy_only_for_a_script_that_may_use_them(
    series, request, start, code, expected
):
    request.getfixturevalue(start)
    series.shows("{{ x }}", f"report(x=1)\n{code}")
    optional = {"pytest", "pluggy", "iniconfig"}  # which NumPy loads if they are installed
    assert names(in_the_zip(series)) - optional == names(LOCK) - FOR_SCRIPTS | expected


def test_nothing_that_the_generator_needs_is_left_out_of_a_zip():
    needed = {Requirement(line).name for line in PROJECT["project"]["dependencies"]}
    needed.remove("statsmodels")
    for name in (names(LOCK) - FOR_SCRIPTS) & {*packages()}:
        required = map(Requirement, metadata.requires(name) or ())
        needed |= {
            canonical(requirement.name)
            for requirement in required
            if "extra" not in str(requirement.marker)
        }
    assert names(LOCK) - needed == FOR_SCRIPTS


@pytest.fixture
def zipped(tmp_path, monkeypatch):
    """The zip's pins, given a series' own lines and the `dummy` that is installed."""

    def pins(lines, version=None, needs=">=3.9", tag="py3-none-any", imported=None):
        if version:
            info = tmp_path / f"dummy-{version}.dist-info"
            info.mkdir()
            (info / "METADATA").write_text(f"Name: dummy\nRequires-Python: {needs}\n")
            (info / "WHEEL").write_text(f"Tag: {tag}\n")
        monkeypatch.syspath_prepend(tmp_path)
        (tmp_path / "requirements.txt").write_text(lines)
        monkeypatch.setattr(
            Pins,
            "_generator_packages",
            {"dummy"} if "dummy" in lines and "@" not in lines else set(),
        )
        return Pins(tmp_path).text({"dummy": imported} if imported else {})

    return pins


SPLIT = "dummy==1 ; python_full_version < '3.16'\ndummy==2 ; python_full_version >= '3.16'\n"
COMPILED = "cp314-cp314-linux_x86_64"


@cases(
    ("lines", "installed", "expected"),
    {
        "older, pure Python": (SPLIT, {"version": "1"}, ["1", "1", "1"]),
        "older, compiled": (SPLIT, {"version": "1", "tag": COMPILED}, ["1", "1", "2"]),
        "newer, compiled": (
            SPLIT,
            {"version": "2", "needs": ">=3.15", "tag": COMPILED},
            ["1", "2", "2"],
        ),
        "newer, needs 3.16": (SPLIT, {"version": "2", "needs": ">=3.16"}, ["1", "1", "2"]),
        "locked version since replaced": (
            SPLIT,
            {"version": "3", "imported": "2"},
            ["1", "1", "2"],
        ),
        "not installed": (SPLIT, {}, ["1", "1", "2"]),
        "past the pin, needs 3.15": (
            "dummy==1",
            {"version": "3", "needs": "<4,>=3.15"},
            ["1", "3", "3"],
        ),
        "unlocked version since replaced": (
            "dummy==1",
            {"version": "1", "imported": "0.5"},
            ["0.5"] * 3,
        ),
        "range": ("dummy>=1", {"version": "3", "needs": ">=3.15"}, [">=1", "3", "3"]),
        "not listed": ("", {"version": "3", "needs": ">=3.15", "imported": "3"}, ["", "3", "3"]),
        "local version": ("dummy==3+cpu", {"version": "3+cpu"}, ["3"] * 3),
        "marker with or": (
            "dummy==1 ; os_name == 'nt' or os_name == 'posix'",
            {"version": "3", "needs": ">=3.15"},
            ["1", "3", "3"],
        ),
        "private path": ("dummy @ file:///private/dummy.whl", {"version": "1"}, [None] * 3),
    },
)
def test_a_reader_gets_the_version_that_was_used_or_else_the_locks(
    zipped, lines, installed, expected
):
    text = zipped(lines, **installed)
    assert [
        chosen(text, python).get("dummy") for python in ("3.14.0", "3.15.0", "3.16.0")
    ] == expected


def test_an_old_compiled_version_is_not_asked_of_a_later_python(zipped):
    text = zipped("dummy==2", "1", tag=COMPILED)
    assert [chosen(text, python)["dummy"] for python in (OURS, NEXT)] == ["1", "2"]


def test_a_package_for_another_system_stays_in_the_zip(zipped):
    text = zipped("dummy==1 ; sys_platform == 'win32'")
    assert [chosen(text, OURS, system).get("dummy") for system in ("win32", "linux")] == ["1", None]
