"""A result is reused only while it is still true."""

import os
import sqlite3
import threading
import time

import pandas as pd
import pytest

from tests.series import cases


def value(series, slug="a"):
    """Build, with no record in the way, and give what the note shows."""
    for name in series.records():
        (series.root / "content" / name).unlink()
    series.build()
    return series.text(slug)


def overwrite(path, text):
    """Edit a file, keeping its size and its modification time."""
    status = path.stat()
    path.write_text(text)
    assert path.stat().st_size == status.st_size
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize("start", ["one_warm_parent", "spawning"])
def test_a_second_build_does_nothing(series, request, start):
    request.getfixturevalue(start)
    series.write("analysis/a/d.csv", "v\n1\n")
    script = """
        import platform, requests, tempfile, scipy.signal, statsmodels.api, statsmodels.formula.api
        platform.platform()
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "t").write_text("1"); Path(folder, "t").read_text()
        data = read_table("d.csv"); data.assign(s="a").s.str.upper(); data.plot()
        report(x=data.v.sum(), chart=plt.gcf())
    """
    series.shows("{{ x }} {{ figure(chart) }}", script)
    times = {
        path: path.stat().st_mtime_ns
        for path in series.root.rglob("*")
        if ".onrecord" not in path.parts
    }
    result = series.build()
    assert (result.ran, "0 files changed" in result.out) == ([], True), result.err
    assert times == {path: path.stat().st_mtime_ns for path in times}
    series.replace("content/a.md", "{{ x }}", "Now {{ x }}")
    assert series.build().ran == []
    assert series.build("--fresh").ran == ["a"]


@cases(
    ("name", "before", "after", "expression"),
    {
        "csv beside the script": (
            "analysis/a/d.csv",
            "v\n1\n",
            "v\n2\n",
            "pd.read_csv('d.csv').v[0]",
        ),
        "csv elsewhere": (
            "elsewhere/d.csv",
            "v\n1\n",
            "v\n2\n",
            "read_table('../../elsewhere/d.csv').v[0]",
        ),
        "loadtxt": ("elsewhere/d.txt", "1", "2", "int(np.loadtxt('../../elsewhere/d.txt'))"),
        "memmap": (
            "elsewhere/d.bin",
            "\1",
            "\2",
            "np.memmap('../../elsewhere/d.bin', mode='r')[0]",
        ),
        "shared module": (
            "analysis/shared.py",
            "V = 1",
            "V = 2",
            "__import__('analysis.shared').shared.V",
        ),
        "matplotlib style": (
            "analysis/s.mplstyle",
            "font.size: 1",
            "font.size: 2",
            "plt.style.use('../s.mplstyle') or plt.rcParams['font.size']",
        ),
    },
)
def test_an_edit_that_keeps_size_and_time_is_seen(series, name, before, after, expression):
    path = series.write(name, before)
    series.note("{{ x }}", f"report(x={expression})")
    assert value(series) == "1"
    overwrite(path, after)
    assert f"({name} changed)" in series.fail()
    assert value(series) == "2"


@cases(
    "expression",
    {
        "Path.glob": "len(list(Path('../../more').glob('*.py')))",
        "listdir": "len(os.listdir('../../more')) - 1",
        "recursive glob": "len(__import__('glob').glob('../../more/**/*.py', recursive=True))",
        "exists": "int(os.path.exists('../../more/new.py'))",
        "is_file": "int(Path('../../more/new.py').is_file())",
        "access": "int(os.access('../../more/new.py', os.R_OK))",
        "find_spec": "int(__import__('importlib.util').util.find_spec('more.new') is not None)",
    },
)
def test_a_new_file_that_the_script_looked_for_is_seen(series, expression):
    series.write("more/old.txt", "")
    series.note("{{ x }}", f"report(x={expression})")
    assert value(series) == "0"
    assert series.build().ran == []
    series.write("more/new.py", "")
    assert value(series) == "1"


@cases("expression", {"getmtime": "os.path.getmtime(p)", "stat": "Path(p).stat().st_mtime"})
def test_a_time_that_the_script_asked_for_is_seen(series, expression):
    path = series.write("other", "")
    series.note("{{ x }}", f"p = '../../other'; report(x={expression})")
    for seconds in (1, 2):
        os.utime(path, (seconds, seconds))
        assert value(series) == str(seconds)


def _database(path, number):
    path.unlink(missing_ok=True)
    with sqlite3.connect(path) as database:
        database.execute(f"create table t as select {number} as v")


@cases(
    ("write", "expression"),
    {
        "joblib": (
            lambda p, n: p.write_text(str(n)),
            "int(joblib.Parallel(2)([joblib.delayed(Path(p).resolve().read_text)()])[0])",
        ),
        "subprocess": (
            lambda p, n: p.write_text(str(n)),
            "int(__import__('subprocess').check_output(['cat', p]))",
        ),
        "sqlite3": (
            _database,
            "__import__('sqlite3').connect(p).execute('select v from t').fetchone()[0]",
        ),
    },
)
def test_unseen_reads_run_every_time_unless_inputs_are_named(series, write, expression):
    path = series.root / "outside"
    series.note("{{ x }}", f"import joblib; p = '../../outside'; report(x={expression})")
    for number in (1, 2):
        write(path, number)
        assert value(series) == str(number)
    assert "name its `inputs`" in series.build().err
    series.note("{{ x }}", front="inputs: [../../outs*]")
    assert (series.build().ran, series.build().ran) == (["a"], [])
    write(path, 3)
    assert value(series) == "3"


def test_a_named_variable_is_passed_and_watched(series, monkeypatch):
    series.note("{{ x }}", "report(x=os.environ['COLOUR'])", front="env: [COLOUR]")
    for colour in ("red", "blue"):
        monkeypatch.setenv("COLOUR", colour)
        assert value(series) == colour
    assert series.build().ran == []


def test_a_changed_package_runs_everything_again(series, tmp_path, monkeypatch):
    (tmp_path / "site-packages/thing-1.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    series.shows("{{ x }}")
    (tmp_path / "site-packages/thing-1.0.dist-info").rename(
        tmp_path / "site-packages/thing-1.1.dist-info"
    )
    assert "ran a" in series.build().err


@cases("restored", {"left changed": False, "restored": True})
def test_an_input_saved_during_the_run_runs_it_again(series, tmp_path, restored):
    data, started, saved = (
        series.write("analysis/a/v", "1"),
        tmp_path / "started",
        tmp_path / "saved",
    )
    script = f"""
        import time
        first = Path("v").read_text()
        os.close(os.open({str(started)!r}, os.O_WRONLY | os.O_CREAT))
        while "saved" not in os.listdir(os.open({str(tmp_path)!r}, 0)):
            time.sleep(0.01)
        report(x=first + Path("v").read_text())
    """

    def save():
        while not started.exists():
            time.sleep(0.01)
        data.write_text("2")
        saved.touch()

    series.note("{{ x }}", script)
    threading.Thread(target=save, daemon=True).start()
    assert value(series) == "12"
    if restored:
        data.write_text("1")
    assert value(series) == ("11" if restored else "22")


def test_a_note_may_not_read_what_another_writes(series):
    series.write("analysis/made.txt", "old")
    series.note("{{ x }}", "Path('../made.txt').write_text('new'); report(x=1)")
    series.note("{{ x }}", "report(x=Path('../made.txt').read_text())", slug="b")
    assert "which a writes" in series.fail()


@pytest.mark.parametrize("folder", [".onrecord/cache", "site"])
@pytest.mark.parametrize("damage", ["delete", "cut", "flip"])
def test_damaged_files_are_made_again(series, folder, damage):
    series.shows("{{ x }}")
    good = series.site()
    for path in [path for path in (series.root / folder).rglob("*") if path.is_file()]:
        data = path.read_bytes()
        path.unlink()
        if damage != "delete":
            path.write_bytes(data[: len(data) // 2] if damage == "cut" else data[:-1] + b"\xff")
    series.build()
    assert series.site() == good


def test_the_cache_does_not_grow(series):
    def cached():
        # Which templates are compiled ahead of need depends on how long a script takes.
        names = (path.name for path in (series.root / ".onrecord").rglob("*"))
        return sorted(name for name in names if not name.startswith("_template-"))

    series.shows("{{ x }}")
    series.build()
    before = cached()
    for number in range(3):
        series.note("{{ x }}", f"report(x={number})", slug=f"d{number}", front="draft: true")
        series.script(f"report(x=1, y={number})")
        series.build()
        (series.root / f"content/d{number}.md").unlink()
    series.build()
    assert cached() == before


ARROW = {
    "read_parquet": ("parquet", "pd.read_parquet(p).v[0]"),
    "parquet.read_table": (
        "parquet",
        "__import__('pyarrow.parquet').parquet.read_table(p)['v'][0].as_py()",
    ),
    "parquet folder": ("parquet", "pd.read_parquet('../../outside').v[0]"),
    "our read_table": ("parquet", "read_table(p).v[0]"),
    "read_feather": ("feather", "pd.read_feather(p).v[0]"),
    "memory_map": ("feather", "pa.ipc.open_file(pa.memory_map(p)).read_pandas().v[0]"),
    "OSFile": ("feather", "pa.ipc.open_file(pa.OSFile(p)).read_pandas().v[0]"),
    "ipc.open_file": ("feather", "pa.ipc.open_file(p).read_pandas().v[0]"),
    "csv.read_csv": ("csv", "__import__('pyarrow.csv').csv.read_csv(p)['v'][0].as_py()"),
    "dataset": (
        "csv",
        "__import__('pyarrow.dataset').dataset.dataset(p, format='csv').to_table()['v'][0].as_py()",
    ),
}


@cases("freeze", {"not frozen": "false", "frozen": "true"})
@cases(("kind", "expression"), ARROW)
def test_what_pyarrow_reads_is_seen(series, kind, expression, freeze):
    path = series.write(f"outside/d.{kind}", "")
    script = f"import pyarrow as pa; p = '../../outside/{path.name}'; report(x={expression})"
    series.note("{{ x }}", script, front=f"freeze: {freeze}")
    for number in (1, 2):
        getattr(pd.DataFrame({"v": [number]}), f"to_{kind}")(path)
        assert value(series) == str(number)
    again = series.build()
    assert (again.ran, "unpublished data" in again.err) == ([], True)


def test_the_mere_name_of_a_library_changes_nothing(series):
    series.shows("{{ x }}", "report(x=1)  # no pyarrow here")
    assert series.build().err == ""
    assert "pyarrow" not in series.whole()


@cases(
    ("link", "targets", "expression"),
    {
        "to a file": (
            "common/latest.csv",
            ["a/d.csv", "b/d.csv"],
            "read_table('../common/latest.csv').v[0]",
        ),
        "to a folder": ("common/now", ["a", "b"], "read_table('../common/now/d.csv').v[0]"),
        "then up a folder": (
            "common/now",
            ["a/in", "b/in"],
            "read_table('../common/now/../d.csv').v[0]",
        ),
        "resolved": (
            "common/now",
            ["a", "b"],
            "read_table(Path('../common/now/d.csv').resolve()).v[0]",
        ),
        "readlink": ("common/now", ["a", "b"], "' ab'.index(os.readlink('../common/now'))"),
    },
)
def test_a_link_that_is_pointed_elsewhere_is_seen(series, link, targets, expression):
    for number, folder in enumerate("ab", 1):
        series.write(f"analysis/common/{folder}/d.csv", f"v\n{number}\n")
        series.write(f"analysis/common/{folder}/in/x", "")
    series.note("{{ x }}", f"report(x={expression})")
    for number, target in enumerate(targets, 1):
        (series.root / "analysis" / link).unlink(missing_ok=True)
        (series.root / "analysis" / link).symlink_to(target)
        assert value(series) == str(number)
        assert series.build().ran == []


def test_inputs_reach_through_a_linked_folder(series):
    data = series.write("store/v", "1")
    script = "report(x=int(os.popen('cat data/*').read()))"
    series.note("{{ x }}", script, front="inputs: []")
    (series.root / "analysis/a/data").symlink_to(data.parent)
    (series.root / "store/loop").symlink_to(data.parent)
    assert value(series) == "1"
    data.write_text("2")
    assert value(series) == "2"


def test_the_times_of_a_folders_entries_are_seen(series):
    files = [series.write(f"runs/{name}", name) for name in "12"]
    script = "report(x=max(os.scandir('../../runs'), key=lambda each: each.stat().st_mtime).name)"
    series.note("{{ x }}", script)
    for seconds, newest in enumerate([*files, *files], 2_000_000_000):
        os.utime(newest, (seconds, seconds))
        assert value(series) == newest.name


def test_a_page_is_the_same_whatever_ran_before_its_script(series):
    series.write("analysis/a/d.csv", "v\n1\n")
    series.note("{{ x }}", "import yaml; plt.plot(read_table('d.csv').v); report(x=1, c=plt.gcf())")
    series.process(env=os.environ | {"ONRECORD_SPAWN": "1"})
    first = series.site()
    for slug in "bcd":  # so that each lane has rehearsed
        series.note("{{ x }}", "report(x=1)", slug=slug, front="draft: true")
    series.build("--fresh")
    assert series.build("--fresh").ran == [*"abcd"]
    assert series.site() == first


def test_a_script_does_not_wait_for_the_imports_of_one_that_need_not_run(series):
    series.note("{{ x }}", "import statsmodels.api; report(x=1)", slug="b")
    series.note("{{ x }}", "report(x=1)")
    assert series.process().ran == ["a", "b"]
    series.script("assert 'statsmodels' not in sys.modules; report(x=1)")
    assert series.process().ran == ["a"]


@cases("spawn", {"fork": "", "spawn": "1"})
def test_what_shared_modules_import_is_loaded_before_the_script(series, spawn):
    series.write("analysis/first.py", "from analysis.common import (\n    second,\n)")
    series.write("analysis/common/second.py", "from scipy import special")
    series.write("analysis/unused.py", "import statsmodels.api")
    script = """
        assert "scipy.special" in sys.modules and "statsmodels" not in sys.modules
        from analysis import first
        report(x=1)
    """
    series.note("{{ x }}", script)
    assert series.process(env=os.environ | {"ONRECORD_SPAWN": spawn}).ran == ["a"]


def test_a_library_that_fails_as_it_loads_is_the_fault_of_the_script_that_imports_it(series):
    series.write("broken/statsmodels.py", "raise TypeError('made for another pandas')")
    series.note("{{ x }}", "report(x=1)")
    series.note("{{ x }}", "import statsmodels", slug="b")
    result = series.process(env=os.environ | {"PYTHONPATH": str(series.root / "broken")})
    assert result.ran == ["a"]
    assert "TypeError: made for another pandas" in result.err


@pytest.mark.parametrize("start", ["one_warm_parent", "spawning"])
def test_polars_reads_unseen_even_where_statsmodels_has_loaded_it(series, request, start):
    request.getfixturevalue(start)
    series.write("common/d.csv", "v\n1\n")
    script = "import statsmodels.api, polars; report(x=polars.scan_csv('../../common/*.csv').collect()['v'].sum())"
    series.shows("{{ x }}", script)
    series.write("common/e.csv", "v\n1\n")
    assert "1 → 2" in series.fail()


def test_a_native_reader_is_seen_though_the_script_rearranges_its_modules(series):
    script = """
        import duckdb
        sys.modules["analysis"] = sys.modules.pop("analysis")
        report(x=1)
    """
    series.shows("{{ x }}", script)
    assert series.build().ran == ["a"]
