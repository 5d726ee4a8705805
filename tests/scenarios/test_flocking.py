"""The scenes and the suite of flocks and shepherds."""

import csv
from pathlib import Path

import pytest

SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"


@pytest.mark.parametrize("name, metric", [
    ("boids", "order"), ("homing", "local_minima"), ("covering", "coverage"),
    ("goal-search", "found"), ("narrow-passage", "boids_arrived"), ("herding", "breakups"),
    ("several-shepherds", "shepherd_distance"), ("shepherd-covering", "coverage"),
    ("patrolling", "intruding"), ("collecting", "gathered")])
def test_each_scene_runs_and_replays(chase, name, metric):
    metrics = chase.json("simulate", SCENARIOS / "scenes" / f"{name}.toml", "--set", "steps=20",
                         "--trace", "a.trace")["metrics"]
    assert metrics["steps"] == 20
    assert metrics[metric] >= 0
    chase("replay", "a.trace", "-o", "a.html")


def test_the_suite_reports_its_experiments_beside_the_published_values(chase, tmp_path):
    report = chase.json("sweep", SCENARIOS / "suites" / "flocking.toml", "--set", "runs=1",
                        "-o", "out", "--report")
    assert report["failures"] == 0
    assert (tmp_path / "out" / "figures" / "covering-against-time.svg").exists()
    with open(tmp_path / "out" / "tables" / "scene-homing.csv", newline="") as file:
        rows = {(row["metric"], row["variant"]): row for row in csv.DictReader(file)}
    assert float(rows["boids_arrived", "roadmap"]["mean"]) == 40
    assert float(rows["local_minima", "grid"]["published"]) == 2005


def test_a_tour_that_has_tried_every_node_goes_on_when_the_world_changes(chase):
    def distance(steps):
        changes = [f"steps={steps}", "roadmap.nodes=4", "group.shepherds.patience=0",
                   "world.obstacle={box=[78,98,80,100],vanishes=30}", "group.flock.count=1"]
        return chase.json("simulate", SCENARIOS / "scenes" / "shepherd-covering.toml",
                          *(f"--set={change}" for change in changes)
                          )["metrics"]["shepherd_distance"]

    assert distance(250) == distance(295) < distance(330)
