"""Slices as a user meets them: on a chart that is too large to be proved whole."""

from functools import partial
from pathlib import Path

from tests.drivers.caps import chart_text
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import Json, check, expect, expect_equal, expect_traces_to_replay, lurch
from tests.drivers.product import with_report
from tests.drivers.tiers import built_report, report_in

# These are also names that the generated C declares.
OVENS = ["model", "slice", "keys", "State", "main", "east", "west", "north", "south"]
OVEN = """<state id="{0}">
  <state id="{0}_cold"><transition event="{0}.heat" target="{0}_hot"/></state>
  <state id="{0}_hot">
    <onentry><send event="{0}.enough" delay="{1}s"/></onentry>
    <transition event="{0}.enough" target="{0}_cold"/>
  </state>
</state>"""
# No short walk counts this far, and no proof of the whole gets there.
COUNTER = """<state id="counter">
  <transition event="up" cond="count &lt; 60">
    <assign location="count" expr="count + 1"/>
  </transition>
  <transition event="reset"><assign location="count" expr="0"/></transition>
</state>"""
REQUIREMENTS = ["leads-to In('model_hot') ~> In('model_cold') within 1s",
                "recoverable In('slice_cold')",
                "invariant count < 60",
                "reachable count == 59",
                "progress In('keys_cold')"]
SHORT = ("--paths", "4", "--depth", "50", "--memory", "2")


def bakery_write(directory: Path) -> str:
    ovens = "".join(OVEN.format(name, 1 + number % 3) for number, name in enumerate(OVENS))
    data = '<datamodel><data id="count" expr="0"/></datamodel>'
    (directory / "bakery.scxml").write_text(
        chart_text(f'{data}<parallel id="bakery">{ovens}{COUNTER}</parallel>'))
    (directory / "bakery.lurch").write_text("\n".join(REQUIREMENTS))
    return "bakery.scxml"


def statuses(report: Json) -> list[str]:
    return [each["status"] for each in report["requirements"]]


def test_slices_decide_what_the_whole_leaves_open(directory: Path) -> None:
    chart = bakery_write(directory)
    whole = with_report(partial(lurch, "check", chart, *SHORT, LURCH_SLICES="none"), directory)[1]
    expect_equal(statuses(whole), ["open"] * 5, "the statuses without slices")
    result, report = check(chart, *SHORT, directory=directory)
    expect_equal(statuses(report), ["proved", "proved", "broken", "proved", "open"], "the statuses")
    expect_equal(report["search"]["verdict"], "open", "the verdict")
    result.expect_status(1).expect_text("which kept model; timers: model.enough; tick: ")
    expect_equal(report["requirements"][2]["slice"],
                 {"regions": ["counter"], "data": ["count"], "timers": [], "tick": 0, "states": 61,
                  "complete": True}, "the counter's slice")
    expect_equal(report["requirements"][4]["slice"], None, "the slice for `progress`")
    expect_traces_to_replay(report, chart, directory=directory)


def test_check_and_a_built_checker_agree(directory: Path) -> None:
    chart = bakery_write(directory)
    checked = report_in("", chart, *SHORT, directory=directory)
    expect(checked["requirements"][0]["slice"], "no slice was proved")
    built = built_report(chart, *SHORT, directory=directory)
    for key in ("requirements", "findings", "coverage"):
        expect_equal(built[key], checked[key], f"the {key}")


def test_walks_alone_prove_no_slice(directory: Path) -> None:
    report = check(bakery_write(directory), *SHORT, "--mode", "walk", directory=directory)[1]
    expect_equal([each["slice"] for each in report["requirements"]], [None] * 5, "the slices")


def test_a_bad_choice_of_slices_is_refused(directory: Path) -> None:
    result = lurch("check", bakery_write(directory), directory=directory, LURCH_SLICES="all")
    result.expect_status(3).expect_text("LURCH_SLICES is 'all', and may be none or only")


def cases() -> list[Case]:
    return cases_in(__name__, "slices")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
