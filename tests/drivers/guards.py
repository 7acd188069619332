"""A chart is data: it cannot run a command, inject C, or reach the network or the wrong file.

usage: python3 -m tests.drivers.guards [PART_OF_A_NAME]...
"""

import json
import os
import select
import socket
from pathlib import Path
from xml.sax.saxutils import quoteattr

from tests.drivers.caps import capped, chart_write
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import Run, expect, expect_equal

# Every way in which a chart names a file.
LINKS = [
    '<xi:include href="{}"/><state id="s"/>',
    '<script><xi:include href="{}" parse="text"/></script><state id="s"/>',
    '<state id="s" src="{}"/>',
    '<script src="{}"/><state id="s"/>',
    '<datamodel><data id="d" src="{}"/></datamodel><state id="s"/>',
    '<state id="s"><invoke type="scxml" src="{}"/></state>',
    '<state id="s"><invoke type="scxml" srcexpr="\'{}\'"/></state>',
]
# And those in which a document type does: each has a prolog and a body.
ENTITIES = [
    ('<!DOCTYPE scxml [<!ENTITY e SYSTEM "{}">]>', '<state id="s">&e;</state>'),
    ('<!DOCTYPE scxml [<!ENTITY % e SYSTEM "{}"> %e;]>', '<state id="s">&inner;</state>'),
    ('<!DOCTYPE scxml SYSTEM "{}">', '<state id="s">&inner;</state>'),
]
# Each would make the file `hurt` if m4, a shell or the C compiler took it for code.
PAYLOAD = '__attribute__((constructor)) void hurt(void) { fopen("hurt", "w"); }'
ESCAPES = [
    "')m4_syscmd(`touch hurt')m4_dnl",
    "'')m4_esyscmd(touch hurt)`",
    "$(touch hurt)`touch hurt`; touch hurt",
    f"*/ {PAYLOAD} /*",
    f'"; {PAYLOAD} //',
    f'\\"; {PAYLOAD} //\\',
    '*??/\n/ ??/"\n#error hurt\n',
    "@22@0a#error hurt %n%s",
]


def dump(chart: str, directory: Path, *options: str) -> Run:
    return capped("check", chart, "--dump", *options, directory=directory)


def test_text_never_becomes_code(directory: Path) -> None:
    body = ""
    for at, text in enumerate(ESCAPES):
        word, literal = quoteattr("".join(text.split())), quoteattr(json.dumps(text))
        body += f"""<state id={quoteattr(text)}>
            <datamodel><data id="v{at}" expr="''"/></datamodel>
            <transition event={word} cond={quoteattr(f"host({json.dumps(text)})")}>
              <assign location="v{at}" expr={literal}/><log expr={literal}/>
              <send event={word} target={quoteattr(text)}/>
            </transition></state>"""
    name = chart_write(directory, f'<parallel id="all">{body}</parallel>', name=f"{ESCAPES[2]}.xml")
    claim = f"v3 != {json.dumps(ESCAPES[3])}"
    capped("check", name, "--invariant", claim, "--first", "--json", "report.json",
           directory=directory).expect_status(1).expect_text("error[invariant]")
    expect(not (directory / "hurt").exists(), "the chart ran code")
    states = json.loads((directory / "report.json").read_text("utf-8"))["coverage"]["states"]
    expect_equal([state["id"] for state in states], ["all", *map(str.strip, ESCAPES)], "the ids")


def test_the_network_is_never_used(directory: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for scheme in ("http", "ftp"):
            address = f"{scheme}://127.0.0.1:{listener.getsockname()[1]}/part.scxml"
            for link in LINKS:
                chart = chart_write(directory, link.format(address))
                result = capped("gen", chart, "-o", "-", directory=directory)
                result.expect_status(0).expect_text("does not use the network")
            for prolog, body in ENTITIES:
                result = dump(chart_write(directory, body, prolog.format(address)), directory)
                result.expect_status(2)
        expect(not select.select([listener], [], [], 0)[0], "lurch made a connection")


def test_no_external_entity_is_read(directory: Path) -> None:
    """Opening the pipe would never return."""
    os.mkfifo(directory / "pipe")
    (directory / "outer.dtd").write_text('<!ENTITY inner "secret">')
    for prolog, body in ENTITIES:
        for target in ("pipe", "outer.dtd"):
            part = chart_write(directory, body, prolog.format(directory / target), "part.scxml")
            for chart in (part, chart_write(directory, f'<xi:include href="{part}"/>')):
                result = dump(chart, directory).expect_status(2).expect_text("part.scxml:1:")
                expect("entity" in result.errors.lower(), f"the cause is not named: {result}")


def test_include_cycles_are_refused(directory: Path) -> None:
    (directory / "alias.scxml").symlink_to("chart.scxml")
    for link in (LINKS[0], LINKS[2], LINKS[4]):
        chart_write(directory, link.format("chart.scxml"), name="other.scxml")
        for target in ("chart.scxml", "alias.scxml", "other.scxml"):
            result = dump(chart_write(directory, link.format(target)), directory)
            result.expect_status(2).expect_text("cycle")


def test_devices_and_pipes_are_refused(directory: Path) -> None:
    os.mkfifo(directory / "pipe")
    (directory / "link").symlink_to("/dev/zero")
    for link in LINKS:
        for target in ("pipe", "link", "file:///dev/zero"):
            result = dump(chart_write(directory, link.format(target)), directory, "--allow", "/dev")
            result.expect_status(2).expect_text("is a device or a pipe")


def test_files_outside_the_tree_need_leave(directory: Path) -> None:
    """The name of the other folder starts with that of the tree."""
    outside = directory / chart_write(directory, '<state id="far"/>', name="tree2/far.scxml")
    tree = directory / "tree"
    tree.mkdir()
    (tree / "link").symlink_to(outside.parent)
    for link in LINKS:
        for target in ("../tree2/far.scxml", f"file://{outside}", "link/far.scxml",
                       "%2e%2e%2ftree2%2ffar.scxml", "..\\tree2\\far.scxml"):
            if "expr" not in link or "\\" not in target:
                result = dump(chart_write(tree, link.format(target)), tree)
                result.expect_status(2).expect_text(f"--allow {outside.parent.resolve()}/")
        chart = chart_write(tree, link.format("../tree2/far.scxml"))
        dump(chart, tree, "--allow", "../tree2").expect_status(0)


def cases() -> list[Case]:
    return cases_in(__name__, "guard")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
