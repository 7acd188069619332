"""The lanes engine, on charts written for it. compare_engines.py tries it on random ones."""

import math
from pathlib import Path
from xml.sax.saxutils import quoteattr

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


def slow_spans_and_deadlines(directory: Path) -> None:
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


def scripts_write(directory: Path, data: dict[str, str], *scripts: tuple[str, str]) -> str:
    """One state, with a transition for each condition and script."""
    declared = "".join(f'<data id="{name}" expr="{value}"/>' for name, value in data.items())
    moves = "".join(f'<transition event="e{number}" cond={quoteattr(cond)}>'
                    f"<script><![CDATA[{script}]]></script></transition>\n"
                    for number, (cond, script) in enumerate(scripts))
    return chart_write(directory, f'<datamodel>{declared}</datamodel><state id="s">{moves}</state>')


def audited(directory: Path, chart: str, *settings: str, outgrows: bool) -> Json:
    """The report of lanes alone, once the audit has compared them with the scalar code."""
    checker_build(directory, chart, *settings).expect_status(0)
    result, report = checker_run(directory, "--audit", "--depth", "60", "--paths", "1024")
    expect_equal("given up" in result.errors, outgrows, "whether any path outgrew its planes")
    expect_traces_to_replay(report, chart, *settings, directory=directory)
    return report


OPERANDS = ("true", "a = _event.data.a; b = _event.data.b")
OPERAND_VALUES = ("--input", "e0 a=-7..7 b=-3..3")


def test_quotients_and_remainders(directory: Path) -> None:
    chart = scripts_write(
        directory, dict.fromkeys(("a", "b", "cut", "down", "up", "rest", "mixed"), "0"), OPERANDS,
        ("true", "cut = (a / b) | 0; mixed = (a % b + 1) | 0"),
        ("b != 0", "down = Math.floor(a / b) + 0; up = Math.ceil(a / b) + 0"),
        ("b != 0", "rest = a % b + 0; mixed = Math.trunc(down / b) & 7"),
        ("a % b == 1 || !(a % b < 2)", "mixed = (down / up | 0) + (Math.abs(rest) % 3 | 0)"))
    audited(directory, chart, *OPERAND_VALUES, outgrows=False)


def test_an_element_that_may_be_missing(directory: Path) -> None:
    chart = scripts_write(
        directory, {"a": "0", "b": "0", "row": "[3, 1, 2]", "n": "0"}, OPERANDS,
        ("row[a] + 1 > row[b]", "n = (row[a] - row[b]) & 7"),
        ("row[a] * 2 != 4", "n = row[b] | 0; row[n % 3] = (row[a] + 1) & 3"))
    audited(directory, chart, *OPERAND_VALUES, outgrows=False)


def test_what_is_no_integer_is_left_to_the_scalar_code(directory: Path) -> None:
    """The faults show only in a step, a guard or a claim that the lanes cannot finish."""
    chart = scripts_write(
        directory, {"a": "0", "b": "1", "x": "0", "y": "0", "z": "0", "big": "0"}, OPERANDS,
        ("true", "x = a % b"), ("a == 7", "y = Math.floor(a / b); z = 1"),
        ("a == 6 && Math.floor(a / b) > 9", "big = 1"))
    claims = ("x == x", "y < 99 || z == 0", "a != 5 || Math.floor(a / b) < 99")
    settings = [word for claim in claims for word in ("--invariant", claim)]
    report = audited(directory, chart, *OPERAND_VALUES, *settings, outgrows=True)
    expect_equal(rules_of(report), ["invariant"] * len(claims), "findings")


def test_a_counter_with_no_bound(directory: Path) -> None:
    chart = scripts_write(directory, {"up": "0", "down": "0"}, ("true", "up++"),
                          ("up > 3", "down -= 5"))
    report = audited(directory, chart, "--invariant", "up + down < 7", outgrows=False)
    expect_equal(rules_of(report), ["invariant"], "findings")


def test_a_counter_that_outgrows_its_planes(directory: Path) -> None:
    chart = scripts_write(directory, {"n": "0"}, ("true", "n += 1000000000"), ("true", "n++"))
    report = audited(directory, chart, "--invariant", "n < 5000000000", outgrows=True)
    expect_equal(rules_of(report), ["invariant"], "findings")


def test_an_array_that_outgrows_its_literal(directory: Path) -> None:
    chart = scripts_write(
        directory, {"row": "[5, 6, 7]", "i": "0", "seen": "5"},
        ("true", "i = (i + 1) & 255"), ("true", "i = 0"), ("row[i] != 8", "seen = row[i] | 0"),
        ("i < 3 || i == 4", "row[i] = 8"))
    report = audited(directory, chart, "--invariant", "row[4] != 8", outgrows=True)
    expect_equal(rules_of(report), ["invariant"], "findings")
    options = ("--engine", "lanes", "--paths", "5000", "--depth", "40", "--jobs")
    one, three = (timeless(checker_report(directory, *options, jobs)) for jobs in "13")
    expect(one == three, "the reports differ")


def test_a_value_that_the_sample_missed(directory: Path) -> None:
    """The sample never opens the lock, so `n` gets too few planes. The fault lies steps beyond."""
    chart = scripts_write(
        directory, {"n": "0", "right": "0", "after": "0"},
        ("n < 3", "right = _event.data.key == 7 ? (right + 1) & 3 : 0;"
                  "n = (n + (right == 3 ? 200 : 1)) & 255"),
        ("n == 3", "n = 0"), ("n > 3", "after = (after + 1) % 4"))
    settings = ("--input", "e0 key=0..63", "--invariant", "after < 3")
    checker_build(directory, chart, *settings).expect_status(0)
    source = lurch("gen", chart, *settings, "--engine", "lanes", "-o", "-", directory=directory)
    source.expect_text("{AT_data_n, 3,")
    _, report = checker_run(directory, "--audit", "--depth", "1000", "--paths", "4096")
    expect_equal(rules_of(report), ["invariant"], "findings")
    expect_traces_to_replay(report, chart, *settings, directory=directory)


def test_an_array_that_the_sample_never_sees_change(directory: Path) -> None:
    """Its length and its tags are constants to the lanes, until the lock opens."""
    chart = scripts_write(
        directory, {"row": "[5, 6, 7]", "i": "0", "right": "0"},
        ("true", "right = _event.data.key == 7 ? (right + 1) & 3 : 0"),
        ("i % 4 != 3", "row[i] = i & 3; i = (i + 1) & 255"), ("i == 3", "i = 0"),
        ("right == 3", "row.pop()"))
    settings = ("--input", "e0 key=0..70", "--invariant", "row.length == 3")
    source = lurch("gen", chart, *settings, "--engine", "lanes", "-o", "-", directory=directory)
    sweep = source.expect_status(0).output.split("lanes_sweep_0")[1].split("lanes_may_rest")[0]
    expect("row_length" not in sweep, "the sweep holds the length")
    audited(directory, chart, *settings, outgrows=False)
    _, report = checker_run(directory, "--audit", "--depth", "1000", "--paths", "16384")
    expect_equal(rules_of(report), ["invariant"], "findings")


def test_each_move_of_a_region_is_as_likely_as_any_other(directory: Path) -> None:
    """One of the moves ends the path at once, and the others let it run to its depth."""
    paths, depth = 20000, 1000
    for count, bad in ((3, 0), (3, 2), (4, 1), (11, 10)):
        moves = "".join(f'<transition target="{"bad" if number == bad else "good"}" '
                        f'cond="n != {number + 2}"/>' for number in range(count))
        chart = chart_write(
            directory,
            f"""<datamodel><data id="n" expr="0"/></datamodel><parallel id="all"><state id="die">
            <state id="fair">{moves}</state><state id="good"/><state id="bad"/></state>
            <state id="clock"><transition cond="n &lt; 99">
            <assign location="n" expr="n == 20 ? 30 : 20"/></transition></state></parallel>""")
        settings = ("--semantics", "interleave", "--invariant", "!In('bad')")
        checker_build(directory, chart, *settings).expect_status(0)
        _, report = checker_run(directory, "--audit", "--depth", str(depth), "--paths", str(paths))
        chance = 1 - report["search"]["steps"] / report["search"]["paths"] / depth
        expect(abs(chance - 1 / count) < 2 / math.sqrt(paths), f"{chance:.3f} for one of {count}")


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
