"""Random charts that send to a host and call it, with delays of a few milliseconds."""

from random import Random
from xml.etree.ElementTree import Element, SubElement

from tests.generate.chart import ChartBuilder, Plan
from tests.generate.machines import MachinesBuilder

# Each request, and the answers that a `reply` setting can give it.
ANSWERS = {"ask": ["yes", "no"], "fetch()": ["ready"]}


def host_action(random: Random, block: Element, action: str = "") -> None:
    """Sends an event, or calls a function. Unless one is named, it needs no answer."""
    action = action or random.choice(["note", "beep(sum % 2)", "flash.erase(fuel, 1)"])
    if action.endswith(")"):
        SubElement(block, "script").text = action
    else:
        SubElement(block, "send", event=action, target="host")


class HostedBuilder(ChartBuilder):
    """A request uses up `credit`, which only an answer gives back, so requests seldom pile up."""

    def __init__(self, random: Random, plan: Plan, requests: list[str]) -> None:
        super().__init__(random, plan)
        self.requests = requests
        self.answers = [answer for request in requests for answer in ANSWERS[request]]

    def build(self) -> Element:
        root = super().build()
        if self.requests:
            SubElement(root[0], "data", id="credit", expr=self.random.choice("112"))
        return root

    def descriptor(self, state: Element) -> str:
        if self.answers and self.chance(0.3):
            return self.random.choice(self.answers)
        return super().descriptor(state)

    def read_event(self, transition: Element) -> list[str]:
        if transition.attrib["event"] in self.answers:
            SubElement(transition, "assign", location="credit", expr="1")
        return super().read_event(transition)

    def action(self, block: Element) -> None:
        if self.requests and self.chance(0.3):
            guard = SubElement(block, "if", cond="credit > 0")
            SubElement(guard, "assign", location="credit", expr="credit - 1")
            host_action(self.random, guard, self.random.choice(self.requests))
        elif self.has("hosted") and self.chance(0.2):
            host_action(self.random, block)
        else:
            super().action(block)


class HostedMachinesBuilder(MachinesBuilder):
    def output(self, block: Element) -> None:
        if self.chance(0.25):
            host_action(self.random, block)
        else:
            super().output(block)
