"""The world as requirements see it.

Every wait is one millisecond, and time can pass with no timer pending, so a run that stops is one
that waits for ever. The host answers requests, and an input that some `Dropped` names can arrive
anywhere. Each step records its moments.

A lenient reading has two things more. An input may race with the first timer that a wait makes due,
and a microstep counts although some chart of the system has yet to start.
"""

from collections.abc import Iterable, Iterator

from tests.oracle.appendix_d import Undefined, name_match
from tests.oracle.content import Event
from tests.oracle.document import Document
from tests.oracle.moments import MICROSTEP, Moment
from tests.oracle.moves import Move, event_line, event_read, first_awaiting
from tests.oracle.settings import Settings, holds
from tests.oracle.steps import Interleave, Scxml, Step, Sync
from tests.oracle.world import Debt, World

WAIT = Move("+1")
MOST_DEBTS = 3


class Host(Scxml):
    watched = True

    def __init__(self, documents: list[Document], settings: Settings, lenient: bool) -> None:
        super().__init__(documents, settings)
        self.lenient = lenient
        self.inputs = list(settings.inputs)
        lines = settings.requirements + settings.assumptions
        self.named = [happening for line in lines for happening in line.happenings]

    def short_waits(self, deadline: int) -> Iterable[int]:
        return [1] * (deadline > 1)

    def admits_input(self, world: World) -> bool:
        return not world.finished and (world.races < self.settings.races or not world.is_busy)

    def awaited(self, world: World) -> set[str]:
        """The names of the inputs that an active state has a transition for, and that can come."""
        descriptors = sum((self.noticed(session) for session in world.sessions.values()), ())
        events = self.offered(world) if self.admits_input(world) else []
        return {event.name for event in events if name_match(descriptors, event.name)}

    def able(self, world: World) -> set[str]:
        """The machines that can move without an input."""
        return set(world.ready())

    def comes_anywhere(self, event: Event) -> bool:
        dropped = Moment("Dropped", event.name, [], set(), {})
        return any(holds(happening, dropped) for happening in self.named)

    def input_lines(self, world: World) -> Iterator[str]:
        awaited = self.awaited(world)
        events = [e for e in self.offered(world) if e.name in awaited or self.comes_anywhere(e)]
        events += map(Event, dict.fromkeys(name for debt in world.debts for name in debt.answers))
        for event in events if self.admits_input(world) else []:
            yield f"@to {first_awaiting(world, event)} {event_line(event)}"

    def moves(self, world: World) -> Iterator[Move]:
        moves = [*super().moves(world), *[WAIT] * (not world.timers and not world.is_busy)]
        may_wait = all(debt.remaining > 0 for debt in world.debts)
        return (move for move in moves if not move.is_wait or (may_wait and move.line == WAIT.line))

    def starts(self) -> Iterator[Step]:
        for step in super().starts():
            record = step.world.record
            if self.documents[1:] and not self.lenient:
                record.moments = [each for each in record.moments if each.kind != MICROSTEP]
                step.world.note(MICROSTEP)
            yield self.settled(step)

    def step(self, world: World, move: Move) -> Step:
        if move.is_wait and self.lenient:
            after = world.copy()
            after.wait(1)
            return Step(after, time_passes=True)
        step = super().step(world, move)
        if move.is_input:
            step.arrivals = (event_read(move.line.split(" ", 2)[2]),)
            owed = (name for debt in world.debts for name in debt.answers)
            step.expected = frozenset([*self.awaited(world), *owed])
        return self.settled(step)

    def settled(self, step: Step) -> Step:
        """An answer pays the oldest debt of its kind, and each request adds new ones."""
        debts = list(step.world.debts)
        for event in step.arrivals:
            for paid in [debt for debt in debts if event.name in debt.answers][:1]:
                debts.remove(paid)
        for moment in step.world.record.moments:
            replies = (reply for reply in self.settings.replies if holds(reply.request, moment))
            debts += [Debt(reply.answers, reply.time) for reply in replies]
        if len(debts) > MOST_DEBTS:
            raise Undefined("requests pile up")
        step.world.debts = () if step.world.finished else tuple(debts)
        return step


class InterleaveHost(Interleave, Host):
    def able(self, world: World) -> set[str]:
        return {machine.id for machine, _ in self.enabled(world, ())}

    def steps(self, world: World) -> Iterator[Step]:
        for step in super().steps(world):
            step.expected = frozenset(self.awaited(world))
            yield step
        if not self.able(world):
            yield self.step(world, WAIT)


class SyncHost(InterleaveHost, Sync):
    """Each region that can move does, so no run is unfair to one."""


def host_for(documents: list[Document], settings: Settings, lenient: bool) -> Host:
    kinds = {"scxml": Host, "interleave": InterleaveHost, "sync": SyncHost}
    return kinds[settings.semantics](documents, settings, lenient)
