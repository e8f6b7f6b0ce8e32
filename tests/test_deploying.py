"""Deploying from a new checkout, keeping old notes running, and upgrading."""

import io
import shutil
import subprocess
import sys
import zipfile

import pytest

from onrecord.support import kit
from onrecord.support.cache import Cache
from tests.series import REPOSITORY, Series


def test_a_locked_build_writes_the_site_and_no_record_and_fails_where_check_would(series):
    series.note("It is {{ x }}.", "report(x=1, y=2)")
    assert "has no record" in series.fail("--locked")
    series.build()
    records = series.records()
    series.note("So it is {{ x }}.")
    assert series.build("build", "--locked").ran == []
    assert (series.text(), series.records()) == ("So it is 1.", records)
    series.note("It is {{ x }}, and {{ y }}.")
    assert "behind" in series.fail("--locked")
    series.note("It is {{ x }}.", "report(x=3)")
    assert "1 → 3" in series.fail("--locked")


def test_a_new_checkout_uses_the_last_deploys_cache_and_is_not_fooled(series, tmp_path):
    for slug in "ab":
        series.write(f"analysis/{slug}/d", "1")
        series.note("{{ x }}", "report(x=int(Path('d').read_text()))", slug=slug)
    series.note(
        "{{ x }}",
        f"report(x=int(Path({str(series.root / 'analysis/a/d')!r}).read_text()))",
        slug="c",
    )
    series.build()
    series.commit()
    clone = series.clone(tmp_path / "clone")
    shutil.copytree(series.root / ".onrecord", clone.root / ".onrecord")
    assert clone.build("--locked").ran == ["c"]
    clone.write("analysis/b/d", "2")
    assert "1 → 2" in clone.fail("--locked")


def test_the_fingerprint_follows_a_packages_files_and_not_its_place(tmp_path, monkeypatch):
    def fingerprint(place, record):
        (folder := tmp_path / place / "p-1.0.dist-info").mkdir(parents=True)
        (folder / "RECORD").write_text(f"../../bin/p,sha256={place},9\n{record}\n")
        monkeypatch.setattr(sys, "path", [str(folder.parent)])
        return kit.fingerprint(Cache(tmp_path / "cache", ""))

    one, two, three = map(
        fingerprint, "abc", ["p.py,sha256=A,1", "p.py,sha256=A,1", "p.py,sha256=B,1"], strict=False
    )
    assert one == two != three


def test_a_note_that_new_packages_break_is_pinned_to_the_old(series, tmp_path):
    """This installs a real pandas 2, so it needs the package index."""
    script = "t = read_table('d.csv'); c, ax = plt.subplots(); ax.plot(t.v); report(x=t.applymap(str).v[0], c=c)"
    series.write("analysis/a/d.csv", "name,v\né,7\n")
    series.write("analysis/a/requirements.txt", "pandas==2.3.3\n")
    assert series.shows("{{ x }}\n\n{{ figure(c) }}", script).startswith("7")
    assert "pandas 2.3.3" in series.whole()
    assert (
        zipfile.ZipFile(series.root / "site/a/a.zip").read("analysis/a/requirements.txt")
        == b"pandas==2.3.3\n"
    )
    shutil.copytree(series.root / "analysis/a", series.root / "analysis/b")
    series.note("{{ x }}", slug="b")
    assert "Installing" not in series.build().err
    series.commit()
    (series.root / "analysis/a/requirements.txt").unlink()
    (series.root / ".onrecord/cache/a.made").rename(made := tmp_path / "made")
    assert "onrecord pin a" in series.fail()
    shutil.rmtree(series.root / ".git")
    made.rename(series.root / ".onrecord/cache/a.made")
    error = series.fail()
    assert ("applymap" in error, "pandas 2.3.3 → 3" in error, "onrecord pin a" in error) == (
        True,
    ) * 3
    series.build("pin", "a")
    assert "\npandas==2.3.3\n" in series.read("analysis/a/requirements.txt")
    series.build("check")
    series.script("raise ValueError", slug="b")
    assert " pin " not in series.fail()


def test_a_zip_pins_only_what_its_note_needs(series):
    series.write("requirements.txt", "plotnine\nmizani\npolars\n")
    series.shows("{{ x }}", "import plotnine; report(x=1)")
    archive = zipfile.ZipFile(series.root / "site/a/a.zip")
    pins = archive.read("requirements.txt").decode()
    assert ("\nmizani==" in pins, "polars" in pins) == (True, False)
    assert b"MIT License" in zipfile.ZipFile(archive.open("onrecord.zip")).read(
        "onrecord/kit/LICENSE"
    )


def own_build(folder, *arguments):
    done = subprocess.run(
        [sys.executable, "build.py", *arguments], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_new_series_carries_the_generator_as_one_file_and_can_copy_a_template(series, tmp_path):
    series.build("init", str(new := tmp_path / "new"))
    assert len([path for path in new.rglob("*") if path.is_file()]) == 10
    own_build(new, "template", "note.html")
    assert (new / "templates/note.html").read_bytes() == (
        REPOSITORY / "templates/note.html"
    ).read_bytes()
    own_build(new)
    own_build(new, "check")
    workflow = new / ".github/workflows/pages.yml"
    workflow.write_text(edited := workflow.read_text().replace("3.14", "3.15"))
    series.build("upgrade", str(new))
    assert workflow.read_text() == edited


def test_a_series_of_the_first_release_is_upgraded_and_keeps_its_authors_changes(series, tmp_path):
    packed = subprocess.run(
        ["git", "archive", "--format=zip", "77055bf"], cwd=REPOSITORY, capture_output=True
    )
    if packed.returncode:
        pytest.skip("needs the repository's whole history")
    zipfile.ZipFile(io.BytesIO(packed.stdout)).extractall(tmp_path / "first")
    subprocess.run(
        [sys.executable, "-m", "onrecord", "init", tmp_path / "old"],
        cwd=tmp_path / "first",
        check=True,
    )
    old = Series(tmp_path / "old")
    old.write("requirements.txt", old.read("requirements.txt") + "seaborn\n")
    old.write(".gitignore", old.read(".gitignore") + "private/\n")
    old.write("onrecord/kit/templates/assets/custom.css", "p { color: red }")
    old.replace(".github/workflows/pages.yml", "name: Pages", "name: Mine")
    series.build("upgrade", str(old.root))
    assert (
        "seaborn" in (pins := old.read("requirements.txt")),
        "math-core" in pins,
        "pybtex" in pins,
    ) == (True, True, False)
    assert all(
        text in old.read(".github/workflows/pages.yml") for text in ("name: Mine", "--locked")
    )
    assert "private/" in old.read(".gitignore")
    assert [path.name for path in (old.root / "templates").rglob("*.*")] == ["custom.css"]
    own_build(old.root)
    assert old.read("site/assets/custom.css") == "p { color: red }"
