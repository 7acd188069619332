"""The rates of the two engines on one model of each family of the BEEM benchmark."""

import sys
from pathlib import Path
from statistics import geometric_mean

from tests.bench import lurch, models
from tests.bench.page import Page, Row
from tests.bench.process import Absent, Broken, Desk
from tests.drivers.conformance import table_read

LEAST_GAIN = 30


def largest_of_each_family(answers: Path) -> list[str]:
    """By the published counts of states."""
    counts = sorted((int(row["answer"]), row["model"])
                    for row in table_read(answers) if row["question"] == "count")
    return sorted({name.split(".")[0]: name for _, name in counts}.values())


def rates(desk: Desk, source: Path) -> tuple[float, float]:
    """Of scalar walks and of lanes, in millions of transitions a second."""
    desk.run(sys.executable, models.suite_file(desk, "beem/translate.py"), source,
             "model").checked("translate.py")
    model = models.Model(source.stem, [desk.folder / "model.scxml"])
    checker = lurch.build(desk, model, "--engine", "lanes")

    def rate(engine: str) -> float:
        report = lurch.report_of(desk, checker, "--mode", "walk", "--engine", engine, "--jobs", 1,
                                 "--strategy", "uniform", "--time", desk.options.seconds)
        if report.search["engine"] != engine:
            raise Broken(f"the {engine} engine had no turn in {desk.options.seconds:g} s")
        return report.rate("transitions") / 1e6
    return rate("scalar"), rate("lanes")


def section(page: Page, desk: Desk) -> None:
    if not desk.options.beem:
        raise Absent("BEEM=DIR does not name the folder that holds the models")
    sources = {path.stem: path for path in desk.options.beem.rglob("*.dve")}
    names = list(filter(desk.options.wants,
                        largest_of_each_family(models.suite_file(desk, "beem/ANSWERS.tsv"))))
    rows: list[Row] = []
    gains = []
    for name in names:
        with page.trying(name):
            if name not in sources:
                raise Absent(f"{desk.options.beem} does not hold {name}.dve")
            scalar, lanes = rates(desk.within(name), sources[name])
            gains.append(lanes / scalar)
            rows.append([name, scalar, lanes, gains[-1]])
    page.at_least("BEEM: families that run in lanes", len(names), len(rows))
    if gains:
        page.at_least("BEEM: lanes over scalar, geometric mean", LEAST_GAIN, geometric_mean(gains))
    page.table("rates", ["Model", "Scalar, millions of transitions a second", "Lanes", "Ratio"],
               rows)
