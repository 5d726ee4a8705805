"""Every reader gives one result for a file however it was saved, wherever it lies, and under any
locale; or else a message that names the cause."""

import csv
import gzip
import io
import json
import os
import shutil
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import pytest

STORED = Path(__file__).resolve().parents[1] / "stored"
MAP = "type octile\nheight 3\nwidth 5\nmap\n..G..\n.T@S.\n.....\n"
SCENE = """version = 1
title = "Tini Işık"
step = 0.25
steps = 6
[world]
size = [10.5, 10]
[roadmap]
nodes = 10
[[group]]
behaviour = "walk"
speed = 1.5
start = [1.5, 1]
goal = [9, 1]
"""
BESIDE = {
    "a.map": MAP,
    "walk.toml": SCENE,
    "scan.pgm": "P2 4 2 255\n254 254 205 0\n254 254 254 254\n",
    "house.toml": (STORED / "scene-1/house.toml").read_text() + "[roadmap]\nnodes = 10\n",
    "predators.toml": 'version = 1\nkind = "predators"\nmethod = "lr-rmm"\nmax_turns = 1\n',
}


def untimed(fields):
    return {key: value for key, value in fields.items()
            if not key.endswith(("_ns", "second", "seconds", "_histogram", "interruptions"))}


def rows_of(path):
    with open(path, newline="", errors="replace") as file:
        return [untimed(row) | dict.fromkeys(["map", "scenario", "events", "prey", "scene"])
                for row in csv.DictReader(file)]


def race(chase, file, *words):
    chase.json("run", file.parent / "a.map", "--hunters", "astar", "--limits", "none", "--moves", 8,
               "--csv", "out.csv", *words)
    return rows_of(chase.folder / "out.csv")


def built(chase, file, pair):
    chase.json("build", file, "-o", "out.cpd")
    return chase.json("query", "out.cpd", "--from", pair[0], "--to", pair[1])


def with_coordinates(chase, file):
    (chase.folder / "a.gr").write_text("p sp 2 1\na 1 2 5\n")
    chase("build", "a.gr", "--co", file, "-o", "out.cpd")
    return chase.json("query", "out.cpd", "--from", 1, "--to", 2)


def distances(chase, file):
    chase("build", file.parent / "a.map", "--moves", 8, "-o", "out.cpd")
    return chase("query", "out.cpd", "--pairs", file).stdout


def metrics(chase, scene, *sets):
    words = [word for assignment in sets for word in ("--set", assignment)]
    return untimed(chase.json("simulate", scene, "--threads", 1, *words)["metrics"])


def swept(chase, file):
    chase.json("sweep", file, "-o", "out", "--workers", 1, "--restart")
    json.loads((chase.folder / "out/manifest.json").read_text())
    return rows_of(chase.folder / "out/runs.csv")


def imported(chase, file):
    return (chase.json("import", file, "-o", "out.map"), (chase.folder / "out.map").read_text())


def saved_table(chase, file):
    metrics(chase, file.parent / "predators.toml", f"table={file}", "save_table=out.table")
    return (chase.folder / "out.table").read_text()


def replayed(chase, file):
    chase("replay", file, "-o", "out.svg")
    return (chase.folder / "out.svg").read_text()


def reported(chase, file):
    return chase.json("report", file, "-o", "out")["tables"]["summary"]


def provenance(chase, file):
    shutil.copy(STORED / "results-1/chases/runs.csv", file.parent)
    return chase.json("report", file.parent, "-o", "out")["tables"]


@dataclass
class Reader:
    file: str
    text: str
    result: Callable
    fact: Callable  # holds of the right result, so that no two empty ones pass as equal
    upper_case: str | None = None  # the message, if case counts in this format
    tabs: tuple[str, str] = (" ", "\t")


ONE_CHASE = ["--from", "0,0", "--to", "4,0"]
READERS = {
    "map": Reader("b.map", MAP, lambda chase, file: built(chase, file, ["0,1", "3,1"]),
                  lambda result: result["distance"] == 5),
    "scenario": Reader("a.scen", "version 1\n0 a.map 5 3 0 0 4 2 5.41421356\n",
                       lambda chase, file: race(chase, file, "--scen", file),
                       lambda rows: rows[0]["start_distance"] == "5.414214"),
    "pairs": Reader("pairs.txt", "0 0 4 2\n0 0 1 1\n", distances,
                    lambda text: text == "5.414214\nunreachable\n"),
    "graph": Reader("a.gr", "c ring\np sp 3 3\na 1 2 1500\na 2 3 1\na 3 1 1\n",
                    lambda chase, file: built(chase, file, [1, 3]),
                    lambda result: result["distance"] == 1501),
    "coordinates": Reader("a.co", "p aux sp co 2\nv 1 -7000 2\nv 2 3 4\n", with_coordinates,
                          lambda result: result["coordinates"] == [[-7000, 2], [3, 4]]),
    "events": Reader("door.txt", "version 1\n0 close 0,1\n0 cost 2,0 7\n",
                     lambda chase, file: race(chase, file, *ONE_CHASE, "--prey", "still",
                                              "--events", file),
                     lambda rows: rows[0]["path_cost"] == "10.000000"),
    "route": Reader("route.txt", "version 1\nsouth s\n",
                    lambda chase, file: race(chase, file, *ONE_CHASE, "--prey",
                                             f"recorded:file={file}"),
                    lambda rows: int(rows[0]["moves"]) > 4),
    "scene": Reader("scene.toml", SCENE, metrics, lambda result: result["time"] == 1.5,
                    "write 'version', not 'VERSION'", (" = ", "\t=\t")),
    "chase suite": Reader("suite.toml", 'version = 1\nhunters = "iara:eps=1.5"\nlimits = "none"\n'
                          'instances = 2\n[[map]]\nfile = "a.map"\n', swept,
                          lambda rows: len(rows) == 2, "write 'version'"),
    "scene suite": Reader("suite.toml", 'version = 1\nruns = 1\n[[scene]]\nfile = "walk.toml"\n'
                          'set.step = 0.5\n', swept, lambda rows: rows[0]["time"] == "3",
                          "write 'version'"),
    "mesh": Reader("b.obj", (STORED / "scene-1/house.obj").read_text(),
                   lambda chase, file: metrics(chase, file.parent / "house.toml", "steps=3",
                                               f"world.mesh.0.file={file}"),
                   lambda result: result["steps"] == 3),
    "ros grid": Reader("scan.yaml", "image: scan.pgm\nresolution: 0.05\norigin: [-1.5, 2, 0]\n"
                       "mode: trinary\noccupied_thresh: 0.65\nfree_thresh: 0.196\n", imported,
                       lambda result: result[1].endswith("..@@\n....\n"), "needs 'image'"),
    "strategies": Reader("b.table", (STORED / "strategies-1/small.strategies").read_text(),
                         saved_table, lambda text: "far-s : . n. w" in text),
    "trace": Reader("a.trace", gzip.decompress((STORED / "trace-1/chase.trace").read_bytes())
                    .decode(), replayed, lambda text: "<animate" in text, "a.trace:1:",
                    (',"', ',\t"')),
    "runs": Reader("b.csv", (STORED / "results-1/chases/runs.csv").read_text(), reported,
                   lambda rows: {row["hunter"] for row in rows} == {"mtscopa", "iara"},
                   None, (",", "\t")),
    "manifest": Reader("manifest.json", (STORED / "results-1/chases/manifest.json").read_text(),
                       provenance, lambda tables: tables["skipped"][0]["name"] == "orz100d",
                       "this is not JSON", (": ", ":\t")),
}

FORMS = {
    "CRLF and a byte-order mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR, but none at the end": lambda text: text.rstrip("\n").replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \t\n\n")).encode(),
}
PLAIN_RESULTS = {}


def result_of(chase, name, content=None, folder="plain"):
    reader, place = READERS[name], chase.folder / folder
    place.mkdir(exist_ok=True)
    for file, text in BESIDE.items():
        (place / file).write_text(text)
    (place / reader.file).write_bytes(reader.text.encode() if content is None else content)
    return reader.result(chase, place / reader.file)


def plain_result(chase, name):
    if name not in PLAIN_RESULTS:
        PLAIN_RESULTS[name] = result_of(chase, name)
    assert READERS[name].fact(PLAIN_RESULTS[name]), PLAIN_RESULTS[name]
    return PLAIN_RESULTS[name]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", READERS)
def test_every_way_of_saving_gives_the_same_result(chase, name, form):
    assert result_of(chase, name, FORMS[form](READERS[name].text)) == plain_result(chase, name)


@pytest.mark.parametrize("name", READERS)
def test_tabs_give_the_same_result(chase, name):
    content = READERS[name].text.replace(*READERS[name].tabs).encode()
    assert result_of(chase, name, content) == plain_result(chase, name)


@pytest.mark.parametrize("name", READERS)
def test_upper_case_gives_the_same_result_or_its_cause(chase, name):
    reader = READERS[name]
    if reader.upper_case is None:
        assert result_of(chase, name, reader.text.upper().encode()) == plain_result(chase, name)
    else:
        with pytest.raises(AssertionError, match=reader.upper_case):
            result_of(chase, name, reader.text.upper().encode())


@pytest.mark.parametrize("folder", ["Mes cartes = été 地図", os.fsdecode(b"caf\xe9 in Latin-1")],
                         ids=["UTF-8", "not UTF-8"])
@pytest.mark.parametrize("name", READERS)
def test_any_path_gives_the_same_result_in_the_c_locale(chase, monkeypatch, name, folder):
    expected = plain_result(chase, name)
    monkeypatch.setenv("LC_ALL", "C")
    assert result_of(chase, name, folder=folder) == expected


@pytest.fixture(scope="module")
def turkish(tmp_path_factory):
    """It has a decimal comma, points between thousands, and an 'I' that is no capital 'i'."""
    folder = tmp_path_factory.mktemp("locales")
    if not Path("/usr/share/i18n/locales/tr_TR").exists():
        pytest.skip("the package 'locales' is absent")
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", folder / "tr_TR"], check=True)
    return folder


@pytest.mark.parametrize("program", ["chase", "chase_locale_host"])
@pytest.mark.parametrize("name", READERS)
def test_a_turkish_locale_gives_the_same_result(chase, monkeypatch, turkish, name, program):
    expected, reader = plain_result(chase, name), READERS[name]
    monkeypatch.setenv("LOCPATH", str(turkish))
    monkeypatch.setenv("LC_ALL", "tr_TR")
    chase.path = Path(chase.path).with_name(program)
    text = reader.text.upper() if reader.upper_case is None else reader.text
    assert result_of(chase, name, text.encode()) == expected


def as_saved_by_a_spreadsheet(text, separator, quoting):
    saved = io.StringIO()
    rows = [[cell.replace(".000000", ",0") if separator == ";" else cell for cell in row] + [""]
            for row in csv.reader(text.splitlines())]
    csv.writer(saved, delimiter=separator, quoting=quoting).writerows(rows + [[""] * len(rows[0])])
    return saved.getvalue().encode("utf-8-sig")


@pytest.mark.parametrize("separator, quoting", [(";", csv.QUOTE_MINIMAL), (",", csv.QUOTE_ALL)])
@pytest.mark.parametrize("name", ["runs", "pairs"])
def test_a_spreadsheets_copy_gives_the_same_result(chase, name, separator, quoting):
    text = READERS[name].text
    if name == "pairs":
        text = "sx,sy,gx,gy\n" + text.replace(" ", ",").replace("4", "4.0e+00")
    content = as_saved_by_a_spreadsheet(text, separator, quoting).replace(b',""', b",")
    assert result_of(chase, name, content.replace(b'\n""', b"\n")) == plain_result(chase, name)


@pytest.mark.parametrize("name, old, new, cause", [
    ("pairs", "0 0 4 2", "sx gx why gy", ":1: this header has no column 'SY'"),
    ("pairs", "0 0 4 2", "0,,0,4,2", ":1: expected 'SX SY GX GY'"),
    ("pairs", "4", "4.000", ":1: x '4.000' may mean thousands"),
    ("pairs", "4", "4.5", ":1: x must be a whole number"),
    ("scenario", "5.4", "5,4", ":2: the cost must be a number"),
    ("mesh", "v 20 0 0", "v\N{NO-BREAK SPACE}20 0 0", ":3: expected a statement"),
    ("scene", "behaviour", "Behaviour", "write 'behaviour', not 'Behaviour'")])
def test_what_is_ambiguous_gets_its_cause(chase, name, old, new, cause):
    with pytest.raises(AssertionError, match=cause):
        result_of(chase, name, READERS[name].text.replace(old, new).encode())


def test_a_meshs_line_may_be_continued(chase):
    content = READERS["mesh"].text.replace("f 9 8 7 ", "f 9 8 7\\\n").encode()
    assert result_of(chase, "mesh", content) == plain_result(chase, "mesh")


def test_an_archives_accented_names_survive_the_c_locale(chase, monkeypatch, tmp_path):
    (tmp_path / "room").mkdir()
    for part, name in [("map", "forêt.MAP"), ("scen", "forêt.map.scen")]:
        with zipfile.ZipFile(tmp_path / f"room/room-{part}.zip", "w") as archive:
            archive.writestr(name, MAP)
    monkeypatch.setenv("LC_ALL", "C")
    chase("fetch", "rooms", "--base-url", tmp_path.as_uri())
    assert sorted(os.listdir(tmp_path / "cache/maps/rooms")) == ["forêt.MAP", "forêt.map.scen"]
