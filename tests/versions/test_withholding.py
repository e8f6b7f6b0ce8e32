"""`--withhold`: the text is gone from all that is published or stored, and the rest stays."""

import gzip
import io

import pandas as pd
import pytest

from tests.series import cases

WHO = "who = Path('who').read_text()\n"
KEPT = "The mean is {{ x }}."
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg"><text>{}</text></svg>'


@pytest.fixture(autouse=True)
def private(series):
    series.write("analysis/a/who", "Zebra")


def is_gone(series, text=b"zebra"):
    return text not in (series.published() + b"".join(series.records().values())).lower()


def withhold(series, *more, slug="a"):
    return series.correct("--withhold", *more, slug=slug, reason="Private.")


@cases(
    "part",
    {
        "a value": "Ask {{ who }} first.",
        "typed": "Ask Zebra first.",
        "typed, first in its sentence": "Zebra said so.",
        "a heading": "## About {{ who }}",
        "a link": "See [this](https://example.org/zebra).",
        "a footnote": "So.[^n]\n\n[^n]: By {{ who }}.",
        "a formula": "So $\\text{ {{ who }} } = 1$.",
        "code": "```python\nname = 'Zebra'\n```",
        "a row": "{{ table(rows) }}",
        "a column": "{{ table(columns) }}",
        "a long table": "{{ table(long) }}",
        "a figure": "{{ figure(c, alt='Bars') }}",
        "a description": "![A photograph of {{ who }}](p.svg)",
        "a picture": "![Plan](z.svg)",
    },
)
def test_it_leaves_every_version_and_the_rest_of_the_history_stays(series, part):
    script = WHO + (
        "plt.bar([who, 'Yak'], [{0}, 3]); frame = pd.DataFrame({{'v': [{0}, 3]}}, index=[who, 'Yak'])\n"
        "long = pd.DataFrame({{'v': range(6000)}}, index=[who, *(f'r{{n}}' for n in range(5999))])\n"
        "report(x={0}, who=who, rows=frame, columns=frame.T, long=long, c=plt.gcf())"
    )
    series.write("content/p.svg", PICTURE.format("Plain"))
    series.write("content/z.svg", PICTURE.format("Zebra"))
    series.shows(f"{KEPT}\n\n{part}", script.format(11))
    series.script(script.format(22))
    series.correct(reason="First.")
    series.commit()
    series.note(KEPT)
    # All the labels of a table or a figure leave with it, and the script still has the others.
    said = withhold(series, *["--text", "Zebra"] * part.startswith("{{")).out
    assert is_gone(series)
    assert ("a, version 1: " in said, "git's history still has it" in said) == (True, True)
    assert "Something that should not have been public was removed" in series.text()
    assert "Was: The mean is 11. Now: The mean is 22." in series.whole("corrections")
    assert series.text("a/v1").startswith("The mean is 11.")
    assert "git checkout" not in series.whole("a/v1")
    series.build("check")


def test_only_the_sentence_and_the_row_that_hold_it_go(series):
    script = WHO + "report(x=5, who=who, t={{{}'Yak': 3}})"
    series.shows(
        "It is {{ x }}. Ask {{ who }}. So be it.\n\n{{ table(t) }}", script.format("who: 7, ")
    )
    series.note("It is {{ x }}. So be it.\n\n{{ table(t) }}", script.format(""))
    withhold(series)
    assert series.text("a/v1").startswith("It is 5. Withheld. So be it.")
    assert series.rows("a/v1")[1:] == [["Withheld.", "Withheld."], ["Yak", "3"]]


def test_it_leaves_titles_reasons_and_notes_that_once_quoted_it(series):
    series.note("Body {{ x }}.", WHO + "report(who=who, x=1)", title='"On {{ who }}"')
    series.note('Also {{ notes["a"].who }}, at {{ notes["a"].x }}.', slug="q")
    series.build()
    series.note('Only {{ notes["a"].x }}.', slug="q")
    series.correct("--kind", "edit", slug="q", reason="Cut Zebra out.")
    (series.root / "content/a.md").unlink()
    series.note("Nothing now.", slug="q")
    series.call("correct", "q", "--reason", "Its source is gone.")
    withhold(series, "--kind", "retraction", "--text", "Zebra")
    assert is_gone(series)
    assert "Retracted: On [withheld]" in series.whole("")
    assert series.text("q/v2") == "Only 1."
    series.build("check")


def test_what_an_earlier_correction_took_off_the_page_can_be_withheld_afterwards(series):
    series.shows(KEPT + " Ask {{ who }}.", WHO + "report(x=5, who=who)")
    series.note(KEPT)
    series.correct()
    withhold(series)
    assert is_gone(series)


def test_a_short_number_goes_by_its_name_and_is_said_not_to_have_been_searched_for(series):
    series.shows(KEPT + " Her age is {{ age }}.", "report(x=41, age=41)")
    series.note(KEPT)
    assert "too short to search for in other files: 41" in withhold(series).out
    assert series.text("a/v1") == "The mean is 41. Withheld."


def as_file(write):
    write(pd.DataFrame({"who": ["Zebra"] * 50}), out := io.BytesIO())
    return out.getvalue()


@cases(
    ("path", "content"),
    {
        "the script": ("analysis/a/run.py", "from onrecord import report\nreport(x=5)  # Zebra"),
        "the plan": ("analysis/a/plan.md", "Ask Zebra."),
        "another note": ("content/b.md", "---\ntitle: B\ndate: 2026-07-10\n---\nZebra was there."),
        "a static file": ("content/static/list.html", "<p>Ze<b>bra</b>"),
        "a file's name": ("content/static/Zebra.txt", ""),
        "listed data": ("analysis/a/d", "who\nZebra\n"),
        "UTF-16": ("analysis/a/d", "who\nZebra\n".encode("utf-16")),
        "JSON": ("analysis/a/d", '["\\u005aebra"]'),
        "gzip": ("analysis/a/d", gzip.compress(b"who\nZebra\n" * 50, mtime=0)),
        "a workbook": ("analysis/a/d", lambda frame, out: frame.to_excel(out)),
        "parquet": ("analysis/a/d", lambda frame, out: frame.to_parquet(out, compression="gzip")),
    },
)
def test_it_stops_at_a_file_that_the_author_must_edit(series, path, content):
    front = "data: [{path: d, credit: Simulated, license: CC0}]"
    series.write("analysis/a/d", "")
    series.shows(KEPT + " Ask {{ who }}.", WHO + "report(x=5, who=who)", front=front)
    series.note(KEPT, front=front)
    series.write(path, as_file(content) if callable(content) else content)
    error = series.fail("correct", "a", "--withhold", "--reason", "Private.")
    assert (f"\n{path}" in f"\n{error}", "“Zebra”, so nothing was withheld" in error) == (
        True,
        True,
    )


@cases(
    ("body", "reason", "message"),
    {
        "still on the page": ("Only {{ other }}.", "Private.", "still shows it"),
        "in the reason": ("None.", "Zebra asked.", "the reason holds"),
        "nothing left": ("Ask {{ who }}. Only {{ other }}.", "Private.", "nothing has left"),
    },
)
def test_it_claims_nothing_that_is_not_so(series, body, reason, message):
    series.shows("Ask {{ who }}. Only {{ other }}.", WHO + "report(who=who, other=who)")
    series.note(body)
    assert message in series.fail("correct", "a", "--withhold", "--reason", reason)
