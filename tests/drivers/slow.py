"""What `make test-slow` runs: the installations, the HTML report in a browser, and tools on C."""

from tests.drivers import browser, folders, host, installs
from tests.drivers.harness import run_and_finish

if __name__ == "__main__":
    run_and_finish(installs.cases() + folders.cases() + browser.cases() + host.slow_cases())
