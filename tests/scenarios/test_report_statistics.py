"""Intervals and tests: their values against SciPy's, and their coverage by seeded simulation."""

import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from report_samples import chase_row, only, paired_rows, random_pairs, report, scene_row


def widened_t(values):
    """The manual's interval and p for independent values."""
    n, mean = len(values), np.mean(values)
    skew = stats.skew(values) / np.sqrt(n)
    tail = abs(skew) + 4 * skew**2
    below, above = (stats.sem(values) * (1 + 4 / (n - 3) + tail * (side * skew > 0))
                    for side in (-1, 1))
    return [approx(value) for value in (
        stats.t.ppf(0.025, n - 1, mean, below), stats.t.ppf(0.975, n - 1, mean, above),
        2 * stats.t.sf(abs(mean) / (below if mean > 0 else above), n - 1))]


def log_interval_and_p(row):
    return [np.log(row["moves_ratio_low"]), np.log(row["moves_ratio_high"]), row["moves_p"]]


def holm(family):
    return [approx(min(1, max(q * sum(r >= q for r in family) for q in family if q <= p)))
            for p in family]


def agrees(low, high, p, null=0):
    return low is None or (low <= null <= high) == (p >= 0.05)


def metrics_of(chase, **variants):
    """Each variant is an array with a row for each seed and a column for each metric."""
    rows = [scene_row(name, seed, **{f"m{i}": value for i, value in enumerate(values)})
            for name, table in variants.items() for seed, values in enumerate(table)]
    return sorted(report(chase, rows)["tables"]["scene-terrain"],
                  key=lambda row: int(row["metric"][1:]))


@pytest.mark.parametrize("count", [6, 12, 300, 6000])
def test_a_ratio_its_interval_and_its_p_agree_with_scipy(chase, count):
    pairs = random_pairs(count)
    new, base = np.array(pairs).T
    row = only(report(chase, paired_rows(pairs))["tables"]["ratios"], pairs=count)
    assert row["moves_ratio"] == approx(stats.gmean(new / base))
    assert row["moves_ratio_of_sums"] == approx(new.sum() / base.sum())
    assert log_interval_and_p(row) == widened_t(np.log(new / base))


def test_a_large_sample_gets_the_bootstraps_interval(chase):
    values = np.random.default_rng(1).exponential(size=4000)
    row = only(metrics_of(chase, v=values[:, None]))
    low, high = stats.bootstrap([values], np.mean, method="percentile", n_resamples=2000,
                                batch=500, random_state=1).confidence_interval
    assert [row["mean_low"], row["mean_high"]] == approx([low, high], abs=0.06 * (high - low))


@pytest.mark.parametrize("count", [2, 5, 6, 8])
def test_pooled_maps_count_as_one_value_each(chase, count):
    maps = [[(new * (3 + m), base) for new, base in random_pairs(40, m)] for m in range(count)]
    means = [np.mean([np.log(new / base) for new, base in pairs]) for pairs in maps]
    rows = [row for m, pairs in enumerate(maps) for row in paired_rows(pairs, map=f"{m}.map")]
    tables = report(chase, rows)["tables"]
    row = only(tables["ratios"])
    assert all(one["moves_p"] < 0.001 for one in tables["ratios-by-map"])
    if count < 6:
        assert (row["moves_ratio_low"], row["moves_p"]) == (None, stats.wilcoxon(means).pvalue)
    else:
        assert log_interval_and_p(row) == widened_t(means)


@pytest.mark.parametrize("values", [[1, 2], [3, 4, 9], [5, 5, 5], [0.1] * 30,
                                    [2, 3, 4, 5, 6, 7, 8, 900]])
def test_few_constant_or_very_skewed_values_get_no_interval(chase, values):
    column = np.array(values)[:, None]
    row = metrics_of(chase, base=0 * column, v=column)[1]
    assert row["mean"] == row["difference"] == approx(np.mean(values))
    assert row["mean_low"] is row["mean_high"] is row["difference_low"] is None
    assert row["p"] == 2 / 2**len(values)


LAWS = {
    "normal": (lambda draw, size: draw.normal(0.5, 1, size), 0.5),
    "exponential": (lambda draw, size: draw.exponential(1, size), 1),
    "lognormal": (lambda draw, size: draw.lognormal(0, 1, size), np.exp(0.5)),
    "mostly 0": (lambda draw, size: draw.exponential(1, size) * (draw.random(size) < 0.1), 0.1),
    "0 or 1": (lambda draw, size: 1 * (draw.random(size) < 0.9), 0.9),
}


@pytest.mark.parametrize("count", [3, 6, 15, 60])
@pytest.mark.parametrize("law", LAWS)
def test_at_most_one_mean_in_20_lies_outside_its_interval(chase, law, count):
    sample, mean = LAWS[law]
    values = sample(np.random.default_rng(count), (count, 1000))
    rows = metrics_of(chase, base=0 * values, v=values)[1::2]
    for key in ["mean", "difference"]:
        shown = [row for row in rows if row[f"{key}_low"] is not None]
        misses = sum(not row[f"{key}_low"] <= mean <= row[f"{key}_high"] for row in shown)
        assert misses <= stats.binom.ppf(0.95, len(rows), 0.05)
        assert count < (60 if law == "mostly 0" else 15) or len(shown) > 700
    assert all(agrees(row["difference_low"], row["difference_high"], row["p"]) for row in rows)


@pytest.mark.parametrize("count", [6, 10, 20])
def test_the_intervals_that_are_shown_cover_a_ratio_when_most_pairs_tie(chase, count):
    moves, chances = np.array([100, 105, 140, 200, 400]), [0.76, 0.06, 0.08, 0.06, 0.04]
    truth = np.exp(np.log(moves / 100) @ chances)
    samples = np.random.default_rng(count).choice(moves, (600, count), p=chances)
    rows = [row for trial, sample in enumerate(samples)
            for row in paired_rows([(new, 100) for new in sample], limit=f"{trial + 1}us")]
    table = report(chase, rows)["tables"]["ratios"]
    shown = [row for row in table if row["moves_ratio_low"] is not None]
    misses = sum(not row["moves_ratio_low"] <= truth <= row["moves_ratio_high"] for row in shown)
    assert shown and misses <= stats.binom.ppf(0.95, len(shown), 0.05)


@pytest.mark.parametrize("sizes", [[4] * 6, [1, 2, 2, 3, 3, 4, 5, 8]])
def test_intervals_over_maps_cover_the_mean_of_all_such_maps(chase, sizes):
    draw = np.random.default_rng(len(sizes))
    rows = []
    for trial, (m, size) in itertools.product(range(400), enumerate(sizes)):
        effect, rate = draw.exponential(0.3), draw.beta(2, 0.5)
        for i in range(size):
            where = {"map": f"{m}.map", "limit": f"{trial + 1}us"}
            moves = round(1e4 * np.exp(effect + draw.normal(0, 0.1)))
            outcome = "captured" if draw.random() < rate else "round_cap"
            rows += [chase_row("mtscopa", i, 10**4, **where), chase_row("new", i, moves, **where),
                     chase_row("shaky", i, outcome=outcome, **where)]
    tables = report(chase, rows)["tables"]
    for table, hunter, key, truth in [("ratios", "new", "moves_ratio", np.exp(0.3)),
                                      ("captures", "shaky", "captured_percent", 80),
                                      ("captures", "shaky", "captured_difference", -20)]:
        shown = [row for row in tables[table]
                 if row["hunter"] == hunter and row[f"{key}_low"] is not None]
        misses = sum(not row[f"{key}_low"] <= truth <= row[f"{key}_high"] for row in shown)
        # Most of these small maps tie in their captures, which leaves no interval.
        assert len(shown) > (40 if key == "captured_difference" else 350)
        assert misses <= stats.binom.ppf(0.95, len(shown), 0.05)
    assert all(agrees(row["moves_ratio_low"], row["moves_ratio_high"], row["moves_p"], 1)
               for row in tables["ratios"])


def test_rates_and_their_differences_are_exact(chase):
    n = 12
    cases = [(gains, losses) for gains in range(n + 1) for losses in range(n + 1 - gains)]
    seeds = np.arange(n)[:, None]
    gains, losses = np.array(cases).T
    rows = metrics_of(chase, base=1 * (seeds < losses), v=1 * (seeds >= n - gains))[1::2]
    for (won, lost), row in list(zip(cases, rows))[1:]:
        exact = stats.binomtest(won, n).proportion_ci()
        assert [row["mean_low"], row["mean_high"]] == approx(list(exact))
        assert row["p"] == approx(stats.binomtest(won, won + lost).pvalue)
        assert agrees(row["difference_low"], row["difference_high"], row["p"])
    low, high = (np.array([row[f"difference_{end}"] for row in rows], float)
                 for end in ["low", "high"])
    counts = np.column_stack([gains, losses, n - gains - losses])
    for won, lost in itertools.product(np.arange(0.01, 1, 0.04), repeat=2):
        if won + lost < 0.99:
            chances = stats.multinomial.pmf(counts, n, [won, lost, 1 - won - lost])
            assert chances[(won - lost < low) | (won - lost > high)].sum() <= 0.05


def test_holms_family_is_a_column_of_chases_or_a_scenes_first_metric_or_its_others(chase):
    rows = [chase_row(hunter, i, moves, map=f"{m}.map") for m in range(2)
            for k, hunter in enumerate(["mtscopa", "a", "b", "c"])
            for i, (moves, _) in enumerate(random_pairs(20, 9 * m + k, 100 + 90 * k))]
    table = report(chase, rows)["tables"]["ratios-by-map"]
    assert [row["moves_p_holm"] for row in table] == holm([row["moves_p"] for row in table])
    draw = np.random.default_rng(1).normal
    table = metrics_of(chase, **{name: draw(shift, 1, (20, 3))
                                 for name, shift in [("base", 0), ("a", 0.5), ("b", 1)]})
    table = [row for row in table if row["variant"] != "base"]
    for family in table[:2], table[2:]:
        assert [row["p_holm"] for row in family] == holm([row["p"] for row in family])
