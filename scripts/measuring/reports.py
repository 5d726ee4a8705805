"""How the time of `chase report` grows with its rows.

The rows are those of one real race, repeated under other maps' names and instances' numbers.
"""

import csv
import json
from pathlib import Path

from .bench import ROOT, Bench, print_header, print_row

INSTANCES = 250
ROWS_OF_INSTANCE = 8  # two hunters under four limits
DOMAINS = 6


def race(bench: Bench) -> list[dict[str, str]]:
    bench.chase("run", ROOT / "maps/rooms.map", "--instances", INSTANCES, "--csv", "race.csv")
    with (bench.scratch / "race.csv").open(newline="") as file:
        return sorted(csv.DictReader(file), key=lambda row: int(row["instance"]))


def write_results(folder: Path, sample: list[dict[str, str]], rows: int, maps: int) -> None:
    with open(folder / "runs.csv", "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(sample[0])
        for index in range(rows):
            instance = index // ROWS_OF_INSTANCE
            place = {"map": f"map{index * maps // rows}.map", "instance": str(instance)}
            writer.writerow((sample[index % len(sample)] | place).values())
    records = [{"path": f"map{i}.map", "domain": f"domain{i % DOMAINS}"} for i in range(maps)]
    manifest = {"format": "chase-manifest", "version": 1, "maps": records}
    (folder / "manifest.json").write_text(json.dumps(manifest))


def growth(bench: Bench) -> None:
    print_header("Maps", "100,000 rows", "1,000,000 rows", "Ratio", "CSV", "Peak memory", "Page")
    sample = race(bench)
    folder = bench.scratch / "results"
    folder.mkdir()
    for maps in (20, 500):
        best = []
        for rows in (100_000, 1_000_000):
            write_results(folder, sample, rows, maps)
            runs = [bench.run(bench.build_folder / "chase", "report", folder) for _ in range(2)]
            best.append(min(runs, key=lambda run: run.cpu_seconds))
        small, large = (run.cpu_seconds for run in best)
        table, page = ((folder / file).stat().st_size / 1e6 for file in ("runs.csv", "report.html"))
        print_row(maps, f"{small:.2f} s", f"{large:.2f} s", f"{large / small:.1f}",
                  f"{table:.0f} MB", f"{best[1].peak_bytes / 1e6:.0f} MB", f"{page:.2f} MB")
    print()
