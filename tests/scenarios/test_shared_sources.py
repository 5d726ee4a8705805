"""The awkward ROS grids and maps of the shared folder."""

import pytest

LAB = ["@@@@@", "....@", "@@@@@"]


@pytest.mark.parametrize("name, unknown, rows", [
    ("occ1", "free", [".@@."]), ("free0", "blocked", ["..@."]), ("bmp", "blocked", LAB),
    ("nan-yaw", "blocked", LAB), *[(name, "blocked", ["..@."])
                                   for name in ["negno", "plus", "comment"]]])
def test_a_ros_grid_is_read_as_ros_reads_it(chase, shared, tmp_path, name, unknown, rows):
    chase("import", shared(f"inputs/ros/{name}.yaml"), "--unknown", unknown, "-o", "a.map")
    assert (tmp_path / "a.map").read_text().splitlines()[4:] == rows


def test_a_warehouses_stations_are_nodes(chase, shared):
    assert chase.json("info", shared("inputs/stations.map"))["nodes"] == 20
