"""Fixtures for the tests that run the program. CTest sets CHASE and CHASE_SHARED."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SKIPPED = 77


class Program:
    def __init__(self, folder):
        self.path = os.environ.get("CHASE", ROOT / "build" / "chase")
        self.folder = folder

    def __call__(self, *words, code=0, **options):
        """Runs the program in the test's folder, and checks its exit code."""
        result = subprocess.run([self.path, *map(str, words)], cwd=self.folder, timeout=500,
                                capture_output=True, text=True, **options)
        assert result.returncode == code, result.stderr
        return result

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", **options).stdout)


@pytest.fixture
def chase(tmp_path, monkeypatch):
    monkeypatch.setenv("CHASE_CACHE", str(tmp_path / "cache"))
    return Program(tmp_path)


@pytest.fixture
def maps():
    return ROOT / "maps"


@pytest.fixture
def shared():
    """Finds a file in CHASE_SHARED_DIR, or skips the test if that lacks the file's folder.

    Tests that use it go in files named test_shared_*.py.
    """
    def find(name):
        path = Path(os.environ.get("CHASE_SHARED", ROOT.parent / "shared"), name)
        if not path.parent.is_dir():
            pytest.skip(f"{path.parent} is absent; see CHASE_SHARED_DIR in CONTRIBUTING.md")
        return path

    return find


def pytest_sessionfinish(session, exitstatus):
    """Makes CTest list a file as skipped when all its tests were."""
    stats = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus == 0 and stats.get("skipped") and not stats.get("passed"):
        session.exitstatus = SKIPPED
