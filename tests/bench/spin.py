"""Generating, compiling and running SPIN's verifier, pan."""

import re
from dataclasses import dataclass
from pathlib import Path

from tests.bench.attempt import Attempt, Census, Outcome
from tests.bench.process import Broken, Desk, Run, program

BITSTATE = ("-DBITSTATE", "-DP_RAND", "-DT_RAND")
KEEP_DATA = ("-o1", "-o2")  # or else SPIN resets dead variables, and drops those never read
FAULT = r"^pan:\d+: (assertion violated|invalid end state).*\(at depth (\d+)\)"


@dataclass(frozen=True)
class Setup:
    name: str
    compiler_flags: tuple[str, ...]
    seeded: bool = False
    spin_flags: tuple[str, ...] = ()


DEFAULT = Setup("SPIN default", ("-O2",))
BREADTH_FIRST = Setup("SPIN breadth-first", ("-O2", "-DBFS"), spin_flags=("-DNO_PROBE",))
RANDOMISED = Setup("SPIN randomised bitstate", ("-O2", *BITSTATE), seeded=True)
# Where the fault is shallow, compiling is most of SPIN's time, and this is its best.
HASTY = Setup("SPIN randomised bitstate -O0", ("-O0", *BITSTATE), seeded=True)
NATIVE = Setup("SPIN default", ("-O2", "-march=native"))


@dataclass
class Pan:
    desk: Desk
    setup: Setup
    seconds: float  # to generate and compile
    megabytes: float
    ready: bool  # or else the time ran out
    partial: bool  # it can miss a fault, and so proves nothing

    def run(self, *flags: str, cap: float, depth: int = 1_000_000, stop_at: str = "") -> Run:
        """An interrupt at the cap makes pan print its counts."""
        if not self.ready:
            raise Broken("compiling pan: out of time")
        return self.desk.run("./pan", "-n", f"-m{depth}", *flags, cap=cap, signal="INT",
                             limit_memory=True, stop_at=stop_at)


def build(desk: Desk, source: Path, setup: Setup) -> Pan:
    """The verifier looks for broken assertions and deadlocks, and leaves out any LTL claim."""
    spin, desk = program("spin"), desk.within("pan")
    text = source.read_text()
    unprobed = setup == BREADTH_FIRST and "#define PROBE" in text
    if setup == BREADTH_FIRST:  # it refuses variables that a native model keeps out of the state
        text = re.sub(r"^hidden ", "", text, flags=re.MULTILINE)
    (desk.folder / "model.pml").write_text(text)
    runs = [desk.run(spin, *setup.spin_flags, "-a", "model.pml")]
    if not runs[0].timed_out:
        runs[0].checked("spin -a")
        runs.append(desk.run("cc", "-w", "-DSAFETY", "-DNOCLAIM", "-DVECTORSZ=16384",
                             f"-DMEMLIM={desk.options.memory}", *setup.compiler_flags,
                             "pan.c", "-o", "pan"))
    if not runs[-1].timed_out:
        runs[-1].checked("compiling pan")
    return Pan(desk, setup, sum(run.seconds for run in runs), max(run.megabytes for run in runs),
               ready=not runs[-1].timed_out, partial=setup.seeded or unprobed)


def figure(run: Run, pattern: str) -> float:
    """The number in pan's summary at the `#` of the pattern."""
    found = re.findall(pattern.replace("#", r"([\d.e+]+)"), run.output)
    if not found:
        raise Broken(f"pan printed no '{pattern}': {run.complaint()}")
    return float(found[-1])


def search_seconds(run: Run) -> float:
    return max(figure(run, "elapsed time # seconds") * run.share, 0.001)


def outcome_of(run: Run, pan: Pan) -> Outcome:
    if re.search(FAULT, run.output, re.MULTILINE):
        return Outcome.FOUND
    if run.timed_out:
        return Outcome.TIME_OUT
    if re.search("out of memory|MEMLIM bound", run.output):
        return Outcome.MEMORY
    if figure(run, "errors: #") > 0:
        raise Broken(f"pan: {run.output.splitlines()[0]}")
    partial = pan.partial or re.search("depth too small|Search not completed", run.output)
    return Outcome.NOT_FOUND if partial else Outcome.PROVED


def census(desk: Desk, source: Path, most: int) -> Census:
    """Visits every state, and stops once it has more than `most`. The table has a slot for each.
    The stack could hold them all, and the part of it that was never reached is not counted."""
    flags = (*NATIVE.compiler_flags, "-DNOREDUCE", f"-DFREQ={most + 1}")
    pan = build(desk, source, Setup("SPIN with no reduction", flags, spin_flags=KEEP_DATA))
    run = pan.run("-E", f"-w{most.bit_length()}", cap=desk.options.build_cap, depth=most,
                  stop_at="Depth=")  # its line of progress, after each FREQ states
    outcome, states = outcome_of(run, pan), int(figure(run, "# states, stored"))
    if outcome != Outcome.PROVED and states <= most:
        raise Broken(f"pan stopped at {states:,} states: {run.complaint()}")
    unreached = 1 - figure(run, "depth reached #") / most
    spare = unreached * figure(run, r"#\s+memory used for DFS stack")
    return Census(states, search_seconds(run), run.megabytes - spare, outcome == Outcome.PROVED)


def hunt(pan: Pan, seed: int) -> Attempt:
    if not pan.ready:
        return Attempt(Outcome.BUILD_TIME_OUT, pan.seconds, 0, pan.megabytes)
    flags = [f"-RS{seed}", "-w30"] if pan.setup.seeded else []
    run = pan.run(*flags, cap=pan.desk.options.cap)
    fault = re.search(FAULT, run.output, re.MULTILINE)
    return Attempt(outcome_of(run, pan), pan.seconds, run.seconds,
                   max(run.megabytes, pan.megabytes), int(fault[2]) + 1 if fault else None)
