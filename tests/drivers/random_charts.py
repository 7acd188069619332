"""Compares lurch with the oracles on seeded random charts."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from tests.drivers import compare_engines, compare_exact, compare_replay, compare_requirements
from tests.drivers import compare_search, compare_slices
from tests.drivers.harness import Case, chosen, run_and_finish
from tests.generate import exactness, neighbours, regions, requirement_samples, samples
from tests.oracle.appendix_d import Undefined
from tests.oracle.session import Livelock

Prepare = Callable[[Random, Path], None]

SEARCHES = {
    "structure": samples.search_structure,
    "closed": samples.search_closed,
    "open": samples.search_open,
    "crowded": samples.search_crowded,
    "invokes": samples.search_invokes,
    "system": samples.search_system,
    "races": samples.search_races,
    "sync": samples.machines("sync"),
    "interleave": samples.machines("interleave"),
}
REQUIREMENTS: dict[str, Callable[[Random], samples.Sample]] = {
    "closed": requirement_samples.closed,
    "timers": requirement_samples.timers,
    "coarse": requirement_samples.coarse,
    "replies": requirement_samples.replies,
    "system": requirement_samples.system,
    "sync": requirement_samples.machines("sync"),
    "interleave": requirement_samples.machines("interleave"),
}
SLICES = {
    "closed": regions.sample_with(),
    "timers": regions.sample_with("timers", "sends"),
    "guesses": regions.sample_with("guesses", "eventless"),
    "replies": regions.sample_with("replies"),
    "system": regions.sample_with("timers", is_system=True),
}
FAMILIES: dict[str, Prepare] = {
    "replay-structure": partial(compare_replay.prepare, samples.replay_structure),
    "replay-history": partial(compare_replay.prepare, samples.replay_history),
    "replay-mixed": partial(compare_replay.prepare, samples.replay_mixed),
    "replay-invokes": partial(compare_replay.prepare, samples.replay_invokes),
    "replay-system": partial(compare_replay.prepare, samples.replay_system),
    "replay-crowded": partial(compare_replay.prepare, samples.replay_forked, crowded=True),
    "replay-expressions": compare_replay.prepare_expressions,
}
FAMILIES["search-ring"] = partial(compare_search.prepare, neighbours.ring)
for name, generate in SEARCHES.items():
    FAMILIES[f"search-{name}"] = partial(compare_search.prepare, generate)
    FAMILIES[f"engines-{name}"] = partial(compare_engines.prepare, samples.bounded(generate))
for generate in (exactness.timers, exactness.payloads, exactness.names, exactness.system,
                 exactness.invokes, exactness.orders, exactness.branches):
    FAMILIES[f"exact-{generate.__name__}"] = partial(compare_exact.prepare, generate)
for name, generate in REQUIREMENTS.items():
    FAMILIES[f"requirements-{name}"] = partial(compare_requirements.prepare, generate)
for name, generate in SLICES.items():
    FAMILIES[f"slices-{name}"] = partial(compare_slices.prepare, generate)
COMPARISONS: dict[str, Callable[[Path], str | None]] = {
    "exact": compare_exact.compare,
    "replay": compare_replay.compare,
    "search": compare_search.compare,
    "engines": compare_engines.compare,
    "requirements": compare_requirements.compare,
    "slices": compare_slices.compare,
}
SEEDS = 4


def prepare_defined(prepare: Prepare, random: Random, directory: Path) -> None:
    """Draws samples until the oracle has a definite answer for one."""
    while True:
        try:
            return prepare(random, directory)
        except (Undefined, Livelock):
            continue


def seed_run(family: str, seed: int, directory: Path) -> str | None:
    prepare_defined(FAMILIES[family], Random(f"{family} {seed}"), directory)
    return COMPARISONS[family.partition("-")[0]](directory)


def usual_seeds(family: str) -> range:
    """Lanes are slow to compile, and `make test-exact` has more seeds for its families."""
    counts = {"engines": 1, "exact": 2, "slices": 3}
    return range(1, 1 + counts.get(family.partition("-")[0], SEEDS))


def cases(seeds: range | None = None) -> list[Case]:
    return [
        Case(f"{family}-seed-{seed}", partial(seed_run, family, seed))
        for family in FAMILIES
        for seed in seeds or usual_seeds(family)
    ]


if __name__ == "__main__":
    run_and_finish(chosen(cases, count=SEEDS))
