"""`import` and `adopt`, and the basics of a blog."""

import json

from tests.series import words

POST = """---
title: "Wages: a look"
description: Who earns.
date: "11/23/2021"
categories: [pay, Open Data]
execute: {echo: false}
---

```{python}
#| include: false
%matplotlib inline
import pandas as pd
pay = pd.read_csv("../pay.csv").pay
mean, spread = pay.mean(), pay.std()
```

The mean is 12.33 of `{python} len(pay)`, the spread 2.25, {{ as }} [in](other.qmd) @fig-pay.

::: {.callout-tip}
## Mind
So $ x^2 $ ![a](a.png).
:::

::: {.content-hidden}
Secret.
:::

```{python}
#| label: fig-pay
#| fig-cap: "Pay"
#| echo: true
#| code-fold: true
pay.plot()
```

```{r}
#| echo: true
1 + 1
```
"""


def test_a_quarto_post_becomes_a_draft_that_builds(series, tmp_path_factory):
    (folder := tmp_path_factory.mktemp("blog") / "posts/2021-11-23-wages").mkdir(parents=True)
    for name, text in {"index.qmd": POST, "../pay.csv": "pay\n10\n12\n15\n", "a.png": ""}.items():
        (folder / name).write_text(text)
    result = series.build("import", str(folder / "index.qmd"))
    assert "is now {{ mean | fixed(2) }}" in result.out
    assert "matches nothing; the nearest is 2.51661, from spread" in result.out
    assert "index.qmd:17: the link to other.qmd" in result.err
    assert "exists already" in series.fail("import", str(folder / "index.qmd"))
    series.build("adopt", "wages", "--literals")
    series.replace("content/wages.md", "draft: true", "draft: false")
    series.build()
    series.build("check")
    text = series.text("wages")
    assert text.startswith(
        "The mean is 12.33 of 3, the spread 2.25, {{ as }} in Figure 1. Mind So x2"
    )
    assert ("Codepay.plot()" in text, "Figure 1. Pay" in text, "1 + 1" in text) == (True,) * 3
    assert ("Secret" in text, "read_csv" in text) == (False, False)
    assert "23 November 2021" in series.whole("wages")
    assert "Wages: a look" in series.whole("tags/open-data") + series.whole(
        "posts/2021-11-23-wages"
    )


def test_a_notebook_is_run_and_its_stored_output_is_not_copied(series):
    def cell(kind, source, **more):
        return {"cell_type": kind, "metadata": {}, "source": source, **more}

    stale = [{"output_type": "stream", "name": "stdout", "text": "stored long ago"}]
    cells = [
        cell(
            "markdown",
            "# My title\nSee ![p](attachment:p.png)",
            attachments={"p.png": {"image/png": "AA=="}},
        ),
        cell(
            "code",
            "!pip install x\nimport seaborn\n%time print('fresh')",
            outputs=stale,
            execution_count=1,
        ),
    ]
    path = series.write(
        "My Notes.ipynb",
        json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}),
    )
    said = series.build("import", str(path)).err
    assert (
        "cell 2: `!pip install x` needs IPython" in said,
        "requirements.txt: seaborn" in said,
    ) == (True, True)
    series.replace("content/my-notes.md", "draft: true", "")
    series.build()
    assert series.text("my-notes").endswith("print('fresh') fresh")
    assert b"stored long ago" not in series.published()
    assert series.site()["my-notes/p.png"] == b"\0"


def test_adopt_rewrites_only_what_equals_one_result_and_keeps_the_page(series):
    body = "It is 88.4% of 1,814, or −0.055 with $r = 0.42$; `88.4%`. Twice 77, near 0.87."
    series.note(
        body, "report(s=0.8841, n=1814, d=-0.055, r=0.4217, a=77, b=77)", front="draft: true"
    )
    said = series.build("adopt", "a").out
    assert ("agrees with a and b" in said, "is NEAR but not 0.8841, from s" in said) == (True, True)
    assert series.read("content/a.md").endswith(
        "It is {{ s | percent(1) }} of {{ n | fixed(0) | commas }}, or {{ d | fixed(3) }} with "
        "$r = {{ r | fixed(2) }}$; `88.4%`. Twice 77, near 0.87.\n"
    )


def test_an_old_post_says_that_its_numbers_were_typed_and_is_on_record(series):
    series.shows("It was 88%.", None, front="numbers: typed")
    assert all("typed, not computed" in series.whole(address) for address in ("", "a"))
    series.replace("content/a.md", "88", "89")
    assert "88% → 89%" in series.fail()


def test_order_tags_pages_and_paths(series):
    series.series(front="order: newest")
    for n in range(52):
        series.note(
            "Words.",
            slug=f"n{n}",
            title=f"Note {n}",
            date=f"{1950 + n}-01-01",
            front="tags: [C++, c]" * (n < 2),
        )
    series.write(
        "content/about.md", "---\ntitle: About\npage: true\naliases: [old/me.html]\n---\nUs."
    )
    series.build()
    titles = {
        address: [words(e) for e in series.page(address).iter("h2")]
        for address in ("", "page/2", "tags/c")
    }
    assert (len(titles[""]), titles[""][0]) == (50, "Note 51")
    assert titles["page/2"] == titles["tags/c"] == ["Note 1", "Note 0"]
    assert series.page("n0").find(".//nav/a").get("href") == "../about/"
    assert ("About" in series.read("site/feed.xml"), "January" in series.whole("about")) == (
        False,
        False,
    )
    assert "url=../about/" in series.read("site/old/me.html")


def test_an_empty_file_is_not_imported(series):
    assert "no text and no code" in series.fail("import", str(series.write("empty.qmd", "")))
