"""The sentences that a report opens with name a winner only if the runs show one."""

import random
import re

import pytest

from report_samples import chase_row, only, report, scene_row

MISS = "miss"


def race(maps=1, count=30, limit="3us", **hunters):
    """Each hunter is a function from an instance to its rounds, or to its rounds and its time."""
    def row(hunter, m, i):
        result = hunters.get(hunter, lambda i: 100)(i)
        rounds, time = result if isinstance(result, tuple) else (result, 100)
        fields = {"outcome": "round_cap", "rounds": 101} if rounds == MISS else {"rounds": rounds}
        return chase_row(hunter, i, think_ns=time, map=f"{m}.map", max_rounds=101, limit=limit,
                         **fields)

    return [row(hunter, m, i) for m in range(maps) for hunter in {"mtscopa": 0} | hunters
            for i in range(count)]


def verdict(chase, rows):
    [text] = report(chase, rows)["verdicts"]
    return text


def fast(i):
    return 40 + i


def slow(i):
    return 200 + i


def even(i):
    return 100 + (i + 1) * (-1)**i


NEITHER = "Neither new nor mtscopa is shown to win"


@pytest.mark.parametrize("rows, opening, detail", [
    (race(new=fast), "new wins by rounds.", "Holm's p < 0.001"),
    (race(new=slow), "mtscopa wins by rounds.", "95% interval"),
    (race(new=lambda i: (fast(i), fast(i))), "new wins by rounds, and thinks less.", ""),
    (race(new=lambda i: (fast(i), slow(i))), "new wins by rounds, but mtscopa thinks less.", ""),
    (race(new=lambda i: (100, slow(i))), NEITHER + ", but mtscopa thinks less.", "the same rounds"),
    (race(new=even), NEITHER + ".", "may be chance"),
    (race(new=fast, count=5), NEITHER + ".", "may be chance"),
    (race(new=fast, maps=2), "On these maps, new wins by rounds.", "needs at least 6"),
    (race(new=lambda i: fast(i) if i else MISS), NEITHER + ".", "uncaught chases leave it open"),
    (race(new=lambda i: slow(i) if i else 100, mtscopa=lambda i: 100 if i else MISS),
     NEITHER + ".", "at most"),
    (race(new=fast, mtscopa=lambda i: 100 if i else MISS), "new wins by rounds.", "at most"),
    (race(new=lambda i: MISS if i > 9 else 100, mtscopa=lambda i: 90 if i else MISS),
     "mtscopa wins by captures.", "missed 20 prey that mtscopa caught, and caught 1"),
    (race(new=lambda i: MISS if i > 9 else 1), NEITHER + ".", "missed 20 prey"),
    (race(new=lambda i: 99 if i else 10**6), NEITHER + ".", "point the other way"),
    ([row | {"overruns": 5} for row in race(new=fast)], "new wins by rounds.",
     "new passed its limit in 50.0% of its moves"),
    (race(a=slow, b=lambda i: 3 * slow(i)), "mtscopa wins: it beats each of the 2 others.",
     "The leading rival is a."),
    (race(a=slow, b=even), "No hunter is shown to beat mtscopa.",
     "is shown to beat 1 of the 2 other"),
    (race(a=fast, b=lambda i: fast(i) - 1), "a and b beat mtscopa.", "To test b against the rest"),
    (race(a=slow) + [chase_row("b", 99, rounds=9)], "No hunter is shown to beat mtscopa.", ""),
    (race(a=fast, b=even) + [row | {"map": "1.map"} for row in race(a=even, b=even)],
     "a beats mtscopa on some maps, but no hunter is shown to on all.", "lower on 1 of the 2 maps"),
    (race(), "Only mtscopa ran", ""),
    ([{key: value for key, value in row.items() if key != "rounds"} for row in race(new=fast)],
     NEITHER + ".", "do not record rounds"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_the_verdict_says_what_the_runs_show(chase, rows, opening, detail):
    text = verdict(chase, rows)
    assert text.startswith(opening) and detail in text


def test_the_verdict_has_the_tables_figures_and_opens_the_output(chase):
    result = report(chase, race(new=fast))
    row = only(result["tables"]["ratios"])
    assert ("{rounds_ratio:.3f} times the rounds (95% interval [{rounds_ratio_low:.3f}, "
            "{rounds_ratio_high:.3f}]").format(**row) in result["verdicts"][0]
    assert re.search("new wins by rounds.*rounds ratio", chase("report", ".").stdout, re.S)


def test_limits_share_a_verdict_only_if_they_agree(chase):
    rows = (race(new=lambda i: 50, limit="1us") + race(new=slow, limit="2us") +
            race(new=lambda i: 80, limit="3us"))
    first, second = report(chase, rows)["verdicts"]
    assert first.startswith("limits 1us and 3us: new wins") and "0.500 to 0.800 times" in first
    assert second.startswith("limit 2us: mtscopa wins")


def test_a_p_that_is_small_by_chance_makes_no_winner(chase):
    draw = random.Random(1).randint
    rows = [row for k in range(100) for row in race(
        limit=f"{k + 1}us", new=lambda i: draw(50, 99), mtscopa=lambda i: draw(50, 99))]
    result = report(chase, rows)
    assert any(row["rounds_p"] < 0.05 for row in result["tables"]["ratios"])
    assert all(NEITHER in text for text in result["verdicts"])


@pytest.mark.parametrize("variants, opening", [
    ({"b": slow}, "x is higher with b than with a"), ({"b": fast}, "x is lower with b than with a"),
    ({"b": even}, "x is not shown to differ"),
    ({"b": lambda i: 99 if i else 10**6}, "x is not shown to differ"),
    ({"b": even, "c": slow}, "1 of 2 variants differs from a in x. The largest of those: c"),
    ({"b": lambda i: 100}, "x is the same with b as with a"),
    ({}, "x is 100 with a")])
def test_a_scene_names_a_difference_only_if_it_is_shown(chase, variants, opening):
    rows = [scene_row(name, seed, x=value(seed)) for seed in range(30)
            for name, value in ({"a": lambda i: 100} | variants).items()]
    assert verdict(chase, rows).startswith("terrain: " + opening)


def test_a_scene_leads_with_a_metric_that_varies_and_a_share_keeps_its_range(chase):
    rows = [scene_row(name, seed, arrivals=count, share=[0, 0, 0.2, 0, 0.8, 0.4, 0.6, 1][seed] * k)
            for name, count, k in [("a", 30, 0.5), ("b", 40, 1)] for seed in range(8)]
    result = report(chase, rows)
    assert result["verdicts"][0].startswith("terrain: share is")
    assert only(result["tables"]["summary"], variant="a")["mean_low"] == 0


@pytest.mark.parametrize("least", [0, -0.01])
def test_the_interval_of_a_count_stops_at_none(chase, least):
    values = [least, 1, 1, 2, 3, 2, 1, 14]
    rows = [scene_row("a", seed, breakups=value) for seed, value in enumerate(values)]
    row = only(report(chase, rows)["tables"]["summary"], variant="a")
    assert row["mean_low"] <= 0 and (row["mean_low"] == 0) == (least == 0)
    assert row["mean_high"] > 2
