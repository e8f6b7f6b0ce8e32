"""The self-preference estimators, on simulated ratings."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx

from analysis import favouritism
from tests.series import REPOSITORY, cases

PLANTED = pd.DataFrame(
    {
        "generosity": [1.0, 0, 0, -0.5],
        "quality": [0, 1.0, 0, -0.5],
        "favouritism": [0, 0, 0.5, 0.2],
    },
    index=list("abcd"),
)


def simulated(prompts=30, seed=0):
    return favouritism.simulate(PLANTED, prompts, np.random.default_rng(seed))


def ragged():
    """Ratings with gaps, a grader that produced nothing and a producer that never grades."""
    ratings = simulated().sample(frac=0.8, random_state=0)
    return ratings.assign(grader=ratings.grader.replace("d", "outsider"))


def by_dummies(score, terms, prompts):
    """Plain OLS in statsmodels, with the usual G / (G - 1) for few clusters."""
    options = {"groups": prompts, "use_correction": False}
    fit = sm.OLS(score, terms.astype(float)).fit(cov_type="cluster", cov_kwds=options, use_t=True)
    half = (fit.conf_int()[1] - fit.params) * np.sqrt(prompts.nunique() / (prompts.nunique() - 1))
    return {
        term: approx((value, value - half[term], value + half[term]))
        for term, value in fit.params.items()
    }


@cases("ratings", {"balanced": simulated(), "ragged": ragged()})
def test_they_equal_ols_with_dummy_variables(ratings):
    own = pd.get_dummies(ratings.grader.where(ratings.grader == ratings.producer))
    graders = pd.get_dummies(ratings.grader, prefix="grader")
    answers = pd.get_dummies(ratings.prompt.astype(str) + ratings.producer, prefix="answer")
    wide = ratings.pivot(index=["prompt", "producer"], columns="grader", values="score")
    markups = pd.DataFrame(
        [
            (prompt, who, row[who] - row.drop(who).mean())
            for (prompt, who), row in wide.iterrows()
            if who in row
        ],
        columns=["prompt", "producer", "markup"],
    ).dropna()
    expected = {
        "naive": by_dummies(markups.markup, pd.get_dummies(markups.producer), markups.prompt),
        "within": by_dummies(ratings.score, own.join(graders), ratings.prompt),
        "two_way": by_dummies(
            ratings.score, own.join([graders.iloc[:, 1:], answers]), ratings.prompt
        ),
    }
    for way, found in favouritism.three_ways(ratings).items():
        assert list(found) == list(own.columns)
        for model, estimate in found.items():
            assert (estimate.value, estimate.low, estimate.high) == expected[way][model]


@pytest.mark.parametrize("seed", range(3))
def test_in_a_balanced_design_all_three_average_to_the_aggregate(seed):
    ratings = simulated(7, seed)
    ratings["score"] **= 2  # the identity needs no additive model
    for found in favouritism.three_ways(ratings).values():
        assert np.mean([estimate.value for estimate in found.values()]) == approx(
            favouritism.aggregate(ratings).value
        )


def test_only_the_two_way_estimator_recovers_what_was_planted():
    ratings = simulated(3000)
    found = pd.DataFrame(favouritism.three_ways(ratings)).map(lambda estimate: estimate.value)
    assert found.idxmax().to_dict() == {"naive": "a", "within": "b", "two_way": "c"}
    assert found.two_way.tolist() == approx(PLANTED.favouritism.tolist(), abs=0.04)
    generosity = [estimate.value for estimate in favouritism.two_way(ratings).generosity.values()]
    assert generosity == approx((PLANTED.generosity - PLANTED.generosity.mean()).tolist(), abs=0.04)


def test_intervals_cover_at_their_nominal_rate():
    models, aggregates = [], []
    for seed in range(300):
        ratings = simulated(20, seed)
        found = favouritism.two_way(ratings).favouritism
        models += [
            estimate.low <= PLANTED.favouritism[name] <= estimate.high
            for name, estimate in found.items()
        ]
        estimate = favouritism.aggregate(ratings)
        aggregates.append(estimate.low <= PLANTED.favouritism.mean() <= estimate.high)
    assert (np.mean(models), np.mean(aggregates)) == approx((0.95, 0.95), abs=0.025)


def test_what_the_ratings_cannot_determine_is_nan():
    ratings = simulated().query("grader != 'd' or producer == 'd'")  # d grades only itself
    found = favouritism.two_way(ratings).favouritism
    assert np.isnan(found["d"].value)
    assert found["c"].low < 0.5 < found["c"].high


@pytest.fixture
def theirs(series):
    shutil.copytree(
        REPOSITORY / "analysis", series.root / "analysis", ignore=shutil.ignore_patterns("data")
    )
    return lambda ratings: series.write(
        "analysis/self-preference/data/ratings.csv", ratings.to_csv(index=False)
    )


def test_the_script_runs_on_other_peoples_ratings(series, theirs):
    names = {"a": "NA", "b": "007", "c": "a $b$ $\\c$", "d": "None"}
    ratings = ragged().replace(names).rename(columns=str.title)
    ratings.iloc[0, -1] = np.nan
    theirs(ratings)
    results = json.loads(series.build("run", "self-preference", "--json").out)
    assert results["ratings"] == len(ratings) - 1
    expected = favouritism.two_way(ragged().iloc[1:]).favouritism
    assert {row["model"]: row["two_way"]["value"] for row in results["estimates"]} == {
        names[model]: approx(estimate.value) for model, estimate in expected.items()
    }


@cases(
    ("change", "message"),
    {
        "too few graders": (lambda r: r[r.grader < "c"], "fewer than three graders"),
        "duplicate row": (
            lambda r: pd.concat([r.head(20), r.head(1)]),
            "ratings.csv:22: this row is a duplicate of row 2",
        ),
        "word for a score": (
            lambda r: r.assign(score=r.score.astype(object).mask(r.index == 3, "good")),
            "ratings.csv:5: in the column 'score', 'good'",
        ),
        "names do not match": (lambda r: r.assign(grader=r.grader.str.upper()), "Check the names"),
    },
)
def test_ratings_that_cannot_be_used_are_named(series, theirs, change, message):
    theirs(change(simulated()))
    assert message in series.fail("run", "self-preference")


def test_the_widening_is_that_of_statsmodels_own_correction():
    ratings = simulated(prompts=10)
    own = pd.get_dummies(ratings.grader.where(ratings.grader == ratings.producer))
    graders = pd.get_dummies(ratings.grader, prefix="grader", drop_first=True)
    answers = pd.get_dummies(ratings.prompt.astype(str) + ratings.producer, prefix="answer")
    fit = sm.OLS(ratings.score, own.join([graders, answers]).astype(float)).fit(
        cov_type="cluster", cov_kwds={"groups": ratings.prompt}, use_t=True
    )
    ours = favouritism.two_way(ratings).favouritism["a"]
    theirs = fit.conf_int().loc["a"].diff()[1]
    assert theirs / (ours.high - ours.low) - 1 == approx(favouritism.widening(ratings))
