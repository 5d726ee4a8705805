"""scripts/install-packages, with stand-ins for dpkg and apt that play other systems."""

import os
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/install-packages"

# A package is installed if it matches $INSTALLED. Once the lists are updated, apt offers those that
# match $OFFERED, and knows the others as it knows a virtual package.
TOOLS = {
    "dpkg-query": '[[ $3 =~ ^($INSTALLED)$ ]] && echo installed',
    "apt-cache": '[[ -e log ]] || exit 0\n'
                 '[[ $2 =~ ^($OFFERED)$ ]] && echo "Candidate: 1:2" || echo "Candidate: (none)"',
    "apt-get": 'echo "$@" >>log',
    "sudo": '"$@"',
}


@pytest.fixture
def install(tmp_path):
    for name, text in TOOLS.items():
        (tmp_path / name).write_text(f"#!/bin/bash\n{text}\n")
        (tmp_path / name).chmod(0o755)

    def asked_of_apt(*groups, **variables):
        environment = {"PATH": f"{tmp_path}:{os.defpath}", "INSTALLED": "", **variables}
        subprocess.run([SCRIPT, *groups], cwd=tmp_path, env=environment, check=True)
        log = tmp_path / "log"
        return set(log.read_text().split()) if log.exists() else set()

    return asked_of_apt


def test_clang_22_is_taken_where_apt_has_it_though_another_is_installed(install):
    asked = install("test", "sanitize", "lint", OFFERED=".*", INSTALLED="clang|clang-tidy")
    assert {"clang-22", "clang-tidy-22", "libclang-rt-22-dev", "chromium"} <= asked
    assert not {"libclang-rt-dev", "llvm"} & asked


def test_ubuntu_gets_its_own_clang_and_no_snap(install):
    asked = install("test", "sanitize", "lint", OFFERED="")
    assert {"clang", "clang-tidy", "libclang-rt-dev", "llvm", "python3-selenium"} <= asked
    assert not [name for name in asked if "22" in name or "chromium" in name]


def test_apt_is_left_alone_when_only_what_it_lacks_is_missing(install):
    assert install("build", "test", INSTALLED="[^c].*|cmake") == set()


def test_the_light_group_is_the_build_less_the_scenes_libraries(install):
    light = install("light")
    assert install("build") - light == {"libeigen3-dev", "libgeos-dev", "libnanoflann-dev"}


def test_apt_is_left_alone_by_condas_compiler_but_not_by_any_environment(install):
    assert install("build", "test", CONDA_PREFIX="/e", CXX="x86_64-conda-linux-gnu-c++") == set()
    assert "libhwy-dev" in install("build", CONDA_PREFIX="/e")
