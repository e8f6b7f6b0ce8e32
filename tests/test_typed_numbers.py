import pytest

from onrecord.compose.page import Composer
from onrecord.read import frontmatter
from tests.series import cases


def alarms(text):
    note, _ = frontmatter.parse(f"---\ntitle: A\ndate: 2026-07-10\n---\n{text}", "a", "a.md")
    page = Composer(note, (), {}).compose("", '{"n": 6}', {})
    return [fault for fault in page.faults if "a typed number" in fault.cause]


@cases(
    "text",
    {
        "names with digits": "GPT-4, llama-13b, HC3, gpt-3.5-turbo, vicuna-13b-v1.2 and x86_64",
        "names with versions": "Opus 4.8 beat Claude Opus 4.8 and Llama 2 70B, on Python 3.11 or 3.12.",
        "dates and times": "In 2023, on 2026-07-10 at 09:00, on 4 January 2027 and January 4, 2027, in the 1990s",
        "software versions": "C++11, ASN.1, Python >= 3.10, pip 24.2+, the 2.13 release, lines 8-10",
        "prices": "It cost $0, not $5 to $10, or 5 €.",
        "confidence levels": "A 95% interval, 95% confidence intervals, a 90% Wilson interval, the 5% level",
        "identifiers": "arXiv:2306.05685, 2306.05685, doi:10.1000/182, version 2, v1.2, 0.6.0, CC BY 4.0",
        "list and section numbers": "1. one\n2. two\n   10) ten\n\n## 3. Method",
        "links": "[a link](https://example.org/42) and https://example.org/7\n\n[ref]: other/12",
        "code and maths": "`x = 3` and $x^2 = 4$ and\n\n```\n12\n```",
        "references": "[@zheng2023, p. 4], @tbl-2, a note[^1], Table 2 and section 3",
        "number words": "One of the six, six models, one point of view, a 7B model in 3D",
        "Jinja": "{{ n | fixed(2) }} of the {{ 6 | words }} {% if n > 3 %}x{% endif %}",
        "HTML": '<td colspan="2">&#8212; {#part-2}',
    },
)
def test_these_pass(text):
    assert alarms(text) == []


@pytest.mark.parametrize(
    "text",
    [
        *("About 4.8 each", "Only 12 won", "Accuracy 0.88", "It was 88%", "The 12 models", "n=40"),
        *("GPT-4 88% of the time", "GPT-4 12 times", "Claude 12.7 points ahead", "an AUC 0.91"),
        *("−0.05", "+3.47", ".5 of it", "1,814 rows", "3x faster", "an 80-question set", "**12**"),
        *("_12_", "95% of them", "2000%", "p < 0.001", "| a | 12 |", "## 12.7 points of error"),
        *(
            "five of the six gaps",
            "Five of six",
            "five out of\nsix",
            "eight points",
            "eight percent",
        ),
        *("five of the {{ n | words }}", "[12 wins](a.md)", "It ends at\n12.5 or so", "１２ wins"),
        *("rose to 12.", "Nearly 90 did", "a 3rd place", "1e-5", "an end.12 more", "1234567 rows"),
    ],
)
def test_these_are_typed(text):
    assert len(alarms(text)) == 1


@cases(
    "source",
    {
        "prose": "It is 12.7 now.",
        "constant": "{{ 12.7 }}",
        "filtered": "{{ 12.7 | fixed(1) }}",
        "computed from constants": "{% set v = 12 + 0.7 %}{{ v }}",
        "joined": '{{ "at 12.7 of " ~ x }}',
        "format string": '{{ "%d at 12.7" | format(x) }}',
        "conditional": "{{ 12.7 if x else x }}",
        "default": "{{ absent | default(12.7) }}",
        "loop": "{% for v in [x, 12.7] %}{{ v }}{% endfor %}",
        "caption": '{{ table(t, caption="At 12.7") }}',
        "column name": '{{ table(t, columns={"v": "At 12.7"}) }}',
        "alt text": "![At 12.7](data:image/png;base64,AA)",
    },
)
def test_a_typed_number_stops_a_published_note_and_warns_a_draft(series, source):
    script = 'report(x=1, t=pd.DataFrame({"v": [1]}))'
    series.note(f"Fine.\n\n{source}", script)
    assert "content/a.md:8: error: a typed number" in series.fail()
    series.note(f"Fine.\n\n{source}", front="draft: true")
    assert "content/a.md:8: warning: a typed number" in series.build().err


def test_titles_and_summaries_are_checked(series):
    series.note("Fine.", title="88% agree", front="summary: By 12 points")
    error = series.fail()
    assert "content/a.md:2" in error
    assert "content/a.md:4" in error


def test_literals_exempt_a_place_a_note_or_the_series(series):
    series.series(front='literals: ["1 to 9"]')
    source = 'From 0 to\n100, or 1 to 9, in {{ literal("4000") }} tokens.'
    assert (
        series.shows(source, front='literals: ["0 to 100"]')
        == "From 0 to 100, or 1 to 9, in 4000 tokens."
    )
    series.note("From 0 to 1000.", front='literals: ["0 to 100"]')
    assert "a typed number" in series.fail()


def test_a_quoted_figure_is_marked_with_its_source(series):
    assert (
        series.shows('They found {{ quoted("+3.47", source="their study") }}.')
        == "They found +3.47."
    )
    assert series.body().find(".//span[@class='quoted']").get("title") == "Quoted from their study"
    series.note('{{ quoted("+3.47") }}')
    assert "source" in series.fail()


def test_settings_and_sizes_pass():
    text = "5-fold, 0-shot, temperature 0.7, a 1–10 scale, 1.3B, a 50/50 split, 80% power, mean 0, the 49ers, the '90s"
    assert alarms(text) == []


@cases(
    ("text", "written"),
    {
        "in maths": ("So $r = 0.42$.", "{{ r | fixed(2) }}"),
        "after a name": ("Then Claude 72 did.", "{{ d.score }}"),
        "like a year": ("On 2000 prompts.", "{{ n }}"),
        "never a result": ("On llama-72b, 72b, and a 95% interval, in Table 72.", None),
    },
)
def test_a_numeral_that_equals_a_result_is_an_error_anywhere(series, text, written):
    series.note(
        text, "report(r=0.4217, d={'score': 72}, n=2000, level=0.95)", front='literals: ["72b,"]'
    )
    assert f"Write {written}" in series.fail() if written else series.build()


def test_a_typed_table_is_one_error_and_the_hint_is_given_once(series):
    series.note("| a | b |\n|-|-|\n| 12 | 13 |\n| 14 | 15 |\n\nOnly 16 won, and 17 lost.")
    error = series.fail()
    assert ("Stopped by 3 errors" in error, error.count("quoted(")) == (True, 1)


@cases(
    "body",
    {
        "a quotation": "> It was 57.5% in {}.",
        "quotation marks": 'It said "I give it 57.5% in {}" at last.',
        "single marks": "It said 'I give it 57.5% in {}' at last.",
        "a percentile": "The {}th percentile.",
        "two percentiles": "The {}th and 97.5th percentiles.",
    },
)
def test_a_numeral_in_a_quotation_or_a_percentile_passes_unless_it_is_a_result(series, body):
    series.shows(body.format(2.5), "report(x=3.5)")
    series.note(body.format(3.5))
    assert "a typed number that is a result" in series.fail()


@cases(
    ("body", "message"),
    {
        "a callout": ("> [!NOTE]\n> It was 57.5%.", "a typed number"),
        "after the marks": ('It said "no", and it was 57.5%.', "a typed number"),
        "a cell, quoted": ('It said "it is 12.5".', "that is a result"),
    },
)
def test_what_is_not_quoted_or_is_a_cell_still_stops(series, body, message):
    series.note(body, "report(t=pd.DataFrame({'v': [12.5]}))")
    assert message in series.fail()


@pytest.mark.parametrize("tag", ["{{count}}", "{{count }}", "{{count|commas}}", "{{t.v}}"])
def test_a_result_in_maths_without_spaces_stops_and_tex_does_not(series, tag):
    series.shows(r"So $\frac{{a}}{2} = x^{{b}}$.", "report(count=37, t={'v': 1})")
    series.note(f"So\n$n={tag}$.")
    assert f"content/a.md:7: error: {tag} would be set as TeX" in series.fail()


def test_a_result_in_a_fenced_block_is_warned_of(series):
    series.note("```\n{{ other }}\n{{ t }}\n```", "report(t='x')")
    said = series.build().err
    assert ("content/a.md:8: warning: {{ t }}" in said, "other" in said) == (True, False)
