"""The wait for `lurch check` on public charts, with nothing cached, beside an earlier release."""

import shutil
from pathlib import Path
from statistics import median

from tests.bench import models
from tests.bench.page import Page, shown
from tests.bench.process import Absent, Desk
from tests.drivers.conformance import table_read

LEAST_GAIN, MOST_LOSS = 4, 1.1
BRIEF = 1  # second; a check that takes less is repeated


def wait(desk: Desk, program: Path, chart: Path) -> float | None:
    """The seconds of the plain command, on all cores. None if the chart is refused."""
    cache = desk.folder / "cache"
    shutil.rmtree(cache, ignore_errors=True)
    run = desk.run(program, "check", chart, width=0, environment={"LURCH_CACHE": str(cache)})
    return run.seconds if run.status in (0, 1) else None


def waits(desk: Desk, programs: list[Path], chart: Path) -> list[float] | None:
    """The programs take turns, and each keeps its median."""
    rounds: list[list[float]] = []
    while len(rounds) < desk.options.repeats and not (rounds and max(rounds[0]) > BRIEF):
        seconds = [each for program in programs if (each := wait(desk, program, chart))]
        if len(seconds) < len(programs):
            return None
        rounds.append(seconds)
    return [median(column) for column in zip(*rounds)]


def section(page: Page, desk: Desk) -> None:
    earlier = desk.options.earlier
    if not earlier:
        raise Absent("EARLIER names no earlier lurch")
    listing = models.suite_file(desk, "wild/CHARTS.tsv")
    paths = filter(desk.options.wants, (row["path"] for row in table_read(listing)))
    times = {path: pair for path in paths
             if (pair := waits(desk, [desk.options.lurch, *earlier], listing.parent / path))}
    ours, theirs = (median(column) for column in zip(*times.values()))
    slowest = max(times, key=lambda path: times[path][0] / times[path][1])
    page.at_least("The median chart: the earlier time over this one", LEAST_GAIN, theirs / ours)
    page.at_most("The worst chart: this time over the earlier one", MOST_LOSS,
                 times[slowest][0] / times[slowest][1])
    version = desk.run(*earlier, "--version").output.strip()
    page.table("summary", [f"Seconds for {len(times)} charts", "This release", version],
               [["The median", ours, theirs], ["All together", *map(sum, zip(*times.values()))]])
    page.data("charts", ["chart", "seconds", "earlier seconds"],
              [[path, *pair] for path, pair in times.items()])
    if slower := [f"`{Path(path).stem}` ({shown(now)} s for {shown(before)})"
                  for path, (now, before) in times.items() if now > MOST_LOSS * before]:
        page.text(f"Slower by more than a tenth: {', '.join(slower)}.")
