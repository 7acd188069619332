"""Compares lurch with the published answers to the LTL properties of the BEEM benchmark.

usage: python3 -m tests.drivers.beem SUITES BEEM [NAME]...
"""

import sys
from collections import Counter
from functools import partial
from pathlib import Path

from tests.drivers.conformance import table_read
from tests.drivers.harness import Case, finish, results
from tests.drivers.product import check, expect_equal, expect_traces_to_replay, run

MOST_STATES = 500_000
LEAST_WALKED = 0.95


def status_of(mode: str, directory: Path) -> str:
    """Every counterexample must replay."""
    result, report = check("model.scxml", "--mode", mode, "--first", "--jobs", "1",
                           directory=directory)
    result.expect_status(0, 1)
    expect_traces_to_replay(report, "model.scxml", directory=directory)
    return str(report["requirements"][0]["status"])


def property_run(translator: Path, model: Path, row: dict[str, str], directory: Path) -> str:
    run(sys.executable, translator, model, "model", "--ltl", row["formula"],
        directory=directory).expect_status(0)
    answers = {"broken": "fails", "proved": "holds", "vacuous": "holds"}
    expect_equal(answers.get(status_of("exhaust", directory)), row["answer"], row["formula"])
    if row["answer"] == "holds":
        return "hold"
    if status_of("walk", directory) == "broken":
        return "walked"
    print(f"walks miss {row['model']}, property {row['property']}", flush=True)
    return "missed"


def cases(suites: Path, beem: Path) -> list[Case]:
    rows = table_read(suites / "beem/ANSWERS.tsv")
    small = {row["model"] for row in rows
             if row["question"] == "count" and int(row["answer"]) <= MOST_STATES}
    models = {path.stem: path for path in beem.rglob("*.dve")}
    if missing := sorted(small - models.keys()):
        sys.exit(f"{beem} does not hold {missing[0]}.dve; see docs/testing.md")
    return [Case(f"beem-{row['model']}-{row['property']}",
                 partial(property_run, suites / "beem/translate.py", models[row["model"]], row))
            for row in rows if row["question"] == "ltl" and row["model"] in small]


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    suites, beem = (Path(name).resolve() for name in sys.argv[1:3])
    chosen = [case for case in cases(suites, beem)
              if any(part in case.name for part in sys.argv[3:] or [""])]
    tally = Counter(result.remark or "failed" for result in results(chosen))
    broken = tally["walked"] + tally["missed"]
    print(f"Proofs agree that {tally['hold']} hold and {broken} fail. "
          f"Walks find {tally['walked']} of those failures.")
    too_few = tally["walked"] < LEAST_WALKED * broken
    finish(len(chosen) - tally["failed"], tally["failed"] + too_few)


if __name__ == "__main__":
    main()
