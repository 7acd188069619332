"""What an exhaustive search should report.

The manual leaves a little open, such as whether the transitions that fire inside a deadlock count
as covered. So there are two sets of facts: those that a report must hold, and those that it may.
"""

from dataclasses import dataclass, field

from tests.oracle import cycles
from tests.oracle.appendix_d import Undefined, name_match
from tests.oracle.graph import Cost, Edge, Node, closure, cost_after, cyclic_components
from tests.oracle.graph import distances, explore, reversed_neighbours, successors
from tests.oracle.settings import Claim, Settings, holds
from tests.oracle.steps import Scxml

RULES = {"reachable": "unreached", "progress": "no-progress", "leads-to": "leads-to"}


@dataclass
class Facts:
    """A finding is its rule, and then the line of its setting if it has one."""

    findings: dict[str, Cost | None] = field(default_factory=dict)
    coverage: set[str] = field(default_factory=set)
    states: int = 0
    waiting: int = 0  # the most events in one queue, unless a livelock raised them

    def add(self, finding: str, cost: Cost) -> None:
        self.findings[finding] = min(cost, self.findings.get(finding) or cost)

    def add_edge(self, edge: Edge, cost: Cost, lenient: bool) -> None:
        record = edge.step.world.record
        self.waiting = max(self.waiting, record.waiting, record.raised * (not edge.step.livelocked))
        if edge.step.livelocked:
            self.add("livelock", cost)
            if not lenient:
                return
        self.coverage |= {f"entered {name}" for name in record.entered}
        self.coverage |= {f"fired {source}:{line}" for source, line in record.fired}
        for rule in record.rules:
            self.add(rule, cost)


def frozen_nodes(nodes: list[Node], hosted: bool, ends_show: bool = True) -> set[Node]:
    """Those from which no run changes the active states or the data, or acts on the host.
    `ends_show` says whether an edge with no target is taken to do so."""

    def shows(node: Node, edge: Edge) -> bool:
        if not edge.target:
            return ends_show
        return (hosted and edge.step.world.record.unheeded) or edge.target.visible != node.visible

    lively = [node for node in nodes if any(shows(node, edge) for edge in node.edges)]
    sources = reversed_neighbours(nodes, successors)
    alive: set[Node] = closure(lively, sources, set(nodes))
    return set(nodes) - alive


def deadlock_rule(node: Node) -> str:
    active = (state for each in node.world.sessions.values() for state in each.configuration)
    ways_out = [t for state in active for t in state.transitions if t.targets]
    handlers = [
        t.descriptors and all(name_match(("error",), name) for name in t.descriptors)
        for t in ways_out
    ]
    return "sink" if all(handlers) else "deadlock"


def has_ended(node: Node, settings: Settings) -> bool:
    ends = [claim.condition for claim in settings.claims if claim.kind == "end"]
    return node.world.finished or any(holds(end, node.world) for end in ends)


def deadlocks_find(nodes: list[Node], settings: Settings) -> set[Node]:
    frozen = frozen_nodes(nodes, hosted=not settings.closed)
    return {node for node in frozen if not (node.broken or has_ended(node, settings))}


def refuse_endless_chatter(nodes: list[Node]) -> None:
    def unprompted(node: Node) -> list[Node]:
        return successors(node) if node.world.ready() else []

    if any(cyclic_components(set(nodes), unprompted)):
        raise Undefined("where a path ends among endless sends is not fixed")


def is_broken(claim: Claim, nodes: set[Node], deadlocks: set[Node], lenient: bool) -> bool:
    if claim.kind != "reachable":
        return cycles.is_broken(claim, nodes, deadlocks, lenient)
    witnesses = (node for node in nodes if not (lenient and node.broken))
    return not any(holds(claim.condition, node.world) for node in witnesses)


def observed(node: Node) -> str:
    """Generated settings read all the data of the charts on the command line."""
    data = [session.data for session in node.world.sessions.values() if not session.parent]
    return repr((node.world.atomic_states(), data))


def facts_gather(
    starts: list[Edge], deadlocks: set[Node], claims: list[Claim], barriers: set[Node] | None
) -> Facts:
    """No path goes on from one of `barriers`. With None, the reading is lenient."""
    lenient, barriers = barriers is None, barriers or set()
    facts = Facts()
    for start in starts:
        facts.add_edge(start, (0, 0), lenient)
    costs = distances([start.target for start in starts if start.target], barriers)
    for node, cost in costs.items():
        for line in node.broken:
            if lenient or line == node.broken[0]:
                facts.add(f"invariant {line}", cost)
        if node in deadlocks:
            facts.add(deadlock_rule(node), cost)
        for edge in [] if node in barriers else node.edges:
            facts.add_edge(edge, cost_after(cost, edge), lenient)
    for claim in claims:
        if claim.kind in RULES and is_broken(claim, set(costs), deadlocks, lenient):
            facts.findings[f"{RULES[claim.kind]} {claim.line}"] = None
    facts.states = len(costs) if lenient else len({observed(n) for n in costs if not n.broken})
    return facts


def verdict(semantics: Scxml, limit: int) -> tuple[Facts, Facts]:
    """Gives the facts that must be reported, and those that may be."""
    starts, nodes = explore(semantics, limit)
    refuse_endless_chatter(nodes)
    claims = semantics.settings.claims
    deadlocks = deadlocks_find(nodes, semantics.settings)
    return (
        facts_gather(starts, deadlocks, claims, barriers=deadlocks),
        facts_gather(starts, deadlocks, claims, barriers=None),
    )


def sampled_facts(start: Edge, nodes: list[Node], settings: Settings) -> Facts:
    """Those that must be reported, going by a part of the graph. What looks frozen there may be a
    deadlock, so what happens inside it does not count."""
    refuse_endless_chatter(nodes)
    claims = [claim for claim in settings.claims if claim.kind != "reachable"]
    barriers = frozen_nodes(nodes, hosted=not settings.closed, ends_show=False)
    return facts_gather([start], deadlocks_find(nodes, settings), claims, barriers)
