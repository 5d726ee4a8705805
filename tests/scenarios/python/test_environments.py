"""Batches of chases, against the rows and the traces of `run`, and against Dijkstra."""

import gzip
import heapq
import json
import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import chase

OFFSETS = [chase.step((0, 0), move) for move in chase.Move]
RADIUS = 3
CONDITIONS = [
    {},
    {"moves": 8, "hunter_count": 3, "prey_count": 4, "assign": "makespan", "reassign": 3},
    {"terrain": {"S": 2.5}, "moves": 8},
    {"closed": 0.25, "hunter_count": 2, "prey_count": 2},
    {"churn": 3, "churn_rounds": 6, "sensor": 2},
    {"churn": 3, "churn_cost": 4, "terrain": {"S": 0.5}},
    {"shift": 2, "moves": 8},
    {"sight": 2, "line_of_sight": True, "prey_count": 2},
    {"unexplored": True, "sensor": 1},
    {"events": "doors.txt"},
]
each_condition = pytest.mark.parametrize("conditions", CONDITIONS, ids=" ".join)


@pytest.fixture
def field():
    letters = np.random.default_rng(3).choice(list("......SS@@"), size=(11, 14))
    letters[5, 6] = "."
    Path("field.map").write_text("type octile\nheight 11\nwidth 14\nmap\n"
                                 + "".join("".join(row) + "\n" for row in letters))
    Path("doors.txt").write_text("version 1\n2 close 6,5\n4 cost 6,5 3\n7 open 6,5\n")
    return "field.map"


def corridor(text):
    return chase.Map([[letter == "." for letter in text]])


class Frame(NamedTuple):
    hunters: np.ndarray
    prey: np.ndarray
    free: np.ndarray
    truth: np.ndarray  # costs, with 0 where a cell is blocked
    belief: np.ndarray


def races(field, **options):
    """The row and the frames of each chase of a race."""
    rows = chase.run(field, **{"limits": "none", **options}, seed=7, instances=5, trace="trace")
    lines = map(json.loads, gzip.open("trace", "rt"))
    head, count = next(lines), options.get("hunter_count", 1)
    for place in range(5):
        truth = np.reshape(head["grid"]["costs"], (11, 14)) / 100
        belief = np.where((truth == 0) & (head.get("belief") == "open"), 1, truth)
        agents, frames = np.zeros((count + options.get("prey_count", 1), 3), int), []
        for _ in range(next(lines)["frames"]):
            frame = next(lines)
            for column, key in enumerate(["x", "y", "presence"]):
                agents[:, column] += frame.get(key, 0)
            for costs, key in (truth, "cells"), (belief, "beliefs"):
                for cell in frame.get(key, []):
                    costs[cell.get("y", 0), cell.get("x", 0)] = cell.get("cost", 0) / 100
            cells = agents[:, :2] // head["scale"]
            frames.append(Frame(cells[:count], cells[count:], agents[count:, 2] == 0, truth.copy(),
                                (belief if "sensor" in options else truth).copy()))
        yield {key: column[place] for key, column in rows.items()}, frames


def moves_between(before, after):
    return [OFFSETS.index(tuple(offset)) for offset in after - before]


def assert_same_end(info, row):
    for key in "seed", "instance", "outcome", "rounds", "prey_caught":
        assert info[key][0] == row[key], key
    assert info["path_cost"][0] == pytest.approx(row["path_cost"])


def plane_of(cells):
    plane = np.zeros((11, 14), bool)
    plane[cells[:, 1], cells[:, 0]] = True
    return plane


def square(plane, cell):
    return np.pad(plane, RADIUS)[cell[1]:, cell[0]:][:2 * RADIUS + 1, :2 * RADIUS + 1]


def steps_from(costs, cell, moves):
    """Each legal move, with where it leads and what it costs."""
    x, y = cell
    for move, (dx, dy) in enumerate(OFFSETS[:moves]):
        touched = {(x + dx, y + dy), (x + dx, y), (x, y + dy)} - {(x, y)}
        if all(0 <= u < 14 and 0 <= v < 11 and costs[v][u] for u, v in touched):
            mean = ((costs[y][x] or 1) + costs[y + dy][x + dx]) / 2
            yield move, (x + dx, y + dy), math.hypot(dx, dy) * mean


def distance(costs, start, goal, moves):
    queue, done = [(0, tuple(start))], set()
    while queue:
        so_far, cell = heapq.heappop(queue)
        if cell == tuple(goal):
            return so_far
        if cell not in done:
            done.add(cell)
            for _, to, cost in steps_from(costs, cell, moves):
                heapq.heappush(queue, (so_far + cost, to))
    return math.inf


def check_map(seen, member, costs, moves):
    cell = seen["position"][member]
    assert np.array_equal(seen["view"][member, 0], square(costs, cell) == 0)
    if "costs" in seen:
        assert np.allclose(seen["costs"][member], square(costs, cell))
    else:
        assert set(costs.flat) == {0, 1}
    return [move for move, _, _ in steps_from(costs, cell, moves)] + [moves]


def check_oracle(seen, member, costs, goals, moves):
    cell, costs = tuple(seen["position"][member].tolist()), costs.tolist()
    least = min(distance(costs, cell, goal, moves) for goal in goals.tolist())
    assert seen["oracle_distance"][member, 0] == pytest.approx(-1 if least == math.inf else least)
    if least in (0, math.inf):
        assert seen["oracle_move"][member] == moves
        return
    [(to, cost)] = [(to, cost) for move, to, cost in steps_from(costs, cell, moves)
                    if move == seen["oracle_move"][member]]
    left = min(distance(costs, to, goal, moves) for goal in goals.tolist())
    assert cost + left == pytest.approx(least)


def check_hunters_view(seen, frame, known, conditions):
    moves, sight = conditions.get("moves", 4), conditions.get("sight")
    prey = frame.prey[frame.free]
    for member, cell in enumerate(frame.hunters):
        legal = check_map(seen, member, known, moves)
        target = cell + seen["target"][member]
        others = np.delete(frame.hunters, member, axis=0)
        assert np.array_equal(seen["view"][member, 1], square(plane_of(others), cell))
        if (target == cell).all() and not sight:  # closed cells part it from every prey
            assert all(distance(known, cell, each, moves) == math.inf for each in prey)
            assert list(np.flatnonzero(seen["action_mask"][member])) == [moves]
            continue
        assert list(np.flatnonzero(seen["action_mask"][member])) == legal
        check_oracle(seen, member, known, target[None], moves)
        if sight:
            near = prey[abs(prey - cell).max(axis=1) <= sight]
            assert (seen["view"][member, 2] <= square(plane_of(near), cell)).all()
            if seen["target_visible"][member]:
                assert seen["view"][member, 2][tuple(seen["target"][member][::-1] + RADIUS)]
        else:
            assert np.array_equal(seen["view"][member, 2], square(plane_of(prey), cell))
            assert plane_of(prey)[target[1], target[0]]


@each_condition
def test_a_hunters_moves_replay_its_chase_and_it_observes_what_it_knew(field, conditions):
    options = {"prey": "flee:rest=3", "max_rounds": 25, **conditions}
    batch = chase.ChaseBatch(field, radius=RADIUS, oracle=True, **options)
    for row, frames in races(field, hunters="astar", **options):
        seen, info = batch.reset(7, instance=row["instance"])
        total = 0
        for rounds, (now, then) in enumerate(zip(frames, frames[1:])):
            assert (info["outcome"][0], info["rounds"][0]) == ("", rounds)
            assert np.array_equal(seen["position"], now.hunters)
            if rounds > 0:  # a trace begins before the captures at the start
                assert np.array_equal(batch.state()[0], [
                    then.truth == 0, plane_of(now.hunters), plane_of(now.prey[now.free])])
                check_hunters_view(seen, now, then.belief, conditions)
            seen, rewards, terminated, truncated, info = batch.step(
                moves_between(now.hunters, then.hunters))
            total += rewards
        if len(frames) == 1:
            _, total, terminated, truncated, info = batch.step([0] * batch.team_size)
        assert_same_end(info, row)
        assert set(total) == {row["prey_caught"]}
        assert set(truncated) == set(~terminated) == {row["rounds"] == 25 and not row["captured"]}


@pytest.mark.parametrize("conditions", CONDITIONS + [
    {"hunters": "iara:eps=3", "limits": "8exp", "overrun": "forfeit"},
    {"hunters": "jps", "random_ties": True},
    {"hunters": "cutoff", "hunter_count": 2}], ids=" ".join)
def test_a_preys_moves_replay_its_chase_and_it_observes_the_truth(field, conditions):
    options = {"hunters": "mtscopa", "max_rounds": 25, **conditions}
    moves = conditions.get("moves", 4)
    batch = chase.ChaseBatch(field, side="prey", rest=3, radius=RADIUS, oracle=True, **options)
    for row, frames in races(field, prey="trailmax:rest=3", **options):
        seen, info = batch.reset(7, instance=row["instance"])
        total = 0
        while not info["outcome"][0]:
            rounds = info["rounds"][0]
            now, then = frames[max(rounds - 1, 0)], frames[rounds]
            for member in np.flatnonzero(now.free & then.free) if rounds else []:
                assert rounds % 3 and list(seen["position"][member]) == list(now.prey[member])
                legal = check_map(seen, member, then.truth, moves)
                assert list(np.flatnonzero(seen["action_mask"][member])) == legal
                assert np.array_equal(seen["view"][member, 1],
                                      square(plane_of(then.hunters), now.prey[member]))
                if then.truth[then.hunters[:, 1], then.hunters[:, 0]].all():
                    check_oracle(seen, member, then.truth, then.hunters, moves)
            seen, rewards, terminated, truncated, info = batch.step(
                moves_between(now.prey, then.prey))
            total += rewards
        assert_same_end(info, row)
        assert list(total) == list(frames[-1].free - 1.0)
        assert list(truncated) == list(~terminated) == list(
            frames[-1].free & (row["rounds"] - row["forfeited_rounds"] == 25))


def first_ends(batch, choose, seed, instance=None):
    """The info with which each chase first ends."""
    seen, _ = batch.reset(seed, instance=instance)
    ends = {}
    while len(ends) < batch.num_envs:
        seen, _, _, _, info = batch.step(choose(seen))
        for place in np.flatnonzero(info["outcome"] != ""):
            ends.setdefault(place, {key: column[place:] for key, column in info.items()})
    return [ends[place] for place in range(batch.num_envs)]


@pytest.mark.parametrize("options", [
    {"prey": "scripted:range=4"}, {"prey": "random:speed=2.5", "moves": 8},
    {"prey": "flee:rest=0", "terrain": {"S": 3}}, {"prey": "optimal"}, {"prey": "minimax:depth=2"},
    {"prey": "still", "scen": "pairs.scen"}], ids=str)
def test_following_the_oracle_in_a_batch_is_mtscopas_race(field, program, options):
    program("generate", "scen", field, "--instances", 12, "-o", "pairs.scen")
    rows = chase.run(field, hunters="mtscopa", limits="none", seed=5, instances=12, **options)
    batch = chase.ChaseBatch(field, 12, oracle=True, **options)
    ends = first_ends(batch, lambda seen: seen["oracle_move"], [5] * 12, rows["instance"])
    for place, end in enumerate(ends):
        assert_same_end(end, {key: column[place] for key, column in rows.items()})


def test_every_hunter_that_needs_no_foresight_catches_a_prey_that_stays_as_in_a_race(
        field, program):
    names = re.findall(r"^  (\w+)", program("list").partition("Prey:")[0], re.MULTILINE)
    assert {"mtscopa", "optimal"} <= set(names)
    Path("stay.txt").write_text("version 1\nstay\n")
    for name in set(names) - {"clairvoyant"}:
        rows = chase.run(field, hunters=name, prey="recorded:file=stay.txt:rest=10", limits="none",
                         instances=4)
        batch = chase.ChaseBatch(field, 4, side="prey", hunters=name)
        for place, end in enumerate(first_ends(batch, lambda seen: [4] * 4, [1] * 4, range(4))):
            assert_same_end(end, {key: column[place] for key, column in rows.items()})
    with pytest.raises(ValueError, match="ignores the hunters"):
        chase.ChaseBatch(field, side="prey", hunters="clairvoyant").reset(1)


def test_a_fast_prey_is_asked_for_each_step_and_a_resting_one_for_none():
    batch = chase.ChaseBatch(corridor("." * 30), side="prey", from_=(0, 0), to=(5, 0), speed=2,
                             rest=2)
    batch.reset()
    steps = [batch.step(chase.Move.EAST) for _ in range(4)]
    assert [(seen["position"][0, 0], seen["target"][0, 0], info["rounds"][0])
            for seen, *_, info in steps] == [(6, -5, 1), (7, -4, 3), (8, -5, 3), (9, -4, 5)]


def test_an_illegal_move_stays_and_so_does_none():
    batch = chase.ChaseBatch(corridor("...."), 4, prey="still", from_=(0, 0), to=(3, 0))
    batch.reset()
    seen, *_, info = batch.step([chase.Move.NORTH, 4, chase.Move.NONE, chase.Move.EAST])
    assert list(seen["position"][:, 0]) == list(info["path_cost"]) == [0, 0, 0, 1]


@pytest.mark.parametrize("side, to, outcome, reward", [
    ("hunter", 0, "captured", 1), ("prey", 0, "captured", -1), ("prey", 1, "captured", -1),
    ("hunter", 3, "unreachable", 0), ("prey", 3, "unreachable", 0)])
def test_a_chase_that_is_over_before_your_turn_ends_with_the_first_step(side, to, outcome, reward):
    batch = chase.ChaseBatch(corridor("..@."), side=side, from_=(0, 0), to=(to, 0), oracle=True)
    assert batch.reset()[1]["outcome"][0] == ""
    seen, rewards, terminated, truncated, info = batch.step(chase.Move.EAST)
    assert (rewards[0], terminated[0], truncated[0]) == (reward, True, False)
    assert (info["outcome"][0], seen["oracle_distance"][0, 0]) == (outcome, -1 if to == 3 else 0)


def test_the_last_observation_at_the_round_cap_is_that_of_a_longer_chase(field):
    def after_six_steps(max_rounds):
        batch = chase.ChaseBatch(field, 30, prey="flee", prey_count=2, sight=3, churn=2, sensor=2,
                                 max_rounds=max_rounds)
        batch.reset(1)
        return [batch.step([4] * 30) for _ in range(6)][-1]

    (cut, _, _, truncated, _), (longer, *_) = after_six_steps(6), after_six_steps(7)
    assert truncated.sum() > 20
    np.testing.assert_equal(cut, longer)


def test_a_seed_repeats_every_later_episode_and_each_episodes_own_seed_repeats_it(field):
    def play(batch, seed):
        steps = [batch.reset(seed)]
        for _ in range(60):
            seen, *_, info = batch.step(steps[-1][0]["oracle_move"])
            steps.append((seen, info))
        return steps

    def batch(count):
        return chase.ChaseBatch(field, count, prey="random", oracle=True, max_rounds=9, churn=1)

    used = batch(3)
    assert play(used, None)[0][1]["seed"][0] != play(batch(3), None)[0][1]["seed"][0]
    steps = play(used, 4)
    np.testing.assert_equal(steps, play(batch(3), [4, 5, 6]))
    starts = [(place, info["seed"][2]) for place, (_, info) in enumerate(steps)
              if info["rounds"][2] == 0]
    assert len({seed for _, seed in starts}) == len(starts) > 5
    place, seed = starts[3]
    for (ours, _), (alone, _) in zip(steps[place:], play(batch(1), seed)):
        np.testing.assert_equal({key: rows[2:] for key, rows in ours.items()}, alone)


def test_the_seed_draws_among_the_rows_of_a_scenario(field, program):
    program("generate", "scen", field, "--instances", 9, "-o", "pairs.scen")
    batch = chase.ChaseBatch(field, 50, scen="pairs.scen", only=[2, 3, 7])
    assert set(batch.reset(1)[1]["instance"]) == {2, 3, 7}
    with pytest.raises(ValueError, match="there is no instance 4"):
        batch.reset(instance=4)


def test_an_ended_chase_starts_anew_with_the_next_step_and_a_mask_resets_only_some():
    batch = chase.ChaseBatch(corridor("..."), 2, prey="still", from_=(0, 0), to=(2, 0))
    batch.reset()
    batch.step([1, 4])
    assert list(batch.step([1, 4])[2]) == [True, False]
    with pytest.raises(RuntimeError, match="has ended"):
        batch.step([1, 1], autoreset=False)
    seen, rewards, terminated, _, info = batch.step([1, 1])
    assert list(seen["position"][:, 0]) == [0, 1] and list(info["rounds"]) == [0, 3]
    assert not rewards.any() and not terminated.any()
    batch.step([1, 4])
    assert list(batch.reset(mask=[False, True])[1]["rounds"]) == [1, 0]


@pytest.mark.parametrize("options, message", [
    ({"side": "hunters"}, "side must be"),
    ({"sihgt": 3}, "did you mean 'sight'"),
    ({"prey": "flea"}, "did you mean 'flee'"),
    ({"hunters": "astar"}, "you play the hunters"),
    ({"side": "prey", "prey": "flee"}, "you play the prey"),
    ({"side": "prey", "hunters": ["astar", "jps"]}, "only one name"),
    ({"side": "prey", "limits": ["9exp", "none"]}, "only one"),
    ({"side": "prey", "random_ties": True, "overrun": "forfeit"}, "plays once"),
    ({"side": "prey", "speed": 9}, "speed"),
    ({"rest": 3}, "follows the name of a prey"),
    ({"seed": 3}, "give it to reset"),
    ({"instances": 3}, "draws an instance"),
    ({"only": [3]}, "needs --scen"),
    ({"csv": "out.csv"}, "writes no files"),
    ({"radius": 0}, "radius"),
    ({"num_envs": 0}, "num-envs"),
    ({"unexplored": True}, "needs --sensor")])
def test_an_option_that_cannot_work_is_refused(field, options, message):
    with pytest.raises(ValueError, match=message):
        chase.ChaseBatch(field, **options)


def test_an_unknown_option_is_told_only_those_that_work(field):
    with pytest.raises(ValueError, match="choose from") as refusal:
        chase.ChaseBatch(field, colour=3)
    offered = set(str(refusal.value).rstrip(")").split("choose from ")[1].split(", "))
    assert {"prey", "radius", "sight"} <= offered
    assert not {"hunters", "seed", "csv", "rest"} & offered


def test_a_bad_call_is_refused_and_moves_nothing(field):
    batch = chase.ChaseBatch(chase.build_database(chase.read_map(field)), 2)
    for call in lambda: batch.step([0, 0]), batch.state, lambda: batch.reset(mask=[True, False]):
        with pytest.raises(RuntimeError, match="call reset"):
            call()
    batch.reset(1)
    for actions, message in ([0], "expected 2 actions"), ([0, 5], "0 to 4, not 5"), ([0, -1], "-1"):
        with pytest.raises(ValueError, match=message):
            batch.step(actions)
    with pytest.raises(TypeError, match="whole numbers"):
        batch.step([0.5, 1])
    for bad in {"seed": -1}, {"seed": [1]}, {"instance": 10**9}, {"mask": [0, 1]}:
        with pytest.raises(ValueError):
            batch.reset(**bad)
    assert list(batch.step([4, 4])[4]["rounds"]) == [1, 1]


def test_an_opponent_written_in_python_plays_and_its_failure_is_an_error():
    @chase.register("meddler")
    class Meddler(chase.Hunter):
        def decide(self, view, budget):
            if view.round == 3:
                batch.state()
            return chase.Move.EAST

    batch = chase.ChaseBatch(corridor("." * 9), side="prey", hunters="meddler", from_=(0, 0),
                             to=(8, 0))
    for _ in range(2):
        batch.reset()
        assert list(batch.step(4)[0]["target"][0]) == [-6, 0]
        with pytest.raises(RuntimeError, match="the hunter failed.*another call is using"):
            batch.step(4)
        with pytest.raises(RuntimeError, match="call reset"):
            batch.step(4)


def test_chase_needs_neither_library_and_names_the_one_that_is_missing(python):
    printed = python("""
        import importlib, sys
        sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
        import chase
        for name in "gymnasium", "pettingzoo":
            try:
                importlib.import_module("chase." + name)
            except ImportError as error:
                print(error)
        """)
    assert re.findall(r"pip install (\w+)", printed) == ["gymnasium", "pettingzoo"]


def test_the_example_learns_to_beat_a_random_hunter(python, root):
    printed = python(f"""
        import runpy, sys
        sys.argv[1:] = ["--steps", "1000"]
        runpy.run_path("{root}/scenarios/examples/learning/q_learning.py", run_name="__main__")
        """)
    caught = {name: int(share) for name, share in re.findall(r"(\w+) +(\d+)%", printed)}
    assert caught["learned"] > caught["random"] + 40
