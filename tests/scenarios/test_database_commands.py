"""build, info, query, verify, convert and merge, as a script uses them."""

import csv
import gzip
import os
import random
import signal
import struct
import subprocess
import time

import pytest

MAP = "type octile\nheight 3\nwidth 5\nmap\n..@.@\n.S.T.\n...W@\n"
GRAPH = "c a free ring, and a way in\np sp 4 5\na 1 2 0\na 2 1 0\na 2 3 7\na 2 3 5\na 4 1 1\n"


@pytest.fixture
def small(tmp_path):
    (tmp_path / "a b é.map").write_text(MAP)
    return "a b é.map"


def test_build_reports_what_info_reads_back(chase, small, tmp_path):
    built = chase.json("build", small, "-o", "a.cpd")
    info = chase.json("info", "a.cpd")
    assert built["nodes"] == chase.json("info", small)["nodes"] == 10
    assert built["file_bytes"] == (tmp_path / "a.cpd").stat().st_size
    assert built["seconds"] > 0
    for field in ("nodes", "runs", "file_bytes", "memory_bytes"):
        assert info[field] == built[field]


def test_query_gives_the_path_with_both_ends(chase, small):
    chase("build", small, "-o", "a.cpd", "--moves", 8)
    assert chase.json("query", "a.cpd", "--from", "0,0", "--to", "2,2") == {
        "reachable": True, "distance": pytest.approx(8 ** 0.5), "path": [[0, 0], [1, 1], [2, 2]]}
    assert "0,0 1,1 2,2" in chase("query", "a.cpd", "--from", "0,0", "--to", "2,2").stdout
    for goal in ("4,1", "2,0", "-1,0", "9,9"):
        assert chase.json("query", "a.cpd", "--from", "0,0", "--to", goal) == {
            "reachable": False, "distance": None, "path": []}


@pytest.mark.parametrize("rows", ["all", "cells", "corners"])
def test_any_rows_give_waypoints_and_a_smooth_path(chase, tmp_path, rows):
    wall = "." * 10 + "@" + "." * 10 + "\n"
    (tmp_path / "a.map").write_text("type octile\nheight 6\nwidth 21\nmap\n"
                                    + wall * 5 + "." * 21)
    built = chase.json("build", "a.map", "-o", "a.cpd", "--moves", 8, "--rows", rows)
    info = chase.json("info", "a.cpd")
    assert (info["rows"], info["format_version"]) == (rows, 2 if rows == "corners" else 1)
    assert (built["waypoint_bytes"] > 0) == ("waypoint_seconds" in built) == (rows == "all")
    for field in ("runs", "memory_bytes", "waypoint_bytes"):
        assert info[field] == built[field]
    words = ["query", "a.cpd", "--waypoints", "--smooth", "--from"]
    found = chase.json(*words, "4,0", "--to", "16,0")
    assert found["waypoints"] == [[4, 0], [9, 5], [11, 5], [16, 0]]
    found = chase.json(*words, "0,0", "--to", "9,2")
    assert (found["smooth"], found["line_of_sight"]) == ([[0, 0], [9, 2]], True)
    assert found["smooth_length"] == pytest.approx(85 ** 0.5)
    found = chase.json(*words, "0,0", "--to", "10,0")
    assert (found["waypoints"], found["smooth"], found["smooth_length"]) == ([], [], None)
    assert "waypoints 4,0 9,5 11,5 16,0\n" in chase(*words, "4,0", "--to", "16,0").stdout


def test_the_small_form_is_verified_raced_and_refused_with_a_cause(chase, maps, small, tmp_path):
    source = maps / "rooms.map"
    chase("build", source, "-o", "a.cpd", "--moves", 8, "--rows", "corners")
    chase("verify", "a.cpd", "--rows", 5, "--scen", f"{source}.scen")
    chase("run", source, "--cpd", "a.cpd", "--hunters", "mtscopa,astar", "--prey", "still",
          "--limits", "none", "--instances", 5, "--csv", "out.csv")
    chases = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    ours, theirs = ([row["path_cost"] for row in chases if row["hunter"] == hunter]
                    for hunter in ("mtscopa", "astar"))
    assert len(ours) == 5 and ours == theirs
    (tmp_path / "g.gr").write_text(GRAPH)
    for words, code, cause in [([small, "--terrain", "S=3"], 3, "terrain"), (["g.gr"], 3, "graph"),
                               ([small, "--shard", "1/2"], 2, "shards")]:
        assert cause in chase("build", *words, "-o", "b.cpd", "--rows", "corners", code=code).stderr


def test_convert_and_merge_add_the_corners_rows_as_a_build_does(chase, maps, tmp_path):
    source = maps / "rooms.map"
    assert chase.json("build", source, "-o", "all.cpd")["waypoint_bytes"] > 0
    for rows in ("cells", "all"):
        chase("build", source, "-o", "shard", "--shard", "1/1", "--rows", rows)
        chase("merge", "shard", "-o", f"merged-{rows}.cpd")
    assert chase.json("info", "merged-cells.cpd")["rows"] == "cells"
    chase("convert", "merged-cells.cpd", "-o", "added.cpd", "--form", "compact", "--waypoints")
    assert len({(tmp_path / f"{name}.cpd").read_bytes()
                for name in ("all", "merged-all", "added")}) == 1


def test_convert_refuses_waypoints_on_a_map_that_is_dense_with_corners(chase, tmp_path):
    chase("generate", "map", "random", "--width", 30, "--height", 30, "-o", "dense.map")
    assert chase.json("build", "dense.map", "-o", "a.cpd")["waypoint_bytes"] == 0
    refusal = chase("convert", "a.cpd", "-o", "b.cpd", "--form", "mapped", "--waypoints", code=2)
    assert "few corners" in refusal.stderr
    assert not (tmp_path / "b.cpd").exists()


def test_pairs_get_a_line_each_and_a_bad_one_gets_its_line_named(chase, small):
    chase("build", small, "-o", "a.cpd")
    pairs = "0 0 2 2\r\n\r\n# the same\r\n1,1\t1,1\r\n0 0 4 1\r\n"
    answers = chase("query", "a.cpd", "--pairs", "-", input=pairs).stdout
    assert answers == "4.000000\n0.000000\nunreachable\n"
    refusal = chase("query", "a.cpd", "--pairs", "-", input="0 0 1 1\n0 0 1\n", code=3)
    assert refusal.stdout == "" and "standard input:2: expected 'SX SY GX GY'" in refusal.stderr


def test_pairs_from_a_spreadsheet_are_never_shifted_or_dropped(chase, small):
    chase("build", small, "-o", "a.cpd")
    result = chase("query", "a.cpd", "--pairs", "-", input="0;0;2;2\n0,0,0,9\n")
    assert result.stdout.split() == ["4.000000", "unreachable"]
    assert "input:2: the first of 1 pair with a cell outside the map" in result.stderr
    for row in ("0,0,,2,2", "#N/A,0,2,2"):
        assert "input:1: " in chase("query", "a.cpd", "--pairs", "-", input=row, code=3).stderr


def test_rows_are_kept_when_their_graph_cannot_have_an_index(chase, tmp_path):
    draw = random.Random(1).randint
    arcs = "".join(f"a {draw(1, 4000)} {draw(1, 4000)} 1\n" for _ in range(24000))
    (tmp_path / "g.gr").write_text("p sp 4000 24000\n" + arcs)
    assert "without one" in chase("build", "g.gr", "--distances", "-o", "g.cpd", code=2).stderr
    chase("verify", "g.cpd")


def test_info_gives_the_memory_of_a_graph_with_long_rows_as_build_does(chase, tmp_path):
    draw = random.Random(1).randint
    arcs = "".join(f"a {i % 120 + 1} {draw(1, 120)} {draw(100, 150)}\n" for i in range(1440))
    (tmp_path / "g.gr").write_text("p sp 120 1440\n" + arcs)
    built = chase.json("build", "g.gr", "-o", "g.cpd")
    assert chase.json("info", "g.cpd")["memory_bytes"] == built["memory_bytes"]


@pytest.mark.parametrize("index", [[], ["--distances"]])
def test_terrain_costs_half_of_each_cell_of_a_step(chase, small, index):
    chase("build", small, "-o", "a.cpd", "--terrain", "S=3,T=2.5", *index)
    answers = chase("query", "a.cpd", "--pairs", "-", input="0 1 1 1\n0 1 2 1\n2 1 4 1\n").stdout
    assert answers.split() == ["2.000000", "4.000000", "3.500000"]
    chase("verify", "a.cpd", "--rows", "all")


def test_a_gzipped_graph_is_routed_by_its_ids(chase, tmp_path):
    (tmp_path / "g.gr.gz").write_bytes(gzip.compress(GRAPH[:30].encode())
                                       + gzip.compress(GRAPH[30:].encode()))
    (tmp_path / "g.co").write_text("p aux sp co 4\nv 1 0 0\nv 2 1 0\nv 3 2 -1\nv 4 5 5\n")
    assert chase.json("info", "g.gr.gz")["arcs"] == 5
    chase("build", "g.gr.gz", "--co", "g.co", "-o", "g.cpd")
    assert chase.json("query", "g.cpd", "--from", 4, "--to", 3) == {
        "reachable": True, "distance": 6, "path": [4, 1, 2, 3],
        "coordinates": [[5, 5], [0, 0], [1, 0], [2, -1]]}
    answers = chase("query", "g.cpd", "--pairs", "-", input="2 1\n1 4\n0 1\n").stdout
    assert answers.split() == ["0.000000", "unreachable", "unreachable"]
    assert chase.json("verify", "g.cpd", "--rows", "all")["rows"] == 4


def test_verify_names_the_first_cost_that_differs(chase, small, tmp_path):
    (tmp_path / "a.scen").write_text("0 a.map 0 0 2 2 2.83\n0 a.map 0 0 0 2 2.01\n")
    chase("build", small, "-o", "a.cpd", "--moves", 8)
    wrong = chase("verify", "a.cpd", "--scen", "a.scen", code=1).stdout
    assert "from 0,0 to 0,2" in wrong and "line 2" in wrong
    chase("build", small, "-o", "a.cpd")
    assert "8 moves" in chase("verify", "a.cpd", "--scen", "a.scen", code=2).stderr


def test_convert_and_merge_give_the_bytes_of_one_build(chase, maps, tmp_path):
    source = maps / "maze.map"
    chase("build", source, "-o", "whole.cpd", "--threads", 1)
    chase("convert", "whole.cpd", "-o", "copy.cpd", "--form", "mapped")
    assert chase.json("info", "copy.cpd")["form"] == "mapped"
    chase("convert", "copy.cpd", "-o", "copy.cpd", "--form", "compact")
    for number in (1, 2, 3):
        chase("build", source, "-o", number, "--shard", f"{number}/3")
    assert chase.json("info", 2)["shard"] == "2/3"
    chase("merge", 3, 1, 2, "-o", "merged.cpd")
    whole = (tmp_path / "whole.cpd").read_bytes()
    assert (tmp_path / "copy.cpd").read_bytes() == (tmp_path / "merged.cpd").read_bytes() == whole
    chase("build", maps / "rooms.map", "-o", 3, "--shard", "3/3")
    assert "another map" in chase("merge", 1, 2, 3, "-o", "merged.cpd", code=3).stderr


@pytest.mark.parametrize("saves", [1, 3])
def test_a_killed_build_keeps_the_old_file_and_resumes_to_the_same_bytes(chase, tmp_path, saves):
    chase("generate", "map", "random", "--width", 60, "--height", 60, "-o", "a.map")
    chase("build", "a.map", "--moves", 8, "-o", "whole.cpd")
    (tmp_path / "a.cpd").write_text("old")
    command = ["build", "a.map", "--moves", "8", "-o", "a.cpd", "--checkpoint-every", "1ns"]
    with subprocess.Popen([os.environ["CHASE_FAULTY"], *command, "--method", "plain", "--threads",
                           "1"], cwd=tmp_path, env={**os.environ, "CHASE_HOLD": str(saves + 1)},
                          stdin=subprocess.PIPE, stderr=subprocess.PIPE) as build:
        assert build.stderr.readline() == b"held\n"
        build.kill()
        build.wait()
    assert len(list(tmp_path.glob("a.cpd.checkpoint/*.cpd-rows"))) == saves
    assert (tmp_path / "a.cpd").read_text() == "old"
    chase(*command[:-2])
    assert (tmp_path / "a.cpd").read_bytes() == (tmp_path / "whole.cpd").read_bytes()
    assert sorted(os.listdir(tmp_path)) == ["a.cpd", "a.map", "whole.cpd"]


@pytest.mark.parametrize("form", ["compact", "mapped"])
def test_a_cut_or_altered_database_is_bad_input(chase, small, tmp_path, form):
    chase("build", small, "-o", "a.cpd", "--form", form)
    whole = (tmp_path / "a.cpd").read_bytes()
    (tmp_path / "a.cpd").write_bytes(whole[:-1])
    assert "a.cpd: this file is damaged: it is cut short" in chase("info", "a.cpd", code=3).stderr
    (tmp_path / "a.cpd").write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
    for words in ["verify a.cpd", "info a.cpd", "query a.cpd --from 0,0 --to 1,0",
                  "query a.cpd --pairs -", "convert a.cpd -o b.cpd --form mapped",
                  "render a.cpd --from 0,0 -o a.svg"]:
        assert "fails its checksum" in chase(*words.split(), code=3, input="0 0 1 0").stderr
    chase("info", "a.cpd", "--no-check", code=3 if form == "compact" else 0)
    assert "expected a database" in chase("verify", small, code=3).stderr


def test_unchecked_pairs_do_not_call_damage_unreachable(chase, small, tmp_path):
    chase("build", small, "-o", "a.cpd", "--form", "mapped")
    words = "query", "a.cpd", "--pairs", "-", "--no-check"
    pairs = "0 0 0 0\n0 0 2 2\n"
    assert chase(*words, input=pairs).stdout == "0.000000\n4.000000\n"
    whole = (tmp_path / "a.cpd").read_bytes()
    offset, size = struct.unpack_from("<QQ", whole, whole.index(b"TAIL") + 8)
    (tmp_path / "a.cpd").write_bytes(whole[:offset] + bytes(size))  # every move is north
    for more in [], ["--json"]:
        result = chase(*words, *more, input=pairs, code=3)
        assert (result.stdout, "is damaged" in result.stderr) == ("", True)


def cpu_ticks(process):
    with open(f"/proc/{process.pid}/stat") as stat:
        return sum(map(int, stat.read().rpartition(")")[2].split()[11:13]))


def test_a_graphs_build_dies_of_sigterm_while_it_cuts(chase, tmp_path):
    side = 400
    arcs = [f"a {node + 1} {node + 1 - step} 1\n"
            for node in range(side, side * side) for step in (1, side)]
    graph = f"p sp {side * side} {len(arcs)}\n" + "".join(arcs)
    for ticks in 15, 25, 35:  # the cuts begin soon after the graph is read
        with subprocess.Popen([chase.path, "build", "/dev/stdin", "-o", "a.cpd"], cwd=tmp_path,
                              stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as build:
            build.stdin.write(graph)
            build.stdin.close()
            stop_at = cpu_ticks(build) + ticks
            while build.poll() is None and cpu_ticks(build) < stop_at:
                time.sleep(0.005)
            build.terminate()
            assert build.wait() == -signal.SIGTERM
            assert "terminated" in build.stderr.read()


@pytest.mark.parametrize("words, code, message", [
    (["biuld"], 2, "did you mean 'build'"),
    (["build", "a b é.map"], 2, "--output is missing"),
    (["build", "a b é.map", "-o", "x", "--thread", 2], 2, "did you mean '--threads'"),
    (["build", "a b é.map", "-o", "x", "--moves", 6], 2, "value '6' (choose from 4, 8)"),
    (["build", "a b é.map", "-o", "x", "--shard", "0/2"], 2, "I from 1 to N"),
    (["build", "a b é.map", "-o", "x", "--terrain", "S=0"], 2, "0.01 to 655"),
    (["info", "a b é.map", "--terrain", "S=2", "--terrain", "T=3"], 2, "given twice"),
    (["build", "a b é.map", "-o", "./a b é.map"], 2, "overwrite the input"),
    (["build", "a b é.map", "-o", "/dev/stdout"], 2, "mixed with the figures"),
    (["build", "a b é.map", "-o", "x", "--checkpoint-every", "5m"], 2, "such as 300s"),
    (["build", "absent.map", "-o", "x"], 3, "absent.map: cannot open"),
    (["build", "a b é.map", "-o", "absent/x"], 4, "absent/x: cannot write"),
    (["query", "x.cpd", "--from", "0,0"], 2, "--to"),
    (["query", "x.cpd", "--moves", 8], 2, "unknown option '--moves' (choose from --help, --from"),
    (["generate", "map", "cave"], 2, "did you mean 'caves'"),
    (["generate", "map", "maze", "--density", 0.1], 2, "does not apply"),
])
def test_a_mistake_gets_its_exit_code_and_cause(chase, small, words, code, message):
    assert message in chase(*words, code=code).stderr
