"""A system of sessions in virtual time."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from tests.oracle.appendix_d import Undefined
from tests.oracle.content import Event, Timer
from tests.oracle.document import Document
from tests.oracle.moments import Moment
from tests.oracle.session import QUEUE, Session
from tests.oracle.values import Value, clone, to_string


@dataclass
class Record:
    """What one step did."""

    entered: set[str] = field(default_factory=set)
    fired: set[tuple[str, int]] = field(default_factory=set)
    rules: set[str] = field(default_factory=set)
    waiting: int = 0  # the most events that an external queue or the timer list held
    raised: int = 0  # and that an internal queue did
    unheeded: bool = False  # a chart acted on the host, or sent itself what it does not await
    disputed: bool = False  # Qt differs: transitions competed, or several timers were cancelled
    moments: list[Moment] = field(default_factory=list)  # only in a world that is watched
    outputs: list[str] = field(default_factory=list)  # what the host saw, in order


@dataclass(frozen=True)
class Debt:
    """An answer that the host owes, by one `reply` setting."""

    answers: tuple[str, ...]
    remaining: float


class World:
    """State ids and chart names must be unique in the whole system."""

    def __init__(self, documents: list[Document], watched: bool = False) -> None:
        self.sessions = {document.name: Session(self, document) for document in documents}
        self.timers: list[Timer] = []
        self.races = 0  # since nothing was last queued or due
        self.debts: tuple[Debt, ...] = ()  # the oldest first
        self.watched = watched
        self.answers: dict[str, bool] = {}  # of the host's functions that guards call, in this step
        self.record = Record()

    def copy(self) -> "World":
        twin = World([], self.watched)
        twin.sessions = {name: session.copy_into(twin) for name, session in self.sessions.items()}
        twin.timers, twin.races, twin.debts = list(self.timers), self.races, self.debts
        return twin

    def key(self) -> Hashable:
        timers = tuple((timer.remaining, timer.send, repr(timer.event)) for timer in self.timers)
        sessions = frozenset(session.key() for session in self.sessions.values())
        return sessions, timers, self.races, self.debts

    def visible(self) -> Hashable:
        return frozenset(session.visible() for session in self.sessions.values())

    def atomic_states(self) -> list[str]:
        active = (state for session in self.sessions.values() for state in session.configuration)
        return sorted(state.id for state in active if state.is_atomic)

    def lookup(self, name: str) -> Value:
        """A setting's view: the first chart's data, and each chart by its name."""
        if name in self.sessions:
            return self.sessions[name].data
        return next(iter(self.sessions.values())).lookup(name)

    def call(self, name: str, arguments: list[Value]) -> Value:
        """Outside a moment, a setting calls only In()."""
        return to_string(arguments[0]).rpartition(".")[2] in self.active_ids()

    def active_ids(self) -> set[str]:
        return {state.id for session in self.sessions.values() for state in session.configuration}

    def moment(self, kind: str, name: str = "", *values: Value) -> Moment:
        charts = {chart: clone(session.data) for chart, session in self.sessions.items()}
        data = next(iter(self.sessions.values())).data
        return Moment(kind, name, list(values), self.active_ids(), {**data, **charts})

    def note(self, kind: str, name: str = "", *values: Value) -> None:
        if self.watched:
            self.record.moments.append(self.moment(kind, name, *values))

    @property
    def finished(self) -> bool:
        return not any(session.running for session in self.sessions.values())

    def ready(self) -> list[str]:
        """The sessions that can move by themselves. Time waits until there are none."""
        return [name for name, s in self.sessions.items() if s.external_queue or not s.started]

    @property
    def is_due(self) -> bool:
        return bool(self.timers) and self.timers[0].remaining == 0

    @property
    def is_busy(self) -> bool:
        return self.is_due or bool(self.ready())

    def run(self, name: str) -> None:
        session = self.sessions[name]
        if session.started:
            session.take(session.external_queue.pop(0))
        else:
            session.enter_initial()
            session.run_to_completion()

    def hand(self, receiver: str, event: Event) -> None:
        """An input or a timer's event is taken at once, ahead of any that are queued."""
        session = self.sessions.get(receiver)
        if session and session.started and session.running:
            session.take(event)

    def deliver(self, receiver: str, event: Event) -> bool:
        session = self.sessions.get(receiver)
        if not session or not session.running:
            return False
        session.external_queue.append(event)
        self.note_waiting(len(session.external_queue))
        if len(session.external_queue) > QUEUE // 2:
            raise Undefined("a queue is close to full")
        return True

    def note_waiting(self, count: int) -> None:
        self.record.waiting = max(self.record.waiting, count)

    def adopt(self, child: Session) -> None:
        if child.name in self.sessions:
            raise Undefined("Appendix D enters an invoking state that is already active")
        self.sessions[child.name] = child

    def cancel(self, name: str) -> None:
        """Whatever the child's exit handlers did would be lost with it, so they are not run."""
        if name in self.sessions:
            for grandchild in [s.name for s in self.sessions.values() if s.parent == name]:
                self.cancel(grandchild)
            self.retire(self.sessions[name])

    def retire(self, session: Session) -> None:
        self.timers = [timer for timer in self.timers if timer.sender != session.name]
        if session.parent:
            del self.sessions[session.name]

    def arm(self, timer: Timer) -> None:
        if any(pending.send is timer.send for pending in self.timers):
            self.record.rules.add("stale-timer")
        self.timers = sorted([*self.timers, timer], key=lambda each: each.remaining)
        self.note_waiting(len(self.timers))
        if len(self.timers) > QUEUE // 2:
            raise Undefined("the timer list is close to full")

    def disarm(self, sender: str, send_id: str) -> None:
        kept = [t for t in self.timers if (t.sender, t.send.get("id")) != (sender, send_id)]
        self.record.disputed |= len(self.timers) - len(kept) > 1
        self.timers = kept

    def wait(self, duration: int) -> None:
        self.timers = [replace(each, remaining=each.remaining - duration) for each in self.timers]
        self.debts = tuple(Debt(each.answers, each.remaining - duration) for each in self.debts)

    def fire_timer(self, sender: str) -> None:
        """Fires the first timer of that chart, or with "" the first of all. It must be due."""
        index = next(i for i, timer in enumerate(self.timers) if sender in ("", timer.sender))
        timer = self.timers.pop(index)
        name = timer.event.name
        if timer.receiver == timer.sender and not self.sessions[timer.sender].awaits(name):
            self.record.outputs.append(f"delivers {name}")
        self.hand(timer.receiver, timer.event)
