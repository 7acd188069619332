"""Running lurch and its checkers, and reading their reports."""

import json
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.bench.attempt import Attempt, Census, Outcome
from tests.bench.models import Model
from tests.bench.options import cores
from tests.bench.process import Absent, Broken, Desk, Run, program

Json = dict[str, Any]


@dataclass
class Report:
    run: Run
    search: Json
    findings: list[Json]
    inputs: list[str]

    @property
    def seconds(self) -> float:
        return max(float(self.search["seconds"]) * self.run.share, 1e-6)

    @property
    def errors(self) -> list[Json]:
        return [finding for finding in self.findings if finding["level"] == "error"]

    @property
    def census(self) -> Census:
        return Census(int(self.search["states"]), self.seconds, self.run.megabytes,
                      self.search["verdict"] == "complete")

    def rate(self, of: str) -> float:
        return float(self.search[of]) / self.seconds


def report_of(desk: Desk, *command: object, **manner: Any) -> Report:
    path = desk.folder / "report.json"
    path.unlink(missing_ok=True)
    manner.setdefault("cap", desk.options.build_cap + desk.options.cap)
    run = desk.run(*command, "--json", path, **manner)
    if run.status not in (0, 1) or not path.exists():
        raise Broken(f"lurch: status {run.status}, {run.complaint()}")
    report = json.loads(path.read_text())
    return Report(run, report["search"], report["findings"], report["model"]["inputs"])


def check(desk: Desk, model: Model, *flags: object, cold: bool = False,
          compiler_flags: str = "", **manner: Any) -> Report:
    """`lurch check` on one thread. A cold one starts with an empty cache."""
    cache = desk.folder / "cache"
    if cold:
        shutil.rmtree(cache, ignore_errors=True)
    environment = {"LURCH_CACHE": str(cache), "LURCH_CFLAGS": compiler_flags}
    return report_of(desk, desk.options.lurch, "check", *model.charts, "--jobs", 1, *flags,
                     environment=environment, **manner)


def prover(desk: Desk, model: Model) -> Callable[[int], Census]:
    """`lurch check --mode exhaust` on so many threads, in the default memory. The optimised code is
    put in the cache first, so that no compiler takes time or memory from the search."""
    command = [desk.options.lurch, "check", *model.charts, "--engine", "scalar"]
    cache = {"LURCH_CACHE": str(desk.folder / "cache")}
    report_of(desk, *command, "--mode", "walk", "--paths", 1, "--depth", 1,
              environment=cache | {"LURCH_TIERS": "0"})

    def prove(jobs: int) -> Census:
        if len(cores(jobs)) < jobs:
            raise Absent(f"there are fewer than {jobs} cores")
        return report_of(desk, *command, "--mode", "exhaust", "--jobs", jobs, width=jobs,
                         environment=cache).census
    return prove


def build(desk: Desk, model: Model, *flags: str) -> Path:
    """A dedicated checker, compiled for this CPU as the yardsticks and pan are."""
    checker = desk.folder / "-".join([model.charts[0].stem, "checker", *flags])
    if not checker.exists():
        environment = {"LURCH_CACHE": str(desk.folder / "cache"), "LURCH_CFLAGS": "-march=native"}
        desk.run(desk.options.lurch, "build", *model.charts, "-o", checker, *flags,
                 environment=environment).checked(" ".join(["lurch build", *flags]))
    return checker


def mpi_launcher(ranks: int) -> list[str]:
    program("mpicc")
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    return [program("mpirun"), *as_root, "--oversubscribe", "--bind-to", "none", "-np", str(ranks)]


def export(desk: Desk, model: Model, language: str) -> Path:
    path = desk.folder / {"promela": "export.pml", "smv": "export.smv"}[language]
    run = desk.run(desk.options.lurch, "export", *model.charts, "--to", language, "-o", path)
    if run.status == 2:
        raise Absent(f"the export is refused: {run.complaint().split('error: ')[-1]}")
    run.checked("lurch export")
    return path


def hunt(desk: Desk, model: Model, seed: int) -> Attempt:
    """From the file to the first counterexample. Shrinking it counts with the build."""
    options = desk.options
    report = check(desk, model, "--first", "--seed", seed, "--time", options.cap,
                   "--memory", options.memory, cold=True, limit_memory=True)
    if report.errors:
        outcome, length = Outcome.FOUND, report.errors[0]["length"]
    else:
        complete = report.search["verdict"] == "complete"
        late = report.search["seconds"] >= options.cap
        outcome = Outcome.PROVED if complete else Outcome.TIME_OUT if late else Outcome.NOT_FOUND
        length = None
    return Attempt(outcome, report.run.seconds - report.seconds, report.seconds,
                   report.run.megabytes, length)
