"""Following a trace. Where several sessions can move, a trace may leave their order open."""

from tests.oracle.appendix_d import Undefined
from tests.oracle.document import Document
from tests.oracle.moves import Move, perform
from tests.oracle.world import Record, World

INTERLEAVINGS = 60


def distinct(worlds: list[World]) -> list[World]:
    if len(worlds) > INTERLEAVINGS:
        raise Undefined("too many orders")
    return list({world.key(): world for world in worlds}.values()) if worlds[1:] else worlds


def after_move(world: World, move: Move) -> World:
    after = world.copy()
    after.record = Record(rules=set(world.record.rules), disputed=world.record.disputed)
    perform(after, move)
    return after


def drained(worlds: list[World]) -> list[World]:
    """Every world in which nothing is left queued or due."""
    quiet = []
    pending, budget = list(worlds), INTERLEAVINGS * len(worlds)
    while pending:
        current = pending.pop()
        if current.is_busy:
            lines = [f"@take {name}" for name in current.ready()] or ["@timer"]
            pending += [after_move(current, Move(line)) for line in lines]
        else:
            quiet.append(current)
        budget -= 1
        if budget == 0:
            raise Undefined("the queues do not run empty")
    return distinct(quiet)


def started(documents: list[Document]) -> World:
    world = World(documents)
    for document in documents:
        world.run(document.name)
    return world


def after_waiting(world: World, move: Move) -> list[World]:
    """The queues drain after each deadline but one at the very end."""
    outcomes = []
    pending = [(world, int(move.line))]
    for current, left in pending:
        if len(pending) > INTERLEAVINGS:
            raise Undefined("too many orders")
        part = min(left, current.timers[0].remaining) if current.timers else left
        after = after_move(current, Move(f"+{part}", timer_of=move.timer_of))
        if part == left:
            outcomes.append(after)
        else:
            pending += [(each, left - part) for each in drained([after])]
    return outcomes


def advanced(worlds: list[World], move: Move) -> list[World]:
    """What the move leaves queued or due is still there."""
    if move.is_wait:
        return distinct([after for world in worlds for after in after_waiting(world, move)])
    return distinct([after_move(world, move) for world in worlds])
