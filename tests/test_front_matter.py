import os

import pytest

from tests.series import Series, cases, words


@pytest.mark.parametrize("title", ["No", "1.10", "null", "1. First", "#hash"])
def test_a_title_is_the_text_as_typed(series, title):
    series.note("Body.", title=f'"{title}"' if "#" in title else title, front='literals: ["1.10"]')
    series.build()
    assert words(series.page().find(".//h1")) == title


@cases(
    ("front", "line", "message"),
    {
        "title starts with a tag": ("title: {{ x }} wins\ndate: 2026-07-10", 2, "in quotes"),
        "title is a tag": ("title: {{ x }}\ndate: 2026-07-10", 2, "in quotes"),
        "colon in title": ("title: Bias: a test\ndate: 2026-07-10", 2, "in quotes"),
        "hash in title": ("title: We are #one\ndate: 2026-07-10", 2, "in quotes"),
        "misspelt field": ("title: A\ndate: 2026-07-10\ndarft: true", 4, "Did you mean 'draft'?"),
        "field twice": ("title: A\ndate: 2026-07-10\ndraft: true\ndraft: false", 5, "given twice"),
        "misspelt flag": ("title: A\ndate: 2026-07-10\ndraft: ture", 4, "true or false"),
        "day first": ("title: A\ndate: 10/07/2026", 3, "year first"),
        "no date": ("title: A", 2, "'date' is missing"),
        "data without credit": (
            "title: A\ndate: 2026-07-10\ndata:\n  - {path: a.csv}",
            5,
            "'credit' is missing",
        ),
        "data absent": (
            "title: A\ndate: 2026-07-10\ndata:\n  - {path: a.csv, credit: c, license: l}",
            5,
            "does not exist",
        ),
        "data outside": (
            "title: A\ndate: 2026-07-10\ndata:\n  - {path: ../../../a, credit: c, license: l}",
            5,
            "outside the series",
        ),
        "url without sha256": (
            "title: A\ndate: 2026-07-10\ndata:\n  - {path: a, credit: c, license: l, url: 'http://x/a'}",
            5,
            "no sha256",
        ),
    },
)
def test_a_mistake_is_named_at_its_line(series, front, line, message):
    series.write("content/a.md", f"---\n{front}\n---\nBody.\n")
    error = series.fail()
    assert f"content/a.md:{line}: error" in error
    assert message in error


def test_a_file_without_front_matter_or_in_another_encoding_is_named(series):
    series.write("content/a.md", "# Title\n")
    series.write("content/b.md", "---\ntitle: Café\n---\n".encode("cp1252"))
    error = series.fail()
    assert "content/a.md:1: error: there is no front matter" in error
    assert "content/b.md:2: error: the file's encoding is not UTF-8" in error


def test_dates_of_every_form_sort_together(series):
    dates = {
        "c": "2026-07-10",
        "b": '"2026-07-11"',
        "a": "2026-07-10 09:00",
        "d": "2026-07-09T23:00:00+02:00",
    }
    for slug, date in dates.items():
        series.note("Body.", slug=slug, date=date)
    series.build()
    assert [item.get("data-note") for item in series.page("").iter("li")] == ["d", "c", "a", "b"]
    assert series.page().find(".//a[@rel='prev']").get("href") == "../c/"
    assert series.page().find(".//a[@rel='next']").get("href") == "../b/"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows_give_the_same_site_in_any_locale(series, tmp_path, encoding):
    other = Series(tmp_path / "Zoë's séries")
    for copy in (series, other):
        copy.note(
            "Ça va: {{ who }}.\n\n- a\n- b", "report(who='Zoë')", slug="café", title="Déjà vu"
        )
    for name in ("content/café.md", "content/series.md"):
        other.write(name, other.read(name).replace("\n", "\r\n").encode(encoding))
    series.build()
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert other.process(env=ascii_locale).status == 0
    assert other.site() == series.site()


@pytest.mark.parametrize("slug", ["corrections", "my note"])
def test_a_name_that_cannot_be_an_address_is_refused(series, slug):
    series.note("Body.", slug=slug)
    assert "Rename the file" in series.fail()


def test_a_broken_draft_holds_nothing_up(series):
    series.note("{{ oops }}", "raise ValueError('unfinished')", front="draft: true")
    assert "warning: ValueError: unfinished" in series.build().err
    assert list(series.records()) == ["series.record.yaml"]
