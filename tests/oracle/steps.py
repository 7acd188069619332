"""Every step that a world can take, under each of the three semantics."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tests.oracle.appendix_d import name_match
from tests.oracle.content import Event
from tests.oracle.document import Document, State, Transition
from tests.oracle.moments import MICROSTEP
from tests.oracle.moves import Move, event_line, perform
from tests.oracle.session import Livelock, Session
from tests.oracle.settings import Input, Settings, holds
from tests.oracle.world import World

# Wider than the constants that generated guards compare a payload with.
PAYLOADS = range(-2, 6)


@dataclass(eq=False)
class Step:
    world: World
    outside: bool = False
    machines: frozenset[str] = frozenset()
    time_passes: bool = False
    livelocked: bool = False
    arrivals: tuple[Event, ...] = ()  # the inputs that it took, or under `sync` was offered
    expected: frozenset[str] = frozenset()  # the inputs that were awaited before it, or owed


class Scxml:
    """One machine takes one event and runs to completion."""

    watched = False  # whether each step records its moments

    def __init__(self, documents: list[Document], settings: Settings) -> None:
        self.documents = documents
        self.settings = settings
        self.heard: dict[str, tuple[str, ...]] = {}
        for document in documents:
            self.listen(document, document.name)
        self.inputs = list(settings.inputs) if settings.closed else self.inputs_infer()
        charts = [each for document in documents for each in document.family()]
        self.timers_race = settings.races > 0 and sum(each.arms_timers for each in charts) > 1

    def listen(self, document: Document, home: str) -> None:
        """An input goes to a chart that awaits it, or to the parent that forwards it there."""
        self.heard[home] = self.heard.get(home, ()) + document.awaited
        for invoke, child in document.invoked.items():
            self.listen(child, home if invoke.get("autoforward") else child.name)

    def inputs_infer(self) -> list[Input]:
        """Generated settings name all that a chart sends itself as `internal`."""
        inputs = []
        for name in sorted({name for each in self.documents for name in each.awaited}):
            if name == "pay":
                inputs += [Input(Event(name, {"v": float(value)})) for value in PAYLOADS]
            elif not name_match(("done", "error", *self.settings.internal), name):
                inputs.append(Input(Event("unheard" if name == "*" else name)))
        return inputs

    def offered(self, world: World) -> list[Event]:
        return [each.event for each in self.inputs if holds(each.when, world)]

    def starts(self) -> Iterator[Step]:
        """The charts on the command line all start within the first step, in any order."""
        for order in itertools.permutations(self.documents):
            step = Step(World(self.documents, self.watched))
            try:
                for document in order:
                    step.world.run(document.name)
            except Livelock:
                step.livelocked = True
            yield step

    def steps(self, world: World) -> Iterator[Step]:
        return (self.step(world, move) for move in self.moves(world))

    def step(self, world: World, move: Move) -> Step:
        machines = frozenset(move.line.split()[1:2])
        step = Step(world.copy(), move.is_input, machines, time_passes=move.is_wait)
        try:
            perform(step.world, move)
        except Livelock:
            step.livelocked = True
        return step

    def moves(self, world: World) -> Iterator[Move]:
        ready, busy = world.ready(), world.is_busy
        may_race = world.races < self.settings.races
        yield from (Move(f"@take {name}") for name in ready)
        if may_race or not busy:
            yield from (Move(line, overtakes=busy) for line in self.input_lines(world))
        if world.timers and not ready:
            deadline = world.timers[0].remaining
            yield from (Move(f"+{duration}") for duration in self.short_waits(deadline))
            yield from self.timer_moves(world, f"+{deadline}" if deadline else "@timer", False)
        elif world.is_due and may_race and self.timers_race:
            yield from self.timer_moves(world, "@timer", True)

    def short_waits(self, deadline: int) -> Iterable[int]:
        return range(self.settings.tick, deadline, self.settings.tick)

    def timer_moves(self, world: World, line: str, overtakes: bool) -> Iterator[Move]:
        first = world.timers[0]
        tied = {timer.sender for timer in world.timers if timer.remaining == first.remaining}
        others = sorted(tied - {first.sender}) if self.timers_race else []
        return (Move(line, overtakes, sender) for sender in ["", *others])

    def input_lines(self, world: World) -> Iterator[str]:
        offered = self.offered(world)
        for session in world.sessions.values():
            descriptors = self.noticed(session)
            for event in offered:
                if name_match(descriptors, event.name):
                    yield f"@to {session.name} {event_line(event)}"

    def noticed(self, session: Session) -> tuple[str, ...]:
        """No generated eventless transition reads `_event`, so other inputs change nothing."""
        active = session.configuration if session.running else set()
        if any(state.element.find("invoke[@autoforward]") is not None for state in active):
            return self.heard.get(session.name, ())
        names = (name for state in active for t in state.transitions for name in t.descriptors)
        return tuple(sorted(names)) if session.name in self.heard else ()


Firing = tuple[State, Transition]


class Interleave(Scxml):
    """One enabled transition of one machine, which is a region of the top <parallel>."""

    def starts(self) -> Iterator[Step]:
        world = World(self.documents, self.watched)
        world.sessions[self.documents[0].name].enter_initial()
        yield Step(world)

    def enabled(self, world: World, events: tuple[Event, ...]) -> list[Firing]:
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

    def picks(self, world: World, events: tuple[Event, ...]) -> Iterable[list[Firing]]:
        """A step takes one input at most, and drops it if no enabled transition wants it."""
        enabled = self.enabled(world, events)
        firings = [each for each in enabled if each[1].descriptors or not events]
        return [] if events[1:] else [[firing] for firing in firings] or [[]]

    def steps(self, world: World) -> Iterator[Step]:
        """Of the inputs that are offered, only a `fair` one makes a step of its own."""
        offered = self.offered(world)
        subsets = (s for n in range(len(offered) + 1) for s in itertools.combinations(offered, n))
        choices = dict.fromkeys(
            (tuple(order), tuple(event for event in subset if event.name in self.settings.fair))
            for subset in subsets
            for order in self.picks(world, subset)
        )
        for order, fair in filter(any, choices):
            after = world.copy()
            for _, transition in order:
                record = after.record  # all the transitions of a step are one microstep
                record.moments = [each for each in record.moments if each.kind != MICROSTEP]
                after.sessions[self.documents[0].name].microstep([transition])
            outside = any(transition.descriptors for _, transition in order)
            yield Step(after, outside, frozenset(machine.id for machine, _ in order), arrivals=fair)


class Sync(Interleave):
    """The LURCH loop: every guard is read first, and then each machine that can move does."""

    def picks(self, world: World, events: tuple[Event, ...]) -> Iterable[list[Firing]]:
        return self.orders(self.enabled(world, events))

    def orders(self, queue: list[Firing]) -> Iterator[list[Firing]]:
        if not queue:
            yield []
        for popped in queue:
            others = [move for move in queue if move[0] is not popped[0]]
            yield from ([popped, *rest] for rest in self.orders(others))


def semantics_for(documents: list[Document], settings: Settings) -> Scxml:
    kinds = {"scxml": Scxml, "interleave": Interleave, "sync": Sync}
    return kinds[settings.semantics](documents, settings)
