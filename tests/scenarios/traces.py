"""Reading, writing and recording traces, for the tests of replays."""

import base64
import csv
import gzip
import json
import re
from pathlib import Path

STORED = Path(__file__).resolve().parents[1] / "stored" / "trace-1"
AWKWARD = '<b>&"x"'
COLUMNS = ["x", "y", "z", "heading", "group", "state", "presence"]


def decode(data):
    """A reader made from docs/formats.md alone. Gives the head, and the takes with their frames."""
    lines = map(json.loads, gzip.decompress(data).splitlines())
    head = next(lines)
    takes = []
    for _ in range(head["takes"]):
        take, agents = next(lines), []
        take["frames"] = [next(lines) for _ in range(take["frames"])]
        for frame in take["frames"]:
            count = frame.get("agents", len(agents))
            agents = (agents + [dict.fromkeys(COLUMNS, 0)] * count)[:count]
            agents = [{key: agent[key] + (frame[key][i] if key in frame else 0) for key in COLUMNS}
                      for i, agent in enumerate(agents)]
            frame["agents"] = [agent | {axis: agent[axis] / head["scale"] for axis in "xyz"}
                               for agent in agents]
        takes.append(take)
    return head, takes


def trace_in(page):
    return base64.b64decode(re.search(r'octet-stream">([^<]*)<', page.read_text())[1])


def lines_of(head, frames, **take):
    """The lines of a trace of one take, whose frames list their agents' own values."""
    lines = [{"format": "chase-trace", "version": 1, "scale": 100} | head,
             {"frames": len(frames)} | take]
    last = {key: [] for key in COLUMNS}
    for frame in frames:
        now = {key: [round(agent.get(key, 0) * (100 if key in "xyz" else 1))
                     for agent in frame["agents"]] for key in COLUMNS}
        changes = {key: [new - old for new, old in zip(now[key], last[key] + [0] * len(now[key]))]
                   for key in COLUMNS}
        lines.append(frame | changes | {"agents": len(frame["agents"])})
        last = now
    return lines


def save(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


def box(left, low, right, high, z=0):
    return [[left, low, z], [right, low, z], [right, high, z], [left, high, z]]


def building():
    """Two floors of 40 by 20. A guard walks up the ramp, and a thief upstairs changes sides."""
    head = {
        "title": AWKWARD,
        "storeys": [{"name": "ground", "base": 0}, {"name": AWKWARD, "base": 4}],
        "groups": [{"name": "guards", "radius": 0.8, "view_range": 8, "view_angle": 1.5},
                   {"name": AWKWARD, "radius": 0.8}],
        "states": ["searching", "chasing", AWKWARD],
        "layers": [{"name": AWKWARD}], "series": [AWKWARD],
        "shapes": [
            {"kind": "floor", "outline": box(0, 0, 40, 20)},
            {"kind": "floor", "outline": box(0, 0, 40, 20, 4), "holes": [box(10, 2, 30, 6, 4)]},
            {"kind": "floor", "outline": [[10, 2, 0], [30, 2, 4], [30, 6, 4], [10, 6, 0]]},
            {"kind": "obstacle", "outline": box(4, 12, 8, 16), "height": 4},
            {"kind": "obstacle", "outline": box(12, 12, 16, 16), "height": 8},
            {"kind": "obstacle", "outline": box(20, 12, 24, 16, 4), "height": 3},
            {"kind": "goal", "outline": box(34, 14, 39, 19), "label": AWKWARD}],
        "roadmap": {"nodes": [[2, 9], [20, 9], [38, 9]],
                    "links": [{"from": 0, "to": 1}, {"from": 1, "to": 2}]}}
    frames = [{"time": step / 10, "numbers": [step / 30],
               "thoughts": [{"agent": 0, "ns": 100 * (step + 1)}],
               "marks": [{"kind": "discs", "layer": 0, "radius": 1.5, "points": [[28, 14]]}],
               "agents": [{"x": 5 + step, "y": 4, "z": min(max(step - 5, 0) / 5, 4),
                           "state": step // 20},
                          {"x": 35, "y": 12, "z": 4, "group": int(step < 28), "state": 2}]}
              for step in range(31)]
    frames[10]["links"] = [{"link": 0, "bends": [[11, 11]]}, {"link": 1, "broken": True}]
    frames[20]["links"] = [{"link": 0}, {"link": 1}]
    return lines_of(head, frames, name=AWKWARD, heat=AWKWARD, outcome=AWKWARD, limit_ns=2500)


def record(chase, *words):
    chase("run", *words, "--trace", "a.trace", "--csv", "a.csv")
    with open(chase.folder / "a.csv") as file:
        return *decode((chase.folder / "a.trace").read_bytes()), list(csv.DictReader(file))


def hall(folder, name="hall.map"):
    (folder / name).write_text("type octile\nheight 3\nwidth 12\nmap\n"
                               "..........@.\n..........@.\n@@@@@@@@@@@@\n")
    return [name, "--from", "0,0", "--prey", "still", "--limits", "none"]
