"""Random claims about generated charts."""

from random import Random
from xml.etree.ElementTree import Element

from tests.generate.shape import descendants


class ClaimWriter:
    def __init__(self, random: Random, roots: list[Element]) -> None:
        self.random = random
        self.roots = roots

    def qualifier(self, root: Element) -> str:
        return f"{root.attrib['name']}." if len(self.roots) > 1 else ""

    def state_test(self) -> str:
        root = self.random.choice(self.roots)
        return f"In('{self.qualifier(root)}{self.random.choice(descendants(root)).attrib['id']}')"

    def data_test(self) -> str:
        return f"{self.qualifier(self.random.choice(self.roots))}sum == {self.random.randrange(3)}"

    def test(self) -> str:
        state, data = self.state_test(), self.data_test()
        return self.random.choice([state, state, f"!{state}", data, f"{state} || {data}"])

    def all_data(self) -> str:
        """Reading all data makes it part of a state's identity, so states can be counted."""
        names = []
        for root in self.roots:
            for data in root.findall("datamodel/data"):
                name = self.qualifier(root) + data.attrib["id"]
                names += [f"{name}[0]", f"{name}[1]"] if name.endswith("bits") else [name]
        return f"reachable ({' + '.join(names)}) % 2 == 0"

    def lines(self) -> list[str]:
        lines = [self.all_data()]
        lines += [f"reachable {self.state_test()} && {self.data_test()}" for _ in range(4)]
        optional = [
            (0.35, f"invariant !({self.state_test()} && {self.data_test()})"),
            (0.1, f"invariant !({self.state_test()} && {self.state_test()})"),
            (0.15, f"end {self.test()}"),
            (0.5, f"progress {self.test()}"),
            (0.5, f"leads-to {self.test()} ~> {self.test()}"),
            (0.3, f"leads-to {self.data_test()} ~> {self.test()} || {self.test()}"),
        ]
        return lines + [line for chance, line in optional if self.random.random() < chance]
