"""chase run on real maps and awkward inputs."""

import csv

import pytest


def run(chase, *words):
    result = chase("run", *words, "--csv", "runs.csv")
    with open(chase.folder / "runs.csv", newline="") as file:
        return list(csv.DictReader(file)), result.stderr


def test_start_distances_are_the_published_costs(chase, shared):
    path = shared("movingai/dao/den312d.map")
    lines = path.with_suffix(".map.scen").read_text().splitlines()[1:]
    costs = [float(line.split()[-1]) for line in lines if line.strip()]
    rows, _ = run(chase, path, "--scen", f"{path}.scen", "--moves", 8, "--limits", "none")
    assert len(rows) == 2 * len(costs)
    for row in rows:
        assert row["outcome"] == "captured"
        assert float(row["start_distance"]) == pytest.approx(costs[int(row["instance"])], rel=1e-5)


def test_iara_overruns_less_as_the_limit_grows_and_mtscopa_never(chase, shared):
    path = shared("movingai/dao/den520d.map")
    results = chase.json("run", path, "--scen", f"{path}.scen", "--instances", 50,
                         "--limits", "10exp,100exp,1000exp,10000exp")["results"]
    assert [row["overruns"] for row in results[0::2]] == [0] * 4
    shares = [row["overrun_share"] for row in results[1::2]]
    assert shares[0] > shares[1] > shares[2] > shares[3]


def test_iara_saves_expansions_as_in_its_paper(chase, shared):
    # Its Table 1, in expansions a search on grids of twice this side with a quarter blocked: 13,801
    # for A*, 647 for I-ARA* with a weight of 1, and 3.0 with a weight of 2.
    astar, optimal, greedy = chase.json(
        "run", shared("movingai/random/random512-25-0.map"), "--instances", 20, "--limits", "none",
        "--hunters", "astar,iara:eps=1,iara:eps=2:step=0")["results"]
    assert optimal["expansions"] * 10 < astar["expansions"]
    assert greedy["expansions"] / greedy["searches"] == pytest.approx(3.0, rel=0.25)


def test_a_weight_costs_the_moves_of_the_papers_if_the_prey_stays_near_its_start(chase, shared):
    # The same table has 1.15 times the optimal hunter's moves for I-ARA*, and 1.18 for ARA*.
    _, incremental, repeated = chase.json(
        "run", shared("movingai/random/random512-25-0.map"), "--instances", 100,
        "--limits", "none", "--prey", "scripted:range=10",
        "--hunters", "gfra,iara:eps=2:step=0,ara:eps=2:step=0")["results"]
    assert incremental["moves_ratio"] == pytest.approx(1.15, abs=0.06)
    assert repeated["moves_ratio"] == pytest.approx(1.18, abs=0.06)


def test_an_unreachable_instance_has_its_outcome(chase, shared):
    rows, _ = run(chase, shared("inputs/clean.map"), "--scen", shared("inputs/unreachable.scen"),
                  "--hunters", "mtscopa", "--limits", "none")
    assert [row["outcome"] for row in rows] == ["captured"] * 3 + ["unreachable"]
    assert rows[2]["moves"] == "0"


def test_an_instance_on_a_wall_is_skipped_with_a_warning(chase, shared):
    rows, warnings = run(chase, shared("inputs/clean.map"), "--scen",
                         shared("inputs/on-a-wall.scen"), "--hunters", "mtscopa",
                         "--limits", "none")
    assert len(rows) == 3
    assert "on-a-wall.scen:5" in warnings
