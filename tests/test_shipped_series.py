"""The series in this repository."""

import shutil

import pytest

from tests.series import REPOSITORY, Series


def test_the_committed_records_hold(shipped):
    assert "Every published number came out the same" in shipped.build("check").out


def test_the_mt_bench_page_shows_the_reference_figures_and_its_correction(shipped):
    assert [
        "gpt-4",
        "578",
        "0.8521",
        "0.7249",
        "+0.1272 [+0.0953, +0.1591]",
        "[+0.0893, +0.1650]",
    ] in shipped.rows("mt-bench")
    assert [
        "own side",
        "+0.0934",
        "[+0.0564, +0.1304]",
        "7.5 × 10⁻⁷",
        "[+0.0479, +0.1390]",
    ] in shipped.rows("mt-bench")
    assert "88% agreement, 13 points of error" in shipped.whole("")
    assert "Four → Three of the six gaps" in shipped.text("mt-bench")


def test_changing_the_data_changes_the_numbers_and_stops_the_build(shipped, tmp_path):
    series = Series(tmp_path)
    shutil.copytree(shipped.root, tmp_path, dirs_exist_ok=True)
    series.replace(
        "analysis/mt-bench/data/mt_bench_gpt4_pair.csv",
        "81,alpaca-13b,gpt-3.5-turbo,model_b",
        "81,alpaca-13b,gpt-3.5-turbo,model_a",
    )
    assert "953 → 951" in series.fail()


def test_the_plan_is_shown_before_the_ratings(shipped):
    if not (REPOSITORY / ".git").exists() or "true" in shipped.git(
        "rev-parse", "--is-shallow-repository"
    ):
        pytest.skip("needs the repository's whole history")
    assert "before the data that the script reads" in shipped.whole("self-preference")


def test_a_page_with_all_that_it_loads_is_light(shipped):
    site = shipped.site()
    assets = sum(len(data) for name, data in site.items() if name.startswith("assets/"))
    for slug in ("mt-bench", "self-preference"):
        assert len(site[f"{slug}/index.html"]) + assets < 400_000
