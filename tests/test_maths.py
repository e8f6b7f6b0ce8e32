"""A formula is set as TeX would set it, or is an error at its line."""

from tests.series import cases, words

MATHML = "{http://www.w3.org/1998/Math/MathML}"


def rows(series):
    return [words(row).replace("\u2061", "") for row in series.body().iter(f"{MATHML}mtr")]


@cases(
    ("tex", "expected"),
    {
        "gathered": (r"\begin{gathered} a=b \\[4pt] c=d \end{gathered}", ["a=b", "c=d"]),
        "bare break": (r"a=b \\ c=d", ["a=b", "c=d"]),
        "newline": (r"a=b \newline c=d", ["a=b", "c=d"]),
        "split": (r"\begin{split} a&=b \\ &=d \end{split}", ["a=b", "=d"]),
        "eqnarray": (r"\begin{eqnarray*} a&=&b \\ c&=&d \end{eqnarray*}", ["a=b", "c=d"]),
        "alignat": (r"\begin{alignat*}{2} a&=b \end{alignat*}", ["a=b"]),
        "substack": (r"\sum_{\substack{i\\j}}", ["i", "j"]),
        "maths inside text": (r"\begin{dcases} a & \mbox{95\% if $x$ is} \end{dcases}", ["a95% if x is"]),
        "numbered align": (r"\begin{align} a \\ b \nonumber \\ c \tag{x} \\ d \end{align}", ["a(1)", "b", "c(x)", "d(2)"]),
    },
)  # fmt: skip
def test_each_row_of_a_formula_is_a_row(series, tex, expected):
    series.shows(f"$${tex}$$")
    assert rows(series) == expected


@cases(
    ("tex", "message"),
    {
        "unknown environment": (r"\begin{nothing}a\end{nothing}", 'Unknown environment "nothing"'),
        "unknown command": (r"\alhpa", 'Unknown command "\\alhpa"'),
        "open brace": (r"\frac{a}{b", "never closes its brace"),
        "stray brace": (r"a}", "closes nothing"),
        "bare percent": (r"p = 50%", "% hides the rest"),
        "unknown label": (r"\eqref{gone}", "no equation has the label gone"),
    },
)
def test_what_cannot_be_set_is_an_error_at_its_line(series, tex, message):
    series.note(f"Fine.\n\n$${tex}$$")
    error = series.fail()
    assert "content/a.md:8: error" in error
    assert message in error


def test_a_command_holds_for_its_note_alone(series):
    text = series.shows(r"$\newcommand{\R}{Q}\DeclareMathOperator{\own}{tr}$ It is $\R$, $\own$.")
    assert text == "It is Q, tr."
    series.note(r"$\own$", slug="b")
    assert "Unknown command" in series.fail()


def test_equations_are_numbered_in_order_and_can_be_referred_to(series):
    body = r"""
        See @eq-b, \eqref{a} and @sec-how.

        \begin{equation} a \label{a} \end{equation}

        $$b$$ {#eq-b}

        $$c \tag{C}$$ $$d$$

        ## The way {#sec-how}
    """
    assert series.shows(body) == "See Equation 2, (1) and The way. a(1) b(2) c(C) d The way"
    series.note("@eq-c")
    assert "@eq-c refers to nothing" in series.fail()


def test_the_contents_and_the_title_hold_no_raw_tex(series):
    series.shows("## On $\\alpha$\n## B\n## C\n## D", title="On $\\beta^2$")
    assert words(series.page().find(".//title")) == "On β^2 · Series"
    link = series.page().find(".//nav[@class='contents']//a")
    assert (words(link), link.get("href")) == ("On α", "#on-alpha")


def test_a_result_stands_in_maths_and_in_pre_and_is_on_record(series):
    body = "So $r = {{ r | fixed(2) }}^{{ n }} \\frac{{a}}{b}$.\n\n<pre>n = {{ n }}</pre>"
    assert series.shows(body, "report(r=0.4217, n=12)") == "So r=0.4212ab. n = 12"
    assert b"0.4217" not in b"".join(series.records().values())
    series.script("report(r=0.5, n=13)")
    error = series.fail()
    assert ("0.42 → 0.50" in error, "12 → 13" in error, "--kind edit" in error) == (
        True,
        True,
        False,
    )


def test_text_in_maths_stays_text(series):
    assert series.shows("$x = {{ s }}$", r"report(s=r'}\alpha<b>')") == r"x=}\alpha<b>"
