"""Results that are added to a published page make a dated version, with no stop."""

import datetime

import feedparser
import pytest

from tests.series import cases, words

SCRIPT = "plt.plot([1, 2]); report(n=41, m=77, k=5, c=plt.gcf(), t={'p': 1})"
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg"><text>{}</text></svg>'


@pytest.fixture
def published(series):
    series.shows("It is {{ n }}.", SCRIPT)
    series.commit()
    return series


def lines(series, version=2):
    return [words(line) for line in series.page(f"a/v{version}/changes").iterfind(".//main//li")]


def pictures_on(series, page):
    return [series.read(f"site/{page}/{img.get('src')}") for img in series.page(page).iter("img")]


def version(series):
    return 1 + len(list(series.root.glob("content/a.record/*.correction.yaml")))


@cases(
    ("body", "told"),
    {
        "a sentence": ("It is {{ n }}. Held out, {{ m }}.", "Added: Held out, 77."),
        "a value": ("It is {{ n }}, of {{ m }}.", "Was: It is 41. Now: It is 41, of 77."),
        "a claim": ("It is {{ n }}. So {% claim m > n %}more{% endclaim %}.", "Added: So more."),
        "a table": ("It is {{ n }}.\n\n{{ table(t) }}", "Table 1: added"),
        "a figure": ("It is {{ n }}.\n\n{{ figure(c) }}", "Figure 1: added"),
    },
)
def test_what_came_is_dated_and_told_quietly(published, body, told):
    published.note(body)
    assert "the record is behind" in published.fail("--locked")
    published.build()
    assert (published.text("a/v1"), lines(published)) == ("It is 41.", [told])
    assert "Updated" in published.whole()
    assert published.page().find(".//*[@class='notice addition']") is None
    entry = feedparser.parse(published.read("site/feed.xml")).entries[0]
    assert entry.updated[:10] == datetime.date.today().isoformat()
    published.build("check")


def test_wording_and_a_second_mention_make_no_version(published):
    published.shows("We find that it is {{ n }}. Again, {{ n }}.", None)
    assert version(published) == 1


def test_a_note_that_is_not_on_the_branch_has_one_version(series):
    series.commit()
    series.shows("It is {{ n }}.", SCRIPT)
    series.shows("It is {{ n }}. Also {{ m }}.", None)
    assert version(series) == 1


@cases("is_committed", {"uncommitted": False, "committed on a branch": True})
def test_builds_extend_it_until_it_is_published(published, is_committed):
    published.git("checkout", "-b", "work")
    published.shows("It is {{ n }}. Also {{ m }}.", None)
    if is_committed:
        published.commit()
    published.shows("It is {{ n }}. Also {{ m }}. And {{ k }}.", None)
    assert (version(published), lines(published)) == (2, ["Added: Also 77.", "Added: And 5."])
    published.commit()
    published.git("checkout", "main")
    published.git("merge", "work")
    published.shows("It is {{ n }}. Also {{ m }}. And {{ k }}. Last {{ t.p }}.", None)
    assert lines(published, 3) == ["Added: Last 1."]


def test_without_git_one_days_additions_are_one_version(series):
    series.shows("It is {{ n }}.", SCRIPT)
    series.shows("It is {{ n }}. Also {{ m }}.", None)
    series.shows("It is {{ n }}. Also {{ m }}. And {{ k }}.", None)
    assert version(series) == 2
    series.replace(series.correction(), f'date: "{datetime.date.today()}', 'date: "2026-08-01')
    series.shows("It is {{ n }}. Also {{ m }}. And {{ k }}. Last {{ t.p }}.", None)
    assert version(series) == 3


@pytest.mark.parametrize("kind", ["update", "correction"])
@pytest.mark.parametrize("order", ["add build correct", "add correct", "correct add build"])
def test_the_order_of_commands_does_not_matter(published, order, kind):
    for act in order.split():
        if act == "add":
            published.replace("content/a.md", "{{ n }}.", "{{ n }}. Also {{ m }}.")
        elif act == "build":
            published.build()
        else:
            published.script(SCRIPT.replace("41", "42"))
            published.correct("--kind", kind, reason="More came.")
    assert (version(published), published.text("a/v1")) == (2, "It is 41.")
    assert lines(published) == ["Was: It is 41. Now: It is 42.", "Added: Also 77."]
    assert f"{kind}. More came." in published.whole()


def test_an_update_gives_its_reason_to_what_a_build_added(published):
    published.shows("It is {{ n }}. Also {{ m }}.", None)
    published.correct("--kind", "update", reason="Held out.")
    assert (version(published), lines(published)) == (2, ["Added: Also 77."])
    assert "update. Held out." in published.whole()


def test_an_addition_that_is_taken_back_before_it_is_published_leaves_no_version(published):
    published.git("checkout", "-b", "work")
    published.shows("It is {{ n }}. Also {{ m }}.", None)
    published.commit()
    published.note("It is {{ n }}.")
    published.build("reset", "a")
    published.build()
    published.commit()
    published.git("checkout", "main")
    published.git("merge", "work")
    published.build("check")
    assert version(published) == 1


def test_a_published_addition_cannot_be_reverted(published):
    published.shows("It is {{ n }}. Also {{ m }}.", None)
    published.commit()
    published.git("revert", "--no-edit", "HEAD")
    assert "lost or altered its addition" in published.fail()


def test_the_rows_and_columns_that_came_are_shown(series):
    script = "report(t=pd.DataFrame({}, index={}))"
    series.shows("{{ table(t) }}", script.format({"v": [1]}, ["p"]))
    series.script(script.format({"v": [1, 2], "w": [3, 4]}, ["p", "q"]))
    series.build()
    assert lines(series) == ["Table 1: “w”, “q” added"]
    assert series.rows("a/v2/changes") == [["", "v", "w"], ["p", "1", "3"], ["q", "2", "4"]]


@cases("address", {"beside the note": "p.svg", "static": "static/p.svg"})
def test_a_picture_that_is_replaced_makes_a_version_and_a_moved_one_does_not(series, address):
    series.write(f"content/{address}", PICTURE.format("first"))
    series.shows(f"![Design]({address})", None)
    series.commit()
    series.write(f"content/{address}", PICTURE.format("second"))
    series.build()
    series.commit()
    assert pictures_on(series, "a/v2/changes") == [
        PICTURE.format("first"),
        PICTURE.format("second"),
    ]
    (series.root / "content" / address).rename(series.root / "content/q.svg")
    series.shows("![Design](q.svg)", None)
    assert (version(series), lines(series)) == (2, ["A picture: replaced"])
    assert pictures_on(series, "a/v1") == [PICTURE.format("first")]
