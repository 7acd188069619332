"""Compares lurch with SPIN, and with NuSMV where there is one, on its exports."""

import shutil
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

from tests.drivers import charts, peers, random_charts
from tests.drivers.compare_search import races_in
from tests.drivers.families import family_write
from tests.drivers.harness import Case, chosen, run_and_finish
from tests.drivers.product import PROJECT, Json, check, expect, expect_equal, lurch
from tests.drivers.sample_files import SETTINGS, chart_names, lines_write

BY_RULE = ("invariant", "range", "deadlock", "livelock", "unhandled-error", "queue-overflow")
ENDING = {"invariant", "range", "livelock", "queue-overflow"}
EXAMPLES = PROJECT / "examples"
MEMBERS = [
    *("controller 2", "leader 3", "leader-safe 3", "leader-sleepy 3", "lock 2", "peterson 2"),
    *("peterson-safe 3", "philosophers 4", "philosophers-safe 4", "queens 5", "queens-safe 4"),
    *("tictactoe 4", "tictactoe-safe 4"),
]
SEMANTICS_FAMILIES = ["closed", "open", "invokes", "system", "races", "sync", "interleave"]
REQUIREMENT_FAMILIES = ["closed", "timers", "replies", "system", "sync", "interleave"]
BREADTH_FIRST = ["signs", "faults"]  # one has tables, and the other a probe
SEEDS = 2


def needs_guess(finding: Json) -> bool:
    """An export has the same races as the search, so a race is no reason to excuse a peer."""
    guesses = any(line.startswith("@guess") for line in finding["trace"])
    return guesses or (bool(finding["assumed"]) and not races_in(finding))


def rules_broken(report: Json, guessed: bool) -> set[str]:
    """A warning counts too, where lurch only has a reason to doubt an error."""
    findings = [each for each in report["findings"] if guessed or not needs_guess(each)]
    return {each["rule"] for each in findings if each["rule"] in BY_RULE}


def requirements_held(report: Json) -> dict[str, bool]:
    """By their names in an export. Here too a warning counts, and all that has none holds."""
    found = {each["requirement"] for each in report["findings"] if each["rule"] != "vacuous"}
    counts: Counter[str] = Counter()
    held = {}
    for number, requirement in enumerate(report["requirements"]):
        kind = requirement["text"].split()[0].replace("-", "_")
        counts[kind] += 1
        if kind not in BY_RULE:
            holds = requirement["status"] != "broken" and number not in found
            held[f"{kind}_{counts[kind]}"] = holds
    return held


def expect_agreement(peer: str, verdict: peers.Verdict, report: Json) -> list[str]:
    """Returns words for the tally. States can be counted only if no path ends early."""
    may = rules_broken(report, guessed=True)
    must = may - ({"livelock", "deadlock"} - rules_broken(report, guessed=False))
    may |= {"deadlock"} if "livelock" in may else set()  # a system that sends idly for ever is both
    expect(must <= verdict.rules <= may, f"{peer} finds {verdict.rules}, and lurch {may}")
    remarks = [f"{peer} verdicts"]
    for name, holds in requirements_held(report).items():
        if peer != "SPIN" or not name.startswith("recoverable"):
            expect_equal(verdict.holds.get(name), holds, f"whether {name} holds for {peer}")
            remarks.append(f"{peer} requirements that {'hold' if holds else 'are broken'}")
            remarks += [f"{peer} requirements by its own LTL"] * (name in verdict.translated)
    if report["model"]["semantics"] == "interleave" and not may & ENDING and not verdict.observed:
        expect_equal(verdict.states, report["search"]["states"], f"{peer}'s states")
        remarks.append(f"{peer} counts")
    return remarks


def settings_drop(keyword: str, directory: Path) -> None:
    """Leaves an empty line for each, so that the others keep their numbers."""
    lines = (directory / SETTINGS).read_text().splitlines()
    kept = ["" if keyword in each.split()[:2] else each for each in lines]
    lines_write(directory / SETTINGS, kept)


def promela_export(arguments: list[str], directory: Path) -> None:
    """It leaves out `recoverable`, which Promela refuses."""
    pairs = zip(["", *arguments], arguments)
    kept = [word for before, word in pairs if "--recoverable" not in (before, word)]
    if (directory / SETTINGS).exists():
        settings_drop("recoverable", directory)
    result = lurch("export", *kept, "--to", "promela", "-o", "model.pml", directory=directory)
    result.expect_status(0)


def compare(arguments: list[str], directory: Path) -> str:
    result, report = check(*arguments, "--mode", "exhaust", directory=directory)
    expect_equal(report.get("search", {}).get("verdict"), "complete", f"{result}\nverdict")
    remarks = []
    result = lurch("export", *arguments, "--to", "smv", "-o", "model.smv", directory=directory)
    if result.status != 0:
        result.expect_status(2).expect_text("use --to promela")
    elif peers.NUSMV:
        verdict = peers.nusmv_verdict(directory)
        remarks = expect_agreement("NuSMV", verdict, report) if verdict else ["NuSMV time-outs"]
    promela_export(arguments, directory)
    return ",".join(remarks + expect_agreement("SPIN", peers.spin_verdict(directory), report))


def seed_run(family: str, seed: int, directory: Path) -> str:
    random_charts.prepare_defined(
        random_charts.FAMILIES[family], Random(f"{family} {seed}"), directory
    )
    if family.startswith("requirements"):  # lurch looks past a broken invariant, and an export ends
        settings_drop("invariant", directory)
    remarks = compare(chart_names(directory), directory)
    if family == "search-interleave" and "counts" not in remarks:
        settings_drop("invariant", directory)
        remarks += "," + compare(chart_names(directory), directory)
    return remarks


def breadth_first_run(name: str, directory: Path) -> str:
    chart = charts.CHARTS / f"exports/{name}.scxml"
    arguments = charts.arguments_for(chart, charts.paragraphs_read(chart)[0])
    _, report = check(*arguments, "--mode", "exhaust", directory=directory)
    promela_export(arguments, directory)
    verdict = peers.breadth_first_verdict(directory)
    expect_equal(verdict.rules, rules_broken(report, guessed=True), "the broken rules")
    if not verdict.rules:
        expect_equal(verdict.states, report["search"]["states"], "the states")
    return "SPIN breadth-first searches"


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


def seeded_cases(prefix: str, families: list[str], seeds: range) -> list[Case]:
    return [
        Case(f"export-{family}-seed-{seed}", partial(seed_run, family, seed))
        for seed in seeds
        for family in (f"{prefix}-{each}" for each in families)
    ]


def cases(seeds: range) -> list[Case]:
    return [
        *seeded_cases("requirements", REQUIREMENT_FAMILIES, seeds),
        *example_cases(),
        *chart_cases(),
        *(Case(f"export-breadth-first-{name}", partial(breadth_first_run, name))
          for name in BREADTH_FIRST),
        *seeded_cases("search", SEMANTICS_FAMILIES, seeds),
    ]


def main() -> None:
    wanted = chosen(cases, count=SEEDS)
    if not shutil.which("spin"):
        sys.exit("SPIN is not installed; Debian's package is spin")
    if not peers.NUSMV:
        print("NuSMV is absent, so the SMV exports are not run: set NUSMV, or put it on PATH.")
    run_and_finish(wanted)


if __name__ == "__main__":
    main()
