"""Random charts of loosely coupled regions, for the `slices-` families.

Each region is drawn as a small chart of its own, and gets its own copy of every variable, event and
function. A few names are then left shared or crossed, so that each way in which one region can bear
on another turns up, mostly alone.
"""

import re
from collections.abc import Callable
from random import Random
from xml.etree.ElementTree import Element, SubElement

from tests.generate.chart import RAISED, SENT, Plan
from tests.generate.hosted import ANSWERS, HostedBuilder
from tests.generate.requirement_samples import events_in, reply_lines, requests_in
from tests.generate.requirements import RequirementWriter
from tests.generate.samples import Sample, features_pick
from tests.generate.shape import descendants, ids, root_element

OWN_NAME = re.compile(r"\b(sum|fuel|bits|credit|go|stop|pay|up|down|ring|knock|ask|yes|no|fetch"
                      r"|ready|note|beep|flash|probe|level)\b")
GUESSES = ["probe()", "!probe()", "level() > 1", "level() > 2"]
REQUIREMENTS = 8


def own(text: str, region: int) -> str:
    return OWN_NAME.sub(rf"\g<1>{region}", text)


class RegionBuilder(HostedBuilder):
    def condition(self) -> str:
        if self.has("guesses") and self.chance(0.4):
            return self.random.choice(GUESSES)
        return super().condition()

    def furnish(self, state: Element) -> None:
        """Most regions would else soon come to a stop."""
        super().furnish(state)
        if state.tag != "final" and self.chance(0.4):
            SubElement(state, "transition", event=self.random.choice(self.plan.inputs),
                       target=ids([self.random.choice(descendants(self.root))]))


def region_draw(random: Random, number: int, features: set[str], unit: int) -> Element:
    features = features | features_pick(random, 0.25)
    features -= {"errors"} if "hosted" in features else {"guesses"}
    features |= {"hurried"} if "timers" in features and random.random() < 0.7 else set()
    inputs = ["go", random.choice(["stop", "stop", "go.fast"]), *["pay"] * ("payloads" in features)]
    delays = tuple(f"{count * unit}ms" for count in (1, 2, 3))
    plan = Plan(f"r{number}", random.randint(2, 3), random.choice([2, 3]), features, inputs, [],
                delays, f"sum % 2 == 0 ? '{delays[0]}' : '{delays[1]}'")
    requests = [random.choice(list(ANSWERS))] if "replies" in features else []
    return RegionBuilder(random, plan, requests).build()


def names_separate(random: Random, regions: list[Element], crossings: int) -> None:
    """So many attributes get another region's names."""
    elements = [(each, number) for number, region in enumerate(regions) for each in region.iter()]
    places = [(each, key) for each, _ in elements for key, value in each.items()
              if each.tag != "data" and OWN_NAME.search(value)]
    crossed = random.sample(places, min(crossings, len(places)))
    for element, number in elements:
        element.text = element.text and own(element.text, number)
        for key, value in element.items():
            other = random.choice([each for each in range(len(regions)) if each != number])
            element.set(key, own(value, other if (element, key) in crossed else number))


def couple(random: Random, regions: list[Element], around: Element) -> None:
    """Adds one way for a region, or a state around them all, to bear on another."""
    one, other = random.sample(regions, 2)
    source = random.choice([one, *(s for s in descendants(one) if s.tag != "final")])
    far = random.choice(descendants(other))
    near = ids([random.choice(descendants(one))])
    event = random.choice(sorted(events_in([one], "transition")) or ["go0"])
    far_event = random.choice(sorted(events_in([other], "transition", "raise", "send")) or ["go0"])
    match random.choice(["in", "in", "event", "done", "cancel", "eventless", "name", "target",
                         "around", "leave"]):
        case "in":
            SubElement(source, "transition", event=event, cond=f"In('{ids([far])}')", target=near)
        case "event":
            SubElement(source, "transition", event=far_event, target=near)
        case "done":
            SubElement(source, "transition", event=f"done.state.{ids([other])}", target=near)
        case "cancel":
            timer = f"{ids([other])}_timer{random.randrange(2)}"
            SubElement(SubElement(source, "onexit"), "cancel", sendid=timer)
        case "eventless" | "name" as kind:
            test = f"In('{ids([far])}')" if kind == "eventless" else \
                f"_event && _event.name == '{far_event}'"
            SubElement(source, "transition", cond=f"{test} && !In('{near}')", target=near)
        case "target":
            target = random.choice([far, far, *other.findall("history")])
            SubElement(source, "transition", event=event, target=ids([target]))
        case "around":
            SubElement(around, "transition", event=far_event, target=near)
        case "leave":
            SubElement(source, "transition", event=event, target="away")


def regions_join(random: Random, regions: list[Element]) -> Element:
    root = root_element("main")
    data, top = SubElement(root, "datamodel"), SubElement(root, "parallel", id="all")
    SubElement(top, "history", id="before", type=random.choice(["deep", "shallow"])).append(
        Element("transition", target="r0"))
    SubElement(SubElement(root, "state", id="away"), "transition", event="back",
               target=random.choice(["all", "before"]))
    for region in regions:
        data.extend(region[0])
        region.remove(region[0])
        region.tag = "state"
        region.attrib = {"id": region.attrib["name"]} | {
            key: value for key, value in region.items() if key == "initial"}
        top.append(region)
    for _ in range(random.choice([0, 1, 1, 2])):
        couple(random, regions, top)
    return root


def charts_link(random: Random, charts: list[Element]) -> None:
    """One chart sends to another."""
    sender, recipient = random.sample(charts, 2)
    event = random.choice(sorted(events_in([recipient], "transition") - {"*"}) or ["knock0"])
    SubElement(SubElement(random.choice(descendants(sender)), "onentry"), "send",
               event=event.removesuffix(".*"), target=f"#_scxml_{recipient.attrib['name']}")


class RegionWriter(RequirementWriter):
    """Its requirements are mostly about one region."""

    def __init__(self, random: Random, regions: list[Element], taken: list[str], unit: int) -> None:
        super().__init__(random, regions, taken, unit)
        self.regions, self.all_taken = regions, taken

    def qualifier(self, root: Element) -> str:
        return f"{root.attrib['name']}." if root.tag == "scxml" else ""

    def data_test(self) -> str:
        region = self.random.choice(self.roots)
        name = self.qualifier(region) + own("sum", self.regions.index(region))
        return f"{name} {self.random.choice(['==', '==', '!='])} 1"

    def requirement(self) -> str:
        self.roots = self.random.sample(self.regions, self.random.choice([1] * 7 + [2]))
        awaited = events_in(self.roots, "transition")
        self.taken = [name for name in self.all_taken if name in awaited]
        text = super().requirement()
        simple = [f"recoverable {self.test()}", f"leads-to {self.test()} ~> {self.test()}",
                  f"never {self.happening()} && ({self.test()})"]
        is_sliced = not text.startswith("progress") and " X " not in text
        return text if is_sliced or self.random.random() < 0.2 else self.random.choice(simple)


def sample_with(*features: str, is_system: bool = False) -> Callable[[Random], Sample]:
    """Each region is likely to have each of the features."""

    def sample(random: Random) -> Sample:
        hosted = {"hosted"} if features else set()
        unit = random.choice([1, 12])
        shares = [hosted | {each for each in features if random.random() < 0.7}
                  for _ in range(random.choice([2, 2, 3]))]
        regions = [region_draw(random, number, share, unit) for number, share in enumerate(shares)]
        requests = [(own(request, number), [own(answer, number) for answer in answers])
                    for number, region in enumerate(regions)
                    for request, answers in requests_in(region).items()]
        names_separate(random, regions, 0 if is_system else random.choice([0, 0, 1, 1, 2]))
        charts = regions if is_system else [regions_join(random, regions)]
        for _ in range(random.choice([0, 1, 1, 2]) * is_system):
            charts_link(random, charts)
        return Sample(charts, settings_for(random, regions, charts, requests, bool(hosted), unit))

    return sample


def settings_for(random: Random, regions: list[Element], charts: list[Element],
                 requests: list[tuple[str, list[str]]], is_hosted: bool, unit: int) -> list[str]:
    awaited = events_in(charts, "transition")
    sent = events_in(charts, "raise", "send")
    answers = {answer for _, names in requests for answer in names}
    inputs = sorted(name for name in awaited - sent if re.fullmatch(r"(go|stop|pay)\d|back", name))
    inner = {own(name, number) for name in [*RAISED, *SENT, "yes", "no", "ready"]
             for number in range(len(regions))} & awaited - answers
    taken = inputs + sorted((inner & sent) | (answers & awaited))
    writer = RegionWriter(random, regions, taken, unit)
    settings = [f"tick {max(1, unit // random.choice([2, 3]))}",
                f"races {random.choice([0, 1, 1, 2])}"]
    settings += [f"internal {name}" for name in sorted(inner)] if is_hosted else ["closed"]
    for name in inputs:
        when = f" when {writer.test()}" if random.random() < 0.05 else ""
        if when or not is_hosted or name.startswith("pay"):
            settings.append(f"input {name}{' v=0..1' * name.startswith('pay')}{when}")
    for request, names in requests:
        settings += reply_lines(writer, request, names)
    runs = writer.run_settings([name for name in inputs if f"{name}.fast" not in awaited])
    settings += [line for line in runs if random.random() < 0.2
                 or not line.startswith(("assume", "fairness none"))]
    return settings + writer.requirements(REQUIREMENTS)
