"""`correct`, and what readers then see."""

import datetime
import json

import feedparser
import pytest

from tests.series import words

SCRIPT = 'report(x={}, y=7, t=pd.DataFrame({{"v": [{}]}}, index=["llama"]))'
NOTE = """
    The judge agrees on {{ x | percent(1) }} of them, roughly {{ x | percent(0) }}, in {{ y }} ways.

    {{ table(t, caption="Win rates", columns={"v": "Gap"}) }}
"""


@pytest.fixture
def changed(series):
    series.note(NOTE, SCRIPT.format(0.884, 0.5))
    series.build()
    series.script(SCRIPT.format(0.881, 0.6))
    return series


def test_a_correction_is_everywhere_that_a_reader_looks(changed):
    changed.correct("--date", "2026-08-01", reason="A *row* was doubled, 2 times.")
    notice = changed.body().find("div")
    assert words(notice).startswith("Correction, 1 August 2026 A row was doubled, 2 times.")
    assert [words(each) for each in notice.iter("li")] == [
        "The judge agrees on 88.4% → 88.1% of them, roughly 88%, in 7 ways.",
        "Win rates: llama, Gap: 0.5 → 0.6",
    ]
    marked = [words(each) for each in changed.body().iterfind(".//*[@data-changed]")]
    assert marked == ["88.1%", "0.6"]
    assert {each.get("href") for each in changed.body().iterfind(".//a[@class='mark']")} == {
        f"#{notice.get('id')}"
    }
    assert "10 July 2026 Revised 1 August 2026" in changed.whole()
    assert "1 August 2026: correction. A row was doubled" in changed.whole()
    assert "Correction, 1 August 2026" in changed.whole("")
    assert "88.4% → 88.1%" in changed.whole("corrections")
    assert feedparser.parse(changed.read("site/feed.xml")).entries[0].title == "Correction: A note"
    schema = json.loads(changed.page().find(".//script[@type='application/ld+json']").text)
    assert (schema["datePublished"], schema["dateModified"]) == ("2026-07-10", "2026-08-01")
    assert schema["correction"][0]["text"] == "A row was doubled, 2 times."


@pytest.mark.parametrize("kind", ["clarification", "update"])
def test_other_kinds_are_named_and_dated_today(changed, kind):
    changed.correct("--kind", kind)
    assert changed.text().startswith(kind.capitalize())
    assert changed.body().find(".//time").get("datetime") == datetime.date.today().isoformat()


def test_a_retracted_note_says_so_first_and_keeps_its_text(changed):
    changed.replace("content/a.md", "The judge", "{{ corrections() }}\n\nThe judge")
    changed.correct("--kind", "retraction")
    assert words(changed.page().find(".//article")).startswith("Retracted, ")
    assert changed.page().find(".//title").text.startswith("Retracted: ")
    assert "The judge agrees on 88.1%" in changed.text()


def test_an_edit_may_drop_a_value_but_not_change_one(changed):
    assert "an edit cannot change" in changed.fail(
        "correct", "a", "--kind", "edit", "--reason", "Tidy."
    )
    changed.note(NOTE.replace("{{ y }}", "some"), SCRIPT.format(0.884, 0.5))
    changed.correct("--kind", "edit", reason="Tidied up.")
    assert "edit. Tidied up. Withdrawn:" in changed.whole()
    assert "Tidied" not in changed.text() + changed.whole("corrections") + changed.read(
        "site/feed.xml"
    )
    assert "Revised" not in changed.whole()


def test_the_notice_goes_where_the_note_puts_it(series):
    series.shows("First.\n\n{{ corrections() }}\n\nLast.")
    series.correct("--date", "2020-01-01", reason="Old news.")
    assert series.text() == "First. Correction, 1 January 2020 Old news. Last."


def test_one_command_corrects_the_pages_that_quote_the_note(changed):
    changed.script(SCRIPT.format(0.884, 0.5))
    changed.series('Overall {{ notes["a"].x | percent(1) }}.')
    changed.note('{{ notes["a"].t.llama.v }} and {{ z }}', "report(z=1)", slug="b")
    changed.note('Unmoved: {{ notes["a"].y }}', slug="c")
    changed.build()
    changed.script(SCRIPT.format(0.881, 0.6))
    assert changed.fail().count("correct a --reason") == 3
    changed.correct(reason="See @tbl-1.")
    assert changed.body("b").find(".//p/a").get("href") == "../a/#tbl-1"
    assert "Overall 88.4% → 88.1%." in changed.text("")
    assert "0.5 → 0.6" in changed.text("b")
    assert changed.text("c") == "Unmoved: 7"


def test_two_stopped_notes_are_corrected_one_after_the_other(changed):
    changed.script(SCRIPT.format(0.884, 0.5))
    changed.note('{{ z }} {{ notes["a"].x }}', "report(z=1)", slug="b")
    changed.build()
    changed.script(SCRIPT.format(0.881, 0.6))
    changed.script("report(z=2)", "b")
    first = changed.call("correct", "a", "--reason", "One.")
    assert first.status == 1
    assert "Recorded" in first.err
    assert "z: 1 → 2" in first.err
    changed.correct(slug="b", reason="Two.")
    assert "One." in changed.text("b")
    assert "Two." not in changed.text("a")


def test_a_reason_may_cite(changed):
    changed.write("content/references.bib", "@book{k, title={T}, year=2000}")
    changed.correct(reason="As [@k] shows.")
    assert changed.page().find(".//li[@id='ref-k']") is not None
    assert changed.page("corrections").find(".//a[@class='citation']").get("href") == "../a/#ref-k"


def test_a_mark_follows_a_rename(changed):
    changed.correct()
    changed.commit()
    changed.note(
        NOTE.replace("{{ x", "{{ share"), SCRIPT.format(0.881, 0.6).replace("(x=", "(share=")
    )
    changed.build()
    assert changed.body().find(".//data[@data-changed]").get("data-key") == "share"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["aa", "--reason", "x"], 1, "Did you mean 'a'?"),
        (["a", "--reason", "See [this](gone.md)."], 1, "no note gone.md"),
        (["a"], 2, "--reason"),
        (["a", "--reason", " "], 2, "what changed"),
        (["a", "--reason", "x", "--date", "2999-01-01"], 2, "future"),
        (["a", "--reason", "x", "--kind", "fix"], 2, "invalid choice"),
    ],
)
def test_a_wrong_call_records_nothing(changed, arguments, status, message):
    before = changed.records()
    result = changed.call("correct", *arguments)
    assert (result.status, changed.records()) == (status, before)
    assert message in result.err


def test_git_merges_two_authors_corrections(series):
    script = "report(x={})\n\n\n\n\nreport(y={})"
    series.shows("{{ x }} {{ y }}", script.format(1, 5))
    series.commit()
    for branch, values, reason in (("theirs", (2, 5), "Hers."), ("ours", (1, 6), "His.")):
        series.git("checkout", "-b", branch, "main")
        series.script(script.format(*values))
        series.correct(reason=reason)
        series.commit()
    series.git("merge", "theirs", "-m", "Merge")
    series.build()
    assert "Hers." in series.text()
    assert "His." in series.text()
    assert series.text().endswith("2 6")
    series.script(script.format(1, 6))
    assert "x: 2 → 1" in series.fail()
