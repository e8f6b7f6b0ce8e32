"""Each kind of statsmodels result gives the numbers that its own summary() prints."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.discrete.conditional_models import ConditionalLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.othermod.betareg import BetaModel
from statsmodels.sandbox.regression.gmm import IV2SLS
from statsmodels.tsa.exponential_smoothing.ets import ETSModel

from onrecord.runtime.converters.fits import coefficients

random = np.random.default_rng(0)
d = pd.DataFrame({"x": random.normal(size=120), "z": random.normal(size=120)})
d["g"] = np.arange(120) // 8
d["y"] = 3 + d.x * (2 + random.normal(size=15)[d.g]) + 5 * random.normal(size=15)[d.g]
d["y"] += 3 * random.normal(size=120)
d["won"], d["share"] = (d.y > 3).astype(int), 1 / (1 + np.exp(-d.y / 5))
d["events"] = random.negative_binomial(2, 0.4, 120)
d["level"] = pd.qcut(d.y, 3, labels=False)
d["h"] = np.arange(120) % 2
X = sm.add_constant(d[["x", "z"]])

# Each takes a function that leaves the data as it is, or makes bare arrays of it.
FITS = {
    "OLS": lambda f: sm.OLS(f(d.y), f(X)).fit(cov_type="HC3"),
    "robust": lambda f: sm.OLS(f(d.y), f(X)).fit().get_robustcov_results("cluster", groups=d.g),
    "WLS": lambda f: sm.WLS(f(d.y), f(X), 1 + d.h).fit(),
    "GLSAR": lambda f: sm.GLSAR(f(d.y), f(X), 1).iterative_fit(),
    "RLM": lambda f: sm.RLM(f(d.y), f(X)).fit(),
    "QuantReg": lambda f: sm.QuantReg(f(d.y), f(X)).fit(0.3),
    "IV2SLS": lambda f: IV2SLS(f(d.y), f(X), f(X.assign(x=d.x + d.h))).fit(),
    "GLM": lambda f: sm.GLM(f(d.events), f(X), sm.families.Poisson()).fit(),
    "GEE": lambda f: sm.GEE(f(d.y), f(X), f(d.g)).fit(),
    "OrdinalGEE": lambda f: sm.OrdinalGEE(f(d.level), f(d[["x"]]), f(d.g)).fit(),
    "NominalGEE": lambda f: sm.NominalGEE(f(d.level), f(X), f(d.g)).fit(),
    "Logit": lambda f: sm.Logit(f(d.won), f(X)).fit(disp=0),
    "margins": lambda f: sm.Probit(f(d.won), f(X)).fit(disp=0).get_margeff(),
    "MNLogit": lambda f: sm.MNLogit(f(d.level), f(X)).fit(disp=0),
    "MN margins": lambda f: sm.MNLogit(f(d.level), f(X)).fit(disp=0).get_margeff(),
    "Ordered": lambda f: OrderedModel(f(d.level), f(d[["x"]])).fit(disp=0),
    "Conditional": lambda f: ConditionalLogit(f(d.won), f(d[["x"]]), groups=f(d.g)).fit(disp=0),
    "NegativeBinomial": lambda f: sm.NegativeBinomial(f(d.events), f(X)).fit(disp=0),
    "ZeroInflated": lambda f: sm.ZeroInflatedPoisson(f(d.events), f(X)).fit(disp=0),
    "Beta": lambda f: BetaModel(f(d.share), f(X)).fit(disp=0),
    "MixedLM": lambda f: sm.MixedLM(f(d.y), f(X), f(d.g)).fit(),
    "slopes": lambda f: sm.MixedLM(f(d.y), f(X), f(d.g), f(X[["const", "x"]])).fit(),
    "components": lambda f: smf.mixedlm("y ~ x", d, groups="g", re_formula="1", vc_formula={"v": "0 + x"}).fit(),
    "ARIMA": lambda f: sm.tsa.ARIMA(f(d.y), order=(1, 0, 1)).fit(),
    "AutoReg": lambda f: sm.tsa.AutoReg(f(d.y), 2).fit(),
    "ARDL": lambda f: sm.tsa.ARDL(f(d.y), 1, f(d[["x"]]), 1).fit(),
    "ETS": lambda f: ETSModel(f(d.y)).fit(disp=0),
    "Recursive": lambda f: sm.RecursiveLS(f(d.y), f(X)).fit(),
    "VAR": lambda f: sm.tsa.VAR(f(d[["y", "x"]])).fit(1),
    "PHReg": lambda f: sm.PHReg(f(d.share), f(d[["x", "z"]]), f(d.h)).fit(),
}  # fmt: skip
# The columns of a summary's rows, where they are not the usual ones. None is one that we lack.
COLUMNS = {
    "VAR": ["estimate", "se", None, "p"],
    "PHReg": ["estimate", "se", "ratio", None, "p", "ratio_low", "ratio_high"],
}
NUMBER = r"-?\d+\.\d+(?:e[-+]\d+)?"


def printed_rows(summary):
    """The names and numbers of each row of coefficients."""
    rows, inside = [], False
    for line in str(summary).splitlines():
        if re.search("std.? ?err|log HR", line, re.I):
            inside = True
        elif re.search("Omnibus|Skew|Ljung|Roots|Correlation matrix|Time|Confidence", line):
            inside = False
        elif inside and (match := re.fullmatch(rf"\s*(\S.*?)((?:\s+{NUMBER})+)\s*", line)):
            rows.append((match[1], match[2].split()))
    return rows


@pytest.mark.parametrize("form", [lambda data: data, np.asarray], ids=["frames", "arrays"])
@pytest.mark.parametrize("kind", FITS)
def test_a_fit_gives_the_numbers_of_its_summary(kind, form):
    with warnings.catch_warnings(action="ignore"):
        fit = FITS[kind](form)
        table, printed = coefficients(fit), printed_rows(fit.summary())
    assert len(table) == len(printed) > 0
    for (term, row), (name, numbers) in zip(table.iterrows(), printed, strict=True):
        assert name == (term[-1] if isinstance(term, tuple) else term)
        if ratio := row.get("hazard_ratio"):
            row = {**row, "ratio": ratio.value, "ratio_low": ratio.low, "ratio_high": ratio.high}
        columns = COLUMNS.get(kind, ["estimate", "se", None, "p", "low", "high"])
        for column, text in zip(columns, numbers, strict=False):
            last_digit = float(re.sub(r"\d(?=[\d.]*(e|$))", "0", text).replace("0e", "1e"))
            unit = abs(last_digit) or 10 ** -len(text.partition(".")[2])
            assert column is None or row[column] == pytest.approx(float(text), abs=0.51 * unit)
        assert all(np.isnan(row[column]) for column in columns[len(numbers) :] if column)


def test_a_multinomial_fit_is_read_by_outcome_and_term(series):
    script = """
        import statsmodels.api as sm
        data = sm.datasets.anes96.load_pandas()
        report(fit=sm.MNLogit(data.endog, sm.add_constant(data.exog)).fit(disp=0))
    """
    text = series.shows('{{ fit["PID=1", "age"].estimate | fixed(4) }} {{ table(fit) }}', script)
    assert text.startswith("−0.0249 ")
    assert series.rows()[0] == ["outcome", "term", "estimate", "low", "high", "se", "p"]
