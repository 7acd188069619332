"""What `make test-slow` runs: the installations, the HTML report in a browser, tools on C, and the
longest searches."""

from tests.drivers import browser, folders, host, installs, lanes, proofs
from tests.drivers.harness import cases_in, run_and_finish

if __name__ == "__main__":
    longest = [case for driver in (lanes, proofs, host)
               for case in cases_in(driver.__name__, driver.__name__.split(".")[-1], "slow_")]
    run_and_finish(installs.cases() + longest + folders.cases() + browser.cases())
