"""The manual is true: its examples run, and what it names exists. The examples of each released
manual, which are frozen in tests/released, still run too."""

import os
import re
import sys
from pathlib import Path

import pytest

from manual import BLOCK, ROOT, blocks, lay_checkout, run, script

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("results/*.md")])
RELEASED = sorted(ROOT.glob("tests/released/*/*.md"))


def pages_with(language):
    """Examples that have not changed since a release run once."""
    def examples(page):
        return script(page, language), *(block for block in blocks(page) if block.mark == "file")

    distinct = {examples(page): page for page in RELEASED + PAGES if script(page, language)}
    return [pytest.param(page, id=str(page.relative_to(ROOT))) for page in distinct.values()]


@pytest.fixture
def checkout(chase, page, tmp_path, monkeypatch):
    return lay_checkout(tmp_path, Path(chase.path).parent, page, monkeypatch)


@pytest.mark.parametrize("page", pages_with("sh"))
def test_the_commands_run_as_written(page, checkout):
    run("bash", "-euxo", "pipefail", "-c", script(page, "sh"), cwd=checkout)


@pytest.mark.parametrize("page", pages_with("python"))
def test_the_python_runs_as_written(page, checkout):
    if "import chase" in script(page, "python") and not (checkout / "build/python/chase").is_dir():
        pytest.skip("the Python package is not built")
    run(sys.executable, "-c", script(page, "python"), cwd=checkout)


@pytest.mark.skipif(os.environ.get("CHASE_SANITIZED") == "1", reason="once is enough")
def test_the_whole_cpp_files_compile():
    files = [block.text for page in PAGES for block in blocks(page)
             if block.mark == "file" and block.language == "cpp"]
    assert files
    for text in files:
        run(os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", "-I", ROOT, "-xc++", "-",
            input=text)


def test_commands_that_are_not_run_use_options_that_exist(chase):
    costly = "".join(block.text for page in PAGES for block in blocks(page)
                     if block.mark == "not run")
    calls = re.findall(r"\bchase (\w+) (.*)", costly.replace("\\\n", ""))
    assert calls
    helps = {command: chase(command, "--help").stdout for command in dict(calls)}
    unknown = [(command, option) for command, words in calls
               for option in re.findall(r"--[\w-]+", words) if f"{option} " not in helps[command]]
    assert unknown == []


def test_the_generated_pages_are_current_on_any_machine(chase):
    elsewhere = {**os.environ, "HOME": "/elsewhere", "COLUMNS": "40", "LC_ALL": "C"}
    one_core = str(min(os.sched_getaffinity(0)))
    check = sys.executable, ROOT / "scripts/reference", "--check", chase.path
    run(*check)
    run("taskset", "-c", one_core, *check, env=elsewhere)


def test_a_changed_declaration_makes_the_generated_pages_stale(chase, tmp_path):
    changed = tmp_path / "changed"
    changed.write_text(f'#!/bin/sh\n"{chase.path}" "$@" | '
                       'sed "s/--top-up/--add-up/; s/first weight/last weight/"')
    changed.chmod(0o755)
    with pytest.raises(AssertionError, match="(?s)--add-up.*last weight.*Run scripts/reference"):
        run(sys.executable, ROOT / "scripts/reference", "--check", changed)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each target within the checkout, with its anchor."""
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    return [((page.parent / path).resolve() if path else page, anchor)
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)]


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [f"{page}: {target}#{anchor}" for page in PAGES for target, anchor in links(page)
              if not target.exists() or anchor and anchor not in anchors(target)]
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {target for target, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/**/*.md")) - linked == set()


def test_every_path_that_the_manual_names_exists():
    ours = re.compile(r"(?<![\w/.-])(?:agents|cpd|maps|mts|scenarios|scripts|tests)/[\w/.-]*\w")
    made_up = {"agents/walking/drift.cpp", "mts/hunters/greedy.cpp", "maps/SET"}
    named = {path for page in PAGES for path in ours.findall(page.read_text())}
    assert {path for path in named if not (ROOT / path).exists()} == made_up


def test_the_manual_describes_every_hunter_prey_and_behaviour(chase):
    names = re.findall(r"^  ([a-z]\S*)  ", chase("list").stdout, re.MULTILINE)
    assert {"mtscopa", "scripted", "pursue"} <= set(names)
    texts = [page.read_text() for page in ROOT.glob("docs/**/*.md")]
    manual = "".join(text for text in texts if not text.startswith("<!-- Generated"))
    assert [name for name in names if not re.search(rf'[`"\[]{name}[`"\]]', manual)] == []
