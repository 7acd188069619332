"""The complete search against pan's, and against one that is written for a single model."""

from statistics import median

from tests.bench import lurch, models, spin, throughput
from tests.bench.attempt import Census, Outcome
from tests.bench.page import Page, Row
from tests.bench.process import Broken, Desk

MODEL, YARDSTICK_MODEL = "philosophers-safe 16", "philosophers-safe 18"


def completed(census: Census) -> Census:
    if not census.complete:
        raise Broken("the search is not complete")
    return census


def against_pan(page: Page, desk: Desk) -> None:
    model = models.yardstick(desk, MODEL)
    ours = completed(lurch.prover(desk, model)(1))
    rows: list[Row] = [["`lurch check --mode exhaust`", ours.states, ours.seconds, ours.megabytes]]
    with page.trying("pan"):
        pan = spin.build(desk, model.native(".pml"), spin.NATIVE)
        run = pan.run(cap=desk.options.build_cap, depth=2_000_000)
        if spin.outcome_of(run, pan) != Outcome.PROVED:
            raise Broken("its search is not complete")
        stored, seconds = int(spin.figure(run, "# states, stored")), spin.search_seconds(run)
        rows.append(["pan", stored, seconds, run.megabytes])
        page.at_most(f"{MODEL}: search time over pan's", 1, ours.seconds / seconds)
        page.target(f"{MODEL}: states", f"{stored:,}, as pan", ours.states, ours.states == stored)
    page.table("times", [MODEL, "States", "Search, s", "Peak MB"], rows)


def against_yardstick(page: Page, desk: Desk) -> None:
    yardstick = throughput.yardstick(desk, "proof.c")
    prove = lurch.prover(desk, models.yardstick(desk, YARDSTICK_MODEL))
    turns = [(completed(prove(1)).rate, yardstick()) for _ in range(desk.options.repeats)]
    ours, theirs = (median(rates) for rates in zip(*turns))
    page.at_least(f"{YARDSTICK_MODEL}: states a second over proof.c", 0.5, ours / theirs)
    page.table("rates", [YARDSTICK_MODEL, "Millions of states a second"],
               [["`lurch check --mode exhaust`", ours / 1e6], ["`proof.c`", theirs / 1e6]])


def section(page: Page, desk: Desk) -> None:
    for name, compare in ((MODEL, against_pan), (YARDSTICK_MODEL, against_yardstick)):
        if desk.options.wants(name):
            with page.trying(name):
                compare(page, desk)
