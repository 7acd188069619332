"""Running the `lurch` under test."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
LURCH = os.environ.get("LURCH", str(PROJECT / "build/lurch"))
FILES = Path(os.environ.get("LURCH_TEST_FILES", PROJECT / "build/tests/files"))
PATIENCE = 120
# These rules judge the whole search, so no one trace can show them.
UNTRACED = ("unreached", "dead-state", "dead-transition", "event-typo", "trap", "unused-ignore",
            "syntax", "unknown-field", "nonstandard", "vacuous")

Json = dict[str, Any]


class Failure(Exception):
    """The product did not do what a test expects."""


def expect(condition: object, message: str) -> None:
    if not condition:
        raise Failure(message)


def expect_equal(actual: object, expected: object, subject: str) -> None:
    expect(actual == expected, f"{subject}: expected {expected!r}, got {actual!r}")


def unfolded(text: str) -> str:
    """Where a report folds a line depends on the length of the chart's path."""
    return re.sub(r"(?<=[:;,])\n    +", " ", text)


@dataclass
class Run:
    command: str
    status: int
    output: str
    errors: str

    def __str__(self) -> str:
        return f"`{self.command}` exited with {self.status}\n{(self.output + self.errors)[-1500:]}"

    def expect_status(self, *statuses: int) -> "Run":
        expect(self.status in statuses, f"expected status {statuses}: {self}")
        return self

    def expect_text(self, text: str) -> "Run":
        said = self.output + self.errors
        expect(text in said or text in unfolded(said), f"expected the text {text!r}: {self}")
        return self


def run(*command: str | Path, directory: Path, given: str = "", **variables: str) -> Run:
    words = [str(word) for word in command]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        words,
        cwd=directory,
        env=os.environ | variables,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output, errors = process.communicate(given, timeout=PATIENCE)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            os.killpg(process.pid, signal.SIGKILL)
            raise Failure(f"did not end: `{shlex.join(words)}`") from None
    return Run(shlex.join(words), process.returncode, output, errors)


def lurch(*arguments: str | Path, directory: Path, given: str = "", **variables: str) -> Run:
    return run(LURCH, *arguments, directory=directory, given=given, **variables)


def with_report(command: Callable[..., Run], directory: Path) -> tuple[Run, Json]:
    """Runs the command with `--json`. The report is empty where lurch wrote none."""
    path = directory / "report.json"
    path.unlink(missing_ok=True)
    result = command("--json", path.name, directory=directory)
    return result, json.loads(path.read_text("utf-8")) if path.exists() else {}


def check(*arguments: str | Path, directory: Path) -> tuple[Run, Json]:
    return with_report(partial(lurch, "check", *arguments), directory)


def replay(*arguments: str | Path, trace: list[str], directory: Path) -> Run:
    given = "".join(f"{line}\n" for line in trace)
    return lurch("replay", *arguments, "--trace", "-", directory=directory, given=given)


def outside_events(finding: Json) -> list[str]:
    lines = [line for line in finding["trace"] if line[0] not in "+@#" or line.startswith("@to ")]
    return [line.split()[2 if line[0] == "@" else 0] for line in lines]


def expect_traces_to_replay(report: Json, *arguments: str | Path, directory: Path) -> None:
    for finding in report["findings"]:
        if finding["rule"] not in UNTRACED:
            result = replay(*arguments, trace=finding["trace"], directory=directory)
            # A replay takes the tick on trust, so it cannot doubt that a state is unrecoverable.
            levels = [finding["level"], *["error"] * (finding["rule"] == "unrecoverable")]
            text = result.output + result.errors
            shown = any(f"{each}[{finding['rule']}]" in text for each in levels)
            expect(shown, f"replay misses {finding['rule']}: {finding['trace']}\n{result}")
            result.expect_status(*([1] if finding["level"] == "error" else [0, 1]))


def fresh_directory(name: str) -> Path:
    directory = FILES / name
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    return directory
