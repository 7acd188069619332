"""Compares random functions in C with the same functions in the chart's own script."""

from functools import partial
from pathlib import Path
from random import Random

from tests.drivers.harness import Case, chosen, run_and_finish
from tests.drivers.product import Json, check, expect_equal, expect_traces_to_replay
from tests.generate.host_functions import PLACES, twins

CHART = """<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">
{body}
<datamodel><data id="own" expr="0"/></datamodel><script>{script}</script></scxml>
"""
SEEDS = 3


def summary(report: Json) -> Json:
    search = report["search"]
    return {"findings": sorted((each["rule"], each["level"], each["line"], each["length"])
                               for each in report["findings"]),
            "requirements": [each["status"] for each in report["requirements"]],
            "coverage": report["coverage"],
            "search": [search[name] for name in ("verdict", "exact", "states")]}


def seed_run(seed: int, directory: Path) -> str:
    """All of the C's data tells states apart, so an invariant observes all of the script's."""
    sample = twins(Random(f"host {seed}"))
    (directory / "code.c").write_text(sample.c)
    reports = []
    for folder, script in (("script", sample.script), ("c", "")):
        more = [] if script else ["../code.c"]
        (directory / folder).mkdir()
        chart = CHART.format(body=sample.body, script=script)
        (directory / folder / "chart.scxml").write_text(chart)
        observer = " + ".join(PLACES) if script else "sum(0)"
        arguments = ["chart.scxml", *more, *sample.settings,
                     "--invariant", f"({observer} + own) / 8 != 0.3"]
        result, report = check(*arguments, "--mode", "exhaust", "--jobs", "2",
                               directory=directory / folder)
        result.expect_status(0, 1)
        reports.append(report)
    for name, value in summary(reports[0]).items():
        expect_equal(summary(reports[1])[name], value, f"{name} with C, under {sample.settings}")
    traced = [each for each in reports[1]["findings"] if each["trace"]]
    expect_traces_to_replay({"findings": traced[:1]}, *arguments, directory=directory / "c")
    return ",".join(each["rule"] for each in reports[1]["findings"])


def cases(seeds: range = range(1, 1 + SEEDS)) -> list[Case]:
    return [Case(f"host-twins-seed-{seed}", partial(seed_run, seed)) for seed in seeds]


if __name__ == "__main__":
    run_and_finish(chosen(cases, count=SEEDS))
