"""The graph of all stable states, and searches in it."""

import heapq
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from tests.oracle.appendix_d import Undefined
from tests.oracle.settings import Settings, holds
from tests.oracle.steps import Scxml, Step
from tests.oracle.world import World

Cost = tuple[int, int]  # outside events, then steps


@dataclass(eq=False)
class Node:
    world: World
    broken: list[int]  # the lines of the invariants that end every path here
    edges: list["Edge"] = field(default_factory=list)

    @cached_property
    def visible(self) -> Hashable:
        return self.world.visible()


@dataclass
class Edge:
    step: Step
    target: Node | None  # none after a livelock, or where a sampled graph ends


def node_new(world: World, settings: Settings) -> Node:
    invariants = (claim for claim in settings.claims if claim.kind == "invariant")
    return Node(world, [claim.line for claim in invariants if not holds(claim.condition, world)])


def explore(semantics: Scxml, limit: int) -> tuple[list[Edge], list[Node]]:
    """Gives the edges into the first states, and all the states."""
    known: dict[Hashable, Node] = {}
    nodes: list[Node] = []

    def edge_for(step: Step) -> Edge:
        if step.livelocked:
            return Edge(step, None)
        key = step.world.key()
        if key not in known:
            known[key] = node_new(step.world, semantics.settings)
            nodes.append(known[key])
        return Edge(step, known[key])

    starts = [edge_for(step) for step in semantics.starts()]
    for node in nodes:
        if len(nodes) > limit:
            raise Undefined("too many states")
        if not node.broken:
            node.edges = [edge_for(step) for step in semantics.steps(node.world)]
    return starts, nodes


def cost_after(cost: Cost, edge: Edge) -> Cost:
    return cost[0] + edge.step.outside, cost[1] + 1


def distances(firsts: list[Node], barriers: set[Node]) -> dict[Node, Cost]:
    """The cheapest path to each state, going on from none of `barriers`."""
    costs: dict[Node, Cost] = {}
    heap = sorted(((0, 0), id(first), first) for first in set(firsts))
    while heap:
        cost, _, node = heapq.heappop(heap)
        if node in costs:
            continue
        costs[node] = cost
        for edge in [] if node in barriers else node.edges:
            if edge.target and edge.target not in costs:
                heapq.heappush(heap, (cost_after(cost, edge), id(edge.target), edge.target))
    return costs


Vertex = TypeVar("Vertex")
Neighbours = Callable[[Vertex], Iterable[Vertex]]


def successors(node: Node) -> list[Node]:
    return [edge.target for edge in node.edges if edge.target]


def reversed_neighbours(
    nodes: Iterable[Vertex], neighbours: Neighbours[Vertex]
) -> Neighbours[Vertex]:
    sources: dict[Vertex, list[Vertex]] = {}
    for node in nodes:
        for target in neighbours(node):
            sources.setdefault(target, []).append(node)
    return lambda node: sources.get(node, [])


def closure(
    seeds: Iterable[Vertex], neighbours: Neighbours[Vertex], within: set[Vertex]
) -> set[Vertex]:
    found = set(seeds) & within
    pending = list(found)
    while pending:
        fresh = (set(neighbours(pending.pop())) & within) - found
        found |= fresh
        pending += fresh
    return found


def cyclic_components(nodes: set[Vertex], neighbours: Neighbours[Vertex]) -> Iterator[set[Vertex]]:
    """The strongly connected components that hold a cycle, by forward and backward closure."""
    backward = reversed_neighbours(nodes, neighbours)
    parts = [set(nodes)]
    while parts:
        part = parts.pop()
        pivot = next(iter(part), None)
        if pivot is None:
            continue
        ahead = closure([pivot], neighbours, part)
        component = closure([pivot], backward, ahead)
        if len(component) > 1 or pivot in neighbours(pivot):
            yield component
        part -= ahead
        parts += [ahead - component, part]
