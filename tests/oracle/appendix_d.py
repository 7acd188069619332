"""Selecting and taking transitions, procedure for procedure as in Appendix D of SCXML 1.0."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from tests.oracle.document import Document, State, Transition


class Undefined(Exception):
    """The run has left the ground on which the standard and the manual fix one answer."""


@dataclass
class EntrySet:
    states: set[State] = field(default_factory=set)
    default_entry: set[State] = field(default_factory=set)
    default_history_content: dict[State, Element] = field(default_factory=dict)


def in_document_order(states: Iterable[State]) -> list[State]:
    return sorted(states, key=lambda state: state.order)


def proper_ancestors(state: State, limit: State | None) -> list[State]:
    if limit and (limit is state or limit.descends_from(state)):
        return []
    if limit in state.ancestors:
        return state.ancestors[: state.ancestors.index(limit)]
    return state.ancestors


def find_lcca(head: State, tail: list[State]) -> State:
    for ancestor in head.ancestors:
        if not ancestor.is_parallel and all(state.descends_from(ancestor) for state in tail):
            return ancestor
    return head


@functools.cache
def name_match(descriptors: tuple[str, ...], name: str) -> bool:
    prefixes = (descriptor.removesuffix("*").removesuffix(".") for descriptor in descriptors)
    return any(not prefix or f"{name}.".startswith(f"{prefix}.") for prefix in prefixes)


class Algorithm(ABC):
    """What depends on data, queues and other sessions is left to a subclass."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.configuration: set[State] = set()
        self.states_to_invoke: set[State] = set()
        self.history_value: dict[State, list[State]] = {}
        self.running = True

    @abstractmethod
    def condition_match(self, transition: Transition) -> bool:
        """Evaluates the guard."""

    @abstractmethod
    def execute_content(self, block: Element) -> None:
        """Runs the children of an element."""

    @abstractmethod
    def cancel_invoke(self, invoke: Element) -> None:
        """Ends the session that an <invoke> started."""

    @abstractmethod
    def entering(self, state: State) -> None:
        """Called before the state's <onentry>, for late binding."""

    @abstractmethod
    def raise_done(self, state: State, final: State | None) -> None:
        """Queues done.state, with the <donedata> of `final`."""

    def enabled_transitions(self, event_name: str | None) -> list[Transition]:
        """The part of selectTransitions, or selectEventlessTransitions, before conflicts."""
        enabled: list[Transition] = []
        for atomic in in_document_order(s for s in self.configuration if s.is_atomic):
            candidates = (t for s in [atomic, *atomic.ancestors] for t in s.transitions)
            for transition in candidates:
                if event_name is None:
                    triggered = not transition.descriptors
                else:
                    triggered = name_match(transition.descriptors, event_name)
                if triggered and self.condition_match(transition):
                    if transition not in enabled:
                        enabled.append(transition)
                    break
        return enabled

    def remove_conflicting_transitions(self, enabled: list[Transition]) -> list[Transition]:
        filtered: list[Transition] = []
        for t1 in enabled:
            preempted = False
            to_remove = []
            for t2 in filtered:
                if self.compute_exit_set([t1]) & self.compute_exit_set([t2]):
                    if t1.source.descends_from(t2.source):
                        to_remove.append(t2)
                    else:
                        preempted = True
                        break
            if not preempted:
                filtered = [t for t in filtered if t not in to_remove] + [t1]
        return filtered

    def microstep(self, transitions: list[Transition]) -> None:
        self.exit_states(transitions)
        for transition in transitions:
            self.execute_content(transition.element)
        self.enter_states(transitions)

    def exit_states(self, transitions: list[Transition]) -> None:
        to_exit = in_document_order(self.compute_exit_set(transitions))[::-1]
        self.states_to_invoke.difference_update(to_exit)
        for state in to_exit:
            for history in state.histories:
                if history.element.get("type") == "deep":
                    kept = [s for s in self.configuration if s.is_atomic and s.descends_from(state)]
                else:
                    kept = [s for s in self.configuration if s.parent is state]
                self.history_value[history] = in_document_order(kept)
        for state in to_exit:
            self.exit_state(state)

    def exit_state(self, state: State) -> None:
        for block in state.element.findall("onexit"):
            self.execute_content(block)
        for invoke in state.element.findall("invoke"):
            self.cancel_invoke(invoke)
        self.configuration.remove(state)

    def compute_exit_set(self, transitions: list[Transition]) -> set[State]:
        domains = [self.transition_domain(t) for t in transitions if t.targets]
        return {s for domain in domains for s in self.configuration if s.descends_from(domain)}

    def enter_states(self, transitions: list[Transition]) -> None:
        entry = self.compute_entry_set(transitions)
        if any(state.is_parallel for state in entry.states & self.configuration):
            raise Undefined("Appendix D enters the regions of a parallel state that is active")
        for state in in_document_order(entry.states):
            self.configuration.add(state)
            self.states_to_invoke.add(state)
            self.entering(state)
            for block in state.element.findall("onentry"):
                self.execute_content(block)
            if state in entry.default_entry:
                self.execute_content(state.initial.element)
            if state in entry.default_history_content:
                self.execute_content(entry.default_history_content[state])
            if state.is_final:
                self.enter_final(state)
        if not self.is_legal(self.document.root):
            raise Undefined("Appendix D gives an illegal configuration")

    def enter_final(self, state: State) -> None:
        if state.parent is self.document.root:
            self.running = False
            return
        parent, grandparent = state.ancestors[:2]
        self.raise_done(parent, state)
        if grandparent.is_parallel and all(map(self.is_in_final_state, grandparent.children)):
            self.raise_done(grandparent, None)

    def compute_entry_set(self, transitions: list[Transition]) -> EntrySet:
        entry = EntrySet()
        for transition in transitions:
            for state in transition.targets:
                self.add_descendant_states_to_enter(state, entry)
            ancestor = self.transition_domain(transition)
            for state in self.effective_target_states(transition):
                self.add_ancestor_states_to_enter(state, ancestor, entry)
        return entry

    def add_descendant_states_to_enter(self, state: State, entry: EntrySet) -> None:
        if state.is_history:
            parent = state.ancestors[0]
            if state not in self.history_value:
                entry.default_history_content[parent] = state.initial.element
            self.add_targets(self.history_value.get(state, state.initial.targets), parent, entry)
            return
        entry.states.add(state)
        if state.is_compound:
            entry.default_entry.add(state)
            self.add_targets(state.initial.targets, state, entry)
        elif state.is_parallel:
            self.add_missing_regions(state, entry)

    def add_targets(self, targets: list[State], ancestor: State, entry: EntrySet) -> None:
        for state in targets:
            self.add_descendant_states_to_enter(state, entry)
        for state in targets:
            self.add_ancestor_states_to_enter(state, ancestor, entry)

    def add_ancestor_states_to_enter(
        self, state: State, limit: State | None, entry: EntrySet
    ) -> None:
        for ancestor in proper_ancestors(state, limit):
            entry.states.add(ancestor)
            if ancestor.is_parallel:
                self.add_missing_regions(ancestor, entry)

    def add_missing_regions(self, parallel: State, entry: EntrySet) -> None:
        for child in parallel.children:
            if not any(state.descends_from(child) for state in entry.states):
                self.add_descendant_states_to_enter(child, entry)

    def is_in_final_state(self, state: State) -> bool:
        if state.is_compound:
            return any(child.is_final and child in self.configuration for child in state.children)
        return state.is_parallel and all(map(self.is_in_final_state, state.children))

    def transition_domain(self, transition: Transition) -> State | None:
        targets, source = self.effective_target_states(transition), transition.source
        if not targets:
            return None
        internal = transition.element.get("type") == "internal" and source.is_compound
        if internal and all(state.descends_from(source) for state in targets):
            return source
        return find_lcca(source, targets)

    def effective_target_states(self, transition: Transition) -> list[State]:
        targets: list[State] = []
        for state in transition.targets:
            if not state.is_history:
                targets.append(state)
            elif state in self.history_value:
                targets += self.history_value[state]
            else:
                targets += self.effective_target_states(state.initial)
        return targets

    def is_legal(self, state: State) -> bool:
        """Section 3.11, for an active state and all that is under it."""
        active = [child for child in state.children if child in self.configuration]
        wanted = len(state.children) if state.is_parallel else min(len(state.children), 1)
        return len(active) == wanted and all(map(self.is_legal, active))
