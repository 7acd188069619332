"""Small random changes to one transition of a chart."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

NAMESPACE = "http://www.w3.org/2005/07/scxml"
NAME = re.compile(r"(?<=In\(')\w+|\b[a-z]\w*")


@dataclass
class Site:
    """A transition, with what a change to it may draw on."""

    root: Element
    machine: Element
    source: Element
    transition: Element

    @property
    def terms(self) -> list[str]:
        return conjuncts(self.transition.get("cond", ""))

    def guard(self, terms: list[str]) -> None:
        self.transition.set("cond", " && ".join(terms) or "true")


def tagged(name: str) -> str:
    return f"{{{NAMESPACE}}}{name}"


def conjuncts(condition: str) -> list[str]:
    terms: list[str] = []
    for piece in condition.split(" && ") if condition else []:
        if terms and terms[-1].count("(") > terms[-1].count(")"):
            terms[-1] += f" && {piece}"
        else:
            terms.append(piece)
    return terms


def negate_condition(site: Site, random: Random) -> str | None:
    terms = site.terms
    if not terms:
        return None
    place = random.randrange(len(terms))
    site.guard([*terms[:place], f"!({terms[place]})", *terms[place + 1:]])
    return f"`{terms[place]}` negated"


def drop_condition(site: Site, random: Random) -> str | None:
    terms = site.terms
    if not terms:
        return None
    dropped = terms.pop(random.randrange(len(terms)))
    site.guard(terms)
    return f"`{dropped}` dropped"


def add_condition(site: Site, random: Random) -> str | None:
    others = {term for other in site.root.iter(tagged("transition"))
              for term in conjuncts(other.get("cond", ""))} - set(site.terms)
    if not others:
        return None
    added = random.choice(sorted(others))
    site.guard([*site.terms, added])
    return f"`{added}` added"


def kinds(root: Element) -> dict[str, str]:
    """Each name's kind, so that a swap keeps the chart well typed."""
    found = {state.attrib["id"]: "state" for state in root.iter(tagged("state")) if
             state.find(tagged("state")) is None}
    for data in root.iter(tagged("data")):
        value = data.attrib["expr"]
        found[data.attrib["id"]] = f"{value.startswith('[')} {'false' in value}"
    return found


def swap_variable(site: Site, random: Random) -> str | None:
    kind = kinds(site.root)
    uses = [(element, key, use) for element in site.transition.iter()
            for key in ("cond", "location", "expr")
            for use in NAME.finditer(element.get(key, "")) if use[0] in kind]
    if not uses:
        return None
    element, key, use = random.choice(uses)
    others = [name for name in kind if kind[name] == kind[use[0]] and name != use[0]]
    if not others:
        return None
    other = random.choice(others)
    element.set(key, use.string[:use.start()] + other + use.string[use.end():])
    return f"`{other}` for `{use[0]}` in {key} `{use.string}`"


def swap_target(site: Site, random: Random) -> str | None:
    old = site.transition.attrib["target"]
    others = [state.attrib["id"] for state in site.machine if state.attrib["id"] != old]
    if not others:
        return None
    site.transition.set("target", random.choice(others))
    return f"target `{site.transition.get('target')}` for `{old}`"


OPERATORS: list[Callable[[Site, Random], str | None]] = [
    negate_condition, drop_condition, add_condition, swap_variable, swap_target]


@dataclass(frozen=True)
class Mutant:
    operator: str
    change: str
    text: str


def mutate(chart: Path, random: Random) -> Mutant:
    """The chart is a `<parallel>` of flat machines, as those of the families are."""
    ElementTree.register_namespace("", NAMESPACE)
    root = ElementTree.parse(chart).getroot()
    sites = [Site(root, machine, source, transition)
             for machine in root.iterfind(f"{tagged('parallel')}/*")
             for source in machine for transition in source]
    while True:
        site, operator = random.choice(sites), random.choice(OPERATORS)
        if change := operator(site, random):
            number = list(site.source).index(site.transition) + 1
            return Mutant(operator.__name__.replace("_", " "),
                          f"transition {number} of `{site.source.get('id')}`: {change}",
                          ElementTree.tostring(root, encoding="unicode"))
