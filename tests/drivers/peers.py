"""Running SPIN and NuSMV on an export, and reading what they make of it."""

import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from tests.drivers.product import expect, run

NUSMV = os.environ.get("NUSMV") or shutil.which("NuSMV")
NUSMV_SCRIPT = """set on_failure_script_quits
go
compute_reachable
print_reachable_states
check_property
show_property
quit
"""
CLAIM_RULES = {"progress": "no-progress", "leads_to": "leads-to", "reachable": "unreached"}


@dataclass
class Verdict:
    """A rule about cycles or reachability is listed with the line of its setting."""

    broken: set[str] = field(default_factory=set)
    states: int = 0


def claim_rule(name: str, line: str) -> str:
    kind = name.rpartition("_")[0]
    return f"{CLAIM_RULES[kind]} {line}" if kind in CLAIM_RULES else kind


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


def spin_verdict(directory: Path, with_claims: bool = True) -> Verdict:
    export = (directory / "model.pml").read_text()
    run("sh", "-c", header_command(export, False), directory=directory).expect_status(0)
    output = pan_run(directory, "-m1000000", "-c0")
    rules = re.findall(r"assertion violated +!\(found_(\w+)\)", output)
    expect(bool(rules) == ("errors: 0" not in output), f"pan finds another error: {output[:1500]}")
    verdict = Verdict({rule.replace("_", "-") for rule in rules})
    verdict.states = int(re.findall(r"(\d+) states, stored", output)[0])
    claims = re.findall(
        r"^// (?:line (\d+))?.*\n(?:#define .*\n)?never (\w+)", export, re.MULTILINE
    )
    if claims and with_claims:
        run("sh", "-c", header_command(export, True), directory=directory).expect_status(0)
        for line, name in claims:
            output = pan_run(directory, "-m1000000", "-a", "-A", "-N", name)
            if ("errors: 0" in output) == name.startswith("reachable"):
                verdict.broken.add(claim_rule(name, line))
    return verdict


def nusmv_verdict(directory: Path) -> Verdict:
    export = (directory / "model.smv").read_text()
    (directory / "script").write_text(NUSMV_SCRIPT)
    result = run(
        str(NUSMV), "-dcx", "-dynamic", "-source", "script", "model.smv", directory=directory
    )
    result.expect_status(0)
    counts = re.findall(r"reachable states: (\S+)", result.output)
    expect(counts, f"NuSMV failed: {result}")
    verdict = Verdict(states=round(float(counts[0])))
    for line, name in re.findall(r"(?:^-- line (\d+).*\n)?^\w+SPEC NAME (\w+)", export, re.M):
        status = re.findall(rf"\[\w+ +(True|False) +\S+ +{name}\]", result.output)
        expect(status, f"NuSMV did not check {name}: {result}")
        if status == ["False"] and name.startswith("no_"):
            rule = name[3:].removeprefix("idle_").removeprefix("eventless_")
            verdict.broken.add(rule.replace("_", "-"))
        elif status == ["False"]:
            verdict.broken.add(claim_rule(name, line))
    return verdict
