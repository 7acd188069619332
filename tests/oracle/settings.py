"""The settings file, as far as the random comparisons use it."""

from dataclasses import dataclass, field
from pathlib import Path

from tests.oracle import script
from tests.oracle.content import Event
from tests.oracle.requirements import Reply, Requirement, reply_parse, requirement_parse
from tests.oracle.values import to_boolean


@dataclass(frozen=True)
class Claim:
    kind: str
    line: int
    condition: str
    response: str


@dataclass(frozen=True)
class Input:
    event: Event
    when: str = "true"


@dataclass
class Settings:
    semantics: str = "scxml"
    closed: bool = False
    tick: int = 0
    races: int = 1
    claims: list[Claim] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    internal: list[str] = field(default_factory=list)
    requirements: list[Requirement] = field(default_factory=list)  # those that have a label
    assumptions: list[Requirement] = field(default_factory=list)
    fairness: str = "weak"
    fair: list[str] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)


def holds(condition: str, scope: script.Scope) -> bool:
    return to_boolean(script.evaluate(condition, scope))


def inputs_parse(text: str) -> list[Input]:
    """EVENT [FIELD=LO..HI] [when EXPR]"""
    head, _, when = text.partition(" when ")
    name, _, payload = head.partition(" ")
    if not payload:
        return [Input(Event(name), when or "true")]
    key, _, bounds = payload.partition("=")
    low, high = map(int, bounds.split(".."))
    return [Input(Event(name, {key: float(v)}), when or "true") for v in range(low, high + 1)]


def settings_read(path: Path) -> Settings:
    settings = Settings()
    for number, line in enumerate(path.read_text().splitlines(), 1):
        keyword, _, rest = line.partition(" ")
        match keyword:
            case "semantics":
                settings.semantics = rest
            case "closed":
                settings.closed = True
            case "tick":
                settings.tick = int(rest)
            case "races":
                settings.races = int(rest)
            case "input":
                settings.inputs += inputs_parse(rest)
            case "internal":
                settings.internal.append(rest)
            case "invariant" | "reachable" | "progress" | "leads-to" | "end":
                condition, _, response = rest.partition(" ~> ")
                settings.claims.append(Claim(keyword, number, condition, response))
            case "assume":
                settings.assumptions.append(requirement_parse(line))
            case "fairness":
                settings.fairness = rest
            case "fair":
                settings.fair += rest.split()
            case "reply":
                settings.replies.append(reply_parse(rest))
            case _ if keyword.startswith("["):
                settings.requirements.append(requirement_parse(rest, label=keyword[1:-1]))
            case _:
                raise NotImplementedError(line)
    return settings
