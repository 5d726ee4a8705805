"""`chase sweep`: its rows, its manifest, and what it survives."""

import csv
import hashlib
import json
import os
import shutil
import signal

import pytest

from sweeps import lab_fixture, start_and_stall, sweep, untimed, write_suite  # noqa: F401


def test_rows_are_those_of_run_for_every_combination(lab, tmp_path):
    write_suite(tmp_path, "mtscopa", "iara:eps=3",
                more='limits = ["200exp", "none"]\nseeds = [4, 5]\nmoves = [4, 8]\n')
    expected = []
    for moves in (4, 8):
        for seed in (4, 5):
            lab("run", "small.map", "--hunters", "mtscopa,iara:eps=3", "--limits", "200exp,none",
                "--instances", 12, "--seed", seed, "--moves", moves, "--csv", "run.csv")
            expected += untimed(tmp_path / "run.csv")
    assert sweep(lab, "out", "--workers", 3) == expected
    assert sorted(os.listdir(tmp_path / "out")) == ["manifest.json", "runs.csv"]


def test_manifest_names_the_machine_the_inputs_and_the_seeds(lab, tmp_path):
    sweep(lab, "out", "--set", "seeds=[7, 3]")
    manifest = json.loads((tmp_path / "out/manifest.json").read_text())
    digest = hashlib.sha256((tmp_path / "small.map").read_bytes()).hexdigest()
    assert manifest["inputs"] == [{"path": "small.map", "sha256": digest}]
    assert (manifest["version"], manifest["seeds"], manifest["rows"]) == (1, [3, 7], 48)
    assert lab("--version").stdout.split()[1] == manifest["chase"]
    assert manifest["compiler"] and manifest["cpu"] and manifest["clock"]["name"]
    assert manifest["maps"][0]["runs"] == lab.json("build", "small.map", "-o", "a.cpd")["runs"]


def test_database_is_cached_by_its_graph_and_rebuilt_if_damaged(lab, tmp_path):
    rows = sweep(lab, "first")
    [database] = (tmp_path / "cache/databases").glob("*.cpd")
    built = database.stat().st_ino
    text = (tmp_path / "small.map").read_text()
    (tmp_path / "small.map").write_text(text.replace("@", "T"))
    assert sweep(lab, "second") == rows
    assert [file.stat().st_ino for file in database.parent.glob("*.cpd")] == [built]
    whole = database.read_bytes()
    database.write_bytes(whole[:-100] + bytes(byte ^ 1 for byte in whole[-100:]))
    assert sweep(lab, "third") == rows
    assert database.read_bytes() == whole


def test_no_database_is_built_for_hunters_that_search(lab, tmp_path):
    write_suite(tmp_path, "astar")
    sweep(lab, "out")
    assert not (tmp_path / "cache").exists()


def test_the_distance_index_is_built_once_and_only_for_a_hunter_that_needs_it(lab, tmp_path):
    def indexes():
        return [(file.stat().st_ino, lab.json("info", file)["distance_index_bytes"] > 0)
                for file in tmp_path.glob("cache/databases/*-distances.cpd")]

    sweep(lab, "plain")
    assert indexes() == []
    write_suite(tmp_path, "intercept")
    rows = sweep(lab, "first")
    [(inode, has_index)] = indexes()
    assert has_index and sweep(lab, "second") == rows and indexes() == [(inode, True)]
    lab("run", "small.map", "--hunters", "intercept", "--limits", "200exp", "--instances", 12,
        "--csv", "run.csv")
    assert untimed(tmp_path / "run.csv") == rows


def test_a_hunter_is_made_once_for_a_trial_and_once_in_each_worker_of_a_pass(lab, tmp_path):
    write_suite(tmp_path, "mtscopa", "counts:made=1",
                more='limits = ["200exp", "none"]\nseeds = [4, 5]\nonly = 0\n')
    made = lab("sweep", "suite.toml", "-o", "out").stderr
    rows = untimed(tmp_path / "out/runs.csv")
    decisions = sum(int(row["hunter_y"]) % 2 for row in rows if row["hunter"] != "mtscopa")
    assert made.count("made") - decisions == 1 + 4


def test_a_chase_that_died_with_its_worker_has_no_part_in_any_time(lab, tmp_path):
    write_suite(tmp_path, "mtscopa", "crashes")
    report = lab.json("sweep", "suite.toml", "-o", "out", "--set", "limits=1ns", "--report")
    with open(tmp_path / "out/runs.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["hunter"] == "crashes"]
    lost = [row for row in rows if row["failure"]]
    sound = [row for row in rows if not row["failure"]]
    assert {row[column] for row in lost for column in ("moves", "think_ns", "overruns")} == {""}

    def total(column):
        return sum(int(row[column]) for row in sound)

    [summary] = [row for row in report["tables"]["summary"] if row["hunter"] == "crashes"]
    assert summary["hunter_failed"] == len(lost)
    assert summary["mean_think_ns"] == pytest.approx(total("think_ns") / len(sound))
    assert summary["overrun_percent"] == pytest.approx(100 * total("overruns") / total("decisions"))
    assert any(f"leave out {len(lost)} chases" in warning for warning in report["warnings"])


def test_a_worker_can_use_threads_after_its_parent_has(lab, tmp_path):
    write_suite(tmp_path, "spreads")
    assert {row["outcome"] for row in sweep(lab, "out", "--timeout", "120s")} == {"captured"}


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_stopped_sweep_resumes_with_no_row_lost_or_doubled(lab, tmp_path, stop):
    process = start_and_stall(lab)
    process.send_signal(stop)
    message = process.communicate(timeout=300)[1]  # ends once the workers have died too
    assert process.returncode == -stop
    assert ("the same command resumes" in message) == (stop != signal.SIGKILL)
    assert not (tmp_path / "out/runs.csv").exists()
    [journal] = tmp_path.glob("out/journal/*")
    whole = journal.read_bytes()
    journal.write_bytes(whole + whole + whole[-150:-20])  # doubled records, then a torn one
    (tmp_path / "go").touch()
    summary = lab.json("sweep", "suite.toml", "-o", "out")
    assert 0 < summary["resumed"] < summary["rows"]
    assert untimed(tmp_path / "out/runs.csv") == sweep(lab, "plain")


def test_a_stopped_restart_says_how_to_keep_its_rows(lab):
    process = start_and_stall(lab, "--restart")
    process.terminate()
    assert "if you leave out --restart" in process.communicate(timeout=300)[1]


def test_a_second_sweep_keeps_out_of_a_folder_in_use(lab, tmp_path):
    process = start_and_stall(lab)
    for words in ([], ["--restart"]):
        assert "another sweep" in lab("sweep", "suite.toml", "-o", "out", *words, code=4).stderr
    (tmp_path / "go").touch()
    process.communicate(timeout=300)
    assert untimed(tmp_path / "out/runs.csv") == sweep(lab, "plain")


def test_finished_results_are_replaced_only_on_request(lab, tmp_path):
    sweep(lab, "out")
    before = (tmp_path / "out/runs.csv").read_bytes()
    manifest = json.loads((tmp_path / "out/manifest.json").read_text())
    assert "already finished" in lab("sweep", "suite.toml", "-o", "out", "--set", "notes=Hm").stderr
    assert json.loads((tmp_path / "out/manifest.json").read_text()) == {**manifest, "notes": ["Hm"]}
    write_suite(tmp_path, "astar")
    assert "--restart" in lab("sweep", "suite.toml", "-o", "out", code=3).stderr
    assert (tmp_path / "out/runs.csv").read_bytes() == before
    assert {row["hunter"] for row in sweep(lab, "out", "--restart")} == {"astar"}


def test_rows_of_a_changed_map_are_not_resumed(lab, tmp_path):
    lab("sweep", "suite.toml", "-o", "out", "--shard", "1/2")
    lab("generate", "map", "maze", "--width", 40, "--height", 40, "-o", "small.map")
    assert "unfinished sweep" in lab("sweep", "suite.toml", "-o", "out", code=3).stderr


def test_shards_add_up_to_a_plain_sweep(lab):
    done = [lab.json("sweep", "suite.toml", "-o", "out", "--shard", f"{i}/3")["done"]
            for i in (3, 1, 2)]
    assert done == [8, 16, 24]
    assert "has not finished" in lab("report", "out", code=3).stderr
    assert lab.json("sweep", "suite.toml", "-o", "out")["resumed"] == 24
    assert untimed(lab.folder / "out/runs.csv") == sweep(lab, "plain")


def test_time_limits_need_a_processor_for_each_worker(lab):
    result = lab("sweep", "suite.toml", "-o", "out", "--set", "limits=3us",
                 "--workers", len(os.sched_getaffinity(0)) + 1, code=2)
    assert "each worker needs a processor" in result.stderr


def test_profiles_and_maps_override_the_suite(lab, tmp_path):
    shutil.copy(tmp_path / "small.map", tmp_path / "other.map")
    write_suite(tmp_path, "astar", more="""profile.full.instances = 5
[[map]]
file = "other.map"
[profile.quick]
instances = 2
[profile.full]
instances = 3
""")

    def counts(rows):
        return [sum(row["map"] == name for row in rows) for name in ("small.map", "other.map")]

    assert counts(sweep(lab, "quick")) == [2, 2]
    assert counts(sweep(lab, "full", "--profile", "full")) == [5, 3]
    assert "'full'" in lab("sweep", "suite.toml", "-o", "x", "--profile", "ful", code=2).stderr


def test_a_short_scenario_is_topped_up_with_pairs_that_run_can_repeat(lab, tmp_path):
    lab("generate", "scen", "small.map", "--instances", 5, "-o", "small.map.scen")
    write_suite(tmp_path, "astar", more="scen = true\ntop_up = true\n")
    rows = sweep(lab, "out")
    assert [int(row["instance"]) for row in rows] == list(range(12))
    first = (tmp_path / "small.map.scen").read_text().splitlines()[1].split()
    assert [rows[0]["hunter_x"], rows[0]["hunter_y"]] == first[4:6]
    lab("run", "small.map", "--scen", "small.map.scen", "--instances", 12, "--top-up", "--only", 9,
        "--hunters", "astar", "--limits", "200exp", "--csv", "one.csv")
    assert untimed(tmp_path / "one.csv") == [rows[9]]


def test_an_optional_map_is_skipped_by_name_or_found_under_maps(lab, tmp_path):
    write_suite(tmp_path, "astar", more='[[map]]\nfile = "set/far.map"\noptional = true\n')
    assert "skipping far" in lab("sweep", "suite.toml", "-o", "out").stderr
    assert json.loads((tmp_path / "out/manifest.json").read_text())["skipped"][0]["name"] == "far"
    (tmp_path / "store/set").mkdir(parents=True)
    shutil.copy(tmp_path / "small.map", tmp_path / "store/set/far.map")
    assert sweep(lab, "found", "--maps", "store")[-1]["map"] == "store/set/far.map"


@pytest.mark.parametrize("more, message", [
    ("instanses = 3", "suite.toml:7: unknown key 'instanses'; did you mean 'instances'?"),
    ("prey = [\n'still',\n'flea']",
     "suite.toml:9: prey: unknown prey 'flea'; did you mean 'flee'?"),
    ("moves = 6", "suite.toml:7: moves: unknown value '6'"),
    ("seeds = [1, 1]", "suite.toml:7: seeds has '1' twice"),
    ("seeds = []", "suite.toml:7: seeds is an empty list"),
    ("scen = 'none.scen'", "suite.toml:7: 'none.scen' is not beside the suite"),
    ("[[map]]\nfile = 'small.map'", "suite.toml:7: the suite has these chases already"),
    ("instances = [3, 5]", "suite.toml:5: the suite has these chases already, such as instance 0"),
    ("[[map]]\nfile = 'small.map'\nhunters = ['iara', 'astar']\nmoves = 4", "instance 0 of astar"),
    ("[[figure]]\nkind = 'cost'", "suite.toml:7: unknown key 'figure'"),
    ("instances = ", "suite.toml:7:")])
def test_a_bad_suite_gets_its_line_and_cause(lab, tmp_path, more, message):
    write_suite(tmp_path, "astar", more=more + "\n")
    assert message in lab("sweep", "suite.toml", "-o", "out", code=3).stderr
    assert not (tmp_path / "out").exists()


def test_a_map_may_return_with_other_hunters_or_instances(lab, tmp_path):
    again = "[[map]]\nfile = 'small.map'\n"
    write_suite(tmp_path, "astar", more=f"only = [0, 1]\n{again}only = 2\n{again}hunters = 'iara'")
    assert len(sweep(lab, "out")) == 2 + 1 + 12


def test_a_newer_suite_says_so(lab, tmp_path):
    (tmp_path / "suite.toml").write_text("version = 2\n")
    assert "newer" in lab("sweep", "suite.toml", "-o", "out", code=3).stderr


def test_the_stored_suite_still_runs(chase, maps):
    suite = maps.parent / "tests/stored/suite-1/chases.toml"
    assert chase.json("sweep", suite, "-o", "out")["rows"] == 16


def test_scenes_give_the_rows_of_simulate_under_one_header(chase, maps, tmp_path):
    stored = maps.parent / "tests/stored"
    chase("sweep", stored / "suite-1/scenes.toml", "-o", "out", "--report")
    chase("simulate", stored / "suite-1/walk.toml", "--set", "group.walkers.speed=2", "--seed", 5,
          "--set", "world.size=[12, 9]", "--runs", 3, "--csv", "alone.csv")
    rows = untimed(tmp_path / "out/runs.csv")
    assert [(row["variant"], row["seed"]) for row in rows] == [
        (variant, seed) for variant in ("slow", "quick") for seed in "567"]
    for swept, alone in zip(rows[3:], untimed(tmp_path / "alone.csv")):
        assert (swept["steps"], swept["outcome"]) == (alone["steps"], "finished")
    assert all(int(slow["steps"]) > int(quick["steps"]) for slow, quick in zip(rows, rows[3:]))
    assert rows[3]["settings"] == "world.size=[12, 9]; group.walkers.speed=2"
    assert (tmp_path / "out/report.html").exists()


@pytest.mark.parametrize("line, message", [
    ("set.group.walkers.sped = 2", "suite.toml:4: unknown key 'sped'"),
    ("published.stepz = 2", "suite.toml:4: unknown key 'stepz'; did you mean 'steps'?"),
    ("metrics = ['stepz']", "suite.toml:4: unknown metric 'stepz'")])
def test_a_bad_suite_of_scenes_gets_its_own_line(chase, maps, tmp_path, line, message):
    shutil.copy(maps.parent / "tests/stored/suite-1/walk.toml", tmp_path)
    (tmp_path / "suite.toml").write_text(f"version = 1\n[[scene]]\nfile = 'walk.toml'\n{line}\n")
    assert message in chase("sweep", "suite.toml", "-o", "out", code=3).stderr


def write_figure_suite(maps, folder, **changes):
    walk = (maps.parent / "tests/stored/suite-1/walk.toml").read_text()
    (folder / "walk.toml").write_text(walk + "[series]\nmetrics = ['steps']\nevery = 20\n")
    figure = {"kind": "'series'", "scene": "'walk'", "y": "'steps_at'", **changes}
    (folder / "suite.toml").write_text(
        "version = 1\nruns = 2\n[[scene]]\nfile = 'walk.toml'\n[[figure]]\n"
        + "".join(f"{key} = {value}\n" for key, value in figure.items()))


def test_a_scenes_series_reaches_the_figure_that_its_suite_asks_for(chase, maps, tmp_path):
    write_figure_suite(maps, tmp_path, name="'paces'")
    report = chase.json("sweep", "suite.toml", "-o", "out", "--report")
    assert report["warnings"] == [] and "out/figures/paces.svg" in report["figures"]


@pytest.mark.parametrize("changes, message", [
    ({"xlabel": "'t'"}, "9: unknown key 'xlabel'; did you mean 'x_label'?"),
    ({"kind": "'serie'"}, "6: figure.kind is an unknown kind 'serie'"),
    ({"kind": "'cost'"}, "5: figure.x is missing"),
    ({"log_y": "'yes'"}, "9: figure.log_y must be true or false"),
    ({"curves": "[{ label = 'a', points = [\n[1, 2],\n[3]] }]"}, "11: figure.curves[0].points[1]"),
    ({"scene": "'wolk'"}, "7: unknown scene 'wolk'; did you mean 'walk'?"),
    ({"y": "'steps'"}, "8: unknown series 'steps'"),
    ({"kind": "'scatter'", "y": "'steps'", "x": "'tyme'"}, "9: unknown metric 'tyme'"),
    ({"variants": "['quick']"}, "9: unknown variant 'quick'")])
def test_a_bad_figure_gets_its_line_before_anything_runs(chase, maps, tmp_path, changes, message):
    write_figure_suite(maps, tmp_path, **changes)
    assert f"suite.toml:{message}" in chase("sweep", "suite.toml", "-o", "out", code=3).stderr
    assert not (tmp_path / "out").exists()
