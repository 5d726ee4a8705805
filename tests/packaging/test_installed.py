"""Chase as other projects see it. CTest sets CHASE_BUILD, CMAKE, CXX and CXXFLAGS."""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "scenarios/examples"
CMAKE = os.environ.get("CMAKE", "cmake")

# Stands for a machine with no development files but zstd's.
ONLY_ZSTD = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
             for name in "ZLIB hwy tomlplusplus Boost fmt Eigen3".split()]


def run(*words, succeeds=True, **options):
    result = subprocess.run(list(map(str, words)), text=True, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, **options)
    assert (result.returncode == 0) == succeeds, result.stdout
    return result.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has since been moved."""
    folder = tmp_path_factory.mktemp("install")
    run(CMAKE, "--install", os.environ.get("CHASE_BUILD", ROOT / "build"), "--prefix", folder / "a")
    return (folder / "a").rename(folder / "moved here")


def build(source, prefix, folder, *options):
    run(CMAKE, "-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}", *options)
    run(CMAKE, "--build", folder)


def configure(folder, lines, *options, succeeds=True):
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.25)\nproject(User CXX)\n{lines}\n")
    return run(CMAKE, "-S", folder, "-B", folder / "build", *options, succeeds=succeeds)


def test_the_game_routes_round_a_door_and_needs_only_zstd(prefix, tmp_path):
    build(EXAMPLES / "game", prefix, tmp_path)
    run(tmp_path / "bake", tmp_path / "level.cpd")
    assert run(tmp_path / "game", tmp_path / "level.cpd").splitlines() == [
        "open: 2,0 3,0 4,0", "closed: 2,0 2,1 2,2 2,3 3,3 4,3 4,2 4,1 4,0"]
    assert run(tmp_path / "battle").splitlines() == [
        "digging from 39,5", "500 units reached a mine", "a cart of 2 x 2 is too wide",
        "in a wider tunnel it follows"]
    needed = set(re.findall(r"NEEDED.*\[lib([^.]+)", run("readelf", "-d", tmp_path / "game")))
    runtimes = {"c", "m", "gcc_s", "stdc++", "asan", "ubsan", "resolv"}  # with the sanitizers'
    runtimes |= {"pthread", "rt"}  # parts of the C library before glibc 2.34
    assert needed - runtimes == {"zstd"}


def test_a_researchers_hunter_goes_through_sweep_and_report(prefix, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    build(EXAMPLES / "research", prefix, tmp_path, *ONLY_ZSTD,
          "-DCMAKE_DISABLE_FIND_PACKAGE_zstd=ON")
    shutil.copy(EXAMPLES / "research/suite.toml", tmp_path)
    assert "glance" not in run(prefix / "bin/chase", "list")
    for words in "generate map rooms -o arena.map", "sweep suite.toml -o out", "report out":
        run("./research", *words.split(), cwd=tmp_path)
    rows = list(csv.DictReader((tmp_path / "out/runs.csv").read_text().splitlines()))
    assert [row["captured"] for row in rows if row["hunter"] == "glance:period=20"] == ["1"] * 10
    assert "glance:period=20" in (tmp_path / "out/report.html").read_text()
    *counts, ratio = run("./experiment", "arena.map", "suite.toml", "own",
                         cwd=tmp_path).splitlines()
    assert counts == ["mtscopa caught 20", "astar caught 20", "swept 20 chases"]
    assert re.match(r"jps takes [\d.]+ times the rounds of mtscopa", ratio)
    assert (tmp_path / "own/report.html").exists()

    hunters = "astar", "hasty:patience=0", "hasty:patience=1000000"
    run("./research", "run", "arena.map", "--hunters", ",".join(hunters), "--prey", "still",
        "--limits", "none", "--instances", 10, "--closed", 0.02, "--csv", "own.csv", cwd=tmp_path)
    rows = list(csv.DictReader((tmp_path / "own.csv").read_text().splitlines()))
    shortest, by_astar, greedy = ([(row["captured"], int(row["rounds"])) for row in rows
                                   if row["hunter"] == hunter] for hunter in hunters)
    assert by_astar == shortest != greedy
    assert all(own[0] == best[0] and own[1] >= best[1] for own, best in zip(greedy, shortest))


def test_a_scene_from_code_and_a_behaviour_from_outside_run(prefix, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    build(EXAMPLES / "scenes", prefix, tmp_path)
    steps = run(tmp_path / "circle").splitlines()
    starts, ends = ([complex(*map(float, pair)) for pair in re.findall(r" (\S+) (\S+)", step)]
                    for step in (steps[0], steps[-1]))
    assert [round(abs(start)) for start in starts] == [200] * 250
    assert max(abs(start + end) for start, end in zip(starts, ends)) < 1.51

    assert "deliver" not in run(prefix / "bin/chase", "list")
    run(tmp_path / "couriers", "sweep", EXAMPLES / "scenes/suite.toml", "-o", tmp_path / "out")
    rows = csv.DictReader((tmp_path / "out/runs.csv").read_text().splitlines())
    assert sorted(float(row["delivered"]) for row in rows) == [8, 8, 24, 24]


def test_the_installed_headers_are_those_that_are_promised(prefix):
    include = prefix / "include/chase"
    installed = sorted(str(header.relative_to(include)) for header in include.rglob("*.h"))
    assert installed == (ROOT / "tests/packaging/public-headers.txt").read_text().split()


@pytest.mark.parametrize("shell, file", [("bash", "bash-completion/completions/chase"),
                                         ("fish", "fish/vendor_completions.d/chase.fish"),
                                         ("zsh", "zsh/vendor-completions/_chase")])
def test_the_installed_completion_is_the_programs(prefix, shell, file):
    assert (prefix / "share" / file).read_text() == run(prefix / "bin/chase", "completion", shell)


def leads_its_source(header):
    """If so, the build has compiled it alone already."""
    source = ROOT / header.with_suffix(".cpp")
    return source.exists() and source.read_text().startswith(f'#include "{header}"')


def test_each_installed_header_compiles_alone(prefix):
    include = prefix / "include/chase"
    headers = sorted(include.rglob("*.h"))
    compiler = os.environ.get("CXX", "c++"), "-std=c++20", "-w", "-I", include, "-xc++"
    run(*compiler, "-MM", *headers)  # all that they include is installed
    run(*compiler, "-fsyntax-only",
        *(header for header in headers if not leads_its_source(header.relative_to(include))))


def test_a_component_is_found_exactly_when_its_dependencies_are(prefix, tmp_path):
    options = f"-DCMAKE_PREFIX_PATH={prefix}", *ONLY_ZSTD
    report = """
        foreach(name query build mts agents)
          if(TARGET chase::${name})
            message("has ${name}")
          endif()
        endforeach()"""

    def found(request, *options):
        output = configure(tmp_path, f"find_package(Chase REQUIRED {request}){report}", *options)
        return re.findall(r"has (\w+)", output)

    assert found("", options[0]) == ["query", "build"]
    assert found("COMPONENTS mts") == ["query", "build", "mts"]
    assert found("COMPONENTS agents") == ["query", "build", "agents"]
    assert found("", *options) == ["query"]
    for name, cause in ("build", "hwy"), ("absent", "built with it"):
        output = configure(tmp_path, f"find_package(Chase REQUIRED {name})", succeeds=False)
        assert cause in " ".join(output.split())


def test_an_including_project_needs_only_zstd_and_gets_no_flags(tmp_path):
    (tmp_path / "user.cpp").write_text("static_assert(__cplusplus >= 202002L);")
    configure(tmp_path, f"""
        add_subdirectory("{ROOT}" chase)
        add_library(user user.cpp)
        target_link_libraries(user PRIVATE chase::query)""",
              "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_CXX_FLAGS=", *ONLY_ZSTD)
    commands = json.loads((tmp_path / "build/compile_commands.json").read_text())
    (own,) = [entry["command"] for entry in commands if entry["file"].endswith("user.cpp")]
    flags = {word[:2] for word in own.split() if word[0] == "-" and not word.startswith("-std=")}
    assert flags == {"-I", "-o", "-c"}
    subprocess.run([*shlex.split(own), "-fsyntax-only"], cwd=tmp_path / "build", check=True)
    others = [entry["command"] for entry in commands if entry["command"] != own]
    assert others and all("chase_query.dir" in command for command in others)
