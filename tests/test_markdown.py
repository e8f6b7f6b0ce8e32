"""Markdown, and where it meets Jinja."""

import re
from xml.etree.ElementTree import tostring

import pytest

from onrecord.compose.markdown.markup import ORIGIN, Markup, as_lines
from onrecord.compose.stash import Place, Stash
from tests.series import words

SCRIPT = 'report(a=5, b=7, t=pd.DataFrame({"v": [1]}), names=["x", "y"])'
BIB = """
@article{zheng, author={Zheng, Lianmin and Chiang, Wei-Lin and Sheng, Ying}, title={Judging {LLM}s},
  year=2023, journal={J}, doi={10.1/x}, file={/home/private/paper.pdf}}
@book{muller, author={M{\\"u}ller, A.}, title={Uncited}, year={1999}}
"""


def shape(series, source):
    series.shows(source, SCRIPT)
    html = "".join(tostring(child, encoding="unicode") for child in series.body())
    return re.sub(r"\s*(<[^ >]+)[^>]*>\s*", r"\1>", html)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        pytest.param("`{{ x }}` and ``{% if `a` %}``", "{{ x }} and {% if `a` %}", id="code-span"),
        pytest.param("```python\n{{ x }} # 12\n```", "{{ x }} # 12", id="backtick-fence"),
        pytest.param("~~~\n{# a\n~~~\n\n{{ a }}", "{# a 5", id="tilde-fence"),
        pytest.param(
            "Code:\n\n    {{ x }} 12\n\n{{ a }}", "Code: {{ x }} 12 5", id="indented-code"
        ),
        pytest.param("- item\n\n    more {{ a }}", "item more 5", id="item-paragraph"),
        pytest.param("- item\n  ```\n  {{ x }}\n  ```", "item {{ x }}", id="item-fence"),
        pytest.param("It cost $0, not $5 to $10.", "It cost $0, not $5 to $10.", id="prices"),
        pytest.param("${{ a }}-${{ b }}, or \\$x\\$", "$5-$7, or $x$", id="computed-prices"),
        pytest.param("a <!-- {{ secret }} 12\n--> b {# 13 #} c", "a b c", id="comments"),
        pytest.param("{% raw %}{{ x }}{% endraw %} {{ a }}", "{{ x }} 5", id="raw"),
        pytest.param('"{{ a }}" and _{{ b }}_', "“5” and 7", id="quoted-value"),
        pytest.param("{% claim a < b %}less{% endclaim %}\nthan", "less than", id="claim"),
        pytest.param("- item\n\n      {{ x }} 12\n\n{{ a }}", "item {{ x }} 12 5", id="item-code"),
        pytest.param("> quote\n>\n>     {{ x }}", "quote {{ x }}", id="quote-code"),
        pytest.param("<div>\n    {{ a }}\n</div>", "5", id="indented-html"),
        pytest.param(
            "Text\n```python copy\n{{ x }}\n`````\n{{ a }}",
            "Text {{ x }} 5",
            id="longer-closing-fence",
        ),
        pytest.param(
            "| a {win, tie} |\n|---|\n| {k=v} |\n\n## Of {win, tie}",
            "a {win, tie} {k=v} CSV Of {win, tie}",
            id="words-in-braces",
        ),
        pytest.param("## In C#\n\n## _private", "In C# _private", id="heading-signs"),
        pytest.param("Some \\% and \\@zheng", "Some % and @zheng", id="escapes"),
        pytest.param('<code>say "hi" --all</code> "so"', 'say "hi" --all “so”', id="code-tag"),
        pytest.param(
            'It {% claim a %}"is"{% endclaim %} <model_name>',
            "It “is” <model_name>",
            id="claim-quotes",
        ),
        pytest.param("$$\nx\n+ y\n$$", "x+y", id="maths-with-plus"),
        pytest.param(
            "| $|x|$ | `a \\| b` |\n|---|---|",
            "|x|a | b CSV".replace("|x|", "|x| "),
            id="pipes-in-cell",
        ),
        pytest.param(
            "By [@Some].\n\n[@some]: https://example.org/", "By @Some.", id="defined-handle"
        ),
        pytest.param("`a\n--b` c", "a --b c", id="wrapped-code"),
        pytest.param(
            "Write to me@example.org or @someone.",
            "Write to me@example.org or @someone.",
            id="at-signs",
        ),
    ],
)
def test_reads_as(series, source, text):
    assert series.shows(source, SCRIPT) == text


@pytest.mark.parametrize(
    ("source", "html"),
    [
        pytest.param(
            "- a\n  - b\n    - c\n- d",
            "<ul><li>a<ul><li>b<ul><li>c</li></ul></li></ul></li><li>d</li></ul>",
            id="nest-by-two",
        ),
        pytest.param(
            "- a\n    - b\n- c",
            "<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>",
            id="nest-by-four",
        ),
        pytest.param(
            "1. a\n   - b\n2. c",
            "<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>",
            id="bullets-in-numbers",
        ),
        pytest.param(
            "Text:\n- a\n- b", "<p>Text:</p><ul><li>a</li><li>b</li></ul>", id="list-after-text"
        ),
        pytest.param(
            "> Text:\n> 1. a",
            "<blockquote><p>Text:</p><ol><li>a</li></ol></blockquote>",
            id="list-in-quote",
        ),
        pytest.param(
            "- a\n\n  b\n- c",
            "<ul><li><p>a</p><p>b</p></li><li><p>c</p></li></ul>",
            id="two-paragraph-item",
        ),
        pytest.param(
            "- a\n- b\n\n- c",
            "<ul><li><p>a</p></li><li><p>b</p></li><li><p>c</p></li></ul>",
            id="gap-between-items",
        ),
        pytest.param(
            "> a\n\n> b",
            "<blockquote><p>a</p></blockquote><blockquote><p>b</p></blockquote>",
            id="two-quotes",
        ),
        pytest.param("a\\\nb", "<p>a<br>b</p>", id="backslash-break"),
        pytest.param(
            "- [ ] a\n- [x] b", "<ul><li><input>a</li><li><input>b</li></ul>", id="task-list"
        ),
        pytest.param(
            "See www.example.org.", "<p>See<a>www.example.org</a>.</p>", id="bare-address"
        ),
        pytest.param(
            "- a\n\n<!-- apart -->\n\n- b",
            "<ul><li>a</li></ul><ul><li>b</li></ul>",
            id="comment-splits-list",
        ),
        pytest.param(
            "[[a]] [b] [a]\n\n[a]: #_main", "<p>[<a>a</a>] [b]<a>a</a></p>", id="link-labels"
        ),
        pytest.param(
            "<details>\n<summary>S</summary>\n\n*a*\n\n</details>",
            "<details><summary>S</summary><p><em>a</em></p></details>",
            id="details",
        ),
        pytest.param(
            "- a\n  <details>\n\n  b\n\n  </details>\n- c",
            "<ul><li><p>a</p><details><p>b</p></details></li><li><p>c</p></li></ul>",
            id="details-in-item",
        ),
        pytest.param(
            "{% for n in names %}\n{{ loop.index }}. {{ n }}\n{% endfor %}",
            "<ol><li><data><span>x</span></li><li><data><span>y</span></li></ol>",
            id="numbered-loop",
        ),
        pytest.param("It was in\n1999. Then", "<p>It was in\n1999. Then</p>", id="wrapped-year"),
        pytest.param(
            "{% for n in names %}\n- {{ n }}\n{% endfor %}",
            "<ul><li><span>x</span></li><li><span>y</span></li></ul>",
            id="bulleted-loop",
        ),
        pytest.param(
            "{% for draw in names %}\n- {{ draw }}\n{% endfor %}",
            "<ul><li><span>x</span></li><li><span>y</span></li></ul>",
            id="raw-in-a-name",
        ),
        pytest.param(
            "- a\n{# a drawback #}\n- b", "<ul><li>a</li><li>b</li></ul>", id="raw-in-a-comment"
        ),
        pytest.param("{% raw %}\n{{ x }}\n{% endraw %}\n", "<p>{{ x }}</p>", id="raw-block"),
        pytest.param(
            "{% claim a %}\n- x\n- y\n{% endclaim %}",
            "<ul><li><span>x</span></li><li><span>y</span></li></ul>",
            id="claimed-list",
        ),
        pytest.param(
            "{% claim a %}_so_{% endclaim %}",
            "<p><span><em>so</em></span></p>",
            id="claimed-emphasis",
        ),
    ],
)
def test_blocks_are_as_on_github(series, source, html):
    assert shape(series, source) == html


@pytest.mark.parametrize(
    ("source", "path"),
    [
        pytest.param("- item\n\n  {{ table(t) }}\n- next", "ul/li/figure", id="in-item"),
        pytest.param("- {{ table(t) }}", "ul/li/figure", id="as-item"),
        pytest.param("> quote\n>\n> {{ table(t) }}", "blockquote/figure", id="in-quote"),
        pytest.param("Before\n{{ table(t) }}\nafter", "figure", id="in-paragraph"),
        pytest.param(
            "Before\n| h | i |\n|---|---|\n| {{ a }} | x |", "div/div/table", id="typed-after-text"
        ),
    ],
)
def test_a_table_stays_where_it_is_put(series, source, path):
    series.shows(source, SCRIPT)
    assert series.body().find(path) is not None


def test_headings_get_ids_that_a_number_cannot_change(series):
    series.shows(
        "## Method {#how}\n\n## Of {{ a }} kinds\n\n## {{ names[0] }}\n\n## Of kinds", SCRIPT
    )
    assert [heading.get("id") for heading in series.body().iter("h2")] == [
        "how",
        "of-kinds",
        "x",
        "of-kinds-1",
    ]
    assert words(series.body().find("nav")) == "Contents Method Of 5 kinds x Of kinds"


def test_maths_is_left_alone_and_becomes_mathml(series):
    series.shows("$\\frac{{z}}{b}$, $a_1 * b_1 * c$\n\n$$\n\\text{<b>} 2 < x\n$$", SCRIPT)
    html = series.read("site/a/index.html")
    assert "<mfrac>" in html
    assert "<em>" not in html
    assert "<mtext>&lt;b&gt;</mtext>" in html
    assert html.count("<math") == 3


@pytest.mark.parametrize(
    ("source", "message"),
    [
        pytest.param("$\\alpah$", "Unknown command", id="tex-command"),
        pytest.param("$\\frac{a$", "never closes", id="tex-brace"),
        pytest.param("Word.[^x]", "has no text", id="footnote-without-text"),
        pytest.param("[^x]: Unused.", "never called", id="uncalled-footnote"),
        pytest.param("```\ncode", "never closed", id="open-fence"),
        pytest.param("[@zhen]", "Did you mean 'zheng'?", id="citation-key"),
        pytest.param("<p id=x>A</p><p id=x>B</p>", "the id 'x' is taken", id="repeated-id"),
        pytest.param("{% claim a %}so\n\nMore.", "has no {% endclaim %}", id="open-claim"),
        pytest.param(
            "{% if a %}\n{% for b in a %}{% endfor %}\n\nMore.", "has no {% endif %}", id="open-if"
        ),
        pytest.param("<!-- never\n\nMore.", "never closed", id="open-comment"),
        pytest.param(
            "<video poster=gone.png></video>", "no file or page gone.png", id="missing-poster"
        ),
        pytest.param(
            '<img alt="" srcset="gone.png 2x">', "no file or page gone.png", id="missing-srcset"
        ),
        pytest.param("<img alt=x src=gone.png>", "no file or page gone.png", id="missing-src"),
        pytest.param(
            "<div>\n    It is 12.7.\n</div>".replace("\n", "", 1),
            "a typed number",
            id="number-in-html",
        ),
        pytest.param(
            '{{ "    " }}{{ a }}',
            "Markdown reads this as code, but Jinja has filled it in",
            id="computed-indent",
        ),
        pytest.param(
            '{{ "`" }} `{{ a }}`', "Jinja left this alone as code", id="computed-backtick"
        ),
    ],
)
def test_a_mistake_is_named(series, source, message):
    series.write("content/references.bib", BIB)
    series.note(f"Fine.\n\n{source}", SCRIPT)
    error = series.fail()
    assert "content/a.md:8" in error
    assert message in error


def test_each_note_keeps_its_own_footnotes_in_the_margin(series):
    series.note("One.[^x]\n\n[^x]: About {{ a }}.", SCRIPT)
    series.note("## Two[^x]\n\n[^x]: Another.", slug="b")
    series.build()
    assert words(series.body().find("p/small")) == "1 About 5."
    assert words(series.body("b").find(".//li")).startswith("Another.")


def test_citations_lead_to_a_reference_list(series):
    series.write("content/references.bib", BIB)
    assert series.shows("As found [see @zheng, p. 3]: @zheng agree.") == (
        "As found (see Zheng et al., 2023, p. 3): Zheng et al. (2023) agree."
    )
    entry = series.page().find(".//li[@id='ref-zheng']")
    assert words(entry) == "Lianmin Zheng, Wei-Lin Chiang and Ying Sheng (2023). Judging LLMs. J."
    assert entry.find("a").get("href") == "https://doi.org/10.1/x"
    assert b"Uncited" not in series.published()
    assert b"/home/private" not in series.published()


def test_code_is_highlighted(series):
    series.shows("```python\nimport this\n```")
    assert series.body().find(".//span[@class='kn']").text == "import"
    assert "".join(series.body().find(".//code").itertext()) == "import this\n"


def test_footnotes_are_numbered_as_they_are_called(series):
    series.shows("A[^z]\n\n- B[^y]\n\nC[^x] D[^z]\n\n[^x]: X.\n[^y]: Y.\n[^z]: Z.")
    assert [words(call) for call in series.body().iter("sup")] == ["1", "2", "3", "1"]
    assert [words(note) for note in series.body().iter("small")] == ["1 Z.", "2 Y.", "3 X."]


def test_every_attribute_that_holds_an_address_is_followed(series):
    for name in "abcd":
        series.write(f"content/{name}.png", name)
    series.shows(
        '<video poster=a.png></video>\n\n<img alt=x src=b.png srcset="c.png 1x, d.png 2x">'
    )
    assert {f"{name}.png" for name in "abcd"} <= set(series.site())
    assert series.body().find(".//img").get("srcset") == "../c.png 1x, ../d.png 2x"


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param("[@nobody]", id="citation"),
        pytest.param("12.7", id="number"),
        pytest.param("[x](gone.md)", id="link"),
        pytest.param("$\\alpah$", id="maths"),
        pytest.param("@tbl-none", id="reference"),
        pytest.param("[^none]", id="footnote"),
    ],
)
@pytest.mark.parametrize(
    "around",
    [
        pytest.param("`FAULT` is\ncode, but\nFAULT is not.", id="after-code"),
        pytest.param("{% for n in names %}\n- {{ n }}\n  FAULT\n{% endfor %}", id="in-loop"),
        pytest.param("{% claim a > 0\n  and b > 0\n%}so FAULT{% endclaim %}", id="in-claim"),
        pytest.param("| a |\n|---|\n| FAULT |", id="in-table"),
        pytest.param("> [!NOTE] `a\n> b` *c\n> FAULT*", id="in-callout"),
        pytest.param("<!-- FAULT\n\n--> FAULT", id="after-comment"),
    ],
)
def test_a_fault_has_its_own_line_and_not_that_of_the_same_words(series, around, fault):
    series.note(around.replace("FAULT", fault), SCRIPT)
    assert re.findall(r"content/a.md:(\d+)", series.fail()) == ["8"]


def test_a_link_defined_in_one_note_is_not_known_in_the_next(series):
    series.note("See [this].\n\n[this]: https://example.org/")
    series.note("See [this].", slug="b")
    series.build()
    assert series.body().find("p/a").get("href") == "https://example.org/"
    assert words(series.body("b")) == "See [this]."


def render(source):
    html = Markup(Stash("a.md")).render_body(as_lines(source, Place(1)))
    return re.sub(rf' {ORIGIN}="[^"]*"|\n', "", html)


@pytest.mark.parametrize(
    ("source", "html"),
    [
        pytest.param("## A {#x .y .z}", '<h2 class="y z" id="x">A</h2>', id="heading"),
        pytest.param("## *A* b ## {: #x }", '<h2 id="x"><em>A</em> b</h2>', id="closed-heading"),
        pytest.param("A\n{.x lang=fr}", '<p class="x" lang="fr">A</p>', id="paragraph"),
        pytest.param("A {.x}", "<p>A {.x}</p>", id="not-on-its-own-line"),
        pytest.param("## A {.5}", "<h2>A {.5}</h2>", id="number"),
        pytest.param('*a*{title="b, c"} d', '<p><em title="b, c">a</em> d</p>', id="quoted"),
        pytest.param("*a*{title=b=c}", '<p><em title="b=c">a</em></p>', id="equals-in-value"),
        pytest.param("*a*{b, c}", "<p><em>a</em>{b, c}</p>", id="words"),
        pytest.param("*a*{" + "b=" * 99, "<p><em>a</em>{" + "b=" * 99 + "</p>", id="never-closed"),
    ],
)
def test_attributes_in_braces(source, html):
    assert render(source) == html


@pytest.mark.parametrize(
    ("source", "html"),
    [
        pytest.param("```\na\tb\n  \nc\n```", "<code>a\tb  c</code>", id="whitespace-in-code"),
        pytest.param("![a][x]\n\n[x]: y", '<img alt="a" src="y">', id="image-by-label"),
        pytest.param("![a] [x]\n\n[x]: y", '![a] <a href="y">x</a>', id="label-after-space"),
        pytest.param("A\n     | b |\n|---|", "<th>b</th>", id="indented-table"),
        pytest.param("<https://x.org/it's--so>", ">https://x.org/it's--so</a>", id="autolink"),
    ],
)
def test_python_markdown_is_held_to_githubs_rules(source, html):
    assert html in render(source)


def test_a_table_whose_dashes_do_not_fit_is_a_fault(series):
    series.note("Fine.\n| a | b |\n|---|\n\nMore.")
    error = series.fail()
    assert "content/a.md:8" in error
    assert "another number of columns" in error
