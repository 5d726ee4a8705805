"""The speed of the searches that MtsCopa is compared with, and what the harness adds."""

import csv
import sys
from typing import Any

from .bench import Bench, MapFile, print_header, print_row


def warthog_rate(bench: Bench, source: MapFile, moves: int) -> float:
    report = bench.run(bench.tools["warthog"], "--alg", "astar4c" if moves == 4 else "astar",
                       "--scen", "thin.scen", "--map", bench.file(source))
    rows = list(csv.DictReader(report.output.splitlines(), delimiter="\t"))
    return sum(int(row["expanded"]) for row in rows) * 1e9 / sum(int(row["nanos"]) for row in rows)


def baselines(bench: Bench) -> None:
    if "warthog" not in bench.tools:
        print("skipped: --warthog is not given", file=sys.stderr)
        return
    print_header("Million expansions a second", "Moves", "warthog's A*", "Our A*", "I-ARA*",
                 "I-ARA* in chases")
    for source in bench.present(MapFile(path) for path in (
            "dao/orz100d", "rooms/32room_000", "random/random512-25-0")):
        version, *rows = bench.file(source, ".map.scen").read_text().splitlines()
        (bench.scratch / "thin.scen").write_text("\n".join([version, *rows[::25]]) + "\n")
        for moves in (4, 8):
            theirs = warthog_rate(bench, source, moves)
            entries = bench.benchmarks(source, moves, "^(search_astar|search_iara|chases/iara)$",
                                       "--scen", "thin.scen")
            ours = (entries[name]["expansions_per_second"]
                    for name in ("search_astar", "search_iara", "chases/iara"))
            print_row(source.name, moves, *(f"{rate / 1e6:.1f}" for rate in (theirs, *ours)))
    print()


def controlled_race(bench: Bench, source: MapFile, limit: str) -> Any:
    scenario = bench.file(source, ".map.scen")
    words = ["--scen", scenario] if scenario.is_file() else []
    entry, = bench.benchmarks(source, 4, f"^controlled_race/{limit}", *words).values()
    return entry


def late_moves(bench: Bench) -> None:
    print_header("Over 3us", "All moves", "First moves", "Later moves", "An idle hunter's")
    for source in bench.present([MapFile("dao/orz100d"), MapFile("rooms/32room_000")]):
        race = controlled_race(bench, source, "3us")
        for count in ("late", "moves"):
            race[f"later_{count}"] = race[f"mtscopa_{count}"] - race[f"first_{count}"]
        print_row(source.name, *(f"{race[f'{name}_late'] / race[f'{name}_moves']:.3%}"
                                 for name in ("mtscopa", "first", "later", "idle")))
    print()


def clock_share(bench: Bench) -> None:
    print_header("At 3000us", "MtsCopa, ns a move", "An idle hunter", "I-ARA* ÷ MtsCopa",
                 "Less the idle time")
    for source in bench.present([MapFile("wc3maps/darkforest", "G"),
                                 MapFile("wc3maps512/battleground"),
                                 MapFile("random/random512-25-0")]):
        race = controlled_race(bench, source, "3000us")
        ours, idle = (race[f"{name}_ns"] / race[f"{name}_moves"] for name in ("mtscopa", "idle"))
        net = {name: race[f"{name}_ns"] - idle * race[f"{name}_moves"]
               for name in ("mtscopa", "iara")}
        print_row(source.name, f"{ours:.0f}", f"{idle:.0f}",
                  f"{race['iara_ns'] / race['mtscopa_ns']:.0f}×",
                  f"{net['iara'] / net['mtscopa']:.0f}×")
    print()


def added_time(bench: Bench) -> None:
    print_header("Nanoseconds a move", "Bare loop", "Untimed chase", "Added", "Timed chase",
                 "Added")
    for source in bench.present(MapFile(path) for path in (
            "dao/den520d", "dao/orz100d", "rooms/32room_000")):
        entry = bench.benchmarks(source, 4, "^harness$", "--scen", bench.file(source, ".map.scen"),
                                 seconds=2)["harness"]
        bare, untimed, timed = (entry[f"{name}_ns"] for name in ("bare", "untimed", "timed"))
        print_row(source.name, f"{bare:.1f}", f"{untimed:.1f}", f"{untimed / bare - 1:.0%}",
                  f"{timed:.1f}", f"{timed - bare:.0f} ns")
    print()


def harness(bench: Bench) -> None:
    added_time(bench)
    late_moves(bench)
    clock_share(bench)
