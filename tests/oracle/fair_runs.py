"""Whether some fair run is accepted by all of a list of observers.

The search builds the whole product of the graph and the observers. Each of its arcs raises some
demands and meets some, and a cycle is fair if it meets every demand that it raises. A strongly
connected part that meets all its demands holds such a cycle. In any other, the arcs that raise an
unmet demand are taken out, and the rest is searched again. This is the usual test for Streett
automata.
"""

import itertools
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from tests.oracle.graph import Edge, Node, cyclic_components
from tests.oracle.host import Host
from tests.oracle.observers import Observer
from tests.oracle.steps import Step

Observers = list[Observer[Any]]
Demands = frozenset[Hashable]


@dataclass(frozen=True)
class Arc:
    source: int
    target: int
    raised: Demands
    met: Demands


def has_fair_cycle(arcs: list[Arc]) -> bool:
    leaving: dict[int, list[Arc]] = {}
    for arc in arcs:
        leaving.setdefault(arc.source, []).append(arc)
    for part in cyclic_components(set(leaving), lambda at: [arc.target for arc in leaving[at]]):
        inner = [arc for at in part for arc in leaving[at] if arc.target in part]
        raised = {demand for arc in inner for demand in arc.raised}
        unmet = raised.difference(*(arc.met for arc in inner))
        if not unmet or has_fair_cycle([arc for arc in inner if not arc.raised & unmet]):
            return True
    return False


class FairRuns:
    def __init__(self, host: Host, nodes: list[Node]) -> None:
        self.host = host
        self.able, self.awaited = cache(host.able), cache(host.awaited)
        self.machines = {machine for node in nodes for machine in self.able(node.world)}
        self.demands = cache(self.fairness_demands)

    def fairness_demands(self, node: Node, step: Step) -> tuple[Demands, Demands]:
        """Those that a step from that state raises, and those that it meets."""
        settings, able = self.host.settings, self.able(node.world)
        arrived = {event.name for event in step.arrivals}
        awaited = self.awaited(node.world).intersection(settings.fair)
        owed = {debt.answers for debt in node.world.debts}
        raised: set[Hashable] = {*awaited, *owed}
        met: set[Hashable] = {*(awaited & arrived), *filter(arrived.intersection, owed)}
        met |= step.machines
        if step.time_passes or not node.world.timers:
            met.add("clock")
        if settings.fairness == "weak":
            raised |= {"clock", *self.machines}
            met |= self.machines - able
        if settings.fairness == "strong":
            raised |= {"clock", *able}
        return frozenset(raised), frozenset(met)

    def exists(self, starts: list[Edge], observers: Observers) -> bool:
        """A run must go on doing something, or else stop. The first observer is the judge of what
        does something, and to a lenient reading any is."""
        duties = {(i, duty) for i, observer in enumerate(observers) for duty in observer.duties}
        lenses = [observer.lens for observer in (observers if self.host.lenient else observers[:1])]
        arcs = []
        for source, node, step, target, done in product(starts, observers):
            raised, met = self.demands(node, step)
            stops = step.time_passes and not node.world.timers
            if stops or any(lens.sights(step) for lens in lenses):
                done.add("go on")
            arcs.append(Arc(source, target, raised | duties | {"go on"}, met | done))
        return has_fair_cycle(arcs)


def product(
    starts: list[Edge], observers: Observers
) -> Iterator[tuple[int, Node, Step, int, set[Hashable]]]:
    """Each arc: its source, the state there, its step, its target, and the duties that it does."""
    numbers: dict[Hashable, int] = {}
    places: list[tuple[Node, tuple[Hashable, ...]]] = []

    def follow(states: tuple[Hashable, ...], edge: Edge) -> Iterator[tuple[int, set[Hashable]]]:
        choices = [observer.after(state, edge.step) for observer, state in zip(observers, states)]
        for choice in itertools.product(*choices) if edge.target else []:
            assert edge.target
            place = edge.target, tuple(state for state, _ in choice)
            if place not in numbers:
                numbers[place] = len(places)
                places.append(place)
            yield numbers[place], {(i, duty) for i, (_, done) in enumerate(choice) for duty in done}

    for start in starts:
        list(follow(tuple(observer.first for observer in observers), start))
    for source, (node, states) in enumerate(places):
        for edge in node.edges:
            for target, done in follow(states, edge):
                yield source, node, edge.step, target, done
