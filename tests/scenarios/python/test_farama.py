"""The environments, against the checks and the own vector environment of their libraries."""

import copy
import os
import pickle
import re

import numpy as np
import pytest

import chase

if "CHASE_NUMPY" not in os.environ:  # where it is promised, its absence is a failure
    pytest.importorskip("gymnasium", minversion="1.1")

import gymnasium as gym  # noqa: E402

import chase.gymnasium  # noqa: E402

pytestmark = pytest.mark.filterwarnings("error")
EVERYTHING = {"moves": 8, "oracle": True, "radius": 2, "churn": 2, "churn_cost": 3, "shift": 1,
              "sensor": 2, "sight": 3}


@pytest.fixture
def yard():
    passable = np.ones((7, 9), bool)
    passable[2:5, 4] = False
    return chase.Map(passable)


@pytest.fixture
def parallel():
    pytest.importorskip("pettingzoo")
    from chase.pettingzoo import ChaseParallelEnv
    return ChaseParallelEnv


@pytest.mark.parametrize("name", ["chase/Hunter-v0", "chase/Prey-v0"])
@pytest.mark.parametrize("options", [{}, EVERYTHING], ids=["plain", "everything"])
def test_check_env_passes_without_a_warning(yard, name, options):
    from gymnasium.utils.env_checker import check_env
    check_env(gym.make(name, map=yard, **options).unwrapped)


@pytest.mark.parametrize("mode", gym.vector.AutoresetMode)
@pytest.mark.parametrize("name", ["chase/Hunter-v0", "chase/Prey-v0"])
def test_the_vector_environment_gives_what_gymnasiums_own_does(yard, name, mode):
    def counted(info):
        return {key: counted(rows) if isinstance(rows, dict) else list(rows[info["_" + key]])
                for key, rows in info.items() if key[0] != "_"}

    def same(call):
        (*got, info), (*expected, expected_info) = call(ours), call(theirs)
        np.testing.assert_equal([*got, counted(info)], [*expected, counted(expected_info)])
        assert got[0] in ours.observation_space
        return got

    options = {"map": yard, "max_rounds": 8, "render_mode": "ansi", **EVERYTHING}
    ours = gym.make_vec(name, 5, autoreset_mode=mode, **options)
    theirs = gym.make_vec(name, 5, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(ours, chase.gymnasium.ChaseVectorEnv)
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    same(lambda envs: envs.reset(seed=3))
    ours.action_space.seed(1)
    ends = 0
    for _ in range(30):
        actions = ours.action_space.sample()
        _, _, terminated, truncated = same(lambda envs: envs.step(actions))
        ended = terminated | truncated
        ends += ended.sum()
        if mode is gym.vector.AutoresetMode.DISABLED and ended.any():
            same(lambda envs: envs.reset(options={"reset_mask": ended}))
    assert ends > 10 and ours.render() == theirs.render()


def test_gymnasiums_wrappers_take_the_vector_environment(yard):
    wrappers = gym.wrappers.vector
    envs = gym.make_vec("chase/Hunter-v0", 2, map=chase.build_database(yard), prey="still",
                        from_=(0, 0), to=(1, 0))
    envs = wrappers.DictInfoToList(wrappers.RecordEpisodeStatistics(
        wrappers.FlattenObservation(envs)))
    assert envs.reset(seed=1)[0].shape == (2, 3 * 11 * 11 + 2 + 2 + 5)
    caught, other = envs.step(np.array([1, 2]))[4]
    assert (caught["episode"]["r"], caught["outcome"], other["outcome"]) == (1, "captured", "")


def test_an_environment_is_drawn_copied_and_pickled(yard, arena):
    env = chase.gymnasium.ChaseEnv(yard, from_=(0, 2), to=(8, 2), render_mode="ansi")
    for each in env, copy.deepcopy(env):
        each.reset()
        assert each.render().splitlines()[1:3] == [".........", "H...@...P"]
    env = chase.gymnasium.ChaseEnv(arena, side="prey", radius=2)
    np.testing.assert_equal(pickle.loads(pickle.dumps(env)).reset(seed=1), env.reset(seed=1))


def test_make_vec_names_the_option_that_caps_an_episode(yard):
    with pytest.raises(ValueError, match="give max_rounds"):
        gym.make_vec("chase/Hunter-v0", 2, map=yard, max_episode_steps=5)


def test_gymnasium_refuses_a_team_of_your_own_but_not_of_opponents(yard):
    with pytest.raises(ValueError, match="use chase.pettingzoo"):
        chase.gymnasium.ChaseEnv(yard, hunter_count=2)
    env = chase.gymnasium.ChaseEnv(yard, prey_count=3, radius=9)
    assert env.reset(seed=1, options={"instance": 2})[0]["view"][2].sum() == 3


@pytest.mark.parametrize("side", ["hunter", "prey"])
@pytest.mark.parametrize("options", [{}, EVERYTHING], ids=["plain", "everything"])
def test_pettingzoos_checks_pass(parallel, yard, side, options):
    checks = pytest.importorskip("pettingzoo.test")

    def make():
        return parallel(yard, side=side, hunter_count=2, prey_count=3, max_rounds=40, **options)

    checks.parallel_api_test(make())
    checks.parallel_seed_test(make)


def test_a_caught_prey_leaves_the_agents_and_the_rest_keep_their_own_rows(parallel, yard):
    options = {"side": "prey", "prey_count": 4, "hunters": "astar"}
    env, batch = parallel(yard, **options), chase.ChaseBatch(yard, **options)
    env.reset(seed=2)
    batch.reset(2)
    with pytest.raises(ValueError, match="no action for prey_1"):
        env.step({"prey_0": 0})
    caught = []
    while env.agents:
        seen, rewards, *_ = env.step({agent: int(agent[-1]) for agent in env.agents})
        positions = batch.step([0, 1, 2, 3])[0]["position"]
        assert set(seen) == set(env.possible_agents) - set(caught)
        for agent, own in seen.items():
            assert own in env.observation_space(agent)
            assert list(own["position"]) == list(positions[int(agent[-1])])
        assert env.state() in env.state_space
        caught += [agent for agent, reward in rewards.items() if reward == -1]
    assert sorted(caught) == env.possible_agents


@pytest.mark.parametrize("library", ["Gymnasium", "PettingZoo"])
def test_the_manuals_example_runs(library, root, monkeypatch):
    pytest.importorskip(library.lower())
    monkeypatch.chdir(root)
    page = (root / "docs/reference/environments.md").read_text()
    [block] = re.findall(rf"<!-- not run: it needs {library}.*?\n```python\n(.*?)```", page,
                         re.DOTALL)
    exec(block, {})
