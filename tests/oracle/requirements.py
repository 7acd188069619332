"""Reading the lines of docs/requirements.md. A time that a line leaves out is infinite."""

import math
import re
from dataclasses import dataclass

from tests.oracle import ltl
from tests.oracle.content import milliseconds
from tests.oracle.moments import HAPPENINGS

HAPPENING = re.compile(rf"\b(?:{'|'.join(HAPPENINGS)})\([^)]*\)")
NEVER = re.compile(r"(.*?)(?: after (.*?))?(?: until (.*))?")
TIMED = re.compile(r"(.*?)(?: (?:within|for) (\S+))?")


@dataclass(frozen=True)
class Requirement:
    """The conditions of `never` are B, A and C, and those of a formula are its atoms."""

    label: str
    kind: str
    text: str
    conditions: tuple[str, ...]
    time: float = math.inf
    has_after: bool = False

    @property
    def happenings(self) -> list[str]:
        return HAPPENING.findall(self.text)


@dataclass(frozen=True)
class Reply:
    request: str  # as a happening
    answers: tuple[str, ...]
    time: float


def parts(pattern: re.Pattern[str], text: str) -> tuple[str, ...]:
    match = pattern.fullmatch(text)
    assert match, text
    return match.groups("")


def time_split(text: str) -> tuple[str, float]:
    rest, time = parts(TIMED, text)
    return rest, milliseconds(time) if time else math.inf


def requirement_parse(line: str, label: str = "") -> Requirement:
    kind, _, text = line.partition(" ")
    if kind in ("ltl", "assume"):
        return Requirement(label, kind, text, ltl.atoms(text))
    rest, time = time_split(text)
    if kind == "never":
        banned, after, until = parts(NEVER, rest)
        conditions = (banned, after or "false", until or "false")
        return Requirement(label, kind, text, conditions, time, has_after=bool(after))
    return Requirement(label, kind, text, tuple(rest.split(" ~> ")), time)


def reply_parse(text: str) -> Reply:
    rest, time = time_split(text)
    request, answers = rest.split(" -> ")
    happening = "Called" if request.endswith("()") else "Sent"
    return Reply(f"{happening}('{request.removesuffix('()')}')", tuple(answers.split(" | ")), time)
