"""Races, scenes, sweeps and reports. Each option of the command is a keyword."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy.typing as npt

from chase import _core
from chase._core import Database, Graph, GraphDatabase, Map
from chase._program import printing_at_once

FilePath = str | os.PathLike[str]
Columns = dict[str, npt.NDArray[Any]]
Progress = Callable[[str, int, int], object] | None


def run(map: FilePath | Map | Database, *, name: str = "", progress: Progress = None,
        **options: object) -> Columns:
    """Races hunters as `chase run` does, and returns the columns of its CSV.

    The options are keywords, such as `hunters=["mtscopa", "iara"]`, `max_rounds=500` or
    `from_=(3, 4)`. `name` fills the column `map` where there is no file.
    """
    held, file = race_on(map, name, options)
    return _core.run_race(held, file, progress, options)


def race_on(map: FilePath | Map | Database, name: str,
            options: dict[str, object]) -> tuple[Map | Database | None, FilePath]:
    """The map that is held, and its file or name. Spells the option `terrain` as a command does."""
    if isinstance(map, (Graph, GraphDatabase)):
        raise TypeError("chases run on a map, not on a graph")
    if isinstance(terrain := options.get("terrain"), Mapping):
        options["terrain"] = [f"{letter}={cost}" for letter, cost in terrain.items()] or None
    if isinstance(map, (Map, Database)):
        return map, name
    if name:
        raise ValueError("name is only for a Map or a Database")
    return None, map


def simulate(scene: FilePath, *, set: Mapping[str, object] | None = None,
             progress: Progress = None, **options: object) -> Columns:
    """Runs a scene as `chase simulate` does, and returns the columns of its CSV: a row a run.

    `set` changes values of the scene, as in `{"roadmap.nodes": 900}`.
    """
    return _core.run_scene(scene, progress, {"set": _assignments(set), **options})


def sweep(suite: FilePath, output: FilePath, *, set: Mapping[str, object] | None = None,
          report: bool = False, progress: Progress = None, **options: object) -> Path:
    """Runs or resumes a suite as `chase sweep` does, and returns the path of its runs.csv."""
    with printing_at_once():
        leads = _core.run_sweep(suite, progress,
                                {"output": output, "set": _assignments(set), **options})
    if report and leads:
        _core.make_report(output, progress, {})
    return Path(output, "runs.csv")


def report(folder: FilePath, *, progress: Progress = None, **options: object) -> dict[str, Any]:
    """Makes a sweep's page, tables and figures, and returns what `chase report --json` prints."""
    return _core.make_report(folder, progress, options)


def _assignments(values: object) -> object:
    """Results record each as KEY=VALUE, in TOML."""
    if isinstance(values, Mapping):
        return [f"{key}={_toml(value)}" for key, value in values.items()]
    return values


def _toml(value: object) -> str:
    if isinstance(value, (str, os.PathLike)):
        return json.dumps(os.fspath(value), ensure_ascii=False)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Iterable):
        return "[" + ", ".join(_toml(item) for item in value) + "]"
    return str(value).lower()
