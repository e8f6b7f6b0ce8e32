"""A fitted model as a table of its terms, with the numbers that its own `summary()` gives."""

from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from onrecord.results.model import Estimate

Z = NormalDist().inv_cdf(0.975)


def coefficients(fit: Any) -> pd.DataFrame | None:
    """A fitted model's table of terms, or None for what is not a fitted model."""
    kinds = {kind.__name__ for kind in type(getattr(fit, "_results", fit)).__mro__}
    for kind, convert in SPECIAL.items():
        if kind in kinds:
            return convert(fit)
    if all(hasattr(fit, part) for part in ("params", "bse", "pvalues", "conf_int")):
        return _ordinary(fit)
    return None


def _table(terms: Any, estimate: Any, interval: Any, se: Any, p: Any) -> pd.DataFrame:
    low, high = np.reshape(np.asarray(interval), (-1, 2)).T
    columns = {"estimate": estimate, "low": low, "high": high, "se": se, "p": p}
    return pd.DataFrame(
        {name: np.array(values, float).ravel() for name, values in columns.items()},
        index=terms if isinstance(terms, pd.MultiIndex) else pd.Index(terms, name="term"),
    )


def _terms(fit: Any) -> list[Any]:
    """The names of a fit's terms. A fit on arrays has them in one of several places, by kind."""
    model, count = getattr(fit, "model", None), len(fit.params)
    places = (
        (fit.params, "index"),
        (fit, "param_names"),
        (model, "param_names"),
        (getattr(model, "data", None), "param_names"),
        (model, "exog_names"),
    )
    for owner, attribute in places:
        names: Any = getattr(owner, attribute, None)
        is_named = isinstance(names, list | pd.Index) and not isinstance(names, pd.RangeIndex)
        if is_named and len(names) == count:
            return list(names)
    return [f"x{number}" for number in range(1, count + 1)]


def _ordinary(fit: Any) -> pd.DataFrame:
    if np.ndim(fit.params) != 1:
        raise TypeError(
            f"A {type(fit).__name__} has several estimates for each term. Report its .params."
        )
    return _table(_terms(fit), fit.params, fit.conf_int(), fit.bse, fit.pvalues)


def _mixed(fit: Any) -> pd.DataFrame:
    """The table of a mixed model, with its variances rescaled and not tested.

    `params` has the variances in units of the residual's, and their z-tests mean nothing.
    """
    table = _ordinary(fit)
    table.iloc[fit.k_fe :] *= [fit.scale, np.nan, np.nan, np.sqrt(fit.scale), np.nan]
    return table


def _hazards(fit: Any) -> pd.DataFrame:
    """The table of a Cox model, with a column of hazard ratios.

    `summary()` gives the interval of the hazard ratio, and not of its logarithm.
    """
    table = _ordinary(fit)
    ratios = np.exp(table[["estimate", "low", "high"]].to_numpy())
    return table.assign(hazard_ratio=[Estimate(*row) for row in ratios])


def _by_equation(fit: Any, equations: Any, terms: Any, name: str, interval: Any) -> pd.DataFrame:
    index = pd.MultiIndex.from_product([equations, terms], names=[name, "term"])
    estimate, se, p = (np.asarray(values).T for values in (fit.params, fit.bse, fit.pvalues))
    return _table(index, estimate, interval, se, p)


def _multinomial(fit: Any) -> pd.DataFrame:
    """The table of a multinomial model, by outcome. The others are compared with the first."""
    outcomes = fit._get_endog_name(None, None)[1]
    return _by_equation(fit, outcomes, fit.model.exog_names, "outcome", fit.conf_int())


def _autoregression(fit: Any) -> pd.DataFrame:
    estimate, se = np.asarray(fit.params).T, np.asarray(fit.bse).T
    interval = np.stack([estimate - Z * se, estimate + Z * se], axis=-1)
    return _by_equation(fit, fit.names, fit.exog_names, "equation", interval)


def _marginal_effects(effects: Any) -> pd.DataFrame:
    frame = effects.summary_frame()
    estimate, se, _, p, low, high = frame.to_numpy().T
    return _table(frame.index, estimate, np.column_stack([low, high]), se, p)


SPECIAL = {
    "MixedLMResults": _mixed,
    "PHRegResults": _hazards,
    "MultinomialResults": _multinomial,
    "VARResults": _autoregression,
    "DiscreteMargins": _marginal_effects,
}
