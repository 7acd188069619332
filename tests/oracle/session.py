"""One running chart: its data, its queues, and Appendix D's main event loop."""

import copy
from collections.abc import Hashable
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from tests.oracle import content, script
from tests.oracle.appendix_d import Algorithm, Undefined, in_document_order, name_match
from tests.oracle.content import Event
from tests.oracle.document import Document, State, Transition
from tests.oracle.moments import MICROSTEP
from tests.oracle.values import UNDEFINED, ScriptError, Value, clone, to_boolean, to_string

if TYPE_CHECKING:
    from tests.oracle.world import World

# lurch's queues hold at least this many events. Past that, its answer depends on the chart.
QUEUE = 16
MICROSTEPS = 1000


class Livelock(Exception):
    """A macrostep does not end."""


class Session(Algorithm):
    def __init__(self, world: "World", document: Document, parent: str = "") -> None:
        super().__init__(document)
        self.world = world
        self.parent = parent
        self.name = document.name
        self.started = False
        self.data: dict[str, Value] = {}
        self.bound: set[State] = set()
        self.event: Event | None = None
        self.internal_queue: list[Event] = []
        self.external_queue: list[Event] = []
        self.overfilled = False
        for state in document.states:
            for declaration in state.element.findall("datamodel/data"):
                self.data[declaration.attrib["id"]] = UNDEFINED

    def copy_into(self, world: "World") -> "Session":
        twin = copy.copy(self)
        twin.world = world
        twin.configuration = set(self.configuration)
        twin.history_value = dict(self.history_value)
        twin.data = {name: clone(value) for name, value in self.data.items()}
        twin.bound = set(self.bound)
        twin.states_to_invoke, twin.internal_queue = set(), []
        twin.external_queue = list(self.external_queue)
        return twin

    def visible(self) -> Hashable:
        return self.name, frozenset(self.configuration), repr(self.data)

    def key(self) -> Hashable:
        history = frozenset((state, *value) for state, value in self.history_value.items())
        return self.visible(), history, frozenset(self.bound), repr(self.external_queue)

    def lookup(self, name: str) -> Value:
        if name == "_event":
            return {"name": self.event.name, "data": self.event.data} if self.event else UNDEFINED
        if name not in self.data:
            raise ScriptError(f"{name} is not declared")
        return self.data[name]

    def awaits(self, name: str) -> bool:
        lists = (t.descriptors for state in self.document.states for t in state.transitions)
        return any("*" not in each and name_match(each, name) for each in lists)

    def call(self, name: str, arguments: list[Value]) -> Value:
        if name == "In":
            return self.document.by_id[to_string(arguments[0])] in self.configuration
        if name in self.world.answers:
            return self.world.answers[name]
        self.world.record.unheeded = True
        self.world.record.outputs.append(f"calls {name} {arguments}")
        self.world.note("Called", name, *arguments)
        return UNDEFINED

    def raise_event(self, event: Event) -> None:
        self.internal_queue.append(event)
        self.world.record.raised = max(self.world.record.raised, len(self.internal_queue))
        self.overfilled |= len(self.internal_queue) > QUEUE

    def holds(self, condition: str) -> bool:
        try:
            return to_boolean(script.evaluate(condition, self))
        except ScriptError:
            self.raise_event(Event("error.execution"))
            return False

    def condition_match(self, transition: Transition) -> bool:
        return self.holds(transition.element.get("cond", "true"))

    def execute_content(self, block: Element) -> None:
        try:
            content.execute_all(self, block)
        except ScriptError:
            self.raise_event(Event("error.execution"))
        except content.Unreachable:
            self.raise_event(Event("error.communication"))

    def cancel_invoke(self, invoke: Element) -> None:
        self.world.cancel(self.document.invoked[invoke].name)

    def bind(self, state: State) -> None:
        for declaration in state.element.findall("datamodel/data"):
            value = script.evaluate(declaration.get("expr", "undefined"), self)
            self.data[declaration.attrib["id"]] = value

    def entering(self, state: State) -> None:
        self.world.record.entered.add(state.id)
        self.world.note("Entered", state.id)
        has_data = state.element.find("datamodel") is not None
        if self.document.late and has_data and state not in self.bound:
            self.bound.add(state)
            self.bind(state)

    def exit_state(self, state: State) -> None:
        super().exit_state(state)
        self.world.note("Left", state.id)

    def enter_states(self, transitions: list[Transition]) -> None:
        super().enter_states(transitions)
        self.world.note(MICROSTEP)

    def raise_done(self, state: State, final: State | None) -> None:
        self.raise_event(Event(f"done.state.{state.id}", content.done_data(self, final)))

    def microstep(self, transitions: list[Transition]) -> None:
        self.world.record.fired.update((t.source.id, t.line) for t in transitions)
        super().microstep(transitions)

    def select(self, event: Event | None) -> list[Transition]:
        self.event = event or self.event
        enabled = self.enabled_transitions(event.name if event else None)
        self.world.record.disputed |= len(enabled) > 1
        if event:
            self.world.note("Got", event.name, event.data)
        if event and not enabled:
            self.world.note("Dropped", event.name, event.data)
        if event and not enabled and event.name.startswith("error."):
            self.world.record.rules.add("unhandled-error")
        return self.remove_conflicting_transitions(enabled)

    def enter_initial(self) -> None:
        """Whatever is already in `data` came from the <param>s of an <invoke>."""
        self.started = True
        given = {name: value for name, value in self.data.items() if value is not UNDEFINED}
        for state in [self.document.root] if self.document.late else self.document.states:
            self.bind(state)
        self.data.update(given)
        self.enter_states([self.document.root.initial])

    def take(self, event: Event) -> None:
        self.event = event
        for state in in_document_order(self.configuration):
            for invoke in state.element.findall("invoke"):
                child = self.document.invoked[invoke].name
                if child == event.invokeid:
                    for block in invoke.findall("finalize"):
                        self.execute_content(block)
                if invoke.get("autoforward") == "true":
                    self.world.deliver(child, event)
        if enabled := self.select(event):
            self.microstep(enabled)
        self.run_to_completion()

    def run_to_completion(self) -> None:
        seen: set[Hashable] = set()
        for count in range(MICROSTEPS):
            if not self.running:
                break
            if count > QUEUE:
                self.watch_for_livelock(seen)
            enabled = self.select(None)
            if not enabled:
                if not self.internal_queue:
                    break
                enabled = self.select(self.internal_queue.pop(0))
            if enabled:
                self.microstep(enabled)
        else:
            raise Undefined("a long macrostep may or may not pass lurch's limit")
        if self.running:
            self.invoke_all()
        else:
            self.exit_interpreter()
        if self.overfilled:
            raise Undefined("a long macrostep may or may not fit the queue")

    def watch_for_livelock(self, seen: set[Hashable]) -> None:
        moment = self.key(), repr(self.event), repr(self.internal_queue)
        if moment in seen or len(self.internal_queue) > 4 * QUEUE:
            raise Livelock()
        seen.add(moment)

    def invoke_all(self) -> None:
        for state in in_document_order(self.states_to_invoke):
            for invoke in state.element.findall("invoke"):
                child = Session(self.world, self.document.invoked[invoke], self.name)
                child.data.update(content.parameters(self, invoke))
                self.world.adopt(child)
        self.states_to_invoke.clear()

    def exit_interpreter(self) -> None:
        """The last configuration is kept, since claims are tested on it and replays show it."""
        last = in_document_order(self.configuration)
        for state in reversed(last):
            self.exit_state(state)
        if self.parent:
            done = Event(f"done.invoke.{self.name}", content.done_data(self, last[0]), self.name)
            self.world.deliver(self.parent, done)
        elif last[0].element.find("donedata") is not None:
            self.world.record.outputs.append(f"returns {content.done_data(self, last[0])}")
        self.configuration = set(last)
        self.external_queue.clear()
        self.world.retire(self)
