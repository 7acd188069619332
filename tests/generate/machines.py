"""Random sets of machines, for the `sync` and `interleave` semantics."""

from random import Random
from xml.etree.ElementTree import Element, SubElement

from tests.generate.shape import Shape, children, declare, descendants, ids

EVENTS = ["go", "stop"]


class MachinesBuilder(Shape):
    def __init__(self, random: Random) -> None:
        super().__init__(random, "main", parallels=0, finals=0)
        self.events = self.random.choice([0, 0, 0.3])
        self.history = self.random.choice([0, 0, 0.4])

    def build(self) -> Element:
        declare(self.root, {"sum": "0", "fuel": "1"})
        machines = [self.root]
        if self.chance(0.9):
            top = self.add(self.root, "parallel")
            machines = [self.add(top, "state") for _ in range(self.random.randint(2, 3))]
        for machine in machines:
            self.grow(machine, self.random.randint(2, 8 // len(machines) + 1))
        for machine in machines:
            for state in descendants(machine):
                if children(state) and self.chance(self.history):
                    self.add_history(state)
            for state in descendants(machine):
                self.furnish(state, machine)
        return self.root

    def condition(self) -> str:
        state = ids([self.random.choice(descendants(self.root))])
        number = self.random.randrange(3)
        tests = [f"In('{state}')", f"!In('{state}')", f"sum % 3 != {number}", f"fuel != {number}"]
        return self.random.choice([*tests, f"sum > {number}", f"fuel == {number}"])

    def output(self, block: Element) -> None:
        if self.chance(0.2):
            block = SubElement(block, "if", cond=self.condition())
        number = self.random.randrange(3)
        outputs = [("sum", f"(sum * 2 + {number}) % 5"), ("sum", "fuel"), ("fuel", str(number))]
        location, value = self.random.choice([*outputs, ("fuel", "(sum + fuel) % 3")])
        SubElement(block, "assign", location=location, expr=value)

    def furnish(self, state: Element, machine: Element) -> None:
        for tag in ("onentry", "onexit"):
            if self.chance(0.15):
                self.output(SubElement(state, tag))
        for _ in range(self.random.choice([0, 1] if children(state) else [1, 1, 2])):
            transition = SubElement(state, "transition")
            if self.chance(self.events):
                transition.set("event", self.random.choice([*EVENTS, " ".join(EVENTS)]))
            if self.chance(0.6):
                transition.set("cond", self.condition())
            if self.chance(0.9):
                transition.set("target", ids([self.random.choice(self.under(machine))]))
            if self.chance(0.2):
                transition.set("type", "internal")
            if self.chance(0.5):
                self.output(transition)
