"""What a sweep takes for a change of Python code, and what it then does."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import chase

FILES = {
    "helper.py": "import deep\nSCALE = 1\ndef scaled(x):\n    return deep.same(x) * SCALE\n"
                 "def spare():\n    return 7\n",
    "deep.py": "def same(x):\n    return x + 0\n",
    "late.py": "DELAY = 0\n",
    "bases.py": """import chase
class Base(chase.Hunter):
    @property
    def patience(self):
        return 10
""",
    "main.py": """import contextlib, dataclasses, enum, functools, logging
import random, re, sys, threading
import numpy as np
import chase, helper
from bases import Base

class Mood(enum.Enum):
    CALM, KEEN = 1, 2

@dataclasses.dataclass
class Settings:
    depth: int = 3

SETTINGS, TABLE, UNUSED = Settings(depth=4), np.arange(5), 17
ODDS = [{"a", "b", "c", *Mood}, random.Random(), threading.Lock(), logging.getLogger(), re.I]
RULES = {"near": lambda: 21, "far": lambda: 22}

@functools.cache
def cached():
    return 31

@contextlib.contextmanager
def managed():
    yield 41

def adder(amount):
    return lambda x: x + amount

add = functools.partial(adder(51), 52)

@chase.register("mine", period=chase.Parameter(5, 1, 9))
class Mine(Base):
    reach = 61
    def __init__(self, world, period):
        self.world = world
    def decide(self, view, budget, slack=71):
        import late
        [helper.scaled, SETTINGS, TABLE, ODDS, RULES, cached, managed, add, late.DELAY]
        return self.world.database.first_move(view.position, view.target)  # straight

@chase.register("other")
class Other(chase.Hunter):
    def decide(self, view, budget):
        return chase.Move.NONE if view.round < 81 else None

@chase.register("sitter")
class Sitter(chase.Prey):
    def decide(self, view):
        return chase.Move.NONE if view.round < 91 else None

sys.exit(chase.main())
""",
    "suite.toml": """version = 1
hunters = ["mtscopa", "mine", "other"]
prey = ["still", "sitter"]
limits = "none"
instances = 2
max_rounds = 20
[[map]]
file = "arena.map"
"""}


def sweep(*words, code=0):
    """By `python -c`, so the classes have no file."""
    result = subprocess.run([sys.executable, "-B", "-c", Path("main.py").read_text(), "sweep",
                             "suite.toml", "-o", "out", *words], capture_output=True, text=True,
                            env={**os.environ, "PYTHONHASHSEED": "random"}, timeout=300)
    assert result.returncode == code, result.stderr
    return result.stderr


def edit(file, old, new):
    assert old in FILES[file]
    Path(file).write_text(FILES[file].replace(old, new))


@pytest.fixture
def project(arena):
    for name, text in FILES.items():
        Path(name).write_text(text)


def test_each_edit_that_can_reach_a_hunter_is_refused_and_spares_the_others(project):
    sweep("--shard", "1/2")
    for file, old, new in [
            ("helper.py", "SCALE = 1", "SCALE = 2"), ("deep.py", "x + 0", "x - 0"),
            ("late.py", "0", "1"), ("bases.py", "10", "11"), ("main.py", "depth=4", "depth=5"),
            ("main.py", "arange(5)", "arange(1, 6)"), ("main.py", "(5, 1, 9)", "(6, 1, 9)"),
            ("main.py", "21, \"far\": lambda: 22", "22, \"far\": lambda: 21"),
            *[("main.py", number, "0") for number in ("31", "41", "51", "52", "61", "71")]]:
        edit(file, old, new)
        assert "--keep mtscopa,other " in sweep(code=3), old
        edit(file, old, old)


def test_an_edit_that_reaches_no_hunter_changes_nothing(project):
    sweep()
    for file, old, new in [("main.py", "# straight", "# ahead\n\n"), ("main.py", "17", "18"),
                           ("main.py", "class Mood", "\n\nclass Mood"), ("helper.py", "7", "8")]:
        edit(file, old, new)
        assert "already finished" in sweep()


def test_only_the_rows_of_an_edited_hunter_or_prey_are_made_again(project):
    def remade(*words):
        before = pd.read_csv("out/runs.csv")
        sweep(*words)
        after = pd.read_csv("out/runs.csv")
        times = ["setup_ns", "think_ns", "move_ns_histogram"]
        return after[(after[times] != before[times]).any(axis=1)]

    sweep()
    edit("main.py", "81", "82")
    assert "code of other;" in sweep(code=3)
    assert list(remade("--keep", "mtscopa,mine").hunter) == ["other"] * 4
    edit("main.py", "91", "92")
    assert "prey sitter" in sweep(code=3)
    assert list(remade("--keep", "mtscopa,mine,other").prey) == ["sitter"] * 6


def test_a_class_that_is_defined_anew_in_one_process_is_told_from_the_old(project):
    def define(move):
        space = {"chase": chase}
        exec(f"class Cell(chase.Hunter):\n def decide(self, view, budget): return {move}", space)
        chase.register("cell")(space["Cell"])
        return chase.sweep("suite.toml", "out", set={"hunters": ["cell"], "prey": "still"})

    first = define("chase.Move.NONE").read_bytes()
    assert define("chase.Move.NONE").read_bytes() == first
    with pytest.raises(chase.InputError, match="code of cell"):
        define("chase.Move(0)")


def test_a_database_that_only_decide_asks_for_is_built_before_any_chase(project):
    sweep("--set", "hunters=mine")
    assert '"build_seconds"' in Path("out/manifest.json").read_text()
