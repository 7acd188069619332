"""Tests of what can go wrong around lurch: its tools, its cache, the disk, memory and signals.

usage: python3 -m tests.drivers.troubles [PART_OF_A_NAME]...
"""

import json
import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.drivers.caps import capped, caps, chart_write, comes_true, expect_tidy
from tests.drivers.caps import processes_in, temporary
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import LURCH, PATIENCE, PROJECT, Run, expect, expect_equal, run

FAULTY = PROJECT / "examples/drawbridge.scxml"
SOUND = PROJECT / "tests/charts/findings/deadlock_repaired.scxml"
COMPILER = os.environ.get("LURCH_CC", "cc")
# Counts its runs, and writes a file that passes for a program until it is run.
STAND_IN = 'echo >> compiled; for last; do :; done; echo program > "$last"'
# It has no error, and more states than any search can visit.
ENDLESS = """<datamodel><data id="n" expr="0"/></datamodel><state id="s">
  <transition event="a" cond="n != -1"><assign location="n" expr="(3 * n + 1) % 1000000007"/>
  </transition><transition event="b"><assign location="n" expr="n + 1"/></transition></state>"""


def afresh(*arguments: str | Path, directory: Path, before: str = ":", **variables: str) -> Run:
    """With a cache that no other test has used."""
    variables = {"LURCH_CACHE": "cache", "LURCH_DEBUG": ""} | variables
    return capped(*arguments, directory=directory, before=before, **variables)


def script(directory: Path, body: str) -> str:
    path = directory / "tool"
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def compilations(directory: Path, *arguments: str | Path, **variables: str) -> int:
    """How often the stand-in, which must be the script, runs for one `lurch build`."""
    (directory / "compiled").write_text("")
    afresh("build", *arguments, "-o", "checker", directory=directory,
           **{"LURCH_CC": str(directory / "tool")} | variables).expect_status(0)
    return len((directory / "compiled").read_text())


def test_a_missing_tool_is_named(directory: Path) -> None:
    for variable in ("LURCH_CC", "M4"):
        result = afresh("check", SOUND, directory=directory, **{variable: "no-such-tool"})
        result.expect_status(3).expect_text("'no-such-tool'").expect_text("install")
    bare = "PATH=/nonexistent; unset LURCH_CC CC"
    afresh("check", SOUND, directory=directory, before=bare,
           M4="").expect_status(3).expect_text("install GNU m4")
    m4 = shutil.which(os.environ.get("M4", "m4")) or ""
    afresh("check", SOUND, directory=directory, before=bare,
           M4=m4).expect_status(3).expect_text("there is no C compiler")
    expect_tidy(directory)


def test_a_failing_tool_is_explained(directory: Path) -> None:
    half = 'for last; do :; done; echo half > "$last"'
    failures = [
        ("LURCH_CC", "echo 'checker.c:1: gibberish' >&2; exit 1", "failed with status 1"),
        ("LURCH_CC", "echo 'ld: No space left on device' >&2; exit 1", "disk full"),
        ("LURCH_CC", f"{half}; sleep 1000 & kill -9 $$", "killed by signal 9"),
        ("LURCH_CC", "echo 'Killed signal terminated program cc1' >&2; exit 1", "was killed"),
        ("LURCH_CC", "exit 0", "wrote no program"),
        ("M4", "echo gibberish >&2; exit 1", "failed with status 1"),
        ("M4", "echo gibberish", "GNU m4"),
        ("M4", 'm4 "$@" | head -c 2000', "GNU m4"),
        ("M4", "kill -9 $$", "killed by signal 9"),
    ]
    for variable, body, explanation in failures:
        result = afresh("check", SOUND, directory=directory, **{variable: script(directory, body)})
        result.expect_status(3).expect_text(explanation)
        expect("gibberish" not in result.errors, f"the tool's own words got out: {result}")
        expect_equal(list(directory.glob("cache/*")), [], "the cache")
        expect_tidy(directory)


def test_a_program_that_cannot_run_is_no_pass(directory: Path) -> None:
    compiler = script(directory, STAND_IN)
    for form in ("--json", "--junit"):
        result = afresh("check", SOUND, form, "out", directory=directory, LURCH_CC=compiler)
        result.expect_status(3).expect_text("cannot run the checker")


def test_the_cache_is_keyed_on_all_that_counts(directory: Path) -> None:
    script(directory, STAND_IN)
    (directory / "part.js").write_text("var n = 1;")
    chart = chart_write(directory, """<script src="part.js"/>
        <state id="s"><transition event="e" cond="n == 1"/></state>""")
    expect_equal([compilations(directory, chart) for _ in range(2)], [1, 0], "compilations")
    expect_equal(compilations(directory, chart, "--invariant", "n < 2"), 1, "for a flag")
    for variable in ("LURCH_CFLAGS", "CPATH"):
        expect_equal(compilations(directory, chart, **{variable: "-Iother"}), 1, f"for {variable}")
    for name, old, new in (("part.js", "1", "2"), (chart, '"s"', '"t"'), ("tool", "echo", " echo")):
        (directory / name).write_text((directory / name).read_text().replace(old, new))
        expect_equal(compilations(directory, chart), 1, f"after a change to {name}")
    (directory / "chart.lurch").write_text("end In('t')")
    expect_equal(compilations(directory, chart), 1, "for a settings file")


def test_a_corrupt_cache_is_mended(directory: Path) -> None:
    afresh("check", FAULTY, directory=directory).expect_status(1)
    [entry] = (directory / "cache").iterdir()
    whole = entry.read_bytes()
    shutil.copy(shutil.which("true") or "", entry)
    result = afresh("check", FAULTY, directory=directory)
    result.expect_status(1).expect_text("is damaged").expect_text("error[invariant]")
    result = afresh("check", FAULTY, "--seed", "2", directory=directory).expect_status(1)
    expect_equal((result.errors, list(entry.parent.iterdir())), ("", [entry]), "after mending")
    expect_equal(entry.stat().st_size, len(whole), "the entry's size")
    expect_tidy(directory)


def test_an_unusable_cache_is_passed_over(directory: Path) -> None:
    (directory / "cache").write_text("a file")
    result = afresh("check", FAULTY, directory=directory).expect_status(1)
    result.expect_text("error[invariant]").expect_text("cannot use the cache 'cache'")
    expect_tidy(directory)


def test_an_unwritable_cache_is_passed_over(directory: Path) -> None:
    """No mode stops root, but a folder in the entry's place does."""
    compiler = script(directory, STAND_IN)
    compilations(directory, SOUND)
    [entry] = (directory / "cache").iterdir()
    entry.unlink()
    entry.mkdir()
    entry.parent.chmod(0o500)
    result = afresh("build", SOUND, "-o", "checker", directory=directory, LURCH_CC=compiler)
    entry.parent.chmod(0o700)
    result.expect_status(0).expect_text("cannot use the cache 'cache'")
    expect_equal((directory / "checker").read_text(), "program\n", "the checker")
    expect_tidy(directory)


def test_the_cache_is_private(directory: Path) -> None:
    afresh("build", SOUND, "-o", "checker", directory=directory, before="umask 0",
           LURCH_CC=script(directory, STAND_IN)).expect_status(0)
    [entry] = (directory / "cache").iterdir()
    for path in (entry.parent, entry):
        expect_equal(oct(path.stat().st_mode & 0o777), "0o700", f"the mode of {path}")
        path.chmod(0o777)
        expect_equal(compilations(directory, SOUND), 1, f"once others may write {path}")
        path.chmod(0o700)


def test_the_cache_is_bounded(directory: Path) -> None:
    script(directory, STAND_IN)
    cache = directory / "cache"
    cache.mkdir(0o700)
    for count, size, kept in ((3, 100 << 20, 2), (1005, 0, 999)):
        for number in range(count):
            with open(cache / f"checker-{number:032}", "wb") as entry:
                entry.truncate(size)
            os.utime(entry.name, (number, number))
        built = [compilations(directory, SOUND, "--queue", str(count), CPATH=str(count))
                 for _ in range(2)]
        expect_equal((built, len(list(cache.iterdir()))), ([1, 0], kept + 1), "runs and entries")
        expect(not (cache / f"checker-{0:032}").exists(), "the oldest entry was kept")


def test_eight_runs_share_a_cache(directory: Path) -> None:
    with ThreadPoolExecutor(8) as pool:
        for result in pool.map(lambda _: afresh("check", FAULTY, directory=directory), range(8)):
            result.expect_status(1).expect_text("error[invariant]")
            expect_equal(result.errors, "", "complaints")
    expect_equal(len(list((directory / "cache").iterdir())), 1, "entries")
    expect_tidy(directory)


def writers(directory: Path) -> list[list[str | Path]]:
    """Each command that writes a file, up to that file's name."""
    capped("check", SOUND, "--json", "run.json", directory=directory).expect_status(0)
    return [["gen", SOUND, "-o"], ["export", SOUND, "--to", "dot", "-o"],
            ["report", "run.json", "--to", "sarif", "-o"],
            ["check", SOUND, "--json"], ["check", SOUND, "--junit"]]


def test_a_full_disk_is_no_pass(directory: Path) -> None:
    for command in writers(directory):
        for output, cause in (("/dev/full", "No space left"), ("absent/out", "No such file")):
            result = capped(*command, output, directory=directory)
            result.expect_status(3).expect_text(output).expect_text(cause)
        for redirection in ("exec >/dev/full", "exec >&-"):
            result = capped(*command, "-", directory=directory, before=redirection)
            result.expect_status(3).expect_text("cannot write to standard output")
    result = capped("check", SOUND, directory=directory, before="exec >/dev/full")
    result.expect_status(3).expect_text("cannot write to standard output")
    expect_tidy(directory)


def test_a_tool_that_fills_the_disk_is_explained(directory: Path) -> None:
    """The disk is a tiny one that only this command sees, where the system allows that."""
    private = ("unshare", "--map-root-user", "--mount", "sh", "-c")
    disk = temporary(directory)
    if run(*private, "mount -t tmpfs none tmp", directory=directory).status != 0:
        print("Skipped: a real full disk, as this user cannot mount one.")
        return
    for kilobytes in (8, 32, 128):
        steps = f'mount -t tmpfs -o size={kilobytes}k none tmp && "$@"; echo "$? [$(ls -A tmp)]"'
        result = run(*private, steps, "sh", *caps(), LURCH, "check", SOUND, directory=directory,
                     TMPDIR=disk, LURCH_CACHE="cache", LURCH_CC=COMPILER)
        expect_equal(result.output, "3 []\n", "the status and what is left")
        expect("disk full" in result.errors or "No space left" in result.errors, str(result))


def test_a_failed_write_keeps_the_old_output(directory: Path) -> None:
    """A limit on a file's size stops a write part of the way, as a disk that fills up does."""
    (directory / "out").write_text("old")
    for command in writers(directory):
        result = capped(*command, "out", directory=directory, before="ulimit -f 1")
        expect("too large" in result.errors or "file's size" in result.errors, str(result))
        expect_equal((result.status, (directory / "out").read_text()), (3, "old"), str(result))
    script(directory, 'for last; do :; done; head -c 2000000 /dev/zero > "$last"')
    compilations(directory, SOUND)
    result = afresh("build", SOUND, "-o", "out", directory=directory, before="ulimit -f 1000",
                    LURCH_CC=str(directory / "tool"))
    result.expect_status(3).expect_text("cannot write 'out'")
    expect_equal((directory / "out").read_text(), "old", "the output")
    expect_tidy(directory)


def test_a_closed_pipe_is_no_pass(directory: Path) -> None:
    os.mkfifo(directory / "pipe")
    closed = "exec 3<>pipe >pipe 3<&-"
    for command in (["check", str(SOUND)], ["check", str(SOUND), "--junit", "out"]):
        result = capped(*command, directory=directory, before=closed)
        result.expect_status(3).expect_text("cannot write to standard output")
    result = capped("gen", SOUND, "-o", "-", directory=directory, before=closed)
    result.expect_status(128 + signal.SIGPIPE).expect_text("pipe is closed")
    expect_tidy(directory)


def test_an_input_is_never_overwritten(directory: Path) -> None:
    chart = chart_write(directory, """<script src="script.js"/><xi:include href="part.xml"/>
        <datamodel><data id="d" src="data.json"/></datamodel>
        <state id="s"><invoke type="scxml" src="child.scxml"/></state>""")
    chart_write(directory, '<state id="c"/>', name="child.scxml")
    for name, text in (("script.js", "var n;"), ("part.xml", "<state/>"), ("data.json", "1"),
                       ("chart.lurch", "closed"), ("trace", "go")):
        (directory / name).write_text(text)
    inputs = {path: path.read_bytes() for path in directory.iterdir()}
    (directory / "soft").symlink_to(chart)
    (directory / "hard").hardlink_to(directory / chart)
    replay = f"replay {chart} --trace trace --json"
    commands = [f"{replay} ./{name}" for name in ("soft", "hard", *(path.name for path in inputs))]
    commands += [f"check {chart} --{form} part.xml" for form in ("json", "junit", "sarif", "html")]
    commands += [f"{words} {chart} -o script.js" for words in ("gen", "build", "export --to dot")]
    commands += [f"gen {chart} -o out.c --depfile child.scxml", f"init {chart}",
                 f"replay {chart} --trace - --json trace"]
    for command in commands:
        result = capped(*command.split(), directory=directory, before="exec <trace")
        result.expect_status(2).expect_text("overwrite")
    expect_equal({path: path.read_bytes() for path in inputs}, inputs, "the inputs")
    result = capped("gen", chart, "-o", "out.c", "--depfile", "out.c", directory=directory)
    result.expect_status(2).expect_text("cannot both write")


@contextmanager
def started(*arguments: str | Path, directory: Path,
            **variables: str) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(
        [*caps(), LURCH, *arguments],
        cwd=directory,
        env=os.environ | {"TMPDIR": temporary(directory)} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def ending(process: subprocess.Popen[str]) -> Run:
    output = process.communicate(timeout=PATIENCE)[0]
    return Run(str(process.args), process.returncode, output, "")


def test_a_signal_before_the_search_leaves_nothing(directory: Path) -> None:
    tool = script(directory, 'touch "$TMPDIR/part.o"; sleep 1000 & touch busy; wait')
    for variable in ("M4", "LURCH_CC"):
        for number, message in ((signal.SIGINT, "interrupted"), (signal.SIGTERM, "a signal")):
            with started("build", SOUND, "-o", "out", directory=directory,
                         **{variable: tool}) as process:
                expect(comes_true((directory / "busy").exists), "the tool did not start")
                process.send_signal(number)
                ending(process).expect_status(128 + number).expect_text(message)
            (directory / "busy").unlink()
            expect(not (directory / "out").exists(), "there is an output")
            expect_tidy(directory)


def searchers(directory: Path) -> list[int]:
    """Of all the processes, only a checker that is ready for signals ignores SIGPIPE."""
    found = []
    for process in processes_in(directory):
        with suppress(OSError):
            ignored = Path(f"/proc/{process}/status").read_text().split("SigIgn:")[1].split()[0]
            program = Path(f"/proc/{process}/exe").readlink().name
            is_checker = "checker" in program or program == "loader"
            if is_checker and int(ignored, 16) >> (signal.SIGPIPE - 1) & 1:
                found.append(process)
    return found


@contextmanager
def searching(directory: Path, *options: str) -> Iterator[subprocess.Popen[str]]:
    chart = chart_write(directory, ENDLESS)
    with started("check", chart, "--time", "1000", "--jobs", "1", *options,
                 directory=directory) as process:
        expect(comes_true(lambda: searchers(directory)), "the search did not start")
        yield process
    expect_tidy(directory)


def test_a_signal_in_the_search_still_reports(directory: Path) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        for options in (["--mode", "walk"], ["--mode", "exhaust", "--junit", "report.xml"]):
            with searching(directory, "--json", "report.json", *options) as process:
                process.send_signal(number)
                ending(process).expect_status(130).expect_text("interrupted")
            search = json.loads((directory / "report.json").read_text())["search"]
            expect_equal((search["interrupted"], search["verdict"]), (True, "open"), "the search")
            (directory / "report.json").unlink()
        expect("<error" in (directory / "report.xml").read_text(), "JUnit shows no interrupt")


def test_a_killed_checker_is_no_pass(directory: Path) -> None:
    with searching(directory, "--junit", "report.xml") as process:
        os.kill(searchers(directory)[0], signal.SIGKILL)
        ending(process).expect_status(3).expect_text("the checker was killed by signal 9")
    expect(not (directory / "report.xml").exists(), "there is a report")


def test_a_checker_does_not_outlive_lurch(directory: Path) -> None:
    with searching(directory, "--junit", "report.xml") as process:
        process.kill()


def within(megabytes: int, *arguments: str | Path, directory: Path) -> Run:
    return run(*caps(megabytes), LURCH, *arguments, directory=directory,
               TMPDIR=temporary(directory))


def least_megabytes(directory: Path) -> int:
    """With less, the system cannot load lurch's libraries."""
    return next(size for size in range(1, 200)
                if within(size, "--version", directory=directory).status == 0)


def test_the_generator_runs_out_of_memory_cleanly(directory: Path) -> None:
    """The limit rises until it is enough, so memory runs out in each stage in turn."""
    states = "".join(f'<state id="s{at}"><transition event="e" target="s{at // 2}"/></state>'
                     for at in range(2000))
    command = ("check", chart_write(directory, f"<!--{' ' * (1 << 20)}-->{states}"), "--dump")
    whole = capped(*command, directory=directory).expect_status(0).output
    size = least = least_megabytes(directory)
    while (result := within(size, *command, directory=directory)).status != 0:
        result.expect_status(3).expect_text("memory")
        size += 1 + (size - least) // 8
    expect(size > least and result.output == whole, f"with {size} MB: {result}")


def test_the_compiler_runs_out_of_memory_cleanly(directory: Path) -> None:
    compiler = script(directory, f'ulimit -v 20000; exec {COMPILER} "$@"')
    result = afresh("check", SOUND, directory=directory, LURCH_CC=compiler)
    result.expect_status(3).expect_text("the C compiler").expect_text("memory")
    expect_tidy(directory)


def test_the_checker_runs_out_of_memory_cleanly(directory: Path) -> None:
    command = ("check", chart_write(directory, ENDLESS), "--mode", "exhaust", "--json", "-")
    capped(*command, "--memory", "1", directory=directory).expect_status(0)
    size = least_megabytes(directory) + 16
    result = within(size, *command, "--memory", "100000", directory=directory)
    result.expect_status(3).expect_text("out of memory")
    result = within(size, *command, "--memory", "2", "--require", "complete", directory=directory)
    expect_equal(json.loads(result.expect_status(4).output)["search"]["verdict"], "open", "verdict")
    expect_tidy(directory)


def test_an_installed_tree_can_be_moved(directory: Path) -> None:
    built, prefix = Path(LURCH).parent, directory / "odd [place]"
    for folder in ("include", "templates"):
        shutil.copytree(built / folder, prefix / "lib/lurch" / folder)
    for part in ("liblurch.a", "loader"):
        shutil.copy(built / part, prefix / "lib/lurch")
    (prefix / "bin").mkdir()
    shutil.copy(LURCH, prefix / "bin")
    (directory / "link").symlink_to(prefix / "bin/lurch")
    run(*caps(), directory / "link", "check", FAULTY, directory=directory).expect_status(1)
    with open(prefix / "lib/lurch/include/lurch.h", "a") as header:
        header.write("#error the cache must not hide this change\n")
    result = run(*caps(), directory / "link", "check", FAULTY, directory=directory)
    result.expect_status(3).expect_text("the C compiler")
    (prefix / "lib/lurch/templates/c_checker.m4").unlink()
    result = run(*caps(), directory / "link", "check", FAULTY, directory=directory)
    result.expect_status(3).expect_text("c_checker.m4")


def cases() -> list[Case]:
    return cases_in(__name__, "trouble")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
