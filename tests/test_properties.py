"""Seeded properties of whole builds."""

import json
import shutil
import tempfile

import feedparser
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from onrecord.compose.page import Composer
from onrecord.read import frontmatter
from onrecord.support.faults import SeriesError
from tests.series import Series, words
from tests.test_record_properties import Author

AWKWARD = [
    *"*_`<>&|\\[](){}#$@\"'!~=-+: ",
    "{{ 7*7 }}",
    "{% if",
    "</script>",
    "]]>",
    "&amp;",
    "ꙮ0ꙮ",
    "\uf8f2",
    "é",
    "a",
    "1",
    "[^x]",
    "@tbl-1",
    "___",
    "\\1",
]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(AWKWARD), max_size=10).map("".join))
@example("a_b_c *x* <b> {{ 7*7 }} | &")
def test_any_text_result_reaches_every_output_as_that_text(text):
    text = " ".join(f"x{text}y".split())
    with tempfile.TemporaryDirectory() as folder:
        series = Series(folder)
        script = f"s = {text!r}; plt.plot([1]); report(s=s, t=pd.DataFrame({{s: [s]}}, index=[s]), chart=plt.gcf())"
        body = """
            ## {{ s }}

            {{ s }}[^n] [{{ s }}](#tbl-t)

            [^n]: {{ s }}

            {{ table(t, id="t", caption=s) }}

            {{ figure(chart, alt=s) }}
        """
        series.note(body, script, title='"{{ s }}"', front='summary: "{{ s }}"')
        series.build("--url", "https://example.org/")
        page, home = series.page(), series.page("")
        found = [
            words(page.find(f".//{path}"))
            for path in (
                "h1",
                "p[@class='summary']",
                "h2",
                "p/span",
                "small/span",
                "p/a/span",
                "thead/tr/th",
                "tbody/tr/th",
                "tbody/tr/td",
                "figcaption/span",
            )
        ]
        found += [words(home.find(".//h2")), page.find(".//title").text.removesuffix(" · Series")]
        found += [page.find(".//meta[@property='og:title']").get("content")]
        found += [page.find(".//{http://www.w3.org/2000/svg}svg").get("aria-label")]
        found += [json.loads(page.find(".//script[@type='application/ld+json']").text)["headline"]]
        found += [json.loads(series.read("site/a/results.json"))["values"]["s"]["value"]]
        found += [json.loads(series.read("site/search/index.json"))["pages"][1][1]]
        found += [
            feedparser.parse(series.read("site/feed.xml"), sanitize_html=False).entries[0].title
        ]
        assert found == [text] * len(found)
        series.script(script.replace("s = ", "s = 'z' + ", 1))
        series.correct()
        assert words(series.body().find(".//li/span")) == f"Was: {text}"
        assert words(series.page("a/v1").find(".//h1")) == text


PIECES = [
    *(
        "{{",
        "}}",
        "{%",
        "%}",
        "{#",
        "#}",
        " x ",
        " t ",
        " e ",
        " s ",
        " d ",
        " l ",
        " nope ",
        "|",
        ".",
        "[",
        "]",
        "(",
        ")",
        ",",
        "~",
        "-",
        '"',
        "0",
    ),
    *(
        "{{ x }}",
        "{{ t }}",
        "{{ table(t) }}",
        "{{ table(",
        "{{ figure(",
        "{{ quoted(",
        "{{ corrections() }}",
        "columns=",
        "rows=",
        " fixed",
        " words",
        " join",
        " sort",
        " max",
    ),
    *(
        "{% claim x %}",
        "{% endclaim %}",
        "{% if ",
        "{% endif %}",
        "{% for r in t %}",
        "{% endfor %}",
        "{% set y %}",
        "{% endset %}",
        "{% raw %}",
    ),
    *(
        "\n",
        "\n\n",
        "    ",
        "- ",
        "1. ",
        "> ",
        "## ",
        "```",
        "`",
        "$",
        "$$",
        "\\",
        "*",
        "_",
        "[^n]",
        "[^n]: ",
        "[@a]",
        "@tbl-1",
        "<div>",
        "</div>",
        "<!--",
        "<",
        "---",
        "|-|-|",
        "ꙮ",
        "\x02",
    ),
]
TABLE = {
    "type": "table",
    "columns": ["v"],
    "rows": [[1.5]],
    "index": [["r"]],
    "index_names": [None],
    "labelled": True,
}
RESULTS = json.dumps(
    {
        "x": 1,
        "s": "text",
        "l": [1, None],
        "t": TABLE,
        "d": {"type": "dict", "items": [["k", 2]]},
        "e": {"type": "estimate", "value": 1, "low": 0, "high": 2},
    }
)
NAMES = st.sampled_from(
    ["x", "s", "l", "t", "d", "e", "nope", "none", "3", '"v"', "[]", "t.r", "{'v': 1}"]
)
EXPRESSIONS = st.recursive(
    NAMES,
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                "({} + {})",
                "{}[{}]",
                "({} ~ {})",
                "({} or {})",
                "({} if {})",
                "({} | fixed({}))",
                "({} | join({}))",
                "[{}, {}]",
                "({} | first)",
                "({} | list)",
                "{}[:{}]",
                "table({}, columns={})",
                "table({}, rows={})",
                "table(t, caption={}, digits={})",
                "table(t, index={}, id={})",
                "literal({})",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=4,
)
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@settings(max_examples=1000)
@given(texts | EXPRESSIONS.map("{{{{ {} }}}}".format), st.just("A") | texts)
def test_no_note_gives_a_traceback_or_leaks_a_token(body, title):
    try:
        note, _ = frontmatter.parse(
            f"---\ntitle: '{title}'\ndate: 2026-07-10\n---\n{body}", "a", "a.md"
        )
    except SeriesError as error:
        assert error.faults[0].place.startswith("a.md:")
        return
    page = Composer(note, (), {}).compose("", RESULTS, {})
    assert all(fault.place.startswith("a.md:") and fault.fix for fault in page.faults)
    if not page.faults:
        html = page.body.html + page.title.html
        assert not set(html) & {"\uf8f0", "\uf8f1", "\x02"}
        assert "ꙮ" in body + title or "ꙮ" not in html


@pytest.mark.parametrize("seed", range(4))
def test_an_incremental_build_equals_a_fresh_one(series, tmp_path, seed):
    author = Author(series, seed)
    chance = author.random
    options = ["--url", "https://example.org/"]

    def other_note(title="Other", front=""):
        body = '![P](p.png) [@k] {{ y }} {{ notes["a"].t | length }}'
        series.note(
            body,
            "from analysis.shared import Y; report(y=Y)",
            "b",
            front,
            title,
            f"2026-07-{chance.randint(5, 15):02}",
        )

    def picture():
        series.write("content/p.png", chance.randbytes(4))

    def shared():
        series.write("analysis/shared.py", f"Y = {chance.randint(1, 9)}")

    def references():
        series.write(
            "content/references.bib", f"@book{{k, title={{T}}, year={chance.randint(2000, 2009)}}}"
        )

    edits = [picture, shared, references, other_note]
    for edit in edits:
        edit()
    edits += [
        author.edit,
        author.edit,
        lambda: other_note(
            title=chance.choice(["One", "Two"]),
            front=chance.choice(["", "summary: Hm", "author: B"]),
        ),
        lambda: series.note("Essay.", slug=f"e{chance.randint(0, 2)}"),
        lambda: series.write("templates/assets/custom.css", str(chance.random())),
        lambda: series.write(
            "templates/parts/references.html", chance.choice(["<p>A</p>", "<p>B</p>"])
        ),
        lambda: series.write("content/static/CNAME", str(chance.random())),
        lambda: series.write("analysis/a/plan.md", str(chance.random())),
        lambda: series.write("requirements.txt", chance.choice(["pytest", "ruff"])),
        lambda: series.call("correct", "b", "--reason", str(chance.random())),
        lambda: options.__setitem__(1, f"https://example.org/{chance.randint(0, 9)}/"),
        series.commit,
    ]
    series.commit()
    for step in range(10):
        for slug in ("a", "b"):
            if series.call(*options).status:
                series.call("correct", slug, "--reason", f"Changed at step {step}.", *options)
        series.build(*options)
        fresh = Series(tmp_path / f"fresh{step}")
        shutil.copytree(
            series.root,
            fresh.root,
            dirs_exist_ok=True,
            ignore=shutil.ignore_patterns(".onrecord", "site"),
        )
        fresh.build(*options)
        assert (fresh.site(), fresh.records()) == (series.site(), series.records())
        for edit in chance.sample(edits, 3):
            edit()
