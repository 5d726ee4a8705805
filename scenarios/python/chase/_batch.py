"""Chases in which you play one side, as NumPy arrays. Every environment is built on this."""

import operator
import os
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
import numpy.typing as npt

from chase import _core
from chase._core import Database, Map
from chase._experiments import Columns, FilePath, Progress, race_on

Side = Literal["hunter", "prey"]
Numbers = int | Iterable[int | None] | None
Flags = npt.NDArray[np.bool_]

_OUTCOMES = np.array([*_core.outcome_names(), ""], dtype=object)  # a chase that goes on has -1


class ChaseBatch:
    """Steps many chases in one call. It needs neither Gymnasium nor PettingZoo.

    The options are those of `run`, with `radius`, `oracle`, and `rest` and `speed` for your prey.
    Each array has a row for each member of your side, chase by chase.
    """

    def __init__(self, map: FilePath | Map | Database, num_envs: int = 1, *, side: Side = "hunter",
                 progress: Progress = None, **options: object) -> None:
        if side not in ("hunter", "prey"):
            raise ValueError(f'side must be "hunter" or "prey", not {side!r}')
        held, file = race_on(map, "", options)
        self._core = _core.Batch(held, file, side == "hunter",
                                 int.from_bytes(os.urandom(8), "little"), progress,
                                 {"num_envs": num_envs, **options})
        self.side = side
        self.map = self._core.map
        self.num_envs = self._core.count
        self.team_size = self._core.team_size
        self.action_count: int = self._core.layout()["action_mask"].shape[1]

    def reset(self, seed: Numbers = None, *, instance: Numbers = None,
              mask: npt.ArrayLike | None = None) -> tuple[Columns, Columns]:
        """Starts the chases anew, or those of `mask`, and returns every observation and info.

        `seed` and `instance` hold one for each chase. A single seed counts up from chase to chase.
        """
        seeds = [each if each is None else each % 2**63 for each in self._each("seed", seed, 1)]
        restarts = list(zip(range(self.num_envs), seeds, self._each("instance", instance, 0)))
        if mask is not None:
            chosen = np.asarray(mask)
            if chosen.dtype != bool or chosen.shape != (self.num_envs,):
                raise ValueError(f"the mask must be {self.num_envs} truth values, one a chase")
            restarts = [restarts[place] for place in np.flatnonzero(chosen)]
        observations, _, _, _, info = _unpack(*self._core.reset(restarts))
        return observations, info

    def step(self, actions: npt.ArrayLike, *, autoreset: bool = True
             ) -> tuple[Columns, npt.NDArray[np.float64], Flags, Flags, Columns]:
        """Returns the observations, the rewards, what terminated, what was truncated, and info.

        A chase that ended in the last step ignores its actions, and starts anew.
        """
        return _unpack(*self._core.step(actions, autoreset))

    def state(self) -> npt.NDArray[np.int8]:
        """The blocked cells, the hunters and the prey as they truly are: [chase, plane, y, x]."""
        return self._core.state()

    def _each(self, name: str, given: Numbers, rise: int) -> list[int | None]:
        if given is None:
            return [None] * self.num_envs
        if not isinstance(given, Iterable):
            given = [operator.index(given) + rise * place for place in range(self.num_envs)]
        numbers = [each if each is None else operator.index(each) for each in given]
        if len(numbers) != self.num_envs:
            raise ValueError(f"{name} must be one number or {self.num_envs}, not {len(numbers)}")
        if any(each is not None and each < 0 for each in numbers):
            raise ValueError(f"{name} cannot be negative")
        return numbers


def _unpack(observations: Columns, info: Columns) -> tuple[Columns, Any, Any, Any, Columns]:
    info["outcome"] = _OUTCOMES[info["outcome"]]
    return observations, info.pop("reward"), info.pop("terminated"), info.pop("truncated"), info
