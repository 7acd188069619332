"""One tool's attempt to find a fault in one model, or to visit all of its states."""

from dataclasses import dataclass
from enum import Enum


class Outcome(Enum):
    FOUND = "found"
    PROVED = "proved safe"
    NOT_FOUND = "not found"
    TIME_OUT = "time-out"
    BUILD_TIME_OUT = "time-out compiling"
    MEMORY = "out of memory"


@dataclass
class Attempt:
    outcome: Outcome
    build: float
    search: float
    megabytes: float
    length: int | None = None

    @property
    def total(self) -> float:
        return self.build + self.search

    @property
    def decided(self) -> bool:
        return self.outcome in (Outcome.FOUND, Outcome.PROVED)


@dataclass
class Census:
    states: int
    seconds: float  # of the search alone
    megabytes: float
    complete: bool

    @property
    def rate(self) -> float:
        return self.states / self.seconds

    @property
    def bytes_a_state(self) -> float:
        return self.megabytes * 2**20 / self.states
