"""Do graders favour their own answers? Every real-data result comes from data/ratings.csv alone."""

# %% setup
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from analysis import charts, favouritism
from onrecord import read_table, report

RATING = {"prompt": str, "producer": str, "grader": str}
TITLES = {"naive": "Naive", "within": "Within-grader", "two_way": "Two-way"}
MOST_CHARTED = 12
# The simulation's graders, each made to top one of the three rankings, and one that tops none.
PLANTED = pd.DataFrame(
    {"generosity": [1.0, 0, 0, -1], "quality": [0, 1.0, 0, -1], "favouritism": [0, 0, 0.5, 0]},
    index=pd.Index(["Generous", "Able", "Vain", "Dour"], name="model"),
)
SIMULATED_PROMPTS, DRAWS = 40, 200

# %% ratings
ratings = read_table("data/ratings.csv", RATING | {"score": float}, unique=list(RATING))
ratings = ratings.dropna(subset="score")
if ratings.isna().any(axis=None):
    raise SystemExit("data/ratings.csv has a score without its prompt, producer or grader.")
if np.isinf(ratings.score).any():
    raise SystemExit("data/ratings.csv has an infinite score. Fix it, or empty the cell.")
if ratings.grader.nunique() < 3:
    raise SystemExit("fewer than three graders cannot separate favouritism from generosity.")
if not favouritism.can_compare(ratings):
    raise SystemExit(
        "no answer was rated by both its producer and another grader. Check the names."
    )
report(
    ratings=len(ratings),
    prompts=ratings.prompt.nunique(),
    answers=ratings.groupby(favouritism.ANSWER).ngroups,
)

# %% estimators
# The pre-registered result, and the three estimators that share it as their mean.
found = favouritism.three_ways(ratings)
models = sorted(found["two_way"], key=lambda name: -np.nan_to_num(found["two_way"][name].value))
estimates = pd.DataFrame(
    {way: [each.get(name, favouritism.UNKNOWN) for name in models] for way, each in found.items()},
    models,
)
report(aggregate=favouritism.aggregate(ratings), estimates=estimates.rename_axis("model"))
report(widening=favouritism.widening(ratings))

# %% confounds
# What confounds the first two: how generous each grader is, and how good each producer.
generosity = pd.Series(favouritism.two_way(ratings).generosity)
graders = ratings.groupby("grader").score.agg(mean="mean", spread="std")
levelled = ratings.score - ratings.grader.map(generosity.map(lambda each: each.value)).fillna(0)
quality = {
    "as_rated": favouritism.quality(ratings),
    "levelled": favouritism.quality(ratings.assign(score=levelled)),
}
report(
    graders=graders.assign(generosity=generosity).sort_values("mean", ascending=False),
    producers=pd.DataFrame(quality).rename_axis("producer"),
)

# %% rankings
charted = estimates.head(MOST_CHARTED).rename(lambda name: name.removesuffix("-Instruct"))
rankings, panels = plt.subplots(1, 3, figsize=(4.7, 0.7 + 0.45 * len(charted)), sharey=True)
ranks = charted.map(lambda each: each.value).rank(ascending=False)
most_moved = (ranks.max(axis=1) - ranks.min(axis=1)).idxmax() if len(ranks) else None
for axes, (estimator, title) in zip(panels, TITLES.items(), strict=True):
    charts.ranked_dots(axes, charted[estimator].to_dict(), highlight=most_moved)
    axes.set_title(title)
panels[1].set_xlabel("Self-preference, in points of score")
report(rankings=rankings)

# %% without-the-weakest
# Not in the plan: does the result survive without the weakest producer, as producer and as grader?
weakest = min(quality["levelled"], key=lambda name: quality["levelled"][name].value)
rest = ratings[(ratings.producer != weakest) & (ratings.grader != weakest)]
if rest.grader.nunique() >= 3 and favouritism.can_compare(rest):
    of_weakest = ratings.producer == weakest
    means = ratings.groupby(["grader", of_weakest]).score.mean().unstack()
    report(
        weakest=weakest,
        marked_down=(means[False] - means[True]).rename("by"),
        rest_aggregate=favouritism.aggregate(rest),
        rest=pd.Series(favouritism.two_way(rest).favouritism, name="two_way").rename_axis("model"),
    )

# %% simulation
# A simulation, where the truth is known because we planted it.
random = np.random.default_rng(0)
experiments = [favouritism.simulate(PLANTED, SIMULATED_PROMPTS, random) for _ in range(DRAWS)]
draws = pd.DataFrame(
    (draw, estimator, model, each.value, each.low <= PLANTED.favouritism[model] <= each.high)
    for draw, experiment in enumerate(experiments)
    for estimator, by_model in favouritism.three_ways(experiment).items()
    for model, each in by_model.items()
).set_axis(["draw", "estimator", "model", "value", "covers"], axis=1)

# %%
leaders = draws.loc[draws.groupby(["estimator", "draw"]).value.idxmax()]
report(
    draws=DRAWS,
    simulated_prompts=SIMULATED_PROMPTS,
    simulated=PLANTED.join(draws.pivot_table("value", "model", "estimator")),
    covers=draws.groupby("estimator").covers.mean(),
    finds=(leaders.model == PLANTED.favouritism.idxmax()).groupby(leaders.estimator).mean(),
)
