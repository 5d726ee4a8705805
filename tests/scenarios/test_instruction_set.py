"""CHASE_INSTRUCTION_SET, as the program takes it."""

import os
import re


def under(name):
    return os.environ | {"CHASE_INSTRUCTION_SET": name}


def shown(chase, name):
    used, offered = re.search(r"Vector instructions: (\w+) \(.* from (.*)\)",
                              chase("--help", env=under(name)).stdout).groups()
    return used, offered.split(", ")


def test_the_widest_is_the_default_and_each_builds_the_same_file(chase, tmp_path):
    widest, offered = shown(chase, "")
    assert (offered[0], offered[-1]) == (widest, "portable")
    chase("generate", "map", "rooms", "--width", 40, "--height", 40, "-o", "a.map")
    for name in offered:
        assert shown(chase, name)[0] == name
        chase("build", "a.map", "-o", f"{name}.cpd", env=under(name))
    assert len({(tmp_path / f"{name}.cpd").read_bytes() for name in offered}) == 1


def test_a_set_that_is_lacking_stops_any_command_at_once(chase):
    for name in {"avx512", "avx2", "sse9"} - set(shown(chase, "")[1]):
        error = chase("list", env=under(name), code=2).stderr
        assert re.match(f"chase: CHASE_INSTRUCTION_SET: .*instruction set '{name}'.*portable",
                        error)
