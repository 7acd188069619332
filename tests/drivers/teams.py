"""Tests of --each, --baseline and --quiet."""

import json
import shutil
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from tests.drivers.builds import SWITCH, User
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.identities import FAULTY
from tests.drivers.product import LURCH, PROJECT, Json, check, expect, expect_equal, lurch, run
from tests.drivers.reports import EVERY_FORMAT, FILES, Page, sarif_run

CLEAN = f"<scxml>{SWITCH}</scxml>"
STUCK = """<scxml>
<state id="a"><transition event="go" target="b"/></state>
<state id="b"><transition cond="false" event="go" target="a"/></state>
</scxml>"""
REFUSED = '<scxml>\n<state id="a"><transition target="nowhere"/></state></scxml>'
COUNTER = """<scxml><datamodel><data id="n" expr="0"/></datamodel><state id="a">
<transition event="up" cond="n &lt; 9"><assign location="n" expr="n + 1"/></transition>
<transition event="down" cond="n &gt; -9"><assign location="n" expr="n - 1"/></transition>
</state></scxml>"""
BASELINE = ("--baseline", "baseline.json")


def write(directory: Path, **charts: str) -> list[str]:
    for name, text in charts.items():
        (directory / f"{name}.scxml").parent.mkdir(exist_ok=True)
        (directory / f"{name}.scxml").write_text(text, "utf-8")
    return [f"{name}.scxml" for name in charts]


def baseline_make(*arguments: str, directory: Path) -> Json:
    report = check(*arguments, directory=directory)[1]
    (directory / "report.json").rename(directory / "baseline.json")
    return report


def rules(findings: list[Json]) -> list[str]:
    return [each["rule"] for each in findings]


def junit_outcomes(directory: Path) -> dict[str | None, list[str]]:
    return {suite.get("name", "").split("/")[-1]:
            [part.tag for case in suite for part in case if part.tag != "system-out"]
            for suite in ElementTree.parse(directory / "run.xml").getroot()}


def test_each_gives_a_line_for_each_chart_and_one_report(directory: Path) -> None:
    charts = write(directory, stuck=STUCK, refused=REFUSED, clean=CLEAN)
    result, report = check("--each", *charts, "absent.scxml", "--jobs", "4", *EVERY_FORMAT,
                           directory=directory)
    result.expect_status(2).expect_text("refused.scxml:2:").expect_text("error[deadlock]")
    expect_equal(result.output.splitlines()[-5:],
                 ["FAILED  stuck.scxml: exact, 1 error, 1 warning",
                  "FAILED  refused.scxml: not checked, as the input is bad",
                  "passed  clean.scxml: exact",
                  "FAILED  absent.scxml: not checked, as the input is bad",
                  "4 charts: 1 passed, 1 failed, 2 not checked; 1 error, 1 warning"], "the lines")
    alone = check("stuck.scxml", directory=directory)[1]
    expect_equal(report["runs"][0]["findings"], alone["findings"], "the findings")
    expect_equal(rules(report["findings"]), rules(alone["findings"]), "the list of all findings")
    expect_equal([(each["chart"], each["line"]) for each in report["unchecked"]],
                 [("refused.scxml", 2), ("absent.scxml", 0)], "what was not checked")
    expect_equal(junit_outcomes(directory),
                 {"stuck": ["failure"], "clean": [], "refused": ["error"], "absent": ["error"]},
                 "the suites")
    log = sarif_run(directory)
    expect_equal((len(log["results"]), log["invocations"][0]["executionSuccessful"]), (2, False),
                 "the log")
    expect_equal(Page(directory / "run.html").count("template"), 2, "the charts' pages")
    for kind in ("junit", "sarif"):
        later = lurch("report", "-", "--to", kind, "-o", "-", directory=directory,
                      given=json.dumps(report))
        expect_equal(later.output, (directory / FILES[kind]).read_text("utf-8"), kind)


def test_each_exits_with_the_gravest_status(directory: Path) -> None:
    write(directory, stuck=STUCK, clean=CLEAN, other=CLEAN)
    weak = "--mode walk --paths 2 --require complete"
    for words, status in (("clean.scxml clean.scxml+other.scxml", 0), (f"clean.scxml {weak}", 4),
                          (f"clean.scxml stuck.scxml {weak}", 1), ("clean.scxml --jobs 0", 2),
                          ("clean.scxml other.scxml --json other.scxml", 2)):
        lurch("check", "--each", *words.split(), directory=directory).expect_status(status)
    expect_equal((directory / "other.scxml").read_text(), CLEAN, "a chart that was named as output")
    result, report = check("--each", "clean.scxml", "other.scxml", "--seed", "x",
                           directory=directory)
    expect_equal((result.status, result.errors.count("--seed"), report), (2, 1, {}), "a bad option")


def test_an_interrupt_keeps_what_each_has_found(directory: Path) -> None:
    charts = write(directory, stuck=STUCK, endless=COUNTER.replace("9", "1e9"), clean=CLEAN)
    command = [LURCH, "check", "--each", *charts, "--jobs=1", "--time=60", "--json=run.json"]
    with subprocess.Popen(command, cwd=directory, stdout=subprocess.PIPE, text=True,
                          stderr=subprocess.DEVNULL) as process:
        next(line for line in process.stdout or [] if line.startswith("FAILED"))
        process.send_signal(signal.SIGTERM)
        rest = process.communicate()[0]
    report = json.loads((directory / "run.json").read_text())
    kept = process.returncode, rules(report["findings"])[0], report["unchecked"][-1]["chart"]
    expect_equal(kept, (130, "deadlock", "clean.scxml"), "after an interrupt")
    expect("interrupted: 3 charts" in rest, f"the summary: {rest}")


def test_a_baseline_survives_moved_lines_and_counts_like_findings(directory: Path) -> None:
    arguments = (*write(directory, faulty=FAULTY), "--tick", "250", "--never", "n == 2", "--strict")
    old = baseline_make(*arguments, "--sarif", "run.sarif", directory=directory)
    prints = [each["partialFingerprints"] for each in sarif_run(directory)["results"]]
    write(directory, faulty=FAULTY.replace("\n", "\n\n"))
    result, report = check(*arguments, *BASELINE, "--quiet", *EVERY_FORMAT, directory=directory)
    expect_equal(result.expect_status(0).output,
                 f"0 errors, 0 warnings, {len(prints)} accepted by the baseline\n", "--quiet")
    expect_equal(rules(report["accepted"]), rules(old["findings"]), "what is accepted")
    expect_equal(report["requirements"][0]["status"], "broken", "the requirement")
    expect_equal(junit_outcomes(directory), {"faulty": ["skipped"] * (len(prints) + 1)}, "JUnit")
    results = sarif_run(directory)["results"]
    expect_equal([each["partialFingerprints"] for each in results], prints, "the fingerprints")
    expect_equal({(each["level"], each["baselineState"], len(each["suppressions"]))
                  for each in results}, {("note", "unchanged", 1)}, "SARIF")
    expect("No new error" in Page(directory / "run.html").text, "the page's heading")

    (directory / "report.json").rename(directory / "baseline.json")
    twin = '<transition event="far" cond="n == 7" target="b"/>'
    write(directory, faulty=FAULTY.replace(twin, f"{twin}\n{twin}"))
    result, report = check(*arguments, *BASELINE, directory=directory)
    expect_equal((result.status, rules(report["findings"])), (1, ["dead-transition"]), "a twin")


def test_an_accepted_error_hides_no_new_one(directory: Path) -> None:
    old = (*write(directory, counter=COUNTER), "--invariant", "n < 1")
    stored = baseline_make(*old, directory=directory)
    for mode in ("auto", "walk", "exhaust"):
        result, report = check(*old, "--invariant", "n > -8", "--first", "--mode", mode,
                               "--paths", "500", *BASELINE, directory=directory)
        expect_equal((result.status, len(report["findings"])), (1, 1), f"--first under {mode}")
    result, report = check(*old, *BASELINE, "--require", "exact", directory=directory)
    result.expect_status(4).expect_text("it ended at an error that the baseline accepts")
    walked = lurch("check", *old, *BASELINE, "--mode=walk", "--paths=50", directory=directory)
    expect("chance of an error" not in walked.expect_status(0).output, f"a false bound: {walked}")
    stored["findings"][0]["level"] = "warning"
    (directory / "baseline.json").write_text(json.dumps(stored))
    lurch("check", *old, *BASELINE, directory=directory).expect_status(1)


def test_a_baseline_keeps_charts_apart(directory: Path) -> None:
    odd = STUCK.replace('"b"', '"b\u00e9\U00020000"')
    charts = write(directory, **{"a/main": odd, "refused": REFUSED})
    stored = baseline_make("--each", *charts, directory=directory)
    write(directory, **{"b/main": odd, "refused": f"\n{REFUSED}"})
    lurch("check", "--each", *charts, "--baseline", "/dev/stdin", directory=directory,
          given=json.dumps(stored)).expect_status(0).expect_text("1 not checked")
    for folder, status in (("a", 0), ("b", 1)):
        lurch("check", "main.scxml", "--baseline", "../baseline.json",
              directory=directory / folder).expect_status(status)
    write(directory, refused=REFUSED.replace("nowhere", "elsewhere"))
    lurch("check", "--each", *charts, *BASELINE, directory=directory).expect_status(2)
    baseline_make("a/main.scxml", directory=directory)
    result = lurch("check", "--each", "a/main.scxml", "b/main.scxml", *BASELINE, "--quiet",
                   directory=directory).expect_status(1)
    expect("a/main" not in result.output and "FAILED" not in result.output, f"too much: {result}")


def test_a_released_report_is_a_baseline_and_other_files_are_not(directory: Path) -> None:
    shutil.copytree(PROJECT / "tests/released/0.1.0", directory, dirs_exist_ok=True)
    text = (directory / "report.json").read_text("utf-8")
    command = ("check", "ferry.scxml", "--strict", *BASELINE)
    lurch(*command, directory=directory).expect_status(2).expect_text("No such file")
    for bad, words in ((text[:-20], "not a JSON report"), ("[" * 9999, "not a JSON report"),
                       ('{"format": 1}', "not a JSON report"), ('{"format": 2}', "newer lurch"),
                       ('{"format": 1, "findings": [7]}', "no rule")):
        (directory / "baseline.json").write_text(bad, "utf-8")
        lurch(*command, directory=directory).expect_status(2).expect_text(words)
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        (directory / "baseline.json").write_text(saved, "utf-8")
        lurch(*command, directory=directory).expect_status(0)
        lurch("report", "baseline.json", "--to", "junit", "-o", "-",
              directory=directory).expect_status(0)
    lurch(*command, "--html", "baseline.json", directory=directory).expect_status(2)


def test_make_takes_a_baseline(directory: Path) -> None:
    user = User(directory)
    write(user.folder, stuck=STUCK, clean=CLEAN)
    user.write("Makefile", "include $(shell pkg-config --variable=makefile lurch)\n"
                           "LURCH_CHARTS = stuck.scxml clean.scxml\n")
    user.run("make", "lurch-each", "LURCH_REPORTS=json").expect_status(2).expect_text("1 passed")
    (user.folder / "lurch-build/all-charts.json").rename(user.folder / "baseline.json")
    known = "LURCH_BASELINE=baseline.json"
    passed = user.run("make", "lurch-each", known).expect_status(0)
    expect_equal(len(passed.output.splitlines()), 3, "the lines for two charts")
    user.run("make", "lurch-each", "LURCH_OPTIONS_clean.scxml=--first").expect_text("cannot honour")
    user.run("make", "lurch-check", known, "LURCH_CHARTS=stuck.scxml",
             "LURCH_OPTIONS=--quiet --strict").expect_status(0).expect_text("2 accepted")
    run("lurch-build/stuck.checker", *BASELINE, "--json", "baseline.json",
        directory=user.folder).expect_status(2).expect_text("would overwrite")


def cases() -> list[Case]:
    return cases_in(__name__, "team")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
