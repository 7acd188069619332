"""Random trees of states, and legal sets of targets in them."""

from random import Random
from xml.etree.ElementTree import Element, SubElement, indent, tostring

NAMESPACE = "http://www.w3.org/2005/07/scxml"
STATE_TAGS = ("state", "parallel", "final")


def root_element(name: str) -> Element:
    return Element("scxml", xmlns=NAMESPACE, version="1.0", datamodel="ecmascript", name=name)


def chart_text(root: Element) -> str:
    """One element a line, so that a line names a transition."""
    indent(root)
    return tostring(root, encoding="unicode").replace("&gt;", ">") + "\n"


def declare(parent: Element, data: dict[str, str]) -> None:
    model = SubElement(parent, "datamodel")
    for name, value in data.items():
        SubElement(model, "data", id=name, expr=value)


def children(state: Element) -> list[Element]:
    return [child for child in state if child.tag in STATE_TAGS]


def descendants(state: Element) -> list[Element]:
    return [each for child in children(state) for each in [child, *descendants(child)]]


def ids(states: list[Element]) -> str:
    return " ".join(state.attrib["id"] for state in states)


class Shape:
    def __init__(self, random: Random, name: str, parallels: float, finals: float) -> None:
        self.random = random
        self.root = root_element(name)
        self.parallels, self.finals = parallels, finals
        self.parents: dict[Element, Element] = {}

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def add(self, parent: Element, tag: str) -> Element:
        state = SubElement(parent, tag, id=f"{self.root.attrib['name']}_{len(self.parents)}")
        self.parents[state] = parent
        return state

    def grow(self, parent: Element, size: int) -> None:
        """Adds about `size` states under `parent`."""
        if size == 0:
            return
        count = min(size, self.random.choice([1, 2, 2, 2, 3, 3]))
        shares = [0] * count
        heirs = self.random.choices(range(count), k=2)
        for _ in range(size - count):
            shares[self.random.choice(range(count) if parent.tag == "parallel" else heirs)] += 1
        for share in shares:
            parallel = share >= 2 and self.chance(self.parallels)
            self.grow(self.add(parent, "parallel" if parallel else "state"), share)
        if parent.tag == "state" and self.chance(self.finals):
            self.add(parent, "final")

    def ancestors(self, state: Element) -> list[Element]:
        parent = self.parents.get(state)
        return [] if parent is None else [parent, *self.ancestors(parent)]

    def orthogonal(self, first: Element, second: Element) -> bool:
        """Whether both may be targets of one transition. A history stands for its parent."""
        first, second = (self.parents[s] if s.tag == "history" else s for s in (first, second))
        line = [second, *self.ancestors(second)]
        common = next(state for state in [first, *self.ancestors(first)] if state in line)
        return common.tag == "parallel" and common not in (first, second)

    def targets(self, pool: list[Element]) -> list[Element]:
        chosen = [self.random.choice(pool)]
        while self.chance(0.3):
            beside = [s for s in pool if all(self.orthogonal(s, other) for other in chosen)]
            chosen += self.random.sample(beside, min(1, len(beside)))
        return chosen

    def under(self, state: Element) -> list[Element]:
        """The states and histories that are strictly inside `state`."""
        return [each for each in self.parents if state in self.ancestors(each)]

    def add_history(self, state: Element) -> Element:
        """Gives the default transition."""
        deep = self.chance(0.5)
        default = self.targets(descendants(state) if deep else children(state))
        history = self.add(state, "history")
        history.set("type", "deep" if deep else "shallow")
        return SubElement(history, "transition", target=ids(default))
