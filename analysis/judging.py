"""Estimators for a model that judges pairs of answers, measured against human judges.

A verdict is 1 when the first model wins, 0 when the second does, and 0.5 for a tie.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
from numpy.typing import NDArray
from scipy import stats
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

from onrecord import Estimate

Z = float(stats.norm.ppf(0.975))
TIE = 0.5
SIDES = [0.0, 1.0]
COMPARISON = ["question_id", "turn", "first", "second"]
Floats = NDArray[np.float64]


def verdicts(votes: pd.DataFrame) -> pd.DataFrame:
    """MT-Bench's votes with each pair in alphabetical order, and the verdict flipped with it."""
    verdict = votes.winner.map({"model_a": 1.0, "model_b": 0.0}).mask(
        votes.winner.str.startswith("tie"), TIE
    )
    if verdict.isna().any():
        raise ValueError(
            f"'{votes.winner[verdict.isna()].iloc[0]}' is not a winner: use model_a, model_b or tie"
        )
    in_order = votes.model_a < votes.model_b
    return votes[["question_id", "turn"]].assign(
        first=votes.model_a.where(in_order, votes.model_b),
        second=votes.model_b.where(in_order, votes.model_a),
        verdict=verdict.where(in_order, 1 - verdict),
    )


def plurality(votes: pd.DataFrame) -> pd.DataFrame:
    """Each comparison's most common verdict and its count of votes. A split at the top is a tie."""
    counts = votes.groupby([*COMPARISON, "verdict"]).size().unstack(fill_value=0)
    split = counts.eq(counts.max(axis=1), axis=0).sum(axis=1) > 1
    return pd.DataFrame(
        {"verdict": counts.idxmax(axis=1).mask(split, TIE), "votes": counts.sum(axis=1)}
    )


def comparisons(human_votes: pd.DataFrame, judge_votes: pd.DataFrame) -> pd.DataFrame:
    """The comparisons that both sides judged, with the verdicts `human` and `judge`."""
    human = plurality(verdicts(human_votes)).rename(columns={"verdict": "human"})
    judge = plurality(verdicts(judge_votes)).verdict.rename("judge")
    return human.join(judge, how="inner").sort_index().reset_index()


def decisive(pairs: pd.DataFrame) -> pd.DataFrame:
    """The comparisons on which neither the human nor the judge gave a tie."""
    return pairs[(pairs.human != TIE) & (pairs.judge != TIE)]


def share(matches: pd.Series) -> Estimate:
    """A proportion with Wilson's interval."""
    return Estimate(
        matches.mean(), *proportion_confint(matches.sum(), len(matches), method="wilson")
    )


def agreement(pairs: pd.DataFrame) -> dict[str, Estimate]:
    """How often the judge names the humans' winner, where neither side tied."""
    decided = decisive(pairs)
    matches = decided.human == decided.judge
    # A judge that always picks one side would leave the table without a column.
    table = pd.crosstab(decided.human, decided.judge).reindex(
        index=SIDES, columns=SIDES, fill_value=0
    )
    kappa = cohens_kappa(table.to_numpy())
    half = Z * np.sqrt(max(kappa.var_kappa, 0))  # which rounding can leave just below zero
    return {
        "accuracy": share(matches),
        "sensitivity": share(matches[decided.human == 1]),
        "specificity": share(matches[decided.human == 0]),
        "kappa": Estimate(kappa.kappa, kappa.kappa - half, kappa.kappa + half),
    }


def by_model(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each comparison twice, once as each of its models scored in it."""
    first = pairs.assign(model=pairs["first"])
    second = pairs.assign(model=pairs["second"], human=1 - pairs.human, judge=1 - pairs.judge)
    return pd.concat([first, second]).sort_index(kind="stable")


def mean(values: Floats) -> Estimate:
    """A mean with a normal interval that takes the values as independent."""
    return Estimate(values.mean(), *DescrStatsW(values).zconfint_mean())


def small_sample_mean(values: Floats) -> Estimate:
    """A mean with Student's interval."""
    return Estimate(values.mean(), *DescrStatsW(values).tconfint_mean())


def _by_question(model: Any, questions: pd.Series) -> Any:
    """A fit whose intervals allow for comparisons on one question being alike."""
    return model.fit(
        cov_type="cluster", cov_kwds={"groups": pd.factorize(questions)[0]}, use_t=True
    )


def clustered_mean(values: pd.Series, questions: pd.Series) -> Estimate:
    """A mean whose interval is clustered by question."""
    fit = _by_question(sm.OLS(values.to_numpy(), np.ones(len(values))), questions)
    return Estimate(fit.params[0], *fit.conf_int()[0])


def win_rates(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each model's win rate by the judge and by the humans, and the gap with both intervals."""
    rows = {
        model: {
            "n": len(own),
            "judge": own.judge.mean(),
            "human": own.human.mean(),
            "gap": mean(own.judge - own.human),
            "clustered": clustered_mean(own.judge - own.human, own.question_id),
        }
        for model, own in by_model(pairs).groupby("model")
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def bias_regression(pairs: pd.DataFrame, judge: str) -> pd.DataFrame:
    """Judge minus human, on the difference in strength and on which side the judge itself is.

    A model's strength is its human win rate without the comparison at hand, so that no verdict
    stands on both sides of the equation.
    """
    totals = by_model(pairs).groupby("model").human.agg(["sum", "size"])

    def strength(model: pd.Series, score: pd.Series) -> pd.Series:
        return (model.map(totals["sum"]) - score) / (model.map(totals["size"]) - 1)

    terms = pd.DataFrame(
        {
            "constant": 1.0,
            "strength margin": strength(pairs["first"], pairs.human)
            - strength(pairs["second"], 1 - pairs.human),
            "own side": (pairs["first"] == judge).astype(int)
            - (pairs["second"] == judge).astype(int),
        }
    )
    model = sm.OLS(pairs.judge - pairs.human, terms)
    hc3, clustered = model.fit(cov_type="HC3"), _by_question(model, pairs.question_id)

    def estimates(fit: Any) -> list[Estimate]:
        return [Estimate(value, *fit.conf_int().loc[term]) for term, value in fit.params.items()]

    columns = {
        "estimate": hc3.params,
        "hc3": estimates(hc3),
        "p": hc3.pvalues,
        "clustered": estimates(clustered),
    }
    return pd.DataFrame(columns).rename_axis("term")


class Powered(NamedTuple):
    """A prediction-powered estimate."""

    estimate: Estimate
    weight: float  # λ: how far the judge is trusted, from 0 to 1


def prediction_powered(human: Floats, judge: Floats, unlabelled: Floats) -> Powered:
    """The PPI++ mean (Angelopoulos, Duchi and Zrnic, 2023).

    `human` and `judge` score the labelled items, and `unlabelled` is the judge on the rest.
    """
    labelled, rest = len(human), len(unlabelled)
    spread = (1 + labelled / rest) * np.concatenate([judge, unlabelled]).var(ddof=1)
    weight = float(np.clip(np.cov(human, judge, ddof=0)[0, 1] / spread, 0, 1)) if spread else 0.0
    residual = human - weight * judge
    value = weight * unlabelled.mean() + residual.mean()
    half = Z * np.sqrt(weight**2 * unlabelled.var(ddof=1) / rest + residual.var(ddof=1) / labelled)
    return Powered(Estimate(value, value - half, value + half), weight)


def label_at_random(
    human: Floats, judge: Floats, budget: int, draws: int, random: np.random.Generator
) -> list[dict[str, Estimate]]:
    """Simulate having human verdicts on only `budget` of the comparisons, `draws` times over.

    Each draw gives the win rate from the judge alone, from those verdicts alone, and from both.
    """
    judge_alone = mean(judge)
    return [
        {
            "judge": judge_alone,
            "human": small_sample_mean(human[labelled]),
            "ppi": prediction_powered(human[labelled], judge[labelled], judge[~labelled]).estimate,
        }
        for labelled in (random.permutation(len(human)) < budget for _ in range(draws))
    ]


def coverage(draws: list[dict[str, Estimate]], target: float) -> dict[str, float]:
    """For each kind of interval, the share that hold the target and their mean width."""
    summary = {}
    for kind in draws[0]:
        intervals = [draw[kind] for draw in draws]
        summary[f"{kind}_covers"] = float(
            np.mean([each.low <= target <= each.high for each in intervals])
        )
        summary[f"{kind}_width"] = float(np.mean([each.high - each.low for each in intervals]))
    return summary
