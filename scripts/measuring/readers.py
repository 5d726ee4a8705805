"""What ten times the input costs each reader, in time and in memory."""

import gzip
import json
import math
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass

from .bench import Bench, Finished, print_header, print_row

GROUP = '[[group]]\nbehaviour = "walk"\nstart = "anywhere"\ngoal = "anywhere"\n'
SCENE = "version = 1\n" + GROUP + "[world]\nsize = [900, 900]\n"
CHASE = "run small.map --hunters astar --limits none --from 0,0 --to 1,0"
# Each scene and suite ends in a fault, which is found once all before it has been read. So the
# figure is the reader's, without the world that would then be built or the chases run.
SCENE_FAULT = '[series]\nmetrics = "steps"\n'
BESIDE = {
    "small.map": "type octile\nheight 2\nwidth 2\nmap\n..\n..\n",
    "walk.toml": SCENE,
    "mesh.toml": "version = 1\n" + GROUP + '[[world.mesh]]\nfile = "input"\n' + SCENE_FAULT,
    "runs.csv": "scene,seed,outcome,steps\na,1,finished,1\n",
}


def lines(count: int, line: Callable[[int], str]) -> str:
    return "".join(line(i) + "\n" for i in range(count))


def grid_map(cells: int) -> str:
    rows = max(cells // 1000, 1)
    return f"type octile\nheight {rows}\nwidth 1000\nmap\n" + ("." * 9 + "@" * 991 + "\n") * rows


def islands(cells: int) -> str:
    """Quick to build, however large."""
    pairs = max(cells // 2000, 1)
    return (f"type octile\nheight {2 * pairs}\nwidth 1000\nmap\n"
            + ("." * 9 + "@" * 991 + "\n" + "@" * 1000 + "\n") * pairs)


def graph(arcs: int) -> str:
    return f"p sp {arcs + 1} {arcs}\n" + lines(arcs, lambda i: f"a {i + 1} {i + 2} {i % 977}")


def pgm(pixels: int) -> bytes:
    rows = max(pixels // 1000, 1)
    return b"P5 1000 %d 255\n" % rows + (b"\xff" * 9 + bytes(991)) * rows


def png(pixels: int) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    rows = max(pixels // 1000, 1)
    header = struct.pack(">IIBBBBB", 1000, rows, 8, 0, 0, 0, 0)
    packed = zlib.compress((b"\0" + b"\xff" * 9 + bytes(991)) * rows)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", packed)


def mesh(triangles: int) -> str:
    return (lines(triangles + 2, lambda i: f"v {i // 2 / 10} 0 {i % 2}")
            + lines(triangles, lambda i: f"f {i + 1} {i + 2} {i + 3}"))


def terrain(heights: int) -> str:
    rows = lines(max(heights // 100, 2), lambda _: f"{[1.5] * 100},")
    return SCENE + f"[world.terrain]\nheights = [{rows}]\n" + SCENE_FAULT


def zones(corners: int) -> str:
    count = max(corners, 3)
    ring = [[round(400 * math.cos(math.tau * i / count), 4),
             round(400 * math.sin(math.tau * i / count), 4)] for i in range(count)]
    return SCENE + f"[[zone]]\npolygon = {ring}\n" * 20 + SCENE_FAULT


def chase_suite(seeds: int) -> str:
    return (f'version = 1\nlimits = "none"\nseeds = {list(range(seeds))}\ninstances = 2\n'
            '[[map]]\nfile = "small.map"\n[[published]]\n')


def scene_suite(variants: int) -> str:
    return ('version = 1\n[[scene]]\nfile = "walk.toml"\n'
            + lines(variants, lambda i: f'[[scene.variant]]\nname = "v{i}"\nset.steps = {i + 1}')
            + '[[scene]]\nfile = "absent.toml"\n')


def trace(frames: int) -> str:
    frame = json.dumps({"agents": 10, "x": [1] * 10})
    return ('{"format": "chase-trace", "version": 1, "groups": [{}]}\n'
            f'{{"frames": {frames}}}\n' + f"{frame}\n" * (frames - 1)
            + json.dumps({"group": [1] * 10}))


def rows_of_runs(count: int) -> str:
    return ("scene,seed,outcome,steps\n" + lines(count, lambda i: f"a,{i},finished,{i % 97}")
            + "a,0,lost,1\n")


def manifest(maps: int) -> str:
    return json.dumps({"format": "chase-manifest", "version": 1, "figures": 0, "maps": [
        {"name": f"m{i}", "path": f"m{i}.map", "nodes": i} for i in range(maps)]})


@dataclass(frozen=True)
class Reader:
    name: str
    count: int  # of the larger input
    make: Callable[[int], str | bytes]
    words: str
    fault: str = ""  # the message that ends the run, if it is to end in one
    file: str = "input"
    prepare: str = ""


READERS = [
    Reader("Map, cells", 20_000_000, grid_map, "info input"),
    Reader("Scenario, rows", 1_000_000,
           lambda n: "version 1\n" + "0\ta.map\t2\t2\t0\t0\t1\t1\t1.41\n" * n, "info input"),
    Reader("Pair list, pairs", 1_000_000, lambda n: "0 0 1 1\n" * n,
           "query small.cpd --pairs input"),
    Reader("DIMACS, arcs", 1_000_000, graph, "info input"),
    Reader("DIMACS in gzip, arcs", 1_000_000, lambda n: gzip.compress(graph(n).encode(), 1),
           "info input"),
    Reader("Compact database, cells", 100_000_000, islands,
           "info input.cpd", prepare="build input -o input.cpd"),
    Reader("Events", 1_000_000, lambda n: "version 1\n" + lines(n, lambda i: f"{n - i} close 1,1"),
           CHASE + " --events input"),
    Reader("Route, moves", 5_000_000, lambda n: "version 1\n" + "s n s n s n s n s n\n" * (n // 10),
           CHASE + " --prey recorded:file=input"),
    Reader("PGM, pixels", 20_000_000, pgm, "import input -o out.map"),
    Reader("PNG, pixels", 20_000_000, png, "import input -o out.map"),
    Reader("Mesh, triangles", 500_000, mesh, "simulate mesh.toml", "'every'"),
    Reader("Scene, obstacles", 100_000, lambda n: SCENE + lines(
        n, lambda i: f"[[world.obstacle]]\nbox = [{i % 300}, 1, 400, 2]") + SCENE_FAULT,
        "simulate input", "'every'"),
    Reader("Scene, heights", 1_000_000, terrain, "simulate input", "'every'"),
    Reader("Scene, corners of 20 polygons", 10_000, zones, "simulate input", "'every'"),
    Reader("Suite of chases, seeds", 10_000, chase_suite, "sweep input -o out", "'domain'"),
    Reader("Suite of scenes, variants", 9_990, scene_suite, "sweep input -o out", "absent.toml"),
    Reader("Trace, frames", 200_000, trace, "replay input -o out.html", "no group 1"),
    Reader("runs.csv, rows", 1_000_000, rows_of_runs, "report input -o out", "'lost'"),
    Reader("Manifest, maps", 100_000, manifest, "report . -o out", "figures must be",
           "manifest.json"),
]


def cost(bench: Bench, reader: Reader, count: int) -> Finished:
    """The quickest of three runs."""
    content = reader.make(count)
    (bench.scratch / reader.file).write_bytes(
        content.encode() if isinstance(content, str) else content)
    if reader.prepare:
        bench.chase(*reader.prepare.split())
    command: list[object] = [bench.build_folder / "chase", *reader.words.split()]
    if reader.fault:
        command = ["sh", "-c", 'fault=$1; shift; "$@" 2>&1 | grep -qF -- "$fault"', "sh",
                   reader.fault, *command]
    return min((bench.run(*command) for _ in range(3)), key=lambda run: run.cpu_seconds)


def scaling(bench: Bench) -> None:
    """Each figure is what the program takes beyond the same run on a thousandth of the input."""
    for name, text in BESIDE.items():
        (bench.scratch / name).write_text(text)
    bench.chase("build", "small.map", "-o", "small.cpd")
    print_header("Reader", "Count", "CPU, s", "Memory, MB", "Time ÷ a tenth's",
                 "Memory ÷ a tenth's")
    for reader in READERS:
        least, tenth, whole = (cost(bench, reader, reader.count // part) for part in (1000, 10, 1))
        seconds = [run.cpu_seconds - least.cpu_seconds for run in (whole, tenth)]
        memory = [(run.peak_bytes - least.peak_bytes) / 1e6 for run in (whole, tenth)]
        print_row(reader.name, f"{reader.count:,}", f"{seconds[0]:.2f}", f"{memory[0]:.0f}",
                  *(f"{ten / one:.1f}" if one > 0 else "–" for ten, one in (seconds, memory)))
    print()
