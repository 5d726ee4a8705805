"""chase.LiveScene, against the program and against geometry of the tests' own."""

import json
import threading

import numpy as np
import pytest

import chase

TEXT = """version = 1
steps = 60
roadmap.nodes = 40
avoidance = {}
world = { size = [20, 12], obstacle = [{ box = [9.5, 3, 10.5, 9] }] }
group = [{ name = "a", behaviour = "walk", count = 12, start.box = [1, 1, 5, 11], goal = [12, 6] }]
"""


def hall(**keys):
    return chase.LiveScene(world={"size": (20, 12), "obstacle": [{"box": (9.5, 3, 10.5, 9)}]},
                           roadmap={"nodes": 40}, **{"groups": [{"name": "a", "count": 0}], **keys})


def row_of_five():
    scene = hall()
    assert [scene.add_agent("a", (2, y)) for y in range(2, 12, 2)] == [0, 1, 2, 3, 4]
    return scene


def test_dicts_text_and_a_file_give_the_programs_run(program, tmp_path):
    (tmp_path / "hall.toml").write_text(TEXT)
    group = {"name": "a", "behaviour": "walk", "count": np.int32(12), "radius": None,
             "start": {"box": np.array([1, 1, 5, 11])}, "goal": (12, np.float32(6)), "speed": 2.5}
    faster = {"group.a.speed": 2.5}
    scenes = [hall(groups=[group], steps=60, avoidance={}, seed=7),
              chase.LiveScene.parse(TEXT, set=faster, seed=7),
              chase.LiveScene.read(tmp_path / "hall.toml", set=faster, seed=7, threads=2)]
    expected = json.loads(program("simulate", "hall.toml", "--set", "group.a.speed=2.5", "--seed",
                                  7, "--json"))["metrics"]
    assert expected["arrivals"] > 0
    for scene in scenes:
        while not scene.over:
            scene.step()
        assert np.array_equal(scene.positions, scenes[0].positions)
        assert scene.time == pytest.approx(expected["time"])
        for name in "arrivals", "travel_time", "decisions":
            assert scene.metrics()[name] == pytest.approx(expected[name])


def test_each_array_has_a_row_for_each_number():
    scene = row_of_five()
    scene.remove_agent(1)
    scene.set_radius(2, 0.5)
    scene.set_speed(np.int64(3), 3)
    scene.move_agent(4, [15, 1, 0])
    scene.steer(3, (0, -10))
    before = scene.positions
    scene.step()
    assert before.tolist() == [[2, 2, 0], [0, 0, 0], [2, 6, 0], [2, 8, 0], [15, 1, 0]]
    assert np.allclose(scene.velocities, (scene.positions - before) / scene.step_time, atol=1e-4)
    assert np.allclose([scene.velocities[3], scene.facings[3]], [[0, -3, 0], [0, -1, 0]], atol=1e-4)
    assert np.allclose([scene.radii, scene.heights, scene.speeds],
                       [[0.2, 0, 0.5, 0.2, 0.2], [1.8, 0, 1.8, 1.8, 1.8], [1.34, 0, 1.34, 3, 1.34]])
    assert (scene.presence == chase.Presence.REMOVED).tolist() == [0, 1, 0, 0, 0]
    assert scene.groups.tolist() == ["a", "", "a", "a", "a"]
    assert scene.agent_count == len(scene.states) == 5
    with pytest.raises(ValueError, match="read-only"):
        scene.positions[0] = 1
    assert hall().positions.shape == (0, 3)


def test_an_order_for_many_is_an_order_for_each():
    goals = np.array([[18, 10], [10, 6], [18, 6], [18, 4], [50, 2]])
    together, singly = row_of_five(), row_of_five()
    assert together.send(np.arange(5), goals).tolist() == [True, False, True, True, False]
    assert [singly.send(n, goal) for n, goal in enumerate(goals)] == [1, 0, 1, 1, 0]
    together.steer(goals[:, 0] != 18, (0.1, 0))
    singly.steer(1, (0.1, 0))
    singly.steer(4, [[0.1, 0, 0]])
    together.steer([], [])
    for scene in together, singly:
        scene.step(200)
    assert np.array_equal(together.positions, singly.positions)
    assert np.allclose(together.positions[:, :2], [[18, 10], [4, 4], [18, 6], [18, 4], [4, 10]],
                       atol=0.05)
    together.release([1, 4])
    together.step()
    assert not together.velocities[[1, 4]].any()


def test_routes_follow_the_obstacles():
    scene = row_of_five()
    below = scene.add_obstacle(line=[(10, 0), (10, 3)], thickness=0.5)
    above = scene.add_obstacle(box=np.array([9.5, 9, 10.5, 12]))
    assert (below, above, scene.send(0, (18, 2))) == (1, 2, False)
    scene.move_obstacle(above, (0, 2))
    assert scene.send(0, (18, 2))
    track = []
    for _ in range(250):
        scene.step()
        track.append(scene.positions[0])
    assert np.allclose(track[-1], (18, 2, 0), atol=0.01)
    assert all(9 < y < 11 for x, y, _ in track if 9.5 < x < 10.5)
    scene.remove_obstacle(0)
    scene.add_agent("a", (10, 6))


@pytest.mark.parametrize("call, arguments, error, message", [
    ("steer", ([0, 5], (1, 0)), IndexError, "no agent 5"),
    ("steer", ([0, 4], (1, 0)), IndexError, "removed"),
    ("steer", ([0, -1], (1, 0)), IndexError, "no agent -1"),
    ("steer", ([0.5], (1, 0)), TypeError, "whole number"),
    ("steer", ([True], (1, 0)), ValueError, "mask"),
    ("steer", ([0, 1], [(1, 0), (np.nan, 0)]), ValueError, "finite"),
    ("send", ([0, 1], [(5, 5), (1e300, 0)]), ValueError, "finite"),
    ("send", ([0, 1], [(5, 5)] * 3), ValueError, "shape"),
    ("add_agent", ("b", (5, 5)), ValueError, "unknown group"),
    ("add_agent", ("a", (10, 6)), chase.NoRoom, "no room"),
    ("add_agent", ("a", 5), ValueError, "x and y"),
    ("remove_agent", (-1,), IndexError, "no agent"),
    ("set_radius", (0, 0), ValueError, "radius must be"),
    ("move_obstacle", (0, (-8, 0)), chase.NoRoom, "in the way"),
    ("remove_obstacle", (1,), IndexError, "no obstacle"),
    ("step", (-1,), ValueError, "at least 0"),
])
def test_a_refused_call_changes_nothing(call, arguments, error, message):
    scene = row_of_five()
    scene.remove_agent(4)
    before = scene.positions
    with pytest.raises(error, match=message):
        getattr(scene, call)(*arguments)
    scene.step(2)
    assert np.array_equal(scene.positions, before)


@pytest.mark.parametrize("keys, error, message", [
    ({"groups": [{"radius": -1}]}, ValueError, "group.0.radius"),
    ({"groups": [{"radius": object()}]}, TypeError, "radius"),
    ({"groups": [{"count": 2**70}]}, ValueError, "count"),
    ({"groups": {"count": 2}}, TypeError, "list"),
    ({"avoidence": {}}, ValueError, "did you mean 'avoidance'"),
    ({"threads": 0}, ValueError, "threads"),
])
def test_a_bad_scene_is_refused_with_its_key(keys, error, message):
    with pytest.raises(error, match=message):
        hall(**keys)


def test_a_step_lets_other_threads_run(python):
    # With this interval the interpreter never takes the GIL away, so only a release can pass it on.
    assert python("""
        import sys, threading, chase
        scene = chase.LiveScene(world={"size": (50, 50)}, groups=[{"count": 500}], threads=1)
        sys.setswitchinterval(1000)
        go, ran = threading.Event(), []
        thread = threading.Thread(target=lambda: (go.wait(), ran.append(True)))
        thread.start()
        go.set()
        for _ in range(100_000):
            if not ran:
                scene.step()
        print(ran)""") == "[True]\n"


def test_threads_may_share_a_scene():
    scene = hall(avoidance={})

    def work(y):
        for _ in range(200):
            number = scene.add_agent("a", (2, y))
            scene.step()
            assert scene.presence[number] == chase.Presence.PRESENT
            scene.remove_agent(number)

    threads = [threading.Thread(target=work, args=(y,)) for y in (2, 5, 8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert scene.metrics()["steps"] == 600 and scene.agent_count <= 3
