"""Compares lurch with the oracles on seeded random charts."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from tests.drivers import compare_replay, compare_search
from tests.drivers.harness import Case, chosen, run_and_finish
from tests.generate import samples
from tests.oracle.appendix_d import Undefined
from tests.oracle.session import Livelock

Prepare = Callable[[Random, Path], None]

FAMILIES: dict[str, Prepare] = {
    "replay-structure": partial(compare_replay.prepare, samples.replay_structure),
    "replay-history": partial(compare_replay.prepare, samples.replay_history),
    "replay-mixed": partial(compare_replay.prepare, samples.replay_mixed),
    "replay-invokes": partial(compare_replay.prepare, samples.replay_invokes),
    "replay-expressions": compare_replay.prepare_expressions,
    "search-closed": partial(compare_search.prepare, samples.search_closed),
    "search-open": partial(compare_search.prepare, samples.search_open),
    "search-crowded": partial(compare_search.prepare, samples.search_crowded),
    "search-invokes": partial(compare_search.prepare, samples.search_invokes),
    "search-system": partial(compare_search.prepare, samples.search_system),
    "search-sync": partial(compare_search.prepare, samples.machines("sync")),
    "search-interleave": partial(compare_search.prepare, samples.machines("interleave")),
}
SEEDS = 4


def prepare_defined(prepare: Prepare, random: Random, directory: Path) -> None:
    """Draws samples until the oracle has a definite answer for one."""
    while True:
        try:
            return prepare(random, directory)
        except (Undefined, Livelock):
            continue


def seed_run(family: str, seed: int, directory: Path) -> None:
    prepare_defined(FAMILIES[family], Random(f"{family} {seed}"), directory)
    (compare_replay if family.startswith("replay") else compare_search).compare(directory)


def cases(seeds: range = range(1, 1 + SEEDS)) -> list[Case]:
    return [
        Case(f"{family}-seed-{seed}", partial(seed_run, family, seed))
        for seed in seeds
        for family in FAMILIES
    ]


if __name__ == "__main__":
    run_and_finish(chosen(cases, count=SEEDS))
