"""What one run of the benchmarks was asked for."""

import os
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Options:
    lurch: Path
    output: Path
    suites: Path
    command: str
    seeds: int
    cap: float  # seconds for one search
    build_cap: float  # seconds to generate and compile
    memory: int  # megabytes
    seconds: float  # of one measurement of a rate
    repeats: int
    mutants: int
    only: list[str]  # if any, the models whose names hold one of these words
    chart: list[Path]
    beem: Path | None  # the folder that holds BEEM's models
    earlier: list[Path]  # the executable of an earlier release, if one was named
    cpu_clock: bool

    def wants(self, model: str) -> bool:
        return not self.only or any(word in model for word in self.only)


def cores(count: int) -> set[int]:
    """The last cores that we may use, since the first serves most interrupts."""
    return set(sorted(os.sched_getaffinity(0))[-count:])
