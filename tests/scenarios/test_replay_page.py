"""A replay's page and its animation, as someone uses them in a browser."""

import base64
import re
from xml.etree import ElementTree

import pytest
from selenium.webdriver import ActionChains, Keys

from traces import AWKWARD, STORED, box, building, decode, hall, lines_of, record, save, trace_in

pytest_plugins = ["browser"]

BLUE, ORANGE, GREEN = [0x1f, 0x6f, 0xeb], [0xe8, 0x59, 0x0c], [0x12, 0x93, 0x6a]
FLOOR, WALL, CLOSED = [0xfc, 0xfb, 0xf8], [0x56, 0x60, 0x73], [0x8e, 0x2a, 0x4f]


class Page:
    """A replay in the browser. Each reading waits until the last change has been drawn."""

    def __init__(self, browser, path, fragment="frame=0", world=None):
        self.browser, self.world = browser, world
        browser.open(path, fragment)
        self.settle()

    def settle(self):
        self.browser.wait_until(lambda: self.browser.run("return document.body.ariaBusy=='false'"))

    def clock(self):
        self.settle()
        return self.browser.text("#clock")

    def pixel(self, layer, x, y):
        """The colour and opacity at a place of `world`, which is (width, height, y_down)."""
        self.settle()
        return self.browser.run("""
            const [layer, x, y, [width, height, down]] = arguments;
            const canvas = document.querySelector(layer);
            const scale = Math.min((canvas.width - 20) / width, (canvas.height - 20) / height);
            const copy = new OffscreenCanvas(1, 1).getContext("2d");  // rereading one is warned of
            copy.drawImage(canvas, -Math.floor(canvas.width / 2 + (x - width / 2) * scale),
              -Math.floor(canvas.height / 2 + (y - height / 2) * scale * (down ? 1 : -1)));
            return [...copy.getImageData(0, 0, 1, 1).data];
            """, layer, x, y, self.world)

    def stage(self, x, y):
        return self.pixel(".still", x, y)[:3]

    def action(self, x, y):
        *colour, opacity = self.pixel(".moving", x, y)
        return colour if opacity == 255 else opacity > 0

    def address(self):
        self.settle()
        return self.browser.run("return location.hash.slice(1)")

    def go(self, script):
        """Runs a script that changes the fragment, and waits until the page has been told."""
        self.browser.driver.execute_async_script(
            f'addEventListener("hashchange", () => arguments[0](), {{once: true}}); {script}')

    def view(self):
        """All that is shown: the pictures, the words, and how each control stands."""
        self.settle()
        return self.browser.run("""
            const all = (selector) => [...document.querySelectorAll(selector)];
            const hash = (text) => [...text].reduce((sum, c) => sum * 31 + c.charCodeAt(0) | 0, 0);
            return [all("canvas").map((canvas) => hash(canvas.toDataURL())),
              document.body.innerText, all("select, input").map((c) => [c.value, c.checked])];
            """)

    def legend(self):
        self.settle()
        return self.browser.run(
            'return [...document.querySelectorAll("#legend li")].map((key) => key.textContent)')

    def middle(self, selector):
        self.settle()
        return self.browser.run("""
            const {x, y, width, height} = document.querySelector(arguments[0])
              .getBoundingClientRect();
            return [x + width / 2, y + height / 2];""", selector)

    def touch(self, selector, *steps):
        """Each step lists the fingers' places, from the middle of an element. Then they lift."""
        left, top = self.middle(selector)
        kinds = ["touchStart", *["touchMove"] * (len(steps) - 1), "touchEnd"]
        for kind, fingers in zip(kinds, [*steps, []]):
            self.browser.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {
                "type": kind, "touchPoints": [{"x": left + x, "y": top + y} for x, y in fingers]})

    def tip(self):
        self.settle()
        return self.browser.find("#tip").text


def page_of(chase, lines=None):
    """The page of these lines, or else of the trace that has been recorded."""
    if lines:
        save(chase.folder / "a.trace", lines)
    chase("replay", "a.trace", "-o", "a.html")
    return chase.folder / "a.html"


@pytest.fixture
def building_page(chase):
    return page_of(chase, building())


def test_the_transport_plays_pauses_steps_and_scrubs(browser, building_page):
    page = Page(browser, building_page, "frame=12")
    assert page.clock() == "1.2 of 3.0 s"
    for button, clock in [("#forward", "1.3"), ("#back", "1.2")]:
        browser.click(button)
        assert page.clock().startswith(clock)
    browser.click("#scrub")  # in its middle
    assert (page.clock(), browser.text(".reading")) == ("1.5 of 3.0 s", "1.6 µs")
    for keys, clock in [(Keys.LEFT, "1.4"), (Keys.SHIFT + Keys.RIGHT, "2.4"), (Keys.HOME, "0")]:
        browser.press(keys)
        assert page.clock().startswith(clock)
    browser.choose("#speed", "0.1×")
    browser.click("#play")
    browser.wait_until(lambda: not browser.text("#clock").startswith("0.0"))
    browser.click("#play")
    assert "0.0" < page.clock() < "3.0" and browser.find(".outcome").text == ""
    browser.press(*[Keys.UP] * 8)
    browser.click("#play")
    assert (page.clock(), browser.find(".outcome").text) == ("3.0 of 3.0 s", AWKWARD)
    assert browser.text(".summary").endswith("6 over the limit of 2.5 µs")
    assert browser.text(".reading.over") == "3.1 µs, late"


def test_each_storey_shows_its_own_walls_and_agents(browser, building_page):
    page = Page(browser, building_page, "frame=0&storey=0", (40, 20, False))
    assert [page.stage(x, 14) for x in (6, 14, 22)] == [WALL, WALL, FLOOR]
    assert page.action(4.6, 4) == BLUE and page.action(34.6, 12) != ORANGE
    browser.choose("#storey", AWKWARD)
    assert [page.stage(x, 14) for x in (6, 14, 22)] == [FLOOR, WALL, WALL]
    assert page.action(4.6, 4) != BLUE and page.action(34.6, 12) == ORANGE
    browser.press(Keys.END)
    assert page.action(34.6, 4) == BLUE and page.action(34.6, 12) == BLUE
    browser.choose("#colour", "Colour by state")
    assert page.action(34.6, 12) == GREEN
    browser.choose("#storey", "All storeys")
    assert browser.texts(".storey-name") == ["ground", AWKWARD]


def test_toggles_hide_their_layers_and_links_bend_and_return(browser, building_page):
    page = Page(browser, building_page, "frame=10&storey=0", (40, 20, False))
    for toggle, place in [("#cones", (20, 5)), ("#trails", (9, 4)), (".layer", (28, 14)),
                          ("#roadmap", (11, 11))]:
        assert page.action(*place), toggle
        browser.click(toggle)
        assert not page.action(*place), toggle
    browser.press("r", Keys.LEFT)
    assert page.action(11, 9) and not page.action(11, 11)
    browser.press(Keys.RIGHT)
    assert page.action(11, 11) and not page.action(11, 9)
    browser.press(Keys.END)
    assert page.action(11, 9) and not page.action(11, 11)


def test_the_view_zooms_pans_darkens_and_names_an_agent(browser, building_page):
    page = Page(browser, building_page, "frame=0&storey=0&x=14&y=14&zoom=2", (40, 20, False))
    assert [page.stage(x, 10) for x in (20, 23.5, 24.5)] == [WALL, WALL, FLOOR]
    browser.click("#fit")
    assert page.stage(20, 14) == FLOOR
    pane = browser.find(".pane")
    ActionChains(browser.driver, duration=0).drag_and_drop_by_offset(pane, 150, 0).perform()
    assert page.stage(20, 14) == WALL
    browser.press("0", "+")
    assert page.stage(11, 16) == WALL
    browser.press("0", "d")
    assert max(page.stage(20, 14)) < 64
    page = Page(browser, building_page, "frame=0&storey=0&x=5&y=4")
    ActionChains(browser.driver, duration=0).move_to_element(browser.find(".pane")).perform()
    assert browser.text("#tip") == "agent 0: guards\nsearching\nat 5, 4\n100 ns, 0 expansions"


def test_the_address_follows_the_view_and_brings_it_back(chase, browser):
    head, *take = building()
    page = Page(browser, page_of(chase, [head | {"takes": 2}, *take, take[0] | {"heat": "second"},
                                         *take[1:]]))
    entries = browser.run("return history.length")
    browser.press("]", Keys.PAGE_UP, Keys.SHIFT + Keys.RIGHT)
    browser.press(Keys.UP, "v", "d", "+")
    browser.choose("#colour", "Colour by state")
    browser.click(".layer")
    assert page.address() == \
        "frame=10&heat=1&storey=0&colour=state&speed=2&cones=0&hide=0&zoom=1.5&theme=dark"
    pane = browser.find(".pane")
    ActionChains(browser.driver, duration=0).drag_and_drop_by_offset(pane, 77, 31).perform()
    assert "zoom=1.5&x=" in page.address()
    browser.run("arguments[0].dispatchEvent(new WheelEvent('wheel', {deltaY: -37, bubbles: true}))",
                pane)
    browser.wait_until(lambda: "zoom=1.645&" in page.address())
    assert browser.run("return history.length") == entries
    view = page.view()
    browser.driver.refresh()
    assert page.view() == view
    browser.driver.get("about:blank")
    browser.driver.back()
    assert page.view() == view


def test_a_setting_that_is_left_out_or_senseless_returns_to_its_default(browser, building_page):
    page = Page(browser, building_page, "frame=3")
    plain = page.view()
    page.go("location.hash = 'frame=last&storey=1&trails=0&cones=0&roadmap=0&colour=state&zoom=3"
            "&x=4&y=5&speed=0.25&theme=dark&hide=0'")
    changed = page.view()
    assert all(old != new for old, new in zip(plain, changed))
    page.go("history.back()")
    assert page.view() == plain
    page.go("history.forward()")
    assert page.view() == changed
    page.go("location.hash = 'frame=3&heat=7&storey=-1&zoom=big&speed=3&theme=<b>&hide=9,&x=%'")
    assert page.view() == plain
    browser.press(Keys.RIGHT)
    assert page.address() == "frame=4"


def test_playing_writes_the_address_only_when_it_starts_and_stops(browser, building_page):
    page = Page(browser, building_page, "frame=5&speed=8")
    browser.run("""
        const replace = history.replaceState.bind(history);
        window.written = [];
        history.replaceState = (...all) => { replace(...all); written.push(location.hash); };""")
    browser.click("#play")
    page.settle()
    assert browser.run("return written") == ["#frame=5&play=1&speed=8", "#frame=30&speed=8"]
    assert Page(browser, building_page, "frame=25&play=1&speed=8").address() == "frame=30&speed=8"


def test_keys_work_the_replay_after_a_menu_or_a_button_was_used(browser, building_page):
    page = Page(browser, building_page, "frame=5")
    browser.choose("#storey", "ground")
    browser.press(Keys.RIGHT, Keys.DOWN, "t")
    assert page.address() == "frame=6&storey=0&speed=0.5&trails=0"
    browser.choose("#speed", "64×")
    browser.press(Keys.HOME)
    assert page.address() == "frame=0&storey=0&speed=64&trails=0"
    for control, settings in [("#back", "trails=0"), ("#trails", ""), ("#theme", "theme=dark")]:
        browser.press(Keys.HOME)
        browser.click(control)
        browser.press(" ")
        assert page.address() == f"frame=30&storey=0&speed=64&{settings}".rstrip("&")


def test_a_control_that_was_reached_by_tab_keeps_its_own_keys(browser, building_page):
    page = Page(browser, building_page, "frame=5")
    for keys, address in [([Keys.TAB, Keys.TAB, Keys.DOWN], "frame=5&storey=0"),
                          ([Keys.RIGHT, Keys.DOWN], "frame=6&storey=1"),
                          ([Keys.TAB, Keys.TAB, " "], "frame=6&storey=1&trails=0"),
                          ([Keys.ESCAPE, *[Keys.UP] * 5, " "],
                           "frame=30&storey=1&speed=64&trails=0")]:
        ActionChains(browser.driver, duration=0).send_keys(*keys).perform()
        assert page.address() == address


def test_the_tip_keeps_up_with_what_is_under_the_mouse(browser, building_page):
    page = Page(browser, building_page, "frame=0&storey=0&x=5.5&y=4")
    ActionChains(browser.driver, duration=0).move_to_element(browser.find(".pane")).perform()
    assert "at 5, 4" in page.tip()
    browser.press(Keys.RIGHT)
    assert "at 6, 4" in page.tip()
    browser.press(Keys.END)
    assert page.tip() == ""


def test_fingers_name_an_agent_scrub_pinch_and_pan_on_a_phone(browser, building_page):
    browser.emulate(width=390)
    page = Page(browser, building_page, "frame=0&storey=0&x=5&y=4")
    page.touch(".pane", [(0, -20)])  # a finger is not exact
    assert "agent 0: guards\nsearching\nat 5, 4" in browser.wait_until(page.tip)
    page.touch("#forward", [(0, 0)])
    browser.wait_until(lambda: "at 6, 4" in page.tip())
    page.touch(".pane", [(-100, 0)])
    browser.wait_until(lambda: page.tip() == "")
    page.touch("#scrub", [(0, 0)])
    browser.wait_until(lambda: page.clock() == "1.5 of 3.0 s")
    page.touch(".pane", *[[(0, 0), (0, apart)] for apart in (39, 79, 119)])
    browser.wait_until(lambda: page.address() == "frame=15&storey=0&zoom=3&x=5&y=4")
    page.touch(".pane", [(0, 0)], [(0, 40)], [(0, 80)])
    browser.wait_until(lambda: re.search(r"&x=5&y=[5-7]\.", page.address()))


@pytest.mark.parametrize("width, media", [(390, ""), (1280, ""), (720, "print")])
def test_no_word_is_cut_and_the_panes_share_a_scale(chase, browser, maps, width, media):
    record(chase, maps / "rooms.map", "--instances", 1, "--limits", "20exp", "--max-rounds", 40,
           "--hunters", "mtscopa,astar,gaa,iara:eps=3.0000000000000000000000000000000000000001")
    browser.emulate(width=width, media=media)
    Page(browser, page_of(chase), "frame=last")
    assert browser.run("""
        const page = document.documentElement;
        const isCut = (each) => {
          const words = document.createRange();
          words.selectNodeContents(each);
          const {right, bottom} = words.getBoundingClientRect();
          const room = each.closest(".caption, body").getBoundingClientRect();
          return right > Math.min(room.right, page.clientWidth) || bottom > room.bottom ||
            each.scrollWidth > each.clientWidth;
        };
        return [...document.querySelectorAll("h1, .caption > *, #legend li, #clock, body")]
          .filter(isCut).map((each) => each.textContent.slice(0, 80));""") == []
    [(across, along)] = {tuple(pane.size.values()) for pane in browser.find_all(".pane")}
    assert min(across, along) >= 200
    assert media or browser.find("#scrub").size["width"] >= 300


def test_a_printout_is_light_names_its_choices_and_has_no_controls(browser, building_page):
    page = Page(browser, building_page, "frame=12&storey=1&theme=dark&hide=0", (40, 20, False))
    dark = page.view()
    browser.emulate(media="print")
    browser.wait_until(lambda: page.stage(6, 14) == FLOOR)
    shown = [each.get_attribute("id") for each in browser.find_all("button, input, select, #clock")
             if each.is_displayed()]
    assert shown == ["heat", "storey", "colour", "clock"]
    browser.emulate()
    pdf = base64.b64decode(browser.driver.print_page())
    assert len(re.findall(rb"/Type /Page\b", pdf)) == 1
    browser.wait_until(lambda: page.view() == dark)


def test_the_legend_has_one_key_for_each_mark_with_its_shape_and_colour(chase, browser):
    head, take, *frames = building()
    head["groups"][1]["name"] = "thieves"
    head["layers"] = [{"name": "aims", "group": 0}, {"name": "aims", "group": 1},
                      {"name": "doors"}, {"name": "doors"}, {"name": "unused"}]
    head["shapes"] += [{"kind": kind, "outline": box(1, 1, 2, 2), "group": group}
                       for kind, group in [("goal", 0), ("goal", 1), ("goal", 1), ("zone", 0)]]
    frames[3]["marks"] = [{"kind": kind, "layer": layer, "radius": 1, "points": box(1, 1, 2, 2)}
                          for layer, kind in enumerate(["discs", "rings", "polygon", "segments"])]
    frames[30]["presence"] = [0, 1]
    page = Page(browser, page_of(chase, [head, take, *frames]))
    assert page.legend() == [
        "guards", "thieves", "facing right", "caught", "on another storey", "its state", "trail",
        "field of view", "aims (guards)", "aims (thieves)", "doors", "floor",
        "floor of another storey", "obstacle", "ramp, rising", "goal", "goal (guards)",
        "goal (thieves)", "zone (guards)", "roadmap", "broken link", "thinking", "over the limit",
        "limit"]
    samples = dict(zip(page.legend(), browser.run("""
        return [...document.querySelectorAll("#legend li")].map((key) => {
          const pen = new OffscreenCanvas(28, 18).getContext("2d");
          pen.drawImage(key.querySelector("canvas"), 0, 0);
          return [...pen.getImageData(0, 0, 28, 18).data];
        });""")))
    assert len(set(map(tuple, samples.values()))) == len(samples)
    inside = {name: data[4 * (9 * 28 + 11):][:4] for name, data in samples.items()}
    assert inside["thieves"] == [*ORANGE, 255]
    assert inside["aims (guards)"][3] > 0 and inside["aims (thieves)"][3] == 0  # a disc, a ring
    for name, colour in [("goal (guards)", BLUE), ("goal (thieves)", ORANGE)]:
        assert inside[name][:3] == pytest.approx(colour, abs=7)
    browser.find_all(".layer")[2].click()
    assert page.address() == "frame=0&hide=2,3"


def test_a_click_on_any_part_of_a_bar_selects_its_frame(browser, building_page):
    page = Page(browser, building_page)
    plot = browser.find(".plot")
    width = plot.size["width"]
    for place, clock in [(9.15, "1.0"), (19.85, "2.0"), (0.15, "0.1")]:
        ActionChains(browser.driver, duration=0).move_to_element_with_offset(
            plot, round(width * (place / 30 - 0.5)), 0).click().perform()
        assert page.clock().startswith(clock)


def waits_shown(browser, frames):
    """For each frame from the first, whether the tip of the agent that was clicked says so."""
    return browser.driver.execute_async_script("""
        const [frames, done] = arguments, said = [];
        const look = () => {
          said.push(document.getElementById("tip").textContent.includes("late decision"));
          document.getElementById("forward").click();
          return said.length < frames ? requestAnimationFrame(look) : done(said);
        };
        requestAnimationFrame(look);""", frames)


@pytest.mark.parametrize("overrun", ["forfeit", "count"])
def test_a_hunter_that_stands_still_for_a_late_decision_says_so(chase, browser, tmp_path, overrun):
    _, [take], [row] = record(chase, *hall(tmp_path)[:-1], "3exp", "--to", "9,0", "--hunters",
                              "astar", "--overrun", overrun)
    places = [frame["agents"][0]["x"] for frame in take["frames"]]
    stood = [False] + [here == last for last, here in zip(places, places[1:])]
    assert int(row["overruns"]) > 0 and any(stood) == (overrun == "forfeit")
    page = Page(browser, page_of(chase), "frame=0&x=0.5&y=0.5&zoom=0.5")
    browser.click(".pane")
    assert waits_shown(browser, len(stood)) == stood
    assert ("stands still for a late decision" in page.legend()) == any(stood)


def test_one_that_is_late_and_chooses_to_stay_is_not_said_to_wait(chase, browser):
    frames = [{"time": time, "agents": [{}], "thoughts": [{"agent": 0, "ns": 9}] * (time > 0)}
              for time in range(4)]
    Page(browser, page_of(chase, lines_of({"groups": [{}]}, frames, limit_ns=5)))
    browser.click(".pane")
    assert waits_shown(browser, 4) == [False] * 4 and browser.text(".reading") == "9 ns, late"


def test_the_predators_page_explains_its_marks_and_a_team_that_waits(chase, browser):
    chase("simulate", STORED.parent / "scene-1/predators.toml", "--set", "method=central", "--set",
          "limit=1ns", "--set", "overrun=forfeit", "--set", "max_turns=5", "--trace", "a.trace")
    page = Page(browser, page_of(chase), "frame=2")
    assert page.legend() == ["predators", "prey", "facing right", "trail", "quadrants", "thinking",
                             "over the limit", "limit"]
    assert browser.text(".reading.over") == "stands still, late"


def test_walls_that_were_opened_leave_no_seams(chase, browser):
    head = {"y_down": True, "grid": {"width": 97, "height": 97, "costs": [0] * 97 * 97}}
    cells = [{"x": x, "y": y, "cost": 100} for x in range(30, 70) for y in range(30, 70)]
    Page(browser, page_of(chase, lines_of(head, [{"agents": [], "cells": cells}])))
    assert browser.run("""
        const pen = new OffscreenCanvas(100, 100).getContext("2d");
        for (const canvas of document.querySelectorAll(".pane canvas")) {
          pen.drawImage(canvas, 50 - (canvas.width >> 1), 50 - (canvas.height >> 1));
        }
        return [...new Set(pen.getImageData(0, 0, 100, 100).data)];""") == [*FLOOR, 255]


def test_hunters_play_side_by_side_while_a_door_closes_and_opens(chase, browser, tmp_path):
    (tmp_path / "door.txt").write_text("version 1\n2 close 5,1\n4 open 5,1\n")
    record(chase, *hall(tmp_path, AWKWARD)[:-1], "none,5exp", "--to", "9,0", "--events", "door.txt",
           "--hunters", "astar,gaa")
    page = Page(browser, page_of(chase), "frame=2", (12, 3, True))
    assert (browser.driver.title, browser.texts("h2")) == (AWKWARD, ["astar", "gaa"])
    assert [page.stage(9.5, 1.5), page.stage(10.5, 1.5)] == [FLOOR, WALL]
    assert [page.action(2.3, 0.5), page.action(9.3, 0.5)] == [BLUE, ORANGE]
    for key, door in [(Keys.RIGHT, CLOSED), (Keys.RIGHT, FLOOR), (Keys.LEFT, CLOSED)]:
        browser.press(key)
        assert page.stage(5.5, 1.5) == door
    browser.choose("#heat", "instance 0, limit 5exp")
    assert page.clock().startswith("round 0") and "of 5 expansions" in browser.text(".summary")


def overruns_shown(chase, browser):
    """For each take of a.trace, on which the page and the SVG must agree."""
    chase("replay", "a.trace", "-o", "a.html")
    chase("replay", "a.trace", "-o", "a.svg")
    Page(browser, chase.folder / "a.html")
    on_page, in_svg = [re.findall(r"(\d+) over the limit", text.replace(",", "")) for text in [
        " ".join(browser.texts(".summary")), (chase.folder / "a.svg").read_text()]]
    assert on_page == in_svg
    return on_page


@pytest.mark.parametrize("limit", ["20exp", "1us"])
@pytest.mark.parametrize("words", [[], ["--hunter-count", 4], [
    "--hunter-count", 3, "--prey-count", 2, "--overrun", "forfeit"]])
def test_a_replay_counts_the_overruns_of_the_csv(chase, browser, maps, limit, words):
    _, _, rows = record(chase, maps / "rooms.map", "--instances", 1, "--hunters", "astar,gaa",
                        "--limits", limit, "--max-rounds", 100, *words)
    assert int(rows[0]["overruns"]) > 0
    assert overruns_shown(chase, browser) == [row["overruns"] for row in rows]


@pytest.mark.parametrize("scene, changes", [
    ("trajectories-1/scene.toml", ["steps=6100", "group.watcher.limit=1ns",
                                   "group.walker.then=restart"]),
    ("scene-1/predators.toml", ["limit=1ns"])])
def test_a_scenes_replay_counts_the_overruns_of_its_metrics(chase, browser, scene, changes):
    words = [word for change in changes for word in ("--set", change)]
    metrics = chase.json("simulate", STORED.parent / scene, *words, "--trace", "a.trace")["metrics"]
    assert overruns_shown(chase, browser) == [f"{metrics['overruns']:.0f}"]


def test_a_thoughts_own_count_outranks_its_time(chase, browser, tmp_path):
    thoughts = [[{"ns": 900, "overruns": 0}], [{"ns": 50, "overruns": 3}],
                [{"agent": 0, "ns": 200}, {"agent": 1, "ns": 300}]]
    frames = [{"time": time, "agents": [{}, {}], "thoughts": each}
              for time, each in enumerate(thoughts)]
    save(tmp_path / "a.trace", lines_of({"version": 2, "groups": [{}]}, frames, limit_ns=100))
    assert overruns_shown(chase, browser) == ["5"]
    assert browser.find_all(".reading.over") == []
    Page(browser, tmp_path / "a.html", "frame=1")
    assert browser.text(".reading.over") == "50 ns, 3 late"


def test_a_wall_is_veiled_until_the_hunters_sense_it(chase, browser, tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 3\nwidth 12\nmap\n"
                                    "............\n............\n.@....@.....\n")
    head, [take], _ = record(chase, "a.map", "--from", "0,0", "--to", "11,0", "--prey", "still",
                             "--hunters", "astar", "--limits", "none", "--sensor", 2,
                             "--unexplored")
    assert head["belief"] == "open"
    assert {frame["time"]: frame["beliefs"] for frame in take["frames"] if "beliefs" in frame} == {
        1: [{"x": 1, "y": 2, "cost": 0}], 5: [{"x": 6, "y": 2, "cost": 0}]}
    page = Page(browser, page_of(chase), "frame=4", (12, 3, True))
    veiled = pytest.approx([(wall + 3 * floor) / 4 for wall, floor in zip(WALL, FLOOR)], abs=1)
    for key, shown in [(Keys.RIGHT, WALL), (Keys.LEFT, veiled)]:
        browser.press(key)
        assert [page.stage(x + 0.5, 2.5) for x in (1, 6)] == [WALL, shown]
    assert "not yet sensed" in page.legend()


def test_a_mark_that_stays_is_stored_once_and_drawn_in_every_frame(chase, browser, tmp_path):
    lines = building()
    for frame in lines[2:]:
        frame["marks"][0]["points"] = [[28, 14]] * 40
    save(tmp_path / "a.trace", lines)
    chase("replay", "a.trace", "-o", "a.html")
    (tmp_path / "b.trace").write_bytes(trace_in(tmp_path / "a.html"))
    chase("replay", "b.trace", "-o", "b.html")
    assert trace_in(tmp_path / "b.html") == trace_in(tmp_path / "a.html")
    _, [take] = decode(trace_in(tmp_path / "b.html"))
    assert [frame.get("kept") for frame in take["frames"]] == [None] + [[1]] * 30
    page = Page(browser, tmp_path / "b.html", "frame=3", world=(40, 20, False))
    assert page.action(28, 14) and not page.action(28, 18)


def test_the_first_frame_has_the_cells_that_are_closed_at_the_start(chase, browser, tmp_path):
    _, [take], _ = record(chase, *hall(tmp_path), "--to", "9,0", "--hunters", "astar", "--closed",
                          0.5)
    assert take["outcome"] == "walled in after 0 rounds"
    [frame] = take["frames"]
    closed = {(cell["x"], cell["y"]) for cell in frame["cells"] if cell["cost"] == 0}
    assert len(closed) >= 8 and not closed & {(0, 0), (9, 0)}
    page = Page(browser, page_of(chase), "frame=0", (12, 3, True))
    cells = [(x, y) for x in range(12) for y in range(2)]
    assert {(x, y) for x, y in cells if page.stage(x + 0.5, y + 0.5) == CLOSED} == closed
    chase("replay", "a.trace", "-o", "a.svg")
    path = ElementTree.parse(tmp_path / "a.svg").find(".//{*}path[@fill='#8e2a4f']").get("d")
    assert {(int(x), int(y)) for x, y in re.findall(r"M(\d+) (\d+)h", path)} == closed


def test_no_trail_crosses_a_periodic_corridor(chase, browser):
    head = {"period_x": 20, "groups": [{"radius": 0.2}],
            "shapes": [{"kind": "floor", "outline": box(0, 0, 20, 4)}]}
    frames = [{"time": time, "agents": [{"x": x, "y": 2}]} for time, x in enumerate([17, 19, 1, 3])]
    page = Page(browser, page_of(chase, lines_of(head, frames)), "frame=last", (20, 4, False))
    assert [page.action(x, 2) for x in (18, 10, 2)] == [True, False, True]


def test_terrain_is_tinted_by_height_and_a_crowd_may_grow(chase, browser):
    head = {"groups": [{"radius": 0.3}],
            "terrain": {"columns": 2, "rows": 2, "step_x": 101, "step_y": 101,
                        "heights": [0, 0, 9, 9]}}
    crowd = [{"x": 1 + i % 100, "y": 1 + i // 100} for i in range(10_000)]
    frames = [{"agents": crowd[:1]}, {"time": 1, "agents": crowd}]
    page = Page(browser, page_of(chase, lines_of(head, frames)), "frame=0", (101, 101, False))
    (low_red, low_green, _), (high_red, high_green, _) = page.stage(50, 2), page.stage(50, 99)
    assert low_green > low_red and high_red > high_green
    assert not page.action(100, 100)
    browser.click("#forward")
    assert page.action(100, 100)
    assert "400 agents, of up to 10000" in chase("replay", "a.trace", "-o", "a.svg").stderr


def test_names_stay_text_on_a_page_that_loads_nothing(browser, building_page):
    page = Page(browser, building_page, "frame=0&storey=1&x=35&y=12")
    browser.click(".pane")
    assert page.tip().startswith(f"agent 1: {AWKWARD}\n{AWKWARD}")
    assert browser.find_all("b, [src], [href]") == []
    for selector in ["h1", "h2", "#heat option", "#storey option", "#legend li", ".summary"]:
        assert AWKWARD in browser.texts(selector), selector


def test_an_svg_moves_its_agents_with_no_script(chase, browser, tmp_path):
    chase("replay", STORED / "building.trace", "-o", "a.svg", "--duration", "10s", "--storey", 1)
    browser.open(tmp_path / "a.svg")
    seen = [browser.run("""
        const svg = document.documentElement, stage = svg.querySelector("clipPath rect");
        svg.pauseAnimations();
        svg.setCurrentTime(arguments[0]);
        const [guard, thief] = svg.querySelectorAll("circle");
        return [Math.round(guard.transform.animVal[0].matrix.e / stage.width.baseVal.value * 40),
                getComputedStyle(guard).opacity, getComputedStyle(thief).fill];
        """, seconds) for seconds in (1, 8.8 * 27 / 30, 9.5)]
    assert seen == [[30, "0", "rgb(232, 89, 12)"], [32, "1", "rgb(232, 89, 12)"],
                    [35, "1", "rgb(31, 111, 235)"]]


def test_an_svg_closes_and_reopens_a_door(chase, browser, tmp_path):
    chase("replay", STORED / "chase.trace", "-o", "a.svg", "--duration", "12.5s")  # 1 s a round
    browser.open(tmp_path / "a.svg")
    closed = [browser.run("""
        document.documentElement.pauseAnimations();
        document.documentElement.setCurrentTime(arguments[0]);
        return document.querySelector("[fill='#8e2a4f']").isPointInFill(new DOMPoint(5.5, 1.5));
        """, seconds) for seconds in (1.5, 2.5, 3.5, 4.5)]
    assert closed == [False, True, True, False]
