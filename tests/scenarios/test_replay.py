"""Traces, and the files that `chase replay` makes of them. test_replay_page.py plays those."""

import csv
import gzip
import json
import math
from xml.etree import ElementTree

import pytest

from traces import AWKWARD, STORED, building, decode, hall, lines_of, record, save, trace_in


def test_takes_agree_with_the_rows_of_their_chases(chase, maps):
    head, takes, rows = record(chase, maps / "rooms.map", "--instances", 3, "--limits", "3us,50exp")
    rows = {(f"instance {r['instance']}, limit {r['limit']}", r["hunter"]): r for r in rows}
    assert sorted((take["heat"], take["name"]) for take in takes) == sorted(rows)
    cells = "".join((maps / "rooms.map").read_text().splitlines()[4:])
    assert head["grid"]["costs"] == [100 * (cell == ".") for cell in cells]
    for take in takes:
        row, frames = rows[take["heat"], take["name"]], take["frames"]
        walk = [(frame["agents"][0]["x"], frame["agents"][0]["y"]) for frame in frames]
        thoughts = [thought for frame in frames for thought in frame.get("thoughts", [])]
        assert [frame["time"] for frame in frames] == list(range(int(row["rounds"]) + 1))
        assert sum(map(math.dist, walk, walk[1:])) == int(row["moves"])
        assert sum(thought["expansions"] for thought in thoughts) == int(row["expansions"])
        assert sum(thought["ns"] for thought in thoughts) == pytest.approx(int(row["think_ns"]))
        assert (take["limit_ns"], take["limit_expansions"]) == \
            {"3us": (3000, 0), "50exp": (0, 50)}[row["limit"]]
        prey = frames[-1]["agents"][1]
        assert (prey["x"], prey["y"], prey["presence"]) == (*walk[-1], 1)


def test_tracing_changes_no_chase_and_keeps_the_first_instances(chase, maps):
    words = [maps / "rooms.map", "--instances", 7, "--limits", "50exp", "--hunters", "astar,iara"]
    _, takes, traced = record(chase, *words)
    chase("run", *words, "--csv", "b.csv")
    plain = list(csv.DictReader((chase.folder / "b.csv").read_text().splitlines()))
    for column in ["instance", "hunter", "rounds", "moves", "expansions"]:
        assert [row[column] for row in traced] == [row[column] for row in plain]
    assert [take["heat"].split()[1] for take in takes] == [r["instance"] + "," for r in plain[:10]]
    assert "first 5 of 7" in chase("run", *words, "--trace", "a.trace").stderr
    assert len(record(chase, *words, "--trace-instances", 7)[1]) == 14


def test_each_prey_of_a_team_is_caught_once_on_a_hunters_cell(chase, maps):
    _, [take], _ = record(chase, maps / "rooms.map", "--instances", 1, "--hunters", "mtscopa",
                          "--limits", "none", "--hunter-count", 2, "--prey-count", 5)
    for prey in range(2, 7):
        presence = [frame["agents"][prey]["presence"] for frame in take["frames"]]
        assert presence == sorted(presence) and presence[0] == 0
        agents = take["frames"][presence.index(1)]["agents"]
        assert (agents[prey]["x"], agents[prey]["y"]) in [(a["x"], a["y"]) for a in agents[:2]]


@pytest.mark.parametrize("goal, outcome, presence",
                         [("11,0", "unreachable", 0), ("0,0", "captured after 0 rounds", 1)])
def test_a_chase_with_no_round_has_one_frame(chase, tmp_path, goal, outcome, presence):
    _, takes, _ = record(chase, *hall(tmp_path), "--to", goal)
    [frame] = takes[0]["frames"]
    assert (takes[0]["outcome"], frame["agents"][1]["presence"]) == (outcome, presence)
    chase("replay", "a.trace", "-o", "a.svg")
    assert "nan" not in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize("words, cause", [
    (["--trace", "hall.map"], "overwrite the input"),
    (["--trace", "a", "--csv", "./a"], "overwrite the file of --csv"),
    (["--trace-instances", "2"], "needs --trace")])
def test_run_refuses_a_trace_that_makes_no_sense(chase, tmp_path, words, cause):
    assert cause in chase("run", *hall(tmp_path), "--to", "5,0", *words, code=2).stderr


@pytest.mark.parametrize("name", ["chase.trace", "building.trace", "../trace-2/team.trace"])
def test_a_stored_trace_of_any_version_is_read_whole(chase, tmp_path, name):
    chase("replay", STORED / name, "-o", "a.html")
    (head, takes), (old_head, old_takes) = map(decode, [trace_in(tmp_path / "a.html"),
                                                        (STORED / name).read_bytes()])
    for frame in [frame for take in takes + old_takes for frame in take["frames"]]:
        frame.pop("heading", None)  # the agents have it too
        for agent in frame["agents"]:
            agent["heading"] %= 360  # due west is 180 or -180
    assert (head, takes) == (old_head | {"version": 2}, old_takes)


def test_a_scripts_trace_reaches_the_page_unchanged(chase, tmp_path):
    save(tmp_path / "a.trace", building())
    chase("replay", "a.trace", "-o", "a.html")
    given = "".join(json.dumps(line) + "\n" for line in [building()[0] | {"takes": 1},
                                                         *building()[1:]])
    (head, [take]), (old_head, [old]) = map(decode, [trace_in(tmp_path / "a.html"),
                                                     gzip.compress(given.encode())])
    assert [head[key] for key in ["states", "storeys"]] == [old_head["states"], old_head["storeys"]]
    for key in ["agents", "links", "time", "marks"]:
        assert [f.get(key) for f in take["frames"]] == [f.get(key) for f in old["frames"]]


@pytest.mark.parametrize("line, change, cause", [
    (1, {"version": 3}, "version 3 is newer"),
    (1, {"format": "other"}, "this is no trace"),
    (1, {"titel": "a"}, "did you mean 'title'"),
    (1, {"scale": 0}, "must be positive"),
    (1, {"grid": {"width": 4e9, "height": 4e9}}, "do not match its size"),
    (1, {"shapes": [{"kind": "flor"}]}, "did you mean 'floor'"),
    (1, {"roadmap": {"links": [{"to": 7}]}}, "no roadmap node 7"),
    (2, {"frames": -1}, "out of range"),
    (4, {"agents": 2e6}, "at most"),
    (4, {"x": [1]}, "1 number for 2 agents"),
    (4, {"x": [2e9, 0]}, "out of range"),
    (4, {"x": [0.5, 0]}, "whole number"),
    (4, {"group": [9, 0]}, "no group 9"),
    (4, {"time": -1}, "before the last frame"),
    (4, {"numbers": [1e99]}, "out of range"),
    (4, {"links": [{"link": 2}]}, "no link 2"),
    (4, {"kept": [0, 1]}, "one number for each mark"),
    (4, {"kept": [1]}, "0 for a mark that has points"),
    (3, {"marks": [{}], "kept": [1]}, "the last frame lacks"),
    (4, {"cells": [{"x": 1}]}, "off the grid")])
def test_a_faulty_trace_is_refused_with_its_line(chase, tmp_path, line, change, cause):
    lines = building()
    lines[line - 1] |= change
    save(tmp_path / "a.trace", lines)
    error = chase("replay", "a.trace", "-o", "a.html", code=3).stderr
    assert f"a.trace:{line}: " in error and cause in error
    assert not (tmp_path / "a.html").exists()


@pytest.mark.parametrize("damage, cause", [
    (lambda data: data[:-30], "cut short"),
    (lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:], "gzip file is"),
    (lambda data: gzip.decompress(data).rsplit(b"\n", 2)[0], "ends where a frame should"),
    (lambda data: data + data, "follows the last frame"),
    (lambda data: data + gzip.compress(b" " * 2**20) * 2**10, "line is over 64 MiB"),
    (lambda data: b"a walk\n", "expected the head of a trace"),
    (lambda data: b'{"scale": NaN}', "goes wrong at column 11"),
    (lambda data: b'{"scale": 1e999}', "number out of range"),
    (lambda data: b"", "ends where the head")])
def test_a_damaged_file_is_refused(chase, tmp_path, damage, cause):
    (tmp_path / "a.trace").write_bytes(damage((STORED / "chase.trace").read_bytes()))
    assert cause in chase("replay", "a.trace", "-o", "a.html", code=3).stderr


@pytest.mark.parametrize("words, cause", [
    (["a.gif"], "must end in"), (["a.html", "--heat", 0], "for an SVG"),
    (["a.svg", "--heat", 1], "no heat 1"), (["a.svg", "--storey", 2], "no storey 2"),
    (["a.svg", "--duration", 5], "expected a time")])
def test_replay_refuses_what_it_cannot_draw(chase, words, cause):
    assert cause in chase("replay", STORED / "building.trace", "-o", *words, code=2).stderr


def test_a_ring_marks_where_a_lost_prey_is_sought(chase, tmp_path):
    (tmp_path / "moves.txt").write_text("version 1\neast\n")
    head, [take], _ = record(chase, *hall(tmp_path)[:3], "--to", "8,0", "--hunters", "astar",
                             "--limits", "none", "--sight", 2, "--prey", "recorded:file=moves.txt")
    assert head["layers"][1]["name"] == "sought"
    rings = [[mark["points"] for mark in frame["marks"] if mark["layer"] == 1]
             for frame in take["frames"]]
    assert rings == [[]] * 2 + [[[[8.5, 0.5]]]] * 6 + [[]] * 2


def test_an_upright_face_within_a_floor_is_drawn(chase, tmp_path):
    (tmp_path / "a.obj").write_text("v 0 0 0\nv 9 0 0\nv 9 9 0\nv 0 9 0\nf 1 2 3 4\n"
                                    "v 4 2 0\nv 4 7 0\nv 4 7 3\nv 4 2 3\nf 5 6 7 8\n")
    (tmp_path / "a.toml").write_text(
        "version = 1\nsteps = 1\nworld.mesh = { file = 'a.obj', up = 'z' }\n"
        "group = { behaviour = 'stand', start = [1, 1] }")
    chase("simulate", "a.toml", "--trace", "a.trace")
    head, _ = decode((tmp_path / "a.trace").read_bytes())
    corners = [point for shape in head["shapes"] if shape.get("kind", "obstacle") == "obstacle"
               for point in shape["outline"]]
    assert {(round(x), round(y)) for x, y, *_ in corners} == {(4, 2), (4, 7)}


def test_a_planners_graph_takes_little_of_a_trace(chase, tmp_path):
    town = STORED.parents[2] / "scenarios/scenes/town.toml"
    chase("simulate", town, "--set", "steps=100", "--trace", "a.trace")
    assert (tmp_path / "a.trace").stat().st_size < 300_000  # 1.7 MB if drawn in each frame


@pytest.mark.parametrize("name, shown", [(AWKWARD, AWKWARD), ("a\x01\udcff", "a\ufffd\ufffd"),
                                         ("\udce9t\uffff🐕", "\ufffdt\ufffd🐕")])
def test_a_maps_name_stays_text_in_an_svg(chase, tmp_path, name, shown):
    chase("run", *hall(tmp_path, name), "--to", "9,0", "--trace", "a.trace", errors="replace")
    chase("replay", "a.trace", "-o", "a.svg")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert root.findtext("{*}text") == f"{shown}: instance 0, limit none"
    assert root.findall(".//{*}b") == root.findall(".//{*}script") == []


def test_every_name_of_a_trace_stays_text_in_an_svg(chase, tmp_path):
    head = {"title": AWKWARD, "groups": [{"name": AWKWARD, "radius": 1}]}
    save(tmp_path / "a.trace", lines_of(head, [{"time": 0, "agents": [{"x": 1}]}], name=AWKWARD,
                                        heat=AWKWARD, outcome=AWKWARD))
    chase("replay", "a.trace", "-o", "a.svg")
    texts = [text.text for text in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")]
    assert texts == [f"{AWKWARD}: {AWKWARD}", AWKWARD, AWKWARD, AWKWARD]
