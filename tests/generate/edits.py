"""Random edits of a chart: some that may change what it does, and some that cannot."""

import re
from collections.abc import Callable
from random import Random
from xml.etree.ElementTree import Element, SubElement, tostring

from tests.generate.shape import STATE_TAGS, children, descendants, ids

QUERIES = ["ready", "armed"]
ACTIONS = ("assign", "send", "cancel", "raise", "script", "if")


def parts(root: Element, *tags: str) -> list[tuple[Element, Element]]:
    """Each such element, after its parent."""
    return [(parent, child) for parent in root.iter() for child in parent if child.tag in tags]


def transitions(root: Element) -> list[tuple[Element, Element]]:
    return [pair for pair in parts(root, "transition") if pair[0].tag in STATE_TAGS]


def host_add(random: Random, root: Element) -> None:
    """Makes a random chart tell its host things, and ask it some."""
    for _, block in parts(root, "onentry", "onexit") + transitions(root):
        luck = random.random()
        if luck < 0.15:
            SubElement(block, "script").text = f"note({random.choice(['sum', 'sum % 2', '1'])})"
        elif luck < 0.3:
            send = SubElement(block, "send", event=random.choice(["lamp", "bell"]), target="host")
            if random.random() < 0.5:
                SubElement(send, "param", name="v", expr="sum")
        if block.get("event") and random.random() < 0.2:
            query = f"{random.choice(['', '!'])}{random.choice(QUERIES)}()"
            block.set("cond", " && ".join(filter(None, [block.get("cond"), query])))


def guard_invert(random: Random, root: Element) -> None:
    guarded = random.choice([each for each in root.iter() if "cond" in each.attrib])
    guarded.set("cond", f"!({guarded.attrib['cond']})")


def number_change(random: Random, root: Element) -> None:
    places = [(each, key, found) for each in root.iter() for key in ("cond", "expr")
              for found in re.finditer(r"(?<![\w\[])\d+", each.get(key, ""))]
    element, key, found = random.choice(places)
    text = found.string
    element.set(key, f"{text[:found.start()]}{int(found[0]) + 1}{text[found.end():]}")


def delay_change(random: Random, root: Element) -> None:
    send = random.choice([each for each in root.iter("send") if "delay" in each.attrib])
    number, unit = re.findall(r"[\d.]+|[a-z]+", send.attrib["delay"])
    send.set("delay", f"{float(number) * random.choice([2, 3]):g}{unit}")


def target_change(random: Random, root: Element) -> None:
    source, transition = random.choice(transitions(root))
    parent = next(each for each in root.iter() if source in list(each))
    transition.set("target", ids([random.choice(descendants(parent))]))


def event_change(random: Random, root: Element) -> None:
    awaiting = [each for _, each in transitions(root) if "event" in each.attrib]
    plain = [each for each in awaiting if b"_event" not in tostring(each)]
    names = [each.attrib["event"] for each in plain]
    random.choice(plain).set("event", random.choice([*names, "novel"]))


def part_remove(random: Random, root: Element) -> None:
    parent, part = random.choice(transitions(root) + parts(root, *ACTIONS))
    parent.remove(part)


def parts_swap(random: Random, root: Element) -> None:
    movable = (*ACTIONS, "transition")
    parent, at = random.choice([(each, at) for each in root.iter() for at in range(1, len(each))
                                if each[at].tag in movable and each[at - 1].tag in movable])
    parent[at - 1], parent[at] = parent[at], parent[at - 1]


MUTATIONS: list[Callable[[Random, Element], None]] = [
    guard_invert, number_change, delay_change, target_change, event_change, part_remove, parts_swap]


def mutate(random: Random, root: Element) -> str:
    """Makes one small change, and names its kind."""
    for mutation in random.sample(MUTATIONS, len(MUTATIONS)):
        try:
            mutation(random, root)
        except IndexError:  # the chart has no place for it
            continue
        return mutation.__name__
    return "nothing"


def names_change(root: Element, renamed: dict[str, str]) -> None:
    def change(text: str) -> str:
        return re.sub(r"\w+", lambda word: renamed.get(word[0], word[0]), text)

    for element in root.iter():
        for key in set(element.attrib) - {"name", "xmlns", "event"}:
            element.set(key, change(element.attrib[key]))
        if "event" in element.attrib:
            element.set("event", re.sub(r"(?<=done\.state\.)\w+", lambda word: change(word[0]),
                                        element.attrib["event"]))
        element.text = element.text and change(element.text)


def disguise(random: Random, root: Element, kept: str) -> None:
    """Moves and renames what does not matter. A name that `kept` mentions stays."""
    for state in root.iter():
        if state.tag in ("scxml", "state") and children(state):
            if "initial" not in state.attrib and state.find("initial") is None:
                state.set("initial", ids(children(state)[:1]))
            others = [each for each in state if each.tag not in STATE_TAGS]
            state[:] = others + random.sample(children(state), len(children(state)))
    named = [each for each in root.iter() if each.tag in (*STATE_TAGS, "history", "send", "data")]
    passed = kept + " ".join(each.attrib["name"] for each in root.iterfind(".//invoke/param"))
    names = sorted({each.attrib["id"] for each in named if "id" in each.attrib})
    names_change(root, {name: f"{name}_too" for name in names
                        if name not in passed and random.random() < 0.4})
    for element in root.iter():
        if re.fullmatch(r"[\d.]+s", element.get("delay", "")):
            element.set("delay", f"{float(element.attrib['delay'][:-1]) * 1000:g}ms")
        element.attrib = dict(random.sample(sorted(element.attrib.items()), len(element.attrib)))
