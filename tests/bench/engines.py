"""What the engines' speed buys and costs: time to a fault, and memory."""

from statistics import median

from tests.bench import lurch, models
from tests.bench.page import Page, Row, shown
from tests.bench.process import Desk

FAULTY = ["philosophers 20", "peterson 6", "controller 10"]
MOST_MEGABYTES = 16


def time_to_fault(desk: Desk, model: models.Model, engine: str) -> Row:
    checker = lurch.build(desk, model, "--engine", engine)
    reports = [lurch.report_of(desk, checker, "--mode", "walk", "--engine", engine, "--first",
                               "--jobs", 1, "--seed", seed, "--time", desk.options.cap)
               for seed in range(1, desk.options.seeds + 1)]
    times = [1000 * report.seconds for report in reports]
    found = sum(bool(report.errors) for report in reports)
    ran = ", ".join(sorted({report.search["engine"] for report in reports}))
    return [model.name, engine, ran, f"{found}/{len(reports)}", median(times),
            f"{shown(min(times))} to {shown(max(times))}",
            round(median(report.search["transitions"] for report in reports))]


def peak_memory(page: Page, desk: Desk, name: str) -> None:
    checker = lurch.build(desk, models.yardstick(desk, name))
    report = lurch.report_of(desk, checker, "--mode", "walk", "--jobs", 1,
                             "--time", desk.options.seconds)
    page.at_most(f"{name}: peak MB of a walking checker", MOST_MEGABYTES, report.run.megabytes)


def same_findings(page: Page, desk: Desk, name: str) -> None:
    """More threads or ranks may change the time, and nothing else."""
    model = models.yardstick(desk, name)
    flags = ["--mode", "walk", "--engine", "scalar", "--paths", "2000"]
    checker = lurch.build(desk, model)
    one = lurch.report_of(desk, checker, *flags, "--jobs", 1)

    def compare(what: str, *command: object) -> None:
        same = lurch.report_of(desk, *command, *flags, width=2).findings == one.findings
        page.target(f"{name}: findings on {what}", "as on one", "the same" if same else "others",
                    same and bool(one.errors))

    compare("2 threads", checker, "--jobs", 2)
    compare("2 ranks", *lurch.mpi_launcher(2),
            lurch.build(desk, model, "--mpi"), "--jobs", 1)


def section(page: Page, desk: Desk) -> None:
    rows = []
    for name in filter(desk.options.wants, FAULTY):
        for engine in ("scalar", "lanes"):
            with page.trying(f"time to fault on {name}, {engine}"):
                rows.append(time_to_fault(desk, models.yardstick(desk, name), engine))
    page.table("faults", ["Model", "`--engine`", "Ran", "Found", "Search, ms",
                          "Least to most", "Transitions fired"], rows)
    for name in filter(desk.options.wants, ["philosophers-safe 10", "philosophers-safe 200"]):
        with page.trying(f"memory on {name}"):
            peak_memory(page, desk, name)
    with page.trying("findings on more threads and ranks"):
        same_findings(page, desk, FAULTY[0])
