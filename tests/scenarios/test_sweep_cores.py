"""Sweeps that run at once share no core."""

import contextlib
import os
import subprocess
import time
from pathlib import Path

import pytest

from sweeps import lab_fixture, write_suite  # noqa: F401


def core_of(processor):
    return Path(f"/sys/devices/system/cpu/cpu{processor}/topology/thread_siblings_list").read_text()


@pytest.fixture
def start(lab):
    """Starts a sweep of one worker, with its own folder and cache, whose hunter waits for `go`."""
    write_suite(lab.folder, "waits")
    with contextlib.ExitStack() as stack:
        def start(name, *prefix, limit="none"):
            process = stack.enter_context(subprocess.Popen(
                [*prefix, lab.path, "sweep", "suite.toml", "-o", name, "--cache", name + "-cache",
                 "--workers", "1", "--set", f"limits={limit}"],
                cwd=lab.folder, stderr=subprocess.PIPE, text=True))
            stack.callback(process.kill)
            return process
        yield start


def seat_of(process, folder):
    """The processor of a sweep's worker, once that is under way."""
    deadline = time.monotonic() + 300
    while not any(b"small.map,0," in file.read_bytes() for file in folder.glob("journal/*")):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)
    [worker] = subprocess.check_output(["pgrep", "-P", str(process.pid)]).split()
    [processor] = os.sched_getaffinity(int(worker))
    return processor


def test_two_sweeps_each_get_a_core(start, tmp_path):
    if len({core_of(processor) for processor in os.sched_getaffinity(0)}) < 2:
        pytest.skip("there is one core")
    first, second = start("a", limit="1s"), start("b", limit="1s")
    assert core_of(seat_of(first, tmp_path / "a")) != core_of(seat_of(second, tmp_path / "b"))


@pytest.mark.parametrize("limits", [("1s", "none"), ("none", "1s")])
def test_time_limits_share_no_core_and_a_kill_sets_it_free(start, tmp_path, limits):
    only = max(os.sched_getaffinity(0))
    first = start("a", "taskset", "-c", str(only), limit=limits[0])
    assert seat_of(first, tmp_path / "a") == only
    second = start("b", "taskset", "-c", str(only), limit=limits[1])
    assert "waiting for one" in second.stderr.readline()
    assert subprocess.run(["pgrep", "-P", str(second.pid)]).returncode == 1
    first.kill()
    assert seat_of(second, tmp_path / "b") == only


def test_a_stuck_sweep_without_time_limits_does_not_block_another(start, tmp_path):
    only = max(os.sched_getaffinity(0))
    assert seat_of(start("a", "taskset", "-c", str(only)), tmp_path / "a") == only
    second = start("b", "taskset", "-c", str(only))
    assert seat_of(second, tmp_path / "b") == only
    assert any("no core is free" in line for line in second.stderr)
