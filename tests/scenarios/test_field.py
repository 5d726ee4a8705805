"""Many hunters at once: a suite's settings, the ranking and the Pareto front."""

import itertools
import random
import tomllib
from xml.etree import ElementTree

import pytest
from pytest import approx
from scipy import stats

from report_samples import chase_row, report
from sweeps import untimed

SETTINGS = """version = 1
hunters = ["astar", "cpdsearch:reuse=0", "gaa"]
limits = "none"
instances = 2
prey = "still"
[[setting]]
[[setting]]
shift = [1, 2]
prey = "random"
without = "cpdsearch"
[[map]]
file = "small.map"
[[map]]
file = "other.map"
prey = "flee"
without = ["gaa"]
"""


def write_maps(chase):
    for seed, name in enumerate(["small.map", "other.map"]):
        chase("generate", "map", "rooms", "--width", 24, "--height", 24, "--room-size", 7,
              "--seed", seed, "-o", name)


def test_each_map_runs_under_each_setting_without_the_hunters_that_either_names(chase):
    write_maps(chase)
    (chase.folder / "suite.toml").write_text(SETTINGS)
    tables = chase.json("sweep", "suite.toml", "-o", "out", "--report")["tables"]
    hunters = {}
    for row in untimed(chase.folder / "out/runs.csv"):
        hunters.setdefault((row["map"], row["prey"], row["shift"]), set()).add(row["hunter"])
    assert hunters == {
        ("small.map", "still", "0"): {"astar", "cpdsearch:reuse=0", "gaa"},
        ("other.map", "flee", "0"): {"astar", "cpdsearch:reuse=0"},
        **{("small.map", "random", shift): {"astar", "gaa"} for shift in "12"},
        **{("other.map", "random", shift): {"astar"} for shift in "12"}}
    assert [row["map"] for row in tables["databases"]] == ["small", "other"]


@pytest.mark.parametrize("old, new, message", [
    ('"cpdsearch"\n', '"cpdserch"\n', "suite.toml:10: without: unknown hunter 'cpdserch'"),
    ("shift =", "shfit =", "suite.toml:8: unknown key 'shfit'")])
def test_a_slip_in_a_setting_is_refused_with_its_line(chase, old, new, message):
    write_maps(chase)
    (chase.folder / "suite.toml").write_text(SETTINGS.replace(old, new))
    assert message in chase("sweep", "suite.toml", "-o", "out", code=3).stderr


@pytest.mark.parametrize("seed", range(3))
def test_the_ranking_and_the_front_follow_from_the_paired_ratios(chase, seed):
    draw = random.Random(seed)
    hunters = ["mtscopa", *(f"h{i}" for i in range(8))]
    rows = [chase_row(hunter, i, rounds=draw.randint(50, 99) * (9 if hunter == "h0" else 1),
                      think_ns=draw.randint(1, 9) * 10**draw.randint(2, 5), limit=limit)
            for limit in ["3us", "none"] for hunter in hunters for i in range(4)]
    ranking = report(chase, rows)["tables"]["ranking"]
    for limit in ["3us", "none"]:
        def mean(hunter, column):
            return stats.gmean([row[column] for row in rows
                                if (row["hunter"], row["limit"]) == (hunter, limit)])

        scores = {hunter: (mean(hunter, "rounds") / mean("mtscopa", "rounds"),
                           mean(hunter, "think_ns")) for hunter in hunters}
        by_rounds = sorted(hunters, key=scores.get)
        least = itertools.accumulate((scores[hunter][1] for hunter in by_rounds), min)
        assert [(row["hunter"], row["rank"], row["rounds_ratio"], row["pareto_front"] == "yes")
                for row in ranking if row["limit"] == limit] == [
            (hunter, rank, approx(scores[hunter][0]), scores[hunter][1] == time)
            for rank, (hunter, time) in enumerate(zip(by_rounds, least), 1)]
    words = list(ElementTree.parse(chase.folder / "figures/pareto.svg").getroot().itertext())
    assert all(words.count(hunter) == 2 for hunter in hunters if hunter != "h0")
    assert sum(word.startswith("h0 →") for word in words) == 2


def test_equal_hunters_share_a_rank_and_one_that_cannot_be_compared_has_none(chase):
    rows = [chase_row(hunter, 0, rounds=rounds, think_ns=time) for hunter, rounds, time in
            [("mtscopa", 10, 5), ("twin", 10, 5), ("slow", 10, 9), ("late", 11, 4)]]
    ranking = report(chase, [*rows, chase_row("apart", 1, rounds=1)])["tables"]["ranking"]
    assert [(row["hunter"], row["rank"], row["pareto_front"]) for row in ranking] == [
        ("mtscopa", 1, "yes"), ("twin", 1, "yes"), ("slow", 1, ""), ("late", 4, "yes"),
        ("apart", None, "")]


def test_a_hunter_that_sat_out_a_map_has_no_rank(chase):
    rows = [chase_row(hunter, 0, rounds=rounds, map=name) for hunter, rounds, name in [
        ("mtscopa", 100, "a"), ("steady", 80, "a"), ("choosy", 81, "a"),
        ("mtscopa", 100, "b"), ("steady", 100, "b")]]
    assert [(row["hunter"], row["rank"]) for row in report(chase, rows)["tables"]["ranking"]] == [
        ("steady", 1), ("mtscopa", 2), ("choosy", None)]


def test_the_suite_field_races_every_hunter_but_the_bounds_in_six_settings(chase, maps):
    suite = maps.parent / "scenarios/suites/field.toml"
    listed = {hunter["name"] for hunter in chase.json("list")["hunters"]}
    assert set(tomllib.loads(suite.read_text())["hunters"]) == listed - {"clairvoyant", "optimal"}
    write_maps(chase)
    ranking = chase.json("sweep", suite, "-o", "out", "--report", "--set", 'limits="50exp"',
                         "--set", 'map=[{file="small.map"}]', "--set", "profile.quick.instances=1",
                         "--maps", ".")["tables"]["ranking"]
    assert len({row["setting"] for row in ranking}) == 6
    assert {row["captured_percent"] for row in ranking if "shift" not in row["setting"]} == {100}
