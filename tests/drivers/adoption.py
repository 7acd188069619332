"""Adopts lurch for a copy of the public charts, with --each and a baseline.

usage: python3 -m tests.drivers.adoption SUITES
"""

import json
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from tests.drivers.conformance import table_read
from tests.drivers.harness import Case, run_and_finish
from tests.drivers.product import LURCH, Json, Run, expect, expect_equal

BUDGET = ("--paths", "100", "--depth", "100", "--memory", "16")
NEW_STATE = b'<state id="added_later"/>'


def check_each(top: Path, *options: str) -> tuple[Run, Json]:
    """It takes longer than the drivers' usual patience."""
    charts = [row["path"] for row in table_read(top / "CHARTS.tsv")]
    command = [LURCH, "check", "--each", "--strict", *BUDGET, "--json", "run.json", *options]
    done = subprocess.run(command + charts, cwd=top, capture_output=True, text=True, check=False)
    result = Run(" ".join(command), done.returncode, done.stdout, done.stderr)
    return result, json.loads((top / "run.json").read_text("utf-8"))


def lines_add(path: Path) -> None:
    """Adds an empty line after the XML declaration, and before each line that starts with a tag."""
    text = re.sub(rb"\n(?=[ \t]*<)", b"\n\n", path.read_bytes())
    path.write_bytes(re.sub(rb"\A(\xef\xbb\xbf)?(<\?xml.*?\?>)?", rb"\g<0>\n", text))


def adopt(wild: Path, directory: Path) -> None:
    top = Path(shutil.copytree(wild, directory / "wild", copy_function=shutil.copyfile))
    result, old = check_each(top)
    result.expect_status(1, 2)
    (top / "run.json").rename(top / "baseline.json")
    charts = len(old["runs"]) + len(old["unchecked"])

    result, report = check_each(top, "--baseline", "baseline.json")
    expect_equal(result.expect_status(0).output.count("\n"), charts + 1, "the lines of output")
    expect_equal(len(report["accepted"]), len(old["findings"]), "the accepted findings")

    for path in {(top / each["file"]).resolve() for each in old["findings"] + old["unchecked"]}:
        lines_add(path)
    result, report = check_each(top, "--baseline", "baseline.json", "--quiet")
    expect_equal(result.expect_status(0).output.count("\n"), 1, "the lines after lines were added")
    for before, after in zip(old["findings"] + old["unchecked"],
                             report["accepted"] + report["unchecked"], strict=True):
        expect(after["line"] > before["line"], f"this did not move: {after}")

    chart = top / next(run["model"]["file"] for run in old["runs"] if run["search"]["exact"]
                       and {each["level"] for each in run["findings"]} == {"warning"})
    chart.write_bytes(chart.read_bytes().replace(b"</scxml>", NEW_STATE + b"</scxml>"))
    result, report = check_each(top, "--baseline", "baseline.json", "--quiet")
    *shown, summary = result.expect_status(1).output.split("\n\n")
    expect(len(shown) == 1 and "'added_later' is never entered" in shown[0] and not result.errors
           and summary.count("\n") == 1, f"--quiet shows more than the new fault: {result}")
    print(f"{charts} charts, with {len(old['findings'])} findings and {len(old['unchecked'])} "
          f"refusals in the baseline. After one new fault:\n{result.output}", flush=True)


if __name__ == "__main__":
    run_and_finish([Case("adoption", partial(adopt, Path(sys.argv[1]).resolve() / "wild"))])
