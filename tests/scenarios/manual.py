"""Reads and runs the examples of a page of the manual. CONTRIBUTING.md explains the comments that
steer this."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^(?:<!-- (file|not run): ([^\n]+) -->\n)? *```(\w*)\n(.*?)^ *```$",
                   re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    mark: str
    note: str
    language: str
    text: str


def blocks(page):
    return [Block(*found) for found in BLOCK.findall(page.read_text())]


def script(page, language):
    return "".join(block.text for block in blocks(page)
                   if block.language == language and not block.mark)


def run(*words, **options):
    result = subprocess.run(words, capture_output=True, text=True, timeout=500, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def lay_checkout(folder, built, page, monkeypatch):
    """Makes a folder stand for a built checkout, in which the reader has saved the page's files."""
    (folder / "build").symlink_to(built)
    for shipped in "maps", "scenarios":
        (folder / shipped).symlink_to(ROOT / shipped)
    for block in blocks(page):
        if block.mark == "file":
            (folder / block.note).write_text(block.text)
    monkeypatch.setenv("PATH", str(built), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(built / "python"), prepend=os.pathsep)
    return folder
