"""Compares lurch with the published answers of the BEEM benchmark.

usage: python3 -m tests.drivers.beem SUITES BEEM [KIND]... [NAME]...

A KIND is count, reached, never or ltl. A NAME is a family or a model, such as `at` or `at.3`.
"""

import sys
from collections import Counter
from functools import partial
from pathlib import Path

from tests.drivers.conformance import table_read
from tests.drivers.harness import Case, finish, results
from tests.drivers.product import Json, check, expect, expect_equal, expect_traces_to_replay, run

MOST_COUNTED, MOST_FOR_LTL = 10_000_000, 500_000
LEAST_WALKED = 0.95

Row = dict[str, str]


def report_of(*flags: str, directory: Path) -> Json:
    """With the default budget and memory. Every counterexample must replay."""
    result, report = check("model.scxml", *flags, "--jobs", "1", directory=directory)
    result.expect_status(0, 1)
    expect_traces_to_replay(report, "model.scxml", directory=directory)
    return report


def status_of(*flags: str, directory: Path) -> str:
    return str(report_of(*flags, "--first", directory=directory)["requirements"][0]["status"])


def count_run(row: Row, directory: Path) -> str:
    search = report_of("--mode", "exhaust", directory=directory)["search"]
    expect_equal((search["verdict"], search["states"]), ("complete", int(row["answer"])),
                 "the verdict and the states")
    return "counted"


def reached_run(row: Row, directory: Path) -> str:
    """The goal is written as an invariant that it breaks."""
    expect_equal(status_of(directory=directory), "broken", f"never {row['formula']}")
    return "reached"


def never_run(row: Row, directory: Path) -> str:
    status = status_of(directory=directory)
    expect(status != "broken", f"lurch reaches {row['formula']}")
    return "refuted" if status == "proved" else "unreached"


def ltl_run(row: Row, directory: Path) -> str:
    answers = {"broken": "fails", "proved": "holds", "vacuous": "holds"}
    expect_equal(answers.get(status_of("--mode", "exhaust", directory=directory)), row["answer"],
                 row["formula"])
    if row["answer"] == "holds":
        return "hold"
    if status_of("--mode", "walk", directory=directory) == "broken":
        return "walked"
    print(f"walks miss {row['model']}, property {row['property']}", flush=True)
    return "missed"


KINDS = {"count": count_run, "reached": reached_run, "never": never_run, "ltl": ltl_run}


def kind_of(row: Row) -> str:
    return row["answer"] if row["question"] == "goal" else row["question"]


def row_run(translator: Path, model: Path, row: Row, directory: Path) -> str:
    question = [f"--{row['question']}", *filter(None, [row["formula"]])]
    run(sys.executable, translator, model, "model", *question, directory=directory).expect_status(0)
    return KINDS[kind_of(row)](row, directory)


def rows_chosen(rows: list[Row], words: set[str]) -> list[Row]:
    """A goal is tried whatever the size of its model."""
    counts = {row["model"]: int(row["answer"]) for row in rows if row["question"] == "count"}
    most = {"count": MOST_COUNTED, "ltl": MOST_FOR_LTL}
    kinds, names = words & KINDS.keys(), words - KINDS.keys()

    def fits(row: Row) -> bool:
        limit = most.get(row["question"])
        return not limit or counts.get(row["model"], limit + 1) <= limit

    def names_of(row: Row) -> set[str]:
        return {row["model"], row["model"].split(".")[0]}

    if unknown := names.difference(*map(names_of, rows)):
        sys.exit(f"no kind, family or model is called {min(unknown)}")
    return [row for row in rows if fits(row) and kind_of(row) in (kinds or KINDS)
            and (not names or names & names_of(row))]


def cases(suites: Path, beem: Path, words: set[str]) -> list[Case]:
    rows = rows_chosen(table_read(suites / "beem/ANSWERS.tsv"), words)
    models = {path.stem: path for path in beem.rglob("*.dve")}
    if missing := {row["model"] for row in rows} - models.keys():
        sys.exit(f"{beem} does not hold {min(missing)}.dve; see docs/testing.md")
    return [Case("-".join(filter(None, ["beem", row["model"], kind_of(row), row["property"]])),
                 partial(row_run, suites / "beem/translate.py", models[row["model"]], row))
            for row in rows]


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    suites, beem = (Path(name).resolve() for name in sys.argv[1:3])
    chosen = cases(suites, beem, set(sys.argv[3:]))
    tally = Counter(result.remark or "failed" for result in results(chosen))
    broken = tally["walked"] + tally["missed"]
    print(f"{tally['counted']} counts agree. {tally['reached']} goals are reached, and "
          f"{tally['refuted'] + tally['unreached']} are not, {tally['refuted']} of them by proof.\n"
          f"Proofs agree that {tally['hold']} formulas hold and {broken} fail. "
          f"Walks find {tally['walked']} of those failures.")
    too_few = tally["walked"] < LEAST_WALKED * broken
    finish(len(chosen) - tally["failed"], tally["failed"] + too_few)


if __name__ == "__main__":
    main()
