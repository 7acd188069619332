"""Whole samples: charts, their settings, and the lines that a trace may hold."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from xml.etree.ElementTree import Element, SubElement

from tests.generate.chart import FEATURES, RAISED, SENT, ChartBuilder, Plan
from tests.generate.claims import ClaimWriter
from tests.generate.crowd import crowd, widen
from tests.generate.machines import EVENTS, MachinesBuilder
from tests.generate.shape import descendants, ids

WAITS = ["+50", "+100", "+100", "+170", "+400"]


@dataclass
class Sample:
    charts: list[Element]
    settings: list[str]
    alphabet: list[str] = field(default_factory=list)


def features_pick(random: Random, chance: float) -> set[str]:
    return {feature for feature in FEATURES if random.random() < chance}


def races_pick(random: Random) -> list[str]:
    return random.choice([["races 0"], [], [], ["races 2"]])


def single_plan(random: Random, features: set[str], size: int, prime: int) -> Plan:
    inputs = ["go", "go.fast", "stop", "turn"][: random.randint(3, 4)]
    return Plan("main", size, prime, features, inputs + ["pay"] * ("payloads" in features), [])


def system_plans(features: set[str], size: int, prime: int) -> list[Plan]:
    return [
        Plan("main", size, prime, features | {"system"}, ["go", "stop"], ["#_scxml_other"]),
        Plan("other", size, prime, features | {"system"}, ["push", "pull"], ["#_scxml_main"]),
    ]


def sample_to_replay(random: Random, plans: list[Plan]) -> Sample:
    events = [name for plan in plans for name in plan.inputs if name != "pay"]
    alphabet = events * 3 + [f"{events[0]}.far.off"] + WAITS * ("timers" in plans[0].features)
    if "pay" in plans[0].inputs:
        alphabet += [f'pay {{"v": {value}}}' for value in range(3)]
    charts = [ChartBuilder(random, plan).build() for plan in plans]
    for top in charts[0].findall("state") + charts[0].findall("parallel"):
        # Most random charts would soon fall into a corner, and the rest of the trace be wasted.
        target = ids([random.choice(descendants(charts[0]))])
        SubElement(top, "transition", event="jump", target=target)
    return Sample(charts, ["closed", *races_pick(random)], alphabet + ["jump"])


def sample_to_search(random: Random, plans: list[Plan]) -> Sample:
    charts = [ChartBuilder(random, plan).build() for plan in plans]
    claims = ClaimWriter(random, charts)
    settings = claims.lines() + ["tick 100"] + races_pick(random)
    if "open" in plans[0].features:
        return Sample(charts, settings + [f"internal {name}" for name in RAISED + SENT])
    for name in (name for plan in plans for name in plan.inputs):
        when = f" when {claims.test()}" if random.random() < 0.1 else ""
        settings.append(f"input {name}{' v=0..2' * (name == 'pay')}{when}")
    return Sample(charts, settings + ["closed"])


def replay_structure(random: Random) -> Sample:
    features = {"history", "raise", "eventless", "names"} - {random.choice(FEATURES)}
    return sample_to_replay(random, [single_plan(random, features, random.randint(6, 18), 101)])


def replay_history(random: Random) -> Sample:
    """Most transitions go to the history of a state that they are inside."""
    plan = single_plan(random, {"history", "inward"}, random.randint(5, 10), 101)
    return sample_to_replay(random, [plan])


def replay_mixed(random: Random) -> Sample:
    plan = single_plan(random, features_pick(random, 0.6), random.randint(4, 12), 101)
    return sample_to_replay(random, [plan])


def replay_invokes(random: Random) -> Sample:
    plan = single_plan(random, features_pick(random, 0.4) | {"invokes"}, random.randint(3, 7), 11)
    return sample_to_replay(random, [plan])


def replay_system(random: Random) -> Sample:
    features = features_pick(random, 0.3) - {"payloads"} | {"timers", "hurried"}
    return sample_to_replay(random, system_plans(features, random.randint(3, 5), 11))


def forks(sample: Sample) -> list[Element]:
    """The <parallel>s in which several regions have states of their own."""
    return [p for p in sample.charts[0].iter("parallel") if len(p.findall("state[state]")) > 1]


def replay_forked(random: Random) -> Sample:
    plan = single_plan(random, {"history", "wild"}, random.randint(10, 16), 101)
    sample = sample_to_replay(random, [plan])
    deep = sample.charts[0].find(".//history[@type='deep']")
    return sample if forks(sample) and deep is not None else replay_forked(random)


def search_crowded(random: Random) -> Sample:
    features = features_pick(random, 0.15) | {"history", "wild"}
    sample = sample_to_search(random, [single_plan(random, features, random.randint(6, 10), 5)])
    if not forks(sample):
        return search_crowded(random)
    widen(random, random.choice(forks(sample)))
    crowd(random, sample.charts[0])
    return sample


def search_structure(random: Random) -> Sample:
    features = features_pick(random, 0.4) & {"history", "eventless", "raise"}
    return sample_to_search(random, [single_plan(random, features, random.randint(3, 10), 5)])


def search_closed(random: Random) -> Sample:
    features = features_pick(random, 0.4) | ({"names"} if random.random() < 0.4 else set())
    return sample_to_search(random, [single_plan(random, features, random.randint(3, 10), 5)])


def search_open(random: Random) -> Sample:
    """The outside events and their payloads are left for lurch to infer."""
    features = features_pick(random, 0.4) - {"errors"} | {"open"}
    return sample_to_search(random, [single_plan(random, features, random.randint(3, 8), 5)])


def search_invokes(random: Random) -> Sample:
    plan = single_plan(random, features_pick(random, 0.2) | {"invokes"}, random.randint(2, 5), 3)
    return sample_to_search(random, [plan])


def search_system(random: Random) -> Sample:
    plans = system_plans(features_pick(random, 0.25) - {"payloads"}, random.randint(2, 3), 3)
    return sample_to_search(random, plans)


def search_races(random: Random) -> Sample:
    """Small charts that send and arm timers all the time."""
    features = features_pick(random, 0.15) - {"payloads"} | {"timers", "sends", "hurried"}
    if random.random() < 0.7:
        return sample_to_search(random, system_plans(features, 2, 2))
    return sample_to_search(random, [single_plan(random, features, random.randint(2, 4), 3)])


def bounded(generate: Callable[[Random], Sample]) -> Callable[[Random], Sample]:
    """Lanes need a least value for `fuel`, which two transitions at once could take below 0."""

    def sample(random: Random) -> Sample:
        drawn = generate(random)
        for chart in drawn.charts:
            for assign in chart.iterfind(".//assign[@expr='fuel - 1']"):
                assign.set("expr", "fuel > 0 ? fuel - 1 : 0")
        return drawn

    return sample


def machines(semantics: str) -> Callable[[Random], Sample]:
    def sample(random: Random) -> Sample:
        charts = [MachinesBuilder(random).build()]
        settings = [f"semantics {semantics}", "closed", *(f"input {name}" for name in EVENTS)]
        return Sample(charts, settings + ClaimWriter(random, charts).lines())

    return sample
