"""The complete search against pan's."""

from tests.bench import lurch, models, spin
from tests.bench.attempt import Outcome
from tests.bench.page import Page, Row
from tests.bench.process import Broken, Desk

MODEL = "philosophers-safe 16"


def section(page: Page, desk: Desk) -> None:
    model = models.yardstick(desk, MODEL)
    ours = lurch.check(desk, model, "--mode", "exhaust", "--memory", desk.options.memory)
    if ours.search["verdict"] != "complete":
        raise Broken("the search is not complete")
    states = int(ours.search["states"])
    rows: list[Row] = [["`lurch check --mode exhaust`", states, ours.seconds, ours.run.megabytes]]
    with page.trying("pan"):
        pan = spin.build(desk, model.native(".pml"), spin.NATIVE)
        run = pan.run(cap=desk.options.build_cap, depth=2_000_000)
        if spin.outcome_of(run, pan) != Outcome.PROVED:
            raise Broken("its search is not complete")
        stored, seconds = int(spin.figure(run, "# states, stored")), spin.search_seconds(run)
        rows.append(["pan", stored, seconds, run.megabytes])
        page.at_most(f"{MODEL}: search time over pan's", 1, ours.seconds / seconds)
        page.target(f"{MODEL}: states", f"{stored:,}, as pan", states, states == stored)
    page.table("times", [MODEL, "States", "Search, s", "Peak MB"], rows)
