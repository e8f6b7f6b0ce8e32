"""Running a script: as Python would, and apart from every other."""

import json

import pytest

from onrecord.read.series import read_series
from onrecord.run.background import Background
from onrecord.run.model import Outcome
from onrecord.run.pool import Pool, cores
from onrecord.run.runner import Runner
from onrecord.support.cache import Cache
from tests.processes import needs_posix
from tests.series import cases


@pytest.fixture(params=["fork", "spawn"])
def either(request, series):
    if request.param == "spawn":
        request.getfixturevalue("spawning")
    return series


def test_a_script_runs_as_main_in_its_folder_with_shared_modules(either, monkeypatch):
    monkeypatch.setenv("SECRET", "leak")
    either.write("analysis/shared.py", "VALUE = 4")
    either.write("analysis/a/statistics.py", "MINE = 'mine'")
    either.write("analysis/a/matplotlibrc", "lines.linewidth: 9")
    script = """
        from analysis.shared import VALUE
        import statistics
        if __name__ == "__main__":
            report(x=[VALUE, statistics.MINE, Path.cwd().name, os.environ.get("SECRET", "none")])
            report(width=plt.rcParams["lines.linewidth"])
            sys.exit(0)
    """
    assert either.shows('{{ x | join(" ") }} {{ width }}', script) == "4 mine a none 9"


def test_this_repositorys_modules_do_not_leak_into_another_series(series):
    series.note("{{ x }}", "import analysis.judging")
    assert "No module named 'analysis.judging'" in series.fail()


def test_no_note_sees_anothers_state(either):
    spoil = """
        clean = [plt.rcParams["font.size"], pd.get_option("display.precision"), hasattr(np, "spoilt")]
        report(clean=clean, draw=np.random.rand())
        plt.rcParams["font.size"] = 30; pd.set_option("display.precision", 1); np.random.seed(1); np.spoilt = 1
    """
    for slug in "abc":
        either.note('{{ clean | join(" ") }}/{{ draw | fixed(12) }}', spoil, slug=slug)
    either.build()
    clean, draws = zip(*(either.text(slug).split("/") for slug in "abc"), strict=True)
    assert set(clean) == {"10 6 False"}
    assert len(set(draws)) == 1


def test_a_script_may_use_worker_processes(either):
    script = """
        import multiprocessing
        def double(x):
            return 2 * x
        if __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                report(x=pool.map(double, [21])[0])
    """
    assert either.shows("{{ x }}", script) == "42"


@cases(
    ("script", "message"),
    {
        "exception": ("print('before'); 1 / 0", "analysis/a/run.py:2: error: ZeroDivisionError"),
        "syntax error": ("def f(:", "analysis/a/run.py:2: error: SyntaxError"),
        "sys.exit": ("report(x=1); sys.exit('no data')", "exited early: no data"),
        "os._exit": ("report(x=1); os._exit(0)", "exited early"),
        "killed": pytest.param(
            "report(x=1); os.kill(os.getpid(), 9)", "by signal 9", marks=needs_posix
        ),
        "nothing reported": ("x = 1", "reported nothing"),
        "reported twice": ("report(x=1); report(x=2)", "'x' is reported twice"),
        "a set": ("report(x={1, 2})", "holds a set"),
        "interval reversed": ("report(x=Estimate(1, 3, 2))", "above high"),
        "table too large": (
            "report(x=pd.DataFrame(np.zeros((100_001, 5))))",
            "the limit is 500,000",
        ),
        "figure too large": (
            "plt.text(0, 0, 'x', url='x' * 6_000_000); report(x=plt.gcf())",
            "the limit is 5 MB",
        ),
        "reads stdin": ("input()", "EOFError"),
        "missing package": ("import absent", "pin it in requirements.txt"),
    },
)
def test_a_failure_gives_its_cause_and_none_of_our_frames(series, script, message):
    series.shows("{{ x }}")
    series.script(script)
    error = series.fail()
    assert message in error
    assert "onrecord/" not in error
    assert "is not a result" not in error


def test_a_failure_shows_the_scripts_output_and_traceback(either):
    either.write("analysis/shared.py", "def f():\n    raise ValueError('bad')")
    either.note("{{ x }}", "print('said'); from analysis.shared import f; f()")
    error = either.fail()
    assert "analysis/shared.py:2: error: ValueError: bad" in error
    assert "\n    said\n" in error
    assert 'File "analysis/a/run.py", line 2' in error


def test_run_prints_results_for_people_and_programs(series):
    series.script(
        "print('hello'); report(e=Estimate(2, 1, 3), t=pd.Series([3e-12, np.nan], ['u', 'v'], name='p'))"
    )
    result = series.build("run", "a")
    assert "e = 2 [1, 3]" in result.out
    assert "hello" in result.err
    assert json.loads(series.build("run", "a", "--json").out) == {
        "e": {"value": 2, "low": 1, "high": 3},
        "t": [{"index": "u", "p": 3e-12}, {"index": "v", "p": None}],
    }
    assert "Did you mean 'a'?" in series.fail("run", "aa")


@pytest.mark.skipif(cores() < 2, reason="it needs two cores")
def test_a_preview_that_began_with_no_script_runs_two_at_once(series, tmp_path, monkeypatch):
    monkeypatch.setattr(Runner, "pool", Pool())
    cache = Cache(tmp_path / "cache", "")
    preview = Background(series.root, cache, print)
    for own, other in ("ab", "ba"):
        script = f"""
            import time
            Path({str(tmp_path / own)!r}).touch()
            while not Path({str(tmp_path / other)!r}).exists():
                time.sleep(0.01)
            report(x=1)
        """
        series.note("{{ x }}", script, slug=own, front="timeout: 20")
    try:
        list(preview.run(list(read_series(series.root, cache)[0].notes.values()), freeze=False))
        results = [job.future.result().result for job in preview.running.values()]
    finally:
        preview.close()
    assert {type(result) for result in results} == {Outcome}
