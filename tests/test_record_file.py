"""The record as stored data."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onrecord.record import store
from onrecord.record.model import KINDS, Change, Correction, Entry, Record
from tests.series import REPOSITORY

PATH = "content/a.record.yaml"
text = st.text(st.characters(exclude_categories=["Cs"]), max_size=12)


def test_a_series_with_a_format_1_record_opens_whole(series):
    """The fixture was written by the release that fixed format 1. Never regenerate it."""
    shutil.copytree(REPOSITORY / "tests/fixtures/format-1", series.root, dirs_exist_ok=True)
    stored = store.load(series.read(PATH), PATH)
    assert [each.kind for each in stored.corrections] == [
        "correction",
        "edit",
        "clarification",
        "update",
    ]
    series.build("check")
    series.build()
    assert store.load(series.read(PATH), PATH).corrections == stored.corrections
    assert "88.4% → 87.1%" in series.text()
    assert series.whole("gone").count("Retracted") >= 1


@given(
    st.lists(st.builds(Entry, text, text, text, text), unique=True, max_size=3),
    st.lists(
        st.builds(Change, text, text, st.none() | text, st.none() | text, text),
        unique=True,
        max_size=3,
    ),
    st.sampled_from(KINDS),
    text,
)
def test_any_record_is_read_back_as_written(entries, changes, kind, words):
    correction = Correction("00123456", "2026-07-10", kind, words, tuple(changes))
    record = Record(words, "2026-07-10", (correction,), tuple(sorted(entries)))
    written = store.dump(record)
    assert store.load(written, PATH) == record
    assert len(written.splitlines()) == 9 + len(entries) + len(changes)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace("format: 1", "format: 2"), "reads up to format 1"),
        (lambda text: text.replace("shown:\n", "shown:\n<<<<<<< HEAD\n"), "conflict marker"),
        (lambda text: text[: text.index("shown:") + 7], "damaged"),
        (lambda text: text[:-30], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "\0" * 40, "damaged"),
        (lambda text: text.replace("reason:", "raeson:"), "lacks 'reason'"),
        (
            lambda text: "".join(each for each in text.splitlines(True) if "kind" not in each),
            "lost the correction",
        ),
    ],
)
def test_a_damaged_record_is_named_and_never_overwritten(series, damage, message):
    series.shows("{{ x }}")
    series.script("report(x=2)")
    series.correct()
    series.write(PATH, damage(series.read(PATH)))
    for command in ([], ["check"], ["correct", "a", "--reason", "Again."]):
        error = series.fail(*command)
        assert PATH in error
        assert message in error
