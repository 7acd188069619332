"""Whether the verdict can be trusted: `new_state_chance` against what further paths really find.

A seed's paths are the same however many are asked for, and a small model's states are counted
exactly. So path n found a new state exactly if `--paths n` counts more than `--paths n-1`.
"""

import math
from functools import cache
from pathlib import Path
from statistics import mean

from tests.bench import lurch, models, plot
from tests.bench.page import Page, Row
from tests.bench.process import Desk

MODELS = ["philosophers-safe 8", "peterson-safe 3", "queens-safe 8"]
PATHS = (100, 1000, 5000)
DEPTH = 100
FEWEST_TRIALS = 100
TEN_PHILOSOPHERS = 5741  # states, as SPIN and NuSMV count them


def trial(desk: Desk, checker: Path, seed: int, paths: int, further: int) -> tuple[float, int]:
    """The estimate after `paths`, and how many of the further ones then found a new state."""
    @cache
    def after(count: int) -> lurch.Json:
        return lurch.report_of(desk, checker, "--mode", "walk", "--strategy", "uniform",
                               "--engine", "scalar", "--jobs", 1, "--depth", DEPTH,
                               "--seed", seed, "--paths", count).search

    def finders(low: int, high: int) -> int:
        if after(low)["states"] == after(high)["states"]:
            return 0
        middle = (low + high) // 2
        return 1 if high - low == 1 else finders(low, middle) + finders(middle, high)

    return after(paths)["new_state_chance"], finders(paths, paths + further)


def calibrate(page: Page, desk: Desk) -> None:
    rows: list[Row] = []
    series: dict[str, list[plot.Point]] = {}
    bold = 0
    for name in filter(desk.options.wants, MODELS):
        checker = lurch.build(desk, models.example(desk, name))
        for paths in PATHS:
            further = paths // 10
            seeds = range(1, math.ceil(FEWEST_TRIALS / further) + 1)
            trials = [trial(desk, checker, seed, paths, further) for seed in seeds]
            estimate = float(mean(chance for chance, _ in trials))
            tried, found = further * len(seeds), sum(finders for _, finders in trials)
            rows.append([name, paths, estimate, found / tried, f"{found} of {tried}"])
            bold += found > estimate * tried + 2 * math.sqrt(estimate * (1 - estimate) * tried)
            series.setdefault(name, []).extend([(estimate, found / tried)] if found else [])
    page.target("Estimates more than two standard errors under what was found", "none",
                f"{bold} of {len(rows)}", bold == 0)
    page.table("chances", ["Model", "Paths walked", "`new_state_chance`", "Share found",
                           "Further paths with a new state"], rows)
    least = min((min(point) for curve in series.values() for point in curve), default=1)
    title = "Share of further paths that found a new state"
    page.plot("chances", title, plot.curves(
        "new_state_chance", title, series | {"a perfect estimate": [(least, least), (1, 1)]}))


def walk(desk: Desk, name: str, *flags: str) -> lurch.Report:
    return lurch.check(desk, models.example(desk, name), "--mode", "walk", *flags)


def judge_verdicts(page: Page, desk: Desk) -> None:
    small, large = (walk(desk, f"philosophers-safe {size}").search for size in (10, 40))
    page.target("philosophers-safe 10: verdict", "saturated", small["verdict"],
                small["verdict"] == "saturated")
    page.at_most("philosophers-safe 10: error in the count of states, %", 5,
                 100 * abs(small["states"] / TEN_PHILOSOPHERS - 1))
    page.target("philosophers-safe 40: verdict", "open", large["verdict"],
                large["verdict"] == "open")


def judge_traces(page: Page, desk: Desk) -> None:
    for name, most in (("peterson 3", 48), ("peterson 4", 84), ("peterson 8", 999)):
        errors = walk(desk, name, "--first").errors
        page.target(f"{name}: steps in a walk's trace", f"at most {most}",
                    errors[0]["length"] if errors else "not found",
                    bool(errors) and errors[0]["length"] <= most)
    opened = bool(walk(desk, "lock 40", "--first").errors)
    page.target("lock 40: in the default budget", "opened", "opened" if opened else "shut", opened)


def section(page: Page, desk: Desk) -> None:
    for what, part in (("the estimate", calibrate), ("verdicts", judge_verdicts),
                       ("deep faults", judge_traces)):
        with page.trying(what):
            part(page, desk)
