"""A simulated trial. For real data, start with: trial = read_table("data/scores.csv")"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from onrecord import Estimate, report

random = np.random.default_rng(1)
trial = pd.DataFrame({"group": ["control", "treated"] * 60})
trial["score"] = random.normal(50, 8, len(trial)) + 6 * (trial.group == "treated")

fit = smf.ols("score ~ group", trial).fit(cov_type="HC3")
term = "group[T.treated]"

chart, axes = plt.subplots(figsize=(5, 1.8))
for name, scores in trial.groupby("group").score:
    axes.plot(scores, [name] * len(scores), "o", alpha=0.4)
axes.set(xlabel="Score", ylim=(-0.6, 1.6))

report(
    n=len(trial),
    effect=Estimate(fit.params[term], *fit.conf_int().loc[term]),
    groups=trial.groupby("group").score.agg(["count", "mean", "std"]),
    chart=chart,
)
