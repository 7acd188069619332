"""Tests of what can go wrong around lurch: its tools, its cache, the disk, and signals."""

import os
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import LURCH, PATIENCE, PROJECT, Run, expect, expect_equal, run

CHART = PROJECT / "examples/drawbridge.scxml"
COMPILER = os.environ.get("LURCH_CC", "cc")


def surroundings(directory: Path) -> dict[str, str]:
    (directory / "tmp").mkdir(exist_ok=True)
    return {"LURCH_CACHE": str(directory / "cache"), "TMPDIR": str(directory / "tmp")}


def expect_tidy(directory: Path) -> None:
    left = [*(directory / "tmp").iterdir(), *directory.rglob(".lurch-*")]
    expect_equal(left, [], "temporary files")


def check_here(directory: Path, **variables: str) -> Run:
    return run(LURCH, "check", CHART, directory=directory, **surroundings(directory) | variables)


def script(directory: Path, body: str) -> str:
    path = directory / "tool"
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def test_a_failing_tool_is_explained(directory: Path) -> None:
    failures = [
        ("LURCH_CC", "echo 'checker.c:1: gibberish' >&2; exit 1", "failed with status 1"),
        ("LURCH_CC", "echo 'ld: No space left on device' >&2; exit 1", "disk full"),
        ("LURCH_CC", "kill -9 $$", "killed by signal 9"),
        ("LURCH_CC", "exit 0", "wrote no program"),
        ("M4", "echo gibberish >&2; exit 1", "failed with status 1"),
        ("M4", "echo gibberish", "GNU m4"),
    ]
    for variable, body, explanation in failures:
        result = check_here(directory, **{variable: script(directory, body), "LURCH_DEBUG": ""})
        result.expect_status(3).expect_text(explanation)
        expect("gibberish" not in result.errors, f"the tool's own words got out: {result}")
        expect_tidy(directory)


def test_the_cache_is_used_and_mended(directory: Path) -> None:
    compiler = script(directory, f'echo >> compiled; exec {COMPILER} "$@"')

    def compilations() -> int:
        check_here(directory, LURCH_CC=compiler).expect_status(1)
        return len((directory / "compiled").read_text())

    expect_equal([compilations(), compilations()], [1, 1], "compilations")
    [entry] = (directory / "cache").iterdir()
    entry.write_bytes(entry.read_bytes()[:5000])
    expect_equal([compilations(), compilations()], [2, 2], "compilations after damage")
    script(directory, f'echo >> compiled; exec {COMPILER} "$@" # a new release')
    expect_equal(compilations(), 3, "compilations after the compiler changed")
    expect_tidy(directory)


def test_an_unusable_cache_is_passed_over(directory: Path) -> None:
    (directory / "cache").write_text("a file")
    check_here(directory).expect_status(1).expect_text("error[invariant]")
    expect_tidy(directory)


def test_runs_share_a_cache(directory: Path) -> None:
    with ThreadPoolExecutor(8) as pool:
        for result in pool.map(check_here, [directory] * 8):
            result.expect_status(1).expect_text("error[invariant]")
    expect_equal(len(list((directory / "cache").iterdir())), 1, "entries")
    expect_tidy(directory)


def test_a_failed_write_keeps_the_old_output(directory: Path) -> None:
    (directory / "out.c").write_text("old")
    limited = ("sh", "-c", 'ulimit -f 2; exec "$@"', "sh", LURCH)
    result = run(*limited, "gen", CHART, "-o", "out.c", directory=directory,
                 **surroundings(directory))
    result.expect_status(3).expect_text("too large")
    expect_equal((directory / "out.c").read_text(), "old", "the output")
    run(LURCH, "gen", CHART, "-o", "/dev/full", directory=directory).expect_status(3)
    expect_tidy(directory)


def test_a_signal_leaves_nothing_behind(directory: Path) -> None:
    # The compiler's child holds a pipe open, which reaches its end only when that child is dead.
    os.mkfifo(directory / "alive")
    compiler = script(directory, 'touch "$TMPDIR/part.o"; (echo; exec sleep 100) > alive & wait')
    variables = os.environ | surroundings(directory) | {"LURCH_CC": compiler}
    for number in (signal.SIGINT, signal.SIGTERM):
        with subprocess.Popen(
            [LURCH, "check", str(CHART)],
            cwd=directory,
            env=variables,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process, open(directory / "alive", "rb", buffering=0) as alive:
            alive.read(1)
            process.send_signal(number)
            expect_equal(process.wait(PATIENCE), 128 + number, "status")
            ended = time.monotonic()
            alive.read()
            expect(time.monotonic() - ended < 50, "the compiler's child lived on")
        expect_tidy(directory)


def test_an_installed_tree_can_be_moved(directory: Path) -> None:
    built, prefix = Path(LURCH).parent, directory / "odd [place]"
    for folder in ("include", "templates"):
        shutil.copytree(built / folder, prefix / "lib/lurch" / folder)
    shutil.copy(built / "liblurch.a", prefix / "lib/lurch")
    (prefix / "bin").mkdir()
    shutil.copy(LURCH, prefix / "bin")
    (directory / "link").symlink_to(prefix / "bin/lurch")
    run(directory / "link", "check", CHART, directory=directory).expect_status(1)
    (prefix / "lib/lurch/templates/c_step.m4").unlink()
    result = run(directory / "link", "check", CHART, directory=directory)
    result.expect_status(3).expect_text("c_step.m4")


def cases() -> list[Case]:
    return cases_in(__name__, "trouble")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
