"""What a release wrote or read must open in every later one.

Each folder of tests/released is named for a release. That release wrote its report.json, its
traces, which are each named for their rule, and its init.lurch. Never write those files again.
"""

import json
import shutil
from functools import partial
from pathlib import Path

from tests.drivers.harness import Case, chosen, run_and_finish
from tests.drivers.product import PROJECT, Json, check, expect, expect_equal, lurch


def expect_fields_kept(old: object, new: object, path: str) -> None:
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            expect(key in new, f"the report has lost {path}.{key}")
            expect_fields_kept(value, new[key], f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and old and new:
        expect_fields_kept(old[0], new[0], f"{path}[0]")


def rules(report: Json) -> set[tuple[str, str]]:
    return {(finding["level"], finding["rule"]) for finding in report["findings"]}


def release_open(folder: Path, directory: Path) -> None:
    shutil.copytree(folder, directory, dirs_exist_ok=True)
    stored = json.loads((folder / "report.json").read_text("utf-8"))
    for form in ("junit", "sarif", "html"):
        converted = lurch("report", "report.json", "--to", form, "-o", "-", directory=directory)
        for _, rule in rules(stored):
            converted.expect_status(0).expect_text(rule)
    traces = sorted(folder.glob("*.trace"))
    expect(traces, "there are no traces")
    for trace in traces:
        lurch("replay", "ferry.scxml", "--trace", trace.name,
              directory=directory).expect_text(f"[{trace.stem}]")
    _, report = check("ferry.scxml", directory=directory)
    expect_equal(rules(report), rules(stored), "the findings under the stored settings")
    expect_fields_kept(stored, report, "report")
    lurch("check", "ferry.scxml", "--settings", "init.lurch", directory=directory).expect_status(0)


def cases() -> list[Case]:
    return [Case(f"released-{folder.name}", partial(release_open, folder))
            for folder in sorted((PROJECT / "tests/released").iterdir())]


if __name__ == "__main__":
    run_and_finish(chosen(cases))
