"""Every command that writes, under every fault; and hunters that go wrong.

Only the test of the timeout waits for a time. With CHASE_HOLD=1, the program halts in its first
write, says "held", and goes on when its standard input ends.
"""

import csv
import json
import os
import resource
import shutil
import signal
import subprocess
import tempfile
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
# Root gives up its right to write anywhere. Another user might not reach the build's libraries.
BOUND_BY_MODES = (["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
                  if os.geteuid() == 0 else [])
ROOM = 1500  # bytes on the full disk: less than any output
RACE = "--limits 200exp --instances 12"
SUITE = 'version = 1\nlimits = "200exp"\ninstances = 12\n[[map]]\nfile = "a.map"\n'

# Each writes into out/, where the file named first holds an earlier result.
WRITERS = {
    "build": ("a.cpd", "build in/a.map -o out/a.cpd"),
    "checkpoint": ("a.cpd", "build in/a.map -o out/a.cpd --checkpoint-every 1ns --threads 1"),
    "shard": ("a.1", "build in/a.map --shard 1/2 -o out/a.1"),
    "convert": ("a.cpd", "convert in/a.cpd --form mapped -o out/a.cpd"),
    "merge": ("a.cpd", "merge in/a.1 in/a.2 -o out/a.cpd"),
    "generate-map": ("a.map", "generate map maze -o out/a.map"),
    "generate-scen": ("a.scen", "generate scen in/a.map -o out/a.scen"),
    "run-csv": ("a.csv", f"run in/a.map {RACE} --csv out/a.csv"),
    "run-trace": ("a.trace", f"run in/a.map {RACE} --trace out/a.trace --trace-instances 12"),
    "simulate-csv": ("a.csv", "simulate in/walk.toml --runs 40 --csv out/a.csv"),
    "simulate-trace": ("a.trace", "simulate in/walk.toml --set group.0.count=20 "
                                  "--trace out/a.trace"),
    "trajectories": ("a.txt", "simulate in/walk.toml --trajectories out/a.txt"),
    "sweep": ("runs.csv", "sweep in/suite.toml -o out --restart --cache in/cache"),
    "report": ("report.html", "report in/a.csv -o out"),
    "replay": ("a.html", "replay in/a.trace -o out/a.html"),
    "render": ("a.svg", "render in/a.map --from 1,1 -o out/a.svg"),
    "import": ("a.map", "import in/a.pgm -o out/a.map"),
    "fetch": ("maps/rooms/a.map", "fetch rooms --again --cache out --base-url file://{}/in"),
}
every_writer = pytest.mark.parametrize("writer", WRITERS)


class Lab:
    """A folder with the inputs in in/."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "out"
        self.old = None

    @contextmanager
    def start(self, words, hold=False, limit=None, **options):
        def prepare():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            if limit is not None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
            for number in (signal.SIGINT, signal.SIGHUP):  # which a runner of tests may ignore
                signal.signal(number, signal.SIG_DFL)

        with subprocess.Popen(
                [*BOUND_BY_MODES, os.environ["CHASE_FAULTY"], *words.format(self.folder).split()],
                cwd=self.folder, text=True,
                env={**os.environ, **({"CHASE_HOLD": "1"} if hold else {})}, preexec_fn=prepare,
                **{"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
                   **options}) as process:
            try:
                if hold:
                    assert process.stderr.readline() == "held\n"
                yield process
            finally:
                process.kill()

    def run(self, words, code=0, **options):
        with self.start(words, **options) as process:
            return end_of(process, code)

    def set_up(self, writer):
        name, words = WRITERS[writer]
        self.old = self.out / name
        self.old.parent.mkdir(parents=True)
        self.old.write_text("old")
        return words

    def kept(self):
        return self.old.read_bytes() == b"old"

    def litter(self):
        return [path.name for path in self.out.rglob(".*")]


def end_of(process, code):
    output, errors = process.communicate(timeout=300)
    assert process.returncode == code, errors
    return subprocess.CompletedProcess(process.args, code, output, errors)


def has_nameless_files(folder):
    try:
        os.close(os.open(folder, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        return False
    return True


@pytest.fixture(scope="module")
def inputs():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(ROOT / "tests/stored/suite-1/walk.toml", folder)
        (folder / "suite.toml").write_text(SUITE)
        (folder / "a.pgm").write_bytes(b"P5 50 50 255\n" + b"\xff" * 2500)
        for words in ("generate map rooms --width 40 --height 40 --room-size 5 -o a.map",
                      "build a.map -o a.cpd", "build a.map --shard 1/2 -o a.1",
                      "build a.map --shard 2/2 -o a.2", "sweep suite.toml -o swept --cache cache",
                      f"run a.map {RACE} --csv a.csv --trace a.trace"):
            Lab(folder).run(words)
        (folder / "room").mkdir()
        for part, file in (("map", "a.map"), ("scen", "a.map.scen")):
            with zipfile.ZipFile(folder / f"room/room-{part}.zip", "w") as archive:
                archive.write(folder / "a.map", file)
        yield folder


@pytest.fixture
def lab(inputs):
    with tempfile.TemporaryDirectory() as name:
        Path(name, "in").symlink_to(inputs)
        yield Lab(Path(name))


def protect(folder):
    for path in [*folder.rglob("*"), folder]:
        path.chmod(0o555 if path.is_dir() else 0o666)


@every_writer
def test_a_full_disk_is_exit_4_and_keeps_the_old_file(lab, writer):
    errors = lab.run(lab.set_up(writer), code=4, limit=ROOM).stderr
    assert errors.startswith("chase: out/") and "cannot write: File too large" in errors
    assert lab.kept() and lab.litter() == []


@every_writer
def test_a_read_only_folder_is_exit_4(lab, writer):
    words = lab.set_up(writer)
    protect(lab.out)
    errors = lab.run(words, code=4).stderr
    assert errors.startswith("chase: out/") and "cannot write: Permission denied" in errors
    assert lab.kept()


@every_writer
def test_a_closed_pipe_is_exit_4_and_costs_no_file(lab, writer):
    reader, pipe = os.pipe()
    os.close(reader)
    with open(pipe, "w") as output:
        errors = lab.run(lab.set_up(writer), code=4, stdout=output).stderr
    assert errors.endswith("chase: cannot write to standard output: Broken pipe\n")
    assert not lab.kept()


@every_writer
@pytest.mark.parametrize("stop, message", [(signal.SIGINT, "chase: interrupted"),
                                           (signal.SIGTERM, "chase: terminated"),
                                           (signal.SIGKILL, "")], ids=["int", "term", "kill"])
def test_a_signal_in_the_write_keeps_the_old_file(lab, writer, stop, message):
    words = lab.set_up(writer)
    with lab.start(words, hold=True) as process:
        process.send_signal(stop)
        process.wait(timeout=300)
        assert end_of(process, -stop).stderr.startswith(message)
    assert lab.kept()
    if writer in ("checkpoint", "sweep", "fetch"):  # the next run takes up what these leave
        lab.run(words)
        assert not lab.kept()
    if not has_nameless_files(lab.out):
        pytest.skip("without O_TMPFILE a stopped write leaves its temporary file")
    assert lab.litter() == []


@pytest.mark.parametrize("writer", sorted(WRITERS.keys() - {"fetch"}))
def test_a_second_process_is_kept_off_an_output_in_use(lab, writer):
    words = lab.set_up(writer)
    with lab.start(words, hold=True) as first:
        errors = lab.run(words, code=4).stderr
        assert errors.startswith("chase: out") and "is writing" in errors and lab.kept()
        end_of(first, 0)
    assert not lab.kept() and lab.litter() == []


def test_a_claim_covers_a_files_links_but_not_its_neighbours(lab):
    words = lab.set_up("build")
    (lab.folder / "link").symlink_to("out/a.cpd")
    with lab.start(words, hold=True):
        lab.run("build in/a.map -o link", code=4)
        lab.run("build in/a.map -o out/b.cpd")


@pytest.mark.parametrize("words, others", [
    ("sweep in/suite.toml --cache cache -o one", "-o two"),
    ("fetch rooms --cache cache --base-url file://{}/in --json", "--json")], ids=["sweep", "fetch"])
def test_a_second_process_waits_for_a_cache_and_takes_what_the_first_made(lab, words, others):
    def files():
        return {path: path.stat().st_ino for path in lab.folder.glob("cache/**/*.*")}

    again = words.rsplit(" -", 1)[0] + " " + others
    with lab.start(words, hold=True) as first, lab.start(again) as second:
        assert "waiting for another" in second.stderr.readline()
        second.send_signal(signal.SIGSTOP)
        os.waitpid(second.pid, os.WUNTRACED)
        end_of(first, 0)
        made = files()
        second.send_signal(signal.SIGCONT)
        end_of(second, 0)
    assert made and files() == made


# Had any of these begun, it would have found its input missing, or have filled the cache.
@pytest.mark.parametrize("fault", ["full", "read-only", "protected"])
@pytest.mark.parametrize("words", [
    "build none.map -o out/runs.csv", "merge none.1 -o out/runs.csv",
    "run none.map --trace out/runs.csv", "simulate none.toml --csv out/runs.csv",
    "sweep in/suite.toml -o out --restart --cache cache"], ids=lambda words: words.split()[0])
def test_a_long_job_refuses_its_output_before_it_computes(lab, words, fault):
    lab.set_up("sweep")
    lab.out.chmod(0o555 if fault == "read-only" else 0o777)
    lab.old.chmod(0o444 if fault == "protected" else 0o666)
    limit = 0 if fault == "full" else None
    assert "out/runs.csv: cannot write" in lab.run(words, code=4, limit=limit).stderr
    assert lab.kept() and not (lab.folder / "cache").exists()


def test_a_build_refuses_a_checkpoint_that_it_could_not_save(lab):
    words = lab.set_up("build")
    (lab.out / "a.cpd.checkpoint").touch()
    assert "a.cpd.checkpoint/0.cpd-rows: cannot write" in lab.run(words, code=4).stderr


@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_a_cache_that_cannot_be_filled_is_named(lab, fault):
    (lab.folder / "cache").mkdir(0o555 if fault == "read-only" else 0o777)
    limit = ROOM if fault == "full" else None
    errors = lab.run("sweep in/suite.toml -o out --cache cache", code=4, limit=limit).stderr
    assert errors.startswith("chase: cache/databases") and "--cache chooses another" in errors


def test_a_full_cache_and_a_finished_sweep_need_no_write(lab, inputs):
    words = "sweep in/suite.toml -o out --cache in/cache"
    lab.run(words)
    protect(lab.out)
    assert "already finished" in lab.run(words).stderr


def test_a_sweep_that_filled_the_disk_resumes(lab):
    words = "sweep in/suite.toml -o out --cache in/cache --json"
    room = 2 * ROOM  # for the journal's plan, and some rows
    assert "the same command resumes" in lab.run(words, code=4, limit=room).stderr
    summary = json.loads(lab.run(words).stdout)
    assert 0 < summary["resumed"] < summary["done"] == 24


def test_shards_share_a_folder_but_not_with_a_whole_sweep(lab):
    words = "sweep in/suite.toml -o out"
    with lab.start(f"{words} --shard 1/2 --cache cache", hold=True):
        lab.run(f"{words} --shard 2/2 --cache in/cache")
        assert "another sweep" in lab.run(f"{words} --cache in/cache", code=4).stderr


@pytest.mark.parametrize("words, files", [
    (f"run in/a.map {RACE}", ["--csv", "--trace"]),
    (f"run in/a.map {RACE}", ["--trace", "--csv"]),
    ("simulate in/walk.toml", ["--csv", "--trajectories"])])
def test_an_output_that_fails_costs_no_other(lab, words, files):
    result = lab.run(f"{words} {files[0]} /dev/full {files[1]} other --json", code=4)
    assert result.stderr.endswith("chase: /dev/full: cannot write: No space left on device\n")
    assert json.loads(result.stdout) and (lab.folder / "other").stat().st_size > 0


@pytest.mark.parametrize("words", ["list", "generate map maze", "info in/a.map", "--version"])
def test_a_full_standard_output_is_exit_4(lab, words):
    with open("/dev/full", "w") as full:
        assert "standard output: No space left" in lab.run(words, code=4, stdout=full).stderr


def test_a_tracker_that_never_ends_its_line_is_refused(lab):
    (lab.folder / "scenarios").symlink_to(ROOT / "scenarios")
    with open("/dev/zero") as endless:
        result = lab.run("simulate scenarios/scenes/robots.toml --tracker", code=3, stdin=endless)
    assert "standard input: a line is over 4 MiB" in result.stderr


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def is_doomed(row, hunter):
    return row["hunter"] == hunter and ("made" in hunter or int(row["hunter_y"]) % 2 == 1)


def check_that_it_failed_alone(rows, hunter, cause):
    assert len(rows) == 36
    doomed = [row for row in rows if is_doomed(row, hunter)]
    assert 0 < len(doomed) and (len(doomed) == 12) == ("made" in hunter)
    for row in rows:
        assert row["outcome"] == ("hunter_failed" if row in doomed else "captured")
        assert row["failure"].startswith(cause) == (row in doomed)
    return len(doomed)


ERRORS = [("throws", 'no "idea",\nnone\\n'),
          ("flings", "it threw something that is no std::exception"),
          ("cheats", "there is no move with the value 77"),
          ("throws:made=1", 'its constructor threw: no "idea"'),
          ("flings:made=1", "its constructor threw something that is no std::exception")]
DEATHS = [(hunter + when, cause) for when in ("", ":made=1") for hunter, cause in [
    ("aborts", "its process was killed by signal 6"),
    ("crashes", "its process was killed by signal 9"),
    ("exits", "its process exited with code 0")]]


def sweep_of(*hunters):
    names = json.dumps(hunters, separators=(",", ":"))
    return f"sweep in/suite.toml -o out --cache in/cache --set hunters={names}"


def check_the_sweep(lab, errors, hunter, cause):
    failures = check_that_it_failed_alone(rows_of(lab.out / "runs.csv"), hunter, cause)
    assert f"{failures} of the runs failed" in errors
    assert json.loads((lab.out / "manifest.json").read_text())["failures"] == failures


@pytest.mark.parametrize("hunter, cause", ERRORS + DEATHS)
def test_a_faulty_hunter_fails_its_own_chases_and_not_the_sweep(lab, hunter, cause):
    errors = lab.run(sweep_of("mtscopa", hunter, "astar")).stderr
    check_the_sweep(lab, errors, hunter, cause)


@pytest.mark.parametrize("hunter", ["hangs", "hangs:made=1"])
def test_a_hunter_that_never_answers_fails_its_own_chases_and_not_the_sweep(lab, hunter):
    # On a busy machine a sound chase may pass a short timeout too. Only then is a longer one paid.
    for timeout in ("1s", "8s", "60s"):
        errors = lab.run(f"{sweep_of('mtscopa', hunter, 'astar')} --timeout {timeout} "
                         "--workers 12 --restart").stderr
        if all(is_doomed(row, hunter) for row in rows_of(lab.out / "runs.csv") if row["failure"]):
            break
    check_the_sweep(lab, errors, hunter, f"it passed the timeout of {timeout}")


@pytest.mark.parametrize("hunter, cause", ERRORS)
def test_a_hunter_that_errs_fails_its_own_chases_and_not_the_run(lab, hunter, cause):
    errors = lab.run(f"run in/a.map {RACE} --hunters mtscopa,{hunter},astar --csv a.csv").stderr
    failures = check_that_it_failed_alone(rows_of(lab.folder / "a.csv"), hunter, cause)
    assert f"{hunter} at 200exp failed {failures} chases" in errors and cause in errors


def test_a_hunter_that_refuses_its_map_stops_either_command(lab):
    assert "not on this map" in lab.run("run in/a.map --hunters refuses:made=1", code=2).stderr
    assert "suite.toml:4: not on this map" in lab.run(sweep_of("refuses:made=1"), code=3).stderr


@pytest.mark.parametrize("hunter, code, verdict", [("aborts", -signal.SIGABRT, "crashed (abort)"),
                                                   ("quits", 4, "exit() was called"),
                                                   ("hangs", -signal.SIGINT, "interrupted")])
def test_a_run_names_the_chase_that_ended_it(lab, inputs, hunter, code, verdict):
    first = next(row["instance"] for row in rows_of(inputs / "a.csv") if int(row["hunter_y"]) % 2)
    with lab.start(f"{lab.set_up('run-csv')} --hunters mtscopa,{hunter}") as process:
        if hunter == "hangs":
            assert process.stderr.readline() == "held\n"
            process.send_signal(signal.SIGINT)
        errors = end_of(process, code).stderr
    assert errors == f"chase: {verdict} while {hunter} chased instance {first} at 200exp\n"
    assert lab.kept()
