"""Random walks in real time, with inputs that a chart's author did not think of.

Such a world has too many states to visit. The walks build a part of its graph, in which an edge
that no walk took has no target. A walk along known edges costs next to nothing, so the effort goes
into new ones, and a small chart is explored in full.
"""

import math
from collections.abc import Hashable, Iterable
from dataclasses import replace
from random import Random

from tests.oracle.appendix_d import Undefined
from tests.oracle.content import Event
from tests.oracle.document import Document
from tests.oracle.graph import Edge, Node, node_new
from tests.oracle.moves import Move
from tests.oracle.settings import Input, Settings
from tests.oracle.steps import Scxml, Step
from tests.oracle.values import UNDEFINED, Value
from tests.oracle.world import World

ODD_FIELDS: list[Value] = [0.5, 1.5, -0.5, 1e9, math.nan, "0", "1", "", "text", True, False, None,
                           [2.0], {}]
ODD_PAYLOADS: list[Value] = [UNDEFINED, None, 1.0, "text", {}, *({"v": v} for v in ODD_FIELDS)]
LONGEST_WALK = 40
# A walk ends after this many steps that reach no state that it has not been in.
PATIENCE = 12

Walk = list[tuple[Move, Node]]


class RealWorld(Scxml):
    """Waits are of any length, and inferred inputs can have any suffix and any payload."""

    def __init__(self, documents: list[Document], settings: Settings, random: Random) -> None:
        super().__init__(documents, settings)
        self.random = random
        if not settings.closed:
            self.inputs += self.odd_inputs()

    def odd_inputs(self) -> list[Input]:
        usual = [each.event for each in self.inputs]
        carriers = sorted({event.name for event in usual if event.data is not UNDEFINED})
        odd = [Event(name, payload) for name in carriers for payload in ODD_PAYLOADS]
        suffixed = [replace(event, name=f"{event.name}.unseen") for event in usual + odd]
        return [Input(event) for event in odd + suffixed]

    def short_waits(self, deadline: int) -> Iterable[int]:
        """The shortest and the longest leave most room for later inputs on one side."""
        if deadline < 2:
            return []
        return {self.random.choice([1, deadline - 1]), self.random.randrange(1, deadline)}


class Sampler:
    def __init__(self, semantics: Scxml, random: Random) -> None:
        self.semantics = semantics
        self.random = random
        self.nodes: dict[Hashable, Node] = {}
        self.moves: dict[Node, list[Move]] = {}  # one for each of its edges
        self.untried: dict[Node, list[int]] = {}
        self.routes: dict[Node, Walk] = {}  # a walk that leads to it
        self.effort = 0
        step = next(semantics.starts())
        if step.livelocked:
            raise Undefined("the start does not end")
        self.first = self.node_for(step.world, None)
        self.start = Edge(step, self.first)
        self.best: Walk = []

    def node_for(self, world: World, source: tuple[Node, Move] | None) -> Node:
        key = world.key()
        if key not in self.nodes:
            node = self.nodes[key] = node_new(world, self.semantics.settings)
            moves = self.moves[node] = [] if node.broken else list(self.semantics.moves(world))
            node.edges = [Edge(Step(world, move.is_input), None) for move in moves]
            self.untried[node] = list(range(len(moves)))
            self.routes[node] = [*self.routes[source[0]], (source[1], node)] if source else []
        return self.nodes[key]

    def choose(self, node: Node) -> int:
        """Inputs with odd payloads are many, and must not crowd out the other kinds of move."""
        untried = self.untried[node]
        pool = untried if untried and self.random.random() < 0.7 else range(len(node.edges))
        is_input = self.random.random() < 0.5
        alike = [index for index in pool if self.moves[node][index].is_input == is_input]
        return self.random.choice(alike or pool)

    def follow(self, node: Node, index: int) -> Node | None:
        if index in self.untried[node]:
            self.untried[node].remove(index)
            self.effort += 1
            move = self.moves[node][index]
            try:
                step = self.semantics.step(node.world, move)
            except Undefined:
                return None
            target = None if step.livelocked else self.node_for(step.world, (node, move))
            node.edges[index] = Edge(step, target)
        return node.edges[index].target

    def walk(self, route: Walk) -> Walk:
        """Goes on from the end of `route`."""
        walk, idle = list(route), 0
        node: Node | None = walk[-1][1] if walk else self.first
        seen = {node}
        while node and node.edges and idle < PATIENCE and len(walk) < len(route) + LONGEST_WALK:
            index = self.choose(node)
            move, node = self.moves[node][index], self.follow(node, index)
            if node:
                walk.append((move, node))
            idle = idle + 1 if node in seen else 0
            seen.add(node)
        return walk

    def explore(self, budget: int) -> None:
        """Each walk sets out from a state with an untried move, first picking its active states
        and data, so that those that are seldom met get as many walks as the others."""
        while self.effort < budget:
            groups: dict[Hashable, list[Node]] = {}
            for node in (node for node, untried in self.untried.items() if untried):
                groups.setdefault(node.visible, []).append(node)
            if not groups:
                return
            origin = self.random.choice(self.random.choice(list(groups.values())))
            walk = self.walk(self.routes[origin])
            self.best = max(self.best, walk, key=variety)


def variety(walk: Walk) -> int:
    return len({move for move, _ in walk}) + len({node.visible for _, node in walk})
