"""What the environments for Gymnasium and for PettingZoo share.

Both libraries are optional, so they are imported by name, and type checkers take them for Any.
"""

import importlib
from typing import Any

import numpy as np
import numpy.typing as npt

from chase._batch import ChaseBatch
from chase._experiments import Columns

Row = dict[str, Any]

RENDER_MODES = ["ansi"]
MOST_COST = 655


def library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise ModuleNotFoundError(
            f"this environment needs a library that is not installed: pip install {name}. "
            "chase.ChaseBatch steps the same chases with NumPy alone", name=name) from None


def action_space(batch: ChaseBatch) -> Any:
    return library("gymnasium").spaces.Discrete(batch.action_count)


def observation_space(batch: ChaseBatch) -> Any:
    spaces = library("gymnasium").spaces
    side = max(batch.map.width, batch.map.height)
    bounds = {"view": (0, 1), "costs": (0, MOST_COST), "position": (0, side),
              "target": (-side, side), "target_visible": (0, 1), "action_mask": (0, 1),
              "oracle_distance": (-1, 2 * MOST_COST * batch.map.width * batch.map.height)}
    return spaces.Dict({
        key: action_space(batch) if key == "oracle_move"
        else spaces.Box(*bounds[key], shape=rows.shape[1:], dtype=rows.dtype.type)
        for key, rows in batch._core.layout().items()})


def observation_in(observations: Columns, row: int) -> Row:
    return {key: rows[row] for key, rows in observations.items()}


def info_in(info: Columns, row: int) -> Row:
    return {key: rows.item(row) for key, rows in info.items()}


def checked_mode(render_mode: str | None) -> str | None:
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise ValueError(f'render_mode must be "ansi" or None, not {render_mode!r}')
    return render_mode


def picture(state: npt.NDArray[np.int8]) -> str:
    blocked, hunters, prey = state.astype(bool)
    letters = np.select([hunters, prey, blocked], ["H", "P", "@"], ".")
    return "".join("".join(row) + "\n" for row in letters)
