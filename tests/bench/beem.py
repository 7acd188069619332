"""The rates of the two engines on one model of each family of the BEEM benchmark."""

from statistics import geometric_mean

from tests.bench import lurch, models
from tests.bench.page import Page, Row
from tests.bench.process import Broken, Desk

LEAST_GAIN = 30


def rates(desk: Desk, name: str) -> tuple[float, float]:
    """Of scalar walks and of lanes, in millions of transitions a second."""
    checker = lurch.build(desk, models.beem(desk, name), "--engine", "lanes")

    def rate(engine: str) -> float:
        report = lurch.report_of(desk, checker, "--mode", "walk", "--engine", engine, "--jobs", 1,
                                 "--strategy", "uniform", "--time", desk.options.seconds)
        if report.search["engine"] != engine:
            raise Broken(f"the {engine} engine had no turn in {desk.options.seconds:g} s")
        return report.rate("transitions") / 1e6
    return rate("scalar"), rate("lanes")


def section(page: Page, desk: Desk) -> None:
    names = list(filter(desk.options.wants, models.one_of_each_family(models.beem_counts(desk))))
    rows: list[Row] = []
    gains = []
    for name in names:
        with page.trying(name):
            scalar, lanes = rates(desk.within(name), name)
            gains.append(lanes / scalar)
            rows.append([name, scalar, lanes, gains[-1]])
    page.at_least("BEEM: families that run in lanes", len(names), len(rows))
    if gains:
        page.at_least("BEEM: lanes over scalar, geometric mean", LEAST_GAIN, geometric_mean(gains))
    page.table("rates", ["Model", "Scalar, millions of transitions a second", "Lanes", "Ratio"],
               rows)
