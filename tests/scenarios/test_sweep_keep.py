"""Rows of different code never mix, and --keep takes over those that the user vouches for."""

import json
import os
import re
import shutil
import subprocess

import pytest

from conftest import ROOT
from sweeps import lab_fixture, start_and_stall, sweep, untimed, write_suite  # noqa: F401

SWEEP = ("sweep", "suite.toml", "-o", "out")


def rebuild(lab):
    """Goes on with a program that differs by a byte."""
    lab.path = shutil.copy(lab.path, lab.folder / "rebuilt")
    with open(lab.path, "ab") as file:
        file.write(b"\0")


def lines_of(lab, hunter):
    """With their times, which no second run would repeat."""
    return [line for line in (lab.folder / "out/runs.csv").read_text().splitlines()
            if f",{hunter}," in line]


def manifest(lab):
    return json.loads((lab.folder / "out/manifest.json").read_text())


def advice(lab, *words):
    """The options that a refusal says to type."""
    message = lab(*SWEEP, *words, code=3).stderr
    assert "--restart" in message
    return re.search(r"--keep \S+( --keep-prey \S+)?", message)[0].split()


@pytest.mark.parametrize("first", [(), ("--shard", "1/2")])
def test_another_build_is_refused_until_the_user_names_what_to_keep(lab, first):
    lab(*SWEEP, *first)
    rebuild(lab)
    assert advice(lab) == advice(lab, "--shard", "2/2") == ["--keep", "mtscopa,iara"]
    assert lab.json(*SWEEP, "--keep", "iara")["resumed"] == (6 if first else 12)
    assert untimed(lab.folder / "out/runs.csv") == sweep(lab, "plain")
    assert "already finished" in lab(*SWEEP).stderr


def test_the_same_build_in_another_place_resumes(lab, tmp_path):
    lab(*SWEEP, "--shard", "1/2")
    lab.path = shutil.copy(lab.path, tmp_path / "moved")
    assert lab.json(*SWEEP)["resumed"] == 12


def test_a_change_in_a_users_library_is_a_change_of_the_program(lab, tmp_path, monkeypatch):
    def compile_library(weight):
        subprocess.run(["c++", "-shared", "-xc++", "-", "-o", tmp_path / "libown.so"], check=True,
                       input=f"int weight = {weight};", text=True)

    compile_library(1)
    environment = {**os.environ, "LD_PRELOAD": str(tmp_path / "libown.so"),
                   "ASAN_OPTIONS": "verify_asan_link_order=0"}
    lab(*SWEEP, env=environment)
    assert "already finished" in lab(*SWEEP, env=environment).stderr
    compile_library(2)
    assert "another build" in lab(*SWEEP, env=environment, code=3).stderr


def test_a_hunter_is_added_by_running_only_its_chases(lab, tmp_path):
    more = 'limits = ["200exp", "none"]\nseeds = [4, 5]\nclosed = [0, 0.01]\n'
    write_suite(tmp_path, "astar", "throws", more=more)
    lab(*SWEEP)
    assert "batches" not in manifest(lab)
    before = (tmp_path / "out/runs.csv").read_bytes().split(b"\r\n")
    write_suite(tmp_path, "iara:eps=3", "astar", "throws", more=more)
    summary = lab.json(*SWEEP, *advice(lab))
    assert (summary["resumed"], summary["rows"]) == (192, 288)
    after = (tmp_path / "out/runs.csv").read_bytes().split(b"\r\n")
    assert [line for line in after if b",iara:eps=3," not in line] == before
    assert manifest(lab)["batches"] == [["astar", "throws"], ["iara:eps=3"]]
    plain = lab.json("sweep", "suite.toml", "-o", "plain")
    assert untimed(tmp_path / "out/runs.csv") == untimed(tmp_path / "plain/runs.csv")
    assert summary["failures"] == plain["failures"] > 0
    assert sorted(os.listdir(tmp_path / "out")) == ["manifest.json", "runs.csv"]


def test_hunters_that_are_not_named_run_again(lab):
    lab(*SWEEP)
    kept, other = lines_of(lab, "iara"), lines_of(lab, "mtscopa")
    lab(*SWEEP, "--keep", "iara")
    assert lines_of(lab, "iara") == kept and lines_of(lab, "mtscopa") != other
    assert manifest(lab)["batches"] == [["iara"], ["mtscopa"]]


def test_the_report_marks_times_that_come_from_separate_runs(lab, tmp_path):
    assert "separate runs" not in str(lab.json(*SWEEP, "--report"))
    write_suite(tmp_path, "mtscopa", "iara", "astar")
    mark = "separate runs of the sweep: mtscopa, iara; astar."
    assert mark in str(lab.json(*SWEEP, "--keep", "mtscopa,iara", "--report")["warnings"])
    assert mark in (tmp_path / "out/tables/summary.tex").read_text()


@pytest.mark.parametrize("words", [("--restart",), ("--keep", "iara")])
def test_no_old_report_stands_beside_new_rows(lab, tmp_path, words):
    lab(*SWEEP, "--report")
    (tmp_path / "out/notes.txt").touch()
    lab(*SWEEP, *words)
    assert sorted(os.listdir(tmp_path / "out")) == ["manifest.json", "notes.txt", "runs.csv"]


@pytest.mark.parametrize("again", [(), ("--keep", "astar")])
def test_a_killed_sweep_loses_neither_the_kept_rows_nor_its_own(lab, tmp_path, again):
    write_suite(tmp_path, "astar")
    lab(*SWEEP)
    kept, before = lines_of(lab, "astar"), (tmp_path / "out/runs.csv").read_bytes()
    process = start_and_stall(lab, "--keep", "astar", hunters=("astar", "mtscopa", "waits"))
    process.kill()
    process.communicate(timeout=300)
    assert (tmp_path / "out/runs.csv").read_bytes() == before
    (tmp_path / "go").touch()
    assert 12 < lab.json(*SWEEP, *again)["resumed"] < 36
    assert lines_of(lab, "astar") == kept
    assert manifest(lab)["batches"] == [["astar"], ["mtscopa", "waits"]]
    assert untimed(tmp_path / "out/runs.csv") == sweep(lab, "plain")


def test_files_that_a_kill_left_of_the_earlier_journal_do_not_count(lab, tmp_path):
    lab(*SWEEP, "--shard", "1/1")
    [old] = tmp_path.glob("out/journal/*")
    rows = old.read_bytes()
    lab(*SWEEP, "--keep", "iara", "--shard", "1/2")
    old.write_bytes(rows)
    assert lab.json(*SWEEP)["resumed"] == 12 + 6


def test_shards_that_start_at_once_add_a_hunter(lab, tmp_path):
    lab(*SWEEP)
    kept = lines_of(lab, "iara")
    write_suite(tmp_path, "mtscopa", "iara", "astar")
    shards = [subprocess.Popen([lab.path, *SWEEP, "--keep", "mtscopa,iara", "--shard", f"{i}/3"],
                               cwd=tmp_path) for i in (1, 2, 3)]
    assert [shard.wait(timeout=300) for shard in shards] == [0, 0, 0]
    assert lab.json(*SWEEP)["resumed"] == 36 and lines_of(lab, "iara") == kept


def test_rows_against_a_programs_own_prey_are_kept_only_if_it_is_named_too(lab, tmp_path):
    write_suite(tmp_path, "astar", more='prey = ["still", "sits"]')
    lab(*SWEEP)
    shutil.copytree(tmp_path / "out", tmp_path / "copy")
    rebuild(lab)
    assert lab.json(*SWEEP, *advice(lab))["resumed"] == 24
    result = lab("sweep", "suite.toml", "-o", "copy", "--keep", "astar", "--json")
    assert json.loads(result.stdout)["resumed"] == 12 and "prey sits" in result.stderr


@pytest.mark.parametrize("change", ["seeds=2", "instances=5", "max_rounds=9", "limits=none"])
def test_keep_loses_no_row_to_a_change_of_the_suite(lab, tmp_path, change):
    lab(*SWEEP)
    before = (tmp_path / "out/runs.csv").read_bytes()
    assert "would lose" in lab(*SWEEP, "--keep", "iara", "--set", change, code=3).stderr
    assert (tmp_path / "out/runs.csv").read_bytes() == before
    assert sorted(os.listdir(tmp_path / "out")) == ["manifest.json", "runs.csv"]


def test_no_row_of_another_map_is_kept_and_no_misspelt_hunter_runs_again(lab):
    lab(*SWEEP)
    assert "mtscopa,iara" in lab(*SWEEP, "--keep", "iarra", code=2).stderr
    lab("generate", "map", "maze", "--width", 40, "--height", 40, "-o", "small.map")
    assert "another small.map" in lab(*SWEEP, "--keep", "iara", code=3).stderr


def test_stored_results_can_be_extended(chase, tmp_path):
    shutil.copytree(ROOT / "tests/stored/results-1/chases", tmp_path / "out")
    (tmp_path / "maps").symlink_to(ROOT / "maps")
    before = untimed(tmp_path / "out/runs.csv")
    (tmp_path / "suite.toml").write_text("""version = 1
hunters = ["mtscopa", "iara", "astar"]
limits = "300exp"
instances = 3
[[map]]
file = "maps/rooms.map"
""")
    assert chase.json(*SWEEP, *advice(chase))["resumed"] == len(before)
    after = [row for row in untimed(tmp_path / "out/runs.csv") if row["hunter"] != "astar"]
    assert [{column: row[column] for column in before[0]} for row in after] == before
    assert "x86-64" in [machine["cpu"] for machine in manifest(chase)["machines"]]
    assert chase.json("report", "out")["rows"] == 9
