"""What `make test-limits` runs: input at each limit of docs/limits.md, and just past it.

usage: python3 -m tests.drivers.limits [PART_OF_A_NAME]...
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tests.drivers.caps import capped, chart_text, chart_write, expect_tidy
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import expect

MB = 1 << 20
STATE = '<state id="s"/>'
LARGEST = 2**53 - 1

# Writes input of a given size, and returns the command that reads it.
Maker = Callable[[Path, int], list[str]]


def checking(directory: Path, body: str, *options: str, prolog: str = "") -> list[str]:
    return ["check", chart_write(directory, body, prolog), *options]


def replaying(directory: Path, trace: str) -> list[str]:
    (directory / "trace").write_text(trace)
    return ["replay", chart_write(directory, STATE), "--trace", "trace"]


def computing(directory: Path, expression: str) -> list[str]:
    data = f'<data id="n" expr="1"/><data id="v" expr="{expression}"/>'
    return checking(directory, f"<datamodel>{data}</datamodel>{STATE}")


def padded(text: str, size: int, comment: str = "<!--{}-->\n") -> str:
    line = comment.format("x" * 1000)
    text += line * ((size - len(text)) // len(line))
    return text.ljust(size)


def chart_size(directory: Path, size: int) -> list[str]:
    (directory / "chart.scxml").write_text(padded(chart_text(STATE), size))
    return ["check", "chart.scxml"]


def script_size(directory: Path, size: int) -> list[str]:
    (directory / "script.js").write_text(padded("var n = 1;\n", size, "//{}\n"))
    return checking(directory, f'<script src="script.js"/>{STATE}')


def settings_size(directory: Path, size: int) -> list[str]:
    (directory / "chart.lurch").write_text(padded("closed\n", size, "#{}\n"))
    return checking(directory, STATE)


def trace_size(directory: Path, size: int) -> list[str]:
    return replaying(directory, padded("go\n", size, "#{}\n"))


def includes_size(directory: Path, size: int) -> list[str]:
    (directory / "a").write_text(padded('<state id="a"/>', size // 2))
    (directory / "b").write_text(padded('<state id="b"/>', size - size // 2))
    return checking(directory, '<xi:include href="a"/><xi:include href="b"/>')


def nested(count: int, inner: str = "") -> str:
    return "<state>" * count + inner + "</state>" * count


def nesting(directory: Path, depth: int) -> list[str]:
    return checking(directory, nested(depth - 1))


def nesting_through_includes(directory: Path, depth: int) -> list[str]:
    (directory / "part").write_text(nested(depth - 101))
    return checking(directory, nested(100, '<xi:include href="part"/>'))


def attributes(directory: Path, count: int) -> list[str]:
    return checking(directory, "<state " + " ".join(f'xi:a{at}=""' for at in range(count)) + "/>")


def states(directory: Path, count: int) -> list[str]:
    return checking(directory, "".join(f'<state id="s{at}"/>\n' for at in range(count)))


def transitions(directory: Path, count: int) -> list[str]:
    each = [f'<transition event="e{at % 4}" target="s{at // 5}"/>\n' for at in range(count)]
    return checking(directory, "".join(
        f'<state id="s{at // 4}">{"".join(each[at:at + 4])}</state>' for at in range(0, count, 4)))


def includes(directory: Path, count: int) -> list[str]:
    (directory / "part").write_text("<state/>")
    return checking(directory, '<xi:include href="part"/>\n' * count)


def scripts(directory: Path, count: int) -> list[str]:
    (directory / "script.js").write_text("var n = 1;")
    return checking(directory, '<script src="script.js"/>\n' * count + STATE)


def includes_within_includes(directory: Path, depth: int) -> list[str]:
    for at in range(1, depth + 1):
        inner = f'<xi:include href="part{at + 1}"/>' if at < depth else ""
        (directory / f"part{at}").write_text(nested(1, inner))
    return checking(directory, '<xi:include href="part1"/>')


def charts_within_charts(directory: Path, depth: int) -> list[str]:
    body = "<state/>"
    for _ in range(depth):
        body = f"<state><invoke><content><scxml>{body}</scxml></content></invoke></state>"
    return checking(directory, body)


def histories(directory: Path, count: int) -> list[str]:
    chain = "".join(f'<history id="h{at}"><transition target="h{at + 1}"/></history>'
                    for at in range(count + 1))
    return checking(directory, f'<state><state id="h{count + 1}"/>{chain}</state>')


def entities(directory: Path, size: int) -> list[str]:
    """Each use of an entity counts one byte more than its text."""
    prolog = f'<!DOCTYPE scxml [<!ENTITY e "{"x" * (size - 1)}">]>'
    return checking(directory, '<state id="s">&e;</state>', prolog=prolog)


def brackets(directory: Path, depth: int) -> list[str]:
    return computing(directory, "[" * (depth - 1) + "1" + "]" * (depth - 1))


def operators(directory: Path, depth: int) -> list[str]:
    return computing(directory, "n" + "+n" * depth)


def operators_in_a_setting(directory: Path, depth: int) -> list[str]:
    return checking(directory, STATE, "--invariant", "1" + "+1" * depth)


def array(directory: Path, length: int) -> list[str]:
    return computing(directory, str([0] * length))


def array_in_a_trace(directory: Path, length: int) -> list[str]:
    return replaying(directory, f"go {[0] * length}")


def queue(directory: Path, length: int) -> list[str]:
    return checking(directory, STATE, "--queue", str(length))


def payload(directory: Path, depth: int) -> list[str]:
    return replaying(directory, "go " + "[" * depth + "]" * depth)


def whole_number(directory: Path, number: int) -> list[str]:
    return [*computing(directory, "1"), "--range", f"n 0..{number}"]


def tick(directory: Path, number: int) -> list[str]:
    return checking(directory, STATE, "--tick", str(number))


def wait(directory: Path, number: int) -> list[str]:
    return replaying(directory, f"+{number}")


def comment(directory: Path, size: int) -> list[str]:
    return checking(directory, f"<!--{'x' * size}-->{STATE}")


LIMITS: list[tuple[Maker, int, str]] = [
    (chart_size, 32 * MB, "larger than the limit of 32 MB"),
    (script_size, 32 * MB, "larger than the limit of 32 MB"),
    (settings_size, 32 * MB, "larger than the limit of 32 MB"),
    (trace_size, 32 * MB, "larger than the limit of 32 MB"),
    (includes_size, 32 * MB, "includes are larger than the limit of 32 MB in all"),
    (nesting, 200, "elements are nested deeper than the limit of 200"),
    (nesting_through_includes, 200, "elements are nested deeper than the limit of 200"),
    (attributes, 1000, "more attributes than the limit of 1000"),
    (states, 100_000, "more states than the limit of 100000"),
    (transitions, 200_000, "more transitions than the limit of 200000"),
    (includes, 1000, "more includes than the limit of 1000"),
    (scripts, 1000, "more includes than the limit of 1000"),
    (includes_within_includes, 32, "includes are nested deeper than the limit of 32"),
    (charts_within_charts, 32, "deeper than the limit of 32"),
    (histories, 200, "more than the limit of 200"),
    (entities, MB, "entity expansion passes the limit of 1048576 bytes"),
    (brackets, 500, "more than 500 levels deep"),
    (operators, 500, "more than 500 levels deep"),
    (operators_in_a_setting, 500, "more than 500 levels deep"),
    (array, 100_000, "more elements than the limit of 100000"),
    (array_in_a_trace, 100_000, "more elements than the limit of 100000"),
    (queue, 4096, "the limit of 4096"),
    (payload, 64, "payload is nested deeper than the limit of 64"),
    (whole_number, LARGEST, f"past the limit of {LARGEST}"),
    (tick, LARGEST, f"past the limit of {LARGEST}"),
    (wait, LARGEST, f"past the limit of {LARGEST}"),
    (comment, 10_000_000, "limit of 10000000 bytes"),
]


def limit_test(maker: Maker, limit: int, message: str, directory: Path) -> None:
    refused = capped(*maker(directory, limit + 1), directory=directory)
    refused.expect_status(2).expect_text(message)
    accepted = capped(*maker(directory, limit), "--dump", directory=directory)
    expect(accepted.expect_status(0).output, f"there is no model: {accepted}")
    expect_tidy(directory)


def test_nesting_far_past_a_limit_overflows_no_stack(directory: Path) -> None:
    for maker in (nesting, brackets, operators, payload):
        result = capped(*maker(directory, 300_000), directory=directory)
        result.expect_status(2).expect_text("limit")


def test_deep_calls_of_deep_functions_overflow_no_stack(directory: Path) -> None:
    functions = "".join(f"function f{at}(x) {{ return f{at + 1}(x){'+x' * 480}; }}\n"
                        for at in range(199))
    body = f"""<script>var n = 0; {functions} function f199(x) {{ return x; }}</script>
        <state><transition event="e" cond="f0(n) == 0"><script>n = 1 - n</script></transition>
        </state>"""
    capped("gen", chart_write(directory, body), "-o", "out.c", directory=directory).expect_status(0)


def test_an_endless_file_is_given_up(directory: Path) -> None:
    chart = chart_write(directory, STATE)
    for command in (["check"], ["check", chart, "--settings"], ["replay", chart, "--trace"]):
        result = capped(*command, "/dev/zero", directory=directory)
        result.expect_status(2).expect_text("larger than the limit of 32 MB")


def test_entities_cannot_multiply(directory: Path) -> None:
    laughs = '<!ENTITY e0 "ha">' + "".join(
        f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(12))
    wide = f'<!ENTITY e "{"x" * 100_000}">'
    defaults = f'<!ATTLIST state note CDATA "{"x" * 100_000}">'
    for declarations, body in ((laughs, "<state>&e12;</state>"), (laughs, '<state id="&e12;"/>'),
                               (wide, f"<state>{'&e;' * 100_000}</state>"),
                               (defaults, "<state/>" * 100_000)):
        command = checking(directory, body, prolog=f"<!DOCTYPE scxml [{declarations}]>")
        capped(*command, directory=directory).expect_status(2).expect_text("limit")


def test_includes_cannot_multiply(directory: Path) -> None:
    for at in range(30):
        (directory / f"part{at}").write_text(nested(1, f'<xi:include href="part{at + 1}"/>' * 2))
    result = capped(*checking(directory, '<xi:include href="part0"/>'), directory=directory)
    result.expect_status(2).expect_text("more includes than the limit of 1000")


def test_missing_includes_cost_little(directory: Path) -> None:
    body = "".join(f'<xi:include href="absent{at}"/>\n' for at in range(150_000))
    capped(*checking(directory, body + STATE), "--dump", directory=directory).expect_status(0)


def cases() -> list[Case]:
    return cases_in(__name__, "limit") + [
        Case(f"limit-{row[0].__name__}", partial(limit_test, *row)) for row in LIMITS
    ]


if __name__ == "__main__":
    run_and_finish(chosen(cases))
