"""Compares `lurch check` with the oracle's exhaustive search, and its modes with each other."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from random import Random

from tests.drivers.product import Json, Run, check, expect, expect_equal
from tests.drivers.product import expect_traces_to_replay, outside_events
from tests.drivers.sample_files import SETTINGS, bare, chart_names, contents, documents_read
from tests.drivers.sample_files import sample_write
from tests.generate.samples import Sample
from tests.oracle.appendix_d import Undefined
from tests.oracle.moves import moves_read
from tests.oracle.settings import settings_read
from tests.oracle.steps import semantics_for
from tests.oracle.verdict import Facts, verdict

FEWEST_STATES, MOST_STATES = 8, 500
FROM_SETTINGS = ("invariant", "unreached", "no-progress", "leads-to")
FROM_CHARTS = ("deadlock", "sink", "livelock", "unhandled-error", "stale-timer", "queue-overflow")
UNASKED = ("deadlock", "livelock", "unhandled-error", "queue-overflow")
WALK = ("--mode", "walk", "--paths", "300", "--depth", "60")


def expected(directory: Path) -> tuple[Facts, Facts]:
    return expected_of(directory, *contents(directory))


@lru_cache(maxsize=1)
def expected_of(directory: Path, *_contents: str) -> tuple[Facts, Facts]:
    settings = settings_read(directory / SETTINGS)
    return verdict(semantics_for(documents_read(directory), settings), MOST_STATES)


def expected_without_races(directory: Path) -> tuple[Facts, Facts]:
    settings = settings_read(directory / SETTINGS)
    if settings.races == 0 or settings.semantics != "scxml":
        return expected(directory)
    semantics = semantics_for(documents_read(directory), replace(settings, races=0))
    return verdict(semantics, MOST_STATES)


def prepare(generate: Callable[[Random], Sample], random: Random, directory: Path) -> None:
    sample_write(generate(random), directory)
    if expected(directory)[0].states < FEWEST_STATES:
        raise Undefined("the chart does too little to be worth compiling")


def findings_by_name(report: Json) -> dict[str, list[Json]]:
    grouped: dict[str, list[Json]] = {}
    for finding in report["findings"]:
        if finding["rule"] in FROM_SETTINGS:
            grouped.setdefault(f"{finding['rule']} {finding['line']}", []).append(finding)
        elif finding["rule"] in FROM_CHARTS:
            grouped.setdefault(finding["rule"], []).append(finding)
    return grouped


def coverage_of(report: Json) -> set[str]:
    states, transitions = report["coverage"]["states"], report["coverage"]["transitions"]
    entered = {f"entered {bare(state['id'])}" for state in states if state["entered"]}
    return entered | {f"fired {bare(t['source'])}:{t['line']}" for t in transitions if t["fired"]}


def expect_between(actual: set[str], must: set[str], may: set[str], subject: str) -> None:
    missed, invented = sorted(must - actual), sorted(actual - may)
    expect(not missed, f"missed {subject} {missed and missed[0].split()[0]}: {missed}")
    expect(not invented, f"false {subject} {invented and invented[0].split()[0]}: {invented}")


def expect_shortest(directory: Path, found: dict[str, list[Json]], must: Facts, may: Facts) -> None:
    """Under `scxml` a timer's step is a matter of form, and under the others an event is."""
    machines = settings_read(directory / SETTINGS).semantics != "scxml"
    if machines and documents_read(directory)[0].awaited:
        return
    for name, findings in found.items():
        if (most := must.findings.get(name)) and (least := may.findings[name]):
            length = min(f["length"] if machines else len(outside_events(f)) for f in findings)
            expect(least[machines] <= length <= most[machines],
                   f"shortest {name.split()[0]}: {length}, for {least} to {most}")


def races_in(finding: Json) -> bool:
    return any(move.overtakes or move.timer_of for move in moves_read(finding["trace"]))


def expect_level(finding: Json) -> None:
    """`unreached`, and a deadlock in the first state, have other reasons to be warnings."""
    rule = finding["rule"]
    expect_equal(bool(finding["assumed"]), races_in(finding), f"race of {rule} is assumed")
    if rule in FROM_SETTINGS and rule != "unreached":
        expect_equal(finding["level"], "error", f"level of {rule}")
    elif rule in UNASKED and (rule != "deadlock" or finding["length"]):
        level = "warning" if races_in(finding) else "error"
        expect_equal(finding["level"], level, f"level of {rule}")


def expect_races_only_where_needed(directory: Path, report: Json, must: Facts, may: Facts) -> None:
    """A trace with no race is preferred even to a shorter one."""
    calm, racing = {}, {}
    for name, findings in findings_by_name(report).items():
        for finding in findings:
            expect_level(finding)
        if without := [finding for finding in findings if not races_in(finding)]:
            calm[name] = without
        else:
            racing[name] = findings
    calm_must, calm_may = expected_without_races(directory)
    needed = {name for name in calm_must.findings if name in racing}
    expect_between(set(calm), needed, set(calm_may.findings), "raceless finding")
    expect_shortest(directory, calm, calm_must, calm_may)
    expect_shortest(directory, racing, must, may)


def expect_proof(directory: Path, result: Run, report: Json, must: Facts, may: Facts) -> None:
    result.expect_status(0, 1)
    guessed = [each for each in report["model"]["guessed"] if "add: input pay" not in each["text"]]
    expect_equal(guessed + report["model"]["skipped"], [], "guesses, but for odd payloads")
    expect_equal(report["search"]["verdict"], "complete", "verdict")
    expect_between(coverage_of(report), must.coverage, may.coverage, "coverage")
    expect_between(set(findings_by_name(report)), set(must.findings), set(may.findings), "finding")
    states = report["search"]["states"]
    expect(must.states <= states, f"too few states: {states}, for at least {must.states}")
    expect(states <= may.states, f"too many states: {states}, for at most {may.states}")
    expect_races_only_where_needed(directory, report, must, may)
    result.expect_status(int(any(finding["level"] == "error" for finding in report["findings"])))


def compare_walks(directory: Path, may: Facts) -> Json:
    reports = []
    for jobs in ("1", "2"):
        result, report = check(*chart_names(directory), *WALK, "--jobs", jobs, directory=directory)
        result.expect_status(0, 1)
        reports.append(report | {"search": report["search"] | {"seconds": 0, "jobs": 0}})
    expect(reports[0] == reports[1], "--jobs changes the report")
    found = {name for name in findings_by_name(report) if not name.startswith("unreached")}
    expect_between(found, set(), set(may.findings), "walk's finding")
    expect_between(coverage_of(report), set(), may.coverage, "walk's coverage")
    return report


def compare(directory: Path) -> None:
    must, may = expected(directory)
    result, proof = check(*chart_names(directory), "--mode", "exhaust", directory=directory)
    expect_proof(directory, result, proof, must, may)
    for report in (proof, compare_walks(directory, may)):
        expect_traces_to_replay(report, *chart_names(directory), directory=directory)
