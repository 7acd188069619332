"""What `make test-slow` runs: the installations, and the HTML report in a browser."""

from tests.drivers import browser, installs
from tests.drivers.harness import run_and_finish

if __name__ == "__main__":
    run_and_finish(installs.cases() + browser.cases())
