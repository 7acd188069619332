"""Compares the status of each requirement with the oracle's verdict on that requirement alone.

A walk may then report only what the proof does. Every trace must replay, and must show in the
oracle what it is said to show.
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import zip_longest
from pathlib import Path
from random import Random

from tests.drivers.compare_search import WALK
from tests.drivers.product import Json, check, expect, expect_equal, expect_traces_to_replay
from tests.drivers.product import replay, with_report
from tests.drivers.sample_files import SETTINGS, bare, chart_names, contents, documents_read
from tests.drivers.sample_files import lines_write, sample_write
from tests.generate.samples import Sample
from tests.oracle.appendix_d import Undefined
from tests.oracle.following import Following, Shown
from tests.oracle.host import host_for
from tests.oracle.judge import Judge
from tests.oracle.moves import event_read
from tests.oracle.requirements import Requirement
from tests.oracle.settings import Settings, settings_read

FEWEST_STATES, MOST_STATES = 5, 120
KEPT = 10
RULES = {"never": "never", "leads-to": "leads-to", "ltl": "ltl", "progress": "no-progress",
         "recoverable": "unrecoverable", "invariant": "invariant", "reachable": "unreached"}
PATH_ENDING = ("deadlock", "sink", "livelock", "queue-overflow")
ONLY_TIME = re.compile(r"\(wait\)|\[.* (span ends|deadline)|.* is due \(timer\)")


def judge_for(directory: Path, lenient: bool) -> Judge:
    return judge_of(directory, lenient, *contents(directory))


@lru_cache(maxsize=2)
def judge_of(directory: Path, lenient: bool, *_contents: str) -> Judge:
    host = host_for(documents_read(directory), settings_read(directory / SETTINGS), lenient)
    return Judge(host, MOST_STATES * (1 + 2 * lenient))


def prepare(generate: Callable[[Random], Sample], random: Random, directory: Path) -> None:
    """Most random requirements are plainly broken, so as many are kept that hold as that do not."""
    sample = generate(random)
    sample_write(sample, directory)
    judge = judge_for(directory, lenient=False)
    if len({node.visible for node in judge.nodes}) < FEWEST_STATES:
        raise Undefined("the chart does too little to be worth compiling")
    groups: dict[bool, list[str]] = {True: [], False: []}
    for requirement in judge.settings.requirements:
        if judge.is_triggered(requirement) or random.random() < 0.2:
            groups[judge.holds(requirement)].append(f"[{requirement.label}]")
    kept = [label for pair in zip_longest(*groups.values()) for label in pair if label][:KEPT]
    lines = [line for line in sample.settings if line[0] != "[" or line.split()[0] in kept]
    lines_write(directory / SETTINGS, lines)
    judge_for(directory, lenient=True)


def reason_to_be_open(proof: Json, entry: Json) -> str:
    if proof["search"]["cut"]:
        return "a cut"
    if any(finding["rule"] in PATH_ENDING for finding in proof["findings"]):
        return "an error"
    return "a coarse tick" if "tick" in entry["reason"] else ""


def status_compare(directory: Path, requirement: Requirement, entry: Json, proof: Json) -> str:
    """Gives the words for the tally."""
    status = str(entry["status"])
    verdicts = {judge_for(directory, lenient).holds(requirement) for lenient in (False, True)}
    subject = f"{requirement.kind} is {status}: [{requirement.label}] {requirement.text}"
    if status == "open":
        expect(reason_to_be_open(proof, entry), f"with no reason, {subject}")
        return f"open after {reason_to_be_open(proof, entry)}"
    expect((status != "broken") in verdicts, f"wrongly, {subject}")
    return status if len(verdicts) == 1 else "either way"


def shown_by(settings: Settings, run: Json) -> tuple[list[Shown], int | None]:
    """What the steps of a finding or a replay show, and the place at which its lap begins. The
    oracle waits in steps of their own, and has no timer for a requirement or a reply. What follows
    a missed deadline comes a little later than its time says, so it is left out."""
    inputs = {each.event.name for each in settings.inputs}
    inputs |= {answer for reply in settings.replies for answer in reply.answers}
    trace: list[Shown] = []
    now, lap = 0, None
    for step in [run["start"], *run["steps"]]:
        lap = len(trace) if step.get("lap") else lap
        trace += [Shown(True, frozenset(), trace[-1].active, ()) for _ in range(now, step["time"])]
        now, label = step["time"], re.sub(r"^@to \S+ ", "", step["label"])
        if label.endswith(" deadline") and run.get("rule") == "leads-to":
            return trace, None
        if ONLY_TIME.fullmatch(label):
            continue
        arrivals = (event_read(label),) if label.split()[0] in inputs else ()
        fired = frozenset((bare(each["source"]), each["line"]) for each in step["fired"])
        active = tuple(sorted(map(bare, step["active"])))
        known = arrivals if settings.semantics == "scxml" else None
        trace.append(Shown(False, fired, active, known))
    return trace, lap


def expect_shown(judge: Judge, requirement: Requirement, run: Json) -> None:
    following = Following(judge.starts, *shown_by(judge.settings, run))
    subject = f"trace of {requirement.kind}: [{requirement.label}] {run['trace']}"
    expect(following.starts, f"no run goes as the {subject}")
    expect(judge.is_shown_by(requirement, following), f"nothing is shown by the {subject}")


def findings_by_line(report: Json) -> dict[int, Json]:
    return {each["line"]: each for each in report["findings"]
            if each["rule"] in RULES.values() and each["level"] == "error"}


def traces_compare(directory: Path, judge: Judge, report: Json) -> None:
    charts, findings = chart_names(directory), findings_by_line(report)
    for requirement, entry in zip(judge.settings.requirements, report["requirements"]):
        finding = findings.get(entry["line"], {})
        rule = RULES[requirement.kind] if entry["status"] == "broken" else None
        expect_equal(finding.get("rule"), rule, f"finding of a {entry['status']} requirement")
        if requirement.kind != "reachable" and finding:
            expect_shown(judge, requirement, finding)
        elif requirement.kind == "reachable" and entry["status"] == "proved":
            command = partial(replay, *charts, trace=entry["trace"])
            expect_shown(judge, requirement, with_report(command, directory)[1]["replay"])
    expect_traces_to_replay(report, *charts, directory=directory)


def report_of(directory: Path, judge: Judge, *options: str) -> Json:
    result, report = check(*chart_names(directory), *options, directory=directory)
    result.expect_status(0, 1)
    labels = [requirement.label for requirement in judge.settings.requirements]
    expect_equal([entry["label"] for entry in report["requirements"]], labels, "labels")
    return report


def compare(directory: Path) -> str:
    judge = judge_for(directory, lenient=True)
    proof = report_of(directory, judge, "--mode", "exhaust")
    expect_equal(proof["search"]["verdict"], "complete", "verdict")
    walk = report_of(directory, judge, *WALK, "--jobs", "1")
    tally = []
    for requirement, proved, walked in zip(
        judge.settings.requirements, proof["requirements"], walk["requirements"]
    ):
        tally.append(status_compare(directory, requirement, proved, proof))
        expect(walked["status"] in ("open", proved["status"]),
               f"a walk differs on {requirement.kind}: {walked}, for {proved['status']}")
    for report in (proof, walk):
        traces_compare(directory, judge, report)
    return ",".join(tally)
