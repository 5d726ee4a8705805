"""Fixtures for the Python package. CTest sets PYTHONPATH, and CHASE for the program."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def program():
    """Runs the C++ program."""
    def run(*words):
        return subprocess.run([os.environ.get("CHASE", ROOT / "build/chase"), *map(str, words)],
                              check=True, capture_output=True, text=True).stdout
    return run


@pytest.fixture
def arena(program):
    program("generate", "map", "rooms", "--width", 40, "--height", 30, "-o", "arena.map")
    return "arena.map"


@pytest.fixture
def python():
    """Runs a script in an interpreter of its own, and gives what it prints."""
    def run(script):
        result = subprocess.run([sys.executable, "-c", textwrap.dedent(script)], timeout=300,
                                capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout
    return run
