"""Checkers under MPI, against one plain process. All traffic stays on this machine's loopback."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tests.drivers.builds import project_make
from tests.drivers.families import family_write
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import PATIENCE, Failure, Json, Run, expect, expect_equal, lurch, run

MPIRUN = (
    "mpirun --allow-run-as-root --oversubscribe --bind-to none --quiet --mca pml ob1 "
    "--mca btl self,vader --mca oob_tcp_if_include lo --mca odls_base_sigkill_timeout 0"
).split()
# The ranks, and the threads in each. With 4 ranks, one passes messages on for another.
SHAPES = [(1, 2), (2, 1), (3, 2), (4, 1)]
SEARCHES = {
    "lanes": ("peterson 3", "--mode walk --engine lanes --paths 9000 --depth 60"),
    "first": ("philosophers 9", "--mode walk --engine scalar --first --depth 12 --paths 50000"),
    "sample": ("philosophers-safe 16", "--mode walk --engine scalar --paths 700 --depth 300"),
    "proof": ("philosophers 5", ""),
}


def build(name: str, directory: Path, *flags: str, checker: str = "ranked") -> None:
    chart = family_write(name, directory)
    lurch("build", chart, "-o", checker, *flags, directory=directory).expect_status(0)


def mpirun(ranks: int, *options: str, directory: Path) -> Run:
    return run(*MPIRUN, "-np", str(ranks), "./ranked", *options, directory=directory)


def report_in(text: str) -> Json:
    """It fails unless there is exactly one."""
    report: Json = json.loads(text)
    return report


def outcome(result: Run) -> tuple[int, Json]:
    """Everything that must not depend on who walked what."""
    report = report_in(result.expect_status(0, 1).output)
    for varying in ("seconds", "jobs", "ranks"):
        del report["search"][varying]
    return result.status, report


def same_report(name: str, directory: Path) -> None:
    model, words = SEARCHES[name]
    options = [*words.split(), "--json", "-"]
    engine = ("--engine", "lanes" if name == "lanes" else "scalar")
    build(model, directory, *engine, checker="plain")
    build(model, directory, *engine, "--mpi")
    alone = outcome(run("./plain", *options, "--jobs", "1", directory=directory))
    expect_equal(alone[0], int("safe" not in model), "the status of one process")
    for ranks, jobs in SHAPES:
        result = mpirun(ranks, *options, "--jobs", str(jobs), directory=directory)
        expect_equal(outcome(result), alone, f"the report of {ranks} ranks of {jobs} threads")
        expect_equal(report_in(result.output)["search"]["ranks"], ranks, "ranks")


def build_endless(directory: Path) -> None:
    build("philosophers-safe 16", directory, "--engine", "scalar", "--mpi")


def test_statuses(directory: Path) -> None:
    build_endless(directory)
    wrong = mpirun(3, "--paths", "none", directory=directory).expect_status(2)
    expect_equal(wrong.errors.count("--paths takes"), 1, "complaints")
    mpirun(2, "--jobs", "99999999999999", directory=directory).expect_status(2)
    options = "--mode walk --time 0.2 --depth 1000000000 --require complete".split()
    timed = mpirun(3, *options, directory=directory).expect_status(4)
    expect_equal(timed.errors.count("weaker than --require"), 1, "complaints")


def test_different_checkers(directory: Path) -> None:
    build_endless(directory)
    build("philosophers 5", directory, "--engine", "scalar", "--mpi", checker="other")
    result = mpirun(1, ":", "-np", "1", "./other", directory=directory)
    result.expect_status(3).expect_text("runs another checker")


def ticks_of(process: int) -> int:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) + int(fields[12])


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        expect(time.monotonic() < deadline, f"gave up waiting until {what}")
        time.sleep(0.02)


@contextmanager
def started(ranks: int, options: str, directory: Path) -> Iterator[list[int]]:
    """Gives the ranks' process ids. Afterwards the run must end as an interrupted one does."""
    script = f"echo $$ >pid$OMPI_COMM_WORLD_RANK; exec ./ranked {options} --jobs 1 --json out.json"
    files = [directory / f"pid{rank}" for rank in range(ranks)]
    command = [*MPIRUN, "-np", str(ranks), "sh", "-c", script]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=directory, stdin=quiet, stdout=quiet) as launcher:
        try:
            wait_until(lambda: all(f.exists() and f.read_text() for f in files), "ranks start")
            yield [int(file.read_text()) for file in files]
            expect_equal(launcher.wait(PATIENCE), 130, "status")
        except subprocess.TimeoutExpired:
            raise Failure("the ranks did not stop") from None
        finally:
            launcher.terminate()
    search = report_in((directory / "out.json").read_text())["search"]
    expect_equal((search["interrupted"], search["verdict"]), (True, "open"), "the search")


def test_signal_to_one_rank(directory: Path) -> None:
    """The first round would take minutes, and rank 3 is three links from rank 2."""
    build_endless(directory)
    with started(4, "--mode walk --time 1000 --depth 1000000000", directory) as ranks:
        wait_until(lambda: min(map(ticks_of, ranks)) > 15, "every rank walks")
        os.kill(ranks[3], signal.SIGTERM)


def test_asleep_during_proof(directory: Path) -> None:
    build("philosophers-safe 40", directory, "--engine", "scalar", "--mpi")
    with started(2, "--mode exhaust", directory) as ranks:
        wait_until(lambda: ticks_of(ranks[0]) > 20, "the proof starts")
        before = [ticks_of(rank) for rank in ranks]
        wait_until(lambda: ticks_of(ranks[0]) > before[0] + 40, "the proof goes on")
        expect(ticks_of(ranks[1]) - before[1] < 20, "rank 1 spins while it waits")
        os.kill(ranks[1], signal.SIGINT)


def test_installed(directory: Path) -> None:
    project_make("install", f"PREFIX={directory}/tree").expect_status(0)
    chart = family_write("philosophers 5", directory)
    command = ("tree/bin/lurch", "build", chart, "-o", "ranked")
    missing = run(*command, "--mpi", directory=directory, LURCH_MPICC="./no-mpicc")
    missing.expect_status(3).expect_text("libopenmpi-dev")
    expect(not (directory / "ranked").exists(), "a failed build left a file")
    run(*command, "--mpi", directory=directory, LURCH_CACHE=str(directory)).expect_status(0)
    result = run(*MPIRUN, "-np", "2", "./ranked", directory=directory, NO_COLOR="", TERM="xterm")
    result.expect_status(1)
    expect_equal(result.output.count("error[deadlock]"), 1, "deadlocks in the text")
    expect("\033" not in result.output, "the text has colours, though it goes to a pipe")


def cases() -> list[Case]:
    searches = [Case(f"ranks-{name}", partial(same_report, name)) for name in SEARCHES]
    return searches + cases_in(__name__, "ranks")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
