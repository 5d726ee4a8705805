"""The help of every command, and completion in the real shells."""

import os
import pty
import re
import select
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("CHASE", ROOT / "build" / "chase")


def output_of(*words):
    return subprocess.run([PROGRAM, *words], capture_output=True, text=True, check=True).stdout


COMMANDS = re.findall(r"^  (\w+)", output_of("--help"), re.MULTILINE)
COMMANDS = [*(name for name in COMMANDS if name != "generate"), "generate map", "generate scen"]


def offers(*words):
    return [line.split("\t")[0] for line in output_of("__complete", *words).splitlines()[2:]]


def test_the_version_is_three_numbers():
    assert re.fullmatch(r"chase \d+\.\d+\.\d+\n", output_of("--version"))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_example_in_each_help_works_in_a_checkout(chase, tmp_path, monkeypatch, command):
    example = output_of("help", *command.split()).split("\nExample:\n")[1]
    assert f"chase {command}" in example
    for folder in ("maps", "scenarios"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.setenv("PATH", str(Path(PROGRAM).parent), prepend=os.pathsep)
    if command == "query":  # whose database is that of build's example
        example = output_of("help", "build").split("\nExample:\n")[1] + example
    if command == "fetch":
        for name in ("dao/dao-map", "dao/dao-scen", "room/room-map", "room/room-scen"):
            (tmp_path / name).parent.mkdir(exist_ok=True)
            with zipfile.ZipFile(tmp_path / f"{name}.zip", "w") as archive:
                archive.writestr("a." + name.split("-")[1], "")
        example = f"{example.rstrip()} --base-url {tmp_path.as_uri()}"
    subprocess.run(["bash", "-euc", example], cwd=tmp_path, check=True, timeout=500)


@pytest.mark.parametrize("command", COMMANDS)
def test_completion_offers_the_options_of_the_help(command):
    text = output_of("help", *command.split()).split("\nOptions:\n")[1]
    options = re.findall(r"^  (?:-\w \[ )?(--[\w-]+)", text, re.MULTILINE)
    assert offers(*command.split(), "--") == options


def test_completion_offers_what_the_registries_hold(chase):
    listed = chase.json("list")
    for option, entries in (("--hunters", listed["hunters"]), ("--prey", listed["prey"])):
        assert offers("run", option, "") == [entry["name"] for entry in entries]
        for entry in entries[:3]:
            keys = [each["name"] + "=" for each in entry["parameters"]]
            assert offers("run", option, entry["name"] + ":") == keys


@pytest.mark.parametrize("words, expected", [
    ("run a.map --seed 1 --se", ["--sensor"]),
    ("simulate a.toml --set a=1 --set", ["--set"]),
    ("run --hunters iara:eps=2:", ["step="]),
    ("verify a.cpd --rows ", ["all"]),
    ("fetch dao ro", ["rooms"]),
    ("help sw", ["sweep"]),
    ("generate ", ["map", "scen"]),
    ("run -- a.map --", []),
    ("run --nonsense=", []),
    ("generate nonsense ", []),
    ("nonsense ", [])])
def test_completion_follows_the_line_so_far(words, expected):
    result = subprocess.run([PROGRAM, "__complete", *words.split(" ")], capture_output=True,
                            text=True)
    assert [line.split("\t")[0] for line in result.stdout.splitlines()[2:]] == expected


def test_a_name_that_is_no_plain_word_stays_out_of_the_script(chase):
    assert chase("completion", "bash", "--name", "a;b", code=2).stdout == ""


# Ctrl-T shows the line as it stands, and clears it.
START_UP = {
    "bash": (["--norc", "-i"], r"""source <({0} completion bash)
bind -x '"\C-t": printf "<%s%s>" line: "$READLINE_LINE"; READLINE_LINE='"""),
    "zsh": (["-f", "-i"], r"""bindkey -e; autoload compinit; compinit -u -D
source <({0} completion zsh)
show() {{ printf "<%s%s>" line: "$BUFFER"; BUFFER= }}; zle -N show; bindkey '^T' show"""),
    "fish": (["--no-config", "-i"], r"""{0} completion fish | source
bind \ct 'printf "<%s%s>" line: (commandline); commandline ""'; bind \t complete"""),
}


class Shell:
    """An interactive shell on a terminal of its own."""

    def __init__(self, name, program, folder):
        options, start_up = START_UP[name]
        (folder / ".start").write_text(start_up.format(program.name) + "\necho '<line:>'\n")
        environment = {"PATH": f"{program.parent}:{os.environ['PATH']}", "HOME": str(folder),
                       "TERM": "xterm", "LANG": "C.UTF-8"}
        self.terminal, other_end = pty.openpty()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", name, *options], cwd=folder, env=environment,
            stdin=other_end, stdout=other_end, stderr=other_end)
        os.close(other_end)
        self.type("source ./.start\n")

    def type(self, keys):
        os.write(self.terminal, keys.encode())
        seen = b""
        while not (found := re.search(rb"<line:(.*?)>", seen)):
            assert select.select([self.terminal], [], [], 120)[0], seen
            seen += os.read(self.terminal, 4096)
        return found[1].decode()

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)


@pytest.fixture(scope="module", params=START_UP)
def shell(request, tmp_path_factory):
    """It completes a program of another name, with hunters of its own."""
    if shutil.which(request.param) is None:
        pytest.skip(f"{request.param} is absent")
    folder = tmp_path_factory.mktemp("shell")
    for name in ("rooms.map", "two words.map", "route.txt", "results.csv"):
        (folder / name).touch()
    (folder / "reserve").mkdir()
    (folder / "bin").mkdir()
    (folder / "bin/my-chase").symlink_to(os.environ["CHASE_FAULTY"])
    opened = Shell(request.param, folder / "bin/my-chase", folder)
    yield opened
    opened.close()


@pytest.mark.parametrize("typed, added", [
    ("sim", "ulate"),
    ("generate sc", "en"),
    ("build roo", "ms.map"),
    ("build two", r"\ words.map"),
    ("build rooms.map --meth", "od"),
    ("build rooms.map --method p", "lain"),
    ("build rooms.map --form=m", "apped"),
    ("build rooms.map --threads roo", ""),
    ("run --csv=resu", "lts.csv"),
    ("report resu", "lts.csv"),
    ("sweep a.toml -o res", "erve/"),
    ("sweep a.toml --output=res", "erve/"),
    ("run --hunters mtsc", "opa"),
    ("run --hunters mtscopa,iara:eps=3,che", "ats"),
    ("run --hunters=astar,iara:eps=3:st", "ep="),
    ("run --prey recorded:file=rou", "te.txt"),
    ("completion z", "sh")])
def test_tab_completes_in_the_real_shell(shell, typed, added):
    assert shell.type(f"my-chase {typed}\t\x14").rstrip() == f"my-chase {typed}{added}"
