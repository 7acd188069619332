"""Running SPIN and NuSMV on an export, and reading what they make of it."""

import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from tests.drivers.product import expect, run

NUSMV = os.environ.get("NUSMV") or shutil.which("NuSMV")
NUSMV_SECONDS, TIMED_OUT = "30", 124
NUSMV_SCRIPT = """set on_failure_script_quits
go
compute_reachable
print_reachable_states
check_property
show_property
quit
"""
OBSERVER = "hidden_watched"
REQUIREMENT = re.compile(r"((?:progress|leads_to|reachable|never|ltl|recoverable)_\d+)(_within)?")


@dataclass
class Verdict:
    """Requirements go by their names in the export, and anything else by its rule."""

    rules: set[str] = field(default_factory=set)  # that are broken
    holds: dict[str, bool] = field(default_factory=dict)
    translated: set[str] = field(default_factory=set)  # given as a formula, and not an automaton
    states: int = 0
    observed: bool = False  # the export has an observer, which adds states

    def note(self, name: str, holds: bool) -> None:
        """A requirement may have two checks, and then both must hold."""
        if requirement := REQUIREMENT.fullmatch(name):
            self.holds[requirement[1]] = holds and self.holds.get(requirement[1], True)
        elif not holds:
            self.rules.add(re.sub(r"^no_(idle_|eventless_)?|_\d+$", "", name).replace("_", "-"))


def formulas_in(export: str, keyword: str) -> set[str]:
    """Where the model follows the automaton, the comment before the claim says so."""
    claims = re.findall(rf"^(.*)\n{keyword} (\w+)", export, re.MULTILINE)
    return {name for comment, name in claims if "follows the automaton" not in comment}


def header_command(export: str, claims: bool) -> str:
    """The command that the export's own header gives, but for the compiler's optimisation."""
    commands = re.findall(r"^//   (spin .*)$", export, re.MULTILINE)
    return str(commands[claims]).replace("FILE", "model.pml").replace("-O2", "-O0 -w")


def pan_run(directory: Path, *options: str) -> str:
    output = run("./pan", "-n", "-w18", *options, directory=directory).expect_status(0).output
    expect("states, stored" in output, f"pan failed: {output[-1500:]}")
    for trouble in ("depth too small", "invalid array index", "truncated", "VECTORSZ"):
        expect(trouble not in output, f"pan says {trouble!r}: {output[-1500:]}")
    return output


def spin_verdict(directory: Path) -> Verdict:
    export = (directory / "model.pml").read_text()
    run("sh", "-c", header_command(export, False), directory=directory).expect_status(0)
    output = pan_run(directory, "-m1000000", "-c0")
    found = re.findall(r"assertion violated +!\(found_(\w+)\)", output)
    expect(bool(found) == ("errors: 0" not in output), f"pan finds another error: {output[:1500]}")
    verdict = Verdict(translated=formulas_in(export, "ltl"), observed=OBSERVER in export)
    verdict.states = int(re.findall(r"(\d+) states, stored", output)[0])
    for name in {*re.findall(r"^bit found_(\w+) = MONITORS", export, re.MULTILINE), *found}:
        verdict.note(name, name not in found)
    claims = re.findall(r"^//   \./pan .*?-N (\w+)", export, re.MULTILINE)
    if claims:
        run("sh", "-c", header_command(export, True), directory=directory).expect_status(0)
    for name in claims:
        output = pan_run(directory, "-m1000000", "-a", "-A", "-N", name)
        verdict.note(name, ("errors: 0" in output) != name.startswith("reachable"))
    return verdict


def breadth_first_verdict(directory: Path) -> Verdict:
    """Built as the manual says. It also stores the states inside a step, which do not count."""
    command = header_command((directory / "model.pml").read_text(), False)
    command = command.replace("spin ", "spin -DNO_PROBE ").replace("-DSAFETY", "-DSAFETY -DBFS")
    run("sh", "-c", command, directory=directory).expect_status(0)
    output = pan_run(directory, "-c0")
    expect("Breadth-First Search" in output, f"pan searched in another order: {output[-1500:]}")
    verdict = Verdict(states=int(re.findall(r"(\d+) nominal states \(stored", output)[0]))
    for name in re.findall(r"assertion violated +!\(found_(\w+)\)", output):
        verdict.note(name, False)
    return verdict


def nusmv_verdict(directory: Path) -> Verdict | None:
    """Gives none if it takes too long, as its diagrams may for a long list of timers."""
    export = (directory / "model.smv").read_text()
    (directory / "script").write_text(NUSMV_SCRIPT)
    result = run("timeout", NUSMV_SECONDS, str(NUSMV), "-dcx", "-dynamic", "-source", "script",
                 "model.smv", directory=directory)
    if result.status == TIMED_OUT:
        return None
    result.expect_status(0)
    counts = re.findall(r"reachable states: (\S+)", result.output)
    expect(counts, f"NuSMV failed: {result}")
    verdict = Verdict(translated=formulas_in(export, "LTLSPEC NAME"), observed=OBSERVER in export)
    verdict.states = round(float(counts[0]))
    for name in re.findall(r"^\w+SPEC NAME (\w+)", export, re.MULTILINE):
        status = re.findall(rf"\[\w+ +(True|False) +\S+ +{name}\]", result.output)
        expect(status, f"NuSMV did not check {name}: {result}")
        verdict.note(name, status == ["True"])
    return verdict
