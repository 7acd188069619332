"""Headless Chromium, driven over the WebDriver protocol, on the HTML report."""

import http.client
import json
import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tests.drivers.product import PATIENCE, Failure, expect, expect_equal, lurch

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
           --disable-component-update --disable-sync --window-size=1280,900""".split()
TAB, ENTER, END, HOME, LEFT, RIGHT = "\ue004", "\ue007", "\ue010", "\ue011", "\ue012", "\ue014"
CONTROL = "\ue009"
WIDE, NARROW = (1280, 800), (420, 800)
# Its middle is on the screen, and nothing but the drawing's own lines lies over it.
IS_IN_VIEW = """part => {
    const box = part.getBoundingClientRect();
    const seen = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return (part.closest('svg') ?? part).contains(seen) && box.height >= 8;
}"""


def element(selector: str, text: str = "") -> str:
    """The script for the first visible element that matches, and that holds the text."""
    return (f"[...document.querySelectorAll({json.dumps(selector)})].find("
            f"e => e.checkVisibility() && e.textContent.includes({json.dumps(text)}))")


class Browser:
    def __init__(self, port: int, directory: Path) -> None:
        self.port, self.directory, self.session = port, directory, "/session"
        flags = FLAGS + [f"--user-data-dir={directory}/profile"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        options = {"binary": shutil.which("chromium"), "args": flags,
                   "prefs": {"download.default_directory": str(directory)}}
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
        self.open()

    def open(self, address: str = "", page: str = "run.html") -> None:
        """Loads the page afresh, as someone who was sent the link would."""
        self.ask("/url", url="about:blank")
        self.ask("/url", url=(self.directory / page).as_uri() + address)

    def devtools(self, command: str, **parameters: object) -> Any:
        return self.ask("/goog/cdp/execute", cmd=command, params=parameters)

    def resize(self, width: int, height: int) -> None:
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height,
                      deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme: str) -> None:
        preference = {"name": "prefers-color-scheme", "value": scheme}
        self.devtools("Emulation.setEmulatedMedia", features=[preference])

    def value(self, expression: str) -> Any:
        return self.ask("/execute/sync", script=f"return {expression}", args=[])

    def texts(self, selector: str) -> list[str]:
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return list(self.value(f"{found}.filter(e => e.checkVisibility()).map(e => e.textContent)"))

    def press(self, *keys: str) -> None:
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.ask("/actions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def click(self, selector: str, text: str = "") -> None:
        """Clicks with the mouse, and waits for what that sets off."""
        self.value(f"{element(selector, text)}.scrollIntoView({{block: 'nearest'}})")
        [handle] = self.value(element(selector, text)).values()
        self.ask(f"/element/{handle}/click")
        self.value("new Promise(done => setTimeout(done))")

    def pasted(self) -> str:
        self.value("document.body.appendChild(document.createElement('textarea')).focus()")
        strokes = [{"type": "keyDown", "value": CONTROL}, {"type": "keyDown", "value": "v"},
                   {"type": "keyUp", "value": "v"}, {"type": "keyUp", "value": CONTROL}]
        self.ask("/actions", actions=[{"type": "key", "id": "keys", "actions": strokes}])
        return str(self.value("document.body.removeChild(document.activeElement).value"))

    def downloaded(self, name: str) -> Path:
        deadline = time.monotonic() + PATIENCE
        while not (self.directory / name).exists():
            expect(time.monotonic() < deadline, f"{name} was not downloaded")
            time.sleep(0.02)
        return self.directory / name

    def style(self, selector: str, name: str, text: str = "") -> str:
        return str(self.value(f"getComputedStyle({element(selector, text)}).{name}"))

    def expect_in_view(self, selector: str, text: str = "") -> None:
        seen = self.value(f"({IS_IN_VIEW})({element(selector, text)})")
        expect(seen, f"{selector} {text} is not in view at {self.value('location.hash')}")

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
