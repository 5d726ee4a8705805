"""A scene that your program steps and changes."""

import enum
import operator
import os
import threading
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, overload

import numpy as np
import numpy.typing as npt

from chase import _core
from chase._experiments import FilePath, _toml

Floats = npt.NDArray[np.float32]
Table = Mapping[str, object]
AnyScene = TypeVar("AnyScene", bound="LiveScene")


class Presence(enum.IntEnum):
    """Only an agent that is present moves, is seen and is in anybody's way."""

    PRESENT = 0
    CAUGHT = 1
    GONE = 2
    REMOVED = 3


class LiveScene:
    """One run of a scene. Left alone, it is the run of `chase simulate`.

    Each array is a copy, with a row for each agent's number; that of a removed agent is blank. A
    point that you give is x and y, or x, y and z. A call that refuses its arguments has changed
    nothing. Threads may share a scene, and take turns.
    """

    def __init__(self, *, world: Table, groups: Iterable[Table], seed: int = 1,
                 threads: int | None = None, **keys: object) -> None:
        """Makes a scene from the keys of a scene file, with a dict for each table.

        A group need name no behaviour ("stand") and no start ("anywhere").
        """
        if isinstance(groups, Mapping):
            raise TypeError("groups must be a list, with a dict for each group")
        self._hold(_core.make_scene(_table(dict(keys, world=world)), list(map(_table, groups)),
                                    *_options(seed, threads)))

    @classmethod
    def read(cls: type[AnyScene], file: FilePath, *, set: Table | None = None, seed: int = 1,
             threads: int | None = None) -> AnyScene:
        """`set` changes values of the scene, as in `{"roadmap.nodes": 900}`."""
        scene = cls.__new__(cls)
        scene._hold(_core.read_scene(file, _overrides(set), *_options(seed, threads)))
        return scene

    @classmethod
    def parse(cls: type[AnyScene], text: str, *, name: str = "scene", set: Table | None = None,
              seed: int = 1, threads: int | None = None) -> AnyScene:
        """From a file's text. Messages give `name`, and relative paths start at its folder."""
        scene = cls.__new__(cls)
        scene._hold(_core.parse_scene(name, text, _overrides(set), *_options(seed, threads)))
        return scene

    def _hold(self, scene: _core.Scene) -> None:
        self._scene = scene
        self._lock = threading.RLock()  # the scene works without the GIL

    def step(self, count: int = 1) -> None:
        """Takes so many steps, without the GIL. It may go on when the run is over."""
        if count < 0:
            raise ValueError(f"count must be at least 0, not {count}")
        for _ in range(count):
            with self._lock:
                self._scene.step()

    @property
    def over(self) -> bool:
        """Whether `chase simulate` would stop here."""
        with self._lock:
            return self._scene.over()

    @property
    def time(self) -> float:
        with self._lock:
            return self._scene.time()

    @property
    def step_time(self) -> float:
        return self._scene.step_time()

    def metrics(self) -> dict[str, float]:
        """Those of `chase simulate` that have a value, as things stand."""
        with self._lock:
            return self._scene.metrics()

    @property
    def agent_count(self) -> int:
        """Every number is below it. Those of removed agents are included."""
        with self._lock:
            return self._scene.agent_count()

    @property
    def positions(self) -> Floats:
        """Rows of x, y and the height of the feet."""
        with self._lock:
            return _frozen(self._scene.positions().reshape(-1, 3))

    @property
    def velocities(self) -> Floats:
        """Over the last step. Like `facings`, they have three columns, and the last is 0."""
        with self._lock:
            return _frozen(self._scene.velocities().reshape(-1, 3))

    @property
    def facings(self) -> Floats:
        with self._lock:
            return _frozen(self._scene.facings().reshape(-1, 3))

    @property
    def radii(self) -> Floats:
        with self._lock:
            return _frozen(self._scene.radii())

    @property
    def heights(self) -> Floats:
        with self._lock:
            return _frozen(self._scene.heights())

    @property
    def speeds(self) -> Floats:
        """Those that the agents like."""
        with self._lock:
            return _frozen(self._scene.speeds())

    @property
    def presence(self) -> npt.NDArray[np.uint8]:
        """Values of `Presence`."""
        with self._lock:
            return _frozen(self._scene.presence())

    @property
    def groups(self) -> npt.NDArray[np.str_]:
        """The name of each agent's group."""
        with self._lock:
            return _frozen(np.array(self._scene.groups(), np.str_))

    @property
    def states(self) -> npt.NDArray[np.str_]:
        """What each one's behaviour is doing, as replays name it. It may be empty."""
        with self._lock:
            return _frozen(np.array(self._scene.states(), np.str_))

    def steer(self, agents: npt.ArrayLike, velocities: npt.ArrayLike) -> None:
        """Replaces the preferred velocities of their behaviours, until the next order.

        `agents` is a number, many numbers, or a mask. One velocity may serve for all.
        """
        with self._lock:
            numbers = self._numbers(agents)
            self._scene.steer(numbers, _vectors(velocities, len(numbers), "velocities"))

    @overload
    def send(self, agents: int, goals: npt.ArrayLike) -> bool: ...

    @overload
    def send(self, agents: npt.ArrayLike, goals: npt.ArrayLike) -> Any: ...

    def send(self, agents: npt.ArrayLike, goals: npt.ArrayLike) -> Any:
        """Has them follow the roadmap to their goals, and wait there.

        It tells for each whether there is room at its goal and a way to it; if not, that one goes
        on as before. For many, the answer is an array.
        """
        with self._lock:
            numbers = self._numbers(agents)
            sent = self._scene.send(numbers, _vectors(goals, len(numbers), "goals"))
        return sent if np.ndim(agents) else bool(sent[0])

    def release(self, agents: npt.ArrayLike) -> None:
        """Hands them back to their behaviours."""
        with self._lock:
            self._scene.release(self._numbers(agents))

    def add_agent(self, group: str, position: npt.ArrayLike) -> int:
        """Adds a member to a group. It gets the number of a removed member, or else the next."""
        with self._lock:
            return self._scene.add_agent(group, *_point(position, "position"))

    def remove_agent(self, number: int) -> None:
        with self._lock:
            self._scene.remove_agent(_number(number, "agent"))

    def move_agent(self, number: int, position: npt.ArrayLike) -> None:
        """Puts it there at once. It keeps its velocity, its goal and any order."""
        with self._lock:
            self._scene.move_agent(_number(number, "agent"), *_point(position, "position"))

    def set_radius(self, number: int, radius: float) -> None:
        """Its routes then suit the new size."""
        with self._lock:
            self._scene.set_radius(_number(number, "agent"), radius)

    def set_speed(self, number: int, speed: float) -> None:
        with self._lock:
            self._scene.set_speed(_number(number, "agent"), speed)

    def add_obstacle(self, **keys: object) -> int:
        """Takes the keys of a [[world.obstacle]], as in `box=(4, 0, 5, 3)`, and gives a number."""
        with self._lock:
            return self._scene.add_obstacle(_table(keys))

    def remove_obstacle(self, number: int) -> None:
        """The scene's own obstacles count from 0, in their order."""
        with self._lock:
            self._scene.remove_obstacle(_number(number, "obstacle"))

    def move_obstacle(self, number: int, offset: npt.ArrayLike) -> None:
        with self._lock:
            self._scene.move_obstacle(_number(number, "obstacle"), *_point(offset, "offset"))

    def _numbers(self, agents: npt.ArrayLike) -> npt.NDArray[np.uint64]:
        numbers = np.asarray(agents)
        if numbers.dtype == bool:
            if numbers.shape != (self.agent_count,):
                raise ValueError(f"a mask must have the shape ({self.agent_count},), "
                                 f"not {numbers.shape}")
            numbers = np.flatnonzero(numbers)
        if numbers.ndim > 1 or numbers.size and numbers.dtype.kind not in "iu":
            raise TypeError("agents must be a whole number, a list of them, or a mask")
        if numbers.size:
            _number(int(numbers.min()), "agent")
        return numbers.astype(np.uint64).reshape(-1)


def _frozen(array: npt.NDArray[Any]) -> npt.NDArray[Any]:
    """Or a write to it would seem to change the scene."""
    array.flags.writeable = False
    return array


def _number(number: int, kind: str) -> int:
    if not 0 <= operator.index(number) < 2**63:
        raise IndexError(f"there is no {kind} {number}")
    return operator.index(number)


def _vectors(vectors: npt.ArrayLike, count: int, name: str) -> Floats:
    given = np.asarray(vectors, np.float64)
    rows = np.zeros((count, 3), np.float32)
    if count == given.size == 0:
        return rows
    if given.shape not in ((2,), (3,), (count, 2), (count, 3)):
        raise ValueError(f"{name} must be one point, or have the shape ({count}, 2) or "
                         f"({count}, 3), not {given.shape}")
    if not (np.abs(given) <= np.finfo(np.float32).max).all():
        raise ValueError(f"{name} must be finite")
    rows[:, :given.shape[-1]] = given
    return rows


def _point(point: npt.ArrayLike, name: str) -> tuple[float, float, float]:
    if np.shape(point) not in ((2,), (3,)):
        raise ValueError(f"{name} must be x and y, or x, y and z")
    x, y, z = _vectors(point, 1, name)[0].tolist()
    return x, y, z


def _options(seed: int, threads: int | None) -> tuple[int, int]:
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
    if threads is not None and not 1 <= operator.index(threads) <= 1024:
        raise ValueError(f"threads must be from 1 to 1024, not {threads}")
    return seed, threads or 0


def _overrides(values: Table | None) -> list[str]:
    return [f"{key}={_toml(value)}" for key, value in _table(values or {}).items()]


def _table(table: object) -> dict[str, object]:
    """As the module takes it. None leaves a key out."""
    if not isinstance(table, Mapping):
        raise TypeError(f"expected a dict, but found {table!r}")
    return {str(key): _value(value, key) for key, value in table.items() if value is not None}


def _value(value: object, key: str) -> object:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, int) and not -2**63 <= value < 2**63:
        raise ValueError(f"{key} is too large: {value}")
    if isinstance(value, (int, float, str)):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return _table(value)
    if isinstance(value, Iterable):
        return [_value(item, key) for item in value]
    raise TypeError(f"{key} must be a number, text, a list or a dict, not {value!r}")
