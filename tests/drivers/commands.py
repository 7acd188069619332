"""Tests of the command line: each command, the exit statuses, and the report's fields."""

import json
import shutil
from pathlib import Path

from tests.drivers.charts import CHARTS
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import Json, check, expect, expect_equal, lurch, replay, run

FAULTY = CHARTS / "findings/deadlock.scxml"
SOUND = CHARTS / "findings/deadlock_repaired.scxml"
CAR_PARK = CHARTS / "findings/invariant.scxml"
FULL = ("--invariant", "cars <= 2")


def expect_fields(record: Json, **types: type | tuple[type, ...]) -> None:
    for name, kind in types.items():
        expect(isinstance(record.get(name), kind), f"{name} is not a {kind} in {record}")


def traces(report: Json) -> list[tuple[str, list[str]]]:
    return [(finding["rule"], finding["trace"]) for finding in report["findings"]]


def test_help_and_version(directory: Path) -> None:
    result = lurch("--help", directory=directory).expect_status(0)
    for word in ("check", "gen", "build", "replay"):
        result.expect_text(word)
    lurch("check", "--help", directory=directory).expect_status(0).expect_text("--paths")
    lurch("--version", directory=directory).expect_status(0).expect_text("lurch")


def test_bad_usage(directory: Path) -> None:
    chart = str(SOUND)
    mistakes: list[tuple[list[str], str]] = [
        ([], "lurch"),
        (["frobnicate"], "frobnicate"),
        (["check"], "chart"),
        (["check", "absent.scxml"], "absent.scxml"),
        (["check", chart, "--frobnicate"], "--frobnicate"),
        (["check", chart, "--paths"], "--paths"),
        (["check", chart, "--paths", "many"], "many"),
        (["check", chart, "--jobs", "-1"], "--jobs"),
        (["check", chart, "--mode", "dance"], "dance"),
        (["check", chart, "--settings", "absent.lurch"], "absent.lurch"),
        (["gen", chart], "-o"),
        (["replay", chart], "--trace"),
        (["replay", chart, "--trace", "absent.trace"], "absent.trace"),
    ]
    for arguments, cause in mistakes:
        lurch(*arguments, directory=directory).expect_status(2).expect_text(cause)


def test_report_fields(directory: Path) -> None:
    _, report = check(FAULTY, "--seed", "7", "--jobs", "2", directory=directory)
    search, coverage, finding = report["search"], report["coverage"], report["findings"][0]
    number = (int, float)
    expect_equal((report["format"], search["seed"], search["jobs"]), (1, 7, 2), "echoed fields")
    expect_fields(finding, rule=str, level=str, message=str, file=str, line=int, states=list)
    expect_fields(finding, length=int, trace=list, assumed=list)
    expect_fields(search, verdict=str, exact=bool, states=int, new_state_chance=number, paths=int)
    expect_fields(search, steps=int, transitions=int, seconds=number, engine=str)
    expect_fields(coverage["states"][0], id=str, entered=bool)
    expect_fields(coverage["transitions"][0], source=str, line=int, fired=bool)
    expect_fields(report["model"], inputs=list, guessed=list, skipped=list, assumptions=list)
    expect_equal((finding["trace"], finding["length"]), (["switch.on", "+3000"], 2), "trace")
    expect_equal([each["fired"] for each in coverage["transitions"]], [True, False, True], "fired")


def test_a_system_names_its_charts(directory: Path) -> None:
    charts = [CHARTS / "systems/client.scxml", CHARTS / "systems/parts/server.scxml"]
    coverage = check(*charts, directory=directory)[1]["coverage"]
    for kind in ("states", "transitions"):
        expect_equal({each["chart"] for each in coverage[kind]}, {"client", "server"}, kind)


def test_text_follows_the_compiler_convention(directory: Path) -> None:
    result, report = check(FAULTY, directory=directory)
    result.expect_text(f"{FAULTY}:{report['findings'][0]['line']}: error[deadlock]: ")
    result.expect_text("cold -> heating").expect_text("boils=1")
    expect(not {"\r", "\x1b"} & set(result.output + result.errors), "a log has terminal codes")


def test_a_walk_spends_its_budget(directory: Path) -> None:
    options = ["--mode", "walk", "--strategy", "uniform", "--paths", "50", "--depth", "10"]
    search = check(SOUND, *options, directory=directory)[1]["search"]
    expect_equal((search["paths"], search["steps"]), (50, 500), "paths and steps")


def test_first_stops_at_one_error(directory: Path) -> None:
    arguments = (CHARTS / "findings/unhandled_error.scxml", "--invariant", "!In('labelled')")
    report = check(*arguments, "--first", directory=directory)[1]
    expect_equal([finding["rule"] for finding in report["findings"]], ["unhandled-error"], "rules")


def test_gen_is_repeatable(directory: Path) -> None:
    for name in ("first.c", "second.c"):
        lurch("gen", FAULTY, "-o", name, directory=directory).expect_status(0)
    source = (directory / "first.c").read_text()
    expect(source == (directory / "second.c").read_text(), "two runs of gen differ")
    expect("heating" in source and "boils" in source, "the C does not use the chart's names")


def test_a_built_checker_stands_alone(directory: Path) -> None:
    shutil.copy(CAR_PARK, directory / "park.scxml")
    expected = check("park.scxml", *FULL, directory=directory)[1]
    lurch("build", "park.scxml", *FULL, "-o", "checker", directory=directory).expect_status(0)
    (directory / "park.scxml").unlink()
    checker = directory / "checker"
    run(checker, "--json", "alone.json", directory=directory, PATH="").expect_status(1)
    report = json.loads((directory / "alone.json").read_text())
    expect_equal(report["findings"], expected["findings"], "findings")
    run(checker, "--frobnicate", directory=directory).expect_status(2)


def test_replay_reads_comments_waits_and_any_event(directory: Path) -> None:
    trace = ["# boil twice", "unheard.of", "switch.on", "+2999", "+1", "# again", "+3000"]
    result = replay(SOUND, "--states", trace=trace, directory=directory).expect_status(0)
    states = ["cold", "cold", "heating", "heating", "heating", "cold"]
    expect_equal(result.output.splitlines(), states, "states")


def test_replay_fails_on_an_error_and_runs_on(directory: Path) -> None:
    replay(CAR_PARK, *FULL, trace=["arrive"] * 2, directory=directory).expect_status(0)
    trace = ["arrive"] * 3 + ["leave"]
    result = replay(CAR_PARK, *FULL, "--states", trace=trace, directory=directory)
    expect_equal(result.expect_status(1).output.splitlines(), ["open"] * 5, "states")


def test_a_bad_trace_is_refused_with_its_line(directory: Path) -> None:
    for line in ("+soon", 'switch.on {"open": ', "@no such move"):
        (directory / "bad.trace").write_text(f"switch.on\n{line}\n")
        result = lurch("replay", SOUND, "--trace", "bad.trace", directory=directory)
        result.expect_status(2).expect_text("bad.trace:2:")
    result = replay(SOUND, trace=["# nothing is pending", "@timer"], directory=directory)
    result.expect_status(2).expect_text("<stdin>:2:1: error: ").expect_text("  @timer\n  ^\n")


def cases() -> list[Case]:
    return cases_in(__name__, "command")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
