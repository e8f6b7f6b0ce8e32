"""Search, as readers use it."""

import pytest
from playwright.sync_api import expect

from tests.series import Series, cases

NOTES = {
    "Newer": "GPT-4o GPT-4o GPT-4o scored 0.72. Bias, bias, bias, in this position and that position.",
    "Older": "GPT-4 has a position bias on 72 of 1,814 in the café, 自己評価.",
}


@pytest.fixture(scope="module")
def searched(tmp_path_factory, host):
    series = Series(tmp_path_factory.mktemp("searched"))
    for title, text in NOTES.items():
        series.note(text, slug=title.lower(), title=title, front="numbers: typed")
    series.write("analysis/older/plan.md", "We foresee a lean.")
    series.build()
    series.correct(slug="older", reason="A duplicated shard.")
    return host(series) + "search/"


@cases(
    ("query", "titles"),
    {
        "name with a hyphen": ("GPT-4", ["Older", "Newer"]),
        "two words": ("position bias", ["Older", "Newer"]),
        "in curly quotes": ("“position bias”", ["Older", "Newer"]),
        "number": ("72", ["Older"]),
        "thousands without a comma": ("1814", ["Older"]),
        "thousands with a comma": ("1,814", ["Older"]),
        "case and accent": ("CAFE", ["Older"]),
        "ideographs": ("評価", ["Older"]),
        "start of a word in a plan": ("forese", ["Plan for: Older"]),
        "in a correction": ("shard", ["Correction: Older"]),
    },
)
def test_whole_words_and_phrases_come_first(visit, searched, query, titles):
    page = visit(searched)
    page.fill("input", query)
    expect(page.locator("#_found h2")).to_have_text(titles)


def test_a_search_shows_its_words_and_survives_back(visit, searched):
    page = visit(searched)
    page.fill("input", "1814")
    expect(page.locator("#_found mark")).to_have_text("1,814")
    page.click("#_found a")
    page.wait_for_url("**/older/")
    page.go_back()
    expect(page.locator("input")).to_have_value("1814")
    expect(page.locator("#_found h2")).to_have_text(["Older"])
