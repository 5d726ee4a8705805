"""A sweep's inputs are the files that its scenes read."""

import json

import pytest

WORLD = """version = 1
title = "notes"
steps = 2
world = { %s }
group = [{ name = "notes", behaviour = "stand", start = "anywhere" }]
"""
PREDATORS = """version = 1
kind = "predators"
title = "notes"
max_turns = 2
learn_positions = 5
method = "lr-rmm"
"""


@pytest.mark.parametrize("scene, read", [
    (WORLD % 'map = "small.map"', ["small.map"]),
    (WORLD % 'mesh = [{ file = "floor.obj" }]', ["floor.obj"]),
    (PREDATORS + 'map = "small.map"\nsave_table = "old.table"', ["small.map"]),
    (PREDATORS + 'table = "old.table"', ["old.table"]),
], ids=["map", "mesh", "saved table", "loaded table"])
def test_the_inputs_are_the_files_that_a_scene_reads(chase, tmp_path, scene, read):
    (tmp_path / "notes").write_text("named by the title, but never read")
    (tmp_path / "small.map").write_text("type octile\nheight 9\nwidth 9\nmap\n" + ".........\n" * 9)
    (tmp_path / "floor.obj").write_text("v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n")
    (tmp_path / "learn.toml").write_text(PREDATORS + 'save_table = "old.table"')
    chase("simulate", "learn.toml")
    (tmp_path / "scene.toml").write_text(scene)
    (tmp_path / "suite.toml").write_text('version = 1\nruns = 1\nscene = [{ file = "scene.toml" }]')
    chase("sweep", "suite.toml", "-o", "out")
    manifest = json.loads((tmp_path / "out/manifest.json").read_text())
    assert [each["path"] for each in manifest["inputs"]] == ["scene.toml", *read]
