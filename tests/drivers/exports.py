"""Tests of `lurch export` that need neither SPIN nor NuSMV."""

import re
from pathlib import Path

from tests.drivers.charts import CHARTS
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import PROJECT, Run, expect, expect_equal, lurch

DRAWBRIDGE = PROJECT / "examples/drawbridge.scxml"
COUNTER = """<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">
  <datamodel><data id="laps" expr="0"/></datamodel>
  <state id="going">
    <transition event="lap"><assign location="laps" expr="{}"/></transition>
  </state>
</scxml>
"""


def export(chart: str | Path, language: str, *flags: str, directory: Path) -> Run:
    return lurch("export", chart, "--to", language, "-o", "-", *flags, directory=directory)


def counter_export(step: str, language: str, *flags: str, directory: Path) -> Run:
    (directory / "counter.scxml").write_text(COUNTER.format(step))
    return export("counter.scxml", language, *flags, directory=directory)


def test_usage(directory: Path) -> None:
    for flags, cause in (("-o x", "--to"), ("--to tla -o x", "promela"), ("--to dot", "-o")):
        result = lurch("export", DRAWBRIDGE, *flags.split(), directory=directory)
        result.expect_status(2).expect_text(cause)
    expect_equal(list(directory.iterdir()), [], "files")


def test_drawing(directory: Path) -> None:
    text = export(DRAWBRIDGE, "dot", directory=directory).expect_status(0).output
    expect_equal(re.findall(r'id="state-(\d+)"', text), list("012345678"), "states")
    expect_equal(re.findall(r'id="transition-(\d+)"', text), list("01234567"), "transitions")
    expect_equal(text.count("subgraph cluster_"), 3, "clusters")
    for label in ("bridge (parallel)", "cancel [!In('up')]"):
        expect(f'label="{label}"' in text, f"no label is {label}: {text}")


def test_hostile_names(directory: Path) -> None:
    chart = CHARTS / "exports/hostile_names.scxml"
    flags = ("--semantics", "interleave", "--progress", "In('od')")
    for language, quoted in (
        ("promela", "//.*"),
        ("smv", "--.*"),
        ("dot", r'"(\\.|[^"\\])*"|//.*'),
    ):
        text = export(chart, language, *flags, directory=directory).expect_status(0).output
        expect("m4_syscmd" in text, f"the chart's name is lost: {text}")
        leaks = re.findall(r'\bm4_|\bput_\w+\(|#error|["`\\]|[^ -~\n]', re.sub(quoted, "", text))
        expect_equal(leaks, [], f"the names that leak into the {language}")
        expect("\\\n" not in text, f"a backslash joins two lines: {text}")
    expect_equal(list(directory.iterdir()), [], "files")


def test_every_macro_is_expanded(directory: Path) -> None:
    flags = ("--range", "n 0..2", "--never", "Entered('idle') && n > 0", "--ltl", "G F {n > 0}",
             "--fairness", "strong")
    for language in ("promela", "smv"):
        result = export(CHARTS / "exports/faults.scxml", language, *flags, directory=directory)
        result.expect_status(0).expect_text("unhandled_error").expect_text("never_1")
        expect_equal(re.findall(r"put_\w+\(|\bthe_\w+", result.output), [], "macros that are left")


def test_unobserved_data_is_left_out(directory: Path) -> None:
    for language in ("promela", "smv"):
        result = counter_export("laps + 0.5", language, directory=directory).expect_status(0)
        expect("data_laps" not in result.output, f"the counter is kept: {result}")


def test_fractions_are_refused(directory: Path) -> None:
    for language in ("promela", "smv"):
        result = counter_export(
            "laps + 0.5", language, "--invariant", "laps < 9", directory=directory
        )
        result.expect_status(2).expect_text("counter.scxml:2:").expect_text("fraction")


def test_a_range_mends_an_unbounded_integer(directory: Path) -> None:
    claim = ("--invariant", "laps != 9")
    result = counter_export("laps + 1", "promela", *claim, directory=directory)
    result.expect_status(0).expect_text("assert(!found_export_bound)")
    result = counter_export("laps + 1", "smv", *claim, directory=directory)
    result.expect_status(2).expect_text("counter.scxml:2:").expect_text("range laps LO..HI")
    result = counter_export("laps + 1", "smv", *claim, "--range", "laps 0..20", directory=directory)
    result.expect_status(0).expect_text("data_laps : 0..20;").expect_text("NAME no_range")


def test_wrapping_is_exported(directory: Path) -> None:
    step, claim = "(laps + 1) &lt;&lt; 16 &gt;&gt; 16", ("--invariant", "laps != 9")
    result = counter_export(step, "promela", *claim, directory=directory).expect_status(0)
    result.expect_text("short data_laps;")
    result = counter_export(step, "smv", *claim, directory=directory).expect_status(0)
    result.expect_text("data_laps : signed word[16];")


def test_smv_refuses_timers_and_systems(directory: Path) -> None:
    result = export(DRAWBRIDGE, "smv", directory=directory).expect_status(2)
    result.expect_text("a timer").expect_text("<send")
    result = export(CHARTS / "systems/invoke_by_file.scxml", "smv", directory=directory)
    result.expect_status(2).expect_text("use --to promela")


def cases() -> list[Case]:
    return cases_in(__name__, "exporting")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
