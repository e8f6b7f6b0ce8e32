"""Kills, full disks, races and wayward scripts, inflicted on the real program."""

import os
import signal
import subprocess
import sys
import zipfile

import pytest

from tests.processes import needs_linux, needs_posix, survivors, wait_until
from tests.series import REPOSITORY, cases

# Runs a command, and is killed just before it renames its Nth file into place.
KILLED = """
import os, sys
from onrecord.cli import main
left = int(sys.argv.pop(1))
def kill(event, arguments):
    global left
    if event == "os.rename" and (left := left - 1) < 0:
        os.kill(os.getpid(), 9)
sys.addaudithook(kill)
sys.exit(main())
"""
HANGS = """
    import subprocess, time
    subprocess.Popen(["sleep", "60"])
    os.close(os.open("../../started", os.O_WRONLY | os.O_CREAT))
    time.sleep(60)
"""


def test_a_correction_killed_at_any_write_loses_nothing(series):
    series.note("{{ x }}", "report(x=1)")
    series.series('{{ notes["a"].x }}')
    series.build()
    series.correct(reason="The first.")
    old, records = series.site(), series.records()
    series.script("report(x=2)")
    series.correct(reason="The second.")

    for step in range(100):
        for folder, files in (("site", old), ("content", records)):
            for path in series.root.glob("content/*.record/*") if folder == "content" else ():
                path.unlink()
            for name, data in files.items():
                series.write(f"{folder}/{name}", data)
        command = [
            sys.executable,
            "-c",
            KILLED,
            str(step),
            "--root",
            str(series.root),
            "correct",
            "a",
            "--reason",
            "The second.",
        ]
        status = subprocess.run(command, cwd=REPOSITORY, capture_output=True).returncode
        # Each attempt makes a correction with an id of its own, which the feed and the zip hold.
        pages = {name: data for name, data in series.site().items() if name.endswith(".html")}
        assert all(data.rstrip().endswith(b"</html>") for data in pages.values())
        assert set(old) <= set(series.site())
        assert zipfile.ZipFile(series.root / "site/a/a.zip").testzip() is None
        if series.call().status:
            series.correct(reason="The second.")
        for page in ("a", ""):
            assert series.text(page).count("The second.") == 1
            assert "Was: 1 Now: 2" in series.text(page)
        assert "The first." in series.text()
        assert not list(series.root.rglob("*.partial"))
        if status == 0:
            break
    assert (status, step > 5) == (0, True)


@needs_linux
@cases("mode", {"fork": {}, "spawn": {"ONRECORD_SPAWN": "1"}})
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_stopping_a_build_leaves_no_process(series, stop, mode):
    series.note("{{ x }}", HANGS)
    with series.start(env=os.environ | mode | {"TMPDIR": str(series.root)}) as build:
        wait_until((series.root / "started").exists)
        assert survivors(series.root)
        build.send_signal(signal.Signals[stop])
        assert "Traceback" not in build.communicate(timeout=20)[1]
    wait_until(lambda: not survivors(series.root))
    assert series.shows("{{ x }}") == "1"


@needs_linux
def test_a_script_that_never_ends_is_stopped_at_its_limit(series):
    series.note("{{ x }}", HANGS, front="timeout: 1")
    error = series.fail()
    assert "did not end within 1 s" in error
    assert "set `timeout:`" in error
    wait_until(lambda: not survivors(series.root))


@needs_linux
def test_children_that_a_script_leaves_behind_are_ended(series):
    assert (
        series.shows(
            "{{ x }}", "import subprocess; subprocess.Popen(['sleep', '600']); report(x=1)"
        )
        == "1"
    )
    wait_until(lambda: not survivors(series.root))


def test_a_spawned_script_has_no_pipe_for_standard_input(series, spawning, tmp_path, monkeypatch):
    """On Windows, NumPy hangs on import while a thread waits on one."""
    (tmp_path / "sitecustomize.py").write_text(
        "import os, stat, sys; sys.began_with_pipe = stat.S_ISFIFO(os.fstat(0).st_mode)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert series.shows("{{ x }}", "report(x=int(sys.began_with_pipe))") == "0"


def test_a_flood_of_output_is_stopped_and_cut_short(series):
    series.note("{{ x }}", "while True: print('x' * 10_000)")
    error = series.fail()
    assert "printed more than 50 MB" in error
    assert len(error) < 10_000


@needs_linux
def test_the_death_of_the_process_that_forks_is_reported(series):
    series.note("{{ x }}", "import time; os.kill(os.getppid(), 9); time.sleep(60)")
    result = series.process(env=os.environ | {"ONRECORD_SPAWN": ""})
    assert result.status == 1
    assert "has died" in result.err
    wait_until(lambda: not survivors(series.root))


@needs_posix
@pytest.mark.parametrize("room", [0, 3_000, 100_000])
def test_a_full_disk_leaves_the_site_and_the_record(series, room):
    """A limit on the size of files fails writes midway, as a full disk does."""
    import resource

    series.shows("{{ x }}")
    series.script("report(x=2)")
    series.fail()
    before = series.site(), series.records()
    result = series.process(
        "correct",
        "a",
        "--reason",
        "It was wrong.",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert result.status == 1
    assert "the disk is full" in result.err
    assert (series.site(), series.records()) == before
    series.correct()
    assert "Was: 1 Now: 2" in series.text()


def test_corrections_made_at_once_are_all_kept(series):
    series.shows("{{ x }}")
    running = [series.start("correct", "a", "--reason", f"Reason {letter}.") for letter in "ABC"]
    for process in running:
        process.communicate(timeout=60)
    assert [process.returncode for process in running] == [0, 0, 0]
    assert all(f"Reason {letter}." in series.text() for letter in "ABC")


@cases(
    ("piece", "times", "message"),
    {
        "large note": ("word ", 500_000, "limit of 2 MB"),
        "long paragraph": ("word ", 11_000, "limit of 50,000 characters"),
        "deep nesting": ("> ", 30, "more than 20 deep"),
    },
)
def test_a_note_past_a_limit_is_refused(series, piece, times, message):
    series.note(piece * times + "end")
    assert message in series.fail()
