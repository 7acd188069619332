"""Tests of the HTML report in headless Chromium, which is driven over the WebDriver protocol."""

import http.client
import json
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tests.drivers import hostile, updater
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import PATIENCE, PROJECT, Failure, expect, expect_equal, lurch

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
           --disable-component-update --disable-sync --window-size=1280,900""".split()
TAB, ENTER, END, HOME, LEFT, RIGHT = "\ue004", "\ue007", "\ue010", "\ue011", "\ue012", "\ue014"
TURNSTILE = PROJECT / "examples/make/turnstile.scxml"


class Browser:
    def __init__(self, port: int, directory: Path) -> None:
        self.port, self.directory, self.session = port, directory, "/session"
        flags = FLAGS + [f"--user-data-dir={directory}/profile"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        options = {"binary": shutil.which("chromium"), "args": flags}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        self.session += "/" + self.ask("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def ask(self, path: str, **body: object) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request("POST", self.session + path, json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        expect(response.status == 200, f"{path}: {str(value)[:300]}")
        return value

    def show(self, *arguments: str | Path, **variables: str) -> None:
        result = lurch(
            "check", *arguments, "--html", "run.html", directory=self.directory, **variables
        )
        result.expect_status(0, 1)
        self.ask("/url", url=(self.directory / "run.html").as_uri())

    def value(self, expression: str) -> Any:
        return self.ask("/execute/sync", script=f"return {expression}", args=[])

    def texts(self, selector: str) -> list[str]:
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return list(self.value(f"{found}.filter(e => e.checkVisibility()).map(e => e.textContent)"))

    def press(self, *keys: str) -> None:
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.ask("/actions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def lit(self) -> list[str]:
        return sorted(self.texts("#diagram .node.active text, #outline .atomic.active > span"))

    def expect_quiet(self) -> None:
        """No script failed, and nothing was fetched or refused."""
        expect_equal(self.ask("/se/log", type="browser"), [], "the console")
        expect_equal(self.value("performance.getEntriesByType('resource').length"), 0, "requests")


@contextmanager
def browser_open(directory: Path) -> Iterator[Browser]:
    command = ["chromedriver", "--port=0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as driver:
        try:
            ports = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout or [])
            port = next(filter(None, ports), None)
            if not port:
                raise Failure("chromedriver did not start")
            browser = Browser(int(port[1]), directory)
            yield browser
            browser.expect_quiet()
        finally:
            os.killpg(driver.pid, signal.SIGKILL)


def expect_stepping(browser: Browser) -> None:
    expect_equal((browser.lit(), browser.texts("mark")), (["open"], ["credit=90"]), "at the fault")
    browser.press(HOME)
    expect_equal((browser.lit(), browser.texts("mark")), (["locked"], []), "at the start")
    browser.press(LEFT, RIGHT)
    expect_equal(browser.texts("mark"), ["credit=20"], "after one step")
    browser.press(END, RIGHT, LEFT)
    expect_equal(browser.texts("mark"), ["credit=40"], "one step from the end")


def test_the_keyboard_steps_through_a_trace(directory: Path) -> None:
    claims = ("--invariant", "credit != 90", "--reachable", "credit == 5")
    with browser_open(directory) as browser:
        browser.show(TURNSTILE, *claims)
        expect_stepping(browser)
        expect_equal(browser.texts("#diagram .fired text"), ["coin"], "the transition")
        browser.value("document.querySelector('summary').focus()")
        browser.press(TAB, ENTER)
        expect(browser.texts("output")[0].startswith("Step 0 of 3"), "Tab does not reach First")
        browser.press("o")
        expect_equal((browser.texts("#diagram"), browser.lit()), ([], ["locked"]), "the outline")
        browser.press("n")
        expect_equal(browser.texts(".finding[open] b")[0].split()[1], "unreached", "the next one")
        browser.press("p")
        expect_equal(browser.texts(".finding[open] b"), ["error: invariant"], "the one before")

        browser.show(TURNSTILE, *claims, LURCH_DOT="absent-dot")
        expect_equal(browser.texts("#diagram"), [], "a drawing without Graphviz")
        expect_stepping(browser)


def test_a_requirement_opens_its_finding_or_witness(directory: Path) -> None:
    with browser_open(directory) as browser:
        browser.show(updater.write(directory, updater.REQUIREMENTS))
        statuses = ["broken", "proved", "proved", "vacuous"]
        expect_equal(browser.texts("#requirements b"), statuses, "the statuses")
        browser.press(TAB, TAB, ENTER)
        expect_equal(browser.texts(".finding[open] b"), ["reached"], "the witness")
        expect_equal(browser.lit(), ["erasing"], "the end of the witness")
        browser.press(LEFT)
        shown = browser.lit(), browser.texts("[aria-current] .effects")
        expect_equal(shown, (["asking"], ["sends image.ask to server"]), "the step before")
        browser.value("document.querySelector('#requirements .broken a').click()")
        expect_equal(browser.texts(".finding[open] b"), ["error: never"], "the finding")
        expect(browser.value("document.body.scrollWidth <= innerWidth"), "the page is too wide")


def test_hostile_names_stay_text(directory: Path) -> None:
    with browser_open(directory) as browser:
        browser.show(hostile.write(directory))
        expect_equal(browser.value("document.querySelectorAll('script, img').length"), 1, "scripts")
        expect_equal(browser.lit(), [hostile.STATE], "the active state")
        expect_equal(browser.texts("#diagram .fired text"), [hostile.EVENT], "the transition")
        expect_equal(browser.texts(".node.unreached text"), [hostile.OTHER_STATE], "the dead state")
        expect(hostile.VALUE in browser.texts("mark")[0], "the changed value")


def ring(region: int, size: int) -> str:
    states = (
        f'<state id="s{region}_{at}"><transition event="e{region}" '
        f'cond="{"In(&apos;s%d_9&apos;)" % (region - 1) if region else "true"}" '
        f'target="s{region}_{(at + 1) % size}"/></state>'
        for at in range(size)
    )
    return f'<state id="r{region}">{"".join(states)}</state>'


def test_a_large_chart_stays_legible(directory: Path) -> None:
    (directory / "rings.scxml").write_text(
        '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">'
        f'<parallel id="all">{"".join(ring(region, 10) for region in range(20))}</parallel></scxml>'
    )
    in_view = """(() => {
        const state = [...document.querySelectorAll('#diagram .node.active')].find(
            node => node.querySelector('text').textContent === '%s');
        const box = state.querySelector('text').getBoundingClientRect();
        const seen = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        return state.contains(seen) && box.height >= 8;
    })()"""
    with browser_open(directory) as browser:
        browser.show(
            "rings.scxml",
            "--invariant",
            "!In('s2_1')",
            "--first",
            "--mode",
            "exhaust",
            "--memory",
            "64",
        )
        expect_equal(len(browser.lit()), 20, "active states")
        expect(browser.value(in_view % "s2_1"), "the state at fault is not in view")
        browser.press(HOME, RIGHT)
        expect(browser.value(in_view % "s0_1"), "the view does not follow the step")
        browser.value("[...document.querySelectorAll('.values button')].pop().click()")
        expect(browser.value(in_view % "s19_0"), "the view does not go to a chosen state")
        expect(browser.value("document.body.scrollWidth <= innerWidth"), "the page is too wide")
        browser.press("0")
        expect(browser.value("diagram.scrollWidth <= diagram.clientWidth"), "Fit does not fit")


def cases() -> list[Case]:
    return cases_in(__name__, "browser")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
