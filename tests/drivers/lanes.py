"""The lanes engine, on charts written for it. compare_engines.py tries it on random ones."""

import math
from pathlib import Path

from tests.drivers.compare_engines import checker_build, checker_run, expect_lanes_to_agree
from tests.drivers.compare_engines import flags_with
from tests.drivers.families import family_write
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import PROJECT, Json, check, expect, expect_equal
from tests.drivers.product import expect_traces_to_replay, lurch, run

WALK = ("--mode", "walk")


def rules_of(report: Json) -> list[str]:
    return [finding["rule"] for finding in report["findings"]]


def chart_write(directory: Path, body: str) -> str:
    head = '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">'
    (directory / "chart.scxml").write_text(f"{head}\n{body}\n</scxml>\n")
    return "chart.scxml"


def test_arrays_and_a_broken_invariant(directory: Path) -> None:
    chart = family_write("queens 5", directory)
    checker_build(directory, chart).expect_status(0)
    lanes = expect_lanes_to_agree(directory, checker_run(directory, "--mode", "exhaust")[1])
    expect_equal(rules_of(lanes), ["invariant"], "findings")
    expect_traces_to_replay(lanes, chart, directory=directory)


def test_spans_and_deadlines(directory: Path) -> None:
    chart = str(PROJECT / "examples/requirements/kiln.scxml")
    (directory / "own.lurch").write_text("""range bursts 0..9
        [holds] never Called('element', 1) after Called('door_unlock') until Called('door_lock')
        [span] never Entered('heating') after Left('heating') for 20s
        [late] leads-to In('heating') ~> !In('heating') within 20s""")
    arguments = (chart, "--settings", "own.lurch")
    checker_build(directory, *arguments).expect_status(0)
    lanes = expect_lanes_to_agree(directory, checker_run(directory, "--mode", "exhaust")[1])
    expect_equal([each["status"] for each in lanes["requirements"]],
                 ["open", "open", "broken", "broken"], "statuses")
    expect_traces_to_replay(lanes, *arguments, directory=directory)


def test_a_deadlock_with_only_self_loops_at_the_usual_depth(directory: Path) -> None:
    chart = chart_write(
        directory,
        """<state id="a"><transition event="go" target="b"/></state>
        <state id="b"><transition event="back" target="a"/><transition event="on" target="c"/>
        </state><state id="c"><transition event="again" target="c"/></state>""",
    )
    checker_build(directory, chart).expect_status(0)
    _, lanes = checker_run(directory, "--audit", "--depth", "1000", "--paths", "3072")
    expect_equal(rules_of(lanes), ["deadlock"], "findings")


def test_a_fault_of_known_chance_takes_the_steps_that_it_should(directory: Path) -> None:
    """One step in 3 is a throw, whose payload is the bad one of 7 and then of 5."""
    chart = chart_write(
        directory,
        """<parallel id="all"><state id="die"><state id="fair">
        <transition event="throw" cond="_event.data.a == 6 &amp;&amp; _event.data.b == 0"
                    target="bad"/>
        <transition event="throw wait look" target="fair"/></state><state id="bad"/></state>
        </parallel>""",
    )
    paths, chance = 20000, 1 / (3 * 7 * 5)
    settings = ("--input", "throw a=0..6 b=0..4", "--invariant", "!In('bad')")
    lurch("build", chart, *settings, "-o", "checker", directory=directory).expect_status(0)
    for engine in ("scalar", "lanes"):
        options = ("--paths", str(paths), "--depth", "5000", "--strategy", "uniform")
        search = checker_report(directory, *options, "--engine", engine)["search"]
        expect_equal((search["engine"], search["paths"]), (engine, paths), "engine and paths")
        expect(engine == "scalar" or search["lane_paths"] > 0.9 * paths, f"few lanes: {search}")
        error = search["steps"] / paths * chance - 1
        expect(abs(error) < 4 / math.sqrt(paths), f"{engine} is out by {error:.1%}")


def checker_report(directory: Path, *options: str) -> Json:
    return checker_run(directory, *WALK, *options)[1]


def timeless(report: Json) -> Json:
    return report | {"search": report["search"] | {"seconds": 0, "jobs": 0}}


def test_results_depend_on_neither_jobs_nor_instructions(directory: Path) -> None:
    chart = family_write("peterson 4", directory)
    options = ("--engine", "lanes", "--paths", "9000")
    _, first = check(chart, *WALK, *options, "--jobs", "1", directory=directory)
    expect_equal((first["search"]["engine"], first["search"]["paths"]), ("lanes", 9000), "search")
    expect_traces_to_replay(first, chart, directory=directory)
    plain = flags_with("-DLURCH_PLAIN_LANES")
    build = ("build", chart, "--engine", "lanes", "-o", "checker")
    lurch(*build, directory=directory, LURCH_CFLAGS=plain).expect_status(0)
    second = checker_report(directory, *options, "--jobs", "3")
    expect(timeless(first) == timeless(second), "the reports differ")


def test_an_unsuitable_model_names_its_cause(directory: Path) -> None:
    chart = chart_write(
        directory,
        """<datamodel>\n<data id="level" expr="0.5"/></datamodel><state id="a">
        <transition event="go" cond="level &lt; 9"><assign location="level" expr="level * 1.5"/>
        </transition></state>""",
    )
    result = lurch("check", chart, "--engine", "lanes", directory=directory).expect_status(2)
    result.expect_text("chart.scxml:3:").expect_text("'level' may hold a number that is not whole")
    lurch("build", chart, "-o", "checker", directory=directory).expect_status(0)
    result = run("./checker", "--engine", "lanes", directory=directory).expect_status(2)
    result.expect_text("'level' may hold a number that is not whole (chart.scxml:3)")


def test_auto_gives_lanes_only_to_broad_models(directory: Path) -> None:
    models = (("philosophers 5", False), ("queens 50", False), ("philosophers 30", True))
    for model, wanted in models:
        result = lurch("gen", family_write(model, directory), "-o", "-", directory=directory)
        expect_equal("lanes_sweep" in result.expect_status(0).output, wanted, model)


def test_check_compiles_lanes_only_for_a_search_that_lasts(directory: Path) -> None:
    _, report = check(family_write("philosophers 24", directory), "--first", directory=directory)
    expect_equal(rules_of(report), ["deadlock"], "findings")
    expect("too short" in report["search"]["why_not_lanes"], f"no reason: {report['search']}")
    chart = family_write("philosophers-safe 24", directory)
    result, report = check(chart, *WALK, "--paths", "100000", directory=directory)
    result.expect_status(0).expect_text("engine: lanes")
    expect_equal((report["search"]["paths"], result.output.count("0 errors")), (100000, 1), "run")


def cases() -> list[Case]:
    return cases_in(__name__, "lanes")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
