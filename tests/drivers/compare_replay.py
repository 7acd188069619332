"""Compares `lurch replay --states` with the Appendix D interpreter."""

from collections.abc import Callable
from pathlib import Path
from random import Random

from tests.drivers.product import expect, expect_equal, lurch
from tests.drivers.sample_files import TRACE, bare, chart_names, documents_read, lines_write
from tests.drivers.sample_files import sample_write
from tests.generate.crowd import crowd
from tests.generate.expressions import COUNT, ExpressionChart
from tests.generate.samples import Sample
from tests.oracle import replay
from tests.oracle.appendix_d import Undefined
from tests.oracle.session import Livelock
from tests.oracle.world import World

LENGTH = 200
SETTLED_AFTER = 25
VALUES_PER_EXPRESSION = 12


def trace_pick(
    random: Random,
    worlds: list[World],
    alphabet: list[str],
    acceptable: Callable[[World], bool] = lambda world: True,
) -> list[str]:
    """A walk that keeps to ground where the answer is defined, and ends once nothing changes."""
    trace: list[str] = []
    seen, idle = set(), 0
    for _ in range(LENGTH):
        idle += 1
        if idle > SETTLED_AFTER:
            break
        line = random.choice(alphabet)
        try:
            after = replay.advanced(worlds, line)
        except (Undefined, Livelock):
            continue
        early_end = any(world.finished for world in after) and random.random() < 0.95
        if early_end or not all(map(acceptable, after)):
            continue
        if after[0].atomic_states() != worlds[0].atomic_states():
            idle = 0
        worlds = after
        trace.append(line)
        seen.add(tuple(worlds[0].atomic_states()))
    if len(seen) < 4 or len(trace) < LENGTH // 3:
        raise Undefined("the chart does too little to be worth compiling")
    return trace


def prepare(
    generate: Callable[[Random], Sample], random: Random, directory: Path, crowded: bool = False
) -> None:
    sample = generate(random)
    sample_write(sample, directory)
    worlds = replay.started(documents_read(directory))
    lines_write(directory / TRACE, trace_pick(random, worlds, sample.alphabet))
    if crowded:
        crowd(random, sample.charts[0])
        sample_write(sample, directory)


def prepare_expressions(random: Random, directory: Path) -> None:
    chart = ExpressionChart(random)
    sample = Sample([chart.root], ["closed"])
    sample_write(sample, directory)
    worlds = replay.started(documents_read(directory))
    trace = []
    for _ in range(LENGTH // 2):
        number = random.randrange(COUNT)
        for line in [*random.choices(chart.setters or ["idle"], k=3), f"ask{number}"]:
            worlds = replay.advanced(worlds, line)
            trace.append(line)
        trace.append(f"test{number}")
        if len(chart.judges[number]) < VALUES_PER_EXPRESSION:
            chart.recognise(number, worlds[0].lookup(f"answer{number}"))
    sample_write(sample, directory)
    lines_write(directory / TRACE, trace)


def expect_same_states(directory: Path, shown: list[str]) -> list[World]:
    """Gives the worlds that fit what was shown, after each line."""
    trace = (directory / TRACE).read_text().splitlines()
    worlds = replay.started(documents_read(directory))
    visited = []
    for number, line in enumerate(["", *trace]):
        worlds = replay.advanced(worlds, line) if line else worlds
        expect(number < len(shown), f"the replay stops early: before line {number}, {line}")
        actual = sorted(map(bare, shown[number].split()))
        allowed = [world.atomic_states() for world in worlds]
        expect(actual in allowed, f"wrong states: after line {number}, {actual} for {allowed[0]}")
        worlds = [world for world in worlds if world.atomic_states() == actual]
        visited += worlds
    expect_equal(len(shown), len(trace) + 1, "lines of output")
    return visited


def compare(directory: Path) -> None:
    charts = chart_names(directory)
    result = lurch("replay", *charts, "--trace", TRACE, "--states", directory=directory)
    visited = expect_same_states(directory, result.expect_status(0, 1).output.splitlines())
    if len(visited) == len(result.output.splitlines()):
        if any("unhandled-error" in world.record.rules for world in visited):
            result.expect_status(1)
