"""Runs what `lurch tests` writes for the public charts on Qt, and then on mutants of those charts.

usage: python3 -m tests.drivers.qt_suites SUITES DRIVER [WORD]...

DRIVER is the compiled Qt driver, which serves for any chart. Whether a mutant behaves differently
is judged by Qt alone, from what it shows on long random runs of the mutant and of the chart.
"""

import json
import shutil
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random
from xml.etree import ElementTree

from tests.drivers import qt_mutants
from tests.drivers.conformance import case_name, table_read
from tests.drivers.harness import Case, finish, results
from tests.drivers.product import Json, Run, lurch, run

LEAST_CHARTS, MOST_STEPS, LEAST_CAUGHT = 20, 4, 0.9
FEWEST_TRANSITIONS = 5  # a smaller chart shows too little to count
MUTANTS, MOST_DRAWS = 8, 60  # for each chart
RANDOM_RUNS, RANDOM_STEPS = 30, 80


def drive(driver: Path, *arguments: str | Path, directory: Path) -> Run:
    """A mutant may loop for ever within one step, which then counts as its behaviour."""
    return run("sh", "-c", 'ulimit -t 5; exec "$@"', "sh", driver, *arguments, directory=directory)


def random_steps(suite: Json, events: list[str], random: Random) -> list[Json]:
    """It starts as some test does, so that it can get to the deep states too."""
    known = [step for test in suite["tests"] for step in test["steps"][1:] if "chart" not in step]
    answers = {guess["condition"] for step in known for guess in step.get("guesses", [])}
    first = random.choice(suite["tests"])["steps"]
    steps: list[Json] = first[:random.randint(1, len(first))]
    for _ in range(RANDOM_STEPS):
        like = random.choice(known) if known and random.random() < 0.7 else {}
        step = {key: like[key] for key in ("kind", "event", "data") if key in like}
        step = step or {"kind": "event", "event": random.choice(events or ["any"])}
        step["time"] = steps[-1]["time"] + int(like.get("wait", 0) * random.choice([0.3, 1, 1, 3]))
        step["guesses"] = [{"condition": text, "answer": random.random() < 0.5}
                           for text in sorted(answers)]
        steps.append(step)
    return steps


def random_suite_write(chart: Path, suite: Json, random: Random, path: Path) -> None:
    transitions = qt_mutants.named(ElementTree.parse(chart).getroot(), "transition")
    names = [name.removesuffix("*").rstrip(".") for name in qt_mutants.values(transitions, "event")]
    events = [name for name in names if name and not name.startswith(("done.", "error"))]
    tests = [{"name": "random", "steps": random_steps(suite, events, random)}
             for _ in range(RANDOM_RUNS)]
    path.write_text(json.dumps(suite | {"tests": tests}))


def mutants_try(driver: Path, chart: Path, suite: Json, directory: Path) -> list[str]:
    random, outcomes, tried = Random(chart.name), list[str](), set[str]()
    random_suite_write(chart, suite, random, directory / "random.json")
    shown = partial(drive, driver, "--show", chart, "random.json", directory=directory)
    original, usual = chart.with_suffix(".original"), shown()
    if usual.status != 0 or usual.output != shown().output:
        return ["no steady behaviour to compare mutants with"]
    shutil.copy(chart, original)
    for _ in range(MOST_DRAWS):
        mutant = qt_mutants.mutate(original, random)
        if not mutant or mutant.text in tried or len(outcomes) == MUTANTS:
            continue
        tried.add(mutant.text)
        chart.write_text(mutant.text, "utf-8")
        behaviour = shown()
        if behaviour.status == 2:
            continue
        if behaviour.output == usual.output:
            outcomes.append("mutant alike")
        elif drive(driver, chart, "tests/tests.json", directory=directory).status != 0:
            outcomes.append("mutant caught")
        else:
            outcomes.append("mutant missed")
            print(f"{directory.name}: missed {mutant.change}", flush=True)
    return outcomes


def chart_run(driver: Path, public: Path, directory: Path) -> str:
    (directory / "none.json").write_text('{"tests": []}')
    if drive(driver, public, "none.json", directory=directory).status != 1:
        return "chart that Qt does not load"
    shutil.copytree(public.parent, directory / "chart")
    chart = directory / "chart" / public.name
    chart.chmod(0o644)
    if lurch("tests", chart, "-o", "tests", directory=directory).expect_status(0, 2).status:
        return "chart that lurch refuses"
    suite = json.loads((directory / "tests/tests.json").read_text("utf-8"))
    steps = sum(len(test["steps"]) - 1 for test in suite["tests"])
    fired = suite["covered"]["transitions"][0]
    result = drive(driver, chart, "tests/tests.json", directory=directory)
    if result.status != 0 or "skipped run" in result.output:
        first = " ".join(" ".join(result.output.splitlines()[:8]).split())
        print(f"{directory.name}: {first[:400]}", flush=True)
        return "chart with a test that " + ("fails" if "FAILED" in result.output else "is skipped")
    if fired < FEWEST_TRANSITIONS:
        return "chart that passes but is tiny"
    if steps > MOST_STEPS * fired:
        print(f"{directory.name}: {steps} steps for {fired} transitions", flush=True)
    length = "passes" if steps <= MOST_STEPS * fired else "passes but in too many steps"
    return ",".join([f"chart that {length}", *["step in those that pass"] * steps,
                     *["transition in those that pass"] * fired,
                     *mutants_try(driver, chart, suite, directory)])


def main() -> None:
    wild, driver = Path(sys.argv[1]).resolve() / "wild", Path(sys.argv[2]).resolve()
    paths = [row["path"] for row in table_read(wild / "CHARTS.tsv")]
    cases = [Case(case_name("qt-tests", path), partial(chart_run, driver, wild / path))
             for path in paths if any(word in path for word in sys.argv[3:] or [""])]
    done = list(results(cases))
    tally = Counter(word for result in done for word in result.remark.split(",") if word)
    for word, count in sorted(tally.items()):
        print(f"{count:6} {word}")
    caught = tally["mutant caught"] / max(tally["mutant caught"] + tally["mutant missed"], 1)
    print(f"The tests fail on {caught:.1%} of the mutants that behave differently.")
    met = [tally["chart that passes"] >= LEAST_CHARTS, caught >= LEAST_CAUGHT,
           not any(result.failure for result in done)]
    finish(sum(met), len(met) - sum(met))


if __name__ == "__main__":
    main()
