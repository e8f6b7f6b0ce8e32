"""`correct`, and what readers then see."""

import datetime
import json
import shutil

import feedparser
import pytest

from tests.series import cases, words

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
        "Was: The judge agrees on 88.4% of them, roughly 88%, in 7 ways."
        " Now: The judge agrees on 88.1% of them, roughly 88%, in 7 ways.",
        "Table 1: 1 of 1 cells (llama, Gap: 0.5 → 0.6)",
    ]
    assert [words(mark) for tag in ("del", "ins") for mark in notice.iter(tag)] == ["88.4%", "0.5", "88.1%", "0.6"]  # fmt: skip
    marked = [words(each) for each in changed.body().iterfind(".//*[@data-changed]")]
    assert marked == ["88.1%", "0.6"]
    assert {each.get("href") for each in changed.body().iterfind(".//a[@class='mark']")} == {
        f"#{notice.get('id')}"
    }
    assert "10 July 2026 Revised 1 August 2026" in changed.whole()
    assert "1 August 2026: correction. A row was doubled" in changed.whole()
    assert "Correction, 1 August 2026" in changed.whole("")
    assert "Now: The judge agrees on 88.1%" in changed.whole("corrections")
    assert feedparser.parse(changed.read("site/feed.xml")).entries[0].title == "Correction: A note"
    schema = json.loads(changed.page().find(".//script[@type='application/ld+json']").text)
    assert (schema["datePublished"], schema["dateModified"]) == ("2026-07-10", "2026-08-01")
    assert schema["correction"][0]["text"] == "A row was doubled, 2 times."


def test_a_clarification_is_named_and_dated_today(changed):
    changed.correct("--kind", "clarification")
    assert changed.text().startswith("Clarification")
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
    assert "edit. Tidied up." in changed.whole()
    assert (
        "in 7 ways. Now: The judge agrees on 88.4% of them, roughly 88%, in some"
        in changed.whole("a/v2/changes")
    )
    assert "Tidied" not in changed.text() + changed.whole("corrections") + changed.read(
        "site/feed.xml"
    )
    assert "Revised" not in changed.whole()


def test_the_notice_goes_where_the_note_puts_it(series):
    series.shows("First.\n\n{{ corrections() }}\n\nLast.")
    series.correct("--date", "2026-08-01", reason="Old news.")
    assert (
        series.text() == "First. Correction, 1 August 2026 Old news. What changed · Version 1 Last."
    )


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
    assert "Was: Overall 88.4%. Now: Overall 88.1%." in changed.text("")
    assert "Was: 0.5 and 1 Now: 0.6 and 1" in changed.text("b")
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
    assert "1 0.884 → 2 0.881" in first.err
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


@cases(
    ("arguments", "status", "message"),
    {
        "unknown note": (["aa", "--reason", "x"], 1, "Did you mean 'a'?"),
        "bad link": (["a", "--reason", "See [this](gone.md)."], 1, "no note gone.md"),
        "placeholder": (["a", "--reason", "what changed and why"], 1, "placeholder"),
        "too early": (
            ["a", "--reason", "x", "--date", "2026-07-09"],
            1,
            "before the note was published",
        ),
        "no reason": (["a"], 2, "--reason"),
        "empty reason": (["a", "--reason", " "], 2, "what changed"),
        "future": (["a", "--reason", "x", "--date", "2999-01-01"], 2, "future"),
        "unknown kind": (["a", "--reason", "x", "--kind", "fix"], 2, "invalid choice"),
    },
)
def test_a_wrong_call_records_nothing(changed, arguments, status, message):
    before = changed.records()
    result = changed.call("correct", *arguments)
    assert (result.status, changed.records()) == (status, before)
    assert message in result.err


def test_the_same_correction_is_not_recorded_twice_nor_out_of_order(changed):
    changed.correct("--date", "2026-08-01")
    assert "nothing has changed since" in changed.fail(
        "correct", "a", "--reason", "The data was wrong."
    )
    assert "which it follows" in changed.fail(
        "correct", "a", "--reason", "More.", "--date", "2026-07-31"
    )


def test_the_conclusion_comes_first_and_a_sentence_and_a_table_are_a_line_each(series):
    body = """
        {{ table(t) }}

        A small {{ a }} and a gap of {{ e }} here. So {% claim e.low > 0 %}ours wins{% endclaim %}.
    """
    script = "report(t={{'p': {0}, 'q': {0}}}, a=100 + {0}, n=10 + {0}, e=Estimate({1}, {1} - 1, {1} + 1))"
    series.note(body, script.format(1, 5), title='"Of {{ n }}"')
    series.build()
    series.note(
        body.replace("low > 0 %}ours", "high < 0 %}theirs"),
        script.format(2, -5),
        title='"Of {{ n }}"',
    )
    series.correct()
    assert [words(each) for each in series.body().find("div").iter("li")] == [
        "Conclusion Was: So ours wins. Now: So theirs wins.",
        "Title Was: Of 11 Now: Of 12",
        "Was: A small 101 and a gap of 5 [4, 6] here. Now: A small 102 and a gap of −5 [−6, −4] here.",
        "Table 1: 2 of 2 cells (such as p, value: 1 → 2)",
    ]


def test_each_version_stays_as_it_stood_without_git_or_the_old_data(series):
    body = "It is {{ x }}.\n\n{{ table(t, id='t') }}\n\n{{ figure(chart) }}"
    script = (
        "plt.plot([0, {0}]); plt.title('Up to {0}'); report(x={0}, t={{'k': {0}}}, chart=plt.gcf())"
    )
    series.shows(body, script.format(1))
    for number in (2, 3):
        series.script(script.format(number))
        series.correct(reason=f"Because of {number}.")
    for folder in (".onrecord", "site"):
        shutil.rmtree(series.root / folder)
    series.build("--url", "https://example.org/")
    for number in (1, 2):
        page = f"a/v{number}"
        assert f"This is version {number}, which was replaced" in series.whole(page)
        assert f"Because of {number + 1}." in series.whole(page)
        assert f"It is {number}." in series.text(page)
        assert f"Up to {number}" in series.text(page)
        assert series.rows(page)[1] == ["k", str(number)]
        assert series.rows(f"a/v{number + 1}/changes")[1] == ["k", f"{number} {number + 1}"]
    assert "version 3. https://example.org/a/v3/" in series.whole()
    assert series.page("a/v3").find(".//meta[@http-equiv]").get("content") == "0; url=../../a/"


def test_updates_are_quiet_and_one_without_a_change_records_nothing(series):
    series.shows("It is {{ x }}.")
    for number in range(2, 10):
        series.script(f"report(x={number})")
        series.correct("--kind", "update", "--date", f"2026-11-{17 + number}", reason="Weekly.")
    assert series.text() == "It is 9."
    assert "Updated 26 November 2026; 8 earlier versions" in series.whole()
    assert series.page().find(".//*[@data-changed]") is None
    before = series.records()
    assert "no update was recorded" in series.correct("--kind", "update", reason="Weekly.").out
    assert series.records() == before


def test_a_notice_gives_no_score_to_another_model(series):
    body = "{{ best }} leads with {{ x }}.\n\n{% for m, n in d.items() %}\n## {{ m }}\n\nIt got {{ n }}.\n{% endfor %}"
    series.shows(body, "report(best='A', x=46, d={'A': 46, 'B': 20})")
    series.script("report(best='B', x=85, d={'B': 85, 'A': 46})")
    series.correct()
    lines = [
        words(line) for line in series.page("a/v2/changes").iterfind(".//li[@class='sentence']")
    ]
    assert "Was: A leads with 46. Now: B leads with 85." in lines
    assert "B Was: It got 20. Now: It got 85." in lines
    assert not [line for line in lines if "got 46" in line and "got 85" in line]


def test_a_correction_that_is_overtaken_folds_and_keeps_its_flag(series):
    series.shows("It is {{ x }}.", "report(x=41)")
    series.script("report(x=52)")
    series.correct("--date", "2026-08-01", reason="It was never 41.")
    series.script("report(x=63)")
    series.correct("--date", "2026-08-02", reason="Rows were doubled.")
    series.script("report(x=74)")
    series.correct("--date", "2026-09-01", "--kind", "update", reason="Weekly.")
    assert series.text() == (
        "Correction, 2 August 2026: Rows were doubled. "
        "Correction, 1 August 2026, of an earlier version It is 74."
    )
    assert "Correction, 2 August 2026 Update, 1 September 2026" in series.whole("")
    assert "Was: It is 41. Now: It is 52." in series.whole("corrections")


def test_a_mark_gives_the_old_value_as_it_stood_in_that_place(series):
    series.shows("About {{ x | percent(1) }}, or exactly {{ x | fixed(4) }}.", "report(x=0.7249)")
    series.script("report(x=0.7240)")
    series.correct()
    marks = [
        each.get("title").partition(": ")[2]
        for each in series.body().iterfind(".//a[@class='mark']")
    ]
    assert marks == ["was 72.5%", "was 0.7249"]
    series.script("report(x=0.5)")
    series.correct("--kind", "update")
    assert series.body().find(".//a[@class='mark']") is None


def test_a_link_in_an_earlier_reason_leads_to_the_version_that_had_its_table(changed):
    changed.correct(reason="See @tbl-1.")
    changed.note(NOTE.partition("{{ table")[0])
    changed.correct("--kind", "edit", reason="Shortened.")
    assert changed.body().find(".//p/a").get("href") == "v2/#tbl-1"


def test_an_event_is_one_entry_under_the_title_of_its_time(series):
    series.note("Body.", "report(x=1)", title='"Of {{ x }}"')
    series.series('In all {{ notes["a"].x }}.')
    series.build()
    for number in (2, 3):
        series.script(f"report(x={number})")
        series.correct()
    assert [words(each) for each in series.page("corrections").iter("h2")] == ["Of 3", "Of 2"]
    titles = [each.title for each in feedparser.parse(series.read("site/feed.xml")).entries]
    assert titles == ["Correction: Of 3", "Correction: Of 2", "Of 3"]


def test_a_number_from_a_retracted_note_carries_its_mark(series):
    series.note("{{ y }}", "report(y=5)", slug="b")
    series.shows('{% set b = notes["b"] %}Ours is {{ x }}, theirs {{ b.y }}.')
    series.correct("--kind", "retraction", slug="b")
    assert [words(each) for each in series.body().iterfind(".//*[@data-changed]")] == ["5"]
    assert series.body().find(".//a[@class='mark']").get("href").startswith("../b/#correction-")


def test_a_correction_of_25000_cells_gives_a_small_notice_and_feed(series):
    script = "report(t=pd.DataFrame(np.arange(25_000).reshape(-1, 5) + {}).rename('r{{}}'.format))"
    series.shows("{{ table(t) }}", script.format(0))
    before = series.site()
    series.script(script.format(1))
    series.correct()
    after = series.site()
    assert len(after["a/index.html"]) - len(before["a/index.html"]) < 3000
    assert len(after["feed.xml"]) + len(after["corrections/index.html"]) < 20_000
