"""Small samples that leave the tick, and mostly the inputs too, for lurch to work out."""

from random import Random
from xml.etree.ElementTree import Element

from tests.generate.chart import RAISED, SENT, ChartBuilder, Plan
from tests.generate.claims import ClaimWriter
from tests.generate.samples import Sample, features_pick, races_pick, single_plan, system_plans

# Equal and unequal delays, with each size of ratio that has a default tick of its own.
DELAYS = [("1s",), ("1s",), ("100ms", "0.2s"), ("100ms", "0.2s", "300ms"), ("200ms", "300ms"),
          ("100ms", "1.5s"), ("100ms", "3s"), ("2ms", "3ms")]
TIMED = ("timers", "hurried")
CONSTANTS = ["0", "1", "1", "2", "2", "'1'", "'text'", "true", "null"]


class FussyBuilder(ChartBuilder):
    """Its guards can tell a fraction, another type or another suffix from the obvious values."""

    def payload_test(self) -> str:
        relation = self.random.choice(["==", "===", "===", "!=", "!==", "<", ">", "<=", ">="])
        comparison = f"_event.data.v {relation} {self.random.choice(CONSTANTS)}"
        return self.random.choice([comparison] * 6 + ["_event.data.v", "!_event.data.v"])

    def read_event(self, transition: Element) -> list[str]:
        event = transition.attrib["event"]
        conditions = super().read_event(transition)
        if event == "pay" and not conditions:
            conditions = [self.payload_test() for _ in range(self.random.choice([1, 1, 2]))]
        elif self.has("names") and event.startswith("go") and self.chance(0.5):
            name = self.random.choice(["go", "go.fast"])
            return [f"_event.name {self.random.choice(['==', '!='])} '{name}'"]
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
