"""The tiers of `lurch check`. The report is the same whichever of them takes which steps."""

import shutil
from functools import partial
from pathlib import Path
from random import Random

from tests.drivers.families import family_write
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import LURCH, PROJECT, Json, Run, expect, expect_equal, lurch, run
from tests.drivers.product import with_report

# A compiler of the user's own makes one whole program, with no tiers.
USUAL = {"LURCH_CC": "", "LURCH_CFLAGS": "", "LURCH_CACHE": "cache"}
SEARCHES = {
    "philosophers 6": ("--progress", "In('eating0')"),
    "peterson 4": ("--mode", "walk", "--paths", "3000"),
    "queens 12": ("--first",),
    "peterson-safe 3": ("--mode", "exhaust"),
}


def timeless(report: Json) -> Json:
    return {**report, "search": {**report["search"], "seconds": 0}}


def report_in(tiers: str, *arguments: str | Path, directory: Path) -> Json:
    command = partial(lurch, "check", *arguments, LURCH_TIERS=tiers, **USUAL)
    result, report = with_report(command, directory)
    result.expect_status(0, 1)
    return timeless(report)


def built_report(chart: str, *options: str, directory: Path) -> Json:
    lurch("build", chart, "-o", "checker", directory=directory).expect_status(0)
    return timeless(with_report(partial(run, "./checker", *options), directory)[1])


def switch_run(model: str, directory: Path) -> None:
    chart = family_write(model, directory)
    quick = report_in("quick", chart, *SEARCHES[model], directory=directory)
    for polls in [0, *Random(model).sample(range(1, 12), 3)]:
        expect_equal(report_in(str(polls), chart, *SEARCHES[model], directory=directory), quick,
                     f"the report with a switch after {polls} rounds")


def test_check_and_a_built_checker_find_the_same_in_lanes(directory: Path) -> None:
    chart = family_write("peterson 7", directory)
    options = ("--mode", "walk", "--paths", "40000")
    checked = report_in("", chart, *options, directory=directory)
    expect(checked["search"]["lane_paths"] and checked["findings"], "no lanes, or no finding")
    expect_equal(built_report(chart, *options, directory=directory), checked, "the report")


def test_a_search_goes_on_if_its_lanes_cannot_be_built(directory: Path) -> None:
    chart = directory / family_write("philosophers-safe 24", directory)
    head, tail = chart.read_text().split("<datamodel>")
    chart.write_text(f"""{head}<datamodel><data id="share" expr="0.5"/>{tail}""".replace(
        "</transition>", """<assign location="share" expr="share / 3"/></transition>""", 1))
    report = report_in("", chart, "--invariant", "share < 1", "--mode", "walk", "--paths", "30000",
                       directory=directory)
    expect("not whole" in report["search"]["why_not_lanes"], f"no reason: {report['search']}")


def with_tools(names: list[str], *arguments: str | Path, directory: Path) -> Run:
    """Runs `lurch check` with only these programs on the PATH."""
    tools = directory / "tools"
    shutil.rmtree(tools, ignore_errors=True)
    tools.mkdir()
    for name in ["m4", *names]:
        (tools / name).symlink_to(shutil.which(name) or name)
    return run(LURCH, "check", *arguments, directory=directory, PATH=str(tools), CC="",
               LURCH_TIERS="", **USUAL)


def test_either_compiler_is_enough_for_scalar_walks(directory: Path) -> None:
    chart = PROJECT / "examples/drawbridge.scxml"
    for names in (["tcc"], ["cc", "as", "ld"]):
        with_tools(names, chart, directory=directory).expect_status(1).expect_text("ship.arrives")


def test_lanes_that_cannot_be_compiled_are_an_error(directory: Path) -> None:
    chart = family_write("philosophers-safe 24", directory)
    result = with_tools(["tcc"], chart, "--mode", "walk", directory=directory)
    result.expect_status(3).expect_text("there is no C compiler")


def test_a_checker_may_need_an_interpreter(directory: Path) -> None:
    """The kernel starts a script as it does an emulator, by giving the interpreter its name."""
    compiler = directory / "compiler"
    compiler.write_text("""#!/bin/sh
        for output; do :; done
        printf '#!/bin/sh\\necho interpreted; exit 1\\n' >"$output"; chmod +x "$output"\n""")
    compiler.chmod(0o755)
    for cache in ("cache", "/dev/null"):
        lurch("check", PROJECT / "examples/clock.scxml", directory=directory, LURCH_CACHE=cache,
              LURCH_CC=str(compiler)).expect_status(1).expect_text("interpreted")


def test_a_mistaken_choice_of_tiers_is_named(directory: Path) -> None:
    result = lurch("check", PROJECT / "examples/clock.scxml", directory=directory,
                   LURCH_TIERS="fast", **USUAL)
    result.expect_status(3).expect_text("LURCH_TIERS is 'fast'")


def cases() -> list[Case]:
    return cases_in(__name__, "tiers") + [
        Case(f"tiers-switch-{model.replace(' ', '-')}", partial(switch_run, model))
        for model in SEARCHES]


if __name__ == "__main__":
    run_and_finish(chosen(cases))
