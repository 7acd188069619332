"""Runs the charts in tests/charts, whose first comment says what to expect of them."""

import re
from functools import partial
from pathlib import Path

from tests.drivers.harness import Case, chosen, run_and_finish
from tests.drivers.product import PROJECT, Failure, Json, Run, check, expect, expect_equal
from tests.drivers.product import expect_traces_to_replay, outside_events, replay

CHARTS = PROJECT / "tests/charts"
MARK = "<!-- here -->"
FINDING = re.compile(r"(\S+ \S+)(?: in (\S+))?(?: (at here))?(?: (assumed))?(?: after ?(.*))?")

Paragraph = list[tuple[str, str]]


def paragraphs_read(chart: Path) -> list[Paragraph]:
    """The first paragraph is prose, and each of the others is one run."""
    comment = chart.read_text("utf-8").partition("<!--")[2].partition("-->")[0]
    return [
        [(line.strip().partition(":")[0], line.partition(":")[2].strip()) for line in lines]
        for lines in (text.splitlines() for text in comment.strip().split("\n\n")[1:])
    ]


def values(paragraph: Paragraph, key: str) -> list[str]:
    return [value for name, value in paragraph if name == key]


def bars_split(value: str) -> list[str]:
    return [part.strip() for part in value.split("|")]


def arguments_for(chart: Path, paragraph: Paragraph) -> list[str]:
    arguments = [str(chart), *(str(chart.parent / name) for name in values(paragraph, "with"))]
    for flag in values(paragraph, "flag"):
        arguments += f"--{flag}".split(" ", 1)
    return arguments


def marked_line(chart: Path) -> int:
    lines = chart.read_text("utf-8").splitlines()
    return next(number for number, line in enumerate(lines, 1) if MARK in line)


def finding_matches(chart: Path, finding: Json, description: str) -> bool:
    parts = FINDING.fullmatch(description)
    if not parts:
        raise Failure(f"cannot read `finding: {description}`")
    kind, state, here, assumed, events = parts.groups()
    return (
        kind == f"{finding['level']} {finding['rule']}"
        and (not state or any(state in (s, s.partition(".")[2]) for s in finding["states"]))
        and (not here or finding["line"] == marked_line(chart))
        and (not assumed or bool(finding["assumed"]))
        and (events is None or outside_events(finding) == events.split())
    )


def expect_findings(chart: Path, report: Json, descriptions: list[str], result: Run) -> None:
    unexpected = list(report["findings"])
    for description in descriptions:
        matches = [each for each in unexpected if finding_matches(chart, each, description)]
        expect(matches, f"no finding is `{description}`: {result}")
        unexpected.remove(matches[0])
    expect(not unexpected, f"unexpected {[each['rule'] for each in unexpected]}: {result}")


def expect_line(chart: Path, key: str, value: str, result: Run, report: Json) -> None:
    match key:
        case "status":
            result.expect_status(int(value))
        case "says":
            result.expect_text(value)
        case "refuses":
            result.expect_status(2).expect_text(value)
            if MARK in chart.read_text("utf-8"):
                result.expect_text(f"{chart.name}:{marked_line(chart)}:").expect_text("^")
        case "shows":
            expect_equal(result.output.splitlines(), bars_split(value), "states")
        case "verdict" | "exact" | "states":
            expect_equal(str(report["search"][key]).lower(), value, f"{result}\n{key}")
        case "inputs":
            expect_equal(sorted(report["model"]["inputs"]), sorted(value.split()), key)
        case "guessed" | "skipped" | "assumptions":
            listed = report["model"][key]
            expect(value in str(listed), f"{key} lacks {value!r}: {listed}")
        case _:
            expect(key in ("flag", "option", "with", "trace", "finding"), f"unknown key {key!r}")


def paragraph_run(chart: Path, paragraph: Paragraph, directory: Path) -> None:
    expect(values(paragraph, "status") or values(paragraph, "refuses"), "no status is expected")
    arguments = arguments_for(chart, paragraph)
    report: Json = {}
    if traces := values(paragraph, "trace"):
        trace = [line for each in traces for line in bars_split(each) if line]
        states = ["--states"] if values(paragraph, "shows") else []
        result = replay(*arguments, *states, trace=trace, directory=directory)
    else:
        options = [word for text in values(paragraph, "option") for word in f"--{text}".split()]
        result, report = check(*arguments, *options, directory=directory)
        expect(report or values(paragraph, "refuses"), f"no report: {result}")
    for key, value in paragraph:
        expect_line(chart, key, value, result, report)
    if report:
        expect_findings(chart, report, values(paragraph, "finding"), result)
        expect_traces_to_replay(report, *arguments, directory=directory)
    expect(not (directory / "injected").exists(), "the chart ran a command")


def chart_run(chart: Path, directory: Path) -> None:
    paragraphs = paragraphs_read(chart)
    expect(paragraphs, "the first comment expects nothing")
    for paragraph in paragraphs:
        paragraph_run(chart, paragraph, directory)


def cases() -> list[Case]:
    return [
        Case(f"{chart.parent.name}-{chart.stem}", partial(chart_run, chart))
        for chart in sorted(CHARTS.glob("*/*.scxml"))
    ]


if __name__ == "__main__":
    run_and_finish(chosen(cases))
