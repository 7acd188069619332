"""Padding that takes a small chart past the sizes at which lurch lowers it in another way.

In a large chart, compound states share variables, the events that a wide descriptor matches share
its code, guards are looked up by state, and the ways into a wide <parallel> share its entry.
"""

from random import Random
from xml.etree.ElementTree import Element

from tests.generate.shape import children, descendants, ids

BYSTANDERS, REGIONS = 66, 18


def bystander(random: Random, name: str, events: str) -> Element:
    outer, inner = Element("state", id=name), Element("state", id=f"{name}_inner")
    outer.append(inner)
    for state in (outer, inner):
        guard = {"cond": "sum == 1"} if random.random() < 0.1 else {}
        state.append(Element("transition", guard, event=events))
    return outer


def crowd(random: Random, root: Element, events: str) -> None:
    """Adds states that await the events but are never entered, and regions that do nothing."""
    parallels = [state for state in descendants(root) if state.tag == "parallel"]
    root.set("initial", root.get("initial", ids(children(root)[:1])))
    for number in range(BYSTANDERS):
        root.insert(random.randint(1, len(root)), bystander(random, f"idle{number}", events))
    for parallel in random.sample(parallels, min(1, len(parallels))):
        for number in range(REGIONS):
            parallel.insert(random.randint(0, len(parallel)), Element("state", id=f"bare{number}"))
