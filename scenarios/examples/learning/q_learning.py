"""Learns to hunt a fleeing prey, with NumPy alone. Try: python q_learning.py

The hunter is a table of Q-values. It is told where the prey is and which moves are legal, and is
rewarded for a capture, and a little for coming nearer, since it hardly ever captures by chance.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt

import chase

Array = npt.NDArray[Any]
Observations = dict[str, Array]

REACH = 3  # a prey that is farther off counts as this far
STATES = (2 * REACH + 1) ** 2 * 2**4
DISCOUNT, RATE, EXPLORATION = 0.9, 0.05, 0.2
NEARER = 0.1  # the reward for each cell gained

random = np.random.default_rng(1)


def pillars() -> chase.Map:
    y, x = np.mgrid[:18, :18]
    return chase.Map((x % 5 < 3) | (y % 5 < 3))


def chases(count: int, oracle: bool = False) -> chase.ChaseBatch:
    return chase.ChaseBatch(pillars(), count, prey="flee:rest=4", max_rounds=100, radius=1,
                            oracle=oracle)


def states_of(seen: Observations) -> Array:
    across, down = seen["target"].clip(-REACH, REACH).T + REACH
    walls = seen["action_mask"][:, :4] @ [1, 2, 4, 8]
    return np.asarray((across * (2 * REACH + 1) + down) * 2**4 + walls)


def gaps_of(seen: Observations) -> Array:
    return np.asarray(abs(seen["target"]).sum(axis=1))


def best_legal(values: Array, seen: Observations) -> Array:
    return np.asarray(np.where(seen["action_mask"], values, -np.inf).argmax(axis=1))


def at_random(seen: Observations) -> Array:
    return best_legal(random.random(seen["action_mask"].shape), seen)


def learn(steps: int) -> Array:
    batch = chases(256)
    table = np.zeros((STATES, batch.action_count))
    seen, _ = batch.reset(seed=1)
    playing = np.ones(batch.num_envs, dtype=bool)
    for _step in range(steps):
        states, gaps = states_of(seen), gaps_of(seen)
        explores = random.random(batch.num_envs) < EXPLORATION
        actions = np.where(explores, at_random(seen), best_legal(table[states], seen))
        seen, rewards, terminated, truncated, _ = batch.step(actions)
        future = ~terminated * table[states_of(seen)].max(axis=1)
        returns = rewards + NEARER * (gaps - gaps_of(seen)) + DISCOUNT * future
        tried = states[playing], actions[playing]
        table[tried] += RATE * (returns[playing] - table[tried])
        playing = ~(terminated | truncated)  # the next step only resets the others
    return table


def share_caught(hunter: Callable[[Observations], Array]) -> float:
    """Of 500 chases that it has not learned from, the same for every hunter."""
    batch = chases(500, oracle=True)
    seen, _ = batch.reset(seed=1_000_000)
    caught = np.zeros(batch.num_envs, dtype=bool)
    ended = caught.copy()
    while not ended.all():
        seen, _, terminated, truncated, _ = batch.step(hunter(seen))
        caught |= terminated & ~ended
        ended |= terminated | truncated
    return float(caught.mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2000, help="of each of 256 chases")
    started = time.perf_counter()
    table = learn(parser.parse_args().steps)
    print(f"Learned for {time.perf_counter() - started:.1f} s. Prey caught within 100 rounds:")
    print(f"random   {share_caught(at_random):4.0%}")
    print(f"learned  {share_caught(lambda seen: best_legal(table[states_of(seen)], seen)):4.0%}")
    print(f"oracle   {share_caught(lambda seen: seen['oracle_move']):4.0%}")


if __name__ == "__main__":
    main()
