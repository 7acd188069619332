"""Whether each requirement holds, by the definitions of docs/requirements.md.

No error ends a path here, and no requirement knows of another. Where the definitions leave room,
there is a strict reading, which counts only the runs that surely break a requirement, and a lenient
one, which counts all that might.
"""

from functools import cache, partial
from typing import Any

from tests.oracle.appendix_d import Undefined
from tests.oracle.fair_runs import FairRuns, product
from tests.oracle.following import Following
from tests.oracle.graph import Edge, Node, closure, explore, reversed_neighbours, successors
from tests.oracle.host import Host
from tests.oracle.ltl import formula_parse, holds_on_lasso
from tests.oracle.observers import LeadsTo, Lens, Ltl, Never, Observer, Progress
from tests.oracle.requirements import Requirement
from tests.oracle.settings import holds
from tests.oracle.steps import Step
from tests.oracle.verdict import deadlocks_find, has_ended, refuse_endless_chatter


def steps_after(starts: list[Edge]) -> list[Step]:
    return [start.step for start in starts] + [arc[2] for arc in product(starts, [])]


class Judge:
    def __init__(self, host: Host, limit: int) -> None:
        settings = self.settings = host.settings
        self.lenient = host.lenient
        self.starts, self.nodes = explore(host, limit)
        edges = self.starts + [edge for node in self.nodes for edge in node.edges]
        if any(edge.step.livelocked for edge in edges):
            raise Undefined("a step that never ends has no last moment")
        refuse_endless_chatter(self.nodes)
        self.deadlocks = deadlocks_find(self.nodes, settings)
        self.fair_runs = FairRuns(host, self.nodes)
        self.lens = cache(partial(Lens, settings=settings))
        self.assumptions = [Ltl(self.lens(line), wanted=True) for line in settings.assumptions]

    def halted_steps(self) -> set[Step]:
        """Those of a deadlock with no move left. To a lenient reading, those of any deadlock."""
        return {
            edge.step for node in self.deadlocks for edge in node.edges
            if self.lenient or (successors(node) == [node] and edge.step.time_passes)
        }

    def doomed(self, goal: str) -> set[Node]:
        """The states that break `recoverable`."""
        goals = [node for node in self.nodes if holds(goal, node.world)]
        hopeful = closure(goals, reversed_neighbours(self.nodes, successors), set(self.nodes))
        return {node for node in set(self.nodes) - hopeful if not has_ended(node, self.settings)}

    def is_shown(self, requirement: Requirement, starts: list[Edge]) -> bool:
        """Whether some run from these starts breaks the requirement, or meets a `reachable`."""
        lens = self.lens(requirement)
        observer: Observer[Any]
        match requirement.kind:
            case "reachable" | "invariant":
                wanted = (requirement.kind == "reachable",)
                return wanted in lens.letters(steps_after(starts))
            case "recoverable":
                doomed = {node.world.key() for node in self.doomed(requirement.text)}
                return any(step.world.key() in doomed for step in steps_after(starts))
            case "never":
                observer = Never(lens, self.lenient)
                firsts = (observer.after(observer.first, start.step) for start in starts)
                return any(done for each in firsts for _, done in each) or any(
                    arc[4] for arc in product(starts, [observer]))
            case "leads-to":
                observer = LeadsTo(lens)
            case "progress":
                others = [assumption.lens for assumption in self.assumptions]
                observer = Progress(lens, self.lenient, self.halted_steps(), others)
            case _:
                observer = Ltl(lens, wanted=False)
        return self.fair_runs.exists(starts, [observer, *self.assumptions])

    def is_shown_by(self, requirement: Requirement, following: Following) -> bool:
        """A trace with no lap can show that a fair run breaks it, if one goes on from there. The
        value of a formula is also worked out directly, as a check on its automaton."""
        if requirement.kind == "ltl":
            formula, lens = formula_parse(requirement.text), self.lens(requirement)
            words = ((lens.letters(stem), lens.letters(lap)) for stem, lap in following.lassos())
            if all(holds_on_lasso(formula, stem, lap or stem[-1:]) for stem, lap in words):
                return False
        if requirement.kind in ("ltl", "leads-to", "progress"):
            following.go_on_freely()
        return self.is_shown(requirement, following.starts)

    def is_triggered(self, requirement: Requirement) -> bool:
        """Whether its left side or its A ever occurs, if it has one."""
        letters = self.lens(requirement).letters(steps_after(self.starts))
        if requirement.kind == "leads-to" or requirement.has_after:
            return any(letter[requirement.has_after] for letter in letters)
        return True

    def holds(self, requirement: Requirement) -> bool:
        return self.is_shown(requirement, self.starts) == (requirement.kind == "reachable")
