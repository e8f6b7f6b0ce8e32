"""The document: a record reads back as what was written, and an author's HTML is never ours."""

import json
import random
import re

import pytest

from onrecord.compose.page import Composer
from onrecord.document import grid, nodes
from onrecord.document.html import reader
from onrecord.document.html import record as record_html
from onrecord.read import frontmatter
from onrecord.record.storage.opening import open_record
from onrecord.results.model import encode
from tests.series import REPOSITORY, cases

SCRIPT = """
    # %% shown
    print("Accuracy", 0.91)
    # %%
    from great_tables import GT, loc
    chart, axes = plt.subplots(); axes.plot([1, 2])
    t = pd.DataFrame({"v": [0.12345, None], "e": [Estimate(2, 1, 3)] * 2}, index=["p", "q"])
    report(x=41, who="a<b", t=t, chart=chart, styled=GT(t[["v"]]).tab_footnote("So", loc.body("v", [0])), long=pd.DataFrame({"w": ["a&b"] * 3000}))
"""
EVERYTHING = r"""
    It is {{ x }}, {{ who }}, {{ t.p.e }} and {{ quoted("3.4", source="them") }}.[^a] So
    {% claim x > 1 %}*high*{% endclaim %}, {% if x %}yes{% endif %} [@k], see @fig-f and @eq-e.[^b]

    [^a]: In the margin.
    [^b]: At the foot:

        - one

    $$y = {{ x }} \beta$$ {#eq-e}

    And $a + b + c + d + e + f + g + h + i + j = {{ x }} + k$ ![Of {{ x }}](a.png)

    > [!NOTE]
    > Mind <kbd class="label" data-key="k">this</kbd>.

    {% for r in t %}
    {{ loop.index }}. {{ r.label }}
    {% endfor %}

    ```python title="f.py"
    f(1)
    ```

    {{ code("shown", fold=true) }} {{ output("shown") }} {{ figure(chart, id="f", alt="Of {{ x }}") }}
    {{ table(t, highlight="p") }} {{ table(styled) }} {{ table(long) }} {{ corrections() }} {{ transcript(who) }}

    <table><tr><th colspan="2">Both<tr><td rowspan="2">a<td>b<tr><td>c</table>
"""
# How our own nodes are spelled, as an author might happen to write them or copy them from a page.
LOOK_ALIKES = [
    *(f'<span class="{name}">%s</span>' for name in "label estimate interval quoted equation long download".split()),
    *(f'<div class="{name}">%s</div>' for name in "cell code table scroll footnote chart notice".split()),
    *(f'<a class="{name}" href="#_cite">%s</a>' for name in "citation reference anchor download footnote-ref".split()),
    *(f'<span data-{name}="x">%s</span>' for name in "key if name from was shows part continued origin".split()),
    '<span data-key="claim x">%s</span>',
    '<span own-class="estimate" own-data-key="x">%s</span>',
    '<data data-key="x" value="0.5">%s</data>',
    '<small class="aside" id="fn-z"><b>z</b><span>%s</span></small>',
    '<figure class="chart" id="fig-z" data-name="z" data-file="z"><figcaption><b class="label">%s</b></figcaption></figure>',
    '<figure class="table" data-name="z"><table><tbody class="long"><tr class="highlight"><td>%s</td></tr></tbody></table></figure>',
    '<div data-footnote="z" data-tight="">%s</div>',
    '<math alttext="z"><mtext>%s</mtext></math>',
    "*%s*{.label data-key=x}",
]  # fmt: skip


def composed(body, **results):
    note, _ = frontmatter.parse(
        f"---\ntitle: T\ndate: 2026-07-10\n---\n{body}", "a", "content/a.md"
    )
    return Composer(note, (), {}).compose("", encode(results), {})


def outline(document):
    """Each node that is ours, with its words."""
    ours = (node for node in document.all(nodes.Construct) if type(node) is not nodes.AuthorHtml)
    return [(type(node).__name__, getattr(node, "name", ""), node.text()) for node in ours]


@pytest.fixture
def everything(series):
    series.write("content/references.bib", "@book{k, title={T}, author={Knuth}, year=2000}")
    series.write("content/a.png", b"")
    series.shows(EVERYTHING, SCRIPT)
    return series


def test_a_record_opens_as_a_document_of_every_type(everything):
    stored = open_record(everything.read("content/a.record.yaml"), "")[0].page
    document = reader.read(stored)
    assert record_html.write(document) == stored
    kinds = {kind for kind in vars(nodes).values() if isinstance(kind, type) and issubclass(kind, nodes.Construct)}  # fmt: skip
    unstored = {nodes.Construct, nodes.Result, nodes.Drawn, nodes.Notices}
    assert kinds - set(map(type, document.all(nodes.Construct))) == unstored
    displayed, inline = document.all(nodes.Formula)
    assert (nodes.filled_in(displayed), displayed.labels) == (r"y = 41 \beta", ("eq-e",))
    assert nodes.filled_in(inline).endswith("j = 41 + k")
    assert [citation.key for citation in document.all(nodes.Citation)] == ["k"]
    assert [note.number for note in document.all(nodes.Footnote)] == [1, 2]
    ours, _, long, typed = map(grid.of, document.all(nodes.Table))
    assert [[place.text for place in line.places] for line in ours.body] == [
        ["p", "0.123", "2 [1, 3]"],
        ["q", "–", "2 [1, 3]"],
    ]
    assert (len(long.body), long.body[-1].places[0].text) == (3000, "a&b")
    assert typed.headings == [("Both",), ("Both",)]
    assert [[place.text for place in line.places] for line in typed.body] == [
        ["a", "b"],
        ["a", "c"],
    ]


def test_a_table_keeps_its_unrounded_cells_for_its_download(everything):
    lines = everything.read("site/a/tbl-1.csv").lstrip("\ufeff").splitlines()
    assert lines == [",v,e,e low,e high", "p,0.12345,2.0,1.0,3.0", "q,,2.0,1.0,3.0"]


@pytest.mark.parametrize(
    "folder", ["content", "tests/fixtures/format-2/content", "tests/fixtures/format-3/content"]
)
def test_stored_records_lose_no_word_when_they_are_opened(folder):
    def words(html):
        return re.sub(r"<[^>]*>|\s|&#10;", "", html)

    for path in (REPOSITORY / folder).glob("**/*.yaml"):
        if not path.name.endswith(".correction.yaml"):
            stored = open_record(path.read_text("utf-8"), "")[0].page
            assert words(record_html.write(reader.read(stored))) == words(stored)


@pytest.mark.parametrize("form", LOOK_ALIKES, ids=lambda form: form[:32])
def test_an_authors_html_is_never_taken_for_ours(series, form):
    typed = composed(form % "It is 57.5" + " in all.", x=1)
    assert not typed.document().all(nodes.Result)
    assert "<math" in form or "a typed number" in typed.faults[0].cause
    series.shows(form % "It is {{ x }}" + " in all.", "report(x=41)")
    assert json.loads(series.read("site/a/results.json"))["values"] == {"x": {"value": 41, "shown": "41"}}  # fmt: skip
    series.build("check")
    series.script("report(x=97)")
    assert "differs from the record" in series.fail()


@pytest.mark.parametrize("seed", range(30))
def test_nested_look_alikes_read_back_as_they_were_composed(seed):
    chance, body = random.Random(seed), "{% claim x > 0 %}so{% endclaim %} {{ x }}"
    for form in chance.sample(LOOK_ALIKES[:-3], 3):
        body = form % f"{body} {{{{ x }}}}"
    document = composed(body, x=41).document()
    read_back = reader.read(record_html.write(document))
    assert outline(read_back) == outline(document)
    assert [value.text() for value in read_back.all(nodes.Value)] == ["41"] * 4


@cases(
    "typed",
    {"as it is": "\ua66e\ua000\ua66e", "as references": "&#xA66E;&#xA000;&#42606;"},
)
def test_a_token_cannot_be_typed(typed):
    page = composed(f"{{{{ x }}}} {typed}", x=41)
    assert (page.body.text, page.faults) == ("41 \ua66e\ua000\ua66e", ())
