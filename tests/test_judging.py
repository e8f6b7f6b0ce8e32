"""The MT-Bench estimators, against reference values.

The independent and HC3 figures are those first published with the truescore library.
"""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from analysis import judging
from tests.series import REPOSITORY, cases

RATES = {
    "alpaca-13b": (582, 0.2388, 0.2938, -0.0550, -0.0817, -0.0283, -0.0854, -0.0246),
    "claude-v1": (594, 0.7146, 0.6776, 0.0370, 0.0063, 0.0678, -0.0040, 0.0781),
    "gpt-3.5-turbo": (678, 0.6158, 0.6431, -0.0273, -0.0560, 0.0015, -0.0569, 0.0023),
    "gpt-4": (578, 0.8521, 0.7249, 0.1272, 0.0953, 0.1591, 0.0893, 0.1650),
    "llama-13b": (611, 0.1154, 0.1776, -0.0622, -0.0847, -0.0397, -0.0893, -0.0351),
    "vicuna-13b-v1.2": (585, 0.4615, 0.4735, -0.0120, -0.0428, 0.0188, -0.0472, 0.0232),
}


def three(estimate):
    return estimate.value, estimate.low, estimate.high


@pytest.fixture(scope="module")
def pairs():
    folder = REPOSITORY / "analysis/mt-bench/data"
    return judging.comparisons(
        *(pd.read_csv(folder / f"mt_bench_{name}.csv") for name in ("human", "gpt4_pair"))
    )


@pytest.fixture(scope="module")
def own(pairs):
    rows = judging.by_model(pairs).query("model == 'gpt-4'")
    return rows.human.to_numpy(), rows.judge.to_numpy()


def test_agreement(pairs):
    assert (len(pairs), len(judging.decisive(pairs)), (pairs.votes == 1).sum()) == (1814, 1078, 853)
    assert {name: three(estimate) for name, estimate in judging.agreement(pairs).items()} == {
        "accuracy": approx((0.8840, 0.8636, 0.9018), abs=5e-5),
        "sensitivity": approx((0.8891, 0.8608, 0.9122), abs=5e-5),
        "specificity": approx((0.8782, 0.8467, 0.9040), abs=5e-5),
        "kappa": approx((0.7670, 0.7286, 0.8054), abs=5e-5),
    }


def test_win_rates(pairs):
    found = {
        row.Index: (row.n, row.judge, row.human, *three(row.gap), *three(row.clustered)[1:])
        for row in judging.win_rates(pairs).itertuples()
    }
    assert found == {model: approx(row, abs=5e-5) for model, row in RATES.items()}


@cases(
    ("term", "hc3", "p", "clustered"),
    {
        "strength margin": (
            "strength margin",
            (0.12401, 0.07366, 0.17436),
            1.4e-06,
            (0.0586, 0.1894),
        ),
        "own side": ("own side", (0.09342, 0.05641, 0.13042), 7.5e-07, (0.0479, 0.1390)),
    },
)
def test_regression(pairs, term, hc3, p, clustered):
    row = judging.bias_regression(pairs, "gpt-4").loc[term]
    assert three(row.hc3) == approx(hc3, abs=5e-6)
    assert row.p == approx(p, rel=0.02)
    assert three(row.clustered)[1:] == approx(clustered, abs=5e-5)


def test_prediction_powered_with_every_sixth_labelled(own):
    human, judge = own
    labelled = np.arange(len(human)) % 6 == 0
    estimate, weight = judging.prediction_powered(
        human[labelled], judge[labelled], judge[~labelled]
    )
    assert (weight, *three(estimate)) == approx((0.1254, 0.6925, 0.6190, 0.7660), abs=5e-5)


def test_coverage(own):
    draws = judging.label_at_random(*own, 100, 600, np.random.default_rng(7))
    found = judging.coverage(draws, own[0].mean())
    assert found["judge_covers"] == 0
    assert (found["human_covers"], found["ppi_covers"]) == approx((0.963, 0.965), abs=0.02)
    assert (found["human_width"], found["ppi_width"]) == approx((0.143, 0.136), abs=0.002)


def test_an_unknown_verdict_is_refused():
    votes = pd.DataFrame(
        {"question_id": [1], "turn": 1, "model_a": "a", "model_b": "b", "winner": "modle_a"}
    )
    with pytest.raises(ValueError, match="modle_a"):
        judging.verdicts(votes)


@pytest.mark.parametrize("side", [0.0, 1.0])
def test_a_judge_that_always_picks_one_side_has_a_kappa_of_zero(side):
    pairs = pd.DataFrame({"human": [1.0] * 30 + [0.0] * 20, "judge": side})
    assert three(judging.agreement(pairs)["kappa"]) == approx((0, 0, 0), abs=1e-6)
