"""Tests of users' builds in folders with odd names, such as those that CI systems make."""

from functools import partial
from pathlib import Path

from tests.drivers.builds import INCLUDE, SCXML, User
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import Run, expect

PART = '<state xmlns="http://www.w3.org/2005/07/scxml" id="{}"/>'
FOLDERS = {
    "percent": "feature%2Fx",
    "equals": "label=linux",
    "space": "my work (2) é",
    "hash": "issue#7",
    "dollar": "$HOME",
    "colon": "10:30",
    "quotes": "it's@a,b&c",
    "wildcards": "[w]a?",
}
GENERATORS = {"make": "Unix Makefiles", "ninja": "Ninja"}


def write_chart(user: User, folder: str) -> None:
    """It fails just when one of its two parts has the state `bad`. One of them is absent."""
    parts = INCLUDE.format("part.xml") + INCLUDE.format("late.xml")
    user.write(f"{folder}/main.scxml", SCXML.format(f'<state id="top">{parts}</state>'))
    user.write(f"{folder}/main.lurch", "end true\ninvariant In('good')\n")
    user.write(f"{folder}/part.xml", PART.format("good"))
    for name in ("main.scxml", "main.lurch", "part.xml"):
        user.write(f"wax/{name}", "")  # for a wildcard to match by mistake


def break_chart(user: User, folder: str) -> None:
    body = PART.format("bad") + PART.format("good")
    user.write(f"{folder}/part.xml", PART.format("both").replace("/>", f">{body}</state>"))


def expect_idle(build: Run) -> None:
    expect("lurch build" not in build.expect_status(0).output, f"rebuilt with no change: {build}")


def cmake_case(folder: str, generator: str, is_inside: bool, directory: Path) -> None:
    user = User(directory)
    write_chart(user, folder)
    user.write(
        f"{folder}/CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.20)
           project(odd NONE)
           enable_testing()
           find_package(Lurch REQUIRED)
           lurch_add_test(main.scxml)""",
    )
    out = f"{folder}/out" if is_inside else "out"
    build = partial(user.run, "cmake", "--build", out)
    test = partial(user.run, "ctest", "--test-dir", out, "-V")
    user.run("cmake", "-S", folder, "-B", out, "-G", generator).expect_status(0)
    if "#" in out or (generator != "Ninja" and ("#" in folder or ":" in folder)):
        build()  # CMake allows no custom target here, or cannot write a makefile that works
        build = test
    build().expect_status(0).expect_text("lurch build")
    expect_idle(build())
    expect_idle(test())
    user.write(f"{folder}/late.xml", PART.format("late"))
    build().expect_status(0).expect_text("lurch build")
    break_chart(user, folder)
    test().expect_status(8).expect_text("error[invariant]")
    user.write(f"{folder}/part.xml", "<state")
    expect(build().status, "a malformed chart was built")
    expect(not (user.folder / out / "lurch/main.checker").exists(), "the old checker is left")


def rule_case(folder: str, depfile: str, directory: Path) -> None:
    """Every name holds the folder, as under $(CURDIR), and the makefile is lurch's rule alone."""
    user = User(directory)
    write_chart(user, folder)
    command = f"lurch gen \"$$IN/main.scxml\" -o \"$$IN/main.c\" --depfile {depfile}"
    user.write("Makefile", f"-include {depfile}\n%.c:\n\t@echo lurch build; {command}\n")
    build = partial(user.run, f"IN={folder}", "make", "-r")
    if "=" in folder and depfile == "main.d":
        build("first.c").expect_status(2).expect_text("ends in .mk")
        return
    build("first.c").expect_status(0)
    if "=" not in folder:  # which would be an assignment, so there the default goal serves
        build = partial(build, f"{folder}/main.c")
    expect_idle(build())
    break_chart(user, folder)
    build().expect_status(0).expect_text("lurch build")
    (user.folder / folder / "main.lurch").unlink()
    build().expect_status(0).expect_text("lurch build")


def test_a_rule_with_percent_signs_suits_cmake_and_ninja(directory: Path) -> None:
    user, folder = User(directory), FOLDERS["percent"]
    write_chart(user, folder)
    user.write(
        f"{folder}/CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.20)
           project(own NONE)
           set(stem ${CMAKE_BINARY_DIR}/main)
           add_custom_command(OUTPUT ${stem}.c DEPFILE ${stem}.d COMMENT "lurch build"
             COMMAND lurch gen ${CMAKE_SOURCE_DIR}/main.scxml -o ${stem}.c --depfile ${stem}.d)
           add_custom_target(source ALL DEPENDS ${stem}.c)""",
    )
    for tool, generator in GENERATORS.items():
        out = f"{folder}/{tool}"
        user.run("cmake", "-S", folder, "-B", out, "-G", generator).expect_status(0)
        user.run("cmake", "--build", out).expect_status(0)
        break_chart(user, folder)
        user.run("cmake", "--build", out).expect_status(0).expect_text("lurch build")


def cases() -> list[Case]:
    found = cases_in(__name__, "folder")
    for name, folder in FOLDERS.items():
        found += [Case(f"folder-{depfile}-{name}", partial(rule_case, folder, depfile))
                  for depfile in ("main.mk", "main.d")]
        found += [Case(f"folder-cmake-{tool}-{name}", partial(cmake_case, folder, generator, True))
                  for tool, generator in GENERATORS.items()]
    return found + [
        Case(f"folder-cmake-{tool}-hash-apart", partial(cmake_case, "#", generator, False))
        for tool, generator in GENERATORS.items()
    ]


if __name__ == "__main__":
    run_and_finish(chosen(cases))
