"""What `make test` runs: the unit suites, the charts, the commands and the random comparisons.

usage: python3 -m tests.drivers.everything UNIT_PROGRAM
"""

import re
import sys

from tests.drivers import builds, charts, commands, ecmascript, exports, families, growth, guards
from tests.drivers import lanes, makefile, random_charts, released, reports, saved, standalone
from tests.drivers import compare_host, host, identities, proofs, slices, starter, suites, texts
from tests.drivers import compare_diff, diff, host_edges, teams, tiers, troubles
from tests.drivers.harness import run_and_finish
from tests.drivers.product import PROJECT, run


def unit_tally(program: str) -> tuple[int, int]:
    result = run(program, directory=PROJECT)
    tally = re.search(r"^(\d+) passed, (\d+) failed$", result.output, re.MULTILINE)
    passed, failed = map(int, tally.groups()) if tally else (0, 0)
    if result.status != 0:
        print(f"FAILED unit suites, with status {result.status}\n{result.output}{result.errors}")
    return passed, max(failed, int(result.status != 0 or passed == 0))


if __name__ == "__main__":
    drivers = (random_charts, commands, troubles, reports, builds, charts, families, exports, lanes,
               guards, saved, growth, makefile, standalone, released, starter, ecmascript, tiers,
               proofs, slices, identities, texts, suites, host, host_edges, compare_host, diff,
               compare_diff, teams)
    cases = [case for driver in drivers for case in driver.cases()]
    run_and_finish(cases, *unit_tally(sys.argv[1]))
