"""What each release promised still holds: its programs build and run against an installation, and
its names remain. `python3 test_released.py BUILD_FOLDER` prints the names, to freeze a release."""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

import pytest

from manual import ROOT, lay_checkout, run

RELEASES = sorted(folder for folder in (ROOT / "tests/released").iterdir() if folder.is_dir())
ONCE = pytest.mark.skipif(os.environ.get("CHASE_SANITIZED") == "1", reason="once is enough")
RESULTS = {"build": "rooms.map -o a.cpd", "info": "a.cpd", "verify": "a.cpd --rows 1",
           "query": "a.cpd --from 0,0 --to 1,1", "convert": "a.cpd -o b.cpd --form mapped",
           "run": "rooms.map --instances 9 --limits none --csv runs.csv",
           "simulate": f"{ROOT}/scenarios/scenes/circle.toml --set steps=2 --csv scene.csv",
           "sweep": "suite.toml -o swept", "report": "swept"}
SUITE = 'version = 1\nlimits = ["none"]\ninstances = 9\n[[map]]\nfile = "rooms.map"\n'


def fields(value, path=""):
    """The path of each leaf of some JSON."""
    if isinstance(value, dict):
        return {leaf for key in value for leaf in fields(value[key], f"{path}.{key}")}
    if isinstance(value, list):
        return {leaf for item in value for leaf in fields(item, path)} or {path}
    return {path}


def promised_names(built, folder):
    def chase(*words):
        return run(built / "chase", *words, cwd=folder, env={**os.environ, "CHASE_CACHE": "cache"})

    (folder / "rooms.map").write_bytes((ROOT / "maps/rooms.map").read_bytes())
    (folder / "suite.toml").write_text(SUITE)
    names = {}
    for command in re.findall(r"^  (\w+)  ", chase("--help"), re.MULTILINE):
        names[f"options of {command}"] = re.findall(r"^  (?:-\w \[ )?(--[\w-]+)",
                                                    chase(command, "--help"), re.MULTILINE)
    for command, words in RESULTS.items():
        names[f"fields of {command}"] = fields(json.loads(chase(command, *words.split(), "--json")))
    for file in "runs.csv", "scene.csv":
        names[f"columns of {file}"] = (folder / file).read_text().splitlines()[0].split(",")
    for kind, entries in json.loads(chase("list", "--json")).items():
        for entry in entries:
            parts = entry.get("parameters", []) + entry.get("metrics", [])
            names[f"{kind}: {entry['name']}"] = [part["name"] for part in parts]
    names["python"] = run(sys.executable, "-c", "import chase; print(*chase.__all__)",
                          env={**os.environ, "PYTHONPATH": built / "python"}).split()
    return {topic: " ".join(sorted(set(found))) for topic, found in names.items()}


@ONCE
@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_the_released_names_remain(chase, release, tmp_path):
    now = promised_names(Path(chase.path).parent, tmp_path)
    then = json.loads((release / "names.json").read_text())
    assert set(then) - set(now) == set()
    lost = {topic: set(then[topic].split()) - set(now[topic].split()) for topic in then}
    assert {topic: names for topic, names in lost.items() if names} == {}


@ONCE
@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_the_released_programs_build_and_run(chase, release, tmp_path, monkeypatch):
    built = Path(chase.path).parent
    monkeypatch.chdir(lay_checkout(tmp_path, built, release / "programs.md", monkeypatch))
    run("cmake", "--install", built, "--prefix", "prefix")
    run("cmake", "-B", "own", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix")
    run("cmake", "--build", "own")

    path = run("own/first").split()
    assert (path[0], path[-1]) == ("0,0", "40,25")
    run("own/bake", "level.cpd")
    direct, round_it = (line.split() for line in run("own/game", "level.cpd").splitlines())
    assert direct == ["open:", "2,0", "3,0", "4,0"]
    assert len(round_it) == 10 and "3,3" in round_it
    assert len(set(run("own/scene").split())) > 10
    run("own/research", "generate", "map", "rooms", "-o", "arena.map")
    for place, program in enumerate([["own/research"], [sys.executable, "research.py"]]):
        run(*program, "sweep", "suite.toml", "-o", f"out{place}", "--report")
        assert Path(f"out{place}/runs.csv").read_text().count("glance:period=20") == 10


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(promised_names(Path(sys.argv[1]).resolve(), Path(scratch)), indent=1))
