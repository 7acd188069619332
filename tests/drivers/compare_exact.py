"""Tries to break the rule that `exact` means that no run shows more.

The oracle walks a chart in real time, with races, odd payloads and unseen suffixes. Each mix of
active states and data that it meets becomes a `reachable` setting, so a proof that leaves out any
of them has to say so. If `check` calls its result exact, it must have all that the walks showed.
Then lurch replays the most varied walk, which must run as on the oracle and show nothing new.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from random import Random

from tests.drivers.compare_replay import replay_compared
from tests.drivers.compare_search import coverage_of, findings_by_name
from tests.drivers.product import Failure, Json, check, expect
from tests.drivers.sample_files import SETTINGS, TRACE, bare, chart_names, contents, documents_read
from tests.drivers.sample_files import lines_write, sample_write
from tests.generate.samples import Sample
from tests.oracle.appendix_d import Undefined
from tests.oracle.sampling import RealWorld, Sampler, Walk
from tests.oracle.settings import settings_read
from tests.oracle.values import to_string
from tests.oracle.verdict import Facts, sampled_facts
from tests.oracle.world import World

STEPS = 500
FEWEST_WITNESSES, MOST_WITNESSES = 3, 40
# With more, a proof at the default tick takes long.
MOST_TIMERS = 4
WITNESSED = "witnessed.lurch"


@dataclass
class Evidence:
    facts: Facts
    witnesses: dict[str, Walk]  # an expression, and a walk that makes it true
    walk: Walk


def description(world: World) -> str:
    """An expression that holds just where the top charts have these active states and data."""
    charts = [session for session in world.sessions.values() if not session.parent]
    tests = []
    for chart in charts:
        prefix = f"{chart.name}." * (len(charts) > 1)
        tests += sorted(f"In('{prefix}{s.id}')" for s in chart.configuration if s.is_atomic)
        tests += [f"{prefix}{name} == {to_string(value)}" for name, value in chart.data.items()]
    return " && ".join(tests)


def trace_of(walk: Walk) -> list[str]:
    return [line for move, _ in walk for line in move.lines()]


def sampler_run(directory: Path, steps: int) -> Sampler:
    settings, random = settings_read(directory / SETTINGS), Random(0)
    sampler = Sampler(RealWorld(documents_read(directory), settings, random), random)
    sampler.explore(steps)
    if max(len(node.world.timers) for node in sampler.nodes.values()) > MOST_TIMERS:
        raise Undefined("timers pile up")
    return sampler


@lru_cache(maxsize=1)
def evidence_of(directory: Path, *_contents: str) -> Evidence:
    sampler = sampler_run(directory, STEPS)
    nodes, settings = list(sampler.nodes.values()), sampler.semantics.settings
    witnesses: dict[str, Walk] = {}
    for node in (node for node in nodes if not node.broken):
        witnesses.setdefault(description(node.world), sampler.routes[node])
    walk = sampler.best
    while walk and (walk[-1][1].broken or walk[-1][1].world.is_busy):
        walk.pop()
    last_found = dict(list(witnesses.items())[-MOST_WITNESSES:])
    return Evidence(sampled_facts(sampler.start, nodes, settings), last_found, walk)


def prepare(generate: Callable[[Random], Sample], random: Random, directory: Path) -> None:
    sample_write(generate(random), directory)
    glimpse = sampler_run(directory, STEPS // 10).nodes.values()
    if len({node.visible for node in glimpse if not node.broken}) < FEWEST_WITNESSES:
        raise Undefined("the chart does too little to be worth compiling")
    if not evidence_of(directory, *contents(directory)).walk:
        raise Undefined("the walk never comes to rest")


def called_dead(proof: Json) -> set[str]:
    dead = set()
    for finding in proof["findings"]:
        dead |= {f"entered {bare(name)}" for name in finding["follows"]}
        if finding["rule"] == "dead-state":
            dead.add(f"entered {bare(finding['states'][0])}")
        elif finding["rule"] == "dead-transition":
            dead.add(f"fired {bare(finding['states'][0])}:{finding['line']}")
    return dead


def expect_nothing_new(proof: Json, findings: set[str], coverage: set[str], shower: str) -> None:
    missed = sorted(findings - set(findings_by_name(proof)))
    expect(not missed, f"{shower} shows {missed and missed[0].split()[0]}: {missed}")
    more = sorted(coverage - coverage_of(proof))
    expect(not more, f"{shower} covers more: {more}")


def proof_run(directory: Path, witnesses: dict[str, Walk]) -> tuple[Json, list[str]]:
    """Also gives those of the witnesses that the proof did not reach."""
    own = (directory / SETTINGS).read_text().splitlines()
    lines = [*own, *(f"reachable {expression}" for expression in witnesses)]
    lines_write(directory / WITNESSED, lines)
    options = ("--settings", WITNESSED, "--mode", "exhaust", "--memory", "8", "--jobs", "1")
    result, proof = check(*chart_names(directory), *options, directory=directory)
    result.expect_status(0, 1)
    unreached = (each["line"] for each in proof["findings"] if each["rule"] == "unreached")
    return proof, [lines[line - 1].removeprefix("reachable ") for line in unreached]


def compare_replay(directory: Path, proof: Json, walk: Walk) -> None:
    lines_write(directory / TRACE, trace_of(walk))
    report = replay_compared(directory)
    expect_nothing_new(proof, set(findings_by_name(report)), set(), "a replay")
    dead = sorted(coverage_of(report) & called_dead(proof))
    expect(not dead, f"a replay covers what is called dead: {dead}")


def compare(directory: Path) -> str:
    """No part that a run reaches may be called dead, even in a result that is not exact."""
    evidence = evidence_of(directory, *contents(directory))
    proof, unreached = proof_run(directory, evidence.witnesses)
    dead = sorted(evidence.facts.coverage & called_dead(proof))
    expect(not dead, f"the oracle covers what is called dead: {dead}")
    if not proof["search"]["exact"]:
        return "results that are not exact"
    if unreached:
        trace = trace_of(evidence.witnesses[unreached[0]])
        raise Failure(f"the oracle reaches more: {unreached[0]}, after {trace}")
    expect_nothing_new(proof, set(evidence.facts.findings), evidence.facts.coverage, "the oracle")
    compare_replay(directory, proof, evidence.walk)
    return "exact results"
