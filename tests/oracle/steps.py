"""Every step that a world can take, under each of the three semantics."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from tests.oracle.appendix_d import name_match
from tests.oracle.content import Event
from tests.oracle.document import Document, State, Transition
from tests.oracle.session import Livelock
from tests.oracle.settings import Input, Settings, holds
from tests.oracle.world import World

# Wider than the constants that generated guards compare a payload with.
PAYLOADS = range(-2, 6)


@dataclass
class Step:
    world: World
    outside: bool = False
    machines: frozenset[str] = frozenset()
    time_passes: bool = False
    livelocked: bool = False


def awaited(document: Document) -> tuple[str, ...]:
    transitions = (t for state in document.states for t in state.transitions)
    return tuple(sorted({name.removesuffix(".*") for t in transitions for name in t.descriptors}))


class Scxml:
    """One machine takes one event and runs to completion."""

    def __init__(self, documents: list[Document], settings: Settings) -> None:
        self.documents = documents
        self.settings = settings
        self.heard: dict[str, tuple[str, ...]] = {}
        for document in documents:
            self.listen(document, document.name)
        self.inputs = settings.inputs if settings.closed else self.inputs_infer()

    def listen(self, document: Document, home: str) -> None:
        """An input goes to a chart that awaits it, or to the parent that forwards it there."""
        self.heard[home] = self.heard.get(home, ()) + awaited(document)
        for invoke, child in document.invoked.items():
            self.listen(child, home if invoke.get("autoforward") else child.name)

    def inputs_infer(self) -> list[Input]:
        """Generated settings name all that a chart sends itself as `internal`."""
        inputs = []
        for name in awaited(self.documents[0]):
            if name == "pay":
                inputs += [Input(Event(name, {"v": float(value)})) for value in PAYLOADS]
            elif not name_match(("done", "error", *self.settings.internal), name):
                inputs.append(Input(Event("unheard" if name == "*" else name)))
        return inputs

    def offered(self, world: World) -> list[Event]:
        return [each.event for each in self.inputs if holds(each.when, world)]

    def run(self, world: World, name: str, outside: bool = False) -> Step:
        step = Step(world, outside, frozenset([name]))
        try:
            world.run(name)
        except Livelock:
            step.livelocked = True
        return step

    def starts(self) -> Iterator[Step]:
        """The charts on the command line all start within the first step, in any order."""
        for order in itertools.permutations(self.documents):
            world = World(self.documents)
            yield Step(world, livelocked=any(self.run(world, d.name).livelocked for d in order))

    def steps(self, world: World) -> Iterator[Step]:
        for name in world.ready():
            yield self.run(world.copy(), name)
        if world.ready() or world.finished:
            return
        is_due = world.timers and world.timers[0].remaining == 0
        for event, name in itertools.product([] if is_due else self.offered(world), world.sessions):
            after = world.copy()
            if name_match(self.heard.get(name, ()), event.name) and after.deliver(name, event):
                yield self.run(after, name, outside=True)
        if world.timers:
            yield from self.waits(world)

    def waits(self, world: World) -> Iterator[Step]:
        deadline, tick = world.timers[0].remaining, self.settings.tick
        for duration in range(tick, deadline, tick):
            after = world.copy()
            after.wait(duration)
            yield Step(after, time_passes=True)
        after = world.copy()
        after.fire_timer()
        yield Step(after, time_passes=deadline > 0)


Move = tuple[State, Transition]


class Interleave(Scxml):
    """One enabled transition of one machine, which is a region of the top <parallel>."""

    def starts(self) -> Iterator[Step]:
        world = World(self.documents)
        world.sessions[self.documents[0].name].enter_initial()
        yield Step(world)

    def enabled(self, world: World, events: tuple[Event, ...]) -> list[Move]:
        (session,) = world.sessions.values()
        top = session.document.root.children
        machines = top[0].children if top[0].is_parallel else [session.document.root]
        return [
            (machine, transition)
            for machine in machines
            for state in session.document.states
            if state in session.configuration and machine in [state, *state.ancestors]
            for transition in state.transitions
            if not transition.descriptors
            or any(name_match(transition.descriptors, event.name) for event in events)
            if session.condition_match(transition)
        ]

    def orders(self, queue: list[Move]) -> Iterator[list[Move]]:
        return ([move] for move in queue)

    def steps(self, world: World) -> Iterator[Step]:
        offered = self.offered(world)
        subsets = (s for n in range(len(offered) + 1) for s in itertools.combinations(offered, n))
        orders = (order for s in subsets for order in self.orders(self.enabled(world, s)))
        for order in dict.fromkeys(tuple(order) for order in orders if order):
            after = world.copy()
            for _, transition in order:
                after.sessions[self.documents[0].name].microstep([transition])
            outside = any(transition.descriptors for _, transition in order)
            yield Step(after, outside, frozenset(machine.id for machine, _ in order))


class Sync(Interleave):
    """The LURCH loop: every guard is read first, and then each machine that can move does."""

    def orders(self, queue: list[Move]) -> Iterator[list[Move]]:
        if not queue:
            yield []
        for popped in queue:
            others = [move for move in queue if move[0] is not popped[0]]
            yield from ([popped, *rest] for rest in self.orders(others))


def semantics_for(documents: list[Document], settings: Settings) -> Scxml:
    kinds = {"scxml": Scxml, "interleave": Interleave, "sync": Sync}
    return kinds[settings.semantics](documents, settings)
