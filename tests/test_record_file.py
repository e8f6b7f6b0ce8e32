"""The record as stored data. Each fixture was written by its own release: never regenerate one."""

import shutil

import feedparser
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from onrecord.record.model import KINDS, Change, Correction, Record
from onrecord.record.storage import file_format
from tests.series import REPOSITORY, cases, words

PATH = "content/a.record.yaml"
text = st.text(st.characters(exclude_categories=["Cs"]), max_size=12)


@pytest.fixture
def first(series):
    shutil.copytree(REPOSITORY / "tests/fixtures/format-1", series.root, dirs_exist_ok=True)
    return series


@cases("committed", {"uncommitted": False, "committed": True})
def test_format_1_is_checked_and_then_migrated_with_every_correction(first, committed):
    stored = yaml.safe_load(first.read(PATH))
    if committed:
        first.commit()
    first.build("check")
    first.build()
    assert "format: 3" in first.read(PATH)
    for number, correction in enumerate(stored["corrections"], 2):
        page = first.page(f"a/v{number}/changes")
        assert f", {int(correction['date'][-2:])} August 2026" in words(page)
        assert correction["reason"][:9] in words(page)
        told = {words(each) for tag in ("del", "ins") for each in page.iter(tag)}
        own = [each for each in stored["changes"] if each["id"] == correction["id"]]
        assert told == {each[side] for each in own for side in ("old", "new") if side in each}
    assert "87.1%" in [words(each) for each in first.body().iterfind(".//*[@data-changed]")]
    assert "Its premise was false." in first.whole("gone")
    assert "Updated" not in first.build("--fresh").err


def test_the_feeds_ids_are_those_of_the_first_release(first):
    first.build()
    ids = [each.id for each in feedparser.parse(first.read("site/feed.xml")).entries]
    assert set(ids) <= set(
        (REPOSITORY / "tests/fixtures/format-1-feed-ids.txt").read_text().split()
    )
    assert len(ids) == 6


@cases(
    ("old", "new", "message"),
    {
        "a value": ("0.871", "0.9", "87.1% → 90.0%"),
        "a cell": ("0.35", "0.4", "0.35 → 0.4"),
        "a branch": ("0.01,", "0.06,", "small → large"),
    },
)
def test_a_change_made_before_migrating_still_needs_its_correction(first, old, new, message):
    first.commit()
    first.replace("analysis/a/run.py", old, new)
    assert message in first.fail()
    assert message in first.build("diff").out
    first.correct()
    first.build("check")


def test_a_correction_in_format_1_that_git_has_cannot_be_lost(first):
    first.commit()
    first.build()
    first.commit()
    (first.root / "content/a.record/782cc9dd.correction.yaml").unlink()
    assert "lost or altered its edit of 2026-08-02" in first.fail()


def test_format_2_opens_whole(series):
    shutil.copytree(REPOSITORY / "tests/fixtures/format-2", series.root, dirs_exist_ok=True)
    series.build("check")
    series.build()
    assert "88.4% → 87.1%" in series.whole("corrections")
    assert "3 earlier versions" in series.whole()
    assert "88.4%" in series.text("a/v1")
    assert series.page("a/v2/changes").find(".//{http://www.w3.org/2000/svg}svg") is not None
    assert "Its premise was false." in series.whole("gone")


def test_format_3_opens_whole(series):
    shutil.copytree(REPOSITORY / "tests/fixtures/format-3", series.root, dirs_exist_ok=True)
    series.build("check")
    series.build()
    assert "Was: p scores 0.6 Now: p scores 0.4" in series.whole("corrections")
    assert "It agrees on 88.4% of them, which is high." in series.text("a/v1")
    assert "Share: 0.884" in series.text("a/v1")
    assert series.page("a/v2/changes").find(".//{http://www.w3.org/2000/svg}svg") is not None
    assert "addition. A picture was replaced." in series.whole()
    assert "First" in series.read(f"site/a/v3/{series.body('a/v3').find('.//img').get('src')}")
    assert "SHA-256" in series.whole("a/v3")
    series.replace("analysis/a/run.py", "t.score)", "t.score * 2)")
    assert "Figure 1" in series.fail()


@given(
    st.lists(
        st.builds(Change, st.just("value"), text, st.none() | text, st.none() | text, text),
        max_size=3,
    ),
    st.sampled_from(KINDS),
    text,
)
def test_anything_is_read_back_as_written(changes, kind, words):
    correction = Correction("00123456", "2026-07-10", kind, words, words, changes=tuple(changes))
    assert file_format.load_correction(file_format.dump_correction(correction), PATH) == correction
    record = Record(
        words, "2026-07-10", "urn:x", 2, (words,), (words,), plan=words, page="<p>a\n b</p>"
    )
    assert file_format.load_record(file_format.dump_record(record), PATH) == record
    assert yaml.safe_load(file_format.dump_record(record))["page"] == "<p>a\n b</p>\n"


@pytest.mark.parametrize("file", ["record", "correction"])
@cases(
    ("damage", "message"),
    {
        "newer": (lambda text: text.replace("\nformat: 3", "\nformat: 4"), "reads up to format 3"),
        "cut short": (lambda text: text[:-30], "damaged"),
        "empty": (lambda text: "", "damaged"),
        "zeros": (lambda text: "\0" * 40, "damaged"),
        "misspelt": (lambda text: text.replace("date:", "daet:"), "lacks 'date'"),
    },
)
def test_a_damaged_file_is_named_and_never_overwritten(series, file, damage, message):
    series.shows("{{ x }}")
    series.script("report(x=2)")
    series.correct()
    path = PATH if file == "record" else series.correction()
    series.write(path, damage(series.read(path)))
    for command in ([], ["check"], ["correct", "a", "--reason", "Again."]):
        error = series.fail(*command)
        assert path in error
        assert message in error


def test_a_missing_version_is_named(series):
    series.shows("{{ x }}")
    series.correct()
    (version,) = series.root.glob("content/a.record/*.before.yaml")
    version.unlink()
    assert f"{version.name}: error: the record needs this file" in series.fail()
