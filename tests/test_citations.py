"""Bibliographies as reference managers export them."""

from tests.series import cases, words


def entry(series, fields, more=""):
    series.write("content/r.bib", f"{more}\n@misc{{k, {fields}}}")
    series.shows("[@k]")
    return series.page().find(".//li[@id='ref-k']")


@cases(
    ("fields", "more", "expected"),
    {
        "untidy file": ("author={Li, B}, month=June, title={T}, title={U}, year=2020", "% me@x.org\n@book{bad, title={", "B Li (2020). T."),
        "TeX and others": (r"author={Garc{\'{\i}}a, A and others}, title={$R^2$ in {\em Mus} \& 5% more}", "", "A García et al. (n.d.). R2 in Mus & 5% more."),
        "crossref": ("title={T}, crossref={P}", "@proceedings{p, title={Proc}, year=2019}", "(2019). T. Proc."),
        "joined strings": ('title="a" # j # {#c}, Date={2018-02-03}', '@string{j="b"}', "(2018). ab#c."),
        "organisation and HTML": ("author={{Centre for Ethics and Society}}, title={<i>E. coli</i> <script>}", "", "Centre for Ethics and Society (n.d.). E. coli <script>."),
        "300 authors": (f"author={{{' and '.join(['Li, B'] * 300)}}}", "", f"{', '.join(['B Li'] * 10)} et al. (n.d.)."),
    },
)  # fmt: skip
def test_an_entry_is_set_properly(series, fields, more, expected):
    assert words(entry(series, fields, more)) == expected


@cases(
    ("fields", "address"),
    {
        "doi": (r"doi={10.1/a\_b}", "https://doi.org/10.1/a_b"),
        "url": (r"url={https://example.org/a\_b\%20}", "https://example.org/a_b%20"),
        "howpublished": (
            r"howpublished={\url{https://example.org/a_b}}",
            "https://example.org/a_b",
        ),
        "arXiv": ("eprint={2306.05685}", "https://arxiv.org/abs/2306.05685"),
        "eprint that is a url": ("eprint={https://example.org/a.pdf}", None),
        "another archive": ("eprint={1234.5678}, eprinttype={hal}", None),
        "javascript": ("url={javascript:alert(1)}", None),
    },
)
def test_an_entry_links_to_its_work(series, fields, address):
    links = entry(series, f"title={{T}}, {fields}").iter("a")
    assert next((link.get("href") for link in links), None) == address


def test_one_authors_works_of_one_year_get_letters(series):
    series.write(
        "content/r.bib", "@book{a, author={Li}, year=2018}@book{b(x), author={Li}, year=2018}"
    )
    assert series.shows("[@{b(x)}; -@a]") == "(Li, 2018b; 2018a)"


@cases(
    ("second", "message"),
    {
        "key given twice": ("@book{a, title={U}}", "is also at"),
        "brace never closed": ("@book{a, title={", "not valid"),
    },
)
def test_a_bad_entry_is_an_error_at_its_line_only_if_it_is_cited(series, second, message):
    series.write("content/r.bib", f"@book{{a, title={{T}}}}\n@book{{b, title={{B}}}}\n{second}")
    series.shows("[@b]")
    series.note("[@b; @a]")
    error = series.fail()
    assert ("content/r.bib:3: error" in error, message in error, "1 error" in error) == (True,) * 3
