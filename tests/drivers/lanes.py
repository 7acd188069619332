"""The lanes engine, against the scalar code and the exhaustive search."""

import json
import math
import os
from functools import partial
from pathlib import Path
from random import Random

from tests.drivers.compare_search import coverage_of, findings_by_name
from tests.drivers.families import family_write
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import PROJECT, Failure, Json, check, expect, expect_equal
from tests.drivers.product import expect_traces_to_replay, lurch, run
from tests.drivers.random_charts import FAMILIES, prepare_defined
from tests.drivers.sample_files import SETTINGS, chart_names

SEARCHES = [name for name in FAMILIES if name.startswith("search")]
# Lanes leave these to the scalar walks beside them, and to a proof.
NOT_IN_LANES = ("no-progress", "leads-to", "unreached")
WALK = ("--mode", "walk")


def flags_with(more: str) -> str:
    return f"{os.environ.get('LURCH_CFLAGS', '')} {more}"


def audit(directory: Path, *arguments: str) -> tuple[Json, Json]:
    """The reports of lanes alone, and of a proof."""
    (directory / "project").symlink_to(PROJECT)
    flags = flags_with("-O0 -DLURCH_PLAIN_LANES -Dlurch_main=audit_main -Iproject/runtime")
    lurch(
        *("check", "--depth", "100", *arguments, "--engine", "lanes"),
        directory=directory,
        LURCH_CFLAGS=f"{flags} project/tests/runtimes/lanes_audit.c",
        LURCH_CACHE=str(directory / "cache"),
    ).expect_status(0)
    lanes, proof = ((directory / f"{name}.json").read_text() for name in ("lanes", "exhaust"))
    return json.loads(lanes), json.loads(proof)


def faults_of(report: Json) -> set[str]:
    return {name for name in findings_by_name(report) if not name.startswith(NOT_IN_LANES)}


def expect_agreement(directory: Path, *arguments: str) -> Json:
    lanes, proof = audit(directory, *arguments)
    expect_equal(proof["search"]["verdict"], "complete", "verdict")
    expect_equal(faults_of(lanes), faults_of(proof), "the faults that lanes find")
    expect_equal(coverage_of(lanes), coverage_of(proof), "the coverage of lanes")
    expect_traces_to_replay(lanes, *arguments, directory=directory)
    return lanes


def prepare_bounded(family: str, random: Random, directory: Path) -> None:
    """Draws samples until lurch can bound the data of one, with a range for `fuel`."""
    for _ in range(50):
        prepare_defined(FAMILIES[family], random, directory)
        charts = chart_names(directory)
        with (directory / SETTINGS).open("a") as settings:
            for name in charts:
                prefix = name.removesuffix("scxml") if len(charts) > 1 else ""
                print(f"range {prefix}fuel 0..2", file=settings)
        result = lurch("gen", *charts, "--engine", "lanes", "-o", "-", directory=directory)
        if "cannot run in lanes" not in result.errors:
            return
    raise Failure(f"no sample runs in lanes: {result}")


def seed_run(family: str, seed: int, directory: Path) -> None:
    prepare_bounded(family, Random(f"lanes {family} {seed}"), directory)
    expect_agreement(directory, *chart_names(directory))


def chart_write(directory: Path, body: str) -> str:
    head = '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">'
    (directory / "chart.scxml").write_text(f"{head}\n{body}\n</scxml>\n")
    return "chart.scxml"


def test_arrays_and_a_broken_invariant(directory: Path) -> None:
    lanes = expect_agreement(directory, family_write("queens 5", directory))
    expect_equal([finding["rule"] for finding in lanes["findings"]], ["invariant"], "findings")


def test_a_deadlock_with_only_self_loops_at_the_usual_depth(directory: Path) -> None:
    chart = chart_write(
        directory,
        """<state id="a"><transition event="go" target="b"/></state>
        <state id="b"><transition event="back" target="a"/><transition event="on" target="c"/>
        </state><state id="c"><transition event="again" target="c"/></state>""",
    )
    lanes, _ = audit(directory, chart, "--depth", "1000")
    expect_equal(faults_of(lanes), {"deadlock"}, "findings")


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
    result = run("./checker", *WALK, *options, "--json", "-", directory=directory)
    report: Json = json.loads(result.expect_status(0, 1).output)
    return report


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
    expect_equal([finding["rule"] for finding in report["findings"]], ["deadlock"], "findings")
    expect("too short" in report["search"]["why_not_lanes"], f"no reason: {report['search']}")
    chart = family_write("philosophers-safe 24", directory)
    result, report = check(chart, *WALK, "--paths", "100000", directory=directory)
    result.expect_status(0).expect_text("engine: lanes")
    expect_equal((report["search"]["paths"], result.output.count("0 errors")), (100000, 1), "run")


def cases(seeds: range = range(1, 2)) -> list[Case]:
    return cases_in(__name__, "lanes") + [
        Case(f"lanes-{name}-seed-{seed}", partial(seed_run, name, seed))
        for seed in seeds
        for name in SEARCHES
    ]


if __name__ == "__main__":
    run_and_finish(chosen(cases, count=1))
