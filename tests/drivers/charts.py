"""Runs the charts in tests/charts, whose first comment says what to expect of them.

An expectation is either checked or fails the test: one that stands where it would never be read,
or that could not fail, is a mistake in the chart.
"""

import re
from functools import partial
from pathlib import Path

from tests.drivers.caps import chart_text
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import PROJECT, Failure, Json, Run, check, expect, expect_equal
from tests.drivers.product import unfolded
from tests.drivers.product import expect_traces_to_replay, lurch, outside_events, replay
from tests.drivers.product import with_report

CHARTS = PROJECT / "tests/charts"
MARK = "<!-- here -->"
FINDING = re.compile(r"(\S+ \S+)(?: in (\S+))?(?: (at here))?(?: (assumed))?(?: after ?(.*))?")

# The keys that each kind of run takes.
INPUT_KEYS = {"flag", "with", "option", "trace"}
REFUSAL_KEYS = INPUT_KEYS | {"refuses", "says"}
REPORT_KEYS = {"flag", "with", "status", "says", "finding", "inputs", "guessed", "skipped",
               "assumptions", "requirements"}
REPLAY_KEYS = REPORT_KEYS | {"trace", "shows"}
SEARCH_KEYS = REPORT_KEYS | {"option", "verdict", "exact", "states", "slices"}
KEYS = REFUSAL_KEYS | REPLAY_KEYS | SEARCH_KEYS
# For the other keys, an empty value would match anything.
MAY_BE_EMPTY = {"trace", "shows", "inputs"}
KEYED_LINE = re.compile(rf"^\s*(?:<!--)?\s*({'|'.join(KEYS)}):", re.MULTILINE)

Paragraph = list[tuple[str, str]]


def expect_no_keys(text: str, where: str) -> None:
    keys = KEYED_LINE.findall(text)
    expect(not keys, f"{keys} would never be checked {where}")


def paragraphs_read(chart: Path) -> list[Paragraph]:
    """The first paragraph is prose, and each of the others is one run."""
    comment, _, rest = chart.read_text("utf-8").partition("<!--")[2].partition("-->")
    prose, *runs = re.split(r"\n\s*\n", comment.strip())
    expect_no_keys(prose, "in the paragraph of prose")
    expect_no_keys("\n".join(re.findall(r"<!--.*?-->", rest, re.DOTALL)), "in a later comment")
    return [
        [(line.strip().partition(":")[0], line.partition(":")[2].strip()) for line in lines]
        for lines in (text.splitlines() for text in runs)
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
    marked = [number for number, line in enumerate(lines, 1) if MARK in line]
    expect_equal(len(marked), 1, f"the number of lines marked {MARK}")
    return marked[0]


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


def expect_words(chart: Path, result: Run, text: str) -> None:
    """The words must be lurch's own: not the chart's path, nor a source line above a caret."""
    output = (result.output + result.errors).replace(str(chart), "").replace(str(chart.parent), "")
    own = re.sub(r"^.*\n *\^$", "", output, flags=re.MULTILINE)
    expect(text in unfolded(own), f"expected the text {text!r}: {result}")


def expect_line(chart: Path, key: str, value: str, result: Run, report: Json) -> None:
    match key:
        case "status":
            result.expect_status(int(value))
        case "says":
            expect_words(chart, result, value)
        case "refuses":
            expect_words(chart, result.expect_status(2), value)
            if MARK in chart.read_text("utf-8"):
                result.expect_text(f"{chart.name}:{marked_line(chart)}:").expect_text("^")
        case "shows":
            expect_equal(result.output.splitlines(), bars_split(value), "states")
        case "verdict" | "exact" | "states":
            expect_equal(str(report["search"][key]).lower(), value, f"{result}\n{key}")
        case "requirements":
            statuses = [requirement["status"] for requirement in report["requirements"]]
            expect_equal(statuses, value.split(), f"{result}\n{key}")
        case "inputs":
            expect_equal(sorted(report["model"]["inputs"]), sorted(value.split()), key)
        case "guessed" | "skipped" | "assumptions":
            items = report["model"][key]
            listed = items if key == "assumptions" else [item["text"] for item in items]
            expect(any(value in text for text in listed), f"{key} lacks {value!r}: {listed}")
        case _:
            expect(key in INPUT_KEYS or key in ("finding", "slices"), f"nothing checks `{key}:`")


def expect_slices(descriptions: list[str], arguments: list[str], directory: Path) -> None:
    """Each is `none`, or the status that the slice alone gives and the regions that it keeps."""
    command = partial(lurch, "check", *arguments, LURCH_SLICES="only")
    result, report = with_report(command, directory)
    found = [" ".join([each["status"], *each["slice"]["regions"]]) if each["slice"] else "none"
             for each in report["requirements"]]
    expect_equal(found, descriptions, f"{result}\nslices")
    expect_traces_to_replay(report, *arguments, directory=directory)


def expect_checkable(paragraph: Paragraph) -> None:
    keys = {key for key, _ in paragraph}
    expect(keys & {"status", "refuses"}, "no status is expected")
    usable = REPLAY_KEYS if "trace" in keys else SEARCH_KEYS
    if "refuses" in keys:
        usable = usable & REFUSAL_KEYS | {"refuses"}
    expect(keys <= usable, f"{sorted(keys - usable)} cannot be checked in this kind of run")
    for key, value in paragraph:
        expect(value or key in MAY_BE_EMPTY, f"`{key}:` has no value")


def paragraph_run(chart: Path, paragraph: Paragraph, directory: Path) -> None:
    expect_checkable(paragraph)
    arguments = arguments_for(chart, paragraph)
    traces = values(paragraph, "trace")
    if traces:
        trace = [line for each in traces for line in bars_split(each) if line]
        states = ["--states"] if values(paragraph, "shows") else []
        result, report = with_report(partial(replay, *arguments, *states, trace=trace), directory)
    else:
        options = [word for text in values(paragraph, "option") for word in f"--{text}".split()]
        result, report = check(*arguments, *options, directory=directory)
    expect(report or values(paragraph, "refuses"), f"no report: {result}")
    for key, value in paragraph:
        expect_line(chart, key, value, result, report)
    if report:
        expect_findings(chart, report, values(paragraph, "finding"), result)
        expect_traces_to_replay(report, *arguments, directory=directory)
    for value in values(paragraph, "slices"):
        expect_slices(bars_split(value), arguments, directory)
    expect(not (directory / "injected").exists(), "the chart ran a command")


def uses_mark(key: str, value: str) -> bool:
    return key == "refuses" or (key == "finding" and " at here" in value)


def chart_run(chart: Path, directory: Path) -> None:
    paragraphs = paragraphs_read(chart)
    expect(paragraphs, "the first comment expects nothing")
    if MARK in chart.read_text("utf-8"):
        used = any(uses_mark(*line) for paragraph in paragraphs for line in paragraph)
        expect(used, f"nothing is expected at {MARK}")
    for paragraph in paragraphs:
        paragraph_run(chart, paragraph, directory)


def charts_find() -> list[Path]:
    return sorted(CHARTS.glob("*/*.scxml"))


def test_other_files_expect_nothing(directory: Path) -> None:
    for path in set(CHARTS.rglob("*")) - set(charts_find()):
        if path.is_file():
            expect_no_keys(path.read_text("utf-8"), f"in {path}, which is not run")


def test_no_expectation_goes_unchecked(directory: Path) -> None:
    chart = directory / "unusual_name.scxml"
    states = '<state id="a"><transition event="go" target="b"/></state><final id="b"/>'
    lost = '<state initial="nowhere"><state/></state>'

    def run_with(lines: str, more: str = "") -> None:
        comment = "<!-- Prose.\n" + lines.replace("; ", "\n") + "\n-->\n"
        chart.write_text(chart_text(states + more, comment))
        chart_run(chart, directory)

    broken = "; flag: invariant In('a'); trace: go; status: 1"
    run_with(f"{broken}; finding: error invariant after go")
    for complaint, *written in (
        ("no finding is", f"{broken}; finding: error deadlock"),
        ("unexpected ['invariant']", broken),
        ("['option'] cannot", "; trace: go; option: depth 1; status: 0"),
        ("['verdict'] cannot", "; trace: go; verdict: complete; status: 0"),
        ("['finding'] cannot", "; flag: queue 0; refuses: a queue; finding: error trap"),
        ("['fniding'] cannot", "; status: 0; fniding: error trap"),
        ("paragraph of prose", "status: 1; ; status: 0"),
        ("later comment", "; status: 0", "<!-- status: 1 -->"),
        ("has no value", "; status: 0; says:"),
        ("nothing is expected at", "; status: 0", MARK),
        ("lines marked", "; refuses: no state", f"{lost}{MARK}\n{MARK}"),
        ("expected the text", "; refuses: unusual_name", lost),
        ("expected the text", "; refuses: initial=", lost),
    ):
        try:
            run_with(*written)
        except Failure as failure:
            expect(complaint in str(failure), f"{written} fails for another reason: {failure}")
        else:
            raise Failure(f"{written} passes")


def cases() -> list[Case]:
    charts = [Case(f"{chart.parent.name}-{chart.stem}", partial(chart_run, chart))
              for chart in charts_find()]
    return charts + cases_in(__name__, "charts")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
