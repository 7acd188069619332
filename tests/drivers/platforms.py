"""Checkers built for aarch64 and on musl must write the report that the native one does.

`make test-platforms` builds the libraries, in the folders of these names beside `lurch`.
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from tests.drivers.families import family_write
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import LURCH, PROJECT, Json, expect, expect_equal, lurch, run
from tests.drivers.random_charts import FAMILIES, prepare_defined
from tests.drivers.sample_files import chart_names
from tests.drivers.tiers import timeless

BUILD = Path(LURCH).parent
# For each: its compiler, its library's folder, and what runs its programs.
PLATFORMS = {
    "native": ("cc", BUILD, ()),
    "aarch64": ("aarch64-linux-gnu-gcc", BUILD / "aarch64", ("qemu-aarch64",)),
    "musl": ("musl-gcc", BUILD / "musl", ()),
}
SEARCHES = ("--mode walk --engine scalar --paths 600 --depth 60 --seed 7",
            "--mode walk --engine lanes --paths 3000 --depth 60 --seed 7",
            "--mode exhaust", "--paths 600")
EXAMPLES = ("drawbridge", "clock", "make/turnstile", "cmake/spooler cmake/printer",
            "requirements/kiln", "requirements/sender requirements/receiver")
# The second has enough states for a proof to use its threads.
MODELS = ("peterson 3", "philosophers 12", "queens 6", "leader 5")
RANDOM = ("engines-closed", "engines-system", "engines-sync", "engines-interleave",
          "requirements-timers", "slices-guesses")


def checker_build(platform: str, level: str, directory: Path) -> None:
    compiler, folder, emulator = PLATFORMS[platform]
    flags = (level, "-ffp-contract=off", f"-I{BUILD}/include", *["-static"] * len(emulator))
    run(compiler, *flags, "checker.c", folder / "liblurch.a", "-pthread", "-lm", "-o", platform,
        directory=directory).expect_status(0)


def report_of(platform: str, search: str, directory: Path) -> Json:
    command = (*PLATFORMS[platform][2], f"./{platform}", *search.split(), "--jobs=3")
    result = run(*command, "--json", "-", directory=directory).expect_status(0, 1)
    return timeless(json.loads(result.output)) | {"status": result.status}


def compare(charts: Callable[[Path], list[str]], directory: Path) -> str:
    source = partial(lurch, "gen", *charts(directory), "-o", "checker.c", directory=directory)
    has_lanes = source("--engine", "lanes").status == 0
    if not has_lanes:
        source().expect_status(0)
    for platform in PLATFORMS:
        checker_build(platform, "-Og", directory)
    tally = []
    for search in SEARCHES:
        if "lanes" in search and not has_lanes:
            continue
        native = report_of("native", search, directory)
        expect(native["search"]["lane_paths"] or "lanes" not in search, "the lanes did not run")
        for platform in ("aarch64", "musl"):
            report = report_of(platform, search, directory)
            for part in native:
                expect_equal(report[part], native[part], f"'{part}' on {platform} with {search}")
        tally += ["searches", *["in lanes"] * ("lanes" in search)]
        tally += ["findings"] * len(native["findings"])
    return ",".join(tally)


def test_musl_threads_have_room_for_large_lanes(directory: Path) -> None:
    """Unoptimised, these need more than the stack that musl gives a thread."""
    chart = family_write("philosophers-safe 700", directory)
    lurch("gen", chart, "--engine=lanes", "-o", "checker.c", directory=directory).expect_status(0)
    checker_build("musl", "-O0", directory)
    report = report_of("musl", "--mode walk --engine lanes --paths 9000 --depth 5", directory)
    expect(report["search"]["lane_paths"], "the lanes did not run")


def example(names: str, _: Path) -> list[str]:
    return [f"{PROJECT}/examples/{name}.scxml" for name in names.split()]


def model(name: str, directory: Path) -> list[str]:
    return [family_write(name, directory)]


def sample(family: str, seed: int, directory: Path) -> list[str]:
    prepare_defined(FAMILIES[family], Random(f"{family} {seed}"), directory)
    return chart_names(directory)


def cases(seeds: range) -> list[Case]:
    charts = {Path(names.split()[0]).name: partial(example, names) for names in EXAMPLES}
    charts |= {name.replace(" ", "-"): partial(model, name) for name in MODELS}
    charts |= {f"{family}-seed-{seed}": partial(sample, family, seed)
               for family in RANDOM for seed in seeds}
    return cases_in(__name__, "platforms") + [
        Case(f"platforms-{name}", partial(compare, charts[name])) for name in charts]


if __name__ == "__main__":
    run_and_finish(chosen(cases, count=1))
