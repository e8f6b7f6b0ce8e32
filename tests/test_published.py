"""What counts as published: the branch, `reset` and `diff`, and notes that move or go."""

import shutil

import pytest

from tests.series import cases


@pytest.mark.parametrize("act", ["delete", "rename", "draft"])
def test_a_published_note_cannot_vanish(series, act):
    series.shows("An essay.", None)
    if act == "draft":
        series.note("An essay.", front="draft: true")
    else:
        (series.root / "content/a.md").rename(
            series.root / ("content/b.md" if act == "rename" else "away")
        )
    assert "correct a --kind retraction" in series.fail()
    series.correct("--kind", "retraction", reason="It was wrong.")
    assert series.page().find(".//article/*").get("class") == "notice retraction"
    assert "It was wrong." in series.whole()
    assert "An essay" not in series.whole()
    assert "The note has been retracted." in series.whole("a/v1")
    assert "Retracted: A note" in series.whole("")
    series.build("check")


def rename(series, script="report(x=1)"):
    (series.root / "content/a.md").unlink()
    shutil.rmtree(series.root / "analysis/a")
    series.note("{{ x }}", script, slug="b", front="aliases: [a]")


def test_an_alias_redirects_and_carries_the_record(series):
    series.shows("{{ x }}")
    series.correct(reason="Early word.")
    series.commit()
    rename(series, "report(x=2)")
    assert "1 → 2" in series.fail()
    series.script("report(x=1)", "b")
    series.build()
    assert not [name for name in series.records() if name.startswith("a.")]
    assert "Early word." in series.text("b")
    assert series.text("b/v1") == "1"
    assert series.page("a").find(".//meta[@http-equiv]").get("content") == "0; url=../b/"
    series.commit()
    series.note("{{ x }}", slug="b")
    assert "aliases: [a]" in series.fail()


def test_a_renamed_note_that_is_deleted_is_listed_once_and_keeps_its_old_address(series):
    series.shows("{{ x }}")
    series.commit()
    rename(series)
    series.build()
    series.commit()
    (series.root / "content/b.md").unlink()
    series.correct("--kind", "retraction", slug="b")
    assert series.whole("").count("Retracted: A note") == 1
    assert series.page("a").find(".//meta[@http-equiv]").get("content") == "0; url=../b/"


@cases("committed", {"uncommitted": False, "committed": True})
def test_a_record_that_git_has_cannot_go_missing(series, committed):
    series.shows("{{ x }}")
    series.commit()
    (series.root / "content/a.record.yaml").unlink()
    if committed:
        series.commit()
    series.git(*series.fail().split("  git ")[-1].split("\n")[0].split())
    series.build()


@cases("committed", {"uncommitted": False, "committed": True})
def test_a_correction_that_git_has_can_be_reworded_but_not_lost(series, committed):
    series.shows("{{ x }}")
    series.script("report(x=2)")
    series.correct("--date", "2026-08-01")
    series.commit()
    path = series.correction()
    series.replace(path, "The data was wrong.", "Better *words*.")
    series.build()
    assert "Better words." in series.text()
    series.replace(path, "2026-08-01", "2026-08-02")
    assert "lost or altered its correction of 2026-08-01" in series.fail()
    (series.root / path).unlink()
    if committed:
        series.commit()
    series.git(*series.fail().split("  git ")[-1].split("\n")[0].split())
    series.build()


def test_a_record_that_was_edited_is_still_held_to_the_branchs(series):
    series.shows("It is {{ x }}.")
    series.commit()
    series.script("report(x=2)")
    series.replace("content/a.record.yaml", ">1<", ">2<")
    assert "on the publishing branch" in series.fail()
    series.correct()
    assert "Was: It is 1. Now: It is 2." in series.text()
    assert series.text("a/v1") == "It is 1."
    series.build("check")


@pytest.mark.parametrize("where", ["branch", "unpushed", "named"])
def test_work_that_is_not_on_the_publishing_branch_is_not_history(series, tmp_path, where):
    series.series(front="branch: live" * (where == "named"))
    series.shows("{{ x }}", "report(x=1, y=2)")
    series.commit()
    if where == "unpushed":
        series = series.clone(tmp_path / "clone")
    else:
        series.git(*(("checkout", "-b", "work") if where == "branch" else ("branch", "live")))
    series.note("New: {{ x }}", "report(x=3)", slug="b")
    series.shows("{{ x }} {{ y }}", None)
    series.commit()
    series.note("{{ x }}")
    (series.root / "content/b.md").unlink()
    error = series.fail()
    for slug in "ab":
        assert f"reset {slug}" in error
        series.build("reset", slug)
    series.build()
    series.script("report(x=5)")
    series.build("reset", "a")
    assert "1 → 5" in series.fail()


def test_a_clone_that_is_behind_its_remote_cannot_undo_a_correction(series, tmp_path):
    series.shows("{{ x }}")
    series.commit()
    clone = series.clone(tmp_path / "clone")
    series.script("report(x=2)")
    series.correct()
    series.commit()
    clone.git("fetch")
    assert "If you are behind the publishing branch, pull" in clone.fail()
    clone.git("checkout", "-b", "work")
    clone.build()


@cases("committed", {"uncommitted": False, "committed": True})
def test_reset_never_removes_a_correction(series, committed):
    series.shows("It is {{ x }}.")
    if committed:
        series.commit()
    series.script("report(x=2)")
    series.correct(reason="It stays.")
    series.build("reset", "a")
    series.build()
    assert "It stays. Was: It is 1. Now: It is 2." in series.text()
    series.script("report(x=3)")
    assert "2 → 3" in series.fail()


def test_diff_ranks_the_changes_writes_nothing_and_succeeds(series):
    body = "Small {{ a }}. Large {{ b }}.\n\n{{ table(t) }}\n\n{% claim a > b %}A *wins*{% endclaim %}."
    series.shows(body, "report(a=100, b=10, t={'k': 1})")
    first = series.commit()
    assert series.build("diff").out == "Readers would see no published number change.\n"
    series.note(body.replace("a > b %}A", "b > a %}B"), "report(a=101, b=200, t={'k': 2})")
    series.note("Essay.", slug="b")
    before = {path: path.stat().st_mtime_ns for path in series.root.rglob("*")}
    lines = [
        "a: A note",
        "  Claim: A → B wins.",
        "  Large 10 → 200.",
        "  Small 100 → 101.",
        "  Table 1: 1 of 1 cells (k, value: 1 → 2)",
        "",
        "b: A note",
        "  A new page.",
    ]
    assert series.build("diff").out.splitlines() == lines
    assert "- Large ~~10~~ → **200**." in series.build("diff", "--markdown").out
    assert before == {path: path.stat().st_mtime_ns for path in series.root.rglob("*")}
    series.correct()
    series.commit()
    assert series.build("diff", first).out.splitlines() == lines
    assert "no such commit" in series.fail("diff", "nowhere")


def test_a_checkout_with_crlf_asks_for_no_correction(series, tmp_path):
    series.write("analysis/a/d.csv", "v\n1\n2\n")
    series.shows(
        "{{ x }} {{ figure(c) }}",
        "plt.plot([1]); report(x=read_table('d.csv').v.sum(), c=plt.gcf())",
    )
    series.correct()
    series.commit()
    clone = series.clone(tmp_path / "clone", "-c", "core.autocrlf=true")
    assert b"\r\n" in clone.records()["a.record.yaml"]
    clone.build("check")
    assert "Updated" not in clone.build().err


@cases(
    "body",
    {
        "one sentence": "Men {{ x }}, women {{ y }}.",
        "one table row": "{{ table({'m': {'x': x, 'y': y}}) }}",
    },
)
def test_git_merges_two_authors_corrections(series, body):
    script = "report(x={})\n\n\n\n\nreport(y={})"
    series.shows(body, script.format(1, 5))
    series.commit()
    for branch, values, reason in (("theirs", (2, 5), "Hers."), ("ours", (1, 6), "His.")):
        series.git("checkout", "-b", branch, "main")
        series.script(script.format(*values))
        series.correct(reason=reason)
        series.commit()
    if "table" in body:  # both changed one row, and the build settles the conflict
        with pytest.raises(Exception, match="merge"):
            series.git("merge", "theirs", "-m", "Merge")
    else:
        series.git("merge", "theirs", "-m", "Merge")
    assert "the record is behind" in series.fail("check")
    series.build()
    series.build("check")
    assert ("Hers." in series.text(), "His." in series.text()) == (True, True)
    series.script(script.format(1, 6))
    assert "2 → 1" in series.fail()
