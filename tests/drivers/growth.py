"""The model must grow in step with the chart, whatever its shape. Sizes are counted, not timed.

usage: python3 -m tests.drivers.growth [PART_OF_A_NAME]...
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tests.drivers.caps import capped, chart_write
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import expect, expect_equal

SMALL, LARGE, MOST_GROWTH = 100, 1000, 15


def ring(size: int, content: str) -> str:
    """In `content`, {0} is a state's number and {1} the id of the next."""
    states = (f'<state id="s{at}">{content.format(at, f"s{(at + 1) % size}")}</state>'
              for at in range(size))
    return '<datamodel><data id="x" expr="0"/></datamodel>' + "\n".join(states)


def ways_into_a_parallel(size: int) -> str:
    ways = "".join(f'<transition event="e{at}" target="b{at}"/>' for at in range(size))
    regions = "".join(f'<state><state/><state id="b{at}"/></state>' for at in range(size))
    return f"<state>{ways}</state><parallel>{regions}</parallel>"


RINGS = {
    "wildcards": '<transition event="e{0}" target="{1}"/><transition event="*" target="s0"/>',
    "timeouts": '<onentry><send id="t" event="late" delay="1s"/></onentry>'
                '<onexit><cancel sendid="t"/></onexit><transition event="late" target="{1}"/>',
    "errors": '<transition event="go"><assign location="x" expr="x.a.b"/></transition>'
              '<transition event="error" target="{1}"/>',
    "payloads": '<onentry><assign location="x" expr="_event.data.k"/></onentry>'
                '<transition event="e{0}" target="{1}"/>',
    "services": '<invoke id="i{0}" type="x"/><transition event="done.invoke.i{0}" target="{1}"/>',
}
SHAPES: dict[str, Callable[[int], str]] = {
    "ways_into_a_parallel": ways_into_a_parallel,
    **{name: partial(ring, content=content) for name, content in RINGS.items()},
}


def nested_histories(depth: int) -> str:
    """Each history's default is the next, and each state leads back to the outermost."""
    body = f'<state id="h{depth}"/>'
    for at in reversed(range(depth)):
        body = (f'<state><history id="h{at}"><transition target="h{at + 1}"/></history>'
                f'<state><transition event="back" target="h0"/></state>{body}</state>')
    return body


# These share their expressions, which a dump would spell out at each use. So the C is measured.
READING_RINGS = {
    "sends": '<onentry><send event="e"><param name="k" expr="{0}"/></send></onentry>'
             '<transition event="e" cond="_event.data.k == {0}" target="{1}"/>',
    "names": '<onentry><raise event="e.n{0}"/></onentry>'
             '<transition event="e" cond="_event.name == \'e.n{0}\'" target="{1}"/>',
    "inputs": '<transition event="e{0}" target="{1}"/><transition event="*" target="s0" '
              'cond="_event.data.k == 1"><assign location="x" expr="_event.data.k"/></transition>',
}


def source_test(shape: Callable[[int], str], size: int, directory: Path) -> None:
    small, large = (len(capped("gen", chart_write(directory, shape(each)), "--engine", "scalar",
                               "-o", "-", directory=directory).expect_status(0).output)
                    for each in (size, 4 * size))
    expect(large <= 5 * small, f"the code grows from {small} bytes to {large}")


def test_nested_histories_are_not_repeated(directory: Path) -> None:
    small, large = (len(model_of(directory, nested_histories(depth))) for depth in (10, 40))
    expect(large <= 5 * small, f"the model grows from {small} lines to {large}")


def model_of(directory: Path, body: str) -> list[str]:
    result = capped("check", chart_write(directory, body), "--dump", directory=directory)
    return result.expect_status(0).output.splitlines()


def shape_test(shape: Callable[[int], str], directory: Path) -> None:
    small, large = (len(model_of(directory, shape(size))) for size in (SMALL, LARGE))
    expect(large <= MOST_GROWTH * small, f"the model grows from {small} lines to {large}")


def test_exclusive_states_share_a_variable(directory: Path) -> None:
    model = model_of(directory, ring(LARGE, '<state/><transition event="go" target="{1}"/>'))
    expect_equal(sum(line.startswith("control ") for line in model), 2, "variables")


def test_too_many_invoked_charts_are_skipped(directory: Path) -> None:
    invoke = "<invoke><content><scxml><final/></scxml></content></invoke>"
    for count, skipped in ((255, False), (256, True)):
        chart = chart_write(directory, ring(count, invoke))
        source = capped("gen", chart, "-o", "-", directory=directory).expect_status(0).output
        expect_equal("one too many" in source, skipped, f"skipping, with {count}")


def cases() -> list[Case]:
    shapes = [Case(f"growth-{name}", partial(shape_test, shape)) for name, shape in SHAPES.items()]
    readers = [Case(f"growth-reading-{name}", partial(source_test, partial(ring, content=text), 50))
               for name, text in READING_RINGS.items()]
    return cases_in(__name__, "growth") + shapes + readers


if __name__ == "__main__":
    run_and_finish(chosen(cases))
