"""Runs sections of the benchmarks. docs/benchmarks.md describes them, and bench.mk the options."""

import argparse
import os
import re
import shutil
import sys
import time
from pathlib import Path

from tests.bench import beem, beem_peers, calibration, engines, exhaust, host, mutants, nusmv
from tests.bench import peers, scaling, throughput, wild
from tests.bench.options import Options
from tests.bench.page import Page
from tests.bench.process import Desk

SECTIONS = {
    "throughput": throughput.section,
    "engines": engines.section,
    "startup": scaling.first_check,
    "wild": wild.section,
    "exhaust": exhaust.section,
    "host": host.section,
    "calibration": calibration.section,
    "headline": peers.headline,
    "scaling": scaling.section,
    "peers": peers.families,
    "mutants": mutants.section,
    "chart": peers.chart,
    "beem": beem.section,
    "beem_spin": beem_peers.against_spin,
    "beem_nusmv": beem_peers.against_nusmv,
}


def absolute(path: str) -> Path:
    return Path(path).absolute()


def parse() -> tuple[list[str], Options]:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="+", choices=SECTIONS)
    for name in ("--lurch", "--output", "--suites"):
        parser.add_argument(name, type=absolute, required=True)
    for name in ("--seeds", "--memory", "--repeats", "--mutants"):
        parser.add_argument(name, type=int, required=True)
    for name in ("--cap", "--build-cap", "--seconds"):
        parser.add_argument(name, type=float, required=True)
    parser.add_argument("--command", required=True)
    parser.add_argument("--only", nargs="*", default=[])
    parser.add_argument("--chart", nargs="*", type=absolute, default=[])
    parser.add_argument("--beem", type=absolute)
    parser.add_argument("--earlier", nargs="*", type=absolute, default=[])
    parser.add_argument("--cpu-clock", action="store_true")
    arguments = vars(parser.parse_args())
    for name, value in arguments.items():
        if type(value) in (int, float) and value <= 0:
            parser.error(f"{name} must be above 0")
    for chart in arguments["chart"]:
        if not chart.is_file():
            parser.error(f"there is no chart {chart}")
    if not shutil.which("time"):
        parser.error("GNU time measures the memory: install the package 'time'")
    return arguments.pop("sections"), Options(**arguments)


def versions(desk: Desk) -> str:
    found = []
    for name, command in (("lurch", [str(desk.options.lurch), "--version"]),
                          ("cc", ["cc", "--version"]), ("SPIN", ["spin", "-V"]),
                          ("NuSMV", [nusmv.NAME, "-h"])):
        path = shutil.which(command[0])
        output = desk.run(os.path.abspath(path), *command[1:]).output if path else ""
        if number := re.search(r"\d+\.\d+\.\d+", output):
            found.append(f"{name} {number[0]}")
    return ", ".join(found)


def main() -> int:
    sections, options = parse()
    scratch = Desk(options, options.output).within("scratch")
    tools, pages = versions(scratch), []
    for name in sections:
        print(f"== {name}", flush=True)
        began, page = time.perf_counter(), Page(options, name)
        with page.trying(f"the section `{name}`"):
            SECTIONS[name](page, scratch.within(name))
        print(f"\n{page.finish(tools)}\n({time.perf_counter() - began:.0f} s)\n", flush=True)
        pages.append(page)
    print("== Summary")
    for page in pages:
        for what, wanted, measured, result in page.targets:
            print(f"{str(result).strip('*'):6} {what}: {measured} (wanted: {wanted})")
        print("".join(f"{gap}\n" for gap in page.gaps), end="")
    print(f"The tables, CSV files and plots are in {options.output}")
    return int(any(page.failed for page in pages))


if __name__ == "__main__":
    sys.exit(main())
