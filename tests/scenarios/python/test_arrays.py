"""Every array that enters or leaves the module. CTest runs this under NumPy 1 and under NumPy 2,
so it needs no other package."""

import csv
import itertools
import os

import numpy as np
import pytest

import chase

OPEN = np.array([[1, 1, 1, 0], [1, 1, 1, 1]], bool)
CELLS = [(x, y) for y in range(2) for x in range(4) if OPEN[y, x]]
ARCS = [[0, 1, 5], [1, 2, 7], [2, 0, 11]]
WHOLES = ["i1", "u1", "i2", "i4", ">i4", "u4", "i8", ">i8", "u8"]


def layouts(rows, kind):
    """The same rows in C's order, in Fortran's, and strided backward."""
    array = np.array(rows, kind)
    return [array, np.asfortranarray(array), array[::-1].repeat(2, axis=1)[::-1, ::2]]


def assert_columns_are_those_of(columns, path):
    with open(path) as file:
        rows = list(csv.DictReader(file))
    assert list(columns) == list(rows[0])
    for name, column in columns.items():
        assert column.strides == (column.itemsize,) and len(column) == len(rows), name
        if name.endswith(("_ns", "_seconds", "_per_second", "histogram", "interruptions")):
            continue
        if column.dtype.kind == "f":
            np.testing.assert_allclose(column, [float(row[name] or "nan") for row in rows])
        else:
            assert list(map(str, column.tolist())) == [row[name] for row in rows], name


def test_the_numpy_is_the_one_that_was_asked_for():
    wanted = os.environ.get("CHASE_NUMPY") or pytest.skip("no version was asked for")
    assert np.__version__.split(".")[0] == wanted


@pytest.mark.parametrize("seed", [1, 2**63 + 5])
def test_a_races_columns_are_the_programs(program, arena, seed):
    columns = chase.run(arena, hunters="astar", instances=5, limits="none", moves=8, seed=seed)
    program("run", arena, "--hunters", "astar", "--instances", 5, "--limits", "none", "--moves", 8,
            "--seed", seed, "--csv", "a.csv")
    assert len(set(columns["moves"])) > 1 and len(set(columns["path_cost"])) > 1
    assert_columns_are_those_of(columns, "a.csv")


def test_a_scenes_columns_are_the_programs(program, root):
    scene = root / "tests/stored/scene-1/predators.toml"
    columns = chase.simulate(scene, runs=4)
    program("simulate", scene, "--runs", 4, "--csv", "a.csv")
    assert columns["seed"].tolist() == [1, 2, 3, 4]
    assert_columns_are_those_of(columns, "a.csv")


@pytest.mark.parametrize("kind", ["?", "u1", "i8", "f4"])
def test_a_map_gives_back_its_arrays(kind):
    costs = np.arange(1, 9).reshape(2, 4) / 2
    for passable, given in zip(layouts(OPEN, kind), layouts(costs, "f4")):
        made = chase.Map(passable, given)
        assert made.passable.tolist() == OPEN.tolist()
        assert made.costs[OPEN].tolist() == costs[OPEN].tolist()
        assert list(map(tuple, made.cells().tolist())) == CELLS


@pytest.mark.parametrize("kind", WHOLES)
def test_batches_on_a_map_agree_with_single_queries(kind):
    paths = chase.build_database(chase.Map(OPEN))
    pairs = list(itertools.product(CELLS, CELLS))
    for rows in layouts([start + goal for start, goal in pairs], kind):
        assert paths.distances(rows).tolist() == [abs(a - c) + abs(b - d)
                                                  for (a, b), (c, d) in pairs]
        assert paths.first_moves(rows).tolist() == [paths.first_move(*pair) for pair in pairs]
        assert paths.distance(rows[1, :2], rows[1, 2:]) == 1
    assert paths.distances([]).shape == (0,)


@pytest.mark.parametrize("kind", WHOLES)
def test_a_graph_takes_and_gives_rows(kind):
    for arcs, pairs in zip(layouts(ARCS, kind), layouts([[0, 2], [2, 1], [1, 3]], kind)):
        graph = chase.Graph(4, arcs)
        assert graph.arcs.tolist() == ARCS
        paths = chase.build_database(graph)
        assert paths.distances(pairs).tolist() == [12, 16, -1]
        assert paths.first_moves(pairs).tolist() == [1, 0, -1]


def test_numpys_scalars_serve_as_options_and_truth_values(arena, program):
    plain = chase.run(arena, from_=(1, 1), to=(5, 6), seed=3, closed=0.01, hunters="astar")
    given = chase.run(arena, from_=np.array([1, 1]), to=(np.int32(5), np.int64(6)),
                      seed=np.int64(3), closed=np.float64(0.01), hunters="astar")
    for name in ["hunter_x", "prey_y", "seed", "closed", "rounds"]:
        assert given[name].tolist() == plain[name].tolist()
    program("build", arena, "-o", "a.cpd")
    assert chase.read_database("a.cpd", check_all=np.True_).distance((1, 1), (1, 2)) == 1


def test_numpys_scalars_serve_as_a_scenes_settings(root):
    scene = root / "tests/stored/trajectories-1/scene.toml"
    columns = chase.simulate(scene, set={"step": np.float64(0.5), "steps": np.int64(3),
                                         "group.walker.start": [np.float64(1), np.float32(4)]})
    assert columns["time"].tolist() == [1.5]


def test_arrays_raise_no_warning(python):
    python("""
        import warnings
        warnings.simplefilter("error")
        import chase
        chase.Map([[True]]).cells()
        """)
