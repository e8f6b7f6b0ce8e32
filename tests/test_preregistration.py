"""What a page says of its plan, on real repositories."""

import shutil

import pytest

PLAN = "# Plan\n\nWe expect 3 of {{ them }} to rise, and will fit one model to all of the rows.\n"


def plan(series, text=PLAN):
    series.write("analysis/a/plan.md", text)


def data(series):
    series.write("analysis/a/d.csv", "v\n1\n2\n3\n")
    series.note("{{ x }}", "report(x=len(read_table('d.csv')))")


def says(series, slug="a"):
    series.build()
    return series.whole(slug)


@pytest.fixture
def registered(series):
    plan(series)
    series.first = series.commit()
    data(series)
    series.commit()
    return series


def test_plan_first(registered):
    text = says(registered)
    assert f"The plan was committed ({registered.first[:8]}, " in text
    assert "before the data that the script reads" in text
    assert "has not been edited" in text
    assert (
        registered.text("a/plan")
        == "Plan We expect 3 of {{ them }} to rise, and will fit one model to all of the rows."
    )


def test_a_plan_may_hold_tables_citations_and_links_within_itself(series):
    series.write("content/references.bib", "@book{k, title={T}, year=2000}")
    plan(series, "## Aims\n\n| n | m |\n|---|---|\n| 1 | 2 |\n\nSee [the aims](#aims) and [@k].")
    series.shows("An essay.", None)
    assert series.rows("a/plan") == [["n", "m"], ["1", "2"]]
    assert [link.get("href") for link in series.body("a/plan").iterfind("p/a")] == [
        "#aims",
        "#ref-k",
    ]


def test_data_first_even_with_an_earlier_date(series, monkeypatch):
    data(series)
    series.commit()
    plan(series)
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2001-01-01T00:00:00Z")
    series.commit()
    assert "not committed before the data" in says(series)


def test_one_commit(series):
    plan(series)
    data(series)
    series.commit()
    assert "added in the same commit" in says(series)


def test_later_edits_are_listed(series):
    plan(series)
    series.commit()
    plan(series, PLAN + "Early.\n")
    early = series.commit()
    data(series)
    series.commit()
    plan(series, PLAN + "Late.\n")
    late = series.commit()
    plan(series, PLAN + "Unsaved.\n")
    series.build()
    edits = [
        "".join(item.itertext())
        for item in series.page().iterfind(".//section[@aria-labelledby='_preregistration']//li")
    ]
    assert [(edit[:8], edit.split(", ")[-1]) for edit in edits[:2]] == [
        (early[:8], "before the data"),
        (late[:8], "not before the data"),
    ]
    assert edits[2] == "with changes that are not committed"
    assert "Pre-registered" not in series.whole()


def test_renamed_files_keep_their_order(registered):
    registered.git("mv", "analysis/a", "analysis/b")
    registered.git("mv", "content/a.md", "content/b.md")
    registered.commit()
    text = says(registered, "b")
    assert registered.first[:8] in text
    assert "before the data that" in text
    assert "has not been edited" in text


def test_renaming_the_data_does_not_make_it_newer(series):
    data(series)
    series.git("init", "-b", "main")
    (series.root / "analysis/a/d.csv").rename(series.root / "analysis/a/old.csv")
    series.commit()
    plan(series)
    series.commit()
    series.git("mv", "analysis/a/old.csv", "analysis/a/d.csv")
    series.commit()
    assert "not committed before the data" in says(series)


def test_a_plan_copied_from_an_older_file_is_not_older(series):
    series.write("template.md", PLAN)
    series.commit()
    data(series)
    series.commit()
    plan(series)
    series.commit()
    assert "not committed before the data" in says(series)


def test_a_shallow_clone_is_not_checked(registered, tmp_path):
    registered.git("clone", "--depth", "1", registered.root.as_uri(), str(tmp_path / "clone"))
    registered.root = tmp_path / "clone"
    assert "not checked: the site was built from a shallow clone" in says(registered)


def test_no_repository_and_no_git_are_not_checked(registered, monkeypatch):
    assert "before the data" in says(registered)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert "not checked" in says(registered)
    shutil.rmtree(registered.root / ".git")
    assert "not checked" in says(registered)


def test_uncommitted_data_and_a_plan_elsewhere_are_not_checked(series):
    plan(series)
    series.commit()
    data(series)
    series.note("{{ x }}", front="preregistration: https://example.org/plan")
    text = says(series)
    assert "not checked: some data that the script reads has not been committed" in text
    assert "registered elsewhere. Its date and content were not checked" in text
