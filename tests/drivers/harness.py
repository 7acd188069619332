"""Running test cases side by side, each in a directory that is kept only if it fails."""

import argparse
import inspect
import multiprocessing
import os
import re
import shutil
import sys
import textwrap
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from tests.drivers.product import FILES, Failure, fresh_directory

JOBS = int(os.environ.get("LURCH_TEST_JOBS", "2"))
WITHOUT = os.environ.get("LURCH_TEST_WITHOUT")


@dataclass
class Case:
    name: str
    body: Callable[[Path], str | None]  # may return words for a tally, with commas between


@dataclass
class Result:
    name: str
    failure: str = ""
    remark: str = ""


def case_run(case: Case) -> Result:
    directory = fresh_directory(case.name)
    try:
        remark = case.body(directory)
    except Failure as failure:
        return Result(case.name, str(failure))
    except Exception:
        return Result(case.name, traceback.format_exc())
    shutil.rmtree(directory)
    return Result(case.name, remark=remark or "")


def results(cases: list[Case]) -> Iterator[Result]:
    with multiprocessing.Pool(JOBS) as pool:
        for result in pool.imap_unordered(case_run, cases):
            if result.failure:
                detail = textwrap.indent(f"{result.failure}\nfiles: {FILES / result.name}", "    ")
                print(f"FAILED {result.name}\n{detail}", flush=True)
            yield result


def finish(passed: int, failed: int) -> NoReturn:
    print(f"{passed} passed, {failed} failed")
    sys.exit(0 if passed and not failed else 1)


def run_and_finish(cases: list[Case], passed: int = 0, failed: int = 0) -> NoReturn:
    cases = [case for case in cases if not (WITHOUT and re.search(WITHOUT, case.name))]
    outcomes = list(results(cases))
    failures = sum(bool(result.failure) for result in outcomes)
    tally = Counter(word for each in outcomes for word in each.remark.split(",") if word)
    if tally:
        print("Agreed on " + ", ".join(f"{count} {word}" for word, count in sorted(tally.items())))
    finish(passed + len(cases) - failures, failed + failures)


def cases_in(module: str, prefix: str, start: str = "test_") -> list[Case]:
    """One for each of the module's `test_NAME` functions, called PREFIX-NAME. Those that are left
    to `make test-slow` start with `slow_` instead, and keep that in their names."""
    functions = inspect.getmembers(sys.modules[module], inspect.isfunction)
    tests = [(name, body) for name, body in functions if name.startswith(start)]
    return [Case(f"{prefix}-{name.removeprefix('test_')}", body) for name, body in tests]


def chosen(cases: Callable[..., list[Case]], count: int = 0) -> list[Case]:
    """Those that the command line asks for. With a usual count of seeds, `cases` takes a range."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("part", nargs="*", help="run only the cases whose names hold one of these")
    if count:
        parser.add_argument("--seed", type=int, default=1, help="the first seed")
        parser.add_argument("--count", type=int, default=count, help="seeds for each family")
    options = parser.parse_args()
    offered = cases(range(options.seed, options.seed + options.count)) if count else cases()
    return [case for case in offered if any(part in case.name for part in options.part or [""])]
