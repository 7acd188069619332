"""Tests of where the user's C and the chart's own code meet."""

from pathlib import Path

from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.host import checked, on, write
from tests.drivers.product import expect_equal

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
    expect_equal(status("ecmascript", "show(n, sum())", "cells[0] == CELL"), "proved",
                 "the status with code that only reads")


def cases() -> list[Case]:
    return cases_in(__name__, "host")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
