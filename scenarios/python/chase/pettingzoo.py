"""PettingZoo's parallel environment, for a team of hunters or of prey."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from chase import _farama
from chase._batch import ChaseBatch, Side
from chase._core import Database, Map
from chase._experiments import Columns, FilePath
from chase._farama import Row

__all__ = ["ChaseParallelEnv"]

_ParallelEnv: Any = _farama.library("pettingzoo").ParallelEnv
_gym = _farama.library("gymnasium")
_EzPickle: Any = _gym.utils.EzPickle


class ChaseParallelEnv(_ParallelEnv, _EzPickle):  # type: ignore[misc]
    """You play "hunter_0" and so on, or "prey_0" and so on. The options are those of ChaseBatch."""

    metadata = {"name": "chase_v0", "render_modes": _farama.RENDER_MODES, "render_fps": 10}

    def __init__(self, map: FilePath | Map | Database, *, side: Side = "hunter",
                 render_mode: str | None = None, **options: Any) -> None:
        _EzPickle.__init__(self, map, side=side, render_mode=render_mode, **options)
        self.render_mode = _farama.checked_mode(render_mode)
        self._batch = batch = ChaseBatch(map, 1, side=side, **options)
        self._rows = {f"{side}_{row}": row for row in range(batch.team_size)}
        self.possible_agents = list(self._rows)
        self.agents: list[str] = []
        self.action_spaces = {agent: _farama.action_space(batch) for agent in self._rows}
        self.observation_spaces = {agent: _farama.observation_space(batch) for agent in self._rows}
        self.state_space = _gym.spaces.Box(0, 1, (3, batch.map.height, batch.map.width), np.int8)

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[dict[str, Row], dict[str, Row]]:
        """`options` may hold an `instance`."""
        observations, info = self._batch.reset(seed, instance=(options or {}).get("instance"))
        self.agents = list(self._rows)
        return self._by_agent(observations, info)

    def step(self, actions: Mapping[str, Any]) -> tuple[
            dict[str, Row], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Row]]:
        """Takes an action for each of `agents`. A prey leaves them when it is caught."""
        moves = [self._batch.action_count - 1] * len(self._rows)
        for agent in self.agents:
            if agent not in actions:
                raise ValueError(f"there is no action for {agent}")
            moves[self._rows[agent]] = actions[agent]
        observations, *columns, info = self._batch.step(moves, autoreset=False)
        seen, told = self._by_agent(observations, info)
        rewards, terminated, truncated = map(self._items, columns)
        self.agents = [name for name in self.agents if not (terminated[name] or truncated[name])]
        return seen, rewards, terminated, truncated, told

    def state(self) -> npt.NDArray[np.int8]:
        return self._batch.state().squeeze(0)

    def render(self) -> str | None:
        return _farama.picture(self.state()) if self.render_mode else None

    def _by_agent(self, observations: Columns,
                  info: Columns) -> tuple[dict[str, Row], dict[str, Row]]:
        rows = [(agent, self._rows[agent]) for agent in self.agents]
        return ({agent: _farama.observation_in(observations, row) for agent, row in rows},
                {agent: _farama.info_in(info, row) for agent, row in rows})

    def _items(self, column: Any) -> dict[str, Any]:
        return {agent: column.item(self._rows[agent]) for agent in self.agents}
