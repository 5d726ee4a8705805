"""Crowds from the command line: scenes, the suite, trajectories and mistakes."""

import csv
import math
import re
from pathlib import Path

import pandas as pd
import pytest

SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"
CIRCLE = SCENARIOS / "scenes" / "circle.toml"
FEW = ["--set", "group.walkers.count=8"]


def test_trajectories_follow_the_run_that_was_measured(chase, tmp_path):
    metrics = chase.json("simulate", CIRCLE, *FEW, "--seed", 7, "--set", "group.walkers.then=leave",
                         "--trajectories", "t.csv")["metrics"]
    paths = {}
    with open(tmp_path / "t.csv", newline="") as file:
        for row in csv.DictReader(file):
            path = paths.setdefault(row["id"], [])
            assert int(row["frame"]) == len(path)
            path.append((float(row["x"]), float(row["y"])))
    assert len(paths) == 8
    assert sum(map(len, paths.values())) / 80 == pytest.approx(metrics["travel_time"], abs=1e-3)
    for path in paths.values():
        assert math.dist(path[0], path[-1]) == pytest.approx(40, abs=0.4)
        assert max(map(math.dist, path, path[1:])) < 0.1342


@pytest.mark.parametrize("periodic, then", [("false", 'goal = [5, 2]\nthen = "restart"'),
                                            ("true", "goal = { heading = 0 }")])
def test_each_id_of_a_trajectory_is_one_unbroken_walk(chase, tmp_path, periodic, then):
    (tmp_path / "a.toml").write_text(
        f"version = 1\nsteps = 200\n[world]\nsize = [8, 6]\nperiodic = {periodic}\n"
        '[[group]]\nbehaviour = "stand"\nstart = [4, 5]\n'
        f'[[group]]\nbehaviour = "walk"\nspeed = 1\nstart = [1, 2]\n{then}\n')
    chase("simulate", "a.toml", "--trajectories", "t.csv")
    walks = {}
    for row in csv.DictReader((tmp_path / "t.csv").read_text().splitlines()):
        walks.setdefault(int(row["id"]), []).append((int(row["frame"]), float(row["x"])))
        assert int(row["id"]) % 2 == int(row["group"])
    assert list(walks)[:4] == [0, 1, 3, 5] and len(walks[0]) == 201
    for walk in walks.values():
        for (frame, x), (next_frame, next_x) in zip(walk, walk[1:]):
            assert next_frame == frame + 1 and abs(next_x - x) < 0.101


def as_pedpy_reads_csv(path):
    """It goes by four columns, drops a time that is no plain decimal, and counts frames by time."""
    rows = pd.read_csv(path)[["id", "t", "x", "y"]]
    assert all(re.fullmatch(r"\d+\.?\d*", str(time)) for time in rows.t)
    rate = round(1 / rows.groupby("id").t.diff().mean())
    return rate, rows.assign(frame=(rows.t * rate).round())


def as_pedpy_reads_text(path):
    """It goes by the leading comments, in which the last unit counts, and by four columns."""
    comments = re.match(r"(#.*\n)*", path.read_text())[0]
    assert re.findall(r"(?:x/|in )(c?m)", comments.lower()) == ["m"]
    rate = float(re.search(r"framerate\S* (\S+)", comments)[1])
    return rate, pd.read_csv(path, sep=r"\s+", comment="#", usecols=range(4),
                             names=["id", "frame", "x", "y"], dtype={"id": int, "frame": int})


@pytest.mark.parametrize("name, read", [("t.csv", as_pedpy_reads_csv),
                                        ("t.txt", as_pedpy_reads_text)])
def test_pedpys_rules_give_the_frame_rate_and_the_speed_of_a_walker(chase, tmp_path, name, read):
    chase("simulate", CIRCLE, "--set", "group.walkers.count=1", "--set", "group.walkers.speed=1.2",
          "--set", "step=0.04", "--trajectories", name)
    rate, rows = read(tmp_path / name)
    assert rate == 25 and set(rows.id) == {0} and list(rows.frame) == list(range(len(rows)))
    strides = (rows.x.diff(10)**2 + rows.y.diff(10)**2)**0.5
    assert strides.median() * rate / 10 == pytest.approx(1.2, rel=1e-3)


@pytest.mark.parametrize("name", ["scene.toml", "./scene.toml", "link.txt"])
def test_trajectories_do_not_replace_the_scene(chase, tmp_path, name):
    (tmp_path / "scene.toml").write_bytes(CIRCLE.read_bytes())
    (tmp_path / "link.txt").symlink_to("scene.toml")
    result = chase("simulate", "scene.toml", *FEW, "--trajectories", name, code=2)
    assert "would overwrite the input scene.toml" in result.stderr and result.stdout == ""
    assert (tmp_path / "scene.toml").read_bytes() == CIRCLE.read_bytes()
    assert (tmp_path / "link.txt").is_symlink()


@pytest.mark.parametrize("text, cause", [
    ('method = "ocra"', "orca"),
    ('unyielding = ["walker"]', "walkers"),
    ('ignore = ["walkers"]', "pairs"),
    ('proxy = { kind = "agression", group = "walkers" }', "aggression"),
    ('proxy = { kind = "priority", group = "walkers" }', "door"),
    ('proxy = { kind = "authority", group = "walkers", urgency = 1 }', "urgency"),
    ('proxy = { kind = "guidance", group = "walkers", children = "walkers" }', "itself"),
    ("neighbours = 65", "64"),
])
def test_a_mistake_is_named_with_its_line(chase, tmp_path, text, cause):
    scene = CIRCLE.read_text()
    line = scene.splitlines().index('method = "orca"') + 1
    (tmp_path / "bad.toml").write_text(scene.replace('method = "orca"', text))
    error = chase("simulate", "bad.toml", code=3).stderr
    assert f"bad.toml:{line}:" in error and cause in error


def test_the_city_runs_on_a_map(chase):
    metrics = chase.json("simulate", SCENARIOS / "scenes" / "city.toml", "--set", "steps=20",
                         "--set", "group.walkers.count=500", "--set", "crowd={}")["metrics"]
    assert metrics["unreachable"] == metrics["searches"] == metrics["overlaps"] == 0
    assert metrics["mean_speed"] > 1.1
