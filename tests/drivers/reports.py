"""Tests of JUnit, SARIF and HTML reports, and of colour."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import time
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from tests.drivers import hostile, updater
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import LURCH, PROJECT, Json, check, expect, expect_equal, lurch

BRIDGE = PROJECT / "examples/drawbridge.scxml"
TURNSTILE = PROJECT / "examples/make/turnstile.scxml"
SINK = PROJECT / "tests/charts/findings/sink.scxml"
FILES = {"junit": "run.xml", "sarif": "run.sarif", "html": "run.html"}
EVERY_FORMAT = [word for kind, name in FILES.items() for word in (f"--{kind}", name)]


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.elements: list[tuple[str, dict[str, str | None]]] = []
        self.text = ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data: str) -> None:
        self.text += data

    def count(self, name: str, kind: str | None = None) -> int:
        return sum(tag == name and kind in (None, has.get("class")) for tag, has in self.elements)


def junit_problems(directory: Path) -> list[str | None]:
    suite = ElementTree.parse(directory / "run.xml").getroot()[0]
    failures, errors, skips = (suite.findall(f"*/{tag}") for tag in ("failure", "error", "skipped"))
    totals = [suite.get(name) for name in ("tests", "failures", "errors", "skipped")]
    expect_equal(totals, [str(len(each)) for each in (suite, failures, errors, skips)], "totals")
    return [problem.get("type") for problem in failures + errors]


def expect_case(directory: Path, name: str, outcome: str, words: str) -> None:
    """`outcome` is the tag of the case's first element, which is system-out if it passes."""
    every = ElementTree.parse(directory / "run.xml").iter("testcase")
    named = [case[0] for case in every if case.get("name") == name]
    expect_equal([part.tag for part in named], [outcome], f"the outcome of {name}")
    said = f"{named[0].get('message')} {named[0].text}"
    expect(words in said, f"{name} lacks {words!r}: {said}")


def convert(report: Json, directory: Path) -> None:
    for kind, name in FILES.items():
        arguments = ("report", "-", "--to", kind, "-o", name)
        result = lurch(*arguments, directory=directory, given=json.dumps(report), LURCH_DOT="false")
        result.expect_status(0)


def updater_report(directory: Path) -> Json:
    return check(updater.write(directory, updater.REQUIREMENTS), directory=directory)[1]


def sarif_run(directory: Path) -> Json:
    log = json.loads((directory / "run.sarif").read_text("utf-8"))
    expect_equal((log["version"], len(log["runs"])), ("2.1.0", 1), "the log")
    run: Json = log["runs"][0]
    for result in run["results"]:
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        expect_equal(rule["id"], result["ruleId"], "the rule at ruleIndex")
    return run


def sarif_place(location: Json) -> tuple[str, int]:
    place = location["physicalLocation"]
    return place["artifactLocation"]["uri"], place["region"]["startLine"]


def sarif_steps(result: Json) -> list[Json]:
    return list(result["codeFlows"][0]["threadFlows"][0]["locations"])


def test_check_and_report_agree(directory: Path) -> None:
    result, _ = check(BRIDGE, *EVERY_FORMAT, directory=directory)
    result.expect_status(1).expect_text("error[invariant]")
    for kind, name in FILES.items():
        converted = lurch("report", "report.json", "--to", kind, "-o", "-", directory=directory)
        expect_equal(converted.expect_status(0).output, (directory / name).read_text("utf-8"), kind)
    piped = lurch("check", BRIDGE, "--sarif", "-", directory=directory).expect_status(1)
    expect_equal(json.loads(piped.output)["version"], "2.1.0", "standard output")
    piped = lurch("check", BRIDGE, "--json", "-", "--junit", "run.xml", directory=directory)
    expect_equal(json.loads(piped.output)["format"], 1, "standard output")


def test_junit_and_sarif_fail_when_the_run_does(directory: Path) -> None:
    runs: list[tuple[list[str | Path], int, list[str]]] = [
        ([BRIDGE], 1, ["invariant"]),
        ([SINK], 0, []),
        ([SINK, "--strict"], 1, ["sink"]),
        ([SINK, "--require", "exact"], 0, []),
        ([SINK, "--mode", "walk", "--paths", "1", "--require", "complete"], 4, ["require"]),
    ]
    for arguments, status, problems in runs:
        reports = ("--junit", "run.xml", "--sarif", "run.sarif")
        lurch("check", *arguments, *reports, directory=directory).expect_status(status)
        expect_equal(junit_problems(directory), problems, f"the failures of {arguments}")
        log = sarif_run(directory)
        invocation = log["invocations"][0]
        entries = log["results"] + invocation["toolExecutionNotifications"]
        errors = [entry.get("ruleId", "require") for entry in entries if entry["level"] == "error"]
        expect_equal(errors, problems, f"the SARIF errors of {arguments}")
        expect_equal(invocation["executionSuccessful"], status != 4, f"the success of {arguments}")


def test_sarif_has_the_trace_as_a_code_flow(directory: Path) -> None:
    (directory / ".git").mkdir()
    for ending in (".scxml", ".lurch"):
        shutil.copy(TURNSTILE.with_suffix(ending), directory)
    arguments = ("./turnstile.scxml", "--invariant", "credit != 60", "--sarif", "run.sarif")
    finding = check(*arguments, directory=directory)[1]["findings"][0]
    result = sarif_run(directory)["results"][0]
    expect_equal((result["ruleId"], result["level"]), ("invariant", "error"), "the result")
    expect_equal(sarif_place(result["locations"][0])[0], "turnstile.scxml", "a flag's place")
    steps = sarif_steps(result)
    expect_equal([step["executionOrder"] for step in steps], [0, 1, 2], "the steps")
    expect_equal(sarif_place(steps[1]["location"]), ("turnstile.scxml", 9), "a step's place")
    expect_equal(steps[2]["state"]["credit"], {"text": "60"}, "the last value")
    expect('coin {{"value"' in steps[1]["location"]["message"]["text"], "braces are not doubled")
    expect_equal(result["properties"]["trace"], finding["trace"], "the trace")


def test_junit_has_a_case_for_each_requirement(directory: Path) -> None:
    report = updater_report(directory)
    convert(report, directory)
    expect_equal(junit_problems(directory), ["never"], "the failures")
    expect_case(directory, updater.BROKEN, "failure", "sends image.ask")
    expect_case(directory, updater.PROVED, "system-out", "proved")
    expect_case(directory, updater.REACHED, "system-out", "calls flash_unlock(), calls flash_erase")
    expect_case(directory, updater.VACUOUS, "system-out", "warning[vacuous]")
    error = report["findings"][0]
    expect_case(directory, f"never: {error['message']}", "skipped", updater.BROKEN)

    error["level"] = "warning"
    report["requirements"][1] |= {"status": "open", "reason": "time ran out"}
    convert(report, directory)
    expect_equal(junit_problems(directory), [], "the failures where there are only warnings")
    expect_case(directory, updater.BROKEN, "skipped", error["message"])
    expect_case(directory, updater.PROVED, "skipped", "open: time ran out")

    report["search"]["strict"] = True
    convert(report, directory)
    expect_equal(len(junit_problems(directory)), len(report["findings"]), "strict failures")
    expect_case(directory, updater.VACUOUS, "failure", "warning[vacuous]")


def test_junit_keeps_the_names_that_a_release_gave(directory: Path) -> None:
    release = PROJECT / "tests/released/0.1.0"
    stored = json.loads((release / "report.json").read_text("utf-8"))
    fresh = check(release / "ferry.scxml", directory=directory)[1]
    for report, outcome in ((stored, "failure"), (fresh, "skipped")):
        convert(report, directory)
        expect_case(directory, "invariant: cars <= 3 is false", outcome, "cars <= 3")
        expect_case(directory, "deadlock: stuck in 'anchored'", "system-out", "warning")
        failures = ["invariant", "no-progress", "leads-to"]
        expect_equal(junit_problems(directory), failures, "the failures")


def test_sarif_lists_requirements_apart_from_results(directory: Path) -> None:
    (directory / ".git").mkdir()
    report = updater_report(directory)
    report["requirements"][1] |= {"status": "open", "reason": "time ran out"}
    convert(report, directory)
    run = sarif_run(directory)
    listed = run["properties"]["requirements"]
    expected = [("SR-1", "broken"), ("SR-2", "open"), (None, "proved"), ("SR-4", "vacuous")]
    expect_equal([(each["label"], each["status"]) for each in listed], expected, "the statuses")
    expect_equal(sarif_place(listed[2]["location"]), ("updater.lurch", 3), "a requirement's place")
    expect_equal(listed[2]["trace"], ["update", "image.here"], "the witness")
    about = [(each["ruleId"], each["properties"].get("label")) for each in run["results"]]
    expect_equal(about, [("never", "SR-1"), ("vacuous", "SR-4")], "the results")
    expect(run["results"][0]["message"]["text"].startswith("[SR-1] "), "an alert lacks its label")
    notices = json.dumps(run["invocations"][0]["toolExecutionNotifications"])
    expect(f"{updater.PROVED} is open: time ran out" in notices, f"the notices are {notices}")
    for rule in ("never", "ltl", "unrecoverable"):
        report["findings"][0]["rule"] = rule
        convert(report, directory)
        meaning = sarif_run(directory)["tool"]["driver"]["rules"][0]["shortDescription"]["text"]
        expect("requirement" in meaning, f"{rule} is described as: {meaning}")


def test_html_says_what_was_proved(directory: Path) -> None:
    def page_of(report: Json) -> str:
        convert(report, directory)
        return Page(directory / "run.html").text

    report = check(TURNSTILE, directory=directory)[1]
    text = page_of(report)
    for words in ("Proved free", "Requirements: 3 proved", "leads-to In('open') ~> In('locked')"):
        expect(words in text, f"a clean page lacks {words!r}")
    report["requirements"][0] |= {"status": "open", "reason": "time ran out"}
    text = page_of(report)
    expect("Proved" not in text and "time ran out" in text, "an open requirement is hidden")
    none_given = "No requirement was given"
    expect(none_given in page_of(report | {"requirements": []}), "no requirement goes unsaid")
    del report["requirements"]
    expect(none_given not in page_of(report), "a report that cannot tell is said to have none")


def test_hostile_requirements_stay_text(directory: Path) -> None:
    report = updater_report(directory)
    words = {"label": hostile.STATE, "text": hostile.OTHER_STATE, "reason": hostile.VALUE}
    for requirement in report["requirements"]:
        requirement |= words | {"file": hostile.EVENT}
    report["requirements"][2]["steps"][0]["effects"] = [hostile.EVENT]
    convert(report, directory)
    page = Page(directory / "run.html")
    expect(all(each in page.text for each in (*words.values(), hostile.EVENT)), "text was lost")
    expect_equal([page.count(tag) for tag in ("script", "img")], [1, 0], "scripts and images")
    name = f"[{hostile.STATE}] {hostile.OTHER_STATE} (3)"
    expect_case(directory, name, "system-out", hostile.EVENT)


def test_a_long_trace_keeps_its_end_and_its_values(directory: Path) -> None:
    report = check(BRIDGE, directory=directory)[1]
    finding = report["findings"][0]
    finding["start"]["changed"] = {"early": "1"}
    finding["steps"] = finding["steps"][:1] * 3000 + finding["steps"]
    arguments = ("report", "-", "--to", "sarif", "-o", "run.sarif")
    lurch(*arguments, directory=directory, given=json.dumps(report)).expect_status(0)
    steps = sarif_steps(sarif_run(directory)["results"][0])
    expect_equal((len(steps), steps[-1]["executionOrder"]), (1000, 3004), "the steps kept")
    expect_equal(steps[0]["state"]["early"], {"text": "1"}, "a value from the start")


def test_html_needs_no_graphviz(directory: Path) -> None:
    check(BRIDGE, directory=directory)
    for program, excuse in (("absent-dot", "Graphviz was not found"), ("false", "Graphviz failed")):
        arguments = ("report", "report.json", "--to", "html", "-o", "run.html")
        lurch(*arguments, directory=directory, LURCH_DOT=program).expect_status(0)
        page = Page(directory / "run.html")
        expect_equal((page.count("tr", "step"), page.count("li", "atomic")), (5, 6), "the parts")
        for words in (excuse, "1 error found", "Every reachable state", "can overtake queued"):
            expect(words in page.text, f"the page lacks {words!r}")


def test_only_a_proof_is_called_one(directory: Path) -> None:
    for options, proved in (("", True), ("--mode walk --paths 1", False)):
        lurch("check", TURNSTILE, *options.split(), "--html", "run.html", directory=directory)
        expect_equal("Proved" in Page(directory / "run.html").text, proved, f"proved by {options}")


def test_hostile_names_stay_text(directory: Path) -> None:
    (directory / ".git").mkdir()
    chart = hostile.write(directory)
    result, report = check(chart, *EVERY_FORMAT, directory=directory)
    result.expect_status(1).expect_text(hostile.STATE)
    expect_equal(report["findings"][0]["states"], [hostile.STATE], "the state in JSON")
    names = (hostile.STATE, hostile.EVENT, hostile.VALUE, chart.replace("\x01", "\ufffd"))

    junit = ElementTree.parse(directory / "run.xml").findtext("*/*/failure", "")
    page = Page(directory / "run.html")
    for name in names:
        expect(name in junit and name in page.text, f"JUnit or HTML lacks {name!r}")
    expect_equal([page.count(tag) for tag in ("script", "img")], [1, 0], "scripts and images")
    for _, attributes in page.elements:
        expect(not {"src", "href", "xlink:href", "onerror"} & set(attributes), f"{attributes}")

    finding = sarif_run(directory)["results"][0]
    uri = sarif_place(finding["locations"][0])[0]
    is_path = re.fullmatch(r"[\w%./~!*'()@-]+", uri)  # RFC 3986 allows these in a path
    expect(is_path and unquote(uri) == chart, f"the URI is {uri}")
    expect(hostile.STATE.replace("{0}", "{{0}}") in finding["message"]["text"], "the message")
    expect(r"\[a\](1)" in sarif_steps(finding)[1]["state"]["text"]["text"], "a value is a link")

    lurch("init", chart, directory=directory).expect_status(0)
    settings = (directory / chart).with_suffix(".lurch")
    expect(not re.search(r"(?m)^[^#\n]", settings.read_text("utf-8")), "a name left its comment")
    settings.write_text(re.sub(r"(?m)^#(?=input|end)", "", settings.read_text("utf-8")), "utf-8")
    again = check(chart, directory=directory)[1]
    expect_equal(again["model"]["inputs"], report["model"]["inputs"], "inputs that init wrote")
    expect(not list(directory.rglob("hurt")), "a name ran as a command")


def test_what_is_no_report_is_refused(directory: Path) -> None:
    sound = check(BRIDGE, directory=directory)[1]

    def changed(*path: str | int, to: object) -> str:
        part: Any = (copy := json.loads(json.dumps(sound)))
        for key in path[:-1]:
            part = part[key]
        part[path[-1]] = to
        return json.dumps(copy)

    mistakes = [
        ("", "not a JSON report"),
        (BRIDGE.read_text("utf-8"), "not a JSON report"),
        (json.dumps(sound)[:200], "not a JSON report"),
        ("[1]", "not a report of lurch"),
        ('{"format": 1}', "'findings' should be a list"),
        (changed("format", to=2), "needs a newer lurch"),
        (changed("findings", 0, "rule", to=7), "'rule' should be a string"),
        (changed("findings", 0, "states", to=["nowhere"]), "lacks the state 'nowhere'"),
        (changed("findings", 0, "steps", 0, "fired", 0, "index", to=99), "'index'"),
        (changed("findings", 0, "requirement", to=1), "the number of a requirement"),
        (changed("findings", 0, "requirement", to="0"), "the number of a requirement"),
        (changed("findings", 0, "steps", 0, "effects", to="x"), "'effects' should be a list"),
        (changed("requirements", to={}), "'requirements' should be a list"),
        (changed("requirements", 0, to=7), "'text' should be a string"),
        (changed("requirements", 0, "label", to=7), "'label' should be a string"),
        (changed("requirements", 0, "status", to="fine"), "'status' should be proved, "),
        (changed("coverage", "states", 0, "parent", to="open"), "lacks the state 'open'"),
    ]
    for text, cause in mistakes:
        (directory / "bad.json").write_text(text, "utf-8")
        result = lurch("report", "bad.json", "--to", "html", "-o", "out", directory=directory)
        result.expect_status(2).expect_text("bad.json").expect_text(cause)
    expect(not (directory / "out").exists(), "a refused report left a file")


def test_bad_usage_of_reports(directory: Path) -> None:
    for ending in (".scxml", ".lurch"):
        shutil.copy(BRIDGE.with_suffix(ending), directory)
    check(BRIDGE.name, directory=directory)
    mistakes = [
        ("report --to html -o out", 2, "one JSON report"),
        ("report absent.json --to html -o out", 2, "absent.json"),
        ("report report.json --to pdf -o out", 2, "--to junit"),
        ("report report.json --to html", 2, "-o FILE"),
        ("report report.json --to html -o report.json", 2, "would overwrite"),
        ("check drawbridge.scxml --html drawbridge.lurch", 2, "would overwrite"),
        ("check drawbridge.scxml --html out --sarif out", 2, "cannot both"),
        ("check drawbridge.scxml --html out --html other", 2, "twice"),
        ("check drawbridge.scxml --html out --paths many", 2, "many"),
        ("check drawbridge.scxml --html absent/out", 3, "absent/out"),
    ]
    for command, status, cause in mistakes:
        lurch(*command.split(), directory=directory).expect_status(status).expect_text(cause)


def checker_is_searching(parent: int) -> bool:
    for child in Path(f"/proc/{parent}/task/{parent}/children").read_text().split():
        try:
            if b"--json" in Path(f"/proc/{child}/cmdline").read_bytes():
                caught = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{child}/status").read_text())
                return bool(caught and int(caught[1], 16) >> (signal.SIGINT - 1) & 1)
        except OSError:
            pass
    return False


def test_an_interrupted_check_still_reports(directory: Path) -> None:
    command = [LURCH, "check", str(TURNSTILE), "--mode", "walk", "--time", "60", "--jobs", "1"]
    with subprocess.Popen(command + EVERY_FORMAT, cwd=directory, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None and not checker_is_searching(run.pid):
            time.sleep(0.02)
        run.send_signal(signal.SIGINT)
    expect_equal(run.returncode, 130, "the status")
    expect_equal(junit_problems(directory), ["interrupted"], "JUnit")
    expect(not sarif_run(directory)["invocations"][0]["executionSuccessful"], "SARIF")
    expect("was interrupted" in Page(directory / "run.html").text, "the page")


def test_colour_is_for_a_terminal_that_wants_it(directory: Path) -> None:
    for refusal, coloured in (("", True), ("1", False)):
        screen, terminal = pty.openpty()
        variables = os.environ | {"NO_COLOR": refusal, "TERM": "xterm"}
        command = [LURCH, "check", str(BRIDGE), "--junit", "run.xml"]
        subprocess.run(command, cwd=directory, env=variables, stdout=terminal, check=False)
        shown = os.read(screen, 1 << 16)
        os.close(screen)
        os.close(terminal)
        expect_equal((b"drawbridge" in shown, b"\x1b[1" in shown), (True, coloured), "colour")


def cases() -> list[Case]:
    return cases_in(__name__, "report")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
