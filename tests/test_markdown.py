"""Markdown, and where it meets Jinja."""

import re
from xml.etree.ElementTree import tostring

import pytest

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
        ("`{{ x }}` and ``{% if `a` %}``", "{{ x }} and {% if `a` %}"),
        ("```python\n{{ x }} # 12\n```", "{{ x }} # 12"),
        ("~~~\n{# a\n~~~\n\n{{ a }}", "{# a 5"),
        ("Code:\n\n    {{ x }} 12\n\n{{ a }}", "Code: {{ x }} 12 5"),
        ("- item\n\n    more {{ a }}", "item more 5"),
        ("- item\n  ```\n  {{ x }}\n  ```", "item {{ x }}"),
        ("It cost $0, not $5 to $10.", "It cost $0, not $5 to $10."),
        ("${{ a }}-${{ b }}, or \\$x\\$", "$5-$7, or $x$"),
        ("a <!-- {{ secret }} 12\n--> b {# 13 #} c", "a b c"),
        ("{% raw %}{{ x }}{% endraw %} {{ a }}", "{{ x }} 5"),
        ('"{{ a }}" and _{{ b }}_', "“5” and 7"),
        ("{% claim a < b %}less{% endclaim %}\nthan", "less than"),
        ("- item\n\n      {{ x }} 12\n\n{{ a }}", "item {{ x }} 12 5"),
        ("> quote\n>\n>     {{ x }}", "quote {{ x }}"),
        ("<div>\n    {{ a }}\n</div>", "5"),
        ("Text\n```python copy\n{{ x }}\n`````\n{{ a }}", "Text {{ x }} 5"),
        (
            "| a {win, tie} |\n|---|\n| {k=v} |\n\n## Of {win, tie}",
            "a {win, tie} {k=v} CSV Of {win, tie}",
        ),
        ("## In C#\n\n## _private", "In C# _private"),
        ("Some \\% and \\@zheng", "Some % and @zheng"),
        ('<code>say "hi" --all</code> "so"', 'say "hi" --all “so”'),
        ('It {% claim a %}"is"{% endclaim %} <model_name>', "It “is” <model_name>"),
        ("$$\nx\n+ y\n$$", "x+y"),
        ("| $|x|$ | `a \\| b` |\n|---|---|", "|x|a | b CSV".replace("|x|", "|x| ")),
        ("By [@Some].\n\n[@some]: https://example.org/", "By @Some."),
        ("`a\n--b` c", "a --b c"),
        ("Write to me@example.org or @someone.", "Write to me@example.org or @someone."),
    ],
)
def test_reads_as(series, source, text):
    assert series.shows(source, SCRIPT) == text


@pytest.mark.parametrize(
    ("source", "html"),
    [
        (
            "- a\n  - b\n    - c\n- d",
            "<ul><li>a<ul><li>b<ul><li>c</li></ul></li></ul></li><li>d</li></ul>",
        ),
        ("- a\n    - b\n- c", "<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>"),
        ("1. a\n   - b\n2. c", "<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>"),
        ("Text:\n- a\n- b", "<p>Text:</p><ul><li>a</li><li>b</li></ul>"),
        ("> Text:\n> 1. a", "<blockquote><p>Text:</p><ol><li>a</li></ol></blockquote>"),
        ("- a\n\n  b\n- c", "<ul><li><p>a</p><p>b</p></li><li><p>c</p></li></ul>"),
        ("- a\n- b\n\n- c", "<ul><li><p>a</p></li><li><p>b</p></li><li><p>c</p></li></ul>"),
        ("> a\n\n> b", "<blockquote><p>a</p></blockquote><blockquote><p>b</p></blockquote>"),
        ("a\\\nb", "<p>a<br>b</p>"),
        ("- [ ] a\n- [x] b", "<ul><li><input>a</li><li><input>b</li></ul>"),
        ("See www.example.org.", "<p>See<a>www.example.org</a>.</p>"),
        ("- a\n\n<!-- apart -->\n\n- b", "<ul><li>a</li></ul><ul><li>b</li></ul>"),
        ("[[a]] [b] [a]\n\n[a]: #_main", "<p>[<a>a</a>] [b]<a>a</a></p>"),
        (
            "<details>\n<summary>S</summary>\n\n*a*\n\n</details>",
            "<details><summary>S</summary><p><em>a</em></p></details>",
        ),
        (
            "- a\n  <details>\n\n  b\n\n  </details>\n- c",
            "<ul><li><p>a</p><details><p>b</p></details></li><li><p>c</p></li></ul>",
        ),
        (
            "{% for n in names %}\n{{ loop.index }}. {{ n }}\n{% endfor %}",
            "<ol><li><data><span>x</span></li><li><data><span>y</span></li></ol>",
        ),
        ("It was in\n1999. Then", "<p>It was in\n1999. Then</p>"),
        (
            "{% for n in names %}\n- {{ n }}\n{% endfor %}",
            "<ul><li><span>x</span></li><li><span>y</span></li></ul>",
        ),
        (
            "{% for draw in names %}\n- {{ draw }}\n{% endfor %}",
            "<ul><li><span>x</span></li><li><span>y</span></li></ul>",
        ),
        ("- a\n{# a drawback #}\n- b", "<ul><li>a</li><li>b</li></ul>"),
        ("{% raw %}\n{{ x }}\n{% endraw %}\n", "<p>{{ x }}</p>"),
        (
            "{% claim a %}\n- x\n- y\n{% endclaim %}",
            "<ul><li><span>x</span></li><li><span>y</span></li></ul>",
        ),
        ("{% claim a %}_so_{% endclaim %}", "<p><span><em>so</em></span></p>"),
    ],
)
def test_blocks_are_as_on_github(series, source, html):
    assert shape(series, source) == html


@pytest.mark.parametrize(
    ("source", "path"),
    [
        ("- item\n\n  {{ table(t) }}\n- next", "ul/li/figure"),
        ("- {{ table(t) }}", "ul/li/figure"),
        ("> quote\n>\n> {{ table(t) }}", "blockquote/figure"),
        ("Before\n{{ table(t) }}\nafter", "figure"),
        ("Before\n| h | i |\n|---|---|\n| {{ a }} | x |", "div/div/table"),
    ],
)
def test_a_table_stays_where_it_is_put(series, source, path):
    series.shows(source, SCRIPT)
    assert series.body().find(path) is not None


def test_headings_get_ids_that_a_number_cannot_change(series):
    series.shows(
        "## Method {#how}\n\n## Of {{ a }} kinds\n\n## {{ names[0] }}\n\n## Of kinds", SCRIPT
    )
    assert [each.get("id") for each in series.body().iter("h2")] == [
        "how",
        "of-kinds",
        "x",
        "of-kinds-1",
    ]
    assert words(series.body().find("nav")) == "Contents Method Of 5 kinds x Of kinds"


def test_maths_is_left_alone_and_becomes_mathml(series):
    series.shows("$\\frac{{a}}{b}$, $a_1 * b_1 * c$\n\n$$\n\\text{<b>} 2 < x\n$$", SCRIPT)
    html = series.read("site/a/index.html")
    assert "<mfrac>" in html
    assert "<em>" not in html
    assert "<mtext>&lt;b&gt;</mtext>" in html
    assert html.count("<math") == 3


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("$\\alpah$", "Unknown command"),
        ("$\\frac{a$", "never closes"),
        ("Word.[^x]", "has no text"),
        ("[^x]: Unused.", "never called"),
        ("```\ncode", "never closed"),
        ("[@zhen]", "Did you mean 'zheng'?"),
        ("<p id=x>A</p><p id=x>B</p>", "the id 'x' is taken"),
        ("{% claim a %}so\n\nMore.", "has no {% endclaim %}"),
        ("{% if a %}\n{% for b in a %}{% endfor %}\n\nMore.", "has no {% endif %}"),
        ("<!-- never\n\nMore.", "never closed"),
        ("<video poster=gone.png></video>", "no file or page gone.png"),
        ('<img alt="" srcset="gone.png 2x">', "no file or page gone.png"),
        ("<img alt=x src=gone.png>", "no file or page gone.png"),
        ("<div>\n    It is 12.7.\n</div>".replace("\n", "", 1), "a typed number"),
        ('{{ "    " }}{{ a }}', "Markdown reads this as code, but Jinja has filled it in"),
        ('{{ "`" }} `{{ a }}`', "Jinja left this alone as code"),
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
    assert [words(each) for each in series.body().iter("sup")] == ["1", "2", "3", "1"]
    assert [words(each) for each in series.body().iter("small")] == ["1 Z.", "2 Y.", "3 X."]


def test_every_attribute_that_holds_an_address_is_followed(series):
    for name in "abcd":
        series.write(f"content/{name}.png", name)
    series.shows(
        '<video poster=a.png></video>\n\n<img alt=x src=b.png srcset="c.png 1x, d.png 2x">'
    )
    assert {f"{name}.png" for name in "abcd"} <= set(series.site())
    assert series.body().find(".//img").get("srcset") == "../c.png 1x, ../d.png 2x"


@pytest.mark.parametrize(
    "fault", ["[@nobody]", "12.7", "[x](gone.md)", "$\\alpah$", "@tbl-none", "[^none]"]
)
@pytest.mark.parametrize(
    "around",
    [
        "`FAULT` is\ncode, but\nFAULT is not.",
        "{% for n in names %}\n- {{ n }}\n  FAULT\n{% endfor %}",
        "{% claim a > 0\n  and b > 0\n%}so FAULT{% endclaim %}",
        "| a |\n|---|\n| FAULT |",
        "> `a\n> b` *c\n> FAULT*",
        "<!-- FAULT\n\n--> FAULT",
    ],
)
def test_a_fault_has_its_own_line_and_not_that_of_the_same_words(series, around, fault):
    series.note(around.replace("FAULT", fault), SCRIPT)
    assert re.findall(r"content/a.md:(\d+)", series.fail()) == ["8"]


def test_a_paragraph_met_before_is_converted_as_it_now_stands(series):
    body = "It's *so*, &copy; [this][x].\n\nIt's *so* --- \"quite\".\n\nIt's *so* &copy;.\n\n[x]: https://{}.org/"
    for host in ("one", "two"):
        assert series.shows(body.format(host)) == "It’s so, © this. It’s so — “quite”. It’s so ©."
        assert series.body().find("p/a").get("href") == f"https://{host}.org/"
        assert len(series.body().findall("p/em")) == 3
