"""Tests of `lurch init`: what it infers, and the requirements that it suggests."""

import re
import shutil
from pathlib import Path

from tests.drivers import updater
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import PROJECT, check, expect, expect_equal, lurch

BRIDGE = PROJECT / "examples/drawbridge.scxml"


def suggestions(*arguments: str | Path, directory: Path) -> list[str]:
    text = lurch("init", *arguments, "-o", "-", directory=directory).expect_status(0).output
    return re.findall(r"(?m)^#(\w.*)", text.partition("# --- Suggested")[2])


def test_init_writes_what_was_inferred(directory: Path) -> None:
    chart, settings = directory / "lock.scxml", directory / "lock.lurch"
    chart.write_text(
        """<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
          <datamodel><data id="tries" expr="0"/></datamodel>
          <state id="shut">
            <transition event="key" cond="_event.data.owner.name == 'o\\'k'" target="open"/>
            <transition event="key"><assign location="tries" expr="1"/></transition>
          </state>
          <state id="open"/>
        </scxml>"""
    )
    lurch("init", chart.name, directory=directory).expect_status(0).expect_text(settings.name)
    text = settings.read_text()
    for line in (r"#input key owner.name='o\'k','other'", "#range tries 0..1", "#end In('open')"):
        expect(line in text.splitlines(), f"no {line} in:\n{text}")
    check(chart.name, directory=directory)[0].expect_text("warning[sink]")
    settings.write_text(re.sub(r"(?m)^#(?=\w)", "", text))
    report = check(chart.name, directory=directory)[1]
    expect_equal((report["findings"], report["search"]["exact"]), ([], True), "with every line")


def test_init_never_overwrites(directory: Path) -> None:
    shutil.copy(BRIDGE, directory)
    settings = directory / "drawbridge.lurch"
    settings.write_text("not even a setting")
    lurch("init", BRIDGE.name, directory=directory).expect_status(2).expect_text("never overwrites")
    expect_equal(settings.read_text(), "not even a setting", "the file")
    settings.unlink()
    settings.symlink_to("elsewhere")
    lurch("init", BRIDGE.name, directory=directory).expect_status(2)
    expect(not (directory / "elsewhere").exists(), "init wrote through a link")
    lurch("init", BRIDGE, "-o", "-", directory=directory).expect_status(0).expect_text("#input")


def test_each_pattern_gives_its_suggestion(directory: Path) -> None:
    chart = updater.write(directory, [])
    lines = suggestions(chart, directory=directory)
    expected = [
        "recoverable In('idle')",
        "reachable Entered('retired')",
        "never Entered('failed')",
        "leads-to In('erasing') ~> !In('erasing') within 5s",
        "never Dropped('userCancel') && !In('idle')",
        "never Called('flash_erase') until Called('flash_unlock')",
        "reply image.ask -> image.here | image.error",
        "fair write.done",
    ]
    expect_equal(lines, expected, "the suggestions")
    report = check(updater.write(directory, lines), directory=directory)[1]
    statuses = [requirement["status"] for requirement in report["requirements"]]
    expect_equal(statuses, ["proved", "proved", "broken", "proved", "broken", "proved"], "statuses")


def test_what_the_chart_contradicts_is_not_suggested(directory: Path) -> None:
    chart = directory / updater.write(directory, [])
    changes = [
        ("recoverable", 'target="idle"', 'target="retired"'),
        ("leads-to", 'event="late" target', 'event="late" cond="busy()" target'),
        ("leads-to", 'event="userCancel" target="idle"', 'event="again" target="erasing"'),
        ("never Called", "flash_erase()", "cache_erase()"),
        ("reply", 'event="retire"', 'event="image.here"'),
        ("reply", 'target="server" ', ""),
        ("reply", 'event="image.error"', 'event="image.error userCancel"'),
        ("fair", "<cancel ", '<raise event="write.done"/><cancel '),
    ]
    for start, old, new in changes:
        chart.write_text(updater.CHART.replace(old, new))
        lines = suggestions(chart, directory=directory)
        expect(lines and not any(line.startswith(start) for line in lines), f"{new}: {lines}")


def test_the_suggestions_for_the_examples_are_accepted(directory: Path) -> None:
    examples = PROJECT / "examples"
    systems = [[chart] for chart in examples.rglob("*.scxml")]
    systems.append(sorted(examples.glob("cmake/*.scxml")))
    settings = ("--settings", "chosen.lurch")
    for charts in systems:
        (directory / "chosen.lurch").write_text("")
        lines = suggestions(*charts, *settings, directory=directory)
        has_one_state = charts[0].read_text().count("<state") == 1
        expect(lines or has_one_state, f"nothing is suggested for {charts}")
        (directory / "chosen.lurch").write_text("\n".join(lines))
        lurch("check", *charts, *settings, "--dump", directory=directory).expect_status(0)


def cases() -> list[Case]:
    return cases_in(__name__, "starter")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
