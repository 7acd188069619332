"""Following a trace. Where several sessions can move, the trace leaves their order open."""

import json

from tests.oracle.appendix_d import Undefined, name_match
from tests.oracle.content import Event
from tests.oracle.document import Document
from tests.oracle.steps import awaited
from tests.oracle.world import Record, World

INTERLEAVINGS = 60


def distinct(worlds: list[World]) -> list[World]:
    if len(worlds) > INTERLEAVINGS:
        raise Undefined("too many orders")
    return list({world.key(): world for world in worlds}.values()) if worlds[1:] else worlds


def drained(world: World) -> list[World]:
    """Every world in which all queues have run empty."""
    quiet = []
    pending, budget = [world], INTERLEAVINGS
    while pending:
        current = pending.pop()
        ready = current.ready()
        if not ready:
            quiet.append(current)
        for name in ready:
            after = current if name == ready[-1] else current.copy()
            after.record = Record(rules=set(current.record.rules), disputed=current.record.disputed)
            after.run(name)
            pending.append(after)
        budget -= 1
        if budget == 0:
            raise Undefined("the queues do not run empty")
    return distinct(quiet)


def started(documents: list[Document]) -> list[World]:
    world = World(documents)
    for document in documents:
        world.run(document.name)
    return drained(world)


def after_waiting(world: World, duration: int) -> list[World]:
    outcomes = []
    pending = [(world, duration)]
    for current, left in pending:
        if len(pending) > INTERLEAVINGS:
            raise Undefined("too many orders")
        if not current.timers or current.timers[0].remaining > left:
            current.wait(left)
            outcomes.append(current)
            continue
        left -= current.timers[0].remaining
        current.fire_timer()
        pending += [(after, left) for after in drained(current)]
    return outcomes


def after_event(world: World, line: str) -> list[World]:
    name, _, payload = line.partition(" ")
    event = Event(name, json.loads(payload, parse_int=float)) if payload else Event(name)
    charts = [session for session in world.sessions.values() if not session.parent]
    awaiting = (chart for chart in charts if name_match(awaited(chart.document), name))
    world.deliver(next(awaiting, charts[0]).name, event)
    return drained(world)


def advanced(worlds: list[World], line: str) -> list[World]:
    if line.startswith("+"):
        return distinct([w for world in worlds for w in after_waiting(world.copy(), int(line))])
    return distinct([w for world in worlds for w in after_event(world.copy(), line)])
