"""Compares what slices alone make of each requirement with the proof of the whole model."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from tests.drivers.product import Json, expect, expect_traces_to_replay, lurch, with_report
from tests.drivers.sample_files import SETTINGS, chart_names, contents, sample_write
from tests.generate.samples import Sample
from tests.oracle.appendix_d import Undefined

REGION = re.compile(r'(?:id|name)="(r\d)"')
PROOF = ("--mode", "exhaust", "--memory", "8", "--jobs", "1")


def arguments_of(directory: Path) -> list[str]:
    return [*chart_names(directory), "--settings", SETTINGS]


def report_with(slices: str, directory: Path) -> Json:
    command = partial(lurch, "check", *arguments_of(directory), *PROOF, LURCH_SLICES=slices,
                      LURCH_TIERS="quick")
    result, report = with_report(command, directory)
    result.expect_status(0, 1)
    return report


def prepare(generate: Callable[[Random], Sample], random: Random, directory: Path) -> None:
    sample_write(generate(random), directory)
    if lurch("check", *arguments_of(directory), "--dump", directory=directory).status == 2:
        raise Undefined("a crossed name has made the chart or its settings wrong")


def status_compare(whole: Json, sliced: Json, regions: set[str]) -> str:
    """Gives the words for the tally."""
    if not sliced["slice"]:
        return "with no slice"
    statuses = whole["status"], sliced["status"]
    expect("open" in statuses or statuses[0] == statuses[1],
           f"{statuses[0]} on the whole model, but {statuses[1]} on its slice: {sliced}")
    words = " but on its slice ".join(dict.fromkeys(statuses))
    return words + ",without some region" * bool(regions - set(sliced["slice"]["regions"]))


def compare(directory: Path) -> str:
    whole, sliced = report_with("none", directory), report_with("only", directory)
    regions = set(REGION.findall("".join(contents(directory))))
    pairs = zip(whole["requirements"], sliced["requirements"], strict=True)
    tally = [status_compare(*pair, regions) for pair in pairs]
    expect_traces_to_replay(sliced, *arguments_of(directory), directory=directory)
    return ",".join(tally)
