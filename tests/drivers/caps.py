"""Running lurch under caps on time and memory, and seeing what it leaves behind."""

import os
import signal
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

from tests.drivers.product import LURCH, Run, expect, expect_equal, run

CPU_SECONDS = 30
MEGABYTES = 2048
WAIT_SECONDS = 60


@cache
def is_sanitized() -> bool:
    """AddressSanitizer reserves terabytes of addresses, so it must enforce the cap itself."""
    return b"__asan_init" in Path(LURCH).read_bytes() or "address" in os.getenv("LURCH_CFLAGS", "")


def caps(megabytes: int = MEGABYTES, before: str = ":") -> list[str]:
    """The words that put the command after them under the caps. `before` is a shell command."""
    memory = f"ulimit -v {megabytes << 10}"
    if is_sanitized():
        memory = (f"export ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb={MEGABYTES}"
                  f":allocator_may_return_null=1:max_allocation_size_mb={megabytes}")
    script = f'ulimit -c 0 && ulimit -t {CPU_SECONDS} && {memory} && {before} && exec "$@"'
    return ["sh", "-c", script, "sh"]


def temporary(directory: Path) -> str:
    (directory / "tmp").mkdir(exist_ok=True)
    return str(directory / "tmp")


def capped(*arguments: str | Path, directory: Path, before: str = ":", **variables: str) -> Run:
    variables = {"TMPDIR": temporary(directory)} | variables
    return run(*caps(before=before), LURCH, *arguments, directory=directory, **variables)


def processes_in(directory: Path) -> list[int]:
    """A test starts all its processes in its own directory."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if (entry / "cwd").readlink() == directory.resolve():
                found.append(int(entry.name))
        except OSError:
            continue
    return found


def comes_true(condition: Callable[[], object]) -> bool:
    deadline = time.monotonic() + WAIT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


def expect_tidy(directory: Path) -> None:
    ended = comes_true(lambda: not processes_in(directory))
    for process in processes_in(directory):
        os.kill(process, signal.SIGKILL)
    expect(ended, "a child process lived on")
    left = [*directory.glob("tmp/*"), *directory.rglob(".lurch-*"), *directory.rglob("*.tmp")]
    expect_equal(left, [], "temporary files")


def chart_text(body: str, prolog: str = "") -> str:
    spaces = 'xmlns="http://www.w3.org/2005/07/scxml" xmlns:xi="http://www.w3.org/2001/XInclude"'
    return f'{prolog}<scxml {spaces} version="1.0">{body}</scxml>'


def chart_write(directory: Path, body: str, prolog: str = "", name: str = "chart.scxml") -> str:
    (directory / name).parent.mkdir(exist_ok=True)
    (directory / name).write_text(chart_text(body, prolog), "utf-8")
    return name
