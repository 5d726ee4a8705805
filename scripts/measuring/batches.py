"""Batch queries from Python beside the same batches in C++, in turn in one process."""

import ctypes
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import numpy.typing as npt

import chase

from .bench import ROOT, Bench, print_header, print_row

Array = npt.NDArray[Any]
ROUNDS = 15


def cpp_seconds(bench: Bench, function: str, file: Path, pairs: Array, out: Array) -> float:
    library = bench.build_folder / "tests/scenarios/python/libbatch_baseline.so"
    baseline = ctypes.CDLL(str(library))[function]
    baseline.restype = ctypes.c_double
    return float(baseline(os.fsencode(file), pairs.ctypes, ctypes.c_size_t(len(pairs)), out.ctypes))


def python_seconds(batch: Callable[[Array], Array], pairs: Array) -> float:
    """As in C++, of the second of two passes with nothing between them."""
    for _ in range(2):
        start = time.perf_counter()
        batch(pairs)
        seconds = time.perf_counter() - start
    return seconds


def compare(bench: Bench, database: chase.Database | chase.GraphDatabase, method: str,
            pairs: Array) -> None:
    file = bench.scratch / "measured.cpd"
    database.save(file)
    on_map = isinstance(database, chase.Database)
    read = chase.read_database if on_map else chase.read_graph_database
    narrow = pairs.astype(np.int32)
    answers = getattr(database, method)(pairs)
    out = np.zeros_like(answers)
    cpp, python = [], []
    for _ in range(ROUNDS):
        python.append(python_seconds(getattr(read(file), method), pairs))
        cpp.append(cpp_seconds(bench, method if on_map else "next_nodes", file, narrow, out))
    if not np.array_equal(answers, out):
        sys.exit(f"{method}: the answers differ")
    print_row(f"`{type(database).__name__}.{method}`, `{pairs.dtype}`", f"{len(pairs):,}",
              *(f"{1e9 * median(times) / len(pairs):,.1f}" for times in (cpp, python)),
              f"{median(ours / theirs for ours, theirs in zip(python, cpp)):.2f}")


def graph_of(grid: chase.Map) -> chase.Graph:
    node = np.cumsum(grid.passable).reshape(grid.passable.shape) - 1
    ends = [np.stack([ids[:-1], ids[1:]], axis=-1)[free[:-1] & free[1:]]
            for ids, free in ((node, grid.passable), (node.T, grid.passable.T))]
    arcs = np.concatenate(ends + [pairs[:, ::-1] for pairs in ends])
    return chase.Graph(int(node.max()) + 1, np.column_stack([arcs, np.ones(len(arcs), int)]))


def against_cpp(bench: Bench) -> None:
    grid = chase.read_map(ROOT / "maps/caves.map")
    cells = grid.cells()
    nodes = np.random.default_rng(1).integers(len(cells), size=(1_000_000, 2))
    pairs = cells[nodes].reshape(-1, 4)
    database = chase.build_database(grid)
    print_header("Batch", "Pairs", "C++, ns a pair", "Python, ns a pair", "Median ratio")
    for count in (len(pairs), 1000):
        for dtype in (np.int32, np.int64):
            compare(bench, database, "first_moves", pairs[:count].astype(dtype))
    compare(bench, database, "distances", pairs[:10_000])
    compare(bench, chase.build_database(graph_of(grid)), "first_moves", nodes)
    print()
