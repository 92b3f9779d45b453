"""Holds a study's CSV files and a comparison to SciPy, NumPy and krippendorff."""

import json
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
from scipy import stats


def near(ours: float, theirs: float, tolerance: float = 1e-4) -> None:
    assert abs(ours - theirs) < tolerance, (ours, theirs)


def nominal_alpha(table: pd.DataFrame) -> float:
    codes = pd.factorize(table.to_numpy().ravel())[0].reshape(table.shape)
    return krippendorff.alpha(codes.T, level_of_measurement="nominal")


def check_variances(summary: pd.Series, right: pd.DataFrame) -> None:
    values = right.to_numpy()
    tasks, judges = values.shape
    rows, columns = values.mean(axis=1, keepdims=True), values.mean(axis=0, keepdims=True)
    rest = ((values - rows - columns + values.mean()) ** 2).sum() / (tasks - 1) / (judges - 1)
    parts = np.clip([rows.var(ddof=1) - rest / judges, columns.var(ddof=1) - rest / tasks], 0, None)
    near(summary.variance_tasks, 100 * parts[0] / (parts.sum() + rest))
    near(summary.variance_judges, 100 * parts[1] / (parts.sum() + rest))


def check_position(summary: pd.Series, cast: pd.DataFrame) -> None:
    placed = cast.dropna(subset="position").assign(
        chose=lambda it: it.outcome.isin(["right", "wrong-arguments"])
    )
    points = placed.groupby(["expected", "task"])[["position", "chose"]].mean().reset_index()
    design = np.column_stack([points.position, pd.get_dummies(points.expected, dtype=float)])
    slopes, residual, *_ = np.linalg.lstsq(design, points.chose)
    variance = residual[0] / (len(points) - design.shape[1]) * np.linalg.inv(design.T @ design)
    near(summary.position_effect, 100 * slopes[0])
    near(summary.position_effect_high, 100 * (slopes[0] + 1.959964 * variance[0, 0] ** 0.5))


ballots, summaries, judges, pairs, trims, ranks = (
    pd.read_csv(f"{name}.csv")
    for name in ["ballots", "summary", "judges", "pairs", "trims", "ranks"]
)
ballots["right"] = (ballots.outcome == "right").astype(float)
assert (len(summaries), len(pairs), len(ranks)) == (4, 40, 10)

for _, summary in summaries.iterrows():
    cast = ballots[ballots.case == summary.case]
    choices, right = (
        cast.pivot(index="task", columns="judge", values=it) for it in ["choice", "right"]
    )
    near(summary.alpha_choice, nominal_alpha(choices))
    near(summary.alpha_outcome, nominal_alpha(right))
    check_variances(summary, right)
    check_position(summary, cast)
    own_pairs = pairs[pairs.case == summary.case]
    for pair in own_pairs.itertuples():
        near(pair.agreement, 100 * (choices[pair.a] == choices[pair.b]).mean())
        near(pair.correlation, stats.pearsonr(right[pair.a], right[pair.b]).statistic)
    near(summary.effective_judges, 5 / (1 + 4 * max(own_pairs.correlation.mean(), 0)))
    own_judges = judges[judges.case == summary.case]
    for judge in own_judges.itertuples():
        test = stats.binomtest(int(right[judge.judge].sum()), len(right))
        near(judge.accuracy_low, 100 * test.proportion_ci(method="wilson").low)
    for trim in trims[trims.case == summary.case].itertuples():
        near(trim.score, stats.trim_mean(own_judges.total, trim.trimmed / 5))

totals = judges.pivot(index="case", columns="judge", values="total")
for rank in ranks.itertuples():
    near(rank.kendall_tau, stats.kendalltau(totals[rank.a], totals[rank.b]).statistic)


def totals_of(path: str) -> pd.Series:
    judges = json.loads(Path(path).read_text())["score"]["judges"]
    return pd.Series({judge["id"]: judge["total"] for judge in judges})


# Both runs keep the same three of five judges.
both = (totals_of("a.json") + totals_of("b.json")).round(5)
kept = both.sort_index().sort_values(kind="stable").index[1:-1]


def weighted_credits(path: str) -> pd.Series:
    """Each task's part of the judged score, in a suite of eight tasks for each of three tools."""
    report = json.loads(Path(path).read_text())
    cast = pd.DataFrame(report["ballots"])
    cast = cast[cast.judge.isin(kept)]
    is_call = cast.task.str[1:].astype(int) % 4 != 3
    right, chose = cast.outcome == "right", cast.outcome.isin(["right", "wrong-arguments"])
    cast = cast.assign(part=np.where(is_call, (45 * chose + 30 * right) / 24, 10 * right / 8))
    return cast.groupby("task").part.mean() / 85


paired = json.loads(Path("comparison.json").read_text())["paired"]
moves = weighted_credits("b.json") - weighted_credits("a.json")
near(paired["change"], 100 * moves.sum())
moved = moves[moves.abs() > 1e-12].to_numpy()
test = stats.permutation_test(
    (moved,), np.sum, permutation_type="samples", n_resamples=2**17, rng=1
)
near(paired["p_value"], test.pvalue, 1e-5 if len(moved) <= 16 else 0.015)
print(f"{len(moved)} tasks moved; p is {paired['p_value']} here and {test.pvalue} in SciPy")
