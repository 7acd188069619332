"""Random models that only go forward, by stages. In each stage a token can go round for ever, and
only its last and least likely place leads on. Some have a pit, in which a region is trapped."""

from random import Random
from xml.etree.ElementTree import Element, SubElement

from tests.generate.samples import Sample
from tests.generate.shape import Shape, declare, ids


def move(state: Element, cond: str, target: str = "", **stores: str) -> None:
    transition = SubElement(state, "transition", cond=cond, target=target or ids([state]))
    for location, expr in stores.items():
        SubElement(transition, "assign", location=location, expr=expr)


def staged(random: Random, side: int, pits: int) -> Sample:
    """The stages form a square with so many to a side."""
    shape = Shape(random, "main", parallels=0, finals=0)
    declare(shape.root, dict.fromkeys(("token", "east", "north", "pit"), "0"))
    top = shape.add(shape.root, "parallel")
    passing, watching = shape.add(top, "state"), shape.add(top, "state")
    passer, watcher, relief = (shape.add(each, "state") for each in (passing, watching, watching))
    last = random.randint(6, 9)
    move(passer, "token > 0", token="0")
    move(passer, f"token < {last}", token="token + 1")
    for way in ("east", "north"):
        move(passer, f"token == {last} && {way} < {side - 1}", **{way: f"{way} + 1"}, token="0")
    for _ in range(pits):
        place = " && ".join(f"{name} == {random.randrange(count)}" for name, count in
                            (("token", last), ("east", side), ("north", side)))
        move(passer, place, pit=random.choice(["1", "1", "0"]))
    move(watcher, f"token == {last} && pit == 0")
    move(watcher, "token < 0", ids([relief]))
    claims = [f"recoverable token == {last} && {random.choice(['pit == 0', 'east < 3', 'true'])}"]
    return Sample([shape.root], ["semantics interleave", "closed", *claims * bool(pits)])
