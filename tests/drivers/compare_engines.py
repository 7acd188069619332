"""Compares the oracle, the exhaustive search, scalar walks and lanes, all on one chart.

One checker serves them all. It is linked with tests/runtimes/lanes_audit.c, which adds `--audit`.
"""

import json
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.drivers import compare_search
from tests.drivers.compare_search import coverage_of, expect_between, findings_by_name
from tests.drivers.product import PROJECT, Json, Run, expect, expect_equal, lurch, run
from tests.drivers.sample_files import chart_names
from tests.generate.samples import Sample
from tests.oracle.appendix_d import Undefined

# No walk can prove these, and lanes leave the first two to the scalar walks beside them.
NOT_LOCAL = ("no-progress", "leads-to", "unreached")
# A walk that misses something that the proof shows is given the next budget.
BUDGETS = (1024, 30_000, 1_000_000)
# gcc is several times slower where it must split each vector for a narrower processor.
QUICKLY = "-O0 -march=native -DLURCH_PLAIN_LANES"


def flags_with(more: str) -> str:
    return f"{os.environ.get('LURCH_CFLAGS', '')} {more}"


@cache
def audit_compiled() -> bytes:
    """Once for each process, as it would be a fifth of the cost of each chart."""
    compiler = os.environ.get("LURCH_CC", "cc").split()
    flags = flags_with(f"-std=c11 {QUICKLY} -Iruntime -c tests/runtimes/lanes_audit.c").split()
    with TemporaryDirectory() as folder:
        output = Path(folder) / "audit.o"
        run(*compiler, *flags, "-o", output, directory=PROJECT).expect_status(0)
        return output.read_bytes()


def checker_build(directory: Path, *arguments: str) -> Run:
    (directory / "audit.o").write_bytes(audit_compiled())
    return lurch(
        *("build", *arguments, "--engine", "lanes", "-o", "checker"),
        directory=directory,
        LURCH_CFLAGS=flags_with(f"{QUICKLY} -Dlurch_main=audit_main audit.o"),
        LURCH_SLICES="none",  # or its `main` would not call lurch_main
        LURCH_CACHE=str(directory / "cache"),
    )


def checker_run(directory: Path, *options: str) -> tuple[Run, Json]:
    result = run("./checker", *options, "--json", "-", directory=directory).expect_status(0, 1)
    return result, json.loads(result.output)


def local_facts(report: Json) -> set[str]:
    faults = {name for name in findings_by_name(report) if not name.startswith(NOT_LOCAL)}
    return faults | coverage_of(report)


def expect_to_find_all(directory: Path, proof: Json, *options: str) -> Json:
    """Gives the report of walks that show the proof's local faults and coverage, and no more."""
    expect_equal(proof["search"]["verdict"], "complete", "verdict")
    wanted = local_facts(proof)
    for paths in BUDGETS:
        _, report = checker_run(directory, *options, "--mode", "walk", "--paths", str(paths))
        if local_facts(report) >= wanted:
            break
    expect_between(local_facts(report), wanted, wanted, f"{report['search']['engine']}'s")
    return report


def expect_lanes_to_agree(directory: Path, proof: Json) -> Json:
    report = expect_to_find_all(directory, proof, "--audit", "--depth", "60")
    expect_equal(report["search"]["engine"], "lanes", "engine")
    return report


def sample_build(directory: Path) -> Run:
    """Queues with no room to spare test that limit, and make the lanes far shorter."""
    queue = max(1, compare_search.expected(directory)[1].waiting)
    return checker_build(directory, *chart_names(directory), "--queue", str(queue))


def prepare(generate: Callable[[Random], Sample], random: Random, directory: Path) -> None:
    compare_search.prepare(generate, random, directory)
    result = sample_build(directory)
    if "cannot run in lanes" in result.errors:
        raise Undefined("the chart's data is not all whole numbers")
    result.expect_status(0)


def compare(directory: Path) -> None:
    must, may = compare_search.expected(directory)
    result, proof = checker_run(directory, "--mode", "exhaust", "--jobs", "1")
    compare_search.expect_proof(directory, result, proof, must, may)
    scalar = ("--engine", "scalar", "--depth", "60", "--jobs", "1")
    found = set(findings_by_name(expect_to_find_all(directory, proof, *scalar)))
    invented = {name for name in found - set(may.findings) if not name.startswith("unreached")}
    expect(not invented, f"false walk's finding: {invented}")
    expect_lanes_to_agree(directory, proof)
