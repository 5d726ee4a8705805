"""Races, sweeps and reports, with hunters and prey that are written in Python."""

import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import chase

WALK = ["instance", "outcome", "moves", "rounds", "path_cost"]


@chase.register("lookup")
class Lookup(chase.Hunter):
    """MtsCopa again."""

    def __init__(self, world):
        self.paths = world.database

    def decide(self, view, budget):
        return self.paths.first_move(view.position, view.target)


@chase.register("fragile")
class Fragile(Lookup):
    def start(self):
        self.decisions = 0

    def decide(self, view, budget):
        self.decisions += 1
        if self.decisions == 1 and view.position[0] % 2:
            raise KeyError("odd")
        return super().decide(view, budget)


@chase.register("wanderer")
class Wanderer(chase.Prey):
    ignores_hunters = True

    def start(self, cell, seed):
        self.random = random.Random(seed)

    def decide(self, view):
        return self.random.choice(view.legal_moves(view.position))


def hunter(decide, **parameters):
    """Registers a function as the hunter "probe"."""
    class Probe(chase.Hunter):
        def __init__(self, world, **values):
            super().__init__(world)
            self.values = values

    chase.register("probe", **parameters)(type("Probe", (Probe,), {"decide": decide}))
    return "probe"


def race(ground, hunters, **options):
    options = {"limits": "none", "instances": 12, **options}
    return pd.DataFrame(chase.run(ground, hunters=hunters, **options))


def walks(rows, name):
    return rows[rows.hunter == name][WALK].values.tolist()


def suite(hunters, more=""):
    Path("suite.toml").write_text(f'version = 1\nhunters = {hunters!r}\nlimits = ["none"]\n'
                                  f'instances = 12\n{more}\n[[map]]\nfile = "arena.map"\n')
    return "suite.toml"


def test_columns_equal_the_programs_csv(arena, program):
    program("run", arena, "--hunters=mtscopa,iara:eps=3", "--limits=50exp,none", "--instances=5",
            "--moves=8", "--seed", 2**64 - 1, "--max-rounds=900", "--csv=runs.csv")
    rows = race(arena, ["mtscopa", "iara:eps=3"], limits=["50exp", "none"], instances=5, moves=8,
                seed=2**64 - 1, max_rounds=900)
    expected = pd.read_csv("runs.csv")
    assert list(rows) == list(expected)
    untimed = [name for name in expected if "_ns" not in name and name != "interruptions"]
    texts = rows.select_dtypes(exclude=["number", "bool"]).columns
    expected[texts] = expected[texts].fillna("").astype(rows.dtypes[texts].to_dict())
    expected["closed"] = expected["closed"].astype(float)
    pd.testing.assert_frame_equal(rows[untimed], expected[untimed])


def test_a_file_a_map_and_a_database_give_the_same_chases(arena):
    grid = chase.read_map(arena)
    expected = walks(race(Path(arena), "mtscopa", moves=8), "mtscopa")
    assert walks(race(grid, "mtscopa", moves=8), "mtscopa") == expected
    rows = race(chase.build_database(grid, moves=8), "mtscopa", name="-mine")
    assert walks(rows, "mtscopa") == expected and set(rows["map"]) == {"-mine"}


def test_cells_are_options_too():
    rows = chase.run(chase.Map([[1] * 6]), hunters="astar", prey="still", limits="none",
                     from_=(0, 0), to=(5, 0))
    assert rows["moves"].tolist() == [5]


@pytest.mark.parametrize("options, error, message", [
    ({"hunter": "astar"}, ValueError, "did you mean 'hunters'"),
    ({"prey": "wanderr"}, ValueError, "did you mean 'wanderer'"),
    ({"moves": 8}, ValueError, "built for 4 moves, not 8"),
    ({"scen": "absent.scen"}, chase.InputError, "absent.scen"),
])
def test_a_wrong_option_is_an_exception(options, error, message):
    with pytest.raises(error, match=message):
        chase.run(chase.build_database(chase.Map([[1, 1]])), **options)


def test_a_python_hunter_walks_as_its_twin_after_a_python_prey(arena):
    rows = race(arena, ["mtscopa", "lookup"], prey="wanderer:rest=3")
    assert walks(rows, "lookup") == walks(rows, "mtscopa") and rows.captured.all()
    assert walks(rows, "mtscopa") != walks(race(arena, "mtscopa", prey="still"), "mtscopa")


def test_a_hunter_that_raises_fails_only_that_chase(arena):
    cause = r"fragile at none failed .*KeyError: 'odd' \(.*\.py:\d+\)"
    with pytest.warns(RuntimeWarning, match=cause):
        rows = race(arena, "fragile")
    assert list(rows.outcome) == ["hunter_failed" if x % 2 else "captured" for x in rows.hunter_x]
    assert rows.outcome.nunique() == 2


@pytest.mark.parametrize("decide, failure", [
    (lambda self, view, budget: None, "must return a Move, not None"),
    (lambda self, view, budget: 9, "must return a Move, not 9"),
    (lambda self, view, budget: chase.Move.NORTH, "illegal"),
    (lambda self, view, budget: view.legal_moves((-1, 1)), "outside the map"),
    (lambda self, view, budget: sys.exit(3), "SystemExit: 3"),
])
def test_a_wrong_decision_is_named(decide, failure):
    with pytest.warns(RuntimeWarning, match=failure):
        race(chase.Map([[1] * 6]), hunter(decide))


def test_a_preys_exception_reaches_the_caller(arena):
    @chase.register("broken")
    class Broken(chase.Prey):
        def decide(self, view):
            raise LookupError("lost")

    with pytest.raises(LookupError, match="lost"):
        race(arena, "mtscopa", prey="broken")


def test_ctrl_c_in_a_hunter_ends_the_race(arena):
    calls = []

    def decide(self, view, budget):
        calls.append(view.round)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        race(arena, hunter(decide))
    assert calls == [1]


def test_parameters_views_and_budgets_reach_a_hunter():
    seen = []

    def decide(self, view, budget):
        before = budget.spent(50)
        budget.count_search()
        budget.count_expansions(self.values["work"])
        seen.append((repr(self.values), view.round, view.position, view.target, view.hunters,
                     view.prey, view.target_ids, view.changes, view.cost((3, 0)),
                     view.legal_moves(view.position), before, budget.spent(), self.world.moves))
        return chase.Move.EAST

    Path("events").write_text("version 1\n1 cost 3,0 7\n")
    hunter(decide, work=chase.Parameter(1, 1, 99), eps=chase.Parameter(1.5, 1, 2, decimals=1))
    rows = race(chase.Map([[1] * 6]), "probe:work=11", limits="10exp", instances=None,
                from_=(1, 0), to=(5, 0), prey="still", events="events")
    assert seen[0] == ("{'work': 11, 'eps': 1.5}", 1, (1, 0), (5, 0), [(1, 0)], [(5, 0)], [0],
                       [((3, 0), False)], 7, [chase.Move.EAST, chase.Move.WEST], False, True, 4)
    assert rows[["searches", "expansions", "overruns"]].values.tolist() == [[4, 44, 4]]
    with pytest.raises(ValueError, match="from 1 to 99"):
        race(chase.Map([[1] * 6]), "probe:work=100")


def test_a_view_tells_of_terrain_unknown_walls_and_a_hidden_prey():
    seen = []

    def decide(self, view, budget):
        seen.append((view.target_visible, view.cost((0, 1)), view.legal_moves((3, 1))))
        return chase.Move.NONE

    Path("a.map").write_text("type octile\nheight 2\nwidth 5\nmap\n.@..@\nS...@\n")
    hunter(decide)
    for line_of_sight in (False, True):
        race("a.map", "probe", instances=None, from_=(0, 0), to=(2, 0), prey="still", max_rounds=1,
             terrain={"S": 2.5}, sensor=1, unexplored=True, sight=3, line_of_sight=line_of_sight)
    moves = [chase.Move.NORTH, chase.Move.EAST, chase.Move.WEST]
    assert seen == [(True, 2.5, moves), (False, 2.5, moves)]


def test_what_was_lent_cannot_be_used_later():
    kept = []

    def decide(self, view, budget):
        kept.extend([lambda: view.target, budget.spent, lambda: self.world.map])
        return chase.Move.NONE

    race(chase.Map([[1] * 6]), hunter(decide), max_rounds=1)
    for use in kept[:3]:
        with pytest.raises(RuntimeError, match="valid only"):
            use()


def test_built_in_names_cannot_be_taken():
    with pytest.raises(ValueError, match="cannot be named 'mtscopa'"):
        chase.register("mtscopa")(Lookup)
    with pytest.raises(TypeError, match="needs a name"):
        chase.register(Lookup)


def test_a_sweep_of_python_classes_equals_a_run_and_is_reported(arena, capfd):
    hunters = ["mtscopa", "lookup", "fragile"]
    runs = chase.sweep(suite(hunters), "out", workers=2, set={"prey": "wanderer", "seeds": [4]})
    rows = pd.read_csv(runs)
    with pytest.warns(RuntimeWarning):
        expected = race(arena, hunters, prey="wanderer", seed=4)
    for name in hunters:
        assert walks(rows, name) == walks(expected, name)
    failures = rows.failure.dropna()
    assert len(failures) > 0 and failures.str.contains("KeyError: 'odd'").all()

    report = chase.report("out", baseline="lookup")
    assert (report["rows"], report["baseline"]) == (36, "lookup")
    assert report["failures"] == len(failures)
    assert "fragile" in Path(report["page"]).read_text()
    assert capfd.readouterr().out == ""


def test_a_python_hunter_that_crashes_or_hangs_fails_its_own_chases(arena):
    def decide(self, view, budget):
        os._exit(7) if view.position == crash else signal.pause()

    first = race(arena, "mtscopa").iloc[0]
    crash = (first.hunter_x, first.hunter_y)
    file = suite(["mtscopa", hunter(decide)])
    # On a busy machine the others may pass a short timeout too. Only then is a longer one paid.
    for timeout in ("1s", "8s", "60s"):
        rows = pd.read_csv(chase.sweep(file, timeout, timeout=timeout, workers=2,
                                       set={"instances": 2}))
        if rows.failure.str.contains("timeout").sum() == 1:
            break
    assert rows[rows.hunter == "mtscopa"].captured.all()
    crashed, hung = rows[rows.hunter == "probe"].failure
    assert "code 7" in crashed and "time" in hung


def test_a_sweeps_errors_are_exceptions(arena):
    with pytest.raises(chase.InputError, match=r"suite.toml:2.*did you mean 'lookup'"):
        chase.sweep(suite(["lookp"]), "out")
    with pytest.raises(ValueError, match="--workers"):
        chase.sweep(suite(["lookup"]), "out", workers=0)
    with pytest.raises(chase.InputError):
        chase.report("absent")


def test_ctrl_c_ends_a_sweep_which_then_resumes(arena):
    caller = os.getpid()

    def interrupt(self, view, budget):
        os.kill(caller, signal.SIGINT)
        signal.pause()

    with pytest.raises(KeyboardInterrupt):
        chase.sweep(suite(["mtscopa", hunter(interrupt)]), "out", workers=1)
    hunter(lambda self, view, budget: self.world.database.first_move(view.position, view.target))
    rows = pd.read_csv(chase.sweep("suite.toml", "out", keep=["mtscopa"]))
    assert len(rows) == 24 and walks(rows, "probe") == walks(rows, "mtscopa")


SCENE = """version = 1
world = { size = [20, 20], obstacle = { box = [9, 0, 11, 15] } }
group = { behaviour = "walk", start = [2, 2], goal = [18, 2], speed = 1 }
"""


def test_a_scene_with_overrides_gives_the_programs_csv(program):
    Path("scene.toml").write_text(SCENE)
    program("simulate", "scene.toml", "--set=group.goal=[2, 18]", "--set=collisions=false",
            '--set=title="a \\"b\\""', "--runs=3", "--seed=7", "--csv=runs.csv")
    changes = {"group.goal": (2, 18), "collisions": False, "title": 'a "b"'}
    rows = pd.DataFrame(chase.simulate("scene.toml", set=changes, runs=3, seed=7, trace="t.trace"))
    expected = pd.read_csv("runs.csv").fillna({"variant": "", "failure": ""})
    untimed = [name for name in expected if not name.endswith(("_ns", "_seconds", "_second"))]
    pd.testing.assert_frame_equal(rows[untimed], expected[untimed], check_dtype=False)
    assert rows.travel_time.between(15, 17).all()
    assert chase.simulate("scene.toml")["travel_time"][0] > 29
    program("replay", "t.trace", "-o", "t.html")


def test_a_scenes_mistakes_are_exceptions():
    Path("scene.toml").write_text(SCENE)
    with pytest.raises(ValueError, match="did you mean 'speed'"):
        chase.simulate("scene.toml", set={"group.sped": 2})
    Path("scene.toml").write_text(SCENE.replace("[2, 2]", "[10, 2]"))
    with pytest.raises(chase.InputError, match="scene.toml:3"):
        chase.simulate("scene.toml")


def test_workers_fork_soundly_beside_a_busy_thread(arena, python):
    suite(["checker"])
    printed = python("""
        import os, threading, chase
        forks = []
        os.register_at_fork(after_in_child=lambda: forks.append(os.getpid()))

        @chase.register("checker")
        class Checker(chase.Hunter):
            def start(self):
                print("started")

            def decide(self, view, budget):
                assert os.getpid() in forks and threading.active_count() == 1
                return self.world.database.first_move(view.position, view.target)

        def spin():
            while True:
                pass

        threading.Thread(target=spin, daemon=True).start()
        print("once")
        assert chase.main(["sweep", "suite.toml", "-o", "out", "--workers", "2"]) == 0
    """)
    assert (printed.count("once"), printed.count("started")) == (1, 12)
    assert pd.read_csv("out/runs.csv").captured.tolist() == [1] * 12


def test_the_module_runs_as_the_program(program):
    def module(*words):
        return subprocess.run([sys.executable, "-m", "chase", *words], capture_output=True,
                              text=True)

    assert module("list").stdout == program("list")
    assert module("--version").stdout == f"chase {chase.__version__}\n"
    assert module("info", "absent.map").returncode == 3


def test_the_example_sweeps_its_hunter(arena, root):
    example = root / "scenarios/examples/research"
    Path("suite.toml").write_text((example / "suite.toml").read_text())
    subprocess.run([sys.executable, example / "research.py", "sweep", "suite.toml", "-o", "out"],
                   check=True)
    rows = pd.read_csv("out/runs.csv")
    assert set(rows.hunter) == {"mtscopa", "glance", "glance:period=20"} and rows.captured.all()
