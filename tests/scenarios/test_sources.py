"""`chase fetch`, against a server on this machine, and `chase import`."""

import io
import math
import random
import struct
import threading
import zipfile
import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

MAP = "type octile\nheight 1\nwidth 3\nmap\n...\n"
SCENARIO = "version 1\n0\ta.map\t3\t1\t0\t0\t2\t0\t2\n"
MAPS, SCENARIOS = "/room/room-map.zip", "/room/room-scen.zip"


def archive(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_STORED) as file:
        for name, text in files.items():
            file.writestr(name, text)
    return buffer.getvalue()


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        body = self.server.files.get(self.path)
        if body is None:
            return self.send_error(404)
        self.send_response(200)
        if self.server.says_length:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:-30] if self.path == self.server.cut_off else body)

    def log_message(self, *words):
        pass


@pytest.fixture
def site(chase, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = HTTPServer(("127.0.0.1", 0), Site)
    server.files = {MAPS: archive({"deep/a.map": MAP, "__MACOSX/._a.map": "", "a.png": ""}),
                    SCENARIOS: archive({"a.map.scen": SCENARIO})}
    server.requests, server.cut_off, server.says_length = 0, None, True
    server.fetch = lambda *words, **options: chase(
        "fetch", "rooms", "--base-url", f"http://127.0.0.1:{server.server_port}/", *words,
        **options)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def files_under(folder):
    return {str(file.relative_to(folder)): file.read_text()
            for file in folder.rglob("*") if file.is_file()}


def test_a_set_is_fetched_once_and_a_sweep_finds_it(chase, site, tmp_path):
    site.fetch()
    assert files_under(tmp_path) == {"cache/maps/rooms/a.map": MAP,
                                     "cache/maps/rooms/a.map.scen": SCENARIO}
    assert "fetched before" in site.fetch().stdout and site.requests == 2
    (tmp_path / "suite.toml").write_text(
        'version = 1\nlimits = "none"\nscen = true\n[[map]]\nfile = "rooms/a.map"\n')
    assert chase.json("sweep", "suite.toml", "-o", "out")["rows"] == 2


@pytest.mark.parametrize("says_length, code, cause", [(True, 4, "cannot download"),
                                                      (False, 3, "no whole zip archive")])
def test_a_cut_off_download_changes_nothing(site, tmp_path, says_length, code, cause):
    site.fetch()
    before = files_under(tmp_path)
    site.files[MAPS] = archive({"a.map": MAP.replace("...", ".@.")})
    site.cut_off, site.says_length = SCENARIOS, says_length
    message = site.fetch("--again", code=code).stderr
    assert SCENARIOS in message and cause in message
    assert files_under(tmp_path) == before
    site.cut_off = None
    site.fetch("--again")
    assert ".@." in files_under(tmp_path)["cache/maps/rooms/a.map"]


@pytest.mark.parametrize("name", ["../../b.map", "deep/../../b.map", "..\\b.map", "{}/b.map"])
def test_a_path_that_leads_outside_refuses_the_archive(site, tmp_path, name):
    site.files[MAPS] = archive({"a.map": MAP, name.format(tmp_path): MAP})
    assert "leads outside" in site.fetch(code=3).stderr
    assert files_under(tmp_path) == {}


def test_links_damage_and_missing_files_are_refused(site, tmp_path):
    sound = site.files[MAPS]
    link = zipfile.ZipInfo("b.map")
    link.external_attr = 0o120777 << 16
    for body, code, cause in [(archive({link: "../b.map"}), 3, "is a link"),
                              (sound.replace(b"octile", b"octopi"), 3, "CRC"),
                              (archive({"a.png": ""}), 3, "holds no map"),
                              (b"<html>moved</html>", 3, "no whole zip"),
                              (None, 4, "404")]:
        site.files[MAPS] = body
        assert cause in site.fetch(code=code).stderr
    assert files_under(tmp_path) == {}


def test_a_misspelt_set_gets_the_nearest_before_any_download(site):
    assert "did you mean 'mazes'" in site.fetch("mazez", code=2).stderr
    assert site.requests == 0


@pytest.mark.parametrize("name", ["my maps", "a#b?c", "100%", "a%20b", "forêt [1] & {2}+\t"])
def test_a_mirrors_folder_may_be_typed_as_it_is_named_or_as_a_url(chase, tmp_path, name):
    folder = tmp_path / name
    (folder / "room").mkdir(parents=True)
    for path, files in [(MAPS, {"a.map": MAP}), (SCENARIOS, {"a.map.scen": SCENARIO})]:
        (folder / path[1:]).write_bytes(archive(files))
    for url in [f"file://{folder}", f"file://localhost{folder}/", folder.as_uri()]:
        [fetched] = chase.json("fetch", "rooms", "--again", "--base-url", url)["sets"]
        assert (fetched["maps"], fetched["scenarios"], fetched["downloaded"]) == (1, 1, True)


def test_a_space_in_a_sites_path_is_escaped(chase, site):
    site.files = {"/my%20maps" + path: body for path, body in site.files.items()}
    chase("fetch", "rooms", "--base-url", f"http://127.0.0.1:{site.server_port}/my maps")
    assert site.requests == 2


def png(rows, colour_type=0, depth=8, size=None, interlace=0, extra=()):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(
            ">I", zlib.crc32(kind + data))

    samples = {0: 1, 2: 3, 3: 1, 6: 4}[colour_type] * depth // 8
    header = struct.pack(">IIBBBBB", *(size or (len(rows[0]) // samples, len(rows))), depth,
                         colour_type, 0, 0, interlace)
    pixels = zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))
    chunks = [(b"IHDR", header), *extra, (b"IDAT", pixels), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*each) for each in chunks)


def bmp(pixels, bits, packing=0, table=(), size=(2, 2), header=40):
    """`table` is the palette or the masks."""
    info = struct.pack("<IiiHHIIiiII", header, *size, 1, bits, packing, len(pixels), 0, 0,
                       len(table) if bits <= 8 else 0, 0)
    info = (info + struct.pack(f"<{len(table)}I", *table)).ljust(header, b"\0")
    start = 14 + len(info)
    return b"BM" + struct.pack("<III", start + len(pixels), 0, start) + info + bytes(pixels)


GREYS = [0, 0x646464, 0xc8c8c8, 0xffffff]


def imported(chase, name, content, *words):
    (chase.folder / name).write_bytes(content)
    chase("import", name, "-o", "out.map", *words)
    return (chase.folder / "out.map").read_text().splitlines()[4:]


@pytest.mark.parametrize("content", [
    png([[255, 0], [100, 200]]),
    png([[255, 255, 0, 0], [100, 0, 200, 0]], depth=16),
    png([[255, 255, 255, 0, 0, 0], [255, 0, 0, 255, 255, 0]], colour_type=2),
    png([[0, 0, 0, 0, 0, 0, 0, 255], [0, 0, 0, 200, 0, 0, 0, 50]], colour_type=6),
    png([[0b10000000], [0b01000000]], depth=1, size=(2, 2)),
    png([[255], [0], [100, 200]], size=(2, 2), interlace=1),
    png([[0, 1], [1, 2]], colour_type=3,
        extra=[(b"PLTE", bytes([0] * 6 + [255] * 3)), (b"tRNS", b"\0")]),
    bmp([100] * 3 + [200] * 3 + [0, 0] + [255] * 3 + [0] * 5, 24),
    bmp([255] * 3 + [0] * 5 + [100] * 3 + [200] * 3 + [0, 0], 24, size=(2, -2)),
    bmp(struct.pack("<4I", *GREYS[1:], 0), 32),
    bmp(struct.pack("<4I", 200 << 24, 50 << 24, 0, 255 << 24), 32, 3,
        [0xff0000, 0xff00, 0xff, 0xff000000], header=124),
    bmp(struct.pack("<4H", 0x7c00, 0x7fe0, 0x7fff, 0), 16),
    bmp(struct.pack("<4H", 0x07e0, 0xf81f, 0xffff, 0), 16, 3, [0xf800, 0x7e0, 0x1f]),
    bmp([1, 2, 0, 0, 3, 0, 0, 0], 8, 0, GREYS),
    bmp([0x12, 0, 0, 0, 0x30, 0, 0, 0], 4, 0, GREYS),
    bmp([0x80, 0, 0, 0, 0x40, 0, 0, 0], 1, 0, [0xffffff, 0]),
    bmp([0, 3, 1, 2, 0, 0, 0, 0, 1, 3, 3, 0, 0, 1], 8, 1, GREYS),
    bmp([0, 2, 1, 0, 1, 2, 0, 0, 1, 3, 0, 1], 8, 1, GREYS),
    bmp([2, 0x12, 0, 0, 0, 3, 0x30, 0, 0, 1], 4, 2, GREYS),
    b"P5\n2 2# version 2\n# by hand\n255# 7\n\xff\x0a\x64\xc8",
    b"P2\r# 3 3\r2 2\r2\r2 0#9\r0 1",
    b"P5 2 2 1\n\1\0\0\1",
    b"P5\n# saved\n2 2\n255\n\xff\x0a\x64\xc8",
    b"P5 2 2 1000\n\x03\xe8\x00\x00\x01\x00\x03\x00",
    b"P2\r\n2 2\r\n15\r\n15 0\r\n5 12\r\n"])
def test_bright_pixels_are_passable_in_every_kind_of_picture(chase, content):
    assert imported(chase, "plan", content) == [".@", "@."]
    assert imported(chase, "plan", content, "--invert") == ["@.", ".@"]


def test_clearance_and_cell_size_agree_with_brute_force(chase):
    draw = random.Random(5)
    walls = {(draw.randrange(41), draw.randrange(31)) for _ in range(8)}
    walls |= {(x, y) for x in range(10, 15) for y in range(20, 26)}
    picture = png([[0 if (x, y) in walls else 255 for x in range(41)] for y in range(31)])
    blocked = {(x // 2, y // 2) for x in range(41) for y in range(31)
               if any(math.dist((x, y), wall) <= 3.2 for wall in walls)}
    assert imported(chase, "plan.png", picture, "--clearance", 3.2, "--cell-size", 2) == [
        "".join("@" if (x, y) in blocked else "." for x in range(21)) for y in range(16)]


ROS = """image: scan.pgm
resolution: 0.05
origin: [-1.0, 2, 0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
"""


@pytest.fixture
def scan(tmp_path):
    (tmp_path / "scan.pgm").write_bytes(b"P5 4 2 255\n" + bytes([254, 254, 205, 0] + [254] * 4))


@pytest.mark.parametrize("text, words, rows", [
    (ROS, [], ["..@@", "...."]),
    (ROS, ["--unknown", "free"], ["...@", "...."]),
    (ROS, ["--cell-size", 0.1], [".@"]),
    (ROS, ["--clearance", 0.05], [".@@@", "..@@"]),
    (ROS.replace("negate: 0", "negate: true"), [], ["@@@.", "@@@@"]),
    (ROS + "mode: raw\n", [], ["@@@.", "@@@@"])])
def test_a_ros_grid_is_read_by_its_thresholds(chase, scan, text, words, rows):
    assert imported(chase, "scan.yaml", text.encode(), *words) == rows


@pytest.mark.parametrize("mode", ["trinary", "scale"])
@pytest.mark.parametrize("free, occupied, blocked, opened", [
    (0.1, 1.0, ".@@@", "...@"), (0.0, 1.0, ".@@@", "...@"), (0.2, 0.6, "..@@", "..@@")])
def test_a_pixel_at_a_threshold_has_passed_it(chase, tmp_path, mode, free, occupied, blocked,
                                              opened):
    (tmp_path / "scan.pgm").write_bytes(b"P5 4 1 255\n" + bytes([255, 204, 102, 0]))
    text = ROS.replace("0.196", str(free)).replace("0.65", str(occupied)) + f"mode: {mode}\n"
    assert imported(chase, "scan.yaml", text.encode()) == [blocked]
    assert imported(chase, "scan.yaml", text.encode(), "--unknown", "free") == [opened]


@pytest.mark.parametrize("mode, row", [("", "..@@"), ("mode: trinary", "..@@"),
                                       ("mode: scale", "...@")])
def test_the_savers_grey_is_unknown_in_a_trinary_grid(chase, scan, mode, row):
    text = (ROS.replace("0.196", "0.25") + mode).encode()
    assert imported(chase, "scan.yaml", text)[0] == row
    assert imported(chase, "scan.yaml", text, "--unknown", "free")[0] == "...@"


@pytest.mark.parametrize("word, row", [*[(word, "..@@") for word in ["no", "Off", "n", "+0"]],
                                       *[(word, "@@@.") for word in ["YES", "on", "1", "2"]]])
def test_negate_is_any_truth_value_of_yaml(chase, scan, word, row):
    text = ROS.replace("negate: 0", f"negate: {word}")
    assert imported(chase, "scan.yaml", text.encode())[0] == row


@pytest.mark.parametrize("yaw", ["0", "+0.0", "-nan", "nan", ".NaN"])
def test_a_ros_grid_reports_its_corner(chase, scan, tmp_path, yaw):
    (tmp_path / "scan.yaml").write_text(ROS.replace("2, 0]", f"+2, {yaw}]"))
    warning = chase("import", "scan.yaml", "-o", "out.map").stderr
    assert ("scan.yaml:3: the yaw is not a number" in warning) == ("nan" in yaw.lower())
    fields = chase.json("import", "scan.yaml", "-o", "out.map")
    assert (fields["corner_x"], fields["corner_y"]) == pytest.approx((-1, 2.1))


@pytest.mark.parametrize("content, message", [
    (ROS.replace("0.05", "fine").encode(), "bad:2: resolution must be a number"),
    (ROS.replace("image", "picture").encode(), "needs 'image'"),
    (ROS.replace("scan", "lost").encode(), "lost.pgm"),
    (ROS.replace("2, 0]", "2").encode(), "bad:4:"),
    (ROS.replace("-1.0", "nan").encode(), "bad:3: origin must be a number"),
    (ROS.replace("negate: 0", "negate: maybe").encode(), "bad:4: negate must be 0 or 1"),
    (bmp([0] * 12, 24), "cut short"),
    (bmp([0] * 99, 24, size=(16000, 16000)), "too short"),
    (bmp([255, 0] * 9, 8, 1, GREYS, size=(16000, 16000)), "too short"),
    (bmp([2, 3, 0, 0], 8, 1, GREYS), "cut short"),
    (bmp([0] * 16, 24, size=(-2, 2)), "cannot be -2 x 2"),
    (bmp([9] * 8, 8, 0, GREYS), "no colour 9"),
    (bmp([0] * 8, 0, 5), "this kind of BMP"),
    (b"BM", "cut short"),
    (b"P5 4 4 255\n\0\0", "too short for 4 x 4"),
    (b"P2 2 1 255\n\n0 x", "bad:3: a pixel must be a whole number"),
    (png([[255, 0]])[:-20], "damaged"),
    (png([[255, 0]], size=(16000, 16000)), "too short"),
    (png([[0, 0]]), "no cell is passable"),
    (b"\xff\xd8\xff\xe0\0\x10JFIF", "this is no PNG, PGM or BMP")])
def test_a_bad_file_gets_its_cause_and_writes_nothing(chase, scan, tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    assert message in chase("import", "bad", "-o", "out.map", code=3).stderr
    assert not (tmp_path / "out.map").exists()
