"""Random machines in a ring, each of which shares data only with its neighbours, so that many of
their moves commute."""

from random import Random
from xml.etree.ElementTree import Element, SubElement

from tests.generate.samples import Sample
from tests.generate.shape import Shape, declare, descendants, ids


class RingBuilder(Shape):
    def __init__(self, random: Random, size: int) -> None:
        super().__init__(random, "main", parallels=0, finals=0)
        self.size = size
        self.in_array = self.chance(0.4)
        top = self.add(self.root, "parallel")
        self.machines = [self.add(top, "state") for _ in range(size)]

    def cell(self, machine: int) -> str:
        at = (machine + self.random.choice([0, 0, 1])) % self.size
        if self.in_array and self.chance(0.03):
            return f"cells[cells[{at}]]"
        return f"cells[{at}]" if self.in_array else f"cell{at}"

    def test(self, machine: int) -> str:
        if self.chance(0.3):
            state = self.random.choice(descendants(self.machines[machine - 1]))
            return f"{self.random.choice(['', '!', '!'])}In('{ids([state])}')"
        return f"{self.cell(machine)} {self.random.choice(['==', '!='])} {self.random.randrange(2)}"

    def furnish(self, machine: int) -> None:
        states = descendants(self.machines[machine])
        for at, state in enumerate(states):
            others = self.random.sample(states, self.chance(0.3))
            for target in [states[(at + 1) % len(states)], *others]:
                transition = SubElement(state, "transition", target=ids([target]))
                if self.chance(0.35):
                    transition.set("cond", self.test(machine))
                if self.chance(0.4):
                    value = self.random.choice(["0", "1", f"1 - {self.cell(machine)}"])
                    SubElement(transition, "assign", location=self.cell(machine), expr=value)

    def build(self) -> Element:
        declare(self.root, {"cells": str([0] * self.size)} if self.in_array
                else {f"cell{at}": "0" for at in range(self.size)})
        for machine in self.machines:
            for _ in range(self.random.randint(2, 3)):
                self.add(machine, "state")
        for number in range(self.size):
            self.furnish(number)
        return self.root

    def rarity(self) -> str:
        """It reads every cell, so that all of them tell states apart."""
        states = [self.random.choice(descendants(machine)[1:]) for machine in self.machines]
        cells = [f"cells[{at}]" if self.in_array else f"cell{at}" for at in range(self.size)]
        total = f"({' + '.join(cells)}) % 2 == {self.random.randrange(2)}"
        return " && ".join([*(f"In('{ids([state])}')" for state in states), total])


def ring(random: Random, size: int = 4) -> Sample:
    builder = RingBuilder(random, size)
    chart = builder.build()
    claims = [f"reachable {builder.rarity()}"]
    claims += [f"invariant !({builder.rarity()})" for _ in range(random.choice([0, 0, 2]))]
    return Sample([chart], ["semantics interleave", "closed", *claims])
