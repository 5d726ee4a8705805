"""The router, against SciPy's Dijkstra."""

import copy
import math
import threading

import numpy as np
import pytest

import chase
from test_oracle import all_pairs, noise, true_distances


@pytest.mark.parametrize("moves", [4, 8])
def test_batches_agree_with_dijkstra_through_edits(moves):
    random = np.random.default_rng(moves)
    passable = noise(moves)
    costs = np.ones(passable.shape)
    router = chase.Router(chase.Map(passable), moves=moves)
    for _ in range(6):
        (x, y), (u, v), (a, b) = random.integers(0, 8, (3, 2)).tolist()
        router.open((x, y), (x + 2, y + 1))
        passable[y:y + 2, x:x + 3] = True
        router.close((u, v))
        passable[v, u] = False
        cost = random.integers(1, 500) / 100
        router.set_cost((a, b), (a + 3, b + 1), cost)
        costs[b:b + 2, a:a + 4] = cost

        assert (router.map().passable == passable).all()
        cells = router.map().cells()
        pairs = all_pairs(cells)
        assert len(pairs) > 4096
        truth = true_distances(passable, moves, costs)
        np.testing.assert_allclose(router.distances(pairs), truth.ravel())
        singly = [router.first_move(pair[:2], pair[2:]) for pair in pairs.tolist()]
        assert router.first_moves(pairs).tolist() == singly


def test_a_cost_is_kept_in_hundredths():
    router = chase.Router(chase.build_database(chase.Map([[1, 1, 1]])))
    router.set_cost((1, 0), 1.5)
    assert router.cost((1, 0)) == 1.5
    assert router.distance((0, 0), (2, 0)) == 2.5
    router.set_cost(cell=(1, 0), cost=np.float32(2.25))
    assert router.distance((0, 0), (2, 0)) == 3.25


def test_it_answers_what_a_game_asks():
    router = chase.Router(chase.Map([[1, 1, 0, 1, 1], [1, 1, 1, 1, 1], [1, 1, 0, 1, 1]]))
    assert (router.moves, router.memory_bytes > 0) == (4, True)
    goals = [(4, 0), (0, 2)]
    assert router.nearest_goal((2, 1), goals) == (4, 0)
    assert router.nearest_goal((2, 1), []) is None
    assert router.first_moves_to_nearest([(0, 0), (3, 0), (0, 2)], goals).tolist() == [
        chase.Move.SOUTH, chase.Move.EAST, chase.Move.NONE]
    assert router.path((0, 0), (3, 0), size=2) == []
    assert router.nearest_reachable((0, 1), (3, 0), size=2) == (0, 0)
    router.open((2, 0))
    assert router.distance((0, 0), (3, 0), size=2) == 3

    router.close((2, 0), (2, 2))
    assert [router.closed((2, y)) for y in range(3)] == [True, True, False]
    assert not router.passable((2, 1))
    assert router.nearest_reachable((0, 0), (4, 2)) == (1, 2)
    assert router.first_moves([]).shape == (0,)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_is_edited_apart(duplicate):
    router = chase.Router(chase.Map([[1, 1, 1]]))
    other = duplicate(router)
    other.close((1, 0))
    router.set_cost((0, 0), 3)
    assert (router.distance((0, 0), (2, 0)), other.distance((0, 0), (2, 0))) == (3, None)
    assert other.cost((0, 0)) == 1


def test_a_batch_sees_one_state_of_the_map_while_another_thread_edits():
    router = chase.Router(chase.Map(np.ones((30, 30))))
    router.close((15, 1), (15, 29))
    pairs = np.tile([0, 29, 29, 29], (10_000, 1))
    seen = []
    asker = threading.Thread(target=lambda: seen.extend(
        frozenset(router.distances(pairs)) for _ in range(10)))
    asker.start()
    while asker.is_alive():
        (router.close if router.passable((15, 0)) else router.open)((15, 0))
        router.update()
    assert len(seen) == 10 and set(seen) <= {frozenset([87]), frozenset([math.inf])}


@pytest.mark.parametrize("call, error, message", [
    (lambda router: router.close((3, 0)), ValueError, "3,0 is outside"),
    (lambda router: router.open((0, 0), (0, 1)), ValueError, "0,1 is outside"),
    (lambda router: router.set_cost((0, 0), 0.001), ValueError, "0.01 to 655"),
    (lambda router: router.set_cost((0, 0), math.nan), ValueError, "0.01 to 655"),
    (lambda router: router.first_moves([], size=0), ValueError, "size"),
    (lambda router: router.distances([[0, 0]]), ValueError, r"\(n, 4\)"),
    (lambda router: router.nearest_goal((0, 0), [[0.5, 0]]), TypeError, "whole numbers"),
    (lambda router: chase.Router(router.map(), moves=6), ValueError, "4 or 8"),
])
def test_mistakes_raise_the_fitting_exception(call, error, message):
    with pytest.raises(error, match=message):
        call(chase.Router(chase.Map([[1, 1, 1]])))
