"""Tests of `lurch gen --standalone`: `cc` alone builds the checker, and it judges as lurch does."""

import os
import re
import shlex
import shutil
from functools import partial
from pathlib import Path

from tests.drivers.charts import CHARTS, arguments_for, paragraphs_read, values
from tests.drivers.families import family_write
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import PROJECT, UNTRACED, expect, expect_equal, lurch, replay, run

DRAWBRIDGE = str(PROJECT / "examples/drawbridge.scxml")
COMPILER = shlex.split(os.environ.get("LURCH_CC", "cc"))
FLAGS = os.environ.get("LURCH_CFLAGS", "").split()
MOST_ADDED_LINES = 1100
# Together these have each kind of finding and of line in a trace, and each excuse for an error.
JUDGED = """findings/deadlock_at_start findings/deadlock_busy findings/deadlock_host_action
    findings/no_progress_by_one_payload findings/fair_machines findings/ignore_only_there
    findings/leads_to findings/livelock_eventless findings/livelock_self_send
    findings/livelock_zero_delay findings/no_progress findings/progress_while_waiting findings/range
    findings/sink findings/stale_timer findings/sync_kept_busy_by_inputs findings/unhandled_error
    guesses/guessed_error_is_a_warning guesses/host_changes_its_mind names/c_keywords
    names/quotes_and_comments requirements/deadlines requirements/formulas systems/client""".split()


def build(arguments: list[str], directory: Path, compiler: list[str]) -> None:
    lurch("gen", *arguments, "--standalone", "-o", "alone.c", directory=directory).expect_status(0)
    run(*compiler, "alone.c", "-lm", "-o", "alone", directory=directory).expect_status(0)


def findings(arguments: list[str], directory: Path, *options: str) -> set[str]:
    """Runs the checker, and requires each paragraph to replay to what its comment says."""
    result = run("./alone", *options, directory=directory)
    found = set()
    for paragraph in result.output.split("\n\n")[:-1]:
        heading = re.match(r"# .*:\d+: ((error|warning)\[[a-z-]+\]): ", paragraph)
        expect(heading, f"a paragraph has no heading: {result}")
        kind = heading[1] if heading else ""
        replay(*arguments, trace=paragraph.splitlines(), directory=directory).expect_text(kind)
        found.add(kind)
    result.expect_status(int(any(kind.startswith("error") for kind in found)))
    return found


def chart_judge(chart: Path, directory: Path) -> None:
    """It finds just what the chart's first search expects, but for what only a proof can show."""
    paragraph = next(each for each in paragraphs_read(chart) if not values(each, "trace"))
    arguments = arguments_for(chart, paragraph)
    kinds = [finding.split()[:2] for finding in values(paragraph, "finding")]
    build(arguments, directory, COMPILER + FLAGS)
    expect_equal(findings(arguments, directory, "--paths", "100", "--depth", "60"),
                 {f"{level}[{rule}]" for level, rule in kinds if rule not in UNTRACED}, "findings")


def test_any_compiler_builds_it_with_no_warning(directory: Path) -> None:
    for compiler in filter(shutil.which, ("gcc", "clang")):
        build([DRAWBRIDGE], directory, [compiler, "-Wall", "-Wextra", "-Werror"])
        expect_equal(findings([DRAWBRIDGE], directory, "--paths", "50"), {"error[invariant]"},
                     compiler)


def test_philosophers_deadlock_and_starve(directory: Path) -> None:
    chart = family_write("philosophers 5", directory)
    build([chart], directory, COMPILER + FLAGS)
    expect_equal(findings([chart], directory, "--paths", "50"), {"error[deadlock]"}, "findings")
    hungry = [family_write("philosophers-safe 5", directory), "--progress", "In('eating0')"]
    build(hungry, directory, COMPILER + FLAGS)
    expect_equal(findings(hungry, directory, "--paths", "20"), {"error[no-progress]"}, "findings")


def test_a_state_may_be_named_like_a_function_of_the_c_library(directory: Path) -> None:
    (directory / "exit.scxml").write_text(
        '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">'
        '<state id="quick_exit"/></scxml>')
    build(["exit.scxml"], directory, COMPILER + FLAGS)
    expect_equal(findings(["exit.scxml"], directory), {"warning[sink]"}, "findings")


def test_a_condition_of_several_lines_stays_in_its_comment(directory: Path) -> None:
    chart = family_write("philosophers-safe 5", directory)
    for setting, kind in ("--invariant", "error[invariant]"), ("--progress", "error[no-progress]"):
        arguments = [chart, setting, "In('eating0') &&\n\n!In('eating1')"]
        build(arguments, directory, COMPILER + FLAGS)
        expect_equal(findings(arguments, directory, "--paths", "20"), {kind}, "findings")


def test_options(directory: Path) -> None:
    build([DRAWBRIDGE], directory, COMPILER + FLAGS)
    few = ("./alone", "--paths=1", "--depth", "300")
    outputs = [run(*few, "--seed", seed, directory=directory).output for seed in "778"]
    expect(outputs[0] == outputs[1] != outputs[2], f"the seed does not decide the path: {outputs}")
    run("./alone", "--depth", "3", directory=directory).expect_status(0).expect_text("no proof")
    for mistake in ("--paths 0", "--depth -1", "--seed 1x", "--seed", "--path 1", "--jobs 2"):
        run("./alone", *mistake.split(), directory=directory).expect_status(2).expect_text("usage")
    lurch("gen", DRAWBRIDGE, "--standalone", "--engine", "lanes", "-o", "-",
          directory=directory).expect_status(2).expect_text("has no lanes")


def test_the_runtime_is_tiny(directory: Path) -> None:
    """The least chart has the fewest tables to leave out."""
    (directory / "least.scxml").write_text(
        '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0"><final id="end"/></scxml>')
    for chart in (DRAWBRIDGE, "least.scxml"):
        plain, alone = (lurch("gen", chart, *flag, "-o", "-", directory=directory).output
                        for flag in ((), ("--standalone",)))
        added = alone.count("\n") - plain.count("\n")
        expect(0 < added <= MOST_ADDED_LINES, f"it adds {added} lines to {chart}")
        expect('#include "' not in alone, "it needs a file of lurch's")


def cases() -> list[Case]:
    return cases_in(__name__, "standalone") + [
        Case(f"standalone-{Path(name).name}", partial(chart_judge, CHARTS / f"{name}.scxml"))
        for name in JUDGED]


if __name__ == "__main__":
    run_and_finish(chosen(cases))
