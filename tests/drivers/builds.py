"""Tests of lurch in a user's build: its makefile, installed, and the C that `gen` writes."""

import os
import re
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from tests.drivers import hostile
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import LURCH, PROJECT, Run, expect, expect_equal, lurch, run

# What the make that runs the tests would otherwise pass to a user's.
UNINHERITED = ["env", *(f"--unset={name}" for name in "MAKEFLAGS MAKELEVEL MFLAGS LURCH".split())]
SCXML = '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">{}</scxml>'
INCLUDE = '<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="{}"/>'
SWITCH = """<state id="off"><transition event="flip" target="on"/></state>
            <state id="on"><transition event="flip" target="off"/></state>"""


def project_make(*arguments: str) -> Run:
    """Never builds, since other tests are using the build."""
    words = ("make", "--old-file=all", f"BUILD={Path(LURCH).parent}", *arguments)
    return run(*UNINHERITED, *words, directory=PROJECT)


class User:
    """Runs commands in an empty folder, with lurch installed nearby."""

    def __init__(self, directory: Path) -> None:
        self.prefix, self.folder = directory / "prefix", directory / "work"
        self.folder.mkdir()
        project_make("install", f"PREFIX={self.prefix}").expect_status(0)

    def run(self, *command: str | Path) -> Run:
        path = f"PATH={self.prefix}/bin:{os.environ['PATH']}"
        packages = f"PKG_CONFIG_PATH={self.prefix}/lib/pkgconfig"
        flags = f"LURCH_CFLAGS={os.environ.get('LURCH_CFLAGS', '')} -O0"
        return run(*UNINHERITED, path, packages, flags, *command, directory=self.folder)

    def write(self, name: str, text: str) -> None:
        time.sleep(0.02)  # a file's time has the grain of the kernel's tick
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text, "utf-8")


def completions(user: User, line: str) -> list[str]:
    """What bash offers after `lurch LINE`."""
    script = f""". {user.prefix}/share/bash-completion/completions/lurch
                 COMP_WORDS=(lurch "$@") COMP_CWORD=$#
                 _lurch lurch "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
                 printf '%s\\n' "${{COMPREPLY[@]}}" | sort"""
    return user.run("bash", "-c", script, "bash", *line.split(" ")).output.splitlines()


def write_two_charts(user: User) -> None:
    """`whole` reads an include, a script and an invoked chart. `lamp` reads nothing."""
    user.write("lamp.scxml", SCXML.format(SWITCH))
    user.write("parts/child.scxml", SCXML.format(SWITCH))
    user.write(
        "parts/the body.xml",
        f'<state xmlns="http://www.w3.org/2005/07/scxml" id="b">{SWITCH}</state>',
    )
    user.write("parts/code.js", "var n = 0;")
    body = f'<invoke src="parts/child.scxml"/>{INCLUDE.format("parts/the body.xml")}'
    user.write(
        "whole.scxml", SCXML.format(f'<script src="parts/code.js"/><state id="a">{body}</state>')
    )


def expect_rebuilds(user: User, build: Callable[[], Run]) -> None:
    """Make and CMake must both rebuild the checkers of write_two_charts just when they should."""

    def expect_built(subject: str, *names: str) -> None:
        built = re.findall(r"lurch build (\w+)", build().expect_status(0).output)
        expect_equal(sorted(built), list(names), f"rebuilt after {subject}")

    expect_built("nothing was built", "lamp", "whole")
    user.write("notes.txt", "")
    expect_built("no change")
    for name in ("whole.scxml", "parts/child.scxml", "parts/the body.xml", "parts/code.js"):
        user.write(name, (user.folder / name).read_text("utf-8") + "\n")
        expect_built(f"{name} changed", "whole")
    user.write("lamp.lurch", "reachable In('on')")
    os.utime(user.folder / "lamp.lurch", (1, 1))
    expect_built("an old settings file came", "lamp")
    user.write("lamp.lurch", "reachable In('off')")
    expect_built("the settings changed", "lamp")
    (user.folder / "lamp.lurch").unlink()
    expect_built("the settings went", "lamp")
    expect_built("no change")


def test_make_rebuilds_only_what_changed(directory: Path) -> None:
    user = User(directory)
    write_two_charts(user)
    user.write(
        "Makefile",
        "CC = false\nexport CC\ninclude $(shell pkg-config --variable=makefile lurch)\n"
        "LURCH_CHARTS = lamp.scxml whole.scxml\ntest: lurch-check\n",
    )
    expect_rebuilds(user, lambda: user.run("make", "-j2"))
    failed = user.run(
        "make", "LURCH_SETTINGS_lamp.scxml=--invariant \"In('off')\"", "LURCH_REPORTS=junit"
    )
    failed.expect_status(2).expect_text("error[invariant]")
    expect("<failure" in (user.folder / "lurch-build/lamp.xml").read_text(), "no JUnit failure")
    user.run("make", "lurch-clean").expect_status(0)
    expect_equal(list((user.folder / "lurch-build").iterdir()), [], "files after lurch-clean")
    user.run("make", "LURCH_CHARTS=").expect_status(2).expect_text("names no chart")
    user.run("make", "LURCH_CHARTS=absent.scxml").expect_status(2).expect_text("absent.scxml")


def test_make_notices_a_missing_include_arrive(directory: Path) -> None:
    user = User(directory)
    user.write("charts/lamp.scxml", SCXML.format(SWITCH + INCLUDE.format("late.xml")))
    include = "include $(shell pkg-config --variable=makefile lurch)"
    user.write("Makefile", f"LURCH_CHARTS = charts/lamp.scxml\ntest: lurch-check\n{include}\n")
    user.run("make").expect_status(0).expect_text("skipped")
    expect("lurch build" not in user.run("make").output, "rebuilt with no change")
    user.write("charts/late.xml", '<state xmlns="http://www.w3.org/2005/07/scxml" id="late"/>')
    user.run("make").expect_text("3 states")


def test_make_keeps_a_hostile_file_name_as_text(directory: Path) -> None:
    user = User(directory)
    hostile.write(user.folder, "a*/<script>\"']]>$(error)$(hurt)`m4_dnl'#.scxml")
    include = "include $(shell pkg-config --variable=makefile lurch)"
    user.write("Makefile", f"{include}\nLURCH_CHARTS = $(wildcard */*.scxml)\ntest: lurch-check\n")
    user.run("make").expect_status(2).expect_text("error[deadlock]")
    again = user.run("make").expect_text("error[deadlock]")
    expect("lurch build" not in again.output, f"rebuilt with no change: {again}")
    user.write("a;b.scxml", SCXML.format(SWITCH))
    refused = user.run("lurch", "gen", "a;b.scxml", "-o", "a.c", "--depfile", "a.d")
    refused.expect_status(2).expect_text("cannot name")


def source_of(chart: Path, directory: Path) -> Run:
    return lurch("gen", chart, "--engine", "scalar", "-o", "-", directory=directory)


def test_the_drawbridge_reads_as_its_chart_does(directory: Path) -> None:
    source = source_of(PROJECT / "examples/drawbridge.scxml", directory).expect_status(0)
    lines = source.output.splitlines()
    expect(len(lines) < 450, f"the checker has {len(lines)} lines")
    for text in ("lurch_fired(run, from_open_to_closing);", "ENTER(in_barrier, closing);",
                 "state->next_event = event_ship_arrives;"):
        expect(text in map(str.strip, lines[:60]), f"the first screen lacks {text}")
    source.expect_text("for (int i = 0; i < state->hidden_timers_length; i++) {")
    source.expect_text("while (").expect_text("state->next_internal_queue_length++;")
    expect_equal(re.findall(r"goto|for \(;;\)|_part\b|moves_0", source.output), [], "plumbing")


def test_generated_code_names_things_and_jumps_only_where_it_must(directory: Path) -> None:
    faults = {
        "a goto to the next line": r"goto (\w+);[\s}]*\1:",
        "an event by number": r"(?:next_event (?:[!=]?=)|LURCH_TOOK,) \d",
        "a state or transition by number": r"run->entered\[\d|lurch_fired\(run, \d",
        "a store that the next one undoes": r"SET\((in_\w+), 0\);\s*ENTER\(\1,",
    }
    charts = [chart for folder in ("meaning", "systems", "guesses")
              for chart in sorted((PROJECT / "tests/charts" / folder).glob("*.scxml"))]
    sources = {chart.name: source_of(chart, directory).expect_status(0).output for chart in charts}
    expect(sources, "there are no charts")
    for fault, pattern in faults.items():
        expect_equal([name for name in sources if re.search(pattern, sources[name])], [], fault)


def test_a_checker_without_lanes_needs_none_of_their_headers(directory: Path) -> None:
    for header in (PROJECT / "runtime").glob("lurch*.h"):
        if header.name != "lurch_lanes.h":
            shutil.copy(header, directory)
    source = source_of(PROJECT / "examples/drawbridge.scxml", directory).expect_status(0)
    (directory / "checker.c").write_text(source.output, "utf-8")
    strictly = "-std=c11 -O2 -Wall -Wextra -Werror -c checker.c".split()
    run(os.environ.get("LURCH_CC", "cc"), *strictly, directory=directory).expect_status(0)


def cases() -> list[Case]:
    return cases_in(__name__, "build")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
