"""Whether two charts differ, by a breadth-first search of the two together.

A step gives both the same input or the same wait, and the same answers to their guards. Each then
runs until nothing is queued or due.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from tests.oracle.appendix_d import Undefined, name_match
from tests.oracle.content import Event
from tests.oracle.document import Document
from tests.oracle.settings import Settings, holds
from tests.oracle.steps import Scxml
from tests.oracle.world import World

MOST_DRAINED = 50

Worlds = tuple[World, ...]


@dataclass(frozen=True)
class Stimulus:
    """An event for a chart, or else a wait. With neither, it is the start."""

    event: Event | None = None
    chart: str = ""
    wait: int = 0


def drain(world: World) -> None:
    for _ in range(MOST_DRAINED):
        ready = world.ready()
        if len(ready) > 1:
            raise Undefined("charts can take their events in several orders")
        if ready:
            world.run(ready[0])
        elif world.is_due:
            world.fire_timer("")
        else:
            return
    raise Undefined("a chart may send to itself for ever")


def stimulated(world: World, stimulus: Stimulus, answers: dict[str, bool]) -> World:
    after = world.copy()
    after.answers = answers
    after.wait(stimulus.wait)
    if stimulus.event:
        after.hand(stimulus.chart, stimulus.event)
    drain(after)
    return after


class Product:
    """The two charts have the same name, and so have those that they invoke."""

    def __init__(self, charts: list[Document], settings: Settings, queries: list[str]) -> None:
        self.charts = charts
        self.sides = [Scxml([chart], settings) for chart in charts]
        truths = itertools.product([False, True], repeat=len(queries))
        self.all_answers = [dict(zip(queries, each)) for each in truths]
        old, new = ({s.id for part in chart.family() for s in part.states} for chart in charts)
        self.has_host = not settings.closed
        self.common = old & new

    def initial(self) -> Worlds:
        return tuple(World([chart]) for chart in self.charts)

    def stimuli(self, worlds: Worlds, tick: int) -> Iterator[Stimulus]:
        offered = {}
        for side, world in zip(self.sides, worlds):
            for each, (chart, heard) in itertools.product(side.inputs, side.heard.items()):
                if name_match(heard, each.event.name) and holds(each.when, world):
                    offered[chart, repr(each.event)] = Stimulus(each.event, chart)
        yield from offered.values()
        deadlines = [timer.remaining for world in worlds for timer in world.timers]
        if deadlines:
            waits = [*range(tick, min(deadlines), tick), min(deadlines)]
            yield from (Stimulus(wait=wait) for wait in waits)

    def differ(self, worlds: Worlds) -> bool:
        old, new = ((self.has_host and each.record.outputs, each.finished,
                     each.active_ids() & self.common) for each in worlds)
        return old != new

    def shortest(self, tick: int, most_pairs: int) -> int | None:
        """The fewest steps after which they differ, or None if they never do."""
        seen = set()
        level = [(self.initial(), Stimulus())]
        for length in itertools.count():
            following = []
            for (before, stimulus), answers in itertools.product(level, self.all_answers):
                worlds = tuple(stimulated(world, stimulus, answers) for world in before)
                if self.differ(worlds):
                    return length
                key = tuple(world.key() for world in worlds)
                if key not in seen:
                    seen.add(key)
                    following += [(worlds, each) for each in self.stimuli(worlds, tick)]
                if len(seen) > most_pairs:
                    raise Undefined("the product is too large")
            if not following:
                break
            level = following
        return None
