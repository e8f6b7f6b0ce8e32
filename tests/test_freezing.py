"""Frozen results stand in for a script only while they are true."""

import json
import shutil

from tests.series import cases
from tests.test_cache import value

TOTAL = "report(x=sum(read_table(each).v.sum() for each in Path('{}').glob('{}')))"


def test_frozen_results_stand_in_until_an_input_changes(series):
    data = series.write("analysis/a/private/d.csv", "v\n1\n")
    script = "report(x=sum(read_table(each).v.sum() for each in Path('private').glob('*.csv')))"
    series.note("{{ x }}", script, front="freeze: true")
    assert value(series) == "1"
    date = json.loads(series.read("analysis/a/frozen.json"))["date"]
    series.replace("analysis/a/frozen.json", date, "2026-01-05")
    data.write_bytes(b"v\r\n1\r\n")
    assert series.build("--fresh").ran == []
    shutil.move(data.parent, series.root / "away")
    shutil.rmtree(series.root / ".onrecord")
    assert series.build().ran == []
    assert "frozen: they were computed on 5 January 2026" in series.whole()
    assert "frozen: a" in series.build("check").out
    series.write("analysis/a/private/d.csv", "v\n2\n")
    assert value(series) == "2"
    series.write("analysis/a/private/e.csv", "v\n3\n")
    assert value(series) == "5"
    series.replace("analysis/a/run.py", "x=sum", "x=1 + sum")
    assert value(series) == "6"
    series.write("analysis/a/frozen.json", "{")
    assert "frozen results cannot be read" in series.fail()


@cases(
    ("files", "folder", "pattern"),
    {
        "own folder": (["a/1.csv", "a/2.csv"], ".", "*.csv"),
        "another folder": (["raw/1.csv", "raw/2.csv"], "../raw", "*.csv"),
        "tree of folders": (["raw/x/1.csv", "raw/y/2.csv"], "../raw", "**/*.csv"),
    },
)
def test_one_of_several_files_may_not_go_but_all_may(series, files, folder, pattern):
    paths = [series.write(f"analysis/{name}", "v\n1\n") for name in files]
    series.write("analysis/raw/README.md", "This stays.")
    series.note("{{ x }}", TOTAL.format(folder, pattern), front="freeze: true")
    assert value(series) == "2"
    paths[1].unlink()
    assert "2 → 1" in series.fail("check")
    paths[0].unlink()
    assert "frozen: a" in series.build("check").out


def test_a_published_file_may_not_go(series):
    data = series.write("analysis/a/1.csv", "v\n1\n")
    front = "freeze: true\ndata: [{path: 1.csv, credit: C, license: L}]"
    series.note("{{ x }}", TOTAL.format(".", "*.csv"), front=front)
    assert value(series) == "1"
    data.unlink()
    series.note("{{ x }}", front="freeze: true")
    assert value(series) == "0"


def test_a_script_whose_reads_are_unseen_must_name_its_inputs(series):
    series.write("analysis/raw/v", "1")
    series.note("{{ x }}", "report(x=os.popen('cat ../raw/*').read())", front="freeze: true")
    assert "could outlive a change of data" in series.fail()
    series.note("{{ x }}", front="freeze: true\ninputs: [../raw]")
    assert value(series) == "1"
    series.write("analysis/raw/v", "2")
    assert value(series) == "2"


def test_results_frozen_by_the_first_release_are_used_and_leak_no_data(series):
    series.write("analysis/a/entries/hush.py", "hush = 1")
    script = "report(x=sum(len(each.read_text()) for each in Path('entries').glob('*.py')))"
    series.note("{{ x }}", script, front="freeze: true")
    series.build()
    saved = json.loads(series.read("analysis/a/frozen.json"))
    saved |= {"code": saved["code"] + saved["data"], "data": []}
    old = {name: field for name, field in saved.items() if name not in ("listed", "needs", "pins")}
    series.write("analysis/a/frozen.json", json.dumps(old))
    assert series.build("--fresh").ran == []
    assert b"hush" not in series.published()
