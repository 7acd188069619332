"""Fair endless runs, for `progress` and `leads-to`."""

from tests.oracle.graph import Node, closure, cyclic_components, successors
from tests.oracle.settings import Claim, holds


def able(node: Node) -> set[str]:
    """The machines that can move with no help from the outside world."""
    return {name for edge in node.edges if not edge.step.outside for name in edge.step.machines}


def has_fair_cycle(nodes: set[Node], lenient: bool) -> bool:
    """Dropped inputs alone make no cycle. A lenient reading asks time to pass only if a timer is
    pending all the way round."""
    for component in cyclic_components(nodes, successors):
        steps = [e.step for node in component for e in node.edges if e.target in component]
        starved = set.intersection(*map(able, component)).difference(*(s.machines for s in steps))
        if starved or not any(step.world.record.fired for step in steps):
            continue
        timeless = {node for node in component if not node.world.timers}
        if timeless == component or any(step.time_passes for step in steps):
            return True
        if (lenient and timeless) or has_fair_cycle(timeless, lenient):
            return True
    return False


def is_broken(claim: Claim, nodes: set[Node], deadlocks: set[Node], lenient: bool) -> bool:
    """The world owes nothing, so waiting for it breaks `leads-to`. It is no endless run."""
    goal = claim.response or claim.condition
    waiting = {node for node in nodes if not node.broken and not holds(goal, node.world)}
    if claim.response:
        triggers = [node for node in waiting if holds(claim.condition, node.world)]
        waiting = closure(triggers, successors, waiting)
        stops = any(all(edge.step.outside for edge in node.edges) for node in waiting)
    else:
        stops = any(lenient or not node.edges for node in waiting & deadlocks)
    return stops or has_fair_cycle(waiting, lenient)
