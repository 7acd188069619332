"""Running NuSMV on a model's invariants."""

import os
import re
from pathlib import Path

from tests.bench.attempt import Attempt, Outcome
from tests.bench.process import Absent, Broken, Desk, Run, program

NAME = os.environ.get("NUSMV") or "NuSMV"
BOUND = 1000
SCRIPTS = {
    "NuSMV BDD": "go\ncheck_invar",
    "NuSMV bounded": f"go_bmc\ncheck_invar_bmc_inc -a falsification -k {BOUND}",
}


def executable() -> str:
    try:
        return program(NAME)
    except Absent:
        raise Absent("NuSMV is neither at `$NUSMV` nor on the `PATH`") from None


def joined(export: Path) -> Path:
    """The export with one invariant, as NuSMV would finish each before it began the next."""
    invariant = re.compile(r"^INVARSPEC NAME (\w+) := (.*(?:\n +.*)*)", re.MULTILINE)
    text = export.read_text()
    names = [f"holds_{name}" for name, _ in invariant.findall(text)]
    if not names:
        raise Absent("the export has no invariant")
    path = export.with_stem("joined")
    path.write_text(invariant.sub(r"DEFINE holds_\1 := \2;", text)
                    + f"INVARSPEC {' & '.join(names)}\n")
    return path


def ran_out(run: Run) -> Outcome | None:
    if run.timed_out:
        return Outcome.TIME_OUT
    full = re.search("out of memory|bad_alloc|OutOfMemory", run.output, re.IGNORECASE)
    return Outcome.MEMORY if full else None


def script_run(desk: Desk, source: Path, commands: str, *flags: str) -> Run:
    script = desk.folder / "commands"
    script.write_text(f"set on_failure_script_quits\n{commands}\nquit\n")
    return desk.run(executable(), *flags, "-source", script, source, cap=desk.options.cap,
                    limit_memory=True)


def count(desk: Desk, export: Path) -> tuple[Run, float | Outcome]:
    """The reachable states, to the six figures that NuSMV prints, or what stopped it."""
    run = script_run(desk, export, "go\ncompute_reachable\nprint_reachable_states", "-dynamic")
    if found := re.search(r"reachable states: (\S+)", run.output):
        return run, float(found[1])
    if outcome := ran_out(run):
        return run, outcome
    raise Broken(f"NuSMV: status {run.status}, {run.complaint()}")


def hunt(desk: Desk, source: Path, engine: str, *flags: str) -> Attempt:
    """NuSMV compiles nothing, so all of its time counts as search."""
    run = script_run(desk, source, SCRIPTS[engine], *flags)
    counterexamples = re.split(r"is false\n", run.output)[1:]
    if counterexamples and not run.timed_out:
        length = counterexamples[0].count("-> State:") - 1
        return Attempt(Outcome.FOUND, 0, run.seconds, run.megabytes, length)
    if limit := ran_out(run):
        outcome = limit
    elif run.status == 0 and "is true" in run.output:
        outcome = Outcome.PROVED
    elif run.status == 0 and "no proof or counterexample" in run.output:
        outcome = Outcome.NOT_FOUND
    else:
        raise Broken(f"NuSMV: status {run.status}, {run.complaint()}")
    return Attempt(outcome, 0, run.seconds, run.megabytes)
