"""Who wins a race: `run` and `report` rank by captures and rounds, and agree."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from report_samples import chase_row, only, report, write_results

CRASH = {"outcome": "hunter_failed", "moves": "", "think_ns": "", "decisions": "", "expansions": ""}
MISSES = {"round cap": {"outcome": "round_cap", "rounds": 1000},
          "walled in": {"outcome": "walled_in", "rounds": 3},
          "failed at once": {"outcome": "hunter_failed", "rounds": 1, "think_ns": 1, "moves": 0},
          "crashed": CRASH | {"rounds": ""}}


def race_rows(*pairs):
    """Each pair is `new` and the baseline, each as the rounds of a capture or as a row's fields."""
    def row(hunter, instance, result):
        fields = result if isinstance(result, dict) else {
            "rounds": result, "moves": result, "think_ns": 7 * result, "expansions": 3 * result}
        return chase_row(hunter, instance, max_rounds=1000, expansions=0) | fields

    return [row(hunter, instance, result) for instance, pair in enumerate(pairs)
            for hunter, result in zip(["new", "mtscopa"], pair)]


def ratios(chase, *pairs):
    return only(report(chase, race_rows(*pairs), "--metric", "expansions")["tables"]["ratios"])


def test_a_hunter_that_waits_loses_by_rounds_though_it_wins_by_moves(chase):
    result = report(chase, race_rows(({"moves": 108, "rounds": 703}, 245)))
    row = only(result["tables"]["summary"], hunter="new", rounds_ratio_bound="exact")
    assert (row["rounds_ratio"], row["moves_ratio"]) == (approx(703 / 245), approx(108 / 245))
    assert result["figures"][0].endswith("rounds-new-vs-mtscopa.svg")
    text = chase("report", ".").stdout
    assert "geometric means" in text and re.search(r"captured.*rounds ratio.*time ratio", text)


@pytest.mark.parametrize("miss", MISSES)
def test_an_uncaught_chase_counts_as_its_cap_and_makes_the_ratio_a_bound(chase, miss):
    miss = MISSES[miss]
    for pairs, factors, bound, sign in [
            ([(miss, 10)], [100], "at_least", "≥"), ([(10, miss)], [0.01], "at_most", "≤"),
            ([(miss, 10), (50, miss)], [100, 0.05], "mixed", "≈")]:
        row = ratios(chase, (20, 10), (miss, miss), *pairs)
        assert row["rounds_ratio"] == approx(stats.gmean([2, *factors]))
        assert (row["rounds_ratio_bound"], row["neither_caught"], row["pairs"]) == (bound, 1, 1)
        assert row["moves_ratio"] == approx(2)
        assert f"<td>{sign} " in (chase.folder / "report.html").read_text()


def test_a_guessed_charge_makes_an_estimate_with_no_interval(chase):
    caught = [(count, 10) for count in range(11, 21)]
    miss = MISSES["round cap"] | {"moves": 1000, "think_ns": 5, "expansions": 5}
    row = ratios(chase, *caught, (miss, 10))
    for key in ["rounds", "charged_moves"]:
        assert row[f"{key}_ratio_bound"] == "at_least" and row[f"{key}_ratio_low"] > 0
    for key in ["charged_time", "expansions"]:
        assert (row[f"{key}_ratio_bound"], row[f"{key}_ratio_low"]) == ("mixed", None)
    assert ratios(chase, *caught, (miss, 4000))["rounds_ratio_bound"] == "mixed"


def test_forfeited_rounds_come_on_top_of_the_cap(chase):
    late = {"outcome": "hunter_failed", "rounds": 510, "forfeited_rounds": 500}
    assert ratios(chase, (late, 10))["rounds_ratio"] == approx(150)
    assert ratios(chase, (MISSES["crashed"], 4000))["rounds_ratio"] == approx(1)


@pytest.mark.parametrize("miss", MISSES)
@pytest.mark.parametrize("rounds", [[5, 6, 7], [200, 300, 400], [2000, 3000, 4000]])
def test_no_ratio_gets_better_when_a_capture_becomes_a_miss(chase, rounds, miss):
    caught = ratios(chase, *[(count, 10) for count in rounds])
    missed = ratios(chase, (rounds[0], 10), (MISSES[miss], 10), (rounds[2], 10))
    for key in ["rounds", "charged_time", "charged_moves", "expansions"]:
        assert missed[f"{key}_ratio"] > caught[f"{key}_ratio"]


def test_a_hunter_that_always_crashes_has_no_ratio_of_times(chase):
    row = ratios(chase, (MISSES["crashed"], 10))
    assert (row["rounds_ratio"], row["charged_time_ratio"]) == (approx(100), None)


def test_the_capture_rate_has_an_exact_interval_and_mcnemars_test(chase):
    miss = MISSES["round cap"]
    rows = race_rows(*[(9, 9)] * 30, *[(miss, 9)] * 12, (9, miss), *[(miss, miss)] * 2)
    row = only(report(chase, rows)["tables"]["captures"], hunter="new", only_baseline_caught=12)
    assert [row["captured_percent_low"], row["captured_percent_high"]] == approx(
        100 * np.array(stats.binomtest(31, 45).proportion_ci()))
    assert row["captured_p"] == approx(stats.binomtest(1, 13).pvalue)
    assert row["captured_difference"] == approx(-100 * 11 / 45)


def test_any_numeric_column_can_be_compared(chase):
    rows = race_rows((20, 10), (80, 10))
    for row in rows:
        row["My Cost"] = row["rounds"] ** 2 / 8
    tables = report(chase, rows, "--metric", "my_cost", "--metric", "rounds")["tables"]
    only(tables["summary"], my_cost_ratio=approx(16), mean_my_cost=425)
    assert (chase.folder / "figures/my_cost-new-vs-mtscopa.svg").exists()
    assert "did you mean 'expansions'" in chase("report", ".", "--metric", "expansion",
                                                code=2).stderr
    assert "runs.csv:2: prey must be a finite number" in chase("report", ".", "--metric", "prey",
                                                               code=3).stderr


def metric_rows(pairs):
    return race_rows(*[[{"rounds": 9, "load": value} for value in pair] for pair in pairs])


@pytest.mark.parametrize("pairs, ratio", [
    ([(1, 4), (0, 0), (0, 1)] + [(count, 0) for count in range(1, 21)], 211 / 5),
    ([(count, 0) for count in range(1, 21)], None),
    ([(1, 4)] + [(-count, -2 * count) for count in range(1, 21)], None)])
def test_a_column_with_zeros_or_negative_values_is_compared_over_all_pairs(chase, pairs, ratio):
    tables = report(chase, metric_rows(pairs), "--metric", "load")["tables"]
    difference = np.mean([new - base for new, base in pairs])
    for table in ["summary", "ratios"]:
        row = only(tables[table], hunter="new", load_method="sums", rounds_method="geometric_mean")
        assert (row["load_ratio"], row["load_difference"]) == (approx(ratio), approx(difference))
        assert 0 < row["load_difference_low"] < difference < row["load_difference_high"]
    assert row["load_p"] < 0.001
    text = chase("report", ".", "--metric", "load").stdout
    assert "load difference" in text and f"{difference:.1f} [" in text
    assert ratio is None or "42.2 (sums)" in text


def test_pairs_that_are_0_on_both_sides_leave_the_geometric_mean_in_place(chase):
    tables = report(chase, metric_rows([(0, 0), (8, 1), (2, 1)]), "--metric", "load")["tables"]
    only(tables["ratios"], load_ratio=approx(4), load_method="geometric_mean", load_zeros=1)


def test_an_interruption_decides_no_ratio_and_is_counted_apart(chase):
    rows = [chase_row("new", 0, think_ns=1400, interruptions=0, interrupted_ns=0),
            chase_row("mtscopa", 0, think_ns=5600, interruptions=1, interrupted_ns=5500)]
    tables = report(chase, rows)["tables"]
    only(tables["ratios"], time_ratio=approx(14), time_ratio_of_sums=14,
         charged_time_ratio=approx(14), raw_time_ratio=approx(0.25))
    only(tables["summary"], interruptions=1, mean_think_ns=5600, mean_net_think_ns=100)
    page = (chase.folder / "report.html").read_text()
    assert "Raw time ratio" in page and "Interrupted moves" in page
    write_results(chase.folder, [rows[1] | {"think_ns": 9}])
    assert "runs.csv:2: interrupted_ns" in chase("report", ".", code=3).stderr


def test_joined_files_with_different_columns_pair_or_say_how_to_join_them(chase):
    def text_of(row):
        write_results(chase.folder, [row])
        return (chase.folder / "runs.csv").read_text()

    old = text_of(dict(reversed(chase_row("mtscopa", 0, think_ns=100).items())))
    new = text_of(chase_row("new", 0, think_ns=900, interruptions=1, interrupted_ns=600))
    more = text_of(chase_row("new", 1, think_ns=900, interruptions=1, interrupted_ns=800))
    (chase.folder / "runs.csv").write_text(new + old + more)
    tables = chase.json("report", ".")["tables"]
    only(tables["summary"], hunter="new", time_ratio=approx(3), mean_net_think_ns=200)
    (chase.folder / "runs.csv").write_text(old + new)
    assert re.search("runs.csv:3: this second header has the column 'interruptions'.*join",
                     chase("report", ".", code=3).stderr)


@pytest.mark.parametrize("words, bound", [
    ("--hunters mtscopa,astar --limits 5exp --overrun forfeit", "exact"),
    ("--hunters mtscopa,mts,astar --limits none,50exp --max-rounds 150", "mixed")])
def test_run_and_report_lead_with_the_same_ratio(chase, maps, words, bound):
    words = ["run", maps / "rooms.map", "--instances", 20, *words.split()]
    results = chase.json(*words, "--csv", "race.csv")["results"]
    tables = chase.json("report", "race.csv")["tables"]
    for result in results:
        where = {"hunter": result["hunter"], "limit": result["limit"]}
        if result["hunter"] == "mtscopa":
            assert result["rounds_ratio"] == 1
            continue
        row = only(tables["ratios"], **where) | only(tables["captures"], **where)
        shared = (row.keys() & result.keys()) - {"moves_ratio"}
        assert {"rounds_ratio_low", "rounds_p_holm", "charged_time_ratio", "captured_p"} < shared
        assert {key: row[key] for key in shared} == {key: result[key] for key in shared}

    second = results[1]
    rows = pd.read_csv(chase.folder / "race.csv").query("limit == @second['limit']").pivot(
        index="instance", columns="hunter")
    rounds = rows.rounds[rows.captured[["mtscopa", second["hunter"]]].any(axis=1)]
    assert second["rounds_ratio"] == approx(stats.gmean(rounds[second["hunter"]] / rounds.mtscopa))
    assert second["rounds_ratio"] > 1 and second["rounds_ratio_bound"] == bound
    text = chase(*words).stdout
    assert f"{'~' * (bound == 'mixed')}{second['rounds_ratio']:#.3g}x" in text
    assert max(map(len, text.splitlines()[1:])) <= 100
