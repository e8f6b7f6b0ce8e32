"""From nothing to a site: `init`, `new`, the wheel, and a note's zip in a new environment."""

import os
import shutil
import site
import subprocess
import sys
import venv
from unittest import mock

import pytest
import yaml

from onrecord import __version__
from onrecord.cli import dispatch
from tests.processes import needs_posix
from tests.series import BUILD, REPOSITORY, Series, cases


def run(*command, cwd, **options):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def test_help_version_and_a_wrong_call(series, tmp_path):
    assert "correct" in series.build("--help").out
    assert series.build("--version").out == f"onrecord {__version__}\n"
    assert series.call("biuld").status == 2
    assert "--root" in series.fail("--root", str(tmp_path / "nowhere"))


@needs_posix
def test_root_may_come_before_or_after_the_command_and_a_stop_repeats_it(series, tmp_path):
    series.note("{{ x }}", "report(x=1)")
    run(*BUILD, "--root", "series", "build", cwd=tmp_path)
    series.script("report(x=2)")
    stop = subprocess.run(
        [*BUILD, "build", "--root", "series"], cwd=tmp_path, capture_output=True, text=True
    )
    (printed,) = [line for line in stop.stderr.splitlines() if " correct " in line]
    printed = printed.replace("what changed and why", "It was wrong.")
    run(printed.replace("python", sys.executable, 1), cwd=tmp_path, shell=True)
    assert "Was: 1 Now: 2" in series.text()


@cases(("system", "quoted"), {"posix": ("posix", "'my notes'"), "windows": ("nt", '"my notes"')})
def test_a_printed_folder_is_quoted_for_the_systems_shell(system, quoted):
    with mock.patch("os.name", system):
        printed = dispatch._quoted("my notes"), dispatch._quoted("notes")
    assert printed == (quoted, "notes")


def test_the_generator_never_imports_the_scientific_stack(series):
    series.note("{{ x }} {{ figure(chart) }}", "plt.plot([1]); report(x=1, chart=plt.gcf())")
    code = "import sys; from onrecord.cli import main; main(); print(*sys.modules)"
    modules = run(
        sys.executable, "-c", code, "--root", str(series.root), cwd=REPOSITORY
    ).stdout.split()
    assert "jinja2" in modules
    assert not {"pandas", "numpy", "matplotlib", "statsmodels"} & set(modules)


def test_new_makes_a_draft_that_builds_and_overwrites_nothing(series):
    series.build("new", "trial-2")
    result = series.build()
    assert ("warning" in result.err, "1 draft left out" in result.out) == (False, True)
    series.replace("content/trial-2.md", "draft: true", "draft: false")
    series.build()
    assert "simulated" in series.text("trial-2")
    assert "exists already" in series.fail("new", "trial-2")
    assert "cannot be an address" in series.fail("new", "../up")


def test_a_script_on_its_own_prints_what_it_reports(series):
    series.script("report(x=Estimate(2, 1, 3))")
    done = run(
        sys.executable,
        "run.py",
        cwd=series.root / "analysis/a",
        env=os.environ | {"PYTHONPATH": str(REPOSITORY)},
    )
    assert done.stdout == "x = 2 [1, 3]\n"


@needs_posix
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_starts_a_series_that_builds_without_it(tmp_path, source):
    copy = Series(tmp_path / "copy")
    shutil.copytree(
        REPOSITORY,
        copy.root,
        dirs_exist_ok=True,
        ignore=shutil.ignore_patterns(".git", ".venv", ".onrecord", "site", ".*_cache"),
    )
    if source == "git":
        copy.commit()
        target = f"git+{copy.root.as_uri()}"
    else:
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=copy.root)
        (target,) = copy.root.glob("dist/*.whl")
    # The dependencies are borrowed from this environment, which a plain path does without its .pth files.
    venv.create(tmp_path / "env", symlinks=True)
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])
    python, onrecord = tmp_path / "env/bin/python", tmp_path / "env/bin/onrecord"
    run(
        python,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        target,
        cwd=tmp_path,
    )
    shutil.rmtree(copy.root)

    run(onrecord, "init", "x", cwd=tmp_path)
    assert "1 note" in run(onrecord, cwd=tmp_path / "x").stdout
    assert (
        subprocess.run([onrecord, "init", "x"], cwd=tmp_path, capture_output=True).returncode == 1
    )
    shutil.rmtree(packages / "onrecord")
    assert "came out the same" in run(python, "build.py", "check", cwd=tmp_path / "x").stdout
    workflow = yaml.safe_load((tmp_path / "x/.github/workflows/pages.yml").read_text())
    steps = workflow["jobs"]["build"]["steps"]
    assert steps[0]["with"]["fetch-depth"] == 0


@needs_posix
def test_a_zip_reproduces_in_a_new_environment_by_the_commands_on_its_page(shipped, tmp_path):
    """This installs the pinned packages, so it needs the package index."""
    venv.create(tmp_path / "bare", symlinks=True)
    environment = os.environ | {"PATH": f"{tmp_path}/bare/bin:{os.environ['PATH']}"}
    shutil.copy(shipped.root / "site/mt-bench/mt-bench.zip", tmp_path)
    commands = shipped.page("mt-bench").find(".//section[@aria-labelledby='_reproduce']//code").text
    done = run("sh", "-ec", commands, cwd=tmp_path, env=environment)
    assert "Installing the pinned packages" in done.stderr
    assert done.stdout.splitlines()[-1].startswith("Every published number came out the same")
    assert (
        "Built site/"
        in run("python", "build.py", cwd=tmp_path / "mt-bench", env=environment).stdout
    )


def test_a_zip_carries_the_notes_that_it_quotes_and_notices_a_change(series, tmp_path):
    series.write("analysis/b/d.csv", "v\n4\n")
    series.note(
        "{{ y }}",
        "report(y=read_table('d.csv').v[0])",
        "b",
        "data: [{path: d.csv, credit: C, license: L}]",
    )
    series.note("Essay.", slug="c")
    series.shows('{{ x }} {{ notes["b"].y }} [more](c.md)')
    reader = Series(tmp_path / "reader")
    shutil.unpack_archive(series.root / "site/a/a.zip", reader.root)
    reader.build("check")
    reader.write("analysis/b/d.csv", "v\n5\n")
    assert reader.fail("check").endswith("The published numbers were not reproduced.\n")
