"""Tests of where the user's C and the chart's own code meet."""

from pathlib import Path

from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.host import FILES, checked, on, write
from tests.drivers.product import expect_equal, lurch

UNSIGNED = """uint32_t then = 4294967290u, one = 1; uint8_t small = 1; int64_t wide = 1;
uint32_t now(void) { return 4; }
size_t length(void) { return 0; }
"""
WRAPPING = ["now() - then == 10", "one - 2 > 0", "then + then < then", "!(one > -1)", "-one > 0",
            "small - 2 < 0", "one - 2.0 < 0", "then * 2 == 4294967284", "wide < then",
            "0xFFFFFFFF + small == 0", "(now() - then) % 4 == 2", "((one & 3) | 4) == 5"]


def test_unsigned_integers_wrap_in_a_chart_in_c(directory: Path) -> None:
    write(directory, UNSIGNED, on("go", "", " && ".join(WRAPPING), "b"), datamodel="cplusplus")
    expect_equal(checked(directory, "--require", "exact")["findings"], [], "findings")
    inexact = ["length() - 1 > 0", "then * then == 36"]
    write(directory, UNSIGNED, *(on("go", "", each, "b") for each in inexact),
          datamodel="cplusplus")
    expect_equal([each["text"] for each in checked(directory)["model"]["guessed"]], inexact,
                 "what is guessed")


def test_rounding_to_a_float_is_guessed_in_a_chart_in_c(directory: Path) -> None:
    rounded = ["third() * 3 == 1", "big + 1 == big", "big == 16777217"]
    exact = ["third() * 3.0 != 1", "-third() != 0", "big == 16777216"]
    write(directory, "float big = 16777216; float third(void) { return 1.0f / 3; }",
          *(on(f"go{at}", "", each, "b") for at, each in enumerate(rounded + exact)),
          datamodel="cplusplus")
    report = checked(directory)
    expect_equal([each["text"] for each in report["model"]["guessed"]], rounded, "what is guessed")
    expect_equal(report["findings"], [], "findings")


UNSEEN = """int n, cells[2]; struct { unsigned on : 1; } bits;
void bump(void) { n = 1; }
int sum(void) { return n + cells[0] + bits.on; }
#define SET(value) (n = (value))
#define CELL (cells[n])
"""


def test_skipped_code_that_may_change_the_c_leaves_a_requirement_open(directory: Path) -> None:
    def status(datamodel: str, script: str, cond: str = "") -> str:
        write(directory, UNSEEN, on("go", script, cond), datamodel=datamodel)
        return str(checked(directory, "--invariant", "sum() == 0")["requirements"][0]["status"])

    for script in ("cells[0] = 1", "bits.on = 1", "SET(1)", "CELL = 1", "later(bump)",
                   "later(function () { n++; })", "while (busy()) bump();", "fill(cells)"):
        expect_equal(status("ecmascript", script), "open", f"the status with {script}")
    for script in ("(void)bump();", "fill(&n);"):
        expect_equal(status("cplusplus", script), "open", f"the status with {script}")
    expect_equal(status("ecmascript", "", "SET(1)"), "open", "the status with a macro in a guard")
    expect_equal(status("ecmascript", "show(n, sum())", "cells[0] == n"), "proved",
                 "the status with code that only reads")


def test_errno_lasts_from_call_to_call(directory: Path) -> None:
    write(directory, """#include <errno.h>
          bool parse(const char *text) { errno = 0; return strtol(text, NULL, 10) > 0; }
          bool overflowed(void) { return errno == ERANGE; }""",
          on("good", "parse('1')"), on("bad", f"parse('{'9' * 30}')"))
    report = checked(directory, "--reachable", "overflowed()", "--require", "exact")
    expect_equal(report["requirements"][0]["trace"], ["bad"], "the trace")
    expect_equal(report["search"]["states"], 4, "states")


def test_a_weak_definition_gives_way(directory: Path) -> None:
    write(directory, "__attribute__((weak)) const int LIMIT = 1;\n"
          "__attribute__((weak)) int level(void) { return 1; }",
          on("go", "", "LIMIT == 2 && level() == 2", "b"))
    (directory / "board.c").write_text("const int LIMIT = 2; int level(void) { return 2; }")
    expect_equal(checked(directory, "board.c", "--require", "exact")["findings"], [], "findings")


def test_a_constructor_runs_first_and_may_not_fail(directory: Path) -> None:
    code = "int n; __attribute__((constructor)) static void start(void) {{ {}; }}"
    write(directory, code.format("n = abs(n) + 1"), on("go", "", "n == 1", "b"))
    expect_equal(checked(directory, "--jobs", "2")["findings"], [], "findings")
    deep = "volatile char room[99]; room[0] = 1; if (room[0]) start(); n = room[1]"
    for failure in ("assert(n)", "n = lurch_any(0, 1)", "exit(0)", "for (;;)", deep):
        write(directory, code.format(failure), on("go", "", "n == 1", "b"))
        result = lurch("check", *FILES, "--junit", "report.xml", directory=directory)
        result.expect_status(2).expect_text("a constructor in the C fails")


def test_a_destructor_never_runs(directory: Path) -> None:
    code = "int n = 1; __attribute__((destructor)) static void stop(void) { assert(!n); }"
    write(directory, code, on("go", "", "n == 1", "b"))
    lurch("check", *FILES, directory=directory).expect_status(0)


def cases() -> list[Case]:
    return cases_in(__name__, "host")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
