"""Tests of `lurch tests`: what its runs cover and avoid, its folder, and its driver for C."""

import json
import os
import shlex
from functools import partial
from pathlib import Path
from random import Random

from tests.drivers import compare_search
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import Json, Run, check, expect, expect_equal, lurch, run, with_report
from tests.drivers.random_charts import FAMILIES, prepare_defined
from tests.drivers.sample_files import chart_names

COMPILER = [*shlex.split(os.environ.get("LURCH_CC", "cc")), "-std=c99", "-pedantic", "-Wall",
            "-Wextra", "-Werror", "-Iout"]
RANDOM = ("closed", "open", "races", "invokes", "system", "sync", "interleave")

PUMP = """<state id="idle">
  <transition event="start" cond="battery_ok() &amp;&amp; level() > 3" target="running"/>
  <transition event="set" cond="_event.data.rate > 5"><send event="ack" target="ui"/></transition>
</state>
<state id="running">
  <onentry><script>motor(2, 'fwd')</script><send id="t" event="dry" delay="2s"/></onentry>
  <onexit><script>motor(0, 'off')</script><cancel sendid="t"/></onexit>
  <transition event="dry stop" target="idle"/>
</state>"""
PUMP_CODE = """#include "driver.h"
#include <string.h>
bool battery_ok(void);
long level(void);
void motor(int speed, const char *way);
static bool running;
static long left;
static void stop(void) { running = false; motor(0, "off"); }
void test_reset(void) { running = false; }
void test_event(const char *name) {
    if (!running && !strcmp(name, "start") && battery_ok() && level() > 3) {
        running = true, left = 2000;
        motor(2, "fwd");
    } else if (!running && !strcmp(name, "set") && test_number("rate") > 5) {
        test_sent("ack");
    } else if (running && !strcmp(name, "stop")) {
        stop();
    }
}
void test_wait(long time) { if (running && (left -= time) <= 0) stop(); }
bool test_in(const char *state) { return !strcmp(state, running ? "running" : "idle"); }
"""


def chart_write(directory: Path, states: str, **data: str) -> None:
    items = "".join(f'<data id="{name}" expr="{value}"/>' for name, value in data.items())
    (directory / "c.scxml").write_text(
        '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">'
        f"<datamodel>{items}</datamodel>\n{states}</scxml>", "utf-8")


def suite_write(*arguments: str, directory: Path, **variables: str) -> Json:
    lurch("tests", *arguments, "-o", "out", directory=directory, **variables).expect_status(0)
    suite: Json = json.loads((directory / "out/tests.json").read_text("utf-8"))
    return suite


def expect_replays(suite: Json, *arguments: str, directory: Path) -> None:
    """Each trace must pass through the states of its steps, and fire their transitions."""
    for test in suite["tests"]:
        command = partial(lurch, "replay", *arguments, "--trace", f"out/{test['trace']}")
        result, report = with_report(command, directory)
        expect(result.status < 2 and not result.errors, f"{test['name']}: {result}")
        moves = [report["replay"]["start"], *report["replay"]["steps"]]
        expect_equal({each["line"] for move in moves for each in move["fired"]},
                     {line for step in test["steps"] for line in step.get("fired", [])}, "fired")
        later = iter((move["time"], move["active"]) for move in moves)
        for step in test["steps"]:
            expect((step["time"], step["states"]) in later, f"{test['name']} lacks {step}")


def suite_check(*settings: str, directory: Path) -> Json:
    suite = suite_write("c.scxml", *settings, directory=directory)
    expect_replays(suite, "c.scxml", *settings, directory=directory)
    return suite


def missed(suite: Json) -> list[tuple[str, int, str]]:
    return [(part["kind"], part["line"], part["reason"]) for part in suite["uncovered"]]


def driver_run(code: str, *more: str, directory: Path) -> Run:
    (directory / "hooks.c").write_text(f"{code}\n", "utf-8")
    run(*COMPILER, "out/driver.c", "out/stubs.c", "hooks.c", *more, "-o", "driver",
        directory=directory).expect_status(0)
    return run("./driver", directory=directory)


def test_steps_give_guards_sends_and_calls(directory: Path) -> None:
    chart_write(directory, """<state id="a"><transition event="go" cond="n &lt; 2">
        <assign location="n" expr="n + 1"/><script>show(n / 2, 'x', n > 1, host)</script>
        <send event="told" target="ui" namelist="n"/></transition></state>""", n="0")
    steps = suite_check(directory=directory)["tests"][0]["steps"][1:]
    expect_equal([[guard["answer"] for guard in step["guards"]] for step in steps],
                 [[True], [True], [False]], "guards")
    expect_equal([call["arguments"] for step in steps for call in step["calls"]],
                 [[0.5, "x", False, None], [1, "x", True, None]], "calls")
    expect_equal([step["sends"] for step in steps],
                 [[{"order": 1, "event": "told", "target": "ui", "data": {"n": n}}] for n in (1, 2)]
                 + [[]], "sends")


def test_what_is_not_covered_is_listed(directory: Path) -> None:
    chart_write(directory, """<state id="a">
        <transition event="go" cond="n == 1" target="b"/>
        <transition event="break" target="c"/>
        <transition event="count" cond="m &lt; 3"><assign location="m" expr="m + 1"/></transition>
        </state><state id="b"/>
        <state id="c"/>""", n="0", m="0")
    settings = ("--invariant", "!In('c')", "--reachable", "m == 2", "--reachable", "m == 9")
    suite = suite_check(*settings, directory=directory)
    expect_equal(missed(suite), [("states", 6, "unreached"), ("states", 7, "blocked"),
                                 ("transitions", 3, "unreached"), ("transitions", 4, "blocked"),
                                 ("reachable", 1, "unreached"), ("outcomes", 3, "unreached")],
                 "uncovered")
    expect_equal(suite["covered"]["reachable"], [1, 2], "goals")
    lurch("tests", "c.scxml", "-o", "out", directory=directory).expect_text(
        "c.scxml:3: note: no test has the transition from 'a' to 'b' on 'go'")


def test_caveats_come_only_where_they_must(directory: Path) -> None:
    chart_write(directory, """<parallel id="p">
        <state id="l"><state id="l0"><transition event="both" target="l1"/>
          <transition event="left" target="l2"/></state><state id="l1"/><state id="l2"/></state>
        <state id="r"><state id="r0"><transition event="both" target="r1"/></state>
          <state id="r1"><onentry><send event="on"/></onentry><transition event="on" target="r2"/>
          <transition event="early" target="r3"/></state><state id="r2"/><state id="r3"/></state>
        </parallel>""")
    suite = suite_check(directory=directory)
    expect_equal(([test["caveats"] for test in suite["tests"]], missed(suite)),
                 ([[], ["competition"], ["competition", "race"]], []), "caveats")
    expect_equal([step.get("event") for step in suite["tests"][0]["steps"]],
                 [None, "left", "both"], "the test that has none")


def test_walks_reach_far_goals_and_the_files_are_stable(directory: Path) -> None:
    counters = "".join(
        f'<transition event="{name}"><assign location="{name}" expr="{name} + 1"/></transition>'
        for name in "abcdef")
    chart_write(directory, f"""<state id="s">{counters}<transition event="go" target="t"
        cond="a == 40 &amp;&amp; b + c + d + e + f >= 0"/></state><state id="t"/>""",
                **dict.fromkeys("abcdef", "0"))
    folders = []
    for jobs, tier in (("1", "optimised"), ("2", "quick")):
        suite = suite_write("c.scxml", "--jobs", jobs, "--memory", "2", directory=directory,
                            LURCH_TIERS=tier)
        folders.append({path.name: path.read_text() for path in (directory / "out").iterdir()})
    expect_equal(folders[0], folders[1], "the files")
    expect_equal(missed(suite), [], "uncovered")
    expect(sum(len(test["steps"]) for test in suite["tests"]) < 100, "the walk was not shortened")
    expect_replays(suite, "c.scxml", directory=directory)


def test_a_proof_reaches_what_walks_cannot(directory: Path) -> None:
    """A lock of eight digits, beside counters that fill the memory that the first search has."""
    digits = "".join(
        f'<transition event="d{digit}"><assign location="at" '
        f'expr="at &lt; 8 &amp;&amp; (at * 3 + 1) % 10 == {digit} ? at + 1 : 0"/>'
        f'<assign location="sum" expr="(sum * 10 + {digit}) % 1009"/></transition>'
        for digit in range(10))
    chart_write(directory, f"""<state id="shut">{digits}
        <transition event="pull" cond="sum > 1009" target="never"/>
        <transition event="pull" cond="at == 8" target="open"/></state>
        <state id="open"/><state id="never"/>""", at="0", sum="0")
    suite = suite_write("c.scxml", "--memory", "1", directory=directory)
    expect_equal([part for part in missed(suite) if part[0] != "outcomes"],
                 [("states", 5, "unreached"), ("transitions", 3, "unreached")], "uncovered")
    expect_replays(suite, "c.scxml", directory=directory)


def test_a_rerun_touches_only_its_own_files(directory: Path) -> None:
    out = directory / "out"
    chart_write(directory, """<state id="a"><transition event="x" target="b"/>
        <transition event="y" target="c"/></state><final id="b"/><final id="c"/>""")
    suite = suite_write("c.scxml", "--driver", "c", directory=directory)
    for name in ("mine.trace", "run-09.trace", "hooks.c", "../run-01.trace"):
        (out / name).write_text("mine")
    suite["files"] += ["hooks.c", "../run-01.trace"]
    (out / "tests.json").write_text(json.dumps(suite))
    chart_write(directory, '<state id="a"/>')
    suite_write("c.scxml", directory=directory)
    expect_equal(sorted(path.name for path in out.iterdir()),
                 ["hooks.c", "mine.trace", "run-01.trace", "run-09.trace", "tests.json"], "files")
    expect((directory / "run-01.trace").exists(), "a file outside the folder is gone")
    for name in ("driver.c", "tests.json"):
        (out / name).write_text("mine")
        lurch("tests", "c.scxml", "-o", "out", "--driver", "c", directory=directory
              ).expect_status(2).expect_text(f"'out/{name}' is not from 'lurch tests'")
        expect_equal((out / name).read_text(), "mine", name)


def test_bad_usage_is_named(directory: Path) -> None:
    chart_write(directory, '<state id="a"/>')
    for arguments, text in (
        ((), "needs -o DIR"),
        (("-o", "/dev/null"), "'/dev/null' is not a folder"),
        (("-o", "out", "--driver", "java"), "--driver takes c or qt"),
        (("-o", "out", "--driver", "c", "--semantics", "sync"), "needs `semantics scxml`"),
        (("-o", "out", "--jobs", "0"), "--jobs takes a whole number"),
    ):
        result = lurch("tests", "c.scxml", *arguments, directory=directory)
        result.expect_status(2).expect_text(text)
    expect(not (directory / "out").exists(), "a refusal left a folder")


def test_the_c_driver_names_each_fault(directory: Path) -> None:
    chart_write(directory, PUMP)
    suite_write("c.scxml", "--driver", "c", directory=directory)
    driver_run(PUMP_CODE, directory=directory).expect_status(0).expect_text("1 passed, 0 failed")
    for old, new, texts in (
        ("level() > 3", "level() >= 3", ["run-01, step 2: start", "level() > 3 is false"]),
        ("motor(2,", "motor(1,", ['expected: a call of motor(2, "fwd")', 'of motor(1, "fwd")']),
        ("= 2000", "= 1999", ["at 1999 ms, before a wait ends"]),
        ("= 2000", "= 2001", ["expected: idle\n    got:      running", "on line 9"]),
        ('test_sent("ack");', "", ["set, with rate = 6", "expected: a send of ack"]),
    ):
        result = driver_run(PUMP_CODE.replace(old, new), directory=directory).expect_status(1)
        for text in texts:
            result.expect_text(text)


def test_the_users_text_stays_text(directory: Path) -> None:
    name = "a\"'`)m4_errprint(x)*/%s%n??/\\é"
    quoted = name.replace('"', "&quot;")
    chart_write(directory, f"""<state id="{quoted}"><transition event="e{quoted}" target="b">
        <script>printf('x'); int(); obj.method()</script></transition></state><state id="b"/>""")
    suite_write("c.scxml", "--driver", "c", directory=directory)
    code = """#include "driver.h"
        void test_reset(void) {}
        void test_event(const char *name) { (void)name; }
        void test_wait(long time) { (void)time; }
        bool test_in(const char *state) { return *state == 'a'; }"""
    result = driver_run(code, directory=directory).expect_status(1)
    result.expect_text(f"step 1: e{name}\n").expect_text(f"got:      {name}\n")


def test_the_users_c_is_stubbed_or_linked(directory: Path) -> None:
    chart_write(directory, """<state id="a"><transition event="go" cond="level() == 2" target="b">
        <script>request(7)</script></transition></state>
        <state id="b"><transition event="answer" target="a"/></state>""")
    (directory / "real.c").write_text("""
        long lurch_any(long, long);
        void lurch_send(const char *);
        int level(void) { return (int)lurch_any(-1, 3); }
        void request(int id) { if (id == 7) lurch_send("answer"); }\n""")
    suite = suite_write("c.scxml", "real.c", "--driver", "c", directory=directory)
    expect_replays(suite, "c.scxml", "real.c", directory=directory)
    expect_equal([(call["name"], call["result"], call.get("posts"))
                  for step in suite["tests"][0]["steps"] for call in step["calls"]],
                 [("level", -1, None), ("level", 2, None), ("request", None, ["answer"])], "calls")
    code = """#include "driver.h"
        int level(void);
        void request(int id);
        static bool waits, answered;
        void lurch_send(const char *event) { answered = *event == 'a'; }
        void test_reset(void) { waits = answered = false; }
        void test_event(const char *name) {
            if (*name == 'g' && level() == 2) request(7), waits = !answered;
        }
        void test_wait(long time) { (void)time; }
        bool test_in(const char *state) { return (*state == 'b') == waits; }"""
    for more in ((), ("real.c", "-DTEST_REAL_HOST")):
        driver_run(code, *more, directory=directory).expect_status(0)
        driver_run(code.replace("!answered", "true"), *more, directory=directory).expect_status(1)


def seed_run(family: str, seed: int, directory: Path) -> None:
    """The tests must cover all that a proof does, unless only a run into an error gets there."""
    prepare_defined(FAMILIES[f"search-{family}"], Random(f"suite {family} {seed}"), directory)
    names = chart_names(directory)
    suite = suite_write(*names, directory=directory)
    expect_replays(suite, *names, directory=directory)
    report = check(*names, "--mode", "exhaust", directory=directory)[1]
    parts = [part for part in suite["uncovered"] if part["kind"] in ("states", "transitions")]
    blocked = sum(part["reason"] == "blocked" for part in parts)
    covered = suite["covered"]["states"][0] + suite["covered"]["transitions"][0]
    unreached = {(part["file"], part["line"]) for part in parts if part["reason"] != "blocked"}
    proved = [(part["file"], part["line"]) for part in report["coverage"]["transitions"]
              if part["fired"]]
    expect_equal(unreached.intersection(proved), set(), "transitions that are called unreached")
    expect_equal(covered + blocked, len(compare_search.coverage_of(report)), "parts")


def cases(seeds: range = range(1, 2)) -> list[Case]:
    return cases_in(__name__, "suites") + [
        Case(f"suites-{family}-seed-{seed}", partial(seed_run, family, seed))
        for family in RANDOM for seed in seeds]


if __name__ == "__main__":
    run_and_finish(chosen(cases, count=1))
