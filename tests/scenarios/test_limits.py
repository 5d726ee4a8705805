"""A file that is past a limit, or holds less than it promises, is refused within 256 MB."""

import gzip
import os
import random
import re
import resource
import struct
import subprocess
import zipfile
import zlib
from pathlib import Path

import pytest

STORED = Path(__file__).resolve().parents[1] / "stored"
MIB = 2**20
MAP = "type octile\nheight 1\nwidth 3\nmap\n...\n"
GROUP = '[[group]]\nbehaviour = "walk"\nstart = "anywhere"\ngoal = "anywhere"\n'
WORLD = "version = 1\n" + GROUP + "[world]\nsize = [9, 9]\n"
TRACE = '{"format": "chase-trace", "version": 1, "groups": [{}]}\n'
MANIFEST = '{"format": "chase-manifest", "version": 1, "notes": '
RUNS = (STORED / "results-1/chases/runs.csv").read_text()

# The words that make each reader take the file "bad".
READERS = {
    "map": "run bad",
    "any": "info bad",
    "build": "build bad -o out",
    "render": "render bad -o out.png",
    "scenario": "run a.map --scen bad",
    "coordinates": "info a.gr --co bad",
    "pairs": "query stored/format-1/compact.cpd --pairs bad",
    "database": "query bad --from 0,0 --to 1,0",
    "shard": "merge bad -o out",
    "events": "run a.map --events bad",
    "route": "run a.map --prey recorded:file=bad",
    "scene": "simulate bad",
    "suite": "sweep bad -o out",
    "mesh": "simulate mesh.toml",
    "strategies": "simulate predators.toml",
    "picture": "import bad -o out",
    "ros picture": "import a.yaml -o out",
    "trace": "replay bad -o out.html",
    "runs": "report bad -o out",
    "manifest": "report results",
}
BESIDE = {
    "a.map": MAP,
    "a.gr": "p sp 2 0\n",
    "walk.toml": WORLD,
    "mesh.toml": "version = 1\n" + GROUP + '[[world.mesh]]\nfile = "bad"\n',
    "predators.toml": 'version = 1\nkind = "predators"\nmethod = "lr-rmm"\ntable = "bad"\n',
    "a.yaml": "image: bad\noccupied_thresh: 0.65\nfree_thresh: 0.2\n",
    "results/runs.csv": RUNS,
}


def cap_memory():
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-2:])  # each stack counts as data
    if os.environ.get("CHASE_SANITIZED") != "1":  # the sanitizer's shadow is terabytes
        resource.setrlimit(resource.RLIMIT_DATA, (256 * 10**6, 256 * 10**6))


@pytest.fixture
def refusal(chase, tmp_path):
    """The message of a reader for the file "bad"."""
    (tmp_path / "results").mkdir()
    for name, text in BESIDE.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "results/manifest.json").symlink_to("../bad")

    def refuse(reader, **options):
        words = READERS[reader].split()
        return chase(*words, code=3, preexec_fn=cap_memory, **options).stderr

    (tmp_path / "stored").symlink_to(STORED)
    return refuse


@pytest.mark.parametrize("reader", READERS)
def test_endless_zeros_are_refused(refusal, tmp_path, reader):
    (tmp_path / "bad").symlink_to("/dev/zero")
    assert ": expected " in refusal(reader)


@pytest.mark.parametrize("reader", READERS)
def test_a_huge_text_of_another_kind_is_refused_by_its_start(refusal, tmp_path, reader):
    with open(tmp_path / "bad", "wb") as file:
        file.write(b"Dear diary, nothing happened today.\n" * 4000)
        file.truncate(900 * MIB)  # a reader that came this far would say "binary"
    message = refusal(reader)
    assert "binary" not in message
    assert any(cause in message for cause in ["expected ", "the limit for", "starts with"])


@pytest.mark.parametrize("reader", ["map", "scene", "trace", "runs", "manifest", "picture"])
def test_an_endless_line_from_a_pipe_is_refused(refusal, tmp_path, reader):
    (tmp_path / "bad").symlink_to("/dev/stdin")
    with open("/dev/zero", "rb") as zeros, subprocess.Popen(
            ["tr", r"\0", "x"], stdin=zeros, stdout=subprocess.PIPE) as writer:
        assert "the limit for" in refusal(reader, stdin=writer.stdout)


def test_a_database_from_a_pipe_is_read_no_further_than_its_header_says(refusal, tmp_path):
    (tmp_path / "bad").symlink_to("/dev/stdin")
    with subprocess.Popen(["cat", STORED / "format-1/compact.cpd", "/dev/zero"],
                          stdout=subprocess.PIPE) as writer:
        assert "the limit for a database with this header" in refusal("any", stdin=writer.stdout)


def zstd_run(byte, size, claimed=None):
    """A frame of `size` equal bytes, in blocks of 128 KiB."""
    sizes = [min(2**17, size - start) for start in range(0, size, 2**17)]
    blocks = [(length << 3 | 2 | (place == len(sizes) - 1)).to_bytes(3, "little") + bytes([byte])
              for place, length in enumerate(sizes)]
    return b"\x28\xb5\x2f\xfd\xc0\x38" + struct.pack("<Q", claimed or size) + b"".join(blocks)


def zstd_raw(content):
    block = (len(content) << 3 | 1).to_bytes(3, "little") + content
    return b"\x28\xb5\x2f\xfd\xc0\x38" + struct.pack("<Q", len(content)) + block, len(content)


def database(source, **changes):
    """A stored compact file with other sections, each as (frames, size), and right checksums."""
    old = (STORED / "format-1" / source).read_bytes()
    entries = [struct.unpack_from("<4sIQQQ", old, 32 + 32 * i) for i in range(old[12])]
    sections = {tag.decode(): (old[offset:offset + stored], size)
                for tag, _, offset, stored, size in entries} | changes
    table, body = b"", b""
    for tag, (frames, size) in sections.items():
        table += struct.pack("<4sIQQQ", tag.encode(), zlib.crc32(frames),
                             32 + 32 * len(sections) + len(body), len(frames), size)
        body += frames
    head = struct.pack("<8sIIQI", b"CHASECPD", 1, len(sections), 32 + len(table) + len(body), 1)
    return head + struct.pack("<I", zlib.crc32(head + table)) + table + body


def png(width, height, rows, extra=b""):
    """Of one bit a pixel."""
    pixels = zlib.compress(bytes(width // 8 + 1) * rows, 1)
    return b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", struct.pack(
        ">IIBBBBB", width, height, 1, 0, 0, 0, 0)) + extra + png_chunk(b"IDAT", pixels)


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def bomb(start, filler):
    return gzip.compress(start.encode()) + gzip.compress(filler.encode() * MIB) * 4096


def scribble(count):
    draw = random.Random(1).random
    return [[round(9 * draw(), 3), round(9 * draw(), 3)] for _ in range(count)]


def chase_suite(**lists):
    return "version = 1\n" + "".join(f"{key} = {value}\n" for key, value in lists.items()) + \
        '[[map]]\nfile = "a.map"\n'


def aliases():
    return "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]\n"
                                        for i in range(1, 60))


BOMB = (zstd_run(1, 2**30), 2**30)
THOUSAND = list(range(1, 1001))
BAD_FILES = [
    ("map", "over the limit of", lambda: "type octile\nheight 20000\nwidth 20000\nmap\n"),
    ("map", "ends after 1 row", lambda: "type octile\nheight 16000\nwidth 16000\nmap\n" +
     "." * 16000),
    ("map", "too short for a map", lambda: "type octile\nheight 16000\nwidth 16000\nmap\n" +
     ("." * 16000 + "\n") * 100),
    ("any", "must be 1 to 268435456", lambda: "p sp 300000000 1000000000\n"),
    ("any", "ends after 1 arc", lambda: "p sp 268435456 1000000000\na 1 2 3\n"),
    ("any", "too short for 1000000000 arcs",
     lambda: "p sp 268435456 1000000000\n" + "a 1 2 3\n" * 200_000),
    ("any", "binary file", lambda: bomb("", "\0")),
    ("any", "this line is over 4 MiB", lambda: bomb("c", " ")),
    ("any", "unpacks to over 100 times its size", lambda: bomb("c\n", "\n")),
    ("coordinates", "the graph has 2", lambda: "p aux sp co 268435456\n"),
    *[("database", f"'{tag}' would unpack to 1 GiB",
       lambda tag=tag: database("compact.cpd", **{tag: BOMB}))
      for tag in ["COMP", "GRID", "OPEN", "COST", "ORDR", "PACK", "DIST"]],
    *[("database", f"'{tag}' would unpack",
       lambda tag=tag: database("graph-compact-index.cpd", **{tag: BOMB}))
      for tag in ["ARCS", "LABL", "HUB>"]],
    ("database", "does not unpack",
     lambda: database("compact.cpd", PACK=(zstd_run(1, 9, claimed=2**40), 2**40))),
    ("database", "column order has the wrong length", lambda: database(
        "compact.cpd", GRID=zstd_raw(struct.pack("<iiI", 2**14, 2**14, 4)),
        COMP=zstd_raw(struct.pack("<I", 2**28)), OPEN=(zstd_run(255, 2**25), 2**25))),
    ("database", "too many sections", lambda: b"CHASECPD" + struct.pack("<IIQQ", 1, 2**31, 32, 0)),
    ("shard", "'PACK' would unpack", lambda: database("shard-1.cpd", PACK=BOMB)),
    ("shard", "'HAVE' would unpack", lambda: database("shard-1.cpd", HAVE=BOMB)),
    ("picture", "cannot be 20000 x 20000", lambda: png(20000, 20000, 1)),
    ("picture", "damaged", lambda: png(16384, 16384, 16000)),
    ("picture", "damaged", lambda: png(
        8, 8, 1, png_chunk(b"zTXt", b"a\0\0" + zlib.compress(b"a" * 7 * MIB)) * 900)),
    ("picture", "too short for 16000 x 16000", lambda: b"P5 16000 16000 255\n" + bytes(MIB)),
    ("picture", "nested too deep", lambda: "image: " + "[" * 60_000),
    ("picture", "nested too deep", lambda: "- " * 30_000),
    ("picture", "image must be one value", lambda: aliases() + "image: *a59\n"),
    ("picture", "over 64 KiB", lambda: "# a\n" * 20_000),
    ("trace", "this line is over 64 MiB", lambda: bomb(TRACE, " ")),
    ("trace", "unpacks to over 100 times", lambda: bomb(TRACE, "\n")),
    ("trace", "bad:2: this is nested deeper", lambda: TRACE + "[" * 20 * MIB),
    ("trace", "at most 5000000 frames", lambda: TRACE + '{"frames": 4000000000}\n'),
    ("trace", "ends where a frame should", lambda: TRACE + '{"frames": 50}\n' +
     '{"agents": 1000000}\n' + "{}\n" * 48),
    ("trace", "bad:53: a trace may have at most", lambda: TRACE + '{"frames": 51}\n' +
     '{"agents": 1000000}\n' + "{}\n" * 50),
    ("manifest", "nested deeper than the limit of 32", lambda: MANIFEST + "[" * 20 * MIB),
    ("manifest", "at most 4000000 values", lambda: MANIFEST + "[" + "[]," * 3_000_000),
    ("runs", "bad:8: a quote in this row is never closed",
     lambda: RUNS + '"' + (" " * 999 + "\n") * 5000 + '"'),
    ("runs", "over 100000 columns", lambda: "outcome" + "," * 4_000_000),
    ("strategies", "over 1 MiB", lambda: "chase-strategies 1" + "\n" * MIB),
    ("scene", "bad:2: this is nested deeper", lambda: "# [[[\na = " + "[" * MIB),
    ("scene", "nested deeper", lambda: "a = " + "{b = " * 100_000),
    ("scene", "nested deeper", lambda: "a." * MIB + "a = 1"),
    ("scene", "nested deeper", lambda: "[" + '"]".' * MIB + "a]"),
    ("scene", "nested deeper", lambda: "a = ['\\', \"\"\"\"\n\"\"\"\", " + "[" * MIB),
    ("scene", "2000000 values", lambda: "a = [" + "1," * 8_000_000 + "]"),
    ("scene", "500000 keys", lambda: "[[a]]\n" * 600_000),
    ("scene", "at most 1000 keys", lambda: "".join(f"k{i} = 1\n" for i in range(1001))),
    ("scene", "steps must be", lambda: "steps = 1e10\n" + WORLD),
    ("scene", "size must be", lambda: WORLD.replace("[9, 9]", "[1e6, 9]")),
    ("scene", "nodes must be", lambda: WORLD + "[roadmap]\nnodes = 2000000\n"),
    ("scene", "10,000,000 agents", lambda: WORLD + GROUP + 'count = 6e6\nname = "a"\n'
     + GROUP + 'count = 6e6\nname = "b"\n'),
    ("scene", "at most 100000 obstacles", lambda: WORLD + (
        "[[world.obstacle]]\ndisc = [1, 1, 1]\nrepeat = [300, 300]\npitch = [3, 3]\n" * 1000)),
    ("scene", "at most 100000 obstacles",
     lambda: WORLD + "[[world.scatter]]\ncount = 100000\nsize = 1\n" * 2),
    ("scene", "4000000 corners", lambda: WORLD + "[[world.obstacle]]\nrepeat = [300, 300]\n"
     f"pitch = [3, 3]\npolygon = {[[x, x * x] for x in range(300)]}\n"),
    ("scene", "100000 steps of stairs", lambda: WORLD + (
        "[[world.ramp]]\nfrom = [1, 1, 0]\nto = [8, 1, 3]\nwidth = 1\nsteps = 10000\n" * 11)),
    ("scene", "at most 10000 items", lambda: WORLD + "[[zone]]\nbox = [1, 1, 2, 2]\n" * 10_001),
    ("scene", "at most 10000 points", lambda: WORLD + f"[[zone]]\npolygon = {scribble(10_001)}\n"),
    ("scene", "crosses itself", lambda: WORLD + f"[[zone]]\npolygon = {scribble(10_000)}\n"),
    ("scene", "size must be", lambda: 'version = 1\nkind = "predators"\nsize = [5000, 5000]\n'),
    ("mesh", "there is no vertex 2000000000", lambda: "v 0 0 0\nf 1 1 2000000000\n"),
    ("mesh", "1000 corners in a face", lambda: "v 0 0 0\nf" + " 1" * 1001),
    ("mesh", "1000000 triangles", lambda: ("f" + " 1" * 1000 + "\n") * 1003),
    ("mesh", "1000000 vertices", lambda: "v 0 0 0\n" * 1_000_001),
    ("suite", "over 100000 combinations",
     lambda: chase_suite(seeds=THOUSAND, max_rounds=THOUSAND, sight=THOUSAND, churn=THOUSAND,
                         reassign=THOUSAND, prey_count=THOUSAND, hunter_count=THOUSAND)),
    ("suite", "over 100000000 chases", lambda: chase_suite(instances=10**7, seeds=[1, 2])),
    ("suite", "over 100000000 chases",
     lambda: chase_suite(limits=[f"{i}us" for i in THOUSAND], seeds=THOUSAND)),
    ("suite", "2000000 runs in all",
     lambda: "version = 1\nruns = 1000000\n" + '[[scene]]\nfile = "walk.toml"\n' * 3),
    ("suite", "10000 variants", lambda: 'version = 1\n[[scene]]\nfile = "walk.toml"\n' +
     "[[scene.variant]]\n" * 10_001),
    ("suite", "at most 32 parts", lambda: 'version = 1\n[[scene]]\nfile = "walk.toml"\n'
     'set."' + "a." * MIB + 'a" = 1\n'),
]


@pytest.mark.parametrize("reader, cause, make", BAD_FILES,
                         ids=[f"{reader}: {cause}" for reader, cause, _ in BAD_FILES])
def test_a_file_past_a_limit_or_short_of_its_promise_is_refused(refusal, tmp_path, reader, cause,
                                                                make):
    content = make()
    (tmp_path / "bad").write_bytes(content.encode() if isinstance(content, str) else content)
    assert cause in refusal(reader)


# A recent libarchive sees the second itself, and has words of its own for it.
@pytest.mark.parametrize("claimed, cause", [
    (2**31 + 1, "unpacks to over 2 GiB"),
    (9, "larger than the index says|larger than the declared entry size")])
def test_an_archive_is_held_to_its_index(chase, tmp_path, claimed, cause):
    path = tmp_path / "room/room-map.zip"
    path.parent.mkdir()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.map", b"." * MIB)
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", MIB), struct.pack("<I", claimed)))
    assert re.search(cause, chase("fetch", "rooms", "--base-url", tmp_path.as_uri(), code=3,
                                  preexec_fn=cap_memory).stderr)


def test_a_download_is_refused_by_its_size(chase, tmp_path):
    (tmp_path / "room").mkdir()
    with open(tmp_path / "room/room-map.zip", "wb") as file:
        file.truncate(900 * MIB)
    assert "over 128 MiB" in chase("fetch", "rooms", "--base-url", tmp_path.as_uri(), code=4,
                                   preexec_fn=cap_memory).stderr


def test_the_cap_would_stop_a_reader_that_took_more(chase, tmp_path):
    if os.environ.get("CHASE_SANITIZED") == "1":
        pytest.skip("there is no cap under the sanitizers")
    (tmp_path / "a.png").write_bytes(png(16384, 16384, 16384))
    assert "out of memory" in chase("import", "a.png", "-o", "out", code=4,
                                    preexec_fn=cap_memory).stderr


def test_a_map_of_nine_million_cells_is_within_the_limits(chase, tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 3000\nwidth 3000\nmap\n" +
                                    ("." * 100 + "@" * 2900 + "\n") * 3000)
    assert chase.json("info", "a.map")["nodes"] == 300_000


def test_the_costs_of_a_vast_map_of_walls_are_not_taken_for_a_bomb(chase, tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 7000\nwidth 6000\nmap\n" +
                                    ".S" + "@" * 5998 + "\n" + ("@" * 6000 + "\n") * 6999)
    assert chase.json("build", "a.map", "--terrain", "S=3", "-o", "a.cpd")["file_bytes"] < 30_000
    assert chase.json("query", "a.cpd", "--from", "0,0", "--to", "1,0")["distance"] == 2
