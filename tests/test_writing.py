"""Callouts, inline footnotes, captions, and other tools' syntax."""

from tests.series import cases, words


def test_a_callout_has_its_kind_and_its_title(series):
    series.shows(
        "> [!NOTE]\n> One.\n\n> [!tip] Try *this*\n> Two.\n\n> [link](https://example.org)"
    )
    found = [(e.get("class"), *map(words, e)) for e in series.body().iterfind("div")]
    assert found == [("callout note", "Note", "One."), ("callout tip", "Try this", "Two.")]


def test_inline_footnotes_are_numbered_with_the_others(series):
    series.shows("A^[One [b](https://example.org) `]`.] B[^x] C^[Three {{ x }}.]\n\n[^x]: Two.")
    assert [words(note) for note in series.body().iter("small")] == [
        "1 One b ].",
        "2 Two.",
        "3 Three 1.",
    ]


def test_images_and_typed_tables_are_numbered_with_the_computed_ones(series):
    series.write("content/p.png", b"")
    body = """
        @fig-p, @fig-c, @tbl-t

        ![A *map*](p.png){#fig-p fig-alt="Land" width=50%}

        {{ figure(c, id="c") }}

        | a |
        |---|
        | b |

        : Typed {#tbl-t}
    """
    assert series.shows(body, "report(c=plt.figure())").startswith("Figure 1, Figure 2, Table 1")
    captions = [words(caption) for caption in series.body().iter("figcaption")]
    assert captions == ["Figure 1. A map", "Figure 2.", "Table 1. Typed"]
    assert series.body().find(".//img").attrib == {"alt": "Land", "src": "../p.png", "width": "50%"}


def test_a_block_of_code_shows_its_title(series):
    assert series.shows('```python title="my <run>.py"\nx = 1\n```') == "my <run>.pyx = 1"


@cases(
    ("source", "ours"),
    {
        "Quarto callout": ("::: {.callout-note}\nA.\n:::", "> [!NOTE]"),
        "MkDocs admonition": ("!!! note\n    A.", "> [!NOTE]"),
        "MyST directive": ("```{note}\nA.\n```", "> [!NOTE]"),
        "Quarto chunk": ("```{python}\nx = 1\n```", 'code("name")'),
        "LaTeX maths": (r"It is \(x^2\).", "$…$"),
        "LaTeX citation": (r"As \citep{a} say.", "[@key]"),
        "MyST citation": ("As {cite}`a` say.", "[@key]"),
        "shortcode": ("{{< video a >}}", "Use Markdown"),
        "unknown callout": ("> [!HINT]\n> A.", "[!TIP]"),
    },
)
def test_another_tools_syntax_is_an_error_that_shows_ours(series, source, ours):
    series.note(f"Fine, as is `::: a` and \\[sic\\].\n\n{source}")
    error = series.fail()
    assert ("content/a.md:8: error" in error, ours in error, "a.md:6" in error) == (
        True,
        True,
        False,
    )


def test_python_does_not_warn_of_the_code_that_a_note_becomes(series):
    series.note("{{ 1[2:] }}")
    error = series.process().err
    assert error.startswith("content/a.md:6: error: TypeError")
