"""What the tests of sweeps share."""

import csv
import json
import os
import subprocess
import time

import pytest

SUITE = """version = 1
hunters = {hunters}
limits = "200exp"
instances = 12
[[map]]
file = "small.map"
"""


def untimed(path):
    with open(path, newline="") as file:
        return [{column: value for column, value in row.items()
                 if "_ns" not in column and column != "interruptions"}
                for row in csv.DictReader(file)]


@pytest.fixture(name="lab")
def lab_fixture(chase, tmp_path):
    """The program with faulty hunters, in a folder with a small map."""
    chase("generate", "map", "rooms", "--width", 40, "--height", 40, "-o", "small.map")
    chase.path = os.environ["CHASE_FAULTY"]
    write_suite(tmp_path, "mtscopa", "iara")
    return chase


def write_suite(folder, *hunters, more=""):
    (folder / "suite.toml").write_text(SUITE.format(hunters=json.dumps(hunters)) + more)


def sweep(lab, folder, *words):
    lab("sweep", "suite.toml", "-o", folder, *words)
    return untimed(lab.folder / folder / "runs.csv")


def start_and_stall(lab, *words, hunters=("mtscopa", "waits")):
    """A sweep that has some rows, and is waiting for the file `go`."""
    write_suite(lab.folder, *hunters)
    process = subprocess.Popen([lab.path, "sweep", "suite.toml", "-o", "out", "--workers", "2",
                                *words], cwd=lab.folder, stderr=subprocess.PIPE, text=True)
    deadline = time.monotonic() + 300
    while not any(b",mtscopa," in file.read_bytes() for file in lab.folder.glob("out/journal/*")):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)
    return process
