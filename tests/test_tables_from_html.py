"""HTML that a script displays, with a table in it or without."""

import pytest

from onrecord.compose.passes.styled import frame_of
from onrecord.document import nodes, sheets
from onrecord.runtime.converters.styled import from_html
from tests.series import cases

PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACw="
SHOWS = "class Shown:\n    def _repr_html_(self): return %r\n# %%%% c\nShown()"
HIDE = 'style="display: none"'


@cases(
    "html",
    {
        "text": '<h3>A</h3><ol start="3"><li><a href="https://example.org">b</a></li></ol>',
        "lines": "<pre>a\n  b</pre>",
        "colours": '<span title="0.4" style="background:rgba(255, 0, 0, 0.4)">the</span>',
        "a picture": f'<img src="{PIXEL}" alt="A dot">',
        "a drawing": '<svg viewBox="0 0 2 2"><path d="M0 0L2 2" stroke="red"></path></svg>',
        "maths": "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>",
    },
)
def test_ordinary_markup_is_kept_as_it_is(html):
    assert from_html(html).html == html


@cases(
    ("html", "made"),
    {
        "tokens": ("<mask> <unk> <|end|> </think>", "&lt;mask&gt; &lt;unk&gt; &lt;|end|&gt; &lt;/think&gt;"),
        "handlers, ids and classes": ('<b id="x" class="label" data-key="k" onclick="f()">a</b>', "<b>a</b>"),
        "a link that runs": ('<a href=" java\nscript:f()">a</a>', "a"),
        "in a drawing": ('<svg onload="f()"><a href="javascript:f()"><g></g></a></svg>', "<svg><a><g></g></a></svg>"),
        "a style sheet": ("<style>p b {color: blue} .x {--c: red; color: var(--c)} body {margin: 9em}</style><p><b class=x>a</b></p>", '<div style="margin:9em"><p><b style="color:red">a</b></p></div>'),
        "words from a style sheet": ('<style>b::after {content: "%"}</style><b>5</b>', "<b>5%</b>"),
        "a box that would cover the page": ('<p style="position: fixed; z-index: 9">a</p>', "<p>a</p>"),
        "hidden words": (f'a<b {HIDE}>b</b><i hidden>c</i><u style="font-size: 0">d</u><!-- e -->', 'a<u style="font-size:0"></u>'),
        "a hidden cell's tooltip": (f'<table><tr><td title="b" {HIDE}>a<td>c<tr><td>d<td>e</table>', "<table><tbody><tr><td></td><td>c</td></tr><tr><td>d</td><td>e</td></tr></tbody></table>"),
        "a title": ("<h1>A</h1>", "<h2>A</h2>"),
        "a whole page": ("<!doctype html><html><head><title>T</title></head><body><p>a</p></body></html>", "<p>a</p>"),
        "ids in a drawing": ('<svg><clipPath id="r4"></clipPath><g id="u" clip-path="url(#r4)"></g></svg>', '<svg><clipPath id="d1"></clipPath><g clip-path="url(#d1)"></g></svg>'),
    },
)  # fmt: skip
def test_the_rest_is_made_safe(html, made):
    assert from_html(html).html == made


@cases(
    ("html", "named"),
    {
        "a script that draws": ("<p>Loading</p><script>document.write(1)</script>", "a script"),
        "a script from elsewhere": ('<p>a</p><script src="https://example.org/a.js"></script>', "a script"),
        "nothing but a script": ("<div></div><script>draw()</script>", "a script"),
        "iframe": ('<iframe srcdoc="a"></iframe>', "an iframe"),
        "form": ("<table><tr><td><input value=3></table>", "a form"),
        "video": ("<video></video>", "a video"),
        "canvas": ("<canvas></canvas>", "a canvas"),
        "a custom element": ("<model-viewer></model-viewer>", "model-viewer"),
        "an animation": ("<svg><circle><animate/></circle></svg>", "an animation"),
        "HTML in a drawing": ("<svg><foreignObject>a</foreignObject></svg>", "HTML inside a drawing"),
        "a remote image": ('<img src="//example.org/a.png">', "another host"),
        "a local image": ('<img src="a.png">', "a file"),
        "a remote background": ('<p style="background: url(https://example.org/a.png)">a</p>', "another host"),
        "a remote image in a drawing": ('<svg><image xlink:href="https://example.org/a.png"/></svg>', "another host"),
        "a remote style sheet": ('<link rel="stylesheet" href="https://example.org/a.css">', "a style sheet"),
    },
)  # fmt: skip
def test_what_cannot_be_shown_is_named(html, named):
    with pytest.raises(ValueError, match=named):
        from_html(html)


@cases(
    ("rows", "sheet"),
    {
        "a hidden cell": (f"<tr><th>a<th>b<tr><td {HIDE}>1<td>2<tr><td>3<td {HIDE}>4", ["a,b", ",2", "3,"]),
        "a hidden column under a spanner": (f"<tr><th colspan=2>s<th>c<tr><th {HIDE}>a<th>b<th>d<tr><td {HIDE}>1<td>2<td>3", ["s b,c d", "2,3"]),
        "a hidden row under a merged label": (f"<tr><th>g<th>v<tr {HIDE}><th rowspan=2>a<td>1<tr><td>2<tr><th>b<td>3", ["g,v", "a,2", "b,3"]),
        "cells that a merged one covers": (f"<tr><th>a<th>b<th>c<tr><td colspan=2>1<td {HIDE}><td>2", ["a,b,c", "1,1,2"]),
        "a collapsed column": ('<col style="visibility: collapse"><col><tr><th>a<th>b<tr><td>1<td>2', ["b", "2"]),
        "a break and a power": ("<tr><td><th>a<tr><th>x<td>1<br>2<tr><th>y<td>10<sup>3</sup>", [",a", "x,1 2", "y,10³"]),
    },
)  # fmt: skip
def test_nothing_shifts(rows, sheet):
    (table,) = frame_of(from_html(f"<table>{rows}</table>").html).all(nodes.Table)
    assert [",".join(row) for row in sheets.as_shown(table)] == sheet


def test_markup_without_a_table_is_no_table(series):
    body = '{{ output("c", caption="Tokens") }}\n\n## Next'
    assert series.shows(body, SHOWS % "<h1>Top 12</h1>") == "Figure 1. TokensTop 12 Next"
    assert not [name for name in series.site() if name.endswith(".csv")]
    assert [heading.tag for heading in series.body().iter() if heading.tag[0] == "h"] == ["h2"] * 2


@cases(
    ("html", "said"),
    {
        "a number": ("<ul><li>Right: %s</li><li>Wrong</li></ul>", "Right: 1"),
        "a colour": ('<span style="background: rgba(255,0,0,.%s)">the</span>', "its emphasis changed"),
        "a list's numbers": ('<ol start="%s"><li>a</li></ol>', "its emphasis changed"),
        "a bar": ('<div style="width: %s0px; height: 9px; background: red"></div>', "a drawing"),
        "a drawing": ('<svg><circle r="%s"/></svg>', "a drawing"),
        "a picture": (f'<img src="{PIXEL}%s">', "a picture"),
        "a link": ('<a href="https://example.org/%s">a</a>', "a link"),
    },
)  # fmt: skip
def test_markup_is_on_the_record(series, html, said):
    series.shows('{{ output("c") }}', SHOWS % (html % 1))
    series.note('Reworded.\n\n# Heading\n\n{{ output("c") }}')
    series.build()
    series.script(SHOWS % (html % 2))
    stop = series.fail()
    assert "Displayed output" in stop and said in stop
    series.correct()
    assert "Displayed output" in series.whole("a/v2/changes")
