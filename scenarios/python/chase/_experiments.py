"""Races and scenes, as columns."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from chase import _core
from chase._core import Database, Graph, GraphDatabase, Map
from chase._process import run_apart
from chase._words import FilePath, command_words

Columns = dict[str, npt.NDArray[Any]]


def run(map: FilePath | Map | Database, *, name: str = "", **options: object) -> Columns:
    """Races hunters as `chase run` does, and returns the columns of its CSV.

    Each option that describes a race is a keyword, such as `hunters=["mtscopa", "iara"]`,
    `max_rounds=500` or `from_=(3, 4)`. `name` fills the column `map` where there is no file.
    """
    if isinstance(map, (Graph, GraphDatabase)):
        raise TypeError("chases run on a map, not on a graph")
    if isinstance(map, (Map, Database)):
        columns = _core.run_race(map, command_words(name, options))
    elif name:
        raise ValueError("name is only for a Map or a Database")
    else:
        columns = _core.run_race(None, command_words(map, options))
    _warn_of_failures(columns)
    return columns


def simulate(scene: FilePath, *, set: Mapping[str, object] | None = None, runs: int = 1,
             seed: int = 1, threads: int | None = None, trace: FilePath | None = None) -> Columns:
    """Runs a scene as `chase simulate` does, and returns the columns of its CSV: a row a run.

    `set` changes values of the scene, as in `{"roadmap.nodes": 900}`. `trace` is a file for the
    first run.
    """
    words = command_words(scene, {"set": set, "runs": runs, "seed": seed, "threads": threads,
                                  "trace": trace})
    return run_apart(lambda: _core.run_scene(words))


def _warn_of_failures(columns: Columns) -> None:
    failed = columns["outcome"] == "hunter_failed"
    for hunter in dict.fromkeys(columns["hunter"][failed]):
        rows = np.flatnonzero(failed & (columns["hunter"] == hunter))
        warnings.warn(f"{hunter} failed {len(rows)} of its chases, first on instance "
                      f"{columns['instance'][rows[0]]}: {columns['failure'][rows[0]]}",
                      RuntimeWarning, stacklevel=3)
