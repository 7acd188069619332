"""Whole samples for the `requirements-` families.

Delays are a few milliseconds, so the oracle can try every moment of time. So does lurch with
`tick 1`, which is always exact.
"""

from collections.abc import Callable
from random import Random
from xml.etree.ElementTree import Element

from tests.generate.chart import RAISED, SENT, Plan
from tests.generate.hosted import ANSWERS, HostedBuilder, HostedMachinesBuilder
from tests.generate.machines import EVENTS
from tests.generate.requirements import RequirementWriter
from tests.generate.samples import Sample, features_pick, system_plans

# The comparison keeps the most telling of these.
CANDIDATES = 30


def events_in(charts: list[Element], *tags: str) -> set[str]:
    elements = (each for chart in charts for each in chart.iter() if each.tag in tags)
    return {name for each in elements for name in each.get("event", "").split()}


def reply_lines(writer: RequirementWriter, request: str, answers: list[str]) -> list[str]:
    """The answers are either alternatives on one line, or each owed by a line of its own."""
    lines = answers if writer.random.random() < 0.25 else [" | ".join(answers)]
    limits = (writer.random.choice(["", f" within {writer.time()}"]) for _ in lines)
    return [f"reply {request} -> {line}{limit}" for line, limit in zip(lines, limits)]


def requests_in(chart: Element) -> dict[str, list[str]]:
    """Those that it makes, each with the answers that it awaits, if there are any."""
    made = events_in([chart], "send") | {script.text for script in chart.iter("script")}
    awaited = events_in([chart], "transition")
    answers = {request: sorted(awaited & {*ANSWERS[request]}) for request in ANSWERS}
    return {request: names for request, names in answers.items() if request in made and names}


def sample_of(random: Random, plans: list[Plan], requests: list[str], unit: int = 1) -> Sample:
    """Only the first chart makes requests. Delays and the tick are multiples of `unit`."""
    for plan in plans:
        plan.delays = tuple(f"{count * unit}ms" for count in (1, 2, 3))
        plan.computed_delay = f"sum % 2 == 0 ? '{plan.delays[0]}' : '{plan.delays[1]}'"
    charts = [HostedBuilder(random, plan, requests * (plan is plans[0])).build() for plan in plans]
    awaited = events_in(charts, "transition")
    inputs = [name for plan in plans for name in plan.inputs if {name, f"{name}.*"} & awaited]
    answers = [answer for names in requests_in(charts[0]).values() for answer in names]
    inner = (events_in(charts, "raise", "send") & {*RAISED, *SENT})
    done = [name for name in awaited if name.startswith("done.state.")]
    writer = RequirementWriter(random, charts, inputs + answers + sorted([*inner, *done]), unit)
    settings = [f"tick {unit}", f"races {random.randrange(2)}"]
    if "hosted" in plans[0].features:
        known = [*RAISED, *SENT, *(name for each in ANSWERS.values() for name in each)]
        settings += [f"internal {name}" for name in known if name in awaited - set(answers)]
    else:
        settings.append("closed")
    for name in inputs:
        when = f" when {writer.test()}" if random.random() < 0.1 else ""
        settings.append(f"input {name}{' v=0..1' * (name == 'pay')}{when}")
    for request, names in requests_in(charts[0]).items():
        settings += reply_lines(writer, request, names)
    # Whether `fair go` also covers `go.fast` is not fixed.
    settings += writer.run_settings([n for n in inputs if f"{n}.fast" not in inputs])
    return Sample(charts, settings + writer.requirements(CANDIDATES))


def single_plan(random: Random, features: set[str], size: int) -> Plan:
    inputs = ["go", "stop", *["go.fast"] * (random.random() < 0.3)]
    return Plan("main", size, 3, features, inputs + ["pay"] * ("payloads" in features), [])


def hosted_features(random: Random, chance: float) -> set[str]:
    """With a host, a name that the chart lacks is no error."""
    return features_pick(random, chance) - {"errors"} | {"hosted"}


def closed(random: Random) -> Sample:
    plan = single_plan(random, features_pick(random, 0.4), random.randint(3, 7))
    return sample_of(random, [plan], [])


def timers(random: Random, unit: int = 1) -> Sample:
    features = hosted_features(random, 0.2) | {"timers", "hurried"}
    return sample_of(random, [single_plan(random, features, random.randint(2, 4))], [], unit)


def coarse(random: Random) -> Sample:
    """lurch tries only every other millisecond, and must know when that is enough."""
    return timers(random, unit=2)


def replies(random: Random) -> Sample:
    extras: list[set[str]] = [set(), {"timers", "hurried"}]
    features = hosted_features(random, 0.2) | random.choice(extras)
    requests = random.sample(list(ANSWERS), random.choice([1, 1, 2]))
    sample = sample_of(random, [single_plan(random, features, random.randint(2, 4))], requests)
    return sample if requests_in(sample.charts[0]) else replies(random)


def system(random: Random) -> Sample:
    features = hosted_features(random, 0.25) - {"payloads"}
    plans = system_plans(features, 2, 3)
    return sample_of(random, plans, random.choice([[], [], ["ask"]]))


def machines(semantics: str) -> Callable[[Random], Sample]:
    def sample(random: Random) -> Sample:
        charts = [HostedMachinesBuilder(random).build()]
        inputs = [name for name in EVENTS if name in events_in(charts, "transition")]
        writer = RequirementWriter(random, charts, [], 1)
        settings = [f"semantics {semantics}", "tick 1", *(f"input {name}" for name in inputs)]
        settings += writer.run_settings(inputs)
        return Sample(charts, settings + writer.requirements(CANDIDATES))

    return sample
