"""Checkers on two threads, under ThreadSanitizer.

usage: python3 -m tests.drivers.races SANITIZED_LIBRARY
"""

import sys
from functools import partial
from pathlib import Path

from tests.drivers.charts import CHARTS
from tests.drivers.families import family_write
from tests.drivers.harness import Case, run_and_finish
from tests.drivers.product import PROJECT, expect, lurch, run

# Between them they have deadlocks, a failed invariant, a cycle, queues, guesses and probes.
WALKS = [
    ("philosophers 6", "lanes", "--paths 9000 --depth 30"),
    ("peterson 3", "lanes", "--paths 9000 --depth 30"),
    ("findings/no_progress", "scalar", "--paths 600 --depth 50"),
    ("findings/livelock_self_send", "scalar", "--paths 600 --depth 50"),
    ("guesses/host_call", "scalar", "--paths 6000 --depth 20"),
]
# Short keys with moves that sleep, long keys, and obligations that are judged side by side.
PROOFS = [
    ("philosophers 12", ()),
    ("philosophers-safe 150", ()),
    ("philosophers-safe 10", ("--progress", "In('eating0')", "--ltl", "G F {In('eating1')}")),
]
FLAGS = "-std=c11 -O1 -g -w -fsanitize=thread -pthread".split()


def race(library: Path, model: str, flags: tuple[str, ...], search: str, directory: Path) -> None:
    chart = f"{CHARTS}/{model}.scxml" if "/" in model else family_write(model, directory)
    lurch("gen", chart, *flags, "-o", "model.c", directory=directory).expect_status(0)
    command = ("cc", *FLAGS, f"-I{PROJECT}/runtime", "model.c", str(library), "-lm")
    run(*command, directory=directory).expect_status(0)
    result = run("./a.out", "--jobs", "2", *search.split(), directory=directory).expect_status(0, 1)
    expect("ThreadSanitizer" not in result.errors, str(result))


if __name__ == "__main__":
    sanitized = Path(sys.argv[1]).resolve()
    searches: list[tuple[str, tuple[str, ...], str]] = [
        (model, ("--engine", engine), f"--mode walk --engine {engine} {options}")
        for model, engine, options in WALKS]
    searches += [(model, ("--engine", "scalar", *flags), "--mode exhaust --memory 4")
                 for model, flags in PROOFS]
    run_and_finish([Case(f"races-{at}", partial(race, sanitized, *search))
                    for at, search in enumerate(searches)])
