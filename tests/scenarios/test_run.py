"""chase run"""

import csv
from collections import Counter

import pytest

MAP = """type octile
height 6
width 12
map
......@...@.
.@@@..@.@.@.
...@..@.@.@@
.@.@....@...
.@.@@@@.@.@.
........@...
"""
PAIRS = [(0, 0, 11, 5), (2, 2, 2, 2), (0, 0, 11, 0), (6, 0, 0, 0), (4, 2, 2, 4), (9, 0, 0, 5)]
TIMES = ("setup_ns", "think_ns", "max_move_ns", "move_ns_histogram", "assign_ns",
         "interruptions", "interrupted_ns")


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "a.map").write_text(MAP)
    lines = [f"0\ta.map\t12\t6\t{sx}\t{sy}\t{gx}\t{gy}\t0\n" for sx, sy, gx, gy in PAIRS]
    (tmp_path / "a.scen").write_text("version 1\n" + "".join(lines))


def read_rows(chase):
    with open(chase.folder / "runs.csv", newline="") as file:
        return list(csv.DictReader(file, strict=True))


def run(chase, *words, map_name="a.map", hunters="astar", limits="none"):
    chase("run", map_name, "--hunters", hunters, "--limits", limits, "--csv", "runs.csv", *words)
    return read_rows(chase)


def untimed(rows):
    return [{key: value for key, value in row.items() if key not in TIMES} for row in rows]


def column(rows, name):
    return [row[name] for row in rows]


def test_the_default_is_the_papers_table(chase):
    lines = chase("run", "a.map").stdout.splitlines()
    assert [line.split()[:3] for line in lines if "/100" in line] == [
        [hunter, limit, "100/100"]
        for limit in ("3us", "30us", "300us", "3000us") for hunter in ("mtscopa", "iara")]


def test_the_csv_has_the_promised_columns(chase):
    assert list(run(chase)[0])[:20] == (
        "map instance hunter prey limit start_distance seed connectivity overrun_mode outcome "
        "captured moves rounds path_cost searches expansions setup_ns think_ns max_move_ns overruns"
    ).split()


def test_each_row_of_a_scenario_keeps_its_index_and_gets_its_outcome(chase):
    rows = run(chase, "--scen", "a.scen", "--prey", "scripted:rest=1")
    assert column(rows, "instance") == ["0", "1", "2", "4", "5"]  # 3 is on a wall
    assert column(rows, "outcome") == ["captured"] * 2 + ["unreachable"] + ["captured"] * 2
    assert column(rows, "captured") == ["1", "1", "0", "1", "1"]
    assert column(rows, "start_distance") == ["22.000000", "0.000000", "", "12.000000", "14.000000"]
    assert column(rows, "moves") == ["22", "0", "0", "12", "14"]
    assert column(rows, "max_rounds") == ["1440", "1000", "1000", "1240", "1280"]


def test_one_chase_with_diagonals(chase):
    [row] = run(chase, "--from", "4,0", "--to", "5,2", "--moves", 8, "--prey", "scripted:rest=1")
    assert (row["connectivity"], row["moves"], row["path_cost"]) == ("8", "2", "2.414214")


def test_the_round_cap_is_counted_beside_the_captures(chase):
    text = chase("run", "a.map", "--scen", "a.scen", "--max-rounds", 2, "--limits", "none").stdout
    assert "Not captured by iara at none: 1 unreachable, 3 round_cap." in text


@pytest.mark.parametrize("source", [(), ("--scen", "a.scen")])
def test_only_repeats_the_chosen_chases_of_a_larger_run(chase, source):
    options = {"hunters": "mtscopa,iara:eps=3:step=0.2", "limits": "5exp"}
    whole = run(chase, *source, "--seed", 9, **options)
    part = run(chase, *source, "--seed", 9, "--only", "5,0", **options)
    assert column(part, "hunter") == ["mtscopa", "iara:eps=3:step=0.2"] * 2
    assert untimed(part) == untimed(row for row in whole if row["instance"] in ("0", "5"))


def test_instances_are_a_seeded_sample_across_the_scenario(chase):
    samples = [column(run(chase, "--scen", "a.scen", "--instances", 2, "--seed", seed), "instance")
               for seed in range(8)]
    assert all(len(set(sample)) == 2 for sample in samples)
    assert set(sum(samples, [])) == {"0", "1", "2", "4", "5"}


@pytest.mark.parametrize("moves, expected", [
    (4, [1919, 2328, 6672, 249]),
    (8, [1778, 2205, 6787, 240]),
])
def test_a_seed_fixes_chases_under_expansion_limits_on_any_machine(chase, moves, expected):
    rows = run(chase, "--moves", moves, "--seed", 5, "--overrun", "forfeit",
               hunters="iara,astar", limits="8exp")
    assert [sum(map(int, column(rows, name)))
            for name in ("moves", "rounds", "expansions", "overruns")] == expected


def test_the_json_sums_the_csv(chase):
    report = chase.json("run", "a.map", "--limits", "none,4exp", "--csv", "runs.csv")
    rows = read_rows(chase)
    assert len(report["results"]) == 4
    for result in report["results"]:
        def total(name, hunter=result["hunter"]):
            return sum(int(row[name]) for row in rows
                       if (row["hunter"], row["limit"]) == (hunter, result["limit"]))

        for name in ("captured", "decisions", "overruns", "searches", "expansions", "think_ns",
                     "interruptions", "interrupted_ns"):
            assert result[name] == total(name)
        assert result["mean_moves"] == total("moves") / 100
        assert result["moves_ratio"] == total("moves") / total("moves", "mtscopa")
        assert result["raw_think_ratio"] == total("think_ns") / total("think_ns", "mtscopa")
        assert result["think_ratio"] == (total("think_ns") - total("interrupted_ns")) / (
            total("think_ns", "mtscopa") - total("interrupted_ns", "mtscopa"))


def test_the_histograms_of_the_csv_merge_into_that_of_the_json(chase):
    [result] = chase.json("run", "a.map", "--hunters", "iara", "--limits", "3us",
                          "--csv", "runs.csv")["results"]
    merged = Counter()
    for bucket in " ".join(column(read_rows(chase), "move_ns_histogram")).split():
        least, count = map(int, bucket.split("*"))
        merged[least] += count
    assert merged == dict(result["move_ns_histogram"])
    assert sum(merged.values()) == result["decisions"]


@pytest.mark.parametrize("name, cell", [('a,"b"\n.map', 'a,"b"\n.map'), ("=1+1", "'=1+1")])
def test_a_files_name_stays_text_in_the_csv(chase, tmp_path, name, cell):
    (tmp_path / name).write_text(MAP)
    assert column(run(chase, "--instances", 1, map_name=name), "map") == [cell]


def test_a_database_file_gives_the_same_chases_and_sets_the_moves(chase):
    chase("build", "a.map", "-o", "a.cpd", "--moves", 8)
    assert untimed(run(chase, "--cpd", "a.cpd", hunters="mtscopa")) == untimed(
        run(chase, "--moves", 8, hunters="mtscopa"))


def test_a_database_of_another_graph_is_bad_input(chase, tmp_path):
    chase("build", "a.map", "-o", "a.cpd", "--moves", 8)
    (tmp_path / "b.map").write_text(MAP.replace("@@@@", "@.@@"))
    assert "8 moves, not 4" in chase("run", "a.map", "--cpd", "a.cpd", "--moves", 4, code=3).stderr
    assert "another map" in chase("run", "b.map", "--cpd", "a.cpd", code=3).stderr


def test_the_csv_path_is_checked_before_anything_is_read(chase):
    assert "no/runs.csv" in chase("run", "absent.map", "--csv", "no/runs.csv", code=4).stderr


def test_a_run_that_fails_keeps_the_old_csv(chase, tmp_path):
    (tmp_path / "runs.csv").write_text("old")
    chase("run", "absent.map", "--csv", "runs.csv", code=3)
    assert (tmp_path / "runs.csv").read_text() == "old"


@pytest.mark.parametrize("words, message", [
    ("--hunters mtscopa,irara", "did you mean 'iara'?"),
    ("--hunters iara:epsilon=3", "did you mean 'eps'?"),
    ("--hunters iara:eps=0.5", "from 1 to 100"),
    ("--hunters mtscopa,iara,mtscopa", "--hunters: it has 'mtscopa' twice"),
    ("--limits none,5exp,5exp", "--limits: it has '5exp' twice"),
    ("--hunters iara:eps=3,step=0.2", "'step=0.2' is no name; parameters are joined to a name by"),
    ("--prey scripted,range=3", "joined to a name by ':'"),
    ("--hunters dijkstra", "unknown hunter 'dijkstra' (choose from"),
    ("--hunters copa", "did you mean 'mtscopa'?"),
    ("--prey scriptd", "did you mean 'scripted'?"),
    ("--limits 3", "such as 3us"),
    ("--overrun forfit", "did you mean 'forfeit'?"),
    ("--from 0,0", "it needs --to"),
    ("--from 6,0 --to 0,0", "6,0 is a blocked cell"),
    ("--from 0,0 --to 0,6", "outside the map, which is 12 x 6"),
    ("--from 0,0 --to 1,0 --scen a.scen", "cannot be combined"),
    ("--scen a.scen --only 3", "on a blocked cell"),
    ("--scen a.scen --only 6", "the last is 5"),
    ("--instances 0", "from 1"),
    ("--csv a.map", "overwrite"),
])
def test_a_usage_error_says_its_cause(chase, words, message):
    result = chase("run", "a.map", *words.split(), code=2)
    assert message in result.stderr
    assert result.stdout == ""
