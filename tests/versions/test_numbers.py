"""A version keeps its number and can be checked, whatever git does."""

import hashlib
import json
import re
import subprocess

import pytest

from tests.series import cases

BOTH = "First {{ x }}.\n\nFiller.\n\nMore.\n\nSecond {{ y }}."
SCRIPT = "report(**{name: int(Path(name).read_text()) for name in 'xy'})"


def two_branches(series):
    """Correct x on main and y on the branch work, which is left checked out."""
    series.write("analysis/a/x", "111")
    series.write("analysis/a/y", "500")
    series.shows(BOTH, SCRIPT)
    series.commit()
    series.git("branch", "work")
    for branch, name, value in (("work", "y", "700"), ("main", "x", "222")):
        series.git("checkout", branch)
        series.write(f"analysis/a/{name}", value)
        series.correct(reason=f"Fixed {name}.")
        series.commit()
    series.git("checkout", "work")


def merge_into_main(series, *how):
    series.git("checkout", "main")
    series.git("merge", "-Xtheirs", *how, "work")
    series.commit()


def as_the_early_release_wrote_them(series):
    for path in (*series.root.glob("content/*.record.yaml"), *series.root.glob("content/*/*.yaml")):
        text = path.read_text().replace("\nformat: 3", "\nformat: 2")
        path.write_text(re.sub(r"\ncopy: .*|\nfiles:(\n  .*)+", "", text))


@cases(
    ("before", "how"),
    {
        "merge": ((), ()),
        "squash": ((), ("--squash",)),
        "rebase": (("rebase", "-Xtheirs", "main"), ()),
        "main merged into the branch": (("merge", "-Xours", "main"), ("--ff-only",)),
    },
)
def test_the_published_version_keeps_its_number_and_the_other_is_told_against_it(
    series, before, how
):
    two_branches(series)
    if before:
        series.git(*before)
    merge_into_main(series, *how)
    assert "the record is behind" in series.fail("--locked")
    series.build()
    assert series.text("a/v2") == "First 222. Filler. More. Second 500."
    assert "Fixed y. Was: Second 500. Now: Second 700. Read version 2" in series.whole(
        "a/v3/changes"
    )
    series.commit()
    series.build("check")


def test_a_change_that_neither_branch_told_of_stops_and_joins_the_unpublished_version(series):
    two_branches(series)
    merge_into_main(series)
    series.write("analysis/a/x", "333")
    assert "222 → 333" in series.fail()
    series.correct(reason="Fixed x again.")
    assert "Fixed y. Fixed x again." in series.whole("a/v3/changes")
    assert not (series.root / "site/a/v4").exists()


def test_a_merge_by_an_early_release_gets_its_numbers_and_its_copies_back(series):
    series.write("analysis/a/x", "111")
    two_branches(series)
    for branch in ("main", "work"):
        series.git("checkout", branch)
        as_the_early_release_wrote_them(series)
        series.git("commit", "-a", "--amend", "--no-edit")
    merge_into_main(series)
    series.build("check")
    series.build()
    assert series.text("a/v2") == "First 222. Filler. More. Second 500."
    assert "replaces: 2" in "".join(map(bytes.decode, series.records().values()))


@cases("is_committed", {"git has them": True, "git lacks them": False})
def test_an_early_version_gets_its_pictures_from_git_or_says_that_it_cannot(series, is_committed):
    series.write("content/p.svg", "<svg>first</svg>")
    series.shows("{{ x }}\n\n![Plan](p.svg)")
    for step in ("first", "second"):
        as_the_early_release_wrote_them(series)
        for copy in series.root.glob("content/a.record/*.svg"):
            copy.unlink()
        if is_committed:
            series.commit()
        if step == "first":
            series.write("content/p.svg", "<svg>second</svg>")
            series.correct()
    series.build("--fresh")
    shown = series.read(f"site/a/v1/{series.body('a/v1').find('.//img').get('src')}")
    assert ("first" in shown, "are today’s" in series.whole("a/v1")) == (
        is_committed,
        not is_committed,
    )


def test_versions_that_were_committed_together_or_renamed_keep_the_order_they_were_made_in(series):
    series.shows("It is {{ n }}.", "report(n=450)")
    for value in range(451, 457):
        series.script(f"report(n={value})")
        series.correct("--kind", "update")
    as_the_early_release_wrote_them(series)
    series.commit()
    (series.root / "content/a.md").unlink()
    (series.root / "analysis/a").rename(series.root / "analysis/b")
    series.note("It is {{ n }}.", slug="b", front="aliases: [a]")
    series.build()
    series.commit()
    series.build()
    assert [series.text(f"b/v{n}") for n in range(1, 7)] == [f"It is {n}." for n in range(450, 456)]


def test_without_git_a_lost_correction_stops_where_it_would_renumber(series):
    series.shows("{{ x }}")
    series.correct(reason="One.")
    first = series.correction()
    series.correct(reason="Two.")
    (series.root / first).unlink()
    assert "a correction is missing" in series.fail()


@cases("is_committed", {"git has it": True, "git lacks it": False})
def test_an_earlier_version_that_was_altered_is_put_back_or_named(series, is_committed):
    series.shows("It is {{ x }}.")
    series.correct()
    if is_committed:
        series.commit()
    series.replace(series.correction().replace("correction", "before"), ">1<", ">7<")
    if is_committed:
        series.commit()
        series.build("--fresh")
        assert series.text("a/v1") == "It is 1."
    else:
        assert "version 1 has been altered" in series.fail("check")


def test_after_a_reset_the_notice_gives_the_value_that_is_published(series):
    series.shows("It is {{ x }}.")
    series.commit()
    series.script("report(x=2)")
    series.correct()
    series.script("report(x=3)")
    series.build("reset", "a")
    series.build()
    assert "Was: It is 1. Now: It is 3." in series.text()


def test_an_earlier_version_has_its_tables_its_hashes_its_commit_and_every_later_correction(series):
    script = "report(t=read_table('d.csv').set_index('who'))"
    front = "data: [{path: d.csv, credit: Simulated, license: CC0}]"
    series.write("analysis/a/d.csv", first := "who,v\np,-1.5\n")
    series.shows("{{ table(t, id='t') }}", script, front=front)
    commit = series.commit()
    for number, kind in enumerate(("update", "correction", "update", "clarification"), 2):
        series.write("analysis/a/d.csv", f"who,v\np,{number}\n")
        series.correct("--kind", kind, reason=f"Reason {'.' * number}{kind}")
    series.commit()
    series.build()
    page = series.whole("a/v1")
    assert series.body("a/v1").find(".//a[@download]").get("href") == "tbl-t.csv"
    assert series.read("site/a/v1/tbl-t.csv").splitlines() == ["\ufeffwho,v", "p,-1.5"]
    assert hashlib.sha256(first.encode()).hexdigest() in page
    assert f"git checkout {commit}" in page
    assert ("Correction, " in page, "Clarification, " in page, "in version 4" in page) == (
        True,
        True,
        False,
    )
    assert "git checkout" not in series.whole("a/v2")  # no commit has it
    series.git("checkout", commit)
    series.build("check")


def test_a_page_with_many_versions_is_about_as_light_as_one_with_ten(series):
    series.write("analysis/a/x", "100")
    series.write("analysis/a/y", "100")
    series.shows(BOTH, SCRIPT)
    sizes = []
    for value in range(101, 131):
        series.write("analysis/a/x", str(value))
        series.correct()
        sizes.append(len(series.read("site/a/index.html")))
    assert sizes[-1] < sizes[8] * 1.1
    assert series.page().find(".//a[@href='../a/versions/']") is not None
    assert len(series.body("a/versions").findall(".//li")) == 31
    oldest = series.page("corrections").findall(".//h2/a")[-1].get("href")
    assert oldest == "../a/v2/changes/"


@pytest.mark.parametrize("told_by", ["the only branch", "the host"])
def test_a_default_branch_of_any_name_is_known_in_a_hosts_checkout(
    series, tmp_path, monkeypatch, told_by
):
    series.shows("It is {{ x }}.")
    series.commit()
    series.git("branch", "-m", "live")
    if told_by == "the host":
        series.git("branch", "other")
        event = series.write(
            "../event.json", json.dumps({"repository": {"default_branch": "live"}})
        )
        monkeypatch.setenv("GITHUB_EVENT_PATH", str(event))
    host = series.clone(tmp_path / "host")
    host.git("remote", "set-head", "origin", "--delete")
    host.git("checkout", "--detach")
    host.script("report(x=2)")
    host.replace("content/a.record.yaml", ">1<", ">2<")
    host.commit()
    assert "on the publishing branch" in host.fail("--locked")


@cases("remote", {"upstream": "upstream", "any name": "lab"})
def test_a_stale_fork_does_not_let_reset_delete_a_published_record(series, tmp_path, remote):
    series.note("An essay.", slug="b")
    series.build()
    series.commit()
    fork = tmp_path / "fork.git"
    subprocess.run(["git", "clone", "-q", "--bare", series.root, fork], check=True)
    series.shows("It is {{ x }}.")
    series.commit()
    author = series.clone(tmp_path / "author", "--origin", remote)
    author.git("remote", "add", "-f", "origin", str(fork))
    author.script("report(x=2)")
    assert "as it was published" in author.build("reset", "a").out
    assert "1 → 2" in author.fail()


def test_a_note_that_was_only_tried_on_a_branch_can_be_declared_unseen(series):
    series.shows("An essay.", None)
    series.commit()
    series.git("checkout", "-b", "work")
    series.note("{{ x }}", "report(x=1)", slug="b")
    series.build()
    series.commit()
    (series.root / "content/b.md").unlink()
    series.build("reset", "b")
    series.commit()
    merge_into_main(series, "--ff-only")
    assert "reset b --unseen" in series.fail()
    series.build("reset", "b", "--unseen")
    series.build("check")
    assert "has published this" in series.fail("reset", "a", "--unseen")
