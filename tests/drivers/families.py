"""The model families of examples/: each faulty form shows its fault, and a safe one is proved."""

from functools import partial
from pathlib import Path

from tests.drivers.harness import Case, chosen, run_and_finish
from tests.drivers.product import PROJECT, check, expect, expect_equal, run

GENERATE = PROJECT / "examples/families/generate"
# The counts and the lengths are those that SPIN and NuSMV give for the native forms.
STATES = {"philosophers-safe 10": 5741, "peterson-safe 3": 1609, "queens-safe 6": 47,
          "tictactoe-safe 4": 96, "leader-safe 5": 188, "controller-safe 2": 3489,
          "lock-safe 2": 150}
FAULTS = {"philosophers 5": ("deadlock", 5), "peterson 3": ("invariant", 24),
          "queens 6": ("invariant", 6), "tictactoe 4": ("invariant", 7),
          "leader 5": ("invariant", 7), "leader-sleepy 5": ("deadlock", 5),
          "controller 2": ("invariant", 6), "lock 2": ("invariant", 30)}


def family_write(model: str, directory: Path) -> str:
    """`model` is a family and a size, such as "queens 8". Returns the chart's name."""
    run(GENERATE, *model.split(), "model", directory=directory).expect_status(0)
    return "model.scxml"


def search(model: str, chart: str, directory: Path) -> None:
    family_write(model, directory)
    result, report = check(chart, "--mode", "exhaust", directory=directory)
    result.expect_status(int(model in FAULTS))
    expect_equal(report["search"]["verdict"], "complete", "the verdict")
    if model in FAULTS:
        fault = report["findings"][0]
        expect_equal((fault["rule"], fault["length"]), FAULTS[model], "the fault")
    else:
        expect_equal(report["search"]["states"], STATES[model], "the count of states")


def refusals(directory: Path) -> None:
    for family, size, text in (("chess", "8", "families:"), ("queens", "eight", "usage:"),
                               ("queens", "2", "the smallest size is 3"),
                               ("leader-tired", "5", "the variants are: sleepy safe")):
        run(GENERATE, family, size, "model", directory=directory).expect_status(2).expect_text(text)
    expect(not list(directory.glob("model*")), "a refused model was written")


def cases() -> list[Case]:
    charts = [(model, "model.scxml") for model in STATES | FAULTS]
    charts.append(("peterson-safe 3", "model-events.scxml"))
    return [Case("family-refusals", refusals)] + [
        Case(f"family-{model.replace(' ', '-')}-{Path(chart).stem}", partial(search, model, chart))
        for model, chart in charts]


if __name__ == "__main__":
    run_and_finish(chosen(cases))
