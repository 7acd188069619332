"""The moves of `semantics scxml`, each written as a trace writes it."""

import json
from dataclasses import dataclass, replace

from tests.oracle.appendix_d import name_match
from tests.oracle.content import Event
from tests.oracle.values import UNDEFINED
from tests.oracle.world import World

TIMER_CHOICE = "@choose timer = "


@dataclass(frozen=True)
class Move:
    line: str
    overtakes: bool = False  # it goes ahead of what is queued or due, which counts towards `races`
    timer_of: str = ""  # the chart whose timer fires ahead of others with the same deadline

    @property
    def is_wait(self) -> bool:
        return self.line.startswith("+")

    @property
    def is_input(self) -> bool:
        return not self.line.startswith(("+", "@take ", "@timer"))

    @property
    def awaits_drain(self) -> bool:
        return not self.overtakes and (self.is_wait or self.is_input)

    def lines(self) -> list[str]:
        choice = [TIMER_CHOICE + self.timer_of] if self.timer_of else []
        return ["@race"] * self.overtakes + [self.line] + choice


def moves_read(lines: list[str]) -> list[Move]:
    moves: list[Move] = []
    for before, line in zip(["", *lines], lines):
        if line.startswith(TIMER_CHOICE):
            chart = line.removeprefix(TIMER_CHOICE)
            moves[-1] = moves[-1] if chart == "(first)" else replace(moves[-1], timer_of=chart)
        elif line != "@race":
            moves.append(Move(line, overtakes=before == "@race"))
    return moves


def event_line(event: Event) -> str:
    return event.name if event.data is UNDEFINED else f"{event.name} {json.dumps(event.data)}"


def event_read(line: str) -> Event:
    name, _, payload = line.partition(" ")
    return Event(name, json.loads(payload, parse_int=float)) if payload else Event(name)


def first_awaiting(world: World, event: Event) -> str:
    charts = [session.document for session in world.sessions.values() if not session.parent]
    return next((each for each in charts if name_match(each.awaited, event.name)), charts[0]).name


def perform(world: World, move: Move) -> None:
    """A wait must not run past the next deadline."""
    world.races += move.overtakes
    match move.line.split(" ", 2):
        case ["@take", chart]:
            world.run(chart)
        case ["@timer"]:
            world.fire_timer(move.timer_of)
        case ["@to", chart, line]:
            world.hand(chart, event_read(line))
        case _ if move.is_wait:
            world.wait(int(move.line))
            if world.is_due:
                world.fire_timer(move.timer_of)
        case _:
            event = event_read(move.line)
            world.hand(first_awaiting(world, event), event)
    if not world.is_busy:
        world.races = 0
