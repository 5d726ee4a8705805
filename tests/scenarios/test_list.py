"""chase list"""

import tomllib


def test_it_shows_each_hunter_and_prey_with_its_defaults(chase):
    text = chase("list").stdout
    for word in ("mtscopa", "iara", ":eps=2", ":step=0.1", "astar", "scripted", ":rest=10"):
        assert word in text


def test_run_takes_everything_listed_over_the_whole_range_of_each_parameter(chase, tmp_path):
    def spellings(entries):
        for entry in entries:
            takes_file = any(each["type"] == "path" for each in entry["parameters"])
            name = entry["name"] + (":file=stay.txt" if takes_file else "")
            yield name
            for parameter in entry["parameters"]:
                numbers = {parameter[key] for key in ("min", "default", "max") if key in parameter}
                for value in parameter.get("choices", sorted(numbers)):
                    yield f"{name}:{parameter['name']}={value}"

    listed = chase.json("list")
    hunters = list(spellings(listed["hunters"]))
    (tmp_path / "a.map").write_text("type octile\nheight 2\nwidth 4\nmap\n.@..\n....\n")
    (tmp_path / "stay.txt").write_text("version 1\nstay\n")
    for prey in spellings(listed["prey"]):
        if prey.startswith(("flee", "trailmax", "minimax", "optimal")):
            racing = [hunter for hunter in hunters if hunter != "clairvoyant"]
        else:
            racing = hunters
        results = chase.json("run", "a.map", "--hunters", ",".join(racing), "--prey", prey,
                             "--limits", "none", "--instances", 3)["results"]
        assert [(row["hunter"], row["hunter_failed"]) for row in results] == [
            (hunter, 0) for hunter in racing]


def test_it_shows_each_behaviour_with_its_keys_and_metrics(chase):
    text = chase("list").stdout
    for word in ("pursue", "heading = false", 'search = "least-visited"', "goal = REGION",
                 "-> share_captured", "turn_rate = 180", "view_angle = 360"):
        assert word in text


def test_a_pursuit_scene_takes_each_listed_value_of_each_key(chase, maps):
    def values(parameter):
        if parameter["type"] == "number":
            return [parameter["min"], parameter["max"]]
        return parameter.get("choices", ["true"] if parameter["type"] == "flag" else [])

    listed = chase.json("list")
    entries = {entry["name"]: entry for entry in listed["behaviours"] + listed["stages"]}
    for name, table in (("pursue", "group.0"), ("evade", "group.1"), ("robots", "robots")):
        for parameter in entries[name]["parameters"]:
            for value in values(parameter):
                metrics = chase.json("simulate", maps.parent / "scenarios/scenes/robots.toml",
                                     "--set", "steps=3", "--threads", 1,
                                     "--set", f"{table}.{parameter['name']}={value}")["metrics"]
                assert metrics["steps"] > 0


def test_it_describes_the_columns_that_run_writes(chase, maps, tmp_path):
    chase("run", maps / "rooms.map", "--hunters", "jps", "--instances", 1, "--csv", "runs.csv")
    columns = chase.json("list")["chase_columns"]
    header = (tmp_path / "runs.csv").read_text().splitlines()[0]
    assert [column["name"] for column in columns] == header.split(",")
    options = {word for column in columns for word in column["help"].split() if word[:2] == "--"}
    assert "--hunter-count" in options
    assert options <= set(chase("run", "--help").stdout.split())


def test_it_describes_every_key_of_the_shipped_worlds(chase, maps):
    def keys(path, value):
        for table in value if isinstance(value, list) else [value]:
            for key, inner in table.items():
                within = f"{path}.{key}"
                yield from keys(within, inner) if within in listed else [(path, key)]

    listed = {table["name"].strip("[]"): {key["name"] for key in table["parameters"]}
              for table in chase.json("list")["scene_tables"]}
    scenes = [tomllib.loads(file.read_text())
              for file in (maps.parent / "scenarios/scenes").glob("*.toml")]
    used = {pair for scene in scenes for name in scene.keys() & listed.keys()
            for pair in keys(name, scene[name])}
    assert {("world.ramp", "width"), ("roadmap", "nodes")} <= used
    assert [(table, key) for table, key in used if key not in listed[table]] == []


def test_a_table_within_the_world_is_one_of_its_keys_and_of_no_other(chase, maps):
    scene = maps.parent / "scenarios/scenes/circle.toml"
    assert "ramp" in chase("simulate", scene, "--set", "world.rump=1", code=2).stderr
    assert "unknown key" in chase("simulate", scene, "--set", "roadmap.ramp=1", code=2).stderr
