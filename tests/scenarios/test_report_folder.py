"""A folder holds one report, whole, beside whatever else its owner keeps there."""

import os
import resource
import shutil
import signal
import subprocess

import pytest

from report_samples import chase_row, scene_row, write_results

MANY = [chase_row(hunter, i, 10 + i, map=f"{i % 3}.map", prey=prey) for i in range(30)
        for hunter in ["mtscopa", "new", "gone_soon"] for prey in ["flee", "still"]]
FEW = [row | {"moves": 7} for row in MANY if row["hunter"] != "gone_soon"]
SCENES = [scene_row("v", seed, "two_doors", x=seed) for seed in range(3)]


def content(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*")
            if path.is_file()}


def reported(chase, rows, folder="out", **options):
    write_results(chase.folder, rows)
    chase("report", "runs.csv", "-o", folder, **options)
    return content(chase.folder / folder)


@pytest.mark.parametrize("listed", [True, False], ids=["with a list", "with none"])
@pytest.mark.parametrize("old, new", [(MANY, FEW), (MANY, SCENES), (SCENES, FEW)],
                         ids=["fewer hunters", "then scenes", "then chases"])
def test_a_new_report_removes_the_old_one_and_nothing_else(chase, old, new, listed):
    before = reported(chase, old)
    if not listed:
        (chase.folder / "out/report.sfv").unlink()
    figure = min(name for name in before if name.endswith(".svg"))
    mine = {"notes.txt": b"a", "figures/time-mine-vs-yours.svg": b"<svg ></svg>",
            "tables/scene-mine.csv": b"a,b\n", figure[:-4] + "-kept.svg": before[figure],
            "tables/summary-kept.tex": before["tables/summary.tex"]}
    for name, text in mine.items():
        (chase.folder / "out" / name).write_bytes(text)
    assert reported(chase, new) == reported(chase, new, "fresh") | mine


def test_a_stale_file_that_was_edited_is_kept(chase):
    name = min(name for name in reported(chase, MANY) if "gone_soon" in name)
    with open(chase.folder / "out" / name, "a") as file:
        file.write("<!-- mine -->")
    assert [name for name in reported(chase, FEW) if "gone_soon" in name] == [name]


def test_the_list_cannot_name_a_file_elsewhere(chase):
    reported(chase, FEW)
    (chase.folder / "empty").touch()
    with open(chase.folder / "out/report.sfv", "a") as file:
        file.write("../empty 00000000\n")
    reported(chase, FEW)
    assert (chase.folder / "empty").exists()


def test_a_disk_that_fills_half_way_leaves_the_old_report(chase):
    before = reported(chase, MANY)
    room = len(reported(chase, FEW, "fresh")["report.html"]) - 1
    assert before == reported(chase, FEW, code=4, preexec_fn=lambda: resource.setrlimit(
        resource.RLIMIT_FSIZE, (room, room)))


@pytest.mark.parametrize("moment", ["drafting", "switching"])
def test_a_kill_leaves_one_report_whole(chase, moment):
    out = chase.folder / "out"
    old = reported(chase, MANY, "old")
    new = reported(chase, FEW, "new")
    stale = out / min(old.keys() - new.keys())
    begun = {"drafting": lambda: any(out.glob("tables/.*")),
             "switching": lambda: not stale.exists()}[moment]
    shutil.copytree(chase.folder / "old", out)
    with subprocess.Popen([chase.path, "report", "runs.csv", "-o", "out"], cwd=chase.folder,
                          stdout=subprocess.PIPE, start_new_session=True) as process:
        while not begun() and process.poll() is None:
            pass
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
    left = {name: text for name, text in content(out).items() if ".chase-" not in name}
    assert left in (old, new)
    assert reported(chase, FEW) == new
