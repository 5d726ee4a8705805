"""The lists of `chase query --pairs`, as users and their tools write them."""

import random

import pandas as pd
import pytest

PAIRS = [(0, 0, 5, 1), (4, 2, 1, 0), (3, 1, 3, 2)]
DISTANCES = [abs(sx - gx) + abs(sy - gy) for sx, sy, gx, gy in PAIRS]


@pytest.fixture
def ask(chase, tmp_path):
    """Of an open map, or of a ring on which 1 to 2 costs 1 and the way back 9."""
    (tmp_path / "map").write_text("type octile\nheight 3\nwidth 6\nmap\n" + "......\n" * 3)
    (tmp_path / "graph").write_text("p sp 2 2\na 1 2 1\na 2 1 9\n")

    def query(text, source="map", code=0):
        chase("build", source, "-o", "a.cpd")
        result = chase("query", "a.cpd", "--pairs", "-", input=text, code=code)
        return result.stderr if code else list(map(float, result.stdout.split()))

    return query


@pytest.mark.parametrize("names", [
    "sx,sy,gx,gy", "SX,SY,TX,TY", "start_x,start_y,goal_x,goal_y", "x1,y1,x2,y2", "x0,y0,x1,y1",
    "Start X,Start Y,End X,End Y", "fromX,fromY,toX,toY", "x.src,y.src,x.dst,y.dst",
    "source_col,source_row,target_col,target_row", "hunter_x,hunter_y,prey_x,prey_y"])
@pytest.mark.parametrize("separator", ",;\t")
def test_columns_are_found_by_name_among_others(ask, names, separator):
    table = pd.DataFrame(PAIRS, columns=names.split(","))
    table["a note"] = ['one, "two"; three', "", "7 8"]
    table["cost"] = [1.5, None, 3]
    order = random.Random(names + separator).sample(list(table), 6)
    assert ask(table[order].to_csv(sep=separator)) == DISTANCES


@pytest.mark.parametrize("header, separator", [
    ("sx gx sy gy", " "), ("# sx gx sy gy", " "), ("#sx,gx,sy,gy", ","), ("sx,gx,sy,gy", " "),
    ("# sx, gx, sy, gy\n# by hand", "\t"), ("sx\tgx\tsy\tgy", "\t\t")])
def test_a_header_may_be_a_comment_or_have_its_own_separator(ask, header, separator):
    rows = [separator.join(map(str, [sx, gx, sy, gy])) for sx, sy, gx, gy in PAIRS]
    assert ask("\n".join([header, *rows])) == DISTANCES


@pytest.mark.parametrize("title", [
    "Pairs", "sep=,", "Pairs for run 3 of the test,,,\n,,,\nBy hand", '"Run 3, all",,,'])
def test_a_title_may_stand_above_a_header(ask, title):
    rows = [f"{gx},{gy},{sx},{sy}" for sx, sy, gx, gy in PAIRS]
    assert ask("\n".join([title, "gx,gy,sx,sy", *rows])) == DISTANCES


@pytest.mark.parametrize("text", [
    "1 2", "T S\n2 1", "to,from\n2,1", "id,Target Node,Source Node\n7,2,1", "v u\n2 1",
    "# to shops from depots\n1 2", "# to from\n2 1"])
def test_a_graphs_pair_keeps_its_direction(ask, text):
    assert ask(text, "graph") == [1]


@pytest.mark.parametrize("text, cause", [
    ("a,b,c,d\n0,0,1,1", ":1: this header has no column 'SX'"),
    ("Pairs\na,b,c,d\n0,0,1,1", ":2: this header has no column 'SX'"),
    ("Pairs", ":1: this header has no column 'SX'"),
    ("O 0 1\n0 0 1 1", ":1: this header has no column 'SX'"),
    ("text\n" * 99 + "sx,sy,gx,gy", ":51: this header has no column 'SX'"),
    ("sx,sy,gx,gy,tx\n0,0,1,1,2", ":1: both 'gx' and 'tx' could be 'GX'"),
    ("id,sx,sy,gx,gy,cost\n1,0,0,1,1", ":2: expected the 6 columns of line 1"),
    ("sx,sy,gx,gy,cost\n0,,1,1,2", ":2: expected the 5 columns of line 1"),
    ("0 0 1 1 2", ":1: expected 'SX SY GX GY'"),
    ("0 0 1 1\ngx gy sx sy", ":2: x must be a whole number")])
def test_what_would_need_a_guess_is_refused(ask, text, cause):
    assert cause in ask(text, code=3)
