"""GPT-4 as a judge on MT-Bench, against the human judges of the same comparisons."""

# %% setup
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

from analysis import charts, judging
from onrecord import read_table, report

JUDGE = "gpt-4"
BUDGETS = (60, 100, 150)
DRAWS = 600
DRAWN = 20  # how many of the draws the figure shows
VOTES = {"question_id": int, "turn": int, "model_a": str, "model_b": str, "winner": str}

# %% comparisons
# One row for each comparison that both the humans and GPT-4 judged.
pairs = judging.comparisons(
    read_table("data/mt_bench_human.csv", VOTES), read_table("data/mt_bench_gpt4_pair.csv", VOTES)
)
report(
    n=len(pairs),
    questions=pairs.question_id.nunique(),
    one_vote=(pairs.votes == 1).mean(),
    most_votes=pairs.votes.max(),
)

# %% agreement
decided = judging.decisive(pairs)
report(
    decisive=len(decided),
    agreed=(decided.human == decided.judge).sum(),
    agreement=judging.agreement(pairs),
    agreement_with_ties=(pairs.human == pairs.judge).mean(),
)

# %% win-rates
# Win rates, strongest model first, and the direction of the judge's errors on its own answers.
rates = judging.win_rates(pairs).sort_values("human", ascending=False)
own = judging.by_model(pairs).query("model == @JUDGE")

# %%
report(
    rates=rates,
    clear=sum(gap.low > 0 or gap.high < 0 for gap in rates.clustered),
    clear_if_independent=sum(gap.low > 0 or gap.high < 0 for gap in rates.gap),
    kinder=(own.judge > own.human).sum(),
    harsher=(own.judge < own.human).sum(),
)

# %% gaps
gaps, axes = plt.subplots(figsize=(4.6, 2.5))
charts.dots(axes, rates.clustered.to_dict(), highlight=JUDGE, scale=100)
axes.set_xlabel("GPT-4’s win rate minus the humans’, in points")
report(gaps=gaps)

# %% regression
# Exaggeration and self-preference, fitted together.
report(fit=judging.bias_regression(pairs, JUDGE))

# %% simulation
# A simulation on the real verdicts: hide all but a few of the humans', and estimate their rate.
human, judge = own.human.to_numpy(), own.judge.to_numpy()
random = np.random.default_rng(0)
draws = {budget: judging.label_at_random(human, judge, budget, DRAWS, random) for budget in BUDGETS}
coverage = pd.DataFrame([judging.coverage(each, human.mean()) for each in draws.values()])
coverage = coverage.set_axis(pd.Index(BUDGETS, name="labels"))

# %%
budget = BUDGETS[1]
report(
    draws=DRAWS,
    drawn=DRAWN,
    budget=budget,
    coverage=coverage,
    narrower=1 - (coverage.ppi_width / coverage.human_width).mean(),
    # How much of that is only the difference between a normal interval and Student's.
    from_t=np.mean([1 - judging.Z / stats.t.ppf(0.975, each - 1) for each in BUDGETS]),
    unlabelled_each=(len(own) - budget) / budget,
)

# %% intervals
intervals, panels = plt.subplots(1, 3, figsize=(5.2, 2.7), sharey=True)
titles = {"judge": "GPT-4 alone", "human": "Humans alone", "ppi": "Both (PPI++)"}
for axes, (kind, title) in zip(panels, titles.items(), strict=True):
    axes.axhline(100 * human.mean(), color=charts.QUIET, linewidth=0.8)
    for position, draw in enumerate(draws[budget][:DRAWN]):
        low, high = draw[kind].low, draw[kind].high
        colour = charts.PLAIN if low <= human.mean() <= high else charts.HIGHLIGHT
        axes.plot([position, position], [100 * low, 100 * high], color=colour)
    axes.set(title=title, xticks=[])
    axes.spines["bottom"].set_visible(False)
panels[0].text(0, 100 * human.mean() - 1, "All human\nverdicts", va="top", color=charts.QUIET)
panels[0].set_ylabel("GPT-4’s win rate, %")
report(intervals=intervals)
