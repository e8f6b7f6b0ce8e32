"""The same simulated series, written for onrecord, MkDocs and Quarto."""

import random
import re

from tests.series import Series

WORDS = (
    "the judge model answer rating question agrees with human verdict interval sample bias while "
    "because estimate method result shows that a of in each comparison and is not it's *clearly*"
).split()
ANALYSIS = """
import matplotlib.pyplot as plt
import statsmodels.formula.api as smf

groups = data.groupby("group").y.agg(["count", "mean", "std"])
fit = smf.ols("y ~ x + z", data).fit(cov_type="HC3")
chart, axes = plt.subplots(figsize=(5, 3))
axes.errorbar(range(len(groups)), groups["mean"], groups["std"], fmt="o")
axes.set(xlabel="Group", ylabel="Outcome")
values = [*fit.params, *fit.bse, fit.rsquared, data.x.mean(), data.y.mean(), data.y.std()]
"""
PEER_START = 'import pandas as pd\ndata = pd.read_csv("{}")\nimport matplotlib\nmatplotlib.rcParams["svg.fonttype"] = "none"'
PEER_TABLES = "terms = fit.conf_int().assign(estimate=fit.params, se=fit.bse, p=fit.pvalues)\n"
PEER_VALUES = 'print("Values: " + "; ".join(f"{each:.4f}" for each in values) + ";")\n'
MARK = "Edited"
HALF_A_SECOND = (
    "import time\nend = time.process_time() + 0.5\nwhile time.process_time() < end: pass\n"
)


def prose(seed, words=1200):
    chance = random.Random(seed)
    sections = []
    for _ in range(words // 300):
        paragraphs = [
            " ".join(" ".join(chance.choices(WORDS, k=15)).capitalize() + "." for _ in range(5))
            for _ in range(4)
        ]
        sections.append(
            "\n\n".join([f"## {' '.join(chance.choices(WORDS[:9], k=3))}", *paragraphs])
        )
    return "\n\n".join(sections)


def csv(seed, rows=2000):
    chance = random.Random(seed)
    lines = ["group,x,z,y"]
    for _ in range(rows):
        x, z = chance.gauss(1, 1), chance.gauss(0, 1)
        lines.append(
            f"{chance.choice('abcdef')},{x:.4f},{z:.4f},{1 + x / 2 + z + chance.gauss(0, 1):.4f}"
        )
    return "\n".join(lines) + "\n"


def shown_values(html):
    text = re.sub(r"<[^>]*>", "", html).replace("−", "-")
    return re.findall(r"-?\d+\.\d+", re.search(r"Values: ((?:\S+;\s*){10})", text)[1])


def for_onrecord(root, count, more=""):
    """Write the series for onrecord.

    Every feature is on: an address for cards, listed data for zips, and records in git.
    """
    series = Series(root, front="url: https://example.org/")
    values = "".join(f"{{{{ values[{i}] | fixed(4) }}}}; " for i in range(10))
    body = (
        f"\n\nValues: {values}\n\n"
        '{{ table(groups, caption="Groups", digits=3) }}\n\n{{ table(fit, caption="Terms", digits=3) }}\n\n'
        '{{ figure(chart, caption="Means") }}\n\n' + MARK
    )
    script = (
        f'from onrecord import read_table, report\n\ndata = read_table("data.csv")\n{ANALYSIS}{more}'
        "report(groups=groups, fit=fit, chart=chart, values=values)\n"
    )
    for i in range(count):
        front = "data: [{path: data.csv, credit: Simulated, license: CC0}]"
        series.note(prose(i) + body, slug=f"n{i}", front=front, title=f"Note n{i}")
        series.write(f"analysis/n{i}/run.py", script)
        series.write(f"analysis/n{i}/data.csv", csv(i))
    return series


def _write(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text, "utf-8")


def _peer_code(i, more):
    return (
        f"{PEER_START.format(f'data/n{i}.csv')}{ANALYSIS}{more}{PEER_TABLES}{PEER_VALUES}"
        "import io\nchart.savefig(svg := io.StringIO(), format='svg')\nplt.close(chart)\n"
        "print(groups.round(3).to_html(), terms.round(3).to_html(), svg.getvalue())\n"
    )


def for_mkdocs(root, count, more=""):
    """Write the series for MkDocs.

    The same code goes into scripts/ too, after a rehearsal, for forks_alone.py.
    """
    _write(root, "scripts/_rehearsal.py", _peer_code(0, ""))
    extensions = "markdown_extensions: [pymdownx.superfences, tables, footnotes]"
    _write(
        root, "mkdocs.yml", f"site_name: Series\nplugins: [search, markdown-exec]\n{extensions}\n"
    )
    _write(root, "docs/index.md", "# Series\n")
    for i in range(count):
        code = _peer_code(i, more)
        _write(
            root,
            f"docs/n{i}.md",
            f'# Note n{i}\n\n{prose(i)}\n\n```python exec="on" html="on"\n{code}```\n\n{MARK}\n',
        )
        _write(root, f"scripts/n{i}.py", code)
        _write(root, f"data/n{i}.csv", csv(i))


def for_quarto(root, count):
    _write(
        root,
        "_quarto.yml",
        "project: {type: website}\nexecute: {freeze: auto, echo: false}\nformat: {html: {fig-format: svg}}\n",
    )
    _write(root, "index.qmd", "---\ntitle: Series\n---\n")
    for i in range(count):
        cells = [
            f"{PEER_START.format(f'data/n{i}.csv')}{ANALYSIS}{PEER_TABLES}{PEER_VALUES}plt.show()",
            "groups.round(3)",
            "terms.round(3)",
        ]
        code = "".join(f"```{{python}}\n{cell}\n```\n\n" for cell in cells)
        _write(root, f"n{i}.qmd", f"---\ntitle: Note n{i}\n---\n\n{prose(i)}\n\n{code}{MARK}\n")
        _write(root, f"data/n{i}.csv", csv(i))
