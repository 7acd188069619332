"""Compares lurch with SPIN, and with NuSMV where there is one, on its exports."""

import shutil
import sys
from functools import partial
from pathlib import Path
from random import Random

from tests.drivers import charts, peers, random_charts
from tests.drivers.compare_search import races_in
from tests.drivers.families import family_write
from tests.drivers.harness import Case, chosen, run_and_finish
from tests.drivers.product import PROJECT, Json, check, expect, expect_equal, lurch
from tests.drivers.sample_files import SETTINGS, chart_names, lines_write

BY_LINE = ("no-progress", "leads-to", "unreached")
BY_RULE = ("invariant", "range", "deadlock", "livelock", "unhandled-error", "queue-overflow")
ENDING = {"invariant", "range", "livelock", "queue-overflow"}
EXAMPLES = PROJECT / "examples"
MEMBERS = [
    *("controller 2", "leader 3", "leader-safe 3", "leader-sleepy 3", "lock 2", "peterson 2"),
    *("peterson-safe 3", "philosophers 4", "philosophers-safe 4", "queens 5", "queens-safe 4"),
    *("tictactoe 4", "tictactoe-safe 4"),
]
SEMANTICS_FAMILIES = ["closed", "open", "invokes", "system", "races", "sync", "interleave"]


def needs_guess(finding: Json) -> bool:
    """An export has the same races as the search, so a race is no reason to excuse a peer."""
    guesses = any(line.startswith("@guess") for line in finding["trace"])
    return guesses or (bool(finding["assumed"]) and not races_in(finding))


def rules_broken(report: Json, guessed: bool) -> set[str]:
    """A warning counts too, where lurch only has a reason to doubt an error."""
    findings = [each for each in report["findings"] if guessed or not needs_guess(each)]
    by_line = {f"{each['rule']} {each['line']}" for each in findings if each["rule"] in BY_LINE}
    return by_line | {each["rule"] for each in findings if each["rule"] in BY_RULE}


def expect_agreement(peer: str, verdict: peers.Verdict, report: Json) -> bool:
    """Returns whether the states could be counted, which needs that no path ends early."""
    may = rules_broken(report, guessed=True)
    must = may - ({"livelock", "deadlock"} - rules_broken(report, guessed=False))
    may |= {"deadlock"} if "livelock" in may else set()  # a system that sends idly for ever is both
    expect(must <= verdict.broken <= may, f"{peer} finds {verdict.broken}, and lurch {may}")
    counted = report["model"]["semantics"] == "interleave" and not may & ENDING
    if counted:
        expect_equal(verdict.states, report["search"]["states"], f"{peer}'s states")
    return counted


def compare(arguments: list[str], directory: Path, with_claims: bool = True) -> str:
    result, report = check(*arguments, "--mode", "exhaust", directory=directory)
    expect_equal(report.get("search", {}).get("verdict"), "complete", f"{result}\nverdict")
    export = partial(lurch, "export", *arguments, directory=directory)
    export("--to", "promela", "-o", "model.pml").expect_status(0)
    counted = expect_agreement("SPIN", peers.spin_verdict(directory, with_claims), report)
    remarks = ["SPIN verdicts"] + ["SPIN counts"] * counted
    result = export("--to", "smv", "-o", "model.smv")
    if result.status != 0:
        result.expect_status(2).expect_text("use --to promela")
    elif peers.NUSMV:
        counted = expect_agreement("NuSMV", peers.nusmv_verdict(directory), report)
        remarks += ["NuSMV verdicts"] + ["NuSMV counts"] * counted
    return ",".join(remarks)


def seed_run(family: str, seed: int, directory: Path) -> str:
    random_charts.prepare_defined(
        random_charts.FAMILIES[family], Random(f"{family} {seed}"), directory
    )
    remarks = compare(chart_names(directory), directory)
    if "interleave" in family and "counts" not in remarks:
        settings = (directory / SETTINGS).read_text().splitlines()
        kept = [line for line in settings if not line.startswith("invariant")]
        lines_write(directory / SETTINGS, kept)
        remarks += "," + compare(chart_names(directory), directory)
    return remarks


def member_run(member: str, directory: Path) -> str:
    return compare([family_write(member, directory)], directory)


def example_cases() -> list[Case]:
    systems = [["drawbridge"], ["make/turnstile"], ["cmake/spooler", "cmake/printer"]]
    return [
        Case(
            f"export-{Path(names[0]).name}",
            partial(compare, [f"{EXAMPLES / name}.scxml" for name in names]),
        )
        for names in systems
    ] + [Case(f"export-{each.replace(' ', '-')}", partial(member_run, each)) for each in MEMBERS]


def chart_cases() -> list[Case]:
    """These reach what random charts seldom do: guesses, ignores, arithmetic, hostile names,
    latency, and faults that need each kind of race."""
    return [
        Case(
            f"export-{chart.stem}-{number}",
            partial(compare, charts.arguments_for(chart, paragraph)),
        )
        for folder in ("exports", "races")
        for chart in sorted((charts.CHARTS / folder).glob("*.scxml"))
        for number, paragraph in enumerate(charts.paragraphs_read(chart), 1)
        if not charts.values(paragraph, "trace")
    ]


def cases(seeds: range) -> list[Case]:
    seeded = [
        Case(f"export-{family}-seed-{seed}", partial(seed_run, f"search-{family}", seed))
        for seed in seeds
        for family in SEMANTICS_FAMILIES
    ]
    return example_cases() + chart_cases() + seeded


def main() -> None:
    wanted = chosen(cases, count=3)
    if not shutil.which("spin"):
        sys.exit("SPIN is not installed; Debian's package is spin")
    if not peers.NUSMV:
        print("NuSMV is absent, so the SMV exports are not run: set NUSMV, or put it on PATH.")
    run_and_finish(wanted)


if __name__ == "__main__":
    main()
