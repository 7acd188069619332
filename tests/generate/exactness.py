"""Small samples that leave the tick, and mostly the inputs too, for lurch to work out.

In a chart of the usual random kind, a state that an odd run reaches can mostly be reached by a
plain run too. So `orders` and `branches` make charts that remember just what happened to them.
"""

from random import Random
from xml.etree.ElementTree import Element, SubElement

from tests.generate.chart import RAISED, SENT, ChartBuilder, Plan
from tests.generate.claims import ClaimWriter
from tests.generate.samples import Sample, features_pick, races_pick, single_plan, system_plans
from tests.generate.shape import declare, root_element

# Equal and unequal delays, with each size of ratio that has a default tick of its own.
DELAYS = [("1s",), ("1s",), ("100ms", "0.2s"), ("100ms", "0.2s", "300ms"), ("200ms", "300ms"),
          ("100ms", "1.5s"), ("100ms", "3s"), ("2ms", "3ms")]
TIMED = ("timers", "hurried")
CONSTANTS = ["0", "1", "1", "2", "2", "'1'", "'text'", "true", "null"]


def payload_test(random: Random) -> str:
    relation = random.choice(["==", "===", "===", "!=", "!==", "<", ">", "<=", ">="])
    comparison = f"_event.data.v {relation} {random.choice(CONSTANTS)}"
    return random.choice([comparison] * 6 + ["_event.data.v", "!_event.data.v"])


def name_test(random: Random, names: list[str]) -> str:
    return f"_event.name {random.choice(['==', '!='])} '{random.choice(names)}'"


class FussyBuilder(ChartBuilder):
    """Its guards can tell a fraction, another type or another suffix from the obvious values."""

    def read_event(self, transition: Element) -> list[str]:
        event = transition.attrib["event"]
        conditions = super().read_event(transition)
        if event == "pay" and not conditions:
            conditions = [payload_test(self.random) for _ in range(self.random.choice([1, 1, 2]))]
        elif self.has("names") and event.startswith("go") and self.chance(0.5):
            return [name_test(self.random, ["go", "go.fast"])]
        return ["_event.data"] * (event == "pay" and self.chance(0.95)) + conditions


def claims_pick(random: Random, charts: list[Element]) -> list[str]:
    """With several timers a claim about cycles costs `exact`, so few samples have one."""
    kinds = ("invariant", "end", *(("progress", "leads-to") if random.random() < 0.3 else ()))
    return [line for line in ClaimWriter(random, charts).lines() if line.startswith(kinds)]


def sample_of(random: Random, plans: list[Plan]) -> Sample:
    delays = random.choice(DELAYS)
    for plan in plans:
        plan.delays = delays
    charts = [FussyBuilder(random, plan).build() for plan in plans]
    settings = claims_pick(random, charts) + races_pick(random)
    if "open" in plans[0].features:
        return Sample(charts, settings + [f"internal {name}" for name in RAISED + SENT])
    inputs = [f"input {name}" for plan in plans for name in plan.inputs]
    return Sample(charts, settings + inputs + ["closed"])


def features_beside(random: Random, *wanted: str, maybe: tuple[str, ...] = ()) -> set[str]:
    others = features_pick(random, 0.2) & {"history", "eventless", "raise", "sends"}
    return others | set(wanted) | set(maybe if random.random() < 0.5 else ())


def timers(random: Random) -> Sample:
    features = features_beside(random, "open", *TIMED)
    return sample_of(random, [Plan("main", random.randint(2, 5), 5, features, ["go", "stop"], [])])


def payloads(random: Random) -> Sample:
    features = features_beside(random, "open", "payloads")
    plan = Plan("main", random.randint(2, 4), 5, features, ["go", "pay", "pay"], [])
    return sample_of(random, [plan])


def names(random: Random) -> Sample:
    features = features_beside(random, "open", "names", maybe=("wild",))
    return sample_of(random, [single_plan(random, features, random.randint(2, 5), 5)])


def system(random: Random) -> Sample:
    features = features_beside(random, "open", maybe=TIMED)
    return sample_of(random, system_plans(features, 2, 3))


def invokes(random: Random) -> Sample:
    features = features_beside(random, "invokes", maybe=TIMED)
    return sample_of(random, [Plan("main", random.randint(2, 3), 3, features, ["go", "stop"], [])])


def chain_add(random: Random, top: Element, number: int, delays: tuple[str, ...]) -> list[str]:
    """Adds a region that goes from state to state by inputs and timers, and notes each link in
    `sum`. Gives claims that an input which restarts a timer can break."""
    region, claims = SubElement(top, "state", id=f"chain{number}"), []
    links = random.choice(["it", "it", "iti", "itt", "tt", "ti", "t", "ii"])
    for place, link in enumerate(links):
        name = f"link{number}{place}"
        state, event = SubElement(region, "state", id=name), random.choice(["go", "stop", "turn"])
        if link == "t":
            if random.random() < 0.2:
                SubElement(state, "transition", event=event, target=name)
                claims.append(f"leads-to In('{name}') ~> !In('{name}')")
            event, delay = f"ring.{name}", random.choice(delays)
            SubElement(SubElement(state, "onentry"), "send", id=name, event=event, delay=delay)
            SubElement(SubElement(state, "onexit"), "cancel", sendid=name)
        onward = SubElement(state, "transition", event=event, target=f"link{number}{place + 1}")
        SubElement(onward, "assign", location="sum", expr=f"sum * 4 + {number}")
    SubElement(region, "state", id=f"link{number}{len(links)}")
    return claims


def orders(random: Random) -> Sample:
    """`sum` spells out the order in which inputs and timers came."""
    root, delays = root_element("main"), random.choice(DELAYS)
    declare(root, {"sum": "0"})
    top = SubElement(root, "parallel", id="top")
    numbers = range(1, 1 + random.choice([1, 2, 2, 2, 3]))
    claims = [claim for number in numbers for claim in chain_add(random, top, number, delays)]
    return Sample([root], ["end true", "internal ring", *claims[:1], *races_pick(random)])


def branch_guard(random: Random) -> str:
    if random.random() < 0.15:
        return name_test(random, ["pay", "pay.more"])
    tests = [payload_test(random) for _ in range(random.choice([1, 1, 2]))]
    return f"_event.data && ({random.choice([' && ', ' || ']).join(tests)})"


def branches(random: Random) -> Sample:
    """Each region stays in the branch that it took, so the states show how one payload fared."""
    root = root_element("main")
    top = SubElement(root, "parallel", id="top")
    for number in range(2):
        region = SubElement(top, "state", id=f"region{number}")
        fork = SubElement(region, "state", id=f"fork{number}")
        guards = [branch_guard(random) for _ in range(random.randint(1, 2))]
        for place, guard in enumerate([*guards, "true"]):
            name = SubElement(region, "state", id=f"branch{number}{place}").attrib["id"]
            SubElement(fork, "transition", event="pay", cond=guard, target=name)
    return Sample([root], ["end true"])
