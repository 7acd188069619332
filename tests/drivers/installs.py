"""Tests of the ways to install lurch, and of what an installation offers beyond the command."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.drivers import hostile, teams
from tests.drivers.builds import User, completions, expect_rebuilds, project_make, write_two_charts
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import PROJECT, Run, expect, expect_equal, run

ORDINARY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] * (os.geteuid() == 0)
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
QUICK_BUILD = "make -s -j2 CFLAGS=-O0"


class Sandbox:
    """A folder outside the checkout, and an ordinary user with no home and a bare environment."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def shell(self, script: str, where: Path | None = None, prefix: Path | None = None) -> Run:
        variables = ["HOME=/nonexistent", f"PATH={SYSTEM_PATH}", f"TOP={self.folder}"]
        if prefix:
            variables += [
                f"PATH={prefix}/bin:{SYSTEM_PATH}",
                f"PKG_CONFIG_PATH={prefix}/lib/pkgconfig",
            ]
        command = (*ORDINARY, "env", "-i", *variables, "sh", "-ec", script)
        return run(*command, directory=where or self.folder)

    def expect_working(self, installed: Path) -> None:
        """Moves the tree, makes it read-only, and uses the examples that are in it."""
        name = self.folder / f"moved-{installed.name}"
        self.shell(f"mv {installed} {name}; chmod -R a-w {name}").expect_status(0)
        examples, out = name / "share/doc/lurch/examples", f"{name}-out"
        self.shell("touch probe", examples).expect_status(1)
        result = self.shell("lurch check drawbridge.scxml --html -", examples, name)
        result.expect_status(1).expect_text("1 error found")
        result = self.shell(f"make -j2 test CC=false LURCH_BUILD={out}", examples / "make", name)
        result.expect_status(0).expect_text("complete")
        cmake = (
            f"cmake -S . -B {out}/cmake; cmake --build {out}/cmake; ctest --test-dir {out}/cmake"
        )
        self.shell(cmake, examples / "cmake", name).expect_status(0).expect_text(
            "100% tests passed"
        )
        self.shell(f"families/generate queens 4 {out}/queens", examples).expect_status(0)
        by_hand = f"""lurch gen drawbridge.scxml -o {out}/chart.c; cd {out}
                      cc chart.c $(pkg-config --cflags --libs lurch); ./a.out"""
        self.shell(by_hand, examples, name).expect_status(1).expect_text("error[invariant]")


@contextmanager
def sandbox() -> Iterator[Sandbox]:
    with tempfile.TemporaryDirectory(prefix="lurch-install-") as name:
        os.chmod(name, 0o777)
        yield Sandbox(Path(name))


def tarball_make(directory: Path) -> Path:
    project_make("dist", f"BUILD={directory}").expect_status(0)
    return next(directory.glob("lurch-*.tar.gz"))


def test_from_the_tarball_and_its_deb(directory: Path) -> None:
    """One build serves both, and is gone before either is used."""
    with sandbox() as box:
        os.chmod(shutil.copy(tarball_make(directory), box.folder / "source.tar.gz"), 0o644)
        box.shell(
            f"""tar xf source.tar.gz; cd lurch-*/
                {QUICK_BUILD} install PREFIX=$TOP/prefix; {QUICK_BUILD} deb dist
                mv build/*.deb $TOP; cd $TOP; rm -r lurch-*/
                mkdir -p root/var/lib/dpkg
                dpkg --root=root --log=log --force-not-root --force-depends --install *.deb"""
        ).expect_status(0)
        depends = box.shell("dpkg-deb --field *.deb Depends").expect_status(0)
        for package in ("libxml2", "libjansson", "m4", "gcc"):
            depends.expect_text(package)
        box.expect_working(box.folder / "prefix")
        box.expect_working(box.folder / "root/usr")


def test_from_a_clone(directory: Path) -> None:
    with sandbox() as box:
        origin = PROJECT
        if not (PROJECT / ".git").exists():
            run("tar", "xf", tarball_make(directory), directory=directory).expect_status(0)
            origin = next(directory.glob("lurch-*/"))
            commit = "git init; git add .; git -c user.name=test -c user.email= commit -m test"
            run("sh", "-ec", commit, directory=origin).expect_status(0)
        run("git", "clone", origin.as_uri(), "clone", directory=box.folder).expect_status(0)
        run("chmod", "-R", "a+rwX", "clone", directory=box.folder).expect_status(0)
        box.shell(f"{QUICK_BUILD} -C clone install PREFIX=$TOP/prefix; rm -rf clone").expect_status(
            0
        )
        box.expect_working(box.folder / "prefix")


def test_destdir_and_uninstall(directory: Path) -> None:
    stage = directory / "it's a stage"
    places = (f"DESTDIR={stage}", "PREFIX=/opt/tools")
    neighbour = stage / "opt/tools/bin/other"
    neighbour.parent.mkdir(parents=True)
    neighbour.write_text("")
    for _ in range(2):
        project_make("install", *places).expect_status(0)
    run(
        stage / "opt/tools/bin/lurch",
        "check",
        PROJECT / "examples/drawbridge.scxml",
        directory=directory,
    ).expect_status(1)
    project_make("uninstall", *places).expect_status(0)
    expect_equal([path for path in stage.rglob("*") if path.is_file()], [neighbour], "files left")
    project_make("uninstall", *places).expect_status(2).expect_text("not installed")


def test_cmake_rebuilds_only_what_changed(directory: Path) -> None:
    """The project's own compiler is one for another machine, and fails if it is ever run."""
    user = User(directory)
    write_two_charts(user)
    user.write(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.20)
           project(two NONE)
           enable_testing()
           find_package(Lurch 0.1 REQUIRED)
           lurch_add_test(NAME lamp CHARTS lamp.scxml SETTINGS ${CLAIM} REPORTS sarif)
           lurch_add_test(whole.scxml)""",
    )
    cross = ("-DCMAKE_SYSTEM_NAME=Generic", "-DCMAKE_C_COMPILER=false")
    user.run("cmake", "-B", "../out", f"-DCMAKE_PREFIX_PATH={user.prefix}", *cross).expect_status(0)
    expect_rebuilds(user, lambda: user.run("CC=false", "cmake", "--build", "../out", "-j2"))
    user.run("ctest", "--test-dir", "../out").expect_status(0).expect_text("out of 2")
    user.run("cmake", "../out", "-DCLAIM=--invariant;In('off') && '$(a)\"@b@' != ''").expect_status(
        0
    )
    user.run("cmake", "--build", "../out").expect_status(0)
    user.run("ctest", "--test-dir", "../out").expect_status(8).expect_text("lamp (Failed)")
    expect("$(a)" in (directory / "out/lurch/lamp.sarif").read_text(), "a flag was expanded")


def test_cmake_takes_each_and_a_baseline(directory: Path) -> None:
    user = User(directory)
    teams.write(user.folder, **{"a/main": teams.STUCK, "b/main": teams.STUCK})
    teams.baseline_make("--each", "a/main.scxml", directory=user.folder)
    user.write(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.20)
           project(many NONE)
           enable_testing()
           find_package(Lurch REQUIRED)
           lurch_add_test(NAME old CHARTS a/main.scxml BASELINE baseline.json OPTIONS --quiet)
           lurch_add_test(NAME new CHARTS b/main.scxml BASELINE baseline.json)
           lurch_add_test(NAME both EACH CHARTS a/main.scxml b/main.scxml BASELINE baseline.json
                          REPORTS junit)""",
    )
    user.run("cmake", "-B", "../out").expect_status(0)
    user.run("cmake", "--build", "../out").expect_status(0)
    result = user.run("ctest", "--test-dir", "../out", "-V").expect_text("2 tests failed out of 3")
    result.expect_text("new (Failed)").expect_text("2 charts: 1 passed, 1 failed")
    expect("<skipped" in (directory / "out/lurch/both.xml").read_text(), "no case is skipped")


def test_cmake_keeps_a_hostile_file_name_as_text(directory: Path) -> None:
    user = User(directory)
    name = hostile.write(user.folder, "a*/<script>'[[]]>$(error)`m4_dnl'.scxml")
    user.write(
        "CMakeLists.txt",
        f"""cmake_minimum_required(VERSION 3.20)
            project(odd NONE)
            enable_testing()
            find_package(Lurch REQUIRED)
            lurch_add_test(NAME odd CHARTS [=[{name}]=])""",
    )
    user.run("cmake", "-B", "../out").expect_status(0)
    user.run("cmake", "--build", "../out").expect_status(0)
    user.run("ctest", "--test-dir", "../out", "-V").expect_text("error[deadlock]")


def test_bash_completes(directory: Path) -> None:
    user = User(directory)
    for name in ("my door.scxml", "my.json", "my.txt"):
        user.write(name, "")
    expected = {
        "rep": ["replay", "report"],
        "check --inv": ["--invariant"],
        "check --mode ": ["auto", "exhaust", "walk"],
        "report --to s": ["sarif"],
        "check my": ["my door.scxml"],
        "report my": ["my.json"],
        "replay --trace my.t": ["my.txt"],
    }
    for line, words in expected.items():
        expect_equal(completions(user, line), words, line)


def cases() -> list[Case]:
    return cases_in(__name__, "install")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
