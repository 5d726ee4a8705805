"""chase-core, which quickstart builds first."""

import os
import subprocess
from pathlib import Path

from test_installed import ROOT, run

BUILD = Path(os.environ.get("CHASE_BUILD", ROOT / "build"))


def test_it_builds_and_chases_as_the_whole_program_does(tmp_path):
    def results(name):
        level, paths, trace = ROOT / "maps/rooms.map", tmp_path / f"{name}.cpd", tmp_path / name
        run(BUILD / name, "build", level, "-o", paths)
        table = run(BUILD / name, "run", level, "--cpd", paths, "--hunters", "mtscopa,iara",
                    "--limits", "50exp", "--instances", 5, "--trace", trace)
        assert "5/5" in table and trace.exists()
        return paths.read_bytes(), table.split("\n\n")[1]  # the table of rounds

    assert results("chase-core") == results("chase")


def test_it_sends_other_commands_to_the_whole_program():
    assert "use chase" in run(BUILD / "chase-core", "list", succeeds=False)


def test_it_waits_for_no_scenes_reports_or_pictures():
    def parts_in(name):
        symbols = subprocess.check_output(["nm", "--demangle", BUILD / name], text=True)
        return [part for part in ("chase::agents::", "chase::report::", "png_", "curl_")
                if part in symbols]

    assert len(parts_in("chase")) == 4 and parts_in("chase-core") == []
