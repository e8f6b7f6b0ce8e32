"""`notes["a"].version(1)`, which quotes what one version showed."""

import pytest

from tests.series import cases, words

BODY = """
    It is {{ n }}, or {{ share | percent(1) }}, by {{ gap }}. {{ best }} leads {{ d["x y"] }}.

    {{ table(t, columns={"v": "Score"}) }}
"""
SCRIPT = """
    t = pd.DataFrame({{'v': [{0}, 2.5]}}, index=['llama', 'yak'])
    report(n=4500 + {0}, share=0.87149, gap=Estimate(5, 4, 6), best='Ox', d={{'x y': 3}}, t=t, hidden=9, version='x')
"""
OLD = 'notes["a"].version(1)'


@pytest.fixture
def updated(series):
    series.shows(BODY, SCRIPT.format(1))
    series.script(SCRIPT.format(2))
    series.correct("--kind", "update")
    return series


def test_each_kind_of_result_reads_as_it_was_shown(updated):
    quotes = {
        f"{OLD}.n": "4501",
        f"{OLD}.n | commas": "4,501",
        f"{OLD}.share": "87.1%",
        f"{OLD}.share | percent(0)": "87%",
        f"{OLD}.gap": "5 [4, 6]",
        f"{OLD}.gap.low": "4",
        f"{OLD}.best": "Ox",
        f'{OLD}.d["x y"]': "3",
        f'{OLD}.t["llama"].v': "1.0",
        "old.n": "4501",
        f'notes["a"].n - {OLD}.n': "1",
        'notes["a"].version(2).n': "4502",
        'notes["a"].version': "x",
    }
    body = " / ".join(f"{{{{ {expression} }}}}" for expression in quotes)
    claim = f'{{% claim notes["a"].n > {OLD}.n %}}up{{% endclaim %}}'
    updated.note(f"{{% set old = {OLD} %}}{body} / {claim}", slug="q")
    updated.build()
    assert updated.text("q").split(" / ") == [*quotes.values(), "up"]
    links = [link.get("href") for link in updated.body("q").iter("a")]
    assert links == ["../a/v1/"] * 10 + ["../a/v2/"]


@cases(
    ("expression", "message"),
    {
        "not shown": (f"{OLD}.hidden", "version 1 did not show 'hidden'"),
        "more digits": (f"{OLD}.share | percent(2)", "only as 87.1%"),
        "no such version": ('notes["a"].version(3).n', "'a' has no version 3"),
        "no number": ('notes["a"].version().n', "needs a version's number"),
    },
)
def test_what_a_version_did_not_show_is_an_error(updated, expression, message):
    updated.note(f"It was {{{{ {expression} }}}}.", slug="q")
    error = updated.fail()
    assert ("content/q.md:6" in error, message in error) == (True, True)


def test_updates_leave_the_quote_alone_and_a_correction_marks_it(updated, tmp_path):
    updated.note(f"It was {{{{ {OLD}.n }}}}, of {{{{ z }}}}.", "report(z=1)", slug="q")
    updated.build()
    updated.script(SCRIPT.format(3))
    updated.correct("--kind", "update")
    assert updated.body("q").find(".//a[@class='mark']") is None
    updated.script(SCRIPT.format(4))
    updated.correct()
    assert [words(node) for node in updated.body("q").iterfind(".//data[@data-changed]")] == [
        "4501"
    ]
    assert updated.body("q").find(".//a[@class='mark']").get("href") == "../a/v4/changes/"
    assert not (updated.root / "site/q/v2").exists()
    updated.unpack(tmp_path / "reader", "q").build("check")
