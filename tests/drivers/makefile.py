"""The project's own Makefile: what it prints, and how many jobs it runs.

usage: python3 -m tests.drivers.makefile [PART_OF_A_NAME]...
"""

import re
from pathlib import Path

from tests.drivers.builds import UNINHERITED
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import PROJECT, Run, expect, expect_equal, run


def make(directory: Path, *arguments: str, environment: str = "MAKEFLAGS=") -> Run:
    return run(*UNINHERITED, "V=", environment, "make", f"BUILD={directory}/build", *arguments,
               directory=PROJECT).expect_status(0)


def test_one_line_for_each_file(directory: Path) -> None:
    target = f"{directory}/build/generator/base/memory.o"
    expect_equal(make(directory, target).output.split(), ["CC", target], "the output")
    expect_equal(make(directory, "-B", "-s", target).output, "", "the output with -s")
    make(directory, "-B", "V=1", "WARNINGS=", target).expect_text(" -Werror=switch ")


def test_all_cores_unless_the_user_chooses(directory: Path) -> None:
    def jobs(*arguments: str, environment: str = "MAKEFLAGS=") -> list[str]:
        (directory / "rules.mk").write_text('jobs: ; @echo "$$MAKEFLAGS"\nother: ; @:\n')
        files = ("-f", "Makefile", "-f", f"{directory}/rules.mk")
        output = make(directory, *files, "jobs", *arguments, environment=environment).output
        return re.findall(r"(?:^| )-j(\d+)", output)

    cores = run("nproc", directory=directory).output.strip()
    expect_equal(jobs(), [cores], "the jobs by default")
    expect_equal(jobs("-j97"), ["97"], "the jobs with -j")
    expect_equal(jobs(environment="MAKEFLAGS=-j97"), ["97"], "the jobs with MAKEFLAGS")
    expect_equal(jobs("other"), [], "the jobs for two goals")


def test_clean_comes_before_the_next_goal(directory: Path) -> None:
    target = directory / "build/generator/base/memory.o"
    make(directory, str(target))
    make(directory, "-j2", "clean", str(target))
    expect(target.exists(), "`clean` removed what the next goal made, or it was not made again")


def cases() -> list[Case]:
    return cases_in(__name__, "makefile")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
