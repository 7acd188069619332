"""Tests of what a CI system tracks from run to run: paths, names and fingerprints."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import LURCH, PROJECT, Json, expect, expect_equal, lurch, run
from tests.drivers.reports import sarif_place, sarif_run, sarif_steps

REPORTS = ("--sarif", "run.sarif", "--junit", "run.xml")
STUCK = """<scxml name="main" xmlns:xi="http://www.w3.org/2001/XInclude">
<state id="on"><transition event="go" target="off"/></state>
<xi:include href="../common/./off.xml"/>
</scxml>"""
FAULTY = """<scxml name="faulty" initial="a">
<datamodel><data id="n" expr="0"/></datamodel>
<state id="a">
  <onentry><send event="timeout" delay="1s"/></onentry>
  <transition event="timeuot" target="b"/>
  <transition event="up" cond="n &lt; 2" target="a"><assign location="n" expr="n + 1"/></transition>
  <transition event="far" cond="n == 7" target="b"/>
  <transition event="far" cond="n == 8" target="b"/>
  <transition event="far" cond="n == 8" target="b"/>
</state>
<state id="b"/>
<state/>
</scxml>"""


def repository_make(directory: Path) -> Path:
    top = directory / "top"
    for folder in (".git", "a", "b", "common"):
        (top / folder).mkdir(parents=True)
    (top / "common/off.xml").write_text('<state id="off"/>')
    for folder in ("a", "b"):
        (top / folder / "main.scxml").write_text(STUCK)
    return top


def tracked(directory: Path) -> list[object]:
    log = sarif_run(directory)
    result = log["results"][0]
    case = ElementTree.parse(directory / "run.xml").findall("*/testcase")[0]
    return [log["automationDetails"]["id"], case.get("classname"), case.get("file"),
            result["locations"][0]["physicalLocation"]["artifactLocation"],
            sarif_place(sarif_steps(result)[1]["location"]), result["partialFingerprints"]]


def checked(*arguments: str | Path, directory: Path) -> list[object]:
    lurch("check", *arguments, *REPORTS, directory=directory).expect_status(0)
    return tracked(directory)


def fingerprints(log: Json) -> dict[str, tuple[str, int]]:
    found = {each["partialFingerprints"]["lurchFinding/v1"]:
             (each["ruleId"], sarif_place(each["locations"][0])[1]) for each in log["results"]}
    expect_equal(len(found), len(log["results"]), "distinct fingerprints")
    return found


def test_paths_start_at_the_repository(directory: Path) -> None:
    top = repository_make(directory)
    (directory / "link").symlink_to(top / "a")
    (directory / ".git").mkdir()
    (directory / "b").mkdir()
    expected = checked("a/main.scxml", directory=top)
    artifact = {"uri": "common/off.xml", "uriBaseId": "%SRCROOT%"}
    expect_equal(expected[:5], ["lurch/a/main/", "lurch.a/main", "common/off.xml", artifact,
                                ("a/main.scxml", 2)], "from the top")
    for folder, chart in (("a", "main.scxml"), ("b", "..//a/./main.scxml"),
                          ("b", f"{directory}/link/main.scxml")):
        expect_equal(checked(chart, "--allow", top, directory=top / folder), expected, chart)
    other = directory / "other"
    (other / ".git").mkdir(parents=True)
    outside = checked(top / "a/main.scxml", "--allow", top, directory=other)
    expect_equal(outside, expected, "from another repository")
    expect_equal(checked("top/a/main.scxml", directory=directory)[2], "top/common/off.xml",
                 "a path in a submodule")


def test_make_in_another_folder(directory: Path) -> None:
    top = repository_make(directory)
    (top / "a/Makefile").write_text(f"LURCH_CHARTS = main.scxml\nLURCH_SETTINGS = --allow ..\n"
                                    f"include {PROJECT}/packaging/lurch.mk\n")
    run("make", "-C", "a", "lurch-check", f"LURCH={LURCH}", "LURCH_REPORTS=sarif junit",
        directory=top, MAKEFLAGS="").expect_status(0)
    for ending in ("sarif", "xml"):
        shutil.copy(top / f"a/lurch-build/main.{ending}", top / f"run.{ending}")
    expect_equal(tracked(top), checked("a/main.scxml", directory=top), "under make -C")


def test_each_run_has_its_own_names(directory: Path) -> None:
    top = repository_make(directory)
    (top / "night.lurch").write_text("races 0\n")
    (top / "bell.scxml").write_text('<scxml name="bell"><final id="rung"/></scxml>')
    runs = [checked(*words.split(), directory=top) for words in (
        "a/main.scxml", "b/main.scxml", "a/main.scxml --settings night.lurch")]
    lurch("check", "a/main.scxml", "bell.scxml", *REPORTS, directory=top).expect_status(0)
    names = [each[0] for each in runs] + [sarif_run(top)["automationDetails"]["id"]]
    expect_equal(names, ["lurch/a/main/", "lurch/b/main/", "lurch/a/main+night.lurch/",
                         "lurch/a/main+bell/"], "the ids")
    expect_equal([len({str(each[at]) for each in runs}) for at in (1, 5)], [3, 3],
                 "distinct classes and fingerprints")


def test_a_report_from_elsewhere_keeps_its_paths(directory: Path) -> None:
    top = repository_make(directory)
    expected = checked("./a/main.scxml", "--json", "b/run.json", directory=top)
    for form, name in (("sarif", "run.sarif"), ("junit", "run.xml")):
        lurch("report", "run.json", "--to", form, "-o", name, directory=top / "b").expect_status(0)
    expect_equal(tracked(top / "b"), expected, "converted in another folder")


def test_fingerprints_survive_edits(directory: Path) -> None:
    def found(chart: str) -> tuple[dict[str, tuple[str, int]], list[str | None]]:
        (directory / "faulty.scxml").write_text(chart)
        lurch("check", "faulty.scxml", "--tick", "250", "--never", "n == 2", *REPORTS,
              directory=directory).expect_status(1)
        cases = ElementTree.parse(directory / "run.xml").iter("testcase")
        return fingerprints(sarif_run(directory)), [case.get("name") for case in cases]

    before, names = found(FAULTY)
    rules = "never sink stale-timer event-typo dead-transition dead-state"
    expect_equal({rule for rule, _ in before.values()}, set(rules.split()), "the rules")
    moved = {key: (rule, 2 * line - 1) for key, (rule, line) in before.items()}
    expect_equal(found(FAULTY.replace("\n", "\n\n")), (moved, names), "after lines move")
    repaired = found(re.sub(r'.*"n == 7".*', "", FAULTY))[0]
    expect_equal(repaired, {key: at for key, at in before.items() if at[1] != 7}, "repaired")


def test_a_stored_report_has_the_same_fingerprints(directory: Path) -> None:
    shutil.copytree(PROJECT / "tests/released/0.1.0", directory, dirs_exist_ok=True)
    lurch("check", "ferry.scxml", "--sarif", "run.sarif", directory=directory).expect_status(1)
    fresh = fingerprints(sarif_run(directory))
    stored = json.loads((directory / "report.json").read_text("utf-8"))
    cycle = stored["findings"][1]
    expect("go round for ever" in cycle["message"], "the stored report has no cycle")
    cycle |= {"message": cycle["message"].replace("go round for ever", "stop"), "states": []}
    lurch("report", "-", "--to", "sarif", "-o", "run.sarif", directory=directory,
          given=json.dumps(stored)).expect_status(0)
    expect_equal(fingerprints(sarif_run(directory)), fresh, "with another trace, from 0.1.0")


def cases() -> list[Case]:
    return cases_in(__name__, "identity")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
