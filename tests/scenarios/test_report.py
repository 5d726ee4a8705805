"""The numbers of `chase report`, against SciPy and pandas, and its reading of users' files."""

import csv
import json
import random
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from report_samples import (chase_row, only, paired_rows, random_pairs, report, scene_row,
                            write_results)

STORED = Path(__file__).resolve().parents[1] / "stored" / "results-1"


def ratios(chase, pairs):
    return only(report(chase, paired_rows(pairs))["tables"]["ratios"])


@pytest.mark.parametrize("count, most, method", [
    (1, 10**6, "exact"), (7, 10**6, "exact"), (50, 10**6, "exact"), (51, 10**6, "approx"),
    (400, 6, "approx")])
def test_signed_rank_test_agrees_with_scipy(chase, count, most, method):
    pairs = random_pairs(count, most=most)
    expected = stats.wilcoxon(*np.array(pairs).T, method=method).pvalue
    assert ratios(chase, pairs)["moves_p_signed_rank"] == approx(expected, rel=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_signed_rank_test_is_exact_with_ties_and_zeros(chase, seed):
    pairs = random_pairs(11, seed, most=5) + [(3, 3)]
    differences = np.array([new - base for new, base in pairs if new != base])
    expected = stats.permutation_test(
        [stats.rankdata(abs(differences)) * np.sign(differences)], np.sum,
        permutation_type="samples", n_resamples=np.inf).pvalue
    assert ratios(chase, pairs)["moves_p_signed_rank"] == approx(expected)


def test_equal_hunters_have_ratio_1_and_p_1(chase):
    row = ratios(chase, [(moves, moves) for moves in range(1, 80)])
    assert [row[f"moves_{key}"] for key in ["ratio", "ratio_low", "ratio_high", "p"]] == [
        1, None, None, 1]


def test_zeros_are_counted_and_leave_only_the_geometric_mean(chase):
    row = ratios(chase, [(0, 0), (5, 0), (8, 1), (2, 1)])
    assert (row["pairs"], row["moves_zeros"], row["time_zeros"]) == (4, 2, 0)
    assert (row["moves_ratio"], row["moves_ratio_of_sums"]) == (approx(4), 7.5)
    assert (row["moves_p"], row["moves_p_signed_rank"]) == (0.5, 0.25)


def test_a_column_that_the_file_lacks_has_no_figure_rather_than_0(chase):
    row = chase_row("new", 0, rounds=7)
    del row["overruns"]
    tables = report(chase, [row])["tables"]
    only(tables["outcomes"], mean_rounds=7, mean_expansions=None)
    only(tables["summary"], overrun_percent=None)


def test_failures_are_counted_apart_and_have_no_part_in_the_figures_of_captures(chase):
    rows = paired_rows([(20, 10), (40, 20)]) + [
        chase_row("mtscopa", 2, 30), chase_row("new", 2, "", "", outcome="hunter_failed",
                                               failure="timed out,\nafter 3 s"),
        chase_row("mtscopa", 3, 999, outcome="round_cap"), chase_row("new", 3, 60)]
    result = report(chase, rows)
    tables = result["tables"]
    assert only(tables["outcomes"], hunter="new", captured=3, hunter_failed=1)["mean_moves"] == 40
    assert only(tables["outcomes"], hunter="mtscopa", round_cap=1)["mean_moves"] == 20
    assert only(tables["ratios"], pairs=2)["moves_ratio"] == approx(2)
    assert only(tables["failures"], hunter="new", line=7)["failure"] == "timed out,\nafter 3 s"
    assert result["failures"] == 1 and "1 run failed" in result["warnings"][0]


@pytest.mark.parametrize("column", [
    "prey", "connectivity", "overrun_mode", "hunter_count", "prey_count", "assign", "reassign",
    "assign_by", "events", "closed", "churn", "churn_rounds", "churn_cost", "sensor", "sight"])
def test_settings_are_neither_pooled_nor_paired(chase, column):
    rows = (paired_rows([(20, 10)], **{column: 4}) + paired_rows([(30, 10)], **{column: 8}) +
            [chase_row("new", 1, **{column: 4}), chase_row("mtscopa", 1, **{column: 8})])
    table = report(chase, rows)["tables"]["ratios"]
    assert {row["setting"]: (row["pairs"], row["moves_ratio_of_sums"]) for row in table} == {
        f"{column}=4": (1, 2), f"{column}=8": (1, 3)}


@pytest.mark.parametrize("column, value", [
    ("seed", 2**63 + 1), ("map", "b/a.map"), ("limit", "1ms"), ("scenario", "b.scen"),
    ("hunter_x", 3), ("passable", ".S"), ("max_rounds", 5)])
def test_a_pair_shares_its_whole_instance(chase, column, value):
    rows = [chase_row("mtscopa", 0, seed=2**63), chase_row("new", 0, seed=2**63) | {column: value}]
    result = report(chase, rows)
    assert only(result["tables"]["ratios"])["pairs"] == 0
    assert "no ratio in 1 row of the summary: no chase of new" in result["warnings"][0]
    assert column in result["warnings"][0]


def test_baseline_is_the_option_else_the_manifests_else_mtscopa(chase):
    rows = paired_rows([(20, 10)])
    assert report(chase, rows)["baseline"] == "mtscopa"
    assert only(report(chase, rows, baseline="new")["tables"]["ratios"])["moves_ratio"] == 0.5
    assert chase.json("report", ".", "--baseline", "mtscopa")["baseline"] == "mtscopa"
    assert "did you mean 'new'" in chase("report", ".", "--baseline", "nwe", code=2).stderr


def test_report_on_a_real_run_agrees_with_the_run_and_with_pandas(chase, maps):
    run = chase.json("run", maps / "rooms.map", "--instances", 12, "--limits", "300exp,3us",
                     "--csv", "race.csv")
    tables = chase.json("report", "race.csv", "-o", "out")["tables"]
    for expected in run["results"]:
        where = {"hunter": expected["hunter"], "limit": expected["limit"]}
        times = only(tables["move-times"], **where)
        for key in ["median_move_ns", "p99_move_ns", "max_move_ns"]:
            assert times[key] == expected[key]
        assert times["overrun_percent"] == approx(100 * expected["overrun_share"])
        assert only(tables["summary"], **where)["mean_moves"] == approx(expected["mean_moves"])
    rows = pd.read_csv(chase.folder / "race.csv").eval("net = think_ns - interrupted_ns")
    think = rows.query("limit == '3us'").pivot(index="instance", columns="hunter", values="net")
    written = pd.read_csv(chase.folder / "out/tables/ratios.csv").set_index("limit")
    assert written.time_ratio["3us"] == approx(stats.gmean(think.iara / think.mtscopa))


def test_domains_pool_their_maps_beside_the_published_values(chase):
    rows = [row for name, moves, late in [("a", 20, 2), ("b", 80, 8), ("c", 30, 30)]
            for row in paired_rows([(moves, 10)], map=f"{name}.map", limit="3ms", overruns=late)]
    tables = report(
        chase, rows,
        maps=[{"path": "a.map", "name": "A", "domain": "BG", "memory_bytes": 2_400_000,
               "published": {"megabytes": 38}},
              {"path": "b.map", "domain": "BG"}, {"path": "c.map", "domain": "DAO"}],
        published=[{"domain": "BG", "hunter": "new", "limit": "3000us", "overrun_percent": 73.3}],
    )["tables"]
    assert only(tables["ratios-by-domain"], domain="BG")["moves_ratio"] == approx(4)
    assert only(tables["ratios-by-map"], map="A")["moves_ratio"] == approx(2)
    only(tables["overruns"], hunter="new", source="measured", BG_percent=10, DAO_percent=100)
    only(tables["overruns"], source="published", BG_percent=73.3, DAO_percent=None)
    only(tables["databases"], map="A", memory_megabytes=2.4, published_megabytes=38, runs=None)


def test_scenes_pair_by_seed_against_the_manifests_first_variant(chase):
    draw = random.Random(3).gauss
    basic = np.array([draw(5, 2) for _ in range(40)])
    flank = basic + [draw(0.3, 1) for _ in basic]
    rows = ([scene_row("flank", seed, caught=flank[seed]) for seed in reversed(range(40))] +
            [scene_row("basic", seed, caught=basic[seed]) for seed in range(2, 40)] +
            [scene_row("basic", 0, caught=""),
             scene_row("basic", 1, caught=99, outcome="failed", failure="crashed")])
    variants = [{"name": "basic", "published": {"caught": 0.2}}, {"name": "flank"}]
    tables = report(chase, rows, scenes=[{"name": "terrain", "variants": variants}])["tables"]
    first, second = tables["scene-terrain"]
    assert (first["runs"], first["mean"], first["published"]) == (38, approx(basic[2:].mean()), 0.2)
    differences = (flank - basic)[2:]
    assert (second["pairs"], second["difference"]) == (38, approx(differences.mean()))
    assert second["p_signed_rank"] == approx(stats.wilcoxon(differences).pvalue)
    only(tables["summary"], variant="basic", runs=40, finished=39, failed=1)
    turned = chase.json("report", ".", "--baseline", "flank")["tables"]["scene-terrain"]
    assert turned[0]["difference"] == approx(-differences.mean())


def test_a_variant_with_other_settings_is_not_pooled(chase):
    rows = [scene_row("v", 1, settings=f"n={n}", x=n, remark="fine") for n in [1, 2]]
    result = report(chase, rows)
    assert {row["variant"]: row["mean"] for row in result["tables"]["scene-terrain"]} == {
        "v (n=1)": 1, "v (n=2)": 2}
    assert "remark is left out" in result["warnings"][0]


@pytest.mark.parametrize("every", [1, 2, 3])
@pytest.mark.parametrize("recase", [str.upper, str.capitalize])
def test_letter_case_changes_no_result(chase, recase, every):
    def recased(rows, *columns):
        return [row | {column: recase(row[column]) for column in columns if i % every == 0}
                for i, row in enumerate(rows)]

    rows = [chase_row(hunter, i, 9 + i * k, prey="scripted" if i > 8 else "flee",
                      assign="total", assign_by="search", outcome=["captured", "round_cap"][i == 4])
            for i in range(12) for k, hunter in enumerate(["iara:eps=3", "mtscopa"])]
    assert report(chase, recased(rows, "hunter", "prey", "limit", "outcome", "overrun_mode",
                                 "assign", "assign_by")) == report(chase, rows)
    rows = [scene_row(variant, seed, x=seed**2, outcome=["finished", "failed"][seed == 2])
            for seed in range(9) for variant in ["basic", "flank"]]
    scenes = [{"name": "terrain", "variants": [{"name": "basic"}, {"name": "flank"}]}]
    assert report(chase, recased(rows, "scene", "variant", "outcome"), scenes=scenes) == report(
        chase, rows)


def test_rivals_whose_names_differ_only_in_case_stay_apart(chase):
    rows = [chase_row("ASTAR", 0, 20), chase_row("astar", 0, 10)]
    only(report(chase, rows, "--baseline", "astar")["tables"]["ratios"], hunter="ASTAR",
         moves_ratio=approx(2))
    rows = [scene_row("A", 1, x=1), scene_row("a", 1, x=3)]
    only(report(chase, rows)["tables"]["scene-terrain"], variant="a", difference=2)


def test_a_scenes_summary_shows_the_metric_that_is_asked_for(chase):
    rows = [scene_row("v", 1, x=1, y=2)]
    only(report(chase, rows, "--metric", "y")["tables"]["summary"], metric="y", mean=2)
    assert "unknown metric 'z'" in chase("report", ".", "--metric", "z", code=2).stderr


RESAVES = {
    "pandas": lambda frame, path: frame.astype({"moves": float, "seed": float}).to_csv(path),
    "shuffled": lambda frame, path: frame.sample(frac=1, random_state=1).iloc[:, ::-1].assign(
        remark='a, "b"').to_csv(path, index=False, na_rep="NA"),
    "german": lambda frame, path: frame.astype({"moves": float}).to_csv(
        path, sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n"),
    "unicode text": lambda frame, path: frame.to_csv(path, sep="\t", encoding="utf-16", quoting=1),
    "joined": lambda frame, path: path.write_text(
        "My outcomes\n\n" + frame[:7].to_csv() + ",,\n" + frame[7:].to_csv()),
}


@pytest.mark.parametrize("way", RESAVES)
def test_a_resaved_file_of_many_blocks_gives_the_same_numbers(chase, way):
    rows = paired_rows(random_pairs(3000), map="'=é.map", sensor="")
    expected = report(chase, rows)["tables"]["ratios-by-map"]
    assert only(expected)["map"] == "=é"
    path = chase.folder / "runs.csv"
    RESAVES[way](pd.read_csv(path), path)
    assert chase.json("report", path)["tables"]["ratios-by-map"] == expected


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_any_text_that_pythons_csv_writes_is_read_back(chase, separator, quoting):
    draw = random.Random(1)
    names = {"".join(draw.choices('ab ,;|\t\n""', k=6)).strip() + "z" for _ in range(200)}
    rows = [scene_row(name, 1, x=1, settings=name[-2::-1]) for name in names]
    with open(chase.folder / "runs.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=separator, quoting=quoting)
        writer.writeheader()
        writer.writerows(rows)
    assert {row["variant"] for row in chase.json("report", ".")["tables"]["summary"]} == names


def test_typed_rows_may_have_blanks_round_fields_and_lone_quotes(chase):
    (chase.folder / "runs.csv").write_text(
        'scene, variant, seed, outcome, x\n'
        's , " a, b " , 1, finished, 1\ns, 5" wheels, 1, finished, 2\ns,"a "b" c",1,finished,3\n')
    summary = chase.json("report", ".")["tables"]["summary"]
    assert {row["variant"].strip(): row["mean"] for row in summary} == {
        "a, b": 1, '5" wheels': 2, 'a "b" c': 3}


@pytest.mark.parametrize("row, message", [
    (chase_row("new", 1, "ten"), "moves must be a whole number from 0 up, not 'ten'"),
    (chase_row("new", 1, -1), "moves must be a whole number from 0 up"),
    (chase_row("new", 1, ""), "this capture has no moves"),
    (chase_row("", 1), "this row has no hunter"),
    (chase_row("new", 0), "this row repeats the run of line 2"),
    (chase_row("new", 1, outcome="capturd"), "unknown outcome 'capturd'; did you mean 'captured'"),
    (chase_row("new", 1, limit="3"), "the limit '3' must be"),
    (chase_row("new", 1, move_ns_histogram="3*4 5"), "move_ns_histogram must hold LEAST*COUNT")])
def test_a_bad_row_is_refused_with_its_line(chase, row, message):
    write_results(chase.folder, [chase_row("new", 0), row])
    assert f"runs.csv:3: {message}" in chase("report", ".", code=3).stderr
    assert not (chase.folder / "report.html").exists()


@pytest.mark.parametrize("text, message", [
    ("", "no line names an 'outcome' column"),
    ("map,outcome\n", "runs.csv:1: the header has no column 'hunter'"),
    ("scene,seed,outcome\n", "there are no runs"),
    ("scene,seed,outcome,x,x\n", "two columns are named 'x'"),
    ("scene,seed,outcome,x\na,1,fini", "runs.csv:2: this row has 3 fields, but the header has 4"),
    ('scene,seed,outcome\n"a,1,finished\n', "runs.csv:2: a quote in this row is never closed"),
    ('scene,seed,outcome\n"a\n\nb",1,finished\n"c\nd",1\n', "runs.csv:5: this row has 2 fields"),
    ("scene,seed,outcome,x\na,1,finished,1\na,2,finished,l\n", "runs.csv:3: x must be a finite")])
def test_a_bad_file_is_refused_with_the_cause(chase, text, message):
    (chase.folder / "runs.csv").write_text(text)
    assert message in chase("report", ".", code=3).stderr


@pytest.mark.parametrize("fields, message", [
    ({"version": 2}, "version 2 is newer"),
    ({"format": "other"}, "format must be 'chase-manifest'"),
    ({"maps": [{"nodes": "many"}]}, "maps[0].nodes must be a number"),
    ({"figures": [{"kind": "series", "xlabel": "t"}]}, "did you mean 'x_label'"),
    ({"figures": [{"kind": "cost", "scene": "a", "y": "b"}]}, "figures[0].x is missing")])
def test_a_bad_manifest_is_refused_with_the_field(chase, fields, message):
    row = scene_row("v", 1) if "figures" in fields else chase_row("new", 0)
    write_results(chase.folder, [row], **fields)
    assert message in chase("report", ".", code=3).stderr


def test_a_manifest_that_is_not_json_is_refused_with_its_line(chase):
    write_results(chase.folder, [chase_row("new", 0)])
    (chase.folder / "manifest.json").write_text('{\n"format": oops}')
    assert "manifest.json:2: this is not JSON" in chase("report", ".", code=3).stderr


def test_unfinished_sweeps_and_unlike_machines_get_a_warning(chase):
    rows = [chase_row("new", 0)]
    alike = [{"cpu": "A", "clock": {"floor_ns": floor}} for floor in [12, 13]]
    assert report(chase, rows, machines=alike)["warnings"] == []
    first, second = report(chase, rows, complete=False, machines=[*alike, {"cpu": "B"}])["warnings"]
    assert "not finished" in first and "2 unlike machines" in second


def test_a_sweep_is_reported_with_its_manifest(chase, maps):
    (chase.folder / "suite.toml").write_text(
        f'version = 1\nhunters = ["iara", "mtscopa"]\nlimits = ["none"]\ninstances = 4\n'
        f'[[map]]\nfile = "{maps}/rooms.map"\ndomain = "Rooms"\npublished.megabytes = 185\n')
    chase("sweep", "suite.toml", "-o", "out", "--cache", "cache")
    tables = chase.json("report", "out")["tables"]
    only(tables["ratios-by-domain"], domain="Rooms", pairs=4)
    assert only(tables["databases"], published_megabytes=185)["memory_megabytes"] > 0
    only(tables["provenance"], item="Suite", value="suite.toml")


def test_stored_results_of_version_1_still_read(chase):
    shutil.copytree(STORED, chase.folder, dirs_exist_ok=True)
    assert "iara" in chase("report", "chases").stdout
    chases = chase.json("report", "chases")
    moves = pd.read_csv(STORED / "chases/runs.csv").groupby("hunter").moves.sum()
    assert only(chases["tables"]["ratios"])["moves_ratio_of_sums"] == moves.iara / moves.mtscopa
    assert only(chases["tables"]["provenance"], item="Seeds")["value"] == "1"
    assert chases["warnings"] == ["Skipped: orz100d."]
    scenes = chase.json("report", "scenes")
    only(scenes["tables"]["scene-predators"], metric="turns", variant="lr", mean=19, published=18.5)
    asked = json.loads((STORED / "scenes/manifest.json").read_text())["figures"]
    assert len(scenes["figures"]) == 1 + len(asked)
