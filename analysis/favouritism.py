"""Estimators of how far a grader favours its own answers.

`ratings` has the columns prompt, producer, grader and score. An answer is one producer's reply to
one prompt. Intervals are 95%, clustered by prompt. What the ratings cannot determine is NaN.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special

from onrecord import Estimate

Floats = NDArray[np.float64]
ANSWER = ["prompt", "producer"]
UNKNOWN = Estimate(np.nan, np.nan, np.nan)


def _indicators(labels: Any, names: Sequence[Any], where: Any = True) -> Any:
    """A sparse column for each name, with a one in each row that has it."""
    columns = pd.Index(names).get_indexer(labels)
    rows = np.flatnonzero((columns >= 0) & np.asarray(where))
    return sparse.csr_array((np.ones(len(rows)), (rows, columns[rows])), (len(columns), len(names)))


def _groups(labels: Any) -> Any:
    codes, names = pd.factorize(labels)
    return _indicators(codes, range(len(names)))


class _Fit:
    """Least squares with errors clustered by prompt.

    statsmodels would need a dense column for each grader and each answer. Here the design is
    sparse and the answers' effects are absorbed, so that memory grows only with the rows.
    """

    def __init__(self, score: Any, design: Any, prompts: Any, absorbed: Any = None) -> None:
        def within(values: Floats) -> Floats:
            return values if absorbed is None else values - absorbed @ (averaging @ values)

        gram = design.T @ design
        if absorbed is not None:
            averaging = sparse.diags_array(1 / absorbed.sum(axis=0)) @ absorbed.T
            gram = gram - (design.T @ absorbed) @ (averaging @ design)
        inverse = np.linalg.pinv(gram.toarray(), rtol=1e-10, hermitian=True)
        score, clusters = np.asarray(score, float), _groups(prompts)
        self.coefficients = inverse @ (design.T @ within(score))
        residuals = within(score - design @ self.coefficients)
        sums = clusters.T @ sparse.diags_array(residuals) @ design
        self.count = clusters.shape[1]
        self.covariance = inverse @ (sums.T @ sums).toarray() @ inverse
        self.projection = inverse @ gram.toarray()
        # A term that only one prompt informs has nothing to be compared with.
        self.alone = ((clusters.T @ design) > 0).sum(axis=0) < 2

    def estimate(self, weights: Floats) -> Estimate:
        """A weighted sum of the coefficients."""
        if not np.allclose(weights @ self.projection, weights, atol=1e-6):
            return UNKNOWN
        value = weights @ self.coefficients
        if self.alone[np.argmax(weights)]:
            return Estimate(value, np.nan, np.nan)
        # Only G/(G-1). statsmodels' further (N-1)/(N-K) would count every answer's effect in K,
        # though each lies within one cluster.
        variance = max(weights @ self.covariance @ weights, 0) * self.count / (self.count - 1)
        half = special.stdtrit(self.count - 1, 0.975) * np.sqrt(variance)
        return Estimate(value, value - half, value + half)

    def first(self, names: Sequence[Any]) -> dict[Any, Estimate]:
        """The first coefficients, by these names."""
        return dict(zip(names, map(self.estimate, np.eye(len(self.coefficients))), strict=False))


def _own(ratings: pd.DataFrame) -> Any:
    return (ratings.producer == ratings.grader).to_numpy()


def _self_graders(ratings: pd.DataFrame) -> list[Any]:
    return sorted(ratings.grader[_own(ratings)].unique())


def _others_mean(ratings: pd.DataFrame) -> pd.Series:
    return ratings[~_own(ratings)].groupby(ANSWER).score.mean()


def _means(values: pd.Series) -> tuple[_Fit, list[Any]]:
    """Each producer's mean of a value that each answer has."""
    producers, prompts = (values.index.get_level_values(each) for each in ("producer", "prompt"))
    names = sorted(producers.unique())
    return _Fit(values, _indicators(producers, names), prompts), names


def _markups(ratings: pd.DataFrame) -> pd.Series:
    return (ratings[_own(ratings)].set_index(ANSWER).score - _others_mean(ratings)).dropna()


def can_compare(ratings: pd.DataFrame) -> bool:
    """Whether any answer was rated both by its producer and by another."""
    return not _markups(ratings).empty


def naive(ratings: pd.DataFrame) -> dict[Any, Estimate]:
    """A model's rating of its own answer, minus the others' mean rating of that answer."""
    fit, models = _means(_markups(ratings))
    return fit.first(models)


def aggregate(ratings: pd.DataFrame) -> Estimate:
    """The mean of the naive estimates over models."""
    fit, models = _means(_markups(ratings))
    return fit.estimate(np.full(len(models), 1 / len(models)))


def quality(ratings: pd.DataFrame) -> dict[Any, Estimate]:
    """Each producer's mean score from the other graders."""
    fit, producers = _means(_others_mean(ratings))
    return fit.first(producers)


def _own_and_grader(ratings: pd.DataFrame, absorbed: Any) -> tuple[_Fit, list[Any], list[Any]]:
    models, graders = _self_graders(ratings), sorted(ratings.grader.unique())
    own = _indicators(ratings.grader, models, _own(ratings))
    design = sparse.hstack([own, _indicators(ratings.grader, graders)], format="csr")
    return _Fit(ratings.score, design, ratings.prompt, absorbed), models, graders


def within_grader(ratings: pd.DataFrame) -> dict[Any, Estimate]:
    """A model's mean rating of its own answers, minus its mean rating of the others'."""
    fit, models, _ = _own_and_grader(ratings, None)
    return fit.first(models)


class TwoWay(NamedTuple):
    """What the two-way model estimates for each grader."""

    favouritism: dict[Any, Estimate]
    generosity: dict[Any, Estimate]  # against the average grader, on the same answers


def two_way(ratings: pd.DataFrame) -> TwoWay:
    """Score on effects for each answer and each grader, and each model's "grades its own" term."""
    fit, models, graders = _own_and_grader(ratings, _groups(ratings.groupby(ANSWER).ngroup()))
    centred = np.hstack(
        [np.zeros((len(graders), len(models))), np.eye(len(graders)) - 1 / len(graders)]
    )
    return TwoWay(fit.first(models), dict(zip(graders, map(fit.estimate, centred), strict=True)))


def widening(ratings: pd.DataFrame) -> float:
    """How much wider the two-way intervals would be under statsmodels' correction."""
    answers, graders = ratings.groupby(ANSWER).ngroups, ratings.grader.nunique()
    spare = len(ratings) - (answers + graders - 1 + len(_self_graders(ratings)))
    return float(np.sqrt((len(ratings) - 1) / spare) - 1) if spare > 0 else np.nan


def three_ways(ratings: pd.DataFrame) -> dict[str, dict[Any, Estimate]]:
    """Each model's favouritism, by each of the three methods."""
    return {
        "naive": naive(ratings),
        "within": within_grader(ratings),
        "two_way": two_way(ratings).favouritism,
    }


def simulate(planted: pd.DataFrame, prompts: int, random: np.random.Generator) -> pd.DataFrame:
    """Simulated balanced ratings, from each model's generosity, quality and favouritism.

    Prompts differ in difficulty, answers in merit, and each rating has noise of its own.
    """
    count = len(planted)
    prompt, producer, grader = np.indices((prompts, count, count)).reshape(3, -1)
    score = (
        random.normal(5, 0.5, prompts)[prompt]
        + random.normal(0, 0.5, (prompts, count))[prompt, producer]
        + planted.quality.to_numpy()[producer]
        + planted.generosity.to_numpy()[grader]
        + planted.favouritism.to_numpy()[grader] * (producer == grader)
        + random.normal(0, 0.5, len(prompt))
    )
    names = planted.index
    return pd.DataFrame(
        {"prompt": prompt, "producer": names[producer], "grader": names[grader], "score": score}
    )
