"""Time in which the system keeps a hunter from running decides nothing. Each test makes a long
delay of its own, so none depends on the machine's speed."""

import csv
import os
import signal
import subprocess
import sys
import time

import pytest

DELAY = 0.3
LIMIT = "200ms"


def race(hunter, maps, tmp_path, **options):
    """The hunter acts in its first move."""
    return subprocess.Popen(
        [os.environ["CHASE_FAULTY"], "run", maps / "rooms.map", "--hunters", hunter,
         "--from", "1,1", "--to", "9,9", "--prey", "still", "--limits", LIMIT,
         "--overrun", "forfeit", "--csv", "runs.csv"],
        cwd=tmp_path, stdout=subprocess.DEVNULL, **options)


def row_of(process, tmp_path):
    assert process.wait() == 0
    (row,) = csv.DictReader((tmp_path / "runs.csv").read_text().splitlines())
    return {column: int(value) for column, value in row.items() if value.isdigit()}


def assert_forgiven(row):
    assert row["max_move_ns"] > DELAY * 1e9 and row["think_ns"] > DELAY * 1e9  # the raw times stay
    assert row["interruptions"] >= 1
    assert row["interrupted_ns"] > 0.8 * row["think_ns"]
    assert (row["overruns"], row["forfeited_rounds"], row["captured"]) == (0, 0, 1)


def test_a_suspended_move_is_not_late(maps, tmp_path):
    process = race("stops", maps, tmp_path)
    os.waitid(os.P_PID, process.pid, os.WSTOPPED)
    time.sleep(DELAY + 0.05)
    process.send_signal(signal.SIGCONT)
    assert_forgiven(row_of(process, tmp_path))


@pytest.fixture
def busy_core():
    core = {min(os.sched_getaffinity(0))}
    rival = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    os.sched_setaffinity(rival.pid, core)
    yield core
    rival.kill()
    rival.wait()


def test_a_move_that_lost_its_core_to_another_process_is_not_late(maps, tmp_path, busy_core):
    process = race("yields", maps, tmp_path, preexec_fn=lambda: os.sched_setaffinity(0, busy_core))
    assert_forgiven(row_of(process, tmp_path))


@pytest.mark.parametrize("hunter", ["sleeps", "computes"])
def test_a_hunter_that_is_slow_by_itself_is_late(hunter, maps, tmp_path):
    row = row_of(race(hunter, maps, tmp_path), tmp_path)
    assert row["overruns"] == 1 and row["forfeited_rounds"] >= 1
    assert row["think_ns"] - row["interrupted_ns"] > 0.9 * DELAY * 1e9
