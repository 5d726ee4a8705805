"""Gymnasium environments for one hunter or one prey. Importing this registers their ids."""

from typing import Any

import numpy as np
import numpy.typing as npt

from chase import _farama
from chase._batch import ChaseBatch, Flags, Numbers, Side
from chase._core import Database, Map
from chase._experiments import Columns, FilePath
from chase._farama import Row

__all__ = ["ChaseEnv", "ChaseVectorEnv"]

_gym = _farama.library("gymnasium")
if not hasattr(_gym.vector, "AutoresetMode"):
    raise ImportError(f"chase.gymnasium needs Gymnasium 1.1 or later, not {_gym.__version__}")
_Env: Any = _gym.Env
_VectorEnv: Any = _gym.vector.VectorEnv
_EzPickle: Any = _gym.utils.EzPickle
_Autoreset = _gym.vector.AutoresetMode


def _batch_of_one_each(map: FilePath | Map | Database, num_envs: int, side: Side,
                       options: dict[str, Any]) -> ChaseBatch:
    if "max_episode_steps" in options:  # make_vec passes it on, where make keeps it
        raise ValueError("give max_rounds in place of max_episode_steps")
    batch = ChaseBatch(map, num_envs, side=side, **options)
    if batch.team_size > 1:
        raise ValueError(f"Gymnasium has one agent, so {side}_count must be 1; "
                         "for a team, use chase.pettingzoo or chase.ChaseBatch")
    return batch


class ChaseEnv(_Env, _EzPickle):  # type: ignore[misc]
    """You play one hunter or one prey. The options are those of ChaseBatch."""

    metadata = {"render_modes": _farama.RENDER_MODES, "render_fps": 10}

    def __init__(self, map: FilePath | Map | Database, *, side: Side = "hunter",
                 render_mode: str | None = None, **options: Any) -> None:
        _EzPickle.__init__(self, map, side=side, render_mode=render_mode, **options)
        self.render_mode = _farama.checked_mode(render_mode)
        self._batch = _batch_of_one_each(map, 1, side, options)
        self.action_space = _farama.action_space(self._batch)
        self.observation_space = _farama.observation_space(self._batch)

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Row, Row]:
        """`options` may hold an `instance`."""
        super().reset(seed=seed)
        observations, info = self._batch.reset(seed, instance=(options or {}).get("instance"))
        return _farama.observation_in(observations, 0), _farama.info_in(info, 0)

    def step(self, action: npt.ArrayLike) -> tuple[Row, float, bool, bool, Row]:
        observations, rewards, terminated, truncated, info = self._batch.step(
            action, autoreset=False)
        return (_farama.observation_in(observations, 0), rewards.item(), terminated.item(),
                truncated.item(), _farama.info_in(info, 0))

    def render(self) -> str | None:
        return _farama.picture(self._batch.state()[0]) if self.render_mode else None


class ChaseVectorEnv(_VectorEnv):  # type: ignore[misc]
    """Gives what a SyncVectorEnv of ChaseEnvs would, from one call into C++ for each step."""

    def __init__(self, map: FilePath | Map | Database, num_envs: int = 1, *, side: Side = "hunter",
                 autoreset_mode: object = "NextStep", render_mode: str | None = None,
                 **options: Any) -> None:
        self._autoreset = _Autoreset(autoreset_mode)
        self.metadata = {**ChaseEnv.metadata, "autoreset_mode": self._autoreset}
        self.render_mode = _farama.checked_mode(render_mode)
        self._batch = _batch_of_one_each(map, num_envs, side, options)
        self.num_envs = self._batch.num_envs
        self.single_action_space = _farama.action_space(self._batch)
        self.single_observation_space = _farama.observation_space(self._batch)
        batch_space = _gym.vector.utils.batch_space
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(self, *, seed: Numbers = None,
              options: dict[str, Any] | None = None) -> tuple[Columns, Row]:
        """`options` may hold a `reset_mask`, and an `instance` or one for each chase."""
        super().reset(seed=seed if isinstance(seed, int) else None)
        options = options or {}
        mask = options.get("reset_mask")
        observations, info = self._batch.reset(seed, instance=options.get("instance"), mask=mask)
        return observations, self._masked(info, mask)

    def step(self, actions: npt.ArrayLike
             ) -> tuple[Columns, npt.NDArray[np.float64], Flags, Flags, Row]:
        observations, rewards, terminated, truncated, info = self._batch.step(
            actions, autoreset=self._autoreset is _Autoreset.NEXT_STEP)
        finals = {}
        if self._autoreset is _Autoreset.SAME_STEP and (ended := terminated | truncated).any():
            last = np.full(self.num_envs, None, dtype=object)
            for row in np.flatnonzero(ended):
                last[row] = _farama.observation_in(observations, row)
            finals = self._masked({"final_obs": last, "final_info": self._masked(info, ended)},
                                  ended)
            observations, info = self._batch.reset(mask=ended)
        return observations, rewards, terminated, truncated, self._masked(info, None) | finals

    def render(self) -> tuple[str, ...] | None:
        return tuple(map(_farama.picture, self._batch.state())) if self.render_mode else None

    def _masked(self, info: Row, mask: npt.ArrayLike | None) -> Row:
        """Gymnasium has `_KEY` say which rows of `KEY` count."""
        counts = np.ones(self.num_envs, dtype=bool) if mask is None else np.array(mask)
        return info | {f"_{key}": counts for key in info}


for _side in "hunter", "prey":
    _gym.register(f"chase/{_side.title()}-v0", entry_point=f"{__name__}:ChaseEnv",
                  vector_entry_point=f"{__name__}:ChaseVectorEnv", kwargs={"side": _side})
