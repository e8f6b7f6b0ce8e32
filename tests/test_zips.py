"""A zip reproduces its note somewhere else, or else the author and the page say why it may not."""

import os
import shutil
import zipfile

import pandas as pd

from tests.series import cases

FILES = {
    "analysis/a/data/one.csv": "v\n1\n",
    "analysis/a/data/README.md": "About the data.",
    "analysis/a/helper.py": "V = 1",
    "analysis/a/images/hush.png": "hush",
    "analysis/a/out/old.txt": "",
    "analysis/a/submissions/hush.py": "V = 1  # hush",
    "analysis/style.mplstyle": "font.size: 1",
    "tools/__init__.py": "from .inner import V",
    "tools/inner.py": "V = 1",
    "pyproject.toml": "",
}
LISTED = ["data/one.csv", "data/one.xlsx", "data/one.parquet", "../latest.csv"]
WORKS = {
    "csv": "x = read_table('data/one.csv').v[0]",
    "xlsx": "x = read_table('data/one.xlsx').v[0]",
    "read_excel": "x = pd.read_excel('data/one.xlsx').v[0]",
    "parquet": "x = read_table('data/one.parquet').v[0]",
    "read_parquet": "x = pd.read_parquet('data/one.parquet').v[0]",
    "link": "x = read_table('../latest.csv').v[0]",
    "path from __file__": "x = read_table(Path(__file__).resolve().parent / 'data' / 'one.csv').v[0]",
    "Path.glob": "x = len(list(Path('data').glob('*.csv')))",
    "recursive glob": "import glob; x = len(glob.glob('**/*.csv', recursive=True))",
    "file size": "x = Path('data/one.csv').stat().st_size - 3",
    "saves a figure": "x = 1; plt.plot([1]); plt.savefig('out/chart.png')",
    "saves a csv": "x = 1; pd.Series([1]).to_csv('out/t.csv')",
    "saves parquet": "x = 1; pd.DataFrame({'v': [1]}).to_parquet('out/t.parquet')",
    "appends to a log": "x = 1; open('out/log', 'a').write('ran')",
    "makes folders": "x = 1; Path('made/deep').mkdir(parents=True, exist_ok=True); Path('made/deep/t').write_text('')",
    "temporary files": "import tempfile; x = 1; Path(tempfile.TemporaryDirectory().name); tempfile.TemporaryFile()",
    "imports helper": "from helper import V as x",
    "imports tools": "from tools import V as x",
    "runpy": "import runpy; x = runpy.run_path('helper.py')['V']",
    "exec": "exec(open('helper.py').read()); x = V",
    "matplotlib style": "plt.style.use('../style.mplstyle'); x = plt.rcParams['font.size']",
    "system files": "import mimetypes, platform; mimetypes.init(); platform.platform(); x = 1",
}
SAYS_WHY = {
    "glob": ("x = len(list(Path('images').glob('*.png')))", "may use files that are not published"),
    "listdir": ("x = len(os.listdir('images'))", "may use files that are not published"),
    "walk": ("x = len(next(os.walk('images'))[2])", "may use files that are not published"),
    "exists": ("x = int(Path('../../pyproject.toml').exists())", "may use files that are not published"),
    "unlisted data": ("x = pd.read_parquet('other.parquet').v[0]", "rests on unpublished data"),
    "reads unnamed code": ("x = len([p.read_text() for p in Path('submissions').glob('*.py')])", "rests on unpublished"),
    "runs unnamed code": ("[exec(p.read_text(), globals()) for p in Path('submissions').glob('*.py')]; x = V", "rests on unpublished"),
    "subprocess": ("import subprocess; subprocess.run([sys.executable, 'helper.py'], check=True); x = 1", "starts another process"),
    "os.system": ("x = 1 + os.system('cd .')", "runs another program"),
    "file time": ("x = int(os.path.getmtime('data/one.csv') > 1e9)", "asks when a file was changed"),
    "resolves a link": ("x = read_table(Path('../latest.csv').resolve()).v[0]", "asks where a link leads"),
    "absolute path": ("x = read_table('ROOT/analysis/a/data/one.csv').v[0]", "on its author’s computer"),
    "writes outside": ("x = 1; Path('ROOT/../elsewhere.txt').write_text('')", "writes outside the series"),
}  # fmt: skip


def write(series, script, front=""):
    for name, text in FILES.items():
        series.write(name, text)
    table, folder = pd.DataFrame({"v": [1]}), series.root / "analysis/a"
    table.to_excel(folder / "data/one.xlsx", index=False)
    for name in ("data/one.parquet", "other.parquet"):
        table.to_parquet(folder / name)
    (folder / "../latest.csv").symlink_to("a/data/one.csv")
    data = ", ".join(f"{{path: {path}, credit: C, license: L}}" for path in LISTED)
    script = script.replace("ROOT", series.root.as_posix())
    series.note("{{ x }}", f"{script}\nreport(x=x)", front=f"data: [{data}]\n{front}")


@cases("script", WORKS)
def test_a_zip_whose_build_gave_no_warning_passes_check_elsewhere(series, tmp_path, script):
    write(series, script)
    for _ in range(2):  # the second time, what the script wrote is there already
        assert "warning" not in series.build("--fresh").err
    assert (series.text(), "unpublished" in series.whole()) == ("1", False)
    assert b"hush" not in series.published()
    reader = series.unpack(tmp_path / "far/away")
    shutil.rmtree(series.root)
    assert "warning" not in reader.build("check").err


@cases(("script", "reason"), SAYS_WHY)
def test_the_author_and_the_page_say_why_a_zip_may_fail(series, script, reason):
    write(series, script)
    assert reason in series.build().err.replace("'", "’")
    assert reason in series.whole().replace("'", "’")
    assert b"hush" not in series.published()


def test_a_sibling_script_that_is_started_comes_along(series, tmp_path):
    series.write("analysis/a/count.py", "print(1)")
    script = (
        "import subprocess; report(x=int(subprocess.check_output([sys.executable, 'count.py'])))"
    )
    series.note("{{ x }}", script, front="inputs: []")
    assert "warning" not in series.build().err
    series.unpack(tmp_path / "reader").build("check")


def test_a_variable_that_readers_lack_is_mentioned_without_its_name(series, monkeypatch):
    monkeypatch.setenv("KEY", "hush")
    series.shows("{{ x }}", front="env: [KEY]")
    assert "The script takes settings from its environment." in series.whole()


def test_a_note_says_so_when_a_note_that_it_quotes_cannot_be_reproduced(series):
    series.write("analysis/b/d.csv", "v\n1\n")
    series.note("{{ y }}", "report(y=read_table('d.csv').v[0])", slug="b", title="Private")
    series.shows('{{ x }} {{ notes["b"].y }}')
    assert "It quotes “Private”, which needs more than its own download." in series.whole()


@cases("installed", {"on the path": False, "installed": True})
def test_a_local_package_is_not_pinned_by_a_name_that_may_be_anothers(series, tmp_path, installed):
    home = tmp_path / "site-packages" if installed else series.root / "src"
    (home / "mylab").mkdir(parents=True)
    (home / "mylab/__init__.py").write_text("V = 1")
    if installed:
        (home / "mylab-0.1.dist-info").mkdir()
        (home / "mylab-0.1.dist-info/METADATA").write_text("Name: mylab\nVersion: 0.1\n")
        (home / "mylab-0.1.dist-info/direct_url.json").write_text('{"url": "", "dir_info": {}}')
    series.note("{{ x }}", "from mylab import V; report(x=V)")
    result = series.process(env=os.environ | {"PYTHONPATH": str(home)})
    assert "a package that only its author's computer has" in result.err
    assert b"mylab" not in zipfile.ZipFile(series.root / "site/a/a.zip").read("requirements.txt")
