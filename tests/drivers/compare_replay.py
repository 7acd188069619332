"""Compares `lurch replay --states` with the Appendix D interpreter."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from tests.drivers.compare_search import expect_level
from tests.drivers.product import Json, expect, expect_equal, lurch, with_report
from tests.drivers.sample_files import SETTINGS, TRACE, bare, chart_names, documents_read
from tests.drivers.sample_files import lines_write, sample_write
from tests.generate.crowd import crowd
from tests.generate.expressions import COUNT, ExpressionChart
from tests.generate.samples import Sample
from tests.oracle import replay
from tests.oracle.appendix_d import Undefined
from tests.oracle.moves import Move, moves_read
from tests.oracle.sampling import RealWorld
from tests.oracle.session import Livelock
from tests.oracle.settings import settings_read
from tests.oracle.world import World

LENGTH = 200
SETTLED_AFTER = 25
VALUES_PER_EXPRESSION = 12


def spelt_out(
    random: Random, semantics: RealWorld, world: World, alphabet: list[str]
) -> tuple[list[str], list[World]]:
    """A line, and then each step until nothing is queued or due, with races where they can be."""
    inputs = [line for line in alphabet if not line.startswith("+")]
    moves = [Move(random.choice(inputs)), *semantics.moves(world)]
    lines: list[str] = []
    for _ in range(replay.INTERLEAVINGS):
        move = random.choice(moves)
        lines += move.lines()
        world = replay.after_move(world, move)
        if not world.is_busy:
            return lines, [world]
        moves = list(semantics.moves(world))
        if world.races < semantics.settings.races:
            moves.append(Move(random.choice(inputs), overtakes=True))
    raise Undefined("the queues do not run empty")


def plain(line: str, worlds: list[World]) -> tuple[list[str], list[World]]:
    return [line], replay.drained(replay.advanced(worlds, Move(line)))


def trace_pick(
    random: Random,
    directory: Path,
    alphabet: list[str],
    acceptable: Callable[[World], bool] = lambda world: True,
) -> list[str]:
    """A walk that keeps to ground where the answer is defined, and ends once nothing changes."""
    semantics = RealWorld(documents_read(directory), settings_read(directory / SETTINGS), random)
    worlds = replay.drained([replay.started(semantics.documents)])
    trace: list[str] = []
    seen, idle = set(), 0
    for _ in range(LENGTH):
        idle += 1
        if idle > SETTLED_AFTER:
            break
        try:
            if semantics.settings.races and len(worlds) == 1 and random.random() < 0.4:
                lines, after = spelt_out(random, semantics, worlds[0], alphabet)
            else:
                lines, after = plain(random.choice(alphabet), worlds)
        except (Undefined, Livelock):
            continue
        early_end = any(world.finished for world in after) and random.random() < 0.95
        if early_end or not all(map(acceptable, after)):
            continue
        if after[0].atomic_states() != worlds[0].atomic_states():
            idle = 0
        worlds = after
        trace += lines
        seen.add(tuple(worlds[0].atomic_states()))
    if len(seen) < 4 or len(trace) < LENGTH // 3:
        raise Undefined("the chart does too little to be worth compiling")
    return trace


def prepare(
    generate: Callable[[Random], Sample], random: Random, directory: Path, crowded: bool = False
) -> None:
    sample = generate(random)
    sample_write(sample, directory)
    lines_write(directory / TRACE, trace_pick(random, directory, sample.alphabet))
    if crowded:
        crowd(random, sample.charts[0])
        sample_write(sample, directory)


def prepare_expressions(random: Random, directory: Path) -> None:
    chart = ExpressionChart(random)
    sample = Sample([chart.root], ["closed"])
    sample_write(sample, directory)
    worlds = [replay.started(documents_read(directory))]
    trace = []
    for _ in range(LENGTH // 2):
        number = random.randrange(COUNT)
        for line in [*random.choices(chart.setters or ["idle"], k=3), f"ask{number}"]:
            worlds = replay.advanced(worlds, Move(line))
            trace.append(line)
        trace.append(f"test{number}")
        if len(chart.judges[number]) < VALUES_PER_EXPRESSION:
            chart.recognise(number, worlds[0].lookup(f"answer{number}"))
    sample_write(sample, directory)
    lines_write(directory / TRACE, trace)


def expect_same_states(directory: Path, shown: list[str]) -> list[list[World]]:
    """Gives the worlds that fit what was shown, at the start and after each move."""
    moves = moves_read((directory / TRACE).read_text().splitlines())
    worlds = [replay.started(documents_read(directory))]
    visited, number = [], 0
    for move, following in zip([None, *moves], [*moves, None]):
        if move:
            worlds = replay.advanced(worlds, move)
            number += len(move.lines())
        if not following or following.awaits_drain:
            worlds = replay.drained(worlds)
        expect(number < len(shown), f"the replay stops early: before line {number}")
        actual = sorted(map(bare, shown[number].split()))
        allowed = [world.atomic_states() for world in worlds]
        expect(actual in allowed, f"wrong states: after line {number}, {actual} for {allowed[0]}")
        worlds = [world for world in worlds if world.atomic_states() == actual]
        visited.append(worlds)
    expect_equal(len(shown), number + 1, "lines of output")
    return visited


def replay_compared(directory: Path) -> Json:
    """Gives the report. An unhandled error is a warning if the trace up to it has a race."""
    command = partial(lurch, "replay", *chart_names(directory), "--trace", TRACE, "--states")
    result, report = with_report(command, directory)
    visited = expect_same_states(directory, result.expect_status(0, 1).output.splitlines())
    errors = [finding for finding in report["findings"] if finding["rule"] == "unhandled-error"]
    if any(all("unhandled-error" in each.record.rules for each in worlds) for worlds in visited):
        expect(errors, "the replay misses an unhandled error")
    for finding in errors:
        expect_level(finding)
    result.expect_status(int(any(finding["level"] == "error" for finding in report["findings"])))
    return report


def compare(directory: Path) -> None:
    replay_compared(directory)
