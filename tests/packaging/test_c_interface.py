"""chase.h and its examples, through the installed library."""

import heapq
import math
import os
import random
import re
import shlex
import sys

import pytest

from test_installed import EXAMPLES, build, prefix, run  # noqa: F401

# flake8: noqa: F811

CC = os.environ.get("CC", "cc")
C99 = "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wstrict-prototypes", "-Werror"
SIDE = 32
GOAL = SIDE - 1, SIDE - 1


@pytest.fixture(scope="module")
def library(prefix):
    (path,) = prefix.rglob("libchase_c.so")
    return path


@pytest.fixture(scope="module")
def walkers(prefix, library, tmp_path_factory):
    """The example as CMake builds it, as pkg-config does, and in Python."""
    folder = tmp_path_factory.mktemp("walk")
    build(EXAMPLES / "c", prefix, folder)
    flags = run("pkgconf", "--cflags", "--libs", "chase",
                env=os.environ | {"PKG_CONFIG_PATH": str(library.parent / "pkgconfig")})
    run(CC, *C99, EXAMPLES / "c/walk.c", *shlex.split(flags), f"-Wl,-rpath,{library.parent}",
        "-o", folder / "by-hand")
    return {"cmake": [folder / "walk"], "pkg-config": [folder / "by-hand"],
            "ctypes": [sys.executable, EXAMPLES / "c/walk.py", library]}


def write_map(path, seed):
    """Returns the costs of its passable cells."""
    draw = random.Random(seed)
    costs = {(x, y): 1 for x in range(SIDE) for y in range(SIDE)
             if draw.random() > 0.2 or (x, y) in ((0, 0), GOAL)}
    rows = ["".join("." if (x, y) in costs else "@" for x in range(SIDE)) for y in range(SIDE)]
    path.write_text("\n".join(["type octile", f"height {SIDE}", f"width {SIDE}", "map", *rows]))
    return costs


def steps(costs, cell):
    x, y = cell
    return {(a, b): math.hypot(a - x, b - y) * (costs[cell] + costs[a, b]) / 2
            for a in (x - 1, x, x + 1) for b in (y - 1, y, y + 1)
            if (a, b) != cell and {(a, b), (a, y), (x, b)} <= costs.keys()}


def dijkstra(costs):
    found, queue = {}, [(0, GOAL)]
    while queue:
        distance, cell = heapq.heappop(queue)
        if cell not in found:
            found[cell] = distance
            for other, cost in steps(costs, cell).items():
                heapq.heappush(queue, (distance + cost, other))
    return found


def check_walk(output, costs):
    """Each distance is Dijkstra's on the map as it then is, and each step is a best one."""
    plan, *lines, end = (line.split() for line in output.splitlines())
    truth = dijkstra(costs)
    assert float(plan[1]) == pytest.approx(truth.get((0, 0), math.inf), abs=1e-5)
    best = {(0, 0)}
    for word, x, y, *rest in lines:
        cell = int(x), int(y)
        if word == "at":
            assert cell in best
            left = truth.get(cell, math.inf)
            assert float(rest[1]) == pytest.approx(left, abs=1e-5)
            best = {other for other, cost in steps(costs, cell).items()
                    if math.isclose(cost + truth.get(other, math.inf), left)}
        else:
            costs = costs | {cell: 5} if word == "mud" else {
                other: cost for other, cost in costs.items() if other != cell}
            truth = dijkstra(costs)
    assert (end, left) in ((["arrived"], 0), (["cut", "off"], math.inf))


def test_the_examples_route_on_a_changing_map_as_dijkstra_does(walkers, tmp_path):
    outputs = []
    for seed in range(8):
        costs = write_map(tmp_path / "a.map", seed)
        (output,) = {run(*words, tmp_path / "a.map", 0, 0, *GOAL) for words in walkers.values()}
        check_walk(output, costs)
        outputs.append(output)
    assert {output.splitlines()[-1] for output in outputs} == {"arrived", "cut off"}
    assert "".join(outputs).count("rock") > 10 < "".join(outputs).count("mud")


@pytest.mark.parametrize("way", ["cmake", "ctypes"])
def test_the_examples_say_why_a_call_failed(walkers, way, tmp_path):
    words = *walkers[way], tmp_path / "a.map", 0, 0, *GOAL
    assert "a.map: cannot open" in run(*words, succeeds=False)
    write_map(tmp_path / "a.map", 0)
    variable = "CHASE_INSTRUCTION_SET"
    assert run(*words, env=os.environ | {variable: "portable"}) == run(*words)
    assert f"{variable}: unknown instruction set 'mmx'" in run(
        *words, env=os.environ | {variable: "mmx"}, succeeds=False)


def test_the_library_exports_just_what_the_header_declares(prefix, library):
    declared = re.findall(r"^CHASE_API [^(]*?(\w+)\(", (prefix / "include/chase/chase.h").read_text(),
                          re.MULTILINE)
    exported = [line.split()[-1] for line in run("nm", "-D", "--defined-only", library).splitlines()]
    assert sorted(exported) == sorted(declared)
