"""How long the wait is: for a small chart's first check, and as charts grow."""

from dataclasses import replace
from statistics import median

from tests.bench import lurch, plot, shapes, spin
from tests.bench.models import Model
from tests.bench.page import Page, Row, shown
from tests.bench.process import Desk

SIZES = (200, 2000, 20000)
SHAPES = {"menus": shapes.menus, "diners": shapes.diners}
MOST_GROWTH = 15


def pan_for(desk: Desk, model: Model, setup: spin.Setup = spin.DEFAULT) -> spin.Pan:
    return spin.build(desk, lurch.export(desk, model, "promela"), setup)


def first_check(page: Page, desk: Desk) -> None:
    model, repeats = shapes.menus(desk, 20), range(desk.options.repeats)
    ours = median(lurch.check(desk, model, cold=True).run.seconds for _ in repeats)
    again = median(lurch.check(desk, model).run.seconds for _ in repeats)
    rows: list[Row] = [["`lurch check`, the first time", ours], ["`lurch check`, again", again]]
    with page.trying("SPIN's generate-and-compile"):
        theirs = median(pan_for(desk, model).seconds for _ in repeats)
        rows += [["`spin -a` and `cc -O2`, with no search", theirs],
                 ["`spin -a` and `cc -O0`, with no search",
                  median(pan_for(desk, model, spin.HASTY).seconds for _ in repeats)]]
        page.at_most("First check over SPIN's generate-and-compile at -O2", 0.5, ours / theirs)
    page.table("times", ["A chart of ten states", "Seconds"], rows)


def judge_growth(page: Page, shape: str, reports: dict[int, lurch.Report]) -> None:
    for small, large in zip(SIZES, SIZES[1:]):
        if small in reports and large in reports:
            before, after = reports[small].run, reports[large].run
            step = f"{shape}, {large:,} over {small:,} transitions"
            page.at_most(f"{step}: time", MOST_GROWTH, after.seconds / before.seconds)
            page.at_most(f"{step}: memory", MOST_GROWTH, after.megabytes / before.megabytes)


def against_spin(page: Page, desk: Desk, shape: str, report: lurch.Report) -> None:
    cap = min(desk.options.build_cap, max(desk.options.cap, 3 * report.run.seconds))
    desk = Desk(replace(desk.options, build_cap=cap), desk.folder)
    pan = pan_for(desk, SHAPES[shape](desk, SIZES[1]))
    ratio = report.run.seconds / pan.seconds
    page.target(f"{shape}, {SIZES[1]:,} transitions: check over SPIN compiling the export",
                "under 1", ("" if pan.ready else "under ") + shown(ratio),
                ratio < 1 or (False if pan.ready else None))
    page.text(f"SPIN takes {'' if pan.ready else 'over '}{shown(pan.seconds)} s to generate and "
              f"compile a verifier for {shape} at {SIZES[1]:,} transitions.")


def section(page: Page, desk: Desk) -> None:
    results: dict[str, dict[int, lurch.Report]] = {}
    for shape in filter(desk.options.wants, SHAPES):
        reports = results[shape] = {}
        for size in SIZES:
            with page.trying(f"{shape} at {size:,} transitions"):
                reports[size] = lurch.check(desk, SHAPES[shape](desk, size), cold=True,
                                            cap=SIZES[-1] / SIZES[1] * desk.options.build_cap)
        judge_growth(page, shape, reports)
    page.table("costs", ["Chart", "Transitions", "Verdict", "Generate and compile, s", "Search, s",
                         "Total, s", "Peak MB"],
               [[shape, size, report.search["verdict"], report.run.seconds - report.seconds,
                 report.seconds, report.run.seconds, report.run.megabytes]
                for shape, reports in results.items() for size, report in reports.items()])
    title = "Seconds from the file to the verdict"
    page.plot("times", title, plot.curves("Transitions", title, {
        shape: [(size, report.run.seconds) for size, report in reports.items()]
        for shape, reports in results.items()}))
    for shape, reports in results.items():
        if SIZES[1] in reports:
            with page.trying(f"SPIN on {shape}"):
                against_spin(page, desk, shape, reports[SIZES[1]])
