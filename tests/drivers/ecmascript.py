"""Compares what lurch computes for random scripts and settings with what a real engine does."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from xml.sax.saxutils import escape, quoteattr

from tests.drivers.harness import Case, chosen, run_and_finish
from tests.drivers.product import Json, Run, check, expect, expect_equal, run
from tests.drivers.sample_files import SETTINGS, lines_write
from tests.generate.programs import DATA, FUNCTIONS, Writer

STEPS = 4
PROGRAMS = 6
EXPRESSIONS = 10
SEEDS = 12
CHART = "chart.scxml"
WATCHED = "q@ r@ n@ m@ v@ o@.a o@.b o@.d errors@".split()
# `same` gives a condition that holds just where an expression has the given value.
PRELUDE = """
var say = typeof print == 'function' ? print : console.log;
function same(text, value) {
    if (value !== value) return text + ' !== ' + text;
    if (!Array.isArray(value)) return text + ' === ' + JSON.stringify(value);
    var parts = [text + '.length === ' + value.length];
    for (var i = 0; i < value.length; i++) parts.push(same(text + '[' + i + ']', value[i]));
    return parts.join(' && ');
}
"""
VARIABLES = DATA | {"step@": "0", "errors@": "0"}


@dataclass
class Program:
    """Each step runs the script, and then changes `m` if the guard holds."""

    script: str
    guard: str

    def evaluate(self, expressions: list[str]) -> str:
        """Code for the engine. It prints a line for each step, with a condition for each of the
        expressions, or null for one that throws."""
        data = " ".join(f"var {name} = {value};" for name, value in VARIABLES.items())
        seen = "".join(
            f"try {{ seen.push(same({json.dumps(f'({each})')}, {each})); }} "
            "catch (e) { seen.push(null); }" for each in expressions)
        return f"""(function () {{ {data} {FUNCTIONS}
            while (step@ < {STEPS}) {{
                try {{ (function () {{ {self.script} }})(); }} catch (e) {{ errors@++; }}
                try {{ if ({self.guard}) m@ = (m@ + 1) % 7; }} catch (e) {{ errors@++; }}
                step@++;
                var seen = []; {seen} say(JSON.stringify(seen));
            }} }})();""".replace("@", "_")

    def state(self, verdict: str) -> str:
        """One line of the chart. `verdict` is what the state holds besides."""
        data = "".join(f'<data id="{name}" expr="{value}"/>' for name, value in VARIABLES.items())
        return (
            f'<state id="run@"><datamodel>{data}</datamodel>'
            f"<onentry><script>{escape(FUNCTIONS)}</script></onentry>"
            '<transition event="error.execution" cond="errors@ &lt; 9">'
            '<assign location="errors@" expr="errors@ + 1"/></transition>'
            f'<state id="ready@"><transition event="go" cond="step@ &lt; {STEPS}" target="busy@">'
            '<assign location="next@" expr="step@ + 1"/></transition></state>'
            '<state id="busy@"><datamodel><data id="next@" expr="0"/></datamodel>'
            f"<onentry><script>{escape(self.script)}</script></onentry>"
            f"<onentry><if cond={quoteattr(self.guard)}>"
            '<assign location="m@" expr="(m@ + 1) % 7"/></if></onentry>'
            '<onentry><assign location="step@" expr="next@"/><raise event="ran"/></onentry>'
            f'{verdict}<transition event="ran" target="ready@"/></state></state>')


def engine_run(engine: str, code: str, directory: Path) -> list[list[str | None]]:
    (directory / "engine.js").write_text(PRELUDE + code)
    output = run(engine, "engine.js", directory=directory).expect_status(0).output
    return [json.loads(line) for line in output.splitlines()]


def chart_write(states: list[str], directory: Path) -> None:
    """State number N, with the suffix _N, is on line N + 2. An input chooses which one runs."""
    choices = "".join(f'<transition event="pick{at}" target="run_{at}"/>'
                      for at in range(len(states)))
    lines = [
        '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">'
        f'<state id="start">{choices}</state>',
        *(state.replace("@", f"_{at}") for at, state in enumerate(states)),
        "</scxml>\n",
    ]
    (directory / CHART).write_text("\n".join(lines))


def inexact_lines(report: Json) -> set[int]:
    remarks = report["model"]["guessed"] + report["model"]["skipped"] + report["search"]["cut"]
    return {remark["line"] for remark in remarks}


def goals_check(goals: list[str], directory: Path) -> tuple[Run, Json]:
    lines_write(directory / SETTINGS, [f"reachable {goal}" for goal in goals])
    return check(CHART, "--settings", SETTINGS, "--mode", "exhaust", directory=directory)


def goals_met(goals: list[str], report: Json) -> list[bool]:
    missed = {each["line"] for each in report["findings"] if each["rule"] == "unreached"}
    return [at + 1 not in missed for at in range(len(goals))]


def judged_state(program: Program, steps: list[list[str | None]]) -> str:
    """It ends in `wrong` if its data ever differs from the engine's, and otherwise in `right`."""
    agrees = " || ".join(f"step_ == {step + 1} && " + " && ".join(map(str, seen))
                         for step, seen in enumerate(steps)).replace("_", "@")
    return program.state(
        f'<transition event="ran" cond={quoteattr(f"!({agrees})")} target="wrong@"/>'
        f'<transition event="ran" cond="step@ == {STEPS}" target="right@"/>'
    ) + '<final id="wrong@"/><final id="right@"/>'


def states_judge(states: list[str], directory: Path) -> int:
    """Only a state in which something is guessed, skipped or cut may go wrong. Returns how many
    others there are."""
    chart_write(states, directory)
    goals = [f"In('{end}_{at}')" for at in range(len(states)) for end in ("wrong", "right")]
    result, report = goals_check(goals, directory)
    result.expect_status(0, 1)
    exact = [at for at in range(len(states)) if at + 2 not in inexact_lines(report)]
    if report["search"]["verdict"] != "complete" and 0 < len(exact) < len(states):
        return states_judge([states[at] for at in exact], directory)
    met = goals_met(goals, report)
    for at in exact:
        expect_equal(met[2 * at:2 * at + 2], [False, True], f"wrong and right, on line {at + 2}")
    return len(exact)


def scripts_compare(engine: str, random: Random, directory: Path) -> str:
    writer = Writer(random, modern=engine == "node")
    programs = [Program(writer.script(), writer.truth()) for _ in range(PROGRAMS)]
    steps = engine_run(engine, "\n".join(each.evaluate(WATCHED) for each in programs), directory)
    exact = states_judge([judged_state(program, steps[at * STEPS:(at + 1) * STEPS])
                          for at, program in enumerate(programs)], directory)
    expect(exact, "no script was computed exactly")
    return ",".join(["scripts"] * exact + ["inexact scripts"] * (PROGRAMS - exact))


def settings_judge(goals: dict[str, bool], directory: Path) -> int:
    """Drops each goal that lurch refuses as unknown or too large, and returns how many are left."""
    texts = list(goals)
    result, report = goals_check(texts, directory)
    refusal = re.search(r":(\d+):\d+: error: .*(too large|unknown to lurch)", result.errors)
    if refusal:
        del goals[texts[int(refusal[1]) - 1]]
        return settings_judge(goals, directory)
    result.expect_status(0, 1)
    for text, met in zip(texts, goals_met(texts, report)):
        expect_equal(met, goals[text], text)
    return len(goals)


def settings_compare(engine: str, random: Random, directory: Path) -> str:
    """For each expression there is a goal that it has the engine's value after some step, which
    must be met, unless the engine throws there."""
    writer = Writer(random, modern=engine == "node", pure=True)
    program = Program(" ".join(writer.change() for _ in range(5)), "false")
    expressions = [writer.value() for _ in range(EXPRESSIONS)]
    steps = engine_run(engine, program.evaluate(expressions), directory)
    chart_write([program.state("")], directory)
    holds = {}
    for at, expression in enumerate(expressions):
        step = random.randrange(STEPS)
        condition = steps[step][at] or f"({expression.replace('@', '_')}, true)"
        holds[f"step_ == {step + 1} && {condition}".replace("_", "_0")] = bool(steps[step][at])
    offered = len(holds)
    judged = settings_judge(holds, directory)
    expect(judged > offered // 2, "most of the settings were refused")
    return ",".join(["settings"] * judged + ["refused settings"] * (offered - judged))


FAMILIES: dict[str, Callable[[str, Random, Path], str]] = {
    "scripts": scripts_compare,
    "settings": settings_compare,
}


def seed_run(engine: str, family: str, seed: int, directory: Path) -> str:
    return FAMILIES[family](engine, Random(f"{engine} {family} {seed}"), directory)


def cases(seeds: range = range(1, 3), engine: str = "duk") -> list[Case]:
    return [Case(f"{engine}-{family}-seed-{seed}", partial(seed_run, engine, family, seed))
            for family in FAMILIES for seed in seeds]


if __name__ == "__main__":
    run_and_finish(chosen(lambda seeds: cases(seeds) + cases(seeds, "node"), count=SEEDS))
