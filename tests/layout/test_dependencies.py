"""The rules of the tree, read off its sources. Each rule is also shown a tree that breaks it."""

import graphlib
import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
MAY_USE = {"cpd": set(), "mts": {"cpd"}, "agents": {"cpd"}, "scenarios": {"cpd", "mts", "agents"}}
CLI = Path("scenarios/cli")
PRINT_OR_EXIT = re.compile(
    r"\b(std::(cout|cerr|clog)|stdout|stderr|fmt::print)\b"
    r"|(?<![\w.>])(printf|puts|perror|exit|_exit|_Exit|quick_exit|abort|terminate)\(")


@pytest.fixture(scope="module")
def tree():
    sources = {path.relative_to(ROOT): re.sub("//.*", "", path.read_text())
               for part in MAY_USE for path in (ROOT / part).rglob("*")
               if path.suffix in (".h", ".cpp")}
    assert {path.parts[0] for path in sources} == set(MAY_USE)
    return sources


def includes(tree):
    """Each file with each file of the project that it includes, in whatever spelling."""
    for path, text in tree.items():
        for name in re.findall(r'#\s*include\s*["<]([^">]+)', text):
            target = Path(os.path.normpath(path.parent / name if name[0] == "." else name))
            if target.parts[0] in (*MAY_USE, "tests"):
                yield path, target


def wrong_way(tree):
    return [f"{path} includes {target}" for path, target in includes(tree)
            if target.parts[0] not in MAY_USE[path.parts[0]] | {path.parts[0]}]


def folder_cycle(tree):
    """The files at the top of a part are its face: they join its folders, and are left out."""
    order = graphlib.TopologicalSorter()
    for path, target in includes(tree):
        if min(len(path.parts), len(target.parts)) > 2 and path.parts[:2] != target.parts[:2]:
            order.add("/".join(path.parts[:2]), "/".join(target.parts[:2]))
    try:
        order.prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


def reaching_into_the_command_line(tree):
    return [f"{path} includes {target}" for path, target in includes(tree)
            if target.is_relative_to(CLI) and not path.is_relative_to(CLI)]


def is_library(path):
    """All but the programs, and the ends of forked processes."""
    return not any(map(path.is_relative_to, (CLI, "scenarios/examples", "scenarios/gppc",
                                             "scenarios/report/folder.cpp",
                                             "scenarios/sweep/child_process.cpp")))


def printing_or_exiting(tree):
    return [f"{path} uses {found[0]}" for path, text in tree.items()
            if is_library(path) for found in PRINT_OR_EXIT.finditer(text)]


def relying_on_an_old_fmt(tree):
    """In fmt 12.2, core.h has no format(), and since fmt 11 only ranges.h has join()."""
    return [path for path, text in tree.items()
            if "<fmt/core.h>" in text or ("fmt::join" in text and "<fmt/ranges.h>" not in text)]


@pytest.mark.parametrize("rule", [wrong_way, folder_cycle, reaching_into_the_command_line,
                                  printing_or_exiting, relying_on_an_old_fmt])
def test_the_tree_keeps_the_rule(tree, rule):
    assert rule(tree) == []


@pytest.mark.parametrize("rule, path, text", [
    (wrong_way, "mts/new.cpp", '#include "agents/world/vec.h"'),
    (wrong_way, "agents/world/new.h", '#include "../../mts/chase.h"'),
    (wrong_way, "cpd/grid/new.h", "#include <scenarios/program.h>"),
    (wrong_way, "scenarios/cli/new.cpp", '#include "tests/support/samples.h"'),
    (folder_cycle, "cpd/support/new.h", '#include "cpd/build/build.h"'),
    (reaching_into_the_command_line, "scenarios/python/new.cpp",
     '#include "scenarios/cli/output.h"'),
    (printing_or_exiting, "scenarios/sweep/new.cpp", "std::cout << 1;"),
    (printing_or_exiting, "mts/new.cpp", "std::cerr << 1;"),
    (printing_or_exiting, "agents/new.cpp", "std::exit(1);"),
    (relying_on_an_old_fmt, "scenarios/report/new.cpp", "#include <fmt/core.h>"),
    (relying_on_an_old_fmt, "scenarios/report/new.cpp", 'fmt::join(names, ",")'),
])
def test_a_breach_is_seen(tree, rule, path, text):
    assert rule({**tree, Path(path): text})
