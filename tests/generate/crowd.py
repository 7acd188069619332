"""Padding that takes a small chart past the sizes at which lurch lowers it in another way.

In a large chart, compound states share variables, the events that a wide descriptor matches share
its code, guards are looked up by state, and the ways into a wide <parallel> share its entry.
"""

from random import Random
from xml.etree.ElementTree import Element

from tests.generate.shape import children, ids

BYSTANDERS, REGIONS = 66, 18


def bystander(random: Random, name: str, events: str) -> Element:
    outer, inner = Element("state", id=name), Element("state", id=f"{name}_inner")
    outer.append(inner)
    for state in (outer, inner):
        guard = {"cond": "sum == 1"} if random.random() < 0.1 else {}
        state.append(Element("transition", guard, event=events))
    return outer


def crowd(random: Random, root: Element) -> None:
    """Adds states that await events but are never entered, which changes no run."""
    events = random.choice(["*", "*", "go up done.state", "* go stop"])
    root.set("initial", root.get("initial", ids(children(root)[:1])))
    for number in range(BYSTANDERS):
        root.insert(random.randint(1, len(root)), bystander(random, f"idle{number}", events))


def widen(random: Random, parallel: Element) -> None:
    """Adds regions that do nothing."""
    for number in range(REGIONS):
        parallel.insert(random.randint(0, len(parallel)), Element("state", id=f"bare{number}"))
