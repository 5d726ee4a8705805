"""What `chase report` writes: the page, in a browser, and the figures and tables beside it."""

import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from pytest import approx

from report_samples import chase_row, paired_rows, random_pairs, report, scene_row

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
    assert "Weidmann" in drawing.texts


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
    width = len(re.search(r"begin\{tabular\}\{(\w+)\}", latex)[1])
    body = latex.split("\\midrule\n")[1].split("\\bottomrule")[0].splitlines()
    assert [line.count(" & ") + 1 for line in body] == [width] * 3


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
                       ".filter(e => e.checkVisibility()).map(e => e.id || e.textContent)",
                       selector)


def test_choosing_a_setting_hides_the_rows_and_figures_of_the_others(chase, browser):
    report(chase, paired_rows([(2, 1)], prey="flee") + paired_rows([(3, 1)], prey="still"))
    browser.open(chase.folder / "report.html")
    assert len(shown(browser, "figure")) == 6
    browser.choose("select[name=setting]", "prey=flee")
    assert [name.endswith("prey-flee") for name in shown(browser, "figure")] == [True] * 3
    assert shown(browser, "#table-summary tbody td:first-child") == ["prey=flee"] * 2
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
    links = [link.get_dom_attribute("href") for link in browser.find_all(".files a")]
    assert links and all((chase.folder / link).is_file() for link in links)


def test_the_page_is_dark_if_the_system_is_but_prints_light(chase, browser):
    report(chase, paired_rows(random_pairs(30)))
    browser.open(chase.folder / "report.html")

    def curve(media):
        browser.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "media": media, "features": [{"name": "prefers-color-scheme", "value": "dark"}]})
        colour = browser.find(f"[stroke='{BLUE}']").value_of_css_property("stroke")
        browser.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {})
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
