"""What `chase report` writes: the page, in a browser, and the figures and tables beside it."""

import csv
import itertools
import random
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from pytest import approx

from report_samples import chase_row, only, paired_rows, random_pairs, report, scene_row

pytest_plugins = ["browser"]

HOSTILE = '<b>&"x"'
SVG = "{http://www.w3.org/2000/svg}"
BLUE, RED = "#0072b2", "#d55e00"


class Drawing:
    """Reads a figure of one panel back into numbers, through its own tick labels."""

    def __init__(self, path, log_y=False):
        self.root = ElementTree.parse(path).getroot()
        self.texts = [text.text for text in self.root.iter(SVG + "text")]
        self.log_y = log_y

    def axis(self, anchor, coordinate, shift, log):
        ticks = [(float(text.get(coordinate)) - shift, float(text.text.replace(",", "")))
                 for text in self.root.iter(SVG + "text")
                 if text.get("text-anchor") == anchor and re.fullmatch(r"[\d.,]+", text.text)]
        places, values = np.array(ticks).T
        fit = np.poly1d(np.polyfit(places, np.log(values) if log else values, 1))
        return (lambda place: np.exp(fit(place))) if log else fit

    def line(self, colour, dashed=False):
        *_, last = [path.get("d") for path in self.root.iter(SVG + "path")
                    if path.get("stroke") == colour and "L" in path.get("d")
                    and (path.get("stroke-dasharray") is not None) == dashed]
        x, y = np.array(re.findall(r"[ML]([\d.]+) ([\d.]+)", last), dtype=float).T
        return (list(self.axis("middle", "x", 0, False)(x)),
                list(self.axis("end", "y", 4, self.log_y)(y)))


def latex_blocks(latex):
    return [{"width": len(columns), "rows": [line[:-3].split(" & ") for line in body.splitlines()]}
            for columns, body in re.findall(
                r"begin\{tabular\}\{(\w+)\}.*?midrule\n(.*?)\\bottomrule", latex, re.S)]


def near(values):
    return approx(values, rel=0.01, abs=0.01)


def test_ratio_figures_plot_geometric_means_against_the_baselines_moves(chase):
    rows = [row for i in range(60) for level in [1 + i // 20] for row in [
        chase_row("mtscopa", i, 100 * level, 50),
        chase_row("new", i, 100 * level + 60, 50 * 10**level * [2, 0.5][i % 2])]]
    report(chase, rows)
    time = Drawing(chase.folder / "figures/time-new-vs-mtscopa.svg", log_y=True)
    assert time.line(BLUE) == (near([100, 200, 300]), near([10, 100, 1000]))
    moves = Drawing(chase.folder / "figures/moves-new-vs-mtscopa.svg")
    assert moves.line(BLUE)[1] == near([1.6, 1.3, 1.2])


def test_distribution_shows_the_clocks_floor_and_the_limit(chase):
    report(chase, paired_rows([(1, 1)], move_ns_histogram="20*90 4096*10"), clock={"floor_ns": 12})
    texts = Drawing(chase.folder / "figures/move-times.svg").texts
    assert {"clock's floor", "limit", "1 µs", "new", "mtscopa"} <= set(texts)
    assert "floor of 12 ns" in (chase.folder / "report.html").read_text()


def suite_figure(chase, rows, figure, **manifest):
    result = report(chase, rows, figures=[{"scene": "terrain", "name": "f", **figure}], **manifest)
    assert result["warnings"] == []
    return Drawing(chase.folder / "figures/f.svg")


def test_scatter_joins_the_variants_means_beside_a_curve(chase):
    rows = [scene_row(f"d{d}", seed, density=d, speed=4 - d + seed) for d in [3, 1, 2]
            for seed in [0, 1]]
    drawing = suite_figure(chase, rows, {
        "kind": "scatter", "x": "density", "y": "speed",
        "curves": [{"label": "Weidmann", "points": [[1, 4], [4, 1]]}]})
    assert drawing.line(BLUE) == (near([1, 2, 3]), near([3.5, 2.5, 1.5]))
    assert drawing.line("currentColor", dashed=True) == (near([1, 4]), near([4, 1]))
    assert {"Weidmann", "d1", "d2", "d3"} <= set(drawing.texts)


def test_series_orders_its_metrics_by_their_numbers(chase):
    rows = [scene_row(variant, 1, seen_1000=9 * k, seen_200=4 * k, seen_most=50, unseen_5=50)
            for variant, k in [("a", 1), ("b", 2)]]
    drawing = suite_figure(chase, rows, {"kind": "series", "y": "seen"})
    assert drawing.line(RED) == (near([200, 1000]), near([8, 18]))


def test_cost_lines_stand_beside_the_published_ones(chase):
    rows = [scene_row("lr", 1, turns=20, nodes=4), scene_row("greedy", 1, turns=40)]
    variants = [{"name": "lr", "published": {"turns": 18.5, "nodes": 4.2}}]
    drawing = suite_figure(chase, rows, {"kind": "cost", "x": "nodes", "y": "turns", "x_max": 0.5},
                           scenes=[{"name": "terrain", "variants": variants}])
    for (x, y), turns, nodes in [(drawing.line(BLUE), 20, 4), (drawing.line(RED), 40, 0),
                                 (drawing.line(BLUE, dashed=True), 18.5, 4.2)]:
        assert x[-1] == near(0.5) and y == near([turns * (1 + nodes * c) for c in x])


@pytest.mark.parametrize("change", [{"scene": "oops"}, {"x": "oops"}, {"variants": ["oops"]}])
def test_a_figure_of_what_never_ran_is_left_out_with_a_warning(chase, change):
    figure = {"kind": "cost", "scene": "terrain", "x": "n", "y": "n", **change}
    result = report(chase, [scene_row("a", 1, n=1)], figures=[figure])
    assert "oops" in result["warnings"][0] and len(result["figures"]) == 1


def test_names_stay_text_in_every_format(chase, browser):
    rows = (paired_rows([(2, 1)], map=HOSTILE) + paired_rows([(2, 1)], map="'=1+[a]_%") +
            [chase_row("../</script>\x01", 0, map=HOSTILE)])
    result = report(chase, rows, title=HOSTILE, notes=[HOSTILE])
    browser.open(chase.folder / "report.html")
    assert browser.find_all("b") == []
    assert browser.text("h1") == browser.driver.title == HOSTILE
    browser.choose("select[name=map]", HOSTILE)
    assert set(browser.texts("#table-ratios-by-map tbody tr:not([hidden]) td:first-child")) == {
        HOSTILE}

    drawings = [Drawing(chase.folder / path) for path in result["figures"]]
    assert sum(HOSTILE in drawing.texts for drawing in drawings) == 4
    assert len(list(chase.folder.glob("figures/*.svg"))) == len(drawings)
    with open(chase.folder / "tables/ratios-by-map.csv", newline="") as file:
        assert {row["map"] for row in csv.DictReader(file)} == {HOSTILE, "'=1+[a]_%"}
    latex = (chase.folder / "tables/ratios-by-map.tex").read_text()
    assert r'\textless{}b\textgreater{}\&\texttt{"}x\texttt{"} & ' in latex
    assert r"=1+{[}a]\_\% & " in latex
    for block in latex_blocks(latex):
        assert [len(row) for row in block["rows"]] == [block["width"]] * 3


def test_signs_that_latex_would_join_and_blanks_that_csv_would_lose_are_kept(chase):
    name = " a--b''c,,d "
    rows = paired_rows([(2, 1)], map=name) + paired_rows([(2, 1)], map=" , ")
    report(chase, rows, maps=[{"path": " , ", "name": " e "}])
    assert " a-{}-{}b'{}'{}c,{},{}d " in (chase.folder / "tables/ratios-by-map.tex").read_text()
    assert '," e ",' in (chase.folder / "tables/ratios-by-map.csv").read_text()


def test_a_page_says_how_many_warnings_it_leaves_out(chase):
    remarks = {f"remark{i}": "fine" for i in range(23)}
    assert len(report(chase, [scene_row("v", 1, x=1, **remarks)])["warnings"]) == 23
    assert "prints 3 more warnings" in (chase.folder / "report.html").read_text()


def test_columns_sort_by_value_with_gaps_last(chase, browser):
    rows = [chase_row(name, 0, moves, think) for name, moves, think in [
        ("a", 1200, 2_000_000), ("b", 90, 900), ("c", 300, 30_000)]]
    report(chase, rows + [chase_row("d", 0, outcome="round_cap")])
    browser.open(chase.folder / "report.html")
    titles = browser.texts("#table-summary .titles button")
    for title, order in [("Moves", "bcad"), ("Moves", "acbd"), ("Time", "bcad"),
                         ("Hunter", "abcd"), ("Hunter", "dcba")]:
        column = titles.index(title) + 1
        browser.click(f"#table-summary .titles th:nth-child({column}) button")
        assert "".join(browser.texts("#table-summary tbody td:nth-child(2)")) == order


def test_bounds_sort_by_their_values(chase, browser):
    report(chase, [chase_row("mtscopa", 0, rounds=10, max_rounds=50),
                   chase_row("a", 0, rounds=50, max_rounds=50, outcome="round_cap"),
                   chase_row("b", 0, rounds=20, max_rounds=50),
                   chase_row("c", 0, rounds=90, max_rounds=50)])
    browser.open(chase.folder / "report.html")
    column = browser.texts("#table-summary .titles button").index("Rounds ratio") + 1
    browser.click(f"#table-summary .titles th:nth-child({column}) button")
    assert browser.texts("#table-summary tbody td:nth-child(2)") == ["b", "a", "c", "mtscopa"]


def shown(browser, selector):
    return browser.run("return [...document.querySelectorAll(arguments[0])]"
                       ".filter(e => e.checkVisibility() && !e.closest('[hidden]'))"
                       ".map(e => e.matches('p') || !e.id ? e.textContent.trim() : e.id)",
                       selector)


def test_choosing_a_setting_hides_the_rows_and_figures_of_the_others(chase, browser):
    report(chase, paired_rows([(2, 1)], prey="flee") + paired_rows([(3, 1)], prey="still"))
    browser.open(chase.folder / "report.html")
    assert len(shown(browser, "figure")) == 6
    browser.choose("select[name=setting]", "prey=flee")
    assert [name.endswith("prey-flee") for name in shown(browser, "figure")] == [True] * 3
    assert shown(browser, "#table-summary tbody td:first-child") == ["prey=flee"] * 2
    assert shown(browser, ".verdict small") == ["prey=flee"]
    browser.choose("select[name=setting]", "all")
    assert len(shown(browser, "#table-summary tbody tr")) == 4


def test_choosing_a_scene_hides_the_others(chase, browser):
    report(chase, [scene_row("v", 1, scene, x=1) for scene in ["tag", HOSTILE]])
    browser.open(chase.folder / "report.html")
    browser.choose("select[name=scene]", HOSTILE)
    assert shown(browser, "h2") == shown(browser, "nav a") == ["Summary", HOSTILE]


def test_figures_follow_the_theme_and_the_page_loads_nothing_else(chase, browser):
    report(chase, paired_rows(random_pairs(30)))
    browser.open(chase.folder / "report.html")
    for theme, light_ink in [("dark", True), ("light", False)]:
        browser.choose("select[name=theme]", theme)
        ink = browser.find("svg text").value_of_css_property("fill")
        assert (int(re.search(r"\d+", ink)[0]) > 128) == light_ink
    assert browser.find_all("[src], link:not([href^='data:'])") == []
    assert browser.find_all("a:not([href^='#'])") == []  # they would be dead in a copy
    names = browser.texts(".caption code")
    assert names and all((chase.folder / name).is_file() for name in names)


def test_the_page_is_dark_if_the_system_is_but_prints_light(chase, browser):
    report(chase, paired_rows(random_pairs(30)))
    browser.open(chase.folder / "report.html")

    def curve(media):
        browser.emulate(media=media, dark=True)
        colour = browser.find(f"[stroke='{BLUE}']").value_of_css_property("stroke")
        return "#" + bytes(map(int, re.findall(r"\d+", colour))).hex()

    assert curve("print") == BLUE != curve("screen")
    browser.choose("select[name=theme]", "light")
    assert curve("screen") == BLUE


def test_page_stays_under_5_mb_and_the_files_hold_every_row(chase):
    rows = [chase_row(f"hunter{hunter}", 0, map=f"{'long-' * 8}{index}", limit=f"{limit}us")
            for index in range(500) for hunter in range(6) for limit in range(1, 5)]
    report(chase, rows)
    page = chase.folder / "report.html"
    assert page.stat().st_size < 5_000_000
    assert "of 12000 rows; the CSV has them all" in page.read_text()
    assert len((chase.folder / "tables/outcomes-by-map.csv").read_text().splitlines()) == 12001


LIMITS = ["500ns", "30us", "2ms"]


def field_rows(maps=6, hunters=("mtscopa", "slow", "wily"), instances=8):
    """`slow` loses everywhere. `wily` wins on m0, and only there."""
    draw = random.Random(1).uniform
    return [chase_row(hunter, i, think_ns=round(100 * draw(1, 2)), map=f"m{m}.map", limit=limit,
                      rounds=round(1000 * (1 + i) * factor * draw(1, 1.02)))
            for m in range(maps) for limit in LIMITS for hunter in hunters for i in range(instances)
            for factor in [{"slow": 2 + m / 10, "wily": 1.1 if m else 0.5}.get(hunter, 1)]]


DOMAINS = [{"path": f"m{m}.map", "name": f"m{m}", "domain": f"D{m // 3}"} for m in range(6)]


def settle(browser):
    browser.wait_until(lambda: not browser.find_all("[aria-busy]"))


def choose(browser, **choices):
    for facet, value in choices.items():
        browser.choose(f"select[name={facet}]", value)
    settle(browser)


def column(browser, table, title):
    place = browser.texts(f"#table-{table} .titles button").index(title) + 1
    return shown(browser, f"#table-{table} tbody td:nth-child({place})")


def test_a_choice_applies_to_the_verdict_and_to_every_table_and_figure(chase, browser):
    crashes = [chase_row("wily", 99, outcome="hunter_failed", map=name, limit=limit)
               for name in ["m0.map", "m1.map"] for limit in LIMITS]
    tables = report(chase, field_rows() + crashes, maps=DOMAINS)["tables"]
    browser.open(chase.folder / "report.html")
    assert shown(browser, ".verdict strong") == ["No hunter is shown to beat mtscopa."]

    choose(browser, map="m0", limit="30us", hunter="wily")
    expected = only(tables["ratios-by-map"], map="m0", limit="30us", hunter="wily")["rounds_ratio"]
    [verdict] = shown(browser, ".verdict")
    assert verdict.startswith("m0 · limit 30uswily wins by rounds") and f"{expected:.3f}" in verdict
    assert column(browser, "summary-by-map", "Rounds ratio")[1].startswith(f"{expected:.3f}")
    names = [name.removeprefix("table-") for name in shown(browser, "details")]
    assert names == [f"{name}-by-map" for name in "summary ranking captures ratios move-times "
                     "outcomes".split()] + ["failures-by-limit", "databases"]
    for name in names[:-1]:
        assert set(column(browser, name, "Map")) == {"m0"}
        assert set(column(browser, name, "Limit")) == {"30us"}
        assert set(column(browser, name, "Hunter")) <= {"mtscopa", "wily"}
    words = set(shown(browser, ".panel text, .legend span"))
    assert {"m0", "wily", "30us", "Limit: 30us"} <= words
    assert not [word for word in words if re.search("m[1-5]|D[01]|^slow|500ns|2ms", word)]
    assert [title for title in shown(browser, "h3") if "against mtscopa" not in title] == [
        "Thinking time against rounds, on m0", "Distribution of time per move, on m0"]

    choose(browser, domain="D1")
    assert set(column(browser, "summary-by-domain", "Domain")) == {"D1"}
    assert shown(browser, ".verdict small") == ["D1 · limit 30us"]


def test_the_address_holds_the_choice_through_back_and_reload(chase, browser):
    report(chase, field_rows(maps=2))
    browser.open(chase.folder / "report.html")

    def state():
        return (browser.run("return [...document.forms[0]].map(menu => menu.value).join()"),
                shown(browser, ".verdict small"), shown(browser, "#choice"))

    states = [state()]
    for choice in [{"map": "m1"}, {"limit": "2ms"}]:
        choose(browser, **choice)
        states.append(state())
    assert states[2] == ("m1,2ms,,", ["m1 · limit 2ms"], ["Showing only map m1; limit 2ms."])
    browser.click("nav a:last-child")
    assert browser.run("return [location.hash, scrollY > 0]") == ["#map=m1&limit=2ms", True]
    browser.driver.refresh()
    assert state() == states[2]
    browser.driver.get("about:blank")
    for expected in reversed(states):
        browser.driver.back()
        browser.wait_until(lambda: state() == expected)

    browser.open(chase.folder / "report.html", "map=gone&limit=2ms")
    assert shown(browser, "#choice") == [
        "This report offers no choice of map gone. Showing only limit 2ms."]


def test_a_printout_names_the_choice_and_leaves_out_the_menus(chase, browser):
    report(chase, field_rows(maps=2))
    browser.open(chase.folder / "report.html", "map=m1")
    browser.emulate(media="print")
    assert shown(browser, "#choice, select") == ["Showing only map m1."]
    assert browser.driver.title.endswith("map m1")
    assert set(column(browser, "ratios-by-map", "Map")) == {"m1"}


def test_limits_sort_by_their_sizes(chase, browser):
    report(chase, field_rows(maps=1, hunters=["mtscopa"]))
    browser.open(chase.folder / "report.html")
    for order in [LIMITS, LIMITS[::-1]]:
        browser.click("#table-summary th[data-facet=limit] button")
        assert column(browser, "summary", "Limit") == order


def test_a_large_page_unpacks_what_is_chosen(chase, browser):
    rows = field_rows(maps=40, hunters=["mtscopa", "wily", HOSTILE, *"abc"], instances=1)
    report(chase, rows)
    page = (chase.folder / "report.html").read_text()
    assert "class=packed" in page and "no room" not in page and len(page) < 3_000_000
    browser.open(chase.folder / "report.html", "map=m39&limit=2ms")
    choose(browser, hunter=HOSTILE)
    assert shown(browser, ".verdict small") == ["m39 · limit 2ms"]
    assert column(browser, "outcomes-by-map", "Hunter") == ["mtscopa", HOSTILE]
    assert len(shown(browser, ".panel")) == 5 and browser.find_all("b") == []


def boxes(browser, selector):
    return browser.run("return [...document.querySelectorAll(arguments[0])].filter(e => "
                       "e.checkVisibility()).map(e => e.getBoundingClientRect())", selector)


def assert_no_text_is_cut_or_covered(browser):
    for picture, *texts in browser.run(
            "return [...document.querySelectorAll('svg[viewBox]')].filter(e => e.checkVisibility())"
            ".map(e => [e, ...e.querySelectorAll('text')].map(e => e.getBoundingClientRect()))"):
        for text in texts:
            assert picture["left"] <= text["left"] and text["right"] <= picture["right"]
            assert picture["top"] <= text["top"] and text["bottom"] <= picture["bottom"]
            assert min(text["height"], text["width"]) > 5 and max(text["height"], text["width"]) > 9
        for one, other in itertools.combinations(texts, 2):
            assert min(min(one[end], other[end]) - max(one[start], other[start])
                       for start, end in [("left", "right"), ("top", "bottom")]) < 1.5


def test_a_narrow_window_stacks_legible_panels_and_says_what_scrolls(chase, browser):
    report(chase, field_rows(hunters=["mtscopa", "wily", "a:very=long,name=with,many=settings"]),
           maps=DOMAINS)
    browser.emulate(width=390)
    browser.open(chase.folder / "report.html")
    assert browser.run("return document.documentElement.scrollWidth") <= 390
    panels = boxes(browser, ".panel")
    assert len(panels) > 6 and len({panel["left"] for panel in panels}) == 1
    assert_no_text_is_cut_or_covered(browser)
    browser.wait_until(lambda: "scrolls" in browser.run(
        "return getComputedStyle(document.querySelector('summary'), '::after').content"))


@pytest.mark.parametrize("seed", range(2))
def test_the_names_of_a_crowd_of_hunters_cover_nothing(chase, browser, seed):
    draw = random.Random(seed)
    report(chase, [chase_row(f"hunter{k}", 0, think_ns=round(draw.lognormvariate(6, 0.5)),
                             rounds=draw.choice([100, 100, 101, draw.randint(80, 300)]),
                             limit=limit)
                   for limit in LIMITS for k in range(16)])
    browser.open(chase.folder / "figures/pareto.svg")
    assert_no_text_is_cut_or_covered(browser)
    names = boxes(browser, "text[font-size='12']:not([text-anchor], [transform])")
    assert len(names) == 3 * 16
    for mark, name in itertools.product(boxes(browser, "path:not([fill=none])"), names):
        assert not (name["left"] < mark["left"] + 3 < name["right"] and
                    name["top"] < mark["top"] + 3 < name["bottom"])


def test_equal_series_show_as_rims_of_one_another(chase):
    report(chase, [row for limit in LIMITS for row in paired_rows(random_pairs(30), limit=limit)])
    root = Drawing(chase.folder / "figures/moves-new-vs-mtscopa.svg").root
    lines = [path for path in root.iter(SVG + "path") if path.get("stroke", "")[:1] == "#"
             and path.get("d").count("L") == 2]
    widths = [float(line.get("stroke-width")) for line in lines]
    assert len({line.get("d") for line in lines}) == 1 and widths[0] > widths[1] > widths[2]


def test_scenes_lead_with_what_is_published_or_drawn_and_follow_a_choice(chase, browser):
    others = {f"other{i}": i for i in range(12)}
    rows = [scene_row(variant, seed, agents=10, **others, steps_to_capture=seed, caught=k + seed**2)
            for k, variant in enumerate(["basic", "heading", "a long name, " * 4])
            for seed in range(9)]
    tables = report(
        chase, rows, figures=[{"kind": "scatter", "scene": "terrain", "x": "caught",
                               "y": "steps_to_capture"}],
        scenes=[{"name": "terrain", "variants": [{"name": "basic", "published": {"caught": 2}}]}],
    )["tables"]
    assert [row["metric"] for row in tables["scene-terrain"][::3]] == [
        "caught", "steps_to_capture", *others, "agents"]
    only(tables["summary"], variant="basic", metric="caught", published=2)
    browser.emulate(width=390)
    browser.open(chase.folder / "report.html")
    assert "Published: 2 for basic" in shown(browser, ".verdict")[0]
    assert_no_text_is_cut_or_covered(browser)
    choose(browser, metric="agents", variant="heading")
    assert shown(browser, ".verdict strong") == [
        "agents is the same with heading as with basic."]
    assert [word for word in shown(browser, ".panel text") if word[0].isalpha()] == [
        "agents", "heading"]


def wide_tables(chase):
    rows = [row | {"prey": prey, "map": "W" * 50 + row["map"], "interrupted_ns": 5, "expansions": 7}
            for row in field_rows(hunters=["mtscopa", "lsslrta:lookahead=100,weight=1.5"])
            for prey in ["flee", "trailmax:horizon=100," * 6]]
    rows[0] |= {"outcome": "hunter_failed", "failure": "it went <wrong> & [on] " * 20}
    return report(chase, rows, "--metric", "expansions",
                  inputs=[{"path": "/a/long/path" * 12, "sha256": "db" * 32}])["tables"]


def test_a_wide_latex_table_is_split_and_keeps_every_value_but_columns_of_zeros(chase):
    tables = report(chase, field_rows(maps=1))["tables"]
    assert "all 0: " in (chase.folder / "tables/captures.tex").read_text()
    latex = (chase.folder / "tables/summary.tex").read_text()
    blocks = latex_blocks(latex)
    assert len(blocks) > 1
    for place, row in enumerate(tables["summary"]):
        assert all(block["rows"][place][:2] == [row["limit"], row["hunter"]] for block in blocks)
        cells = [cell for block in blocks for cell in block["rows"][place]]
        assert f"{row['mean_rounds']:,.0f}" in cells and str(row["chases"]) in cells


@pytest.mark.skipif(not shutil.which("latex"), reason="latex is not on PATH")
def test_latex_tables_fit_a_default_article(chase):
    inputs = "".join(f"\\input{{tables/{name}}}\\clearpage\n" for name in wide_tables(chase))
    (chase.folder / "paper.tex").write_text(
        "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n"
        + inputs + "\\end{document}")
    log = subprocess.run(["latex", "-interaction=nonstopmode", "paper"], cwd=chase.folder,
                         capture_output=True, text=True, errors="replace")
    assert log.returncode == 0 and "Overfull" not in log.stdout, log.stdout
