"""The runs of the oracle's graph that go as a reported trace does.

A trace may leave orders open, so it is matched by what each of its steps shows. The result is a
graph again, with one copy of a state for each place in the trace at which it can be. After a lap
it goes round again, and after the end of a trace with no lap it has no edges.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from tests.oracle.content import Event
from tests.oracle.graph import Edge, Node, closure, cyclic_components, reversed_neighbours
from tests.oracle.graph import successors
from tests.oracle.steps import Step


@dataclass(frozen=True)
class Shown:
    """What a step shows. A wait is one millisecond."""

    waits: bool
    fired: frozenset[tuple[str, int]]
    active: tuple[str, ...]
    arrivals: tuple[Event, ...] | None  # none if any will do


def matches(shown: Shown, step: Step) -> bool:
    world = step.world
    arrivals = None if shown.arrivals is None else step.arrivals
    return shown == Shown(
        step.time_passes, frozenset(world.record.fired), tuple(world.atomic_states()), arrivals
    )


class Following:
    def __init__(self, starts: list[Edge], trace: list[Shown], lap: int | None) -> None:
        """`trace` begins with the start, and `lap` is the place of the first step of the lap."""
        self.places: dict[tuple[int, Node], Node] = {}
        pending: list[tuple[int, Node]] = []

        def edges_at(place: int, edges: list[Edge]) -> list[Edge]:
            ahead = lap if lap and place + 1 == len(trace) else place + 1
            copies = []
            for edge in edges:
                if edge.target and matches(trace[place], edge.step):
                    if (ahead, edge.target) not in self.places:
                        self.places[ahead, edge.target] = Node(edge.target.world, [])
                        pending.append((ahead, edge.target))
                    copies.append(Edge(edge.step, self.places[ahead, edge.target]))
            return copies

        self.starts = edges_at(0, starts)
        self.ends: dict[Node, Node] = {}  # and the state that each is a copy of
        for place, node in pending:
            if place < len(trace):
                self.places[place, node].edges = edges_at(place, node.edges)
            else:
                self.ends[self.places[place, node]] = node
        self.drop_dead_ends()

    def drop_dead_ends(self) -> None:
        nodes = set(self.places.values())
        goals = set(self.ends).union(*cyclic_components(nodes, successors))
        kept = closure(goals, reversed_neighbours(nodes, successors), nodes)
        self.starts = [edge for edge in self.starts if edge.target in kept]
        for node in kept:
            node.edges = [edge for edge in node.edges if edge.target in kept]

    def go_on_freely(self) -> None:
        """Lets any run follow the end of the trace."""
        for end, original in self.ends.items():
            end.edges = original.edges

    def lassos(self, path: tuple[Edge, ...] = ()) -> Iterator[tuple[list[Step], list[Step]]]:
        """The steps before each lap, and those in it. A run that ends has an empty lap."""
        visited, steps = [edge.target for edge in path], [edge.step for edge in path]
        last = visited[-1] if path else None
        if last in self.ends or last in visited[:-1]:
            entry = visited.index(last) + 1
            yield steps[:entry], steps[entry:]
        else:
            for edge in last.edges if last else self.starts:
                yield from self.lassos((*path, edge))
