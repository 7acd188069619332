"""Proofs of models that are too large for the oracle. They must not depend on threads or on
shortcuts, and where there is none, the report's next step must lead to one.

usage: python3 -m tests.drivers.proofs [PART_OF_A_NAME]... [--seed N] [--count N]
"""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from tests.drivers.caps import chart_write
from tests.drivers.families import family_write
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import Json, check, expect, expect_equal, lurch
from tests.drivers.product import expect_traces_to_replay
from tests.drivers.sample_files import sample_write
from tests.generate.neighbours import ring
from tests.generate.samples import Sample
from tests.generate.stages import staged

EXHAUST = ("--mode", "exhaust")
SEEDS = 2
TIMERS = "".join(
    f'<state><state id="idle{at}"><transition event="go{at}" target="busy{at}"/></state>'
    f'<state id="busy{at}"><onentry><send event="over{at}" delay="{delay}s"/></onentry>'
    f'<transition event="over{at}" target="idle{at}"/></state></state>'
    for at, delay in enumerate((11, 12, 12, 12)))
COUNTER = ('<datamodel><data id="n" expr="0"/></datamodel><state><transition event="up">'
           '<assign location="n" expr="n + 1"/></transition>'
           '<transition event="go" cond="n % 7 == 3"><log expr="n"/></transition></state>')


def without(report: Json, *fields: str) -> Json:
    return report | {"search": report["search"] | dict.fromkeys(("seconds", "jobs", *fields))}


def proof_on_threads(*arguments: str, directory: Path) -> Json:
    one, three = (check(*arguments, *EXHAUST, "--jobs", jobs, directory=directory)[1]
                  for jobs in "13")
    expect_equal(without(three), without(one), "the report on three threads")
    return one


def shortcuts_compare(generate: Callable[[Random], Sample], seed: int, directory: Path) -> str:
    """Any obligation makes a proof keep its edges, and then no move sleeps."""
    sample_write(generate(Random(seed)), directory)
    quick = proof_on_threads("main.scxml", directory=directory)
    plain = check("main.scxml", *EXHAUST, "--ltl", "G {true}", directory=directory)[1]
    for field in ("states", "verdict"):
        expect_equal(quick["search"][field], plain["search"][field], field)
    expect_equal(quick["coverage"], plain["coverage"], "the coverage")
    ours, theirs = ([(each["rule"], each["line"], each["length"]) for each in report["findings"]]
                    for report in (quick, plain))
    expect_equal(ours, theirs, "the findings")
    expect_traces_to_replay(quick, "main.scxml", directory=directory)
    return "with fewer steps" if quick["search"]["steps"] < plain["search"]["steps"] else ""


def test_moves_that_commute_are_taken_in_one_order(directory: Path) -> None:
    search = proof_on_threads(family_write("philosophers-safe 12", directory),
                              directory=directory)["search"]
    expect_equal(search["states"], 33461, "the count of states")
    expect(search["steps"] < 3 * search["states"], f"{search['steps']} steps")


def test_threads_judge_obligations_alike(directory: Path) -> None:
    chart = family_write("philosophers-safe 10", directory)
    formulas = ("G !{In('eating0') && In('eating1')}", "G F {In('eating2')}",
                "G ({In('eating3')} -> F {!In('eating3')})")
    flags = [word for formula in formulas for word in ("--ltl", formula)]
    report = proof_on_threads(chart, *flags, directory=directory)
    expect_equal([each["status"] for each in report["requirements"][-3:]],
                 ["proved", "broken", "proved"], "the statuses")


def test_a_full_memory_weakens_the_verdict(directory: Path) -> None:
    chart = family_write("philosophers-safe 14", directory)
    for flags in ((), ("--progress", "In('eating0')")):
        report = proof_on_threads(chart, "--memory", "1", *flags, directory=directory)
        expect_equal(report["search"]["verdict"], "open", "the verdict")
        expect(all(each["status"] != "proved" for each in report["requirements"]), str(report))


def slow_a_proof_that_explodes_does_not_fill_the_memory(directory: Path) -> None:
    chart = family_write("philosophers-safe 67", directory)
    lurch("check", chart, directory=directory).expect_text("needs more than the default budget")


def test_thousands_of_loops_need_no_edges(directory: Path) -> None:
    sample_write(staged(Random(1), 100, 0), directory)
    report = proof_on_threads("main.scxml", "--memory", "5", directory=directory)
    expect_equal(report["search"]["verdict"], "complete", "the verdict")


def test_edges_give_way_to_states(directory: Path) -> None:
    chart = str(chart_write(directory, f"<parallel>{TIMERS}</parallel>"))
    flags = (chart, "--tick", "1000", "--never", "In('busy0') && In('busy1') && In('busy3')")
    roomy, tight = (proof_on_threads(*flags, "--memory", megabytes, directory=directory)
                    for megabytes in ("1024", "4"))
    for field in ("states", "verdict", "exact"):
        expect_equal(tight["search"][field], roomy["search"][field], field)
    expect_equal(tight["requirements"], roomy["requirements"], "the requirements")
    expect_traces_to_replay(tight, *flags, directory=directory)


def advice_follow(chart: str, pattern: str, directory: Path, megabytes: str = "1") -> None:
    flags = (chart, "--paths", "50", "--memory", megabytes)
    text = lurch("check", *flags, directory=directory).expect_text("open: ").output
    advice = re.search(f"try: ({pattern}.*)", text)
    expect(advice, f"no advice on {pattern}: {text}")
    name, _, value = (advice[1] if advice else "").partition(" ")
    more = [name, *value.split()] if name.startswith("--") else [f"--{name}", value]
    lurch("check", *flags, *more, directory=directory).expect_text("complete: ")


def test_advice_on_memory_gives_a_proof(directory: Path) -> None:
    advice_follow(family_write("philosophers-safe 13", directory), "--mode", directory)


def test_advice_on_a_tick_gives_a_proof(directory: Path) -> None:
    advice_follow(str(chart_write(directory, f"<parallel>{TIMERS}</parallel>")), "tick", directory,
                  "4")


def test_advice_on_a_range_gives_a_proof(directory: Path) -> None:
    advice_follow(str(chart_write(directory, COUNTER)), "range n", directory)


def cases(seeds: range = range(1, 1 + SEEDS)) -> list[Case]:
    families = {"ring": partial(ring, size=8), "stages": partial(staged, side=12, pits=2)}
    return cases_in(__name__, "proofs") + [
        Case(f"proofs-{name}-seed-{seed}", partial(shortcuts_compare, generate, seed))
        for name, generate in families.items() for seed in seeds]


if __name__ == "__main__":
    run_and_finish(chosen(cases, count=SEEDS))
