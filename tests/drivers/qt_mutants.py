"""Small random changes to any chart: to a transition, an action, a delay or a number."""

import re
from collections.abc import Callable
from pathlib import Path
from random import Random
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tests.bench import mutation
from tests.bench.mutation import Mutant, Site

Operator = Callable[[Element, Random], str | None]
NUMBER = re.compile(r"(?<![\w.'\"])\d+(?![\w.'\"])")


def named(root: Element, *names: str) -> list[Element]:
    return [each for each in root.iter() if each.tag.rpartition("}")[2] in names]


def values(elements: list[Element], key: str) -> list[str]:
    return sorted({word for each in elements for word in each.get(key, "").split()})


def replace(root: Element, random: Random, key: str, others: list[str]) -> str | None:
    holders = [each for each in named(root, "transition") if each.get(key)]
    if not holders or not others:
        return None
    transition, new = random.choice(holders), random.choice(others)
    old = transition.attrib[key]
    transition.set(key, new)
    return f"{key} `{new}` for `{old}`" if new != old else None


def swap_target(root: Element, random: Random) -> str | None:
    return replace(root, random, "target", values(named(root, "state", "parallel", "final"), "id"))


def swap_event(root: Element, random: Random) -> str | None:
    return replace(root, random, "event", values(named(root, "transition"), "event"))


def remove(root: Element, random: Random, *names: str) -> str | None:
    found = named(root, *names)
    if not found:
        return None
    removed = random.choice(found)
    next(each for each in root.iter() if removed in list(each)).remove(removed)
    return f"{removed.tag.rpartition('}')[2]} {removed.attrib} removed"


def remove_transition(root: Element, random: Random) -> str | None:
    return remove(root, random, "transition")


def remove_action(root: Element, random: Random) -> str | None:
    return remove(root, random, "send", "raise", "assign", "cancel")


def guard_site(root: Element, random: Random) -> Site:
    guarded = [each for each in named(root, "transition") if each.get("cond")]
    return Site(root, root, root, random.choice(guarded or [Element("transition")]))


def negate_condition(root: Element, random: Random) -> str | None:
    return mutation.negate_condition(guard_site(root, random), random)


def drop_condition(root: Element, random: Random) -> str | None:
    return mutation.drop_condition(guard_site(root, random), random)


def change_number(root: Element, random: Random) -> str | None:
    uses = [(each, key, use) for each in named(root, "transition", "if", "elseif", "assign", "data")
            for key in ("cond", "expr") for use in NUMBER.finditer(each.get(key, ""))]
    if not uses:
        return None
    element, key, use = random.choice(uses)
    number = int(use[0]) + random.choice([-1, 1])
    element.set(key, f"{use.string[:use.start()]}({number}){use.string[use.end():]}")
    return f"{number} for {use[0]} in `{use.string}`"


def change_delay(root: Element, random: Random) -> str | None:
    sends = [each for each in named(root, "send") if re.fullmatch(r"\d+m?s", each.get("delay", ""))]
    if not sends:
        return None
    send = random.choice(sends)
    old = send.attrib["delay"]
    milliseconds = int(old.rstrip("ms")) * (1 if old.endswith("ms") else 1000)
    send.set("delay", f"{int(milliseconds * random.choice([0.5, 2]))}ms")
    return f"delay {send.get('delay')} for {old} of {send.get('event')}"


OPERATORS: list[Operator] = [swap_target, swap_event, remove_transition, remove_action,
                             negate_condition, drop_condition, change_number, change_delay]


def mutate(chart: Path, random: Random) -> Mutant | None:
    """None if the operator that was drawn has nothing to change."""
    ElementTree.register_namespace("", mutation.NAMESPACE)
    root, operator = ElementTree.parse(chart).getroot(), random.choice(OPERATORS)
    change = operator(root, random)
    return Mutant(operator.__name__.replace("_", " "), change,
                  ElementTree.tostring(root, encoding="unicode")) if change else None
