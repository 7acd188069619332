"""`lurch diff` on small pairs of charts, each for one rule of docs/diff.md."""

import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import PROJECT, Json, Run, expect, expect_equal, lurch, with_report


@dataclass
class Edit:
    """A chart, and a text in it to replace. The result is a trace, or else a kind of verdict."""

    chart: str
    before: str
    after: str
    result: list[str] | str
    says: str = ""
    flags: tuple[str, ...] = ()


def chart_of(body: str) -> str:
    return f'<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:x="urn:x">\n{body}\n</scxml>\n'


def on_go(actions: str) -> str:
    return f'<state id="a"><transition event="go">{actions}</transition></state>'


def choosing(*guards: str) -> str:
    arrows = (f'<transition event="go" cond="{guard}" target="t{at}"/>'
              for at, guard in enumerate(guards))
    return f'<state id="a">{"".join(arrows)}</state><state id="t0"/><state id="t1"/>'


def with_data(value: str, actions: str) -> str:
    return f'<datamodel><data id="n" expr="{value}"/></datamodel>{on_go(actions)}'


def sending(value: str) -> str:
    return f'<send event="e" target="host"><content expr="{value}"/></send>'


TIMED = """<state id="a"><onentry><send id="t" event="late" delay="30s"/></onentry>
  <onexit><cancel sendid="t"/></onexit>
  <transition event="late" target="b"/><transition event="poke" target="a"/></state>
<state id="b"/>"""
RELAYED = """<state id="a"><transition event="go" target="b"><raise event="on"/></transition>
</state><state id="b"><transition event="on" target="c"/></state><state id="c"/>"""
TAKEN_BACK = """<state id="a"><onentry><send id="t" event="ring" delay="1s" TARGET/></onentry>
<transition event="go"><cancel sendid="t"/></transition></state>"""
COUNTER = """<datamodel><data id="n" expr="0"/></datamodel><state id="a"><transition event="go">
<assign location="n" expr="n + 1"/><script>show(Math.min(n, 900))</script></transition></state>"""
REMEMBERED = """<datamodel><data id="code" expr="read()"/></datamodel>
<state id="a"><transition event="go" cond="code == 0" target="b"/>
<transition event="go" target="b"/></state>
<state id="b"><transition event="go" cond="code == 0" target="c"/></state><state id="c"/>"""
MODES = '<transition event="go" cond="mode == 1" target="t0"/>', \
    '<transition event="go" cond="mode == 2" target="t1"/>'
PARAMS = '<param name="p" expr="1"/>', '<param name="q" expr="2"/>'
CHILD = """<state id="a"><invoke><content><scxml>
<state id="in"><transition event="go" target="out"/></state>
<state id="out"/></scxml></content></invoke></state>"""
SERVED = """<state id="a"><invoke id="job" type="ftp"/>
<transition event="done.invoke.job" cond="_event.data.size > 1" target="b"/></state>
<state id="b"/>"""
NAMED_LATER = """<datamodel><data id="t"/></datamodel><state id="a"><onentry>
<send event="e" delay="1s" idlocation="t"/><script>keep(t)</script></onentry></state>"""
CYCLE = '<assign location="n" expr="(n + 1) % 3"/>'
ECHO = """<state id="a"><transition event="go"><send event="e"/></transition>
<transition event="e"><log expr="0"/></transition></state>"""

EDITS = {
    "longer_delay": Edit(TIMED, "30s", "300s", ["+30000"], "only the old chart is in 'b'"),
    "slightly_longer_delay": Edit(TIMED, "30s", "30000.5ms", ["+30000"]),
    "delay_in_other_units": Edit(TIMED, "30s", "30000ms", "exact"),
    "timer_not_restarted": Edit(TIMED, 'poke" target="a"', 'poke"', ["+7500", "poke", "+22500"]),
    "coarse_tick": Edit(TIMED, "", "", "complete", "a finer `tick`", ("--tick", "30000")),
    "inverted_guess": Edit(choosing("ok()"), "ok()", "!ok()", ["go", "@guess ok() = false"]),
    "guess_laid_out_otherwise": Edit(choosing("ok('a',1)"), "'a',1", " &quot;a&quot;, 1",
                                     "complete", "guessed in the new chart"),
    "another_guess": Edit(choosing("ok()"), "ok", "fine", ["go", "@guess fine() = true"],
                          "only the new chart asks 'fine()'"),
    "exclusive_guesses_swapped": Edit(choosing("mode == 1", "mode == 2"), "".join(MODES),
                                      "".join(reversed(MODES)), "complete"),
    "guess_remembered_by_one": Edit(REMEMBERED, 'cond="code == 0" target="b"', 'target="b"',
                                    "complete"),
    "volatile_read_once": Edit(choosing("ok() &amp;&amp; ok()"), " &amp;&amp; ok()", "",
                               ["go", "@guess ok() = true"], flags=("--volatile", "ok")),
    "random_choices": Edit(choosing("Math.random() > 0.5", "Math.random() > 0.5"), "", "", "exact"),
    "payload_bound": Edit(choosing("_event.data.n > 5"), "5", "6", ['go {"n": 6}']),
    "payload_other_field": Edit(choosing("_event.data.n == 1"), ".n", ".m",
                                ['go {"n": 1, "m": 0}']),
    "payload_fraction": Edit(choosing("_event.data > 5"), "> 5", ">= 6", "complete",
                             "only some payloads or names of 'go'"),
    "payload_listed": Edit(choosing("_event.data.n > 5"), "> 5", ">= 6", "exact",
                           flags=("--input", "go n=0..9")),
    "new_event": Edit(choosing("true"), 'event="go"', 'event="go stop"', ["stop"]),
    "wildcard": Edit(choosing("true").replace("go", "*"), "*", "other", ["other_"]),
    "finishing": Edit(choosing("true"), 'state id="t0"', 'final id="t0"', ["go"], "has finished"),
    "livelock": Edit(choosing("true"), '<state id="t0"/>',
                     '<state id="t0"><transition target="t0"/></state>', ["go"], "livelock"),
    "raise_made_a_send": Edit(RELAYED, "raise", "send", "complete", "races 0"),
    "no_races": Edit(RELAYED, "raise", "send", "exact", flags=("--races", "0")),
    "argument": Edit(on_go("<script>beep(1, 'a')</script>"), "1,", "2,", ["go"],
                     'calls beep(1, "a"), where the new one calls beep(2, "a")'),
    "unknown_argument": Edit(on_go("<script>beep(pitch)</script>"), "pitch", "tone", ["go"],
                             "unknown values differ"),
    "object_argument": Edit(with_data("1", "<script>f({a: n})</script>"), '"1"', '"2"', ["go"],
                            "calls f({a: n}) with n=2"),
    "object_sent": Edit(with_data("({a: [0, 1]})", sending("n")), "1]", "2]", ["go"], "n.a[1]=2"),
    "member_read": Edit(with_data("({a: 1, b: 2})", sending("n.a + who")), "1,", "3,", ["go"]),
    "member_not_read": Edit(with_data("({a: 1, b: 2})", sending("n.a + who")), "2}", "3}",
                            "complete"),
    "another_receiver": Edit(with_data("1", "<script>lamps[n].on()</script>"), '"1"', '"2"',
                             ["go"]),
    "another_location": Edit(with_data("1", "<script>lamps[n] = 0</script>"), '"1"', '"2"', ["go"]),
    "unknown_assigned": Edit(on_go('<assign location="lamp.level" expr="low"/>'), "low", "high",
                             ["go"], "sets lamp.level to high"),
    "object_stored": Edit(on_go("<script>lamp.color = {r: 1}</script>"), "r: 1", "r: 2", ["go"]),
    "member_added": Edit(with_data("({a: 1})", sending("n")), "1}", "1, b: 2}", ["go"]),
    "members_swapped": Edit(with_data("({a: 1, b: 2})", sending("n")), "a: 1, b: 2", "b: 2, a: 1",
                            "complete"),
    "payload_passed_on": Edit(ECHO.replace('<log expr="0"/>', sending("_event.data")).replace(
        '<send event="e"/>', f'<send event="e">{PARAMS[0]}</send>'), '"1"', '"2"', ["go"]),
    "stored_through_alias": Edit(with_data("lamp", "<script>n.level = 1</script>"), "= 1", "= 2",
                                 ["go"], "sets n.level to 2"),
    "assigned_in_bulk": Edit(on_go("<script>Object.assign(lamp, {a: 1})</script>"), ": 1", ": 2",
                             ["go"]),
    "unknown_through_function": Edit("<script>function say(x) { beep(x); }</script>"
                                     + on_go("<script>say(pitch)</script>"), "pitch", "tone",
                                     ["go"]),
    "unknown_cancelled": Edit(on_go('<cancel sendidexpr="first"/>'), "first", "last", ["go"]),
    "words_joined": Edit(on_go("<x:say>now here</x:say>"), "now here", "nowhere", ["go"]),
    "no_delay": Edit(on_go('<send event="e" target="host" delay="0s"/>'), 'delay="0s"', "",
                     "exact"),
    "autoforward": Edit('<state id="a"><invoke type="ftp" autoforward="true"/></state>', "true",
                        "false", []),
    "range_broken_by_one": Edit(with_data("0", CYCLE), "% 3", "% 9", ["go"] * 4,
                                "only in the new chart, 'n' leaves", ("--range", "n 0..3")),
    "range_broken_by_both": Edit(with_data("0", CYCLE), "% 3", "% 9", "complete", "was cut",
                                 ("--range", "n 0..1")),
    "overflow_of_one": Edit(ECHO, '<log expr="0"/>', '<send event="e"/><send event="e"/>', ["go"],
                            "only in the new chart, the chart fills its own external queue"),
    "calls_swapped": Edit(on_go("<script>on(); off()</script>"), "on(); off", "off(); on", ["go"]),
    "log": Edit(on_go('<log expr="1"/>'), '"1"', '"2"', "exact"),
    "host_variable": Edit(on_go('<assign location="lamp.level" expr="1"/>'), '"1"', '"2"', ["go"],
                          "sets lamp.level to 2"),
    "custom_action": Edit(on_go('<x:dial to="1"/>'), '"1"', '"2"', ["go"], '<x:dial to="2"/>'),
    "custom_action_reordered": Edit(on_go('<x:dial a="1" b="2"/>'), 'a="1" b="2"', 'b="2" a="1"',
                                    "complete"),
    "params_swapped": Edit(on_go(f'<send event="e" target="host">{"".join(PARAMS)}</send>'),
                           "".join(PARAMS), "".join(reversed(PARAMS)), "exact"),
    "sent_later": Edit(on_go('<send event="e" target="host" delay="1s"/>'), "1s", "2s", ["go"]),
    "cancel_for_listener": Edit(TAKEN_BACK.replace("TARGET", ""), 'sendid="t"', 'sendid="u"',
                                ["go", "+1000"], 'only the new chart delivers "ring"'),
    "cancel_for_host": Edit(TAKEN_BACK.replace("TARGET", 'target="host"'), 'sendid="t"',
                            'sendid="u"', ["go"], "only the old chart cancels t"),
    "done_data": Edit('<final id="a"><donedata><content expr="1"/></donedata></final>', '"1"',
                      '"2"', [], "returns data=2"),
    "delayed_payload": Edit(f'<state id="a"><onentry><send event="e" delay="1s">{PARAMS[0]}'
                            '</send></onentry></state>', "", "", "complete", "an unknown value"),
    "service": Edit('<state id="a"><invoke type="ftp" src="x"/></state>', '"x"', '"y"', []),
    "service_renamed": Edit(SERVED, "job", "task", "complete"),
    "made_up_id": Edit(NAMED_LATER, "<send", "\n<send", "complete"),
    "invoked_chart": Edit(CHILD, 'event="go"', 'event="stop"', ["go"], "new_2.out"),
    "invoker_renamed": Edit(CHILD, 'id="a"', 'id="b"', "exact", "3 states of the old chart",
                            ("--races", "0")),
    "data_only_shown": Edit(COUNTER, "900", "3", ["go"] * 4),
    "random_runs": Edit(COUNTER, "900", "3", ["go"] * 4, "perhaps sooner", ("--mode", "walk")),
    "too_large": Edit(COUNTER, "", "", "open", "2 random runs", ("--memory", "1", "--paths", "2")),
}


def diff(*arguments: str | Path, directory: Path) -> tuple[Run, Json]:
    return with_report(partial(lurch, "diff", *arguments), directory)


def pair_write(edit: Edit, directory: Path) -> None:
    expect(edit.before in edit.chart, "the chart lacks the text to replace")
    (directory / "old.scxml").write_text(chart_of(edit.chart))
    (directory / "new.scxml").write_text(chart_of(edit.chart.replace(edit.before, edit.after)))


def edit_run(edit: Edit, directory: Path) -> None:
    pair_write(edit, directory)
    result, report = diff("old.scxml", "new.scxml", *edit.flags, directory=directory)
    result.expect_status(int(isinstance(edit.result, list))).expect_text(edit.says)
    search, difference = report["search"], report["difference"]
    verdict = "exact" if search["exact"] else search["verdict"]
    expect_equal(difference["new_trace"] if difference else verdict, edit.result, "the result")


def test_each_side_has_its_settings(directory: Path) -> None:
    pair_write(Edit(choosing("_event.data.n > 5"), "> 5", "> 5 &amp;&amp; _event.data.n != 9", []),
               directory)
    (directory / "new.lurch").write_text("input go n=0..7\nrange later 0..1\n")
    diff("old.scxml", "new.scxml", "--require", "exact", directory=directory)[0].expect_status(0)
    (directory / "old.lurch").write_text("input go n=9,20\n")
    diff("old.scxml", "new.scxml", directory=directory)[0].expect_status(1).expect_text('"n": 9')


def test_require(directory: Path) -> None:
    pair_write(EDITS["raise_made_a_send"], directory)
    for level, status in [("complete", 0), ("exact", 4)]:
        result = lurch("diff", "old.scxml", "new.scxml", "--require", level, directory=directory)
        result.expect_status(status)


def test_added_and_deleted(directory: Path) -> None:
    chart = str(PROJECT / "examples/clock.scxml")
    for kind, charts in [("added", ["/dev/null", chart]), ("deleted", [chart, "/dev/null"])]:
        result, report = diff(*charts, directory=directory)
        result.expect_status(1).expect_text(f"the chart is {kind}")
        expect_equal(report["difference"]["kind"], kind, "the kind")


def test_copy_with_includes(directory: Path) -> None:
    (directory / "work").mkdir()
    (directory / "work/lib.js").write_text("function limit() { return 3; }")
    chart = chart_of('<script src="lib.js"/>' + choosing("limit() == 3"))
    (directory / "work/a.scxml").write_text(chart)
    shutil.copy(directory / "work/a.scxml", directory / "copy.scxml")
    both = partial(lurch, "diff", "copy.scxml", "work/a.scxml", directory=directory)
    both().expect_status(2).expect_text("--beside work/a.scxml")
    both("--beside", "work/a.scxml").expect_status(0).expect_text("both charts read work/lib.js")


def test_chart_from_a_pipe(directory: Path) -> None:
    pair_write(EDITS["longer_delay"], directory)
    result = lurch("diff", "/dev/stdin", "new.scxml", directory=directory, given=chart_of(TIMED))
    result.expect_status(1).expect_text("after 1 step")


def test_refusals(directory: Path) -> None:
    pair_write(EDITS["log"], directory)
    for words, text in [(["--semantics", "sync"], "needs `semantics scxml`"),
                        (["hooks.c"], "cannot run C"),
                        (["third.scxml"], "needs two charts"),
                        (["--json", "old.scxml"], "old.scxml")]:
        result = lurch("diff", "old.scxml", "new.scxml", *words, directory=directory)
        result.expect_status(2).expect_text(text)


def cases() -> list[Case]:
    edits = [Case(f"diff-{name}", partial(edit_run, edit)) for name, edit in EDITS.items()]
    return edits + cases_in(__name__, "diff")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
