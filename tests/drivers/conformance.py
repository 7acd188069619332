"""Runs the public suites, and prints a tally for each.

usage: python3 -m tests.drivers.conformance SUITES [w3c|scion|faults|wild]...
"""

import csv
import json
import re
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from tests.drivers.harness import Case, Result, finish, results
from tests.drivers.product import PROJECT, check, expect, expect_equal, expect_traces_to_replay
from tests.drivers.product import outside_events, replay

EXPECTED_FAILURES = PROJECT / "tests/w3c-failures.txt"
WILD_BUDGET = ("--paths", "100", "--depth", "100", "--memory", "16", "--jobs", "1")
LEAST_W3C_PASSES = 150
LEAST_WILD_REPORTS, MOST_WILD_ERRORS = 0.95, 0.05


def table_read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def case_name(suite: str, path: str) -> str:
    return re.sub(r"[^\w.]+", "-", f"{suite}/{path}")


def w3c_run(chart: Path, excused: bool, directory: Path) -> str:
    result, report = check(chart, "--closed", directory=directory)
    result.expect_status(0, 1, 2)
    states = report["coverage"]["states"] if report else []
    own = [state for state in states if state.get("chart") == states[0].get("chart")]
    entered = {state["id"] for state in own if state["entered"]}
    if "pass" in entered and "fail" not in entered and report["search"]["verdict"] == "complete":
        expect(not excused, f"it passes, so take it out of {EXPECTED_FAILURES.name}")
        return "pass"
    expect(excused, f"entered {sorted(entered & {'pass', 'fail'})}: {result}")
    expect(not (report and report["search"]["exact"]), "a wrong result claims to be exact")
    return "known failure"


def w3c_cases(suites: Path) -> list[Case]:
    lines = EXPECTED_FAILURES.read_text().splitlines()
    excused = {line.split()[0] for line in lines if line and not line.startswith("#")}
    folder = suites / "conformance/w3c"
    return [
        Case(case_name("w3c", name), partial(w3c_run, folder / name, name in excused))
        for name in (folder / "MANDATORY.txt").read_text().split()
    ]


def scion_run(chart: Path, script_name: str, directory: Path) -> str:
    script = json.loads(chart.with_suffix(".json").read_text())
    script = script if script_name == "top" else script[script_name]
    trace, expected = [], {0: script["initialConfiguration"]}
    for step in script["events"]:
        event = step["event"]
        trace += [f"+{step['after']}"] if "after" in step else []
        trace.append(event["name"] + (f" {json.dumps(event['data'])}" if "data" in event else ""))
        expected[len(trace)] = step["nextConfiguration"]
    result = replay(chart, "--states", trace=trace, directory=directory).expect_status(0, 1)
    shown = result.output.splitlines()
    expect_equal(len(shown), len(trace) + 1, "lines of output")
    for number, states in expected.items():
        expect_equal(shown[number].split(), sorted(states), f"states after {trace[:number]}")
    return "pass"


def scion_cases(suites: Path) -> list[Case]:
    folder = suites / "conformance/scion"
    scripts = {row["case"]: row["script"] for row in table_read(folder / "CASES.tsv")}
    return [
        Case(case_name("scion", name), partial(scion_run, folder / name, script))
        for name, script in scripts.items()
    ]


def fault_run(folder: Path, row: dict[str, str], directory: Path) -> str:
    bad, good = (folder / f"{row['name']}.{kind}.scxml" for kind in ("bad", "good"))
    result, report = check(bad, directory=directory)
    in_state = [finding for finding in report["findings"] if row["state"] in finding["states"]]
    found = [finding for finding in in_state if finding["rule"] == row["rule"]]
    expect(found, f"no {row['rule']} in {row['state']}: {result}")
    if row["shortest outside events"] != "-":
        expect_equal(outside_events(found[0]), row["shortest outside events"].split(), "events")
    expect_traces_to_replay(report, bad, directory=directory)
    result, report = check(good, "--require", "complete", directory=directory)
    expect(result.status == 0 and not report["findings"], f"the repair is not clean: {result}")
    return "pass"


def faults_cases(suites: Path) -> list[Case]:
    return [
        Case(case_name("faults", row["name"]), partial(fault_run, suites / "faults", row))
        for row in table_read(suites / "faults/EXPECTED.tsv")
    ]


def wild_run(chart: Path, directory: Path) -> str:
    result, report = check(chart, *WILD_BUDGET, directory=directory)
    if result.expect_status(0, 1, 2).status == 2:
        expect(re.search(r":\d+:\d+: error: ", result.errors), f"a refusal has no place: {result}")
        return "refused"
    expect(report, f"no report: {result}")
    return "with an error" if result.status else "without an error"


def wild_cases(suites: Path) -> list[Case]:
    return [
        Case(case_name("wild", row["path"]), partial(wild_run, suites / "wild" / row["path"]))
        for row in table_read(suites / "wild/CHARTS.tsv")
    ]


def shortfalls(suite: str, tally: Counter[str]) -> list[str]:
    total = tally.total()
    missed = {
        f"fewer than {LEAST_W3C_PASSES} pass": suite == "w3c" and tally["pass"] < LEAST_W3C_PASSES,
        "too many are refused": tally["refused"] > (1 - LEAST_WILD_REPORTS) * total,
        "too many end with an error": tally["with an error"] > MOST_WILD_ERRORS * total,
    }
    return [message for message, happened in missed.items() if happened]


SUITES = {"w3c": w3c_cases, "scion": scion_cases, "faults": faults_cases, "wild": wild_cases}


def main() -> None:
    suites = Path(sys.argv[1]).resolve()
    if not (suites / "conformance").is_dir():
        sys.exit(f"{suites} does not hold the public suites; see docs/testing.md")
    outcomes: list[Result] = []
    for suite in sys.argv[2:] or SUITES:
        done = list(results(SUITES[suite](suites)))
        tally = Counter(result.remark or "FAILED" for result in done)
        parts = (f"{count} {word} ({count / len(done):.0%})" for word, count in tally.most_common())
        print(f"{suite}: of {len(done)}, {', '.join(parts)}", flush=True)
        for message in shortfalls(suite, tally):
            print(f"FAILED {suite}: {message}")
            done.append(Result(suite, message))
        outcomes += done
    failed = sum(bool(result.failure) for result in outcomes)
    finish(len(outcomes) - failed, failed)


if __name__ == "__main__":
    main()
