"""A batch of environments beside Python loops over the same chase, in turn in one process.

In each, a hunter that acts at random chases the prey `random`. The actions are drawn beforehand.
"""

import random
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from statistics import median
from typing import Any

import numpy as np

import chase

from .bench import ROOT, Bench, print_header, print_row

Step = tuple[Any, float, bool, bool]

RADIUS, MAX_ROUNDS, REST = 5, 200, 10
OPTIONS: dict[str, Any] = {"prey": "random", "radius": RADIUS, "max_rounds": MAX_ROUNDS}
OFFSETS = [(0, -1), (1, 0), (0, 1), (-1, 0), (0, 0)]
ONLY_STAY = np.array([0, 0, 0, 0, 1], dtype=np.int8)
TURNS = 9


class PlainChase:
    """The chase as one would write it in Python for speed: all that can be is in tables by cell,
    and it knows only this prey, checks nothing, and gives no info."""

    def __init__(self, grid: chase.Map) -> None:
        cells = [(x, y) for x, y in grid.cells().tolist()]
        ids = {cell: place for place, cell in enumerate(cells)}
        self.cells = cells
        self.after = [[ids.get((x + dx, y + dy), ids[x, y]) for dx, dy in OFFSETS]
                      for x, y in cells]
        self.exits = [[to for to in row if to != at] or [at] for at, row in enumerate(self.after)]
        self.masks = [np.array([to != at for to in row[:4]] + [True], dtype=np.int8)
                      for at, row in enumerate(self.after)]
        self.positions = [np.array(cell, dtype=np.int32) for cell in cells]
        planes = np.zeros((3, grid.height + 2 * RADIUS, grid.width + 2 * RADIUS), dtype=np.int8)
        planes[0] = np.pad(~grid.passable, RADIUS, constant_values=True)
        self.views = [planes[:, y:y + 2 * RADIUS + 1, x:x + 2 * RADIUS + 1].copy()
                      for x, y in cells]

    def observe(self, hunter: int, prey: int) -> dict[str, Any]:
        (x, y), (prey_x, prey_y) = self.cells[hunter], self.cells[prey]
        across, down = prey_x - x, prey_y - y
        view = self.views[hunter].copy()
        if -RADIUS <= across <= RADIUS and -RADIUS <= down <= RADIUS and hunter != prey:
            view[2, down + RADIUS, across + RADIUS] = 1
        position = self.positions[hunter]
        return {"view": view, "position": position, "target": self.positions[prey] - position,
                "action_mask": self.masks[hunter] if hunter != prey else ONLY_STAY}

    def steps(self, actions: Iterable[int], observed: bool,
              draw: Callable[[list[int]], int] = random.choice) -> Iterator[Step]:
        everywhere = list(range(len(self.cells)))
        after, exits, observe = self.after, self.exits, self.observe
        hunter, prey, rounds = draw(everywhere), draw(everywhere), 0
        for action in actions:
            rounds += 1
            hunter = after[hunter][action]
            if hunter != prey and rounds % REST:
                prey = draw(exits[prey])
            caught = hunter == prey
            cut = rounds == MAX_ROUNDS and not caught
            yield observe(hunter, prey) if observed else None, float(caught), caught, cut
            if caught or cut:
                hunter, prey, rounds = draw(everywhere), draw(everywhere), 0


def check_alike(grid: chase.Map, plain: PlainChase) -> None:
    """With the batch's starts and its prey's steps, the plain chase must give the same."""
    batch = chase.ChaseBatch(grid, **OPTIONS)
    for seed in range(10):
        seen, _ = batch.reset(seed)
        route = [seen["position"][0], seen["position"][0] + seen["target"][0]]
        actions = random.Random(seed).choices(range(5), k=MAX_ROUNDS)
        expected = []
        for rounds, action in enumerate(actions, 1):
            seen, rewards, terminated, truncated, _ = batch.step(action)
            expected.append((seen, rewards[0], terminated[0], truncated[0]))
            if rounds % REST:
                route.append(seen["position"][0] + seen["target"][0])
            if terminated[0]:
                break
        drawn = (plain.cells.index((x, y)) for x, y in route)
        for ours, theirs in zip(expected, plain.steps(actions, True, lambda _: next(drawn))):
            if ours[1:] != theirs[1:] or any((ours[0][key][0] != theirs[0][key]).any()
                                             for key in ours[0]):
                sys.exit("the batch and the plain loop played different chases")


def plain_seconds(plain: PlainChase, observed: bool) -> float:
    actions = random.choices(range(5), k=40_000)
    started = time.process_time()
    for _ in plain.steps(actions, observed):
        pass
    return (time.process_time() - started) / len(actions)


def batch_seconds(batch: chase.ChaseBatch) -> float:
    """The steps that only reset a chase take their time, but do not count."""
    calls = (MAX_ROUNDS + 1) * max(1, 40 // batch.num_envs)  # whole chases, with their resets
    actions = list(np.random.default_rng().integers(5, size=(calls, batch.num_envs)))
    ends = []
    batch.reset()
    started = time.process_time()
    for each in actions:
        ends.append(batch.step(each)[2:4])
    seconds = time.process_time() - started
    return seconds / (calls * batch.num_envs - np.count_nonzero(ends[:-1]))


def against_loops(_bench: Bench) -> None:
    grid = chase.read_map(ROOT / "maps/rooms.map")
    plain = PlainChase(grid)
    check_alike(grid, plain)
    ways: dict[str, Callable[[], float]] = {
        "Plain Python": partial(plain_seconds, plain, True),
        "Plain Python, without observations": partial(plain_seconds, plain, False),
        "A loop over single environments":
            partial(batch_seconds, chase.ChaseBatch(grid, **OPTIONS))}
    for count in 16, 256, 1024:
        ways[f"A batch of {count:,}"] = partial(batch_seconds,
                                                chase.ChaseBatch(grid, count, **OPTIONS))
    turns = [[way() for way in ways.values()] for _ in range(TURNS)]
    print_header("Stepped by", "Steps a second", "÷ plain Python", "÷ single environments")
    for place, name in enumerate(ways):
        print_row(name, f"{1 / median(turn[place] for turn in turns):,.0f}",
                  *(f"{median(turn[base] / turn[place] for turn in turns):.2f}" for base in (0, 2)))
    print()
