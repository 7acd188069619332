"""Automata that follow a run step by step, and accept the runs that break one requirement.

A `Lens` picks the requirement's moments out of a step. An observer may guess, so a step can lead to
several of its states, or to none. It accepts an endless run that does each of its `duties` again
and again.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from tests.oracle.ltl import Letter, formula_parse
from tests.oracle.moments import MICROSTEP, STABLE
from tests.oracle.requirements import Requirement
from tests.oracle.settings import Settings, holds
from tests.oracle.steps import Step
from tests.oracle.valuations import Automaton, Guess

State = TypeVar("State", bound=Hashable)
Duties = frozenset[Hashable]


class Sight(NamedTuple):
    kind: str
    truths: Letter  # of the requirement's conditions


class Lens:
    def __init__(self, requirement: Requirement, settings: Settings) -> None:
        self.requirement = requirement
        self.happenings = requirement.happenings
        self.promised = {*settings.fair, *(name for r in settings.replies for name in r.answers)}
        self.sights = cache(self.sights_in)

    def sights_in(self, step: Step) -> list[Sight]:
        """Only `never` looks after each microstep. A step that does nothing gives no moment."""
        record = step.world.record
        moments = [
            moment for moment in record.moments
            if moment.kind == MICROSTEP or any(holds(each, moment) for each in self.happenings)
        ]
        if moments or any(event.name in self.promised & step.expected for event in step.arrivals):
            moments.append(step.world.moment(STABLE))
        return [
            Sight(moment.kind, tuple(holds(each, moment) for each in self.requirement.conditions))
            for moment in moments
            if moment.kind != MICROSTEP or self.requirement.kind == "never"
        ]

    def letters(self, steps: Iterable[Step]) -> list[Letter]:
        return [sight.truths for step in steps for sight in self.sights(step)]


class Observer(ABC, Generic[State]):
    first: State
    duties: Duties = frozenset(["accept"])

    def __init__(self, lens: Lens) -> None:
        self.lens = lens

    @abstractmethod
    def after(self, state: State, step: Step) -> Iterable[tuple[State, Duties]]:
        """Each state that can follow, with the duties that were done on the way."""

    def done_if(self, condition: object) -> Duties:
        return self.duties if condition else frozenset()


class Span(NamedTuple):
    left: float  # the time until it closes, and so 0 if it is closed
    held: bool = False  # A holds in the stable state, so that time does not count yet
    broken: bool = False


class Never(Observer[Span]):
    """Where A and C hold in one stable state, only a lenient reading puts it inside the span."""

    def __init__(self, lens: Lens, lenient: bool) -> None:
        super().__init__(lens)
        self.lenient = lenient
        self.first = Span(0 if lens.requirement.has_after else lens.requirement.time)

    def after(self, state: Span, step: Step) -> Iterable[tuple[Span, Duties]]:
        left, held, broken = state
        if step.time_passes and not held:
            left = max(left - 1, 0)
        for kind, (banned, opens, closes) in self.lens.sights(step):
            broken |= banned and left > 0 and not closes
            if kind != MICROSTEP:
                left = self.lens.requirement.time if opens else 0 if closes else left
                held = opens and kind == STABLE
                broken |= banned and held and (self.lenient or not closes)
        yield Span(left, held, broken), self.done_if(broken)


LATE = -1.0


class LeadsTo(Observer[float | None]):
    """Picks one moment of A, and from then on has the time that is left for B to come."""

    first = None

    def after(self, state: float | None, step: Step) -> Iterable[tuple[float | None, Duties]]:
        states = {state if state is None else max(state - step.time_passes, LATE)}
        for _, (asked, answered) in self.lens.sights(step):
            if answered:
                states &= {None, LATE}
            elif asked and None in states:
                states.add(self.lens.requirement.time)
        return [(each, self.done_if(each is not None)) for each in states]


class Progress(Observer[bool]):
    """Picks a stable state from which on the condition is never true.

    Waiting is no endless run, so transitions must go on firing, unless the system has halted. To a
    lenient reading, any step that does something for it or for an assumption will do.
    """

    first = False

    def __init__(self, lens: Lens, lenient: bool, halted: set[Step], others: list[Lens]) -> None:
        super().__init__(lens)
        self.lenient, self.halted, self.lenses = lenient, halted, [lens, *others]

    def after(self, state: bool, step: Step) -> Iterable[tuple[bool, Duties]]:
        met = [truth for truth, in self.lens.letters([step])]
        seen = self.lenient and any(lens.sights(step) for lens in self.lenses)
        goes_on = seen or step.world.record.fired
        if not state:
            yield False, self.done_if(False)
        if not any(met) if state else met[-1:] == [False]:
            yield True, self.done_if(goes_on or step in self.halted)


class Guessed(NamedTuple):
    guess: Guess | None  # none before the first moment
    can_stay: bool = False


class Ltl(Observer[Guessed]):
    """Accepts the runs on which the formula has the wanted value."""

    first = Guessed(None)

    def __init__(self, lens: Lens, wanted: bool) -> None:
        super().__init__(lens)
        self.wanted = wanted
        self.automaton = Automaton(formula_parse(lens.requirement.text))
        self.duties = frozenset(["move on", *range(len(self.automaton.temporal))])
        self.along = cache(self.along_letters)

    def after(self, state: Guessed, step: Step) -> Iterable[tuple[Guessed, Duties]]:
        letters = tuple(self.lens.letters([step]))
        return self.along(state, letters) if letters else [(state, self.done_if(state.can_stay))]

    def along_letters(
        self, state: Guessed, letters: tuple[Letter, ...]
    ) -> set[tuple[Guessed, Duties]]:
        ways: set[tuple[Guessed, Duties]] = {(state, frozenset(["move on"]))}
        for letter in letters:
            ways = {
                (Guessed(each.guess, self.automaton.can_stay(each)), done | each.settled)
                for (guess, _), done in ways
                for each in self.automaton.valuations(letter)
                if (each.holds == self.wanted if guess is None else each.fulfils == guess)
            }
        return ways
