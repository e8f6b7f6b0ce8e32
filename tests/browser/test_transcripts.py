"""A transcript, as readers see it."""

import pytest

from tests.series import Series


@pytest.fixture(scope="module")
def address(tmp_path_factory, host):
    series = Series(tmp_path_factory.mktemp("transcript"))
    series.shows("{{ transcript(t) }}", "report(t={'Ox': 'x' * 300, 'Yak': 'A line.\\n' * 60})")
    return host(series) + "a/"


@pytest.mark.parametrize(
    ("width", "is_side_by_side"), [(1200, True), (360, False)], ids=["wide", "phone"]
)
def test_it_is_side_by_side_or_stacked_and_never_too_wide(visit, address, width, is_side_by_side):
    page = visit(address, viewport={"width": width, "height": 800})
    first, second = (turn.bounding_box() for turn in page.locator(".turn").all())
    assert (first["y"] == second["y"]) == is_side_by_side
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_long_one_is_folded_until_asked_and_prints_whole(visit, address):
    page = visit(address, java_script_enabled=False)
    long = page.locator(".turn pre").last
    folded = long.bounding_box()["height"]
    page.emulate_media(media="print")
    assert long.bounding_box()["height"] > 2 * folded
    page.emulate_media(media="screen")
    page.get_by_text("All of it").click()
    assert long.bounding_box()["height"] > 2 * folded
