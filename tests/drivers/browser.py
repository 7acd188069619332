"""Tests of the HTML report in a browser."""

import json
import os
import re
import shutil
from pathlib import Path

from tests.drivers import hostile, updater
from tests.drivers.chromium import (END, ENTER, HOME, LEFT, NARROW, RIGHT, TAB, WIDE, Browser,
                                    browser_open)
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import LURCH, PROJECT, expect, expect_equal, lurch, run

TURNSTILE = PROJECT / "examples/make/turnstile.scxml"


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
        browser.value("document.querySelector('.finding summary').focus()")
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
        browser.click("#requirements .broken a")
        expect_equal(browser.texts(".finding[open] b"), ["error: never"], "the finding")
        expect(browser.value("document.body.scrollWidth <= innerWidth"), "the page is too wide")


def test_a_list_of_charts_leads_to_each_page(directory: Path) -> None:
    with browser_open(directory) as browser:
        browser.show("--each", TURNSTILE, updater.write(directory, updater.REQUIREMENTS),
                     hostile.write(directory))
        expect_equal(browser.texts("#index b"), ["FAILED", "FAILED", "passed"], "the outcomes")
        expect_equal(browser.value("document.querySelectorAll('script, img').length"), 1, "scripts")
        browser.click("#index a", "error: never")
        expect_equal(browser.texts(".finding[open] b"), ["error: never"], "the finding")
        browser.click("#requirements a", "witness")
        browser.press(LEFT)
        browser.open(browser.value("location.hash"))
        expect_equal(browser.lit(), ["asking"], "a step of the witness, from its address")
        browser.click("nav a")
        browser.click("#index a", TURNSTILE.name)
        expect_equal(browser.texts("h1 span"), ["turnstile"], "another chart")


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


def chart_write(directory: Path, name: str, body: str) -> str:
    (directory / name).write_text(
        f'<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">\n{body}</scxml>'
    )
    return name


def test_a_large_chart_stays_legible(directory: Path) -> None:
    rings = "".join(ring(region, 10) for region in range(20))
    chart = chart_write(directory, "rings.scxml", f'<parallel id="all">{rings}</parallel>')
    active = "#diagram .node.active text"
    middle = ("Math.round(20 * (diagram.scrollTop + diagram.clientHeight / 2)"
              " / diagram.scrollHeight)")
    with browser_open(directory) as browser:
        browser.show(chart, "--invariant", "!In('s2_1')", *"--first --mode exhaust".split(),
                     "--memory", "64")
        expect_equal(len(browser.lit()), 20, "active states")
        browser.expect_in_view(active, "s2_1")
        browser.press(*"++++++")
        browser.expect_in_view(active, "s2_1")
        browser.press(*"------", HOME, RIGHT)
        browser.expect_in_view(active, "s0_1")
        browser.click(".values button", "s19_0")
        browser.expect_in_view(active, "s19_0")
        browser.value("diagram.scrollTop = (diagram.scrollHeight - diagram.clientHeight) / 2")
        browser.press(*"+++")
        expect_equal(browser.value(middle), 10, "the middle of the view, in twentieths")
        expect(browser.value("document.body.scrollWidth <= innerWidth"), "the page is too wide")
        browser.press("0")
        expect(browser.value("diagram.scrollWidth <= diagram.clientWidth"), "Fit does not fit")


def corridor(size: int) -> str:
    """Each room has an error. Beside them are dead parts and a misspelt event, which share their
    lines with sound ones."""
    rooms = (
        f'<state id="room{at}"><transition event="on" target="room{(at + 1) % size}"/>\n'
        f'<transition event="shout"><raise event="error.room{at}"/></transition></state>\n'
        for at in range(size)
    )
    return f"""<parallel id="house"><state id="door">
      <state id="shut"><transition event="push" target="ajar"/>{
          '<transition event="kick" cond="false" target="ajar"/>'}</state>
      <state id="ajar"><onentry><raise event="door.closing"/></onentry>
        <transition event="pull" target="shut"/><transition event="door.clossing" target="shut"/>
      </state>
      <state id="bricked"/></state>
      <state id="hall">{"".join(rooms)}</state></parallel>"""


def test_a_finding_and_its_own_parts_are_in_view_and_marked(directory: Path) -> None:
    chart = chart_write(directory, "house.scxml", corridor(14))
    own = "#diagram .node.subject text"
    with browser_open(directory) as browser:
        browser.show(chart, "--races", "0", "--internal", "door.clossing", "--json", "run.json")
        findings = json.loads((directory / "run.json").read_text("utf-8"))["findings"]
        errors = [at for at, each in enumerate(findings) if each["rule"] == "unhandled-error"]
        expect(len(errors) > 10, "too few findings to fill the screen")
        for size in (WIDE, NARROW):
            browser.resize(*size)
            for at in (errors[-2], errors[-1], errors[3]):
                browser.click(f".finding:nth-of-type({at + 1}) > summary")
                expect_equal(browser.texts(own), findings[at]["states"][:1], "the marked state")
                for part in (".finding[open] > summary", "[aria-current]", own):
                    browser.expect_in_view(part)
            browser.click(".finding > summary", "'bricked' is never entered")
            expect_equal((browser.texts(own), browser.lit()), (["bricked"], []), "a dead state")
            browser.expect_in_view(own)
            for words, edge in (("on 'kick'", "kick [false]"), ("event-typo", "door.clossing")):
                browser.click(".finding > summary", words)
                marked = browser.texts("#diagram .transition.subject text"), browser.lit()
                expect_equal(marked, ([edge], []), "the marked transition")
                browser.expect_in_view("#diagram .transition.subject text")
                browser.expect_in_view(".finding[open] > summary")
        expect(browser.style(".node.subject path", "stroke")
               != browser.style(".node:not(.subject) path", "stroke"), "the mark does not show")
        browser.open(f"#finding-{errors[-1] + 1}")
        for part in (".finding[open] > summary", own):
            browser.expect_in_view(part)


def test_a_link_restores_the_finding_and_the_step(directory: Path) -> None:
    with browser_open(directory) as browser:
        browser.show(updater.write(directory, updater.REQUIREMENTS))
        browser.press(HOME, RIGHT)
        expect_equal(browser.value("location.hash"), "#finding-1-step-1", "the address")
        browser.press("n", "n", LEFT)
        browser.open(browser.value("location.hash"))
        shown = browser.texts(".finding[open] b"), browser.texts(".finding output")[0]
        expect_equal(shown, (["reached"], "Step 1 of 2"), "what the link opens")
        expect_equal(browser.lit(), ["asking"], "the state at that step")
        browser.value("new Promise(done => { onhashchange = done; location = '#finding-1-step-0' })"
                      ".then(() => 0)")
        expect_equal(browser.lit(), ["idle"], "the state after the address was edited")
        for stale in ("#finding-1-step-99", "#finding-99-step-1", "#%"):
            browser.open(stale)
            expect_equal(browser.texts(".finding[open] b"), ["error: never"], stale)


def test_what_is_copied_or_downloaded_replays(directory: Path) -> None:
    """The fault needs both charts, a named settings file and a flag. The trace holds END."""
    first = chart_write(directory, "it's $one.scxml", """<state id="a">
        <transition event="END" target="b"/></state><state id="b">
        <transition event="back" target="a"/></state>""")
    second = chart_write(directory, "two.scxml", """<datamodel><data id="n" expr="0"/></datamodel>
        <state id="c"><transition event="END" target="c"/></state>""")
    (directory / "other.lurch").write_text("set two.n 7\n")
    claim = """--invariant=!(In("b") && In('c') && two.n == 7)"""
    path = f"{Path(LURCH).parent}:{os.environ['PATH']}"
    with browser_open(directory) as browser:
        browser.show(first, "--seed", "5", second, "--settings", "other.lurch", claim)
        browser.click(".replay summary")
        browser.click("button", "Copy command")
        command = browser.pasted()
        browser.click("button", "Copy trace")
        trace = "@to it's_$one END"
        expect_equal(browser.pasted().strip(), trace, "the copied trace")
        browser.click("button", "Download trace")
        expect_equal(browser.downloaded("finding-1.trace").read_text(), f"{trace}\n", "the file")
        browser.click("button", "Download command")
        for words in (["-c", command], [browser.downloaded("finding-1-command.txt").name]):
            replayed = run("sh", *words, directory=directory, PATH=path)
            replayed.expect_status(1).expect_text("error[invariant]")


def test_a_proof_says_what_it_leaves_out(directory: Path) -> None:
    chart = chart_write(directory, "jam.scxml", """<state id="on">
        <transition event="jam" target="jammed"/></state>
        <state id="jammed"><transition event="free" cond="false" target="on"/></state>""")
    ignores = ("--ignore", "deadlock jammed", "--ignore", "dead-transition jammed")
    with browser_open(directory) as browser:
        browser.show(chart, *ignores, "--reachable", "In('jammed')")
        expect_equal(browser.texts("h1"), ["jam No new error, with 2 accepted findings"], "heading")
        browser.expect_in_view("#accepted li", "deadlock: stuck in 'jammed' (ignore deadlock")
        expect_equal(browser.texts("#curve"), [], "a curve for a finished proof")
        shutil.copy(TURNSTILE, directory)
        browser.show(TURNSTILE.name, "--mode", "walk", "--paths", "300")
        expect(browser.texts("#curve"), "walks have no curve")
        browser.show(chart_write(directory, "end.scxml", '<final id="done"/>'))
        heading = "end Proved free of general errors, with no requirement given"
        expect_equal(browser.texts("h1"), [heading], "the heading")


def test_a_requirement_shows_what_its_slice_kept(directory: Path) -> None:
    chart = chart_write(directory, "kitchen.scxml", """
        <datamodel><data id="heat" expr="0"/></datamodel><parallel id="kitchen">
        <state id="oven"><state id="cold"><transition event="bake" target="hot"/></state>
          <state id="hot"><onentry><assign location="heat" expr="1"/>
            <send event="baked" delay="9s"/></onentry><transition event="baked" target="cold"/>
          </state></state>
        <state id="lamp"><state id="dark"><transition event="flip" target="lit"/></state>
          <state id="lit"><transition event="flip" target="dark"/></state></state></parallel>""")
    with browser_open(directory) as browser:
        claim = "In('hot') && heat == 1 ~> In('cold') within 9s"
        browser.show(chart, "--leads-to", claim, LURCH_SLICES="only")
        expect(browser.texts(".slice summary")[0].startswith("proved on a slice of"), "no slice")
        browser.click(".slice summary")
        kept = ["Regions kept: oven", "Data kept: heat", "Timers kept: baked"]
        expect_equal(browser.texts(".slice div")[:3], kept, "what the slice kept")


def brightness(colour: str) -> float:
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 765


def test_a_cycle_reads_in_any_window_and_theme(directory: Path) -> None:
    calls = "".join(f"a_call_with_a_long_name_{at}();" for at in range(40))
    chart = chart_write(directory, "retry.scxml", f"""
        <state id="idle"><transition event="go" target="trying"/></state>
        <state id="trying"><onentry><send event="late" delay="1s"/></onentry>
          <transition event="late" target="resting"/><transition event="ok" target="done"/></state>
        <state id="resting"><onentry><send event="again" delay="1s"/><script>{calls}</script>
          </onentry><transition event="again" target="trying"/></state>
        <final id="done"/>""")
    clipped = ("[...document.querySelectorAll('.step, .step *')]"
               ".filter(e => e.scrollHeight > e.clientHeight + 1 && e.clientHeight).length")
    with browser_open(directory) as browser:
        browser.show(chart, "--leads-to", "In('trying') ~> In('done')")
        ends = ["and then, again and again:", "the lap ends here, and starts again at step 2"]
        expect_equal(browser.texts(".lap"), ends, "the marks of the lap")
        browser.press(END)
        expect_equal(browser.texts("output"), ["Step 3 of 3, the end of the lap"], "the status")
        expect_equal(browser.texts("[aria-disabled=true]"), ["Next →", "Last"], "disabled buttons")
        opacities = [browser.style("button", "opacity", label) for label in ("Next", "Back")]
        expect(opacities[0] < opacities[1], "Next looks enabled on the last step")
        expect_equal(browser.value(clipped), 0, "steps that are cut off")

        for scheme, sign in (("light", 1), ("dark", -1)):
            browser.prefer(scheme)
            paper = brightness(browser.style("#chart", "backgroundColor"))
            grounds = [brightness(browser.style(f".node{kind} path", "fill"))
                       for kind in (".active", ":not(.active)")]
            inks = [brightness(browser.style(part, name)) for part, name in (
                ("td", "color"), (".node text", "fill"), (".edge:not(.fired) path", "stroke"))]
            for ground in (paper, *grounds):
                expect(all(sign * (ground - ink) > 0.4 for ink in inks), f"contrast in {scheme}")

        browser.resize(*NARROW)
        browser.open("#finding-1")
        browser.expect_in_view(".lap", "ends here")
        browser.click("button", "First")
        for state in ("trying", "resting", "trying"):
            browser.click("button", "Next")
            browser.expect_in_view("#diagram .node.active text", state)
            browser.expect_in_view("[aria-current] strong")
        browser.value("scrollTo(0, document.body.scrollHeight)")
        browser.press(HOME)
        browser.expect_in_view("#diagram .node.active text", "idle")
        expect(browser.value("document.body.scrollWidth <= innerWidth"), "the page is too wide")


def test_a_stored_report_of_a_release_opens_whole(directory: Path) -> None:
    stored = PROJECT / "tests/released/0.1.0/report.json"
    lurch("report", stored, "--to", "html", "-o", "run.html", directory=directory).expect_status(0)
    with browser_open(directory) as browser:
        browser.open()
        for finding in json.loads(stored.read_text("utf-8"))["findings"]:
            expect(finding["message"] in browser.texts(".finding[open] > summary")[0], "a message")
            expect_equal(len(browser.texts(".step")), finding["length"] + 1, "the steps")
            browser.click(".finding[open] .replay summary")
            expect_equal(browser.texts("pre samp")[0].splitlines(), finding["trace"], "the trace")
            expect("given as flags" in browser.texts(".replay")[0], "missing flags go unsaid")
            browser.press("n")


def cases() -> list[Case]:
    return cases_in(__name__, "browser")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
