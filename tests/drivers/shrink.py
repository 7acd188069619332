"""Shrinks, in place, the files that a failed random comparison kept.

usage: python3 -m tests.drivers.shrink DIRECTORY
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from xml.etree.ElementTree import Element

from tests.drivers.compare_engines import sample_build
from tests.drivers.product import Failure
from tests.drivers.random_charts import COMPARISONS
from tests.drivers.sample_files import SETTINGS, TRACE, chart_names, lines_write
from tests.generate.shape import chart_text
from tests.oracle.appendix_d import Undefined
from tests.oracle.document import LINE, document_read
from tests.oracle.session import Livelock
from tests.oracle.values import ScriptError

Item = TypeVar("Item")
OPTIONAL = ("cond", "initial", "autoforward", "target")
# Without these, the oracle would read a broken chart more kindly than lurch should.
NEEDED_IN = ("history", "initial", "content", "datamodel")
ESSENTIAL_SETTINGS = ("semantics", "closed", "tick", "races", "internal", "reachable (", "reply")


def failure_in(directory: Path) -> str:
    kind = directory.name.partition("-")[0]
    try:
        if kind == "engines":
            sample_build(directory).expect_status(0)
        COMPARISONS[kind](directory)
    except Failure as failure:
        return str(failure)
    except (Undefined, Livelock, ScriptError, LookupError, StopIteration):
        pass
    return ""


def kind_of(failure: str) -> str:
    """Refusals are told apart, so that a chart does not shrink into one that is merely invalid."""
    return failure.partition(":")[0] + " refused" * ("exited with 2" in failure)


def fewest(items: list[Item], fails_with: Callable[[list[Item]], bool]) -> list[Item]:
    """Drops ever smaller runs of items. The last call of `fails_with` is on the result."""
    size = len(items) // 2 or 1
    while size:
        for start in reversed(range(0, len(items), size)):
            rest = items[:start] + items[start:][size:]
            if fails_with(rest):
                items = rest
        size //= 2
    fails_with(items)
    return items


def lines_shrink(path: Path, fails: Callable[[], bool]) -> None:
    lines = path.read_text().splitlines()
    kept = [line for line in lines if line.startswith(ESSENTIAL_SETTINGS)]

    def fails_with(rest: list[str]) -> bool:
        lines_write(path, kept + rest)
        return fails()

    fewest([line for line in lines if line not in kept], fails_with)


Part = tuple[Element, str]  # an attribute, or with "" the whole element


def pruned(element: Element, dropped: set[Part]) -> Element:
    names = [name for name in element.attrib if name != LINE and (element, name) not in dropped]
    twin = Element(element.tag, {name: element.attrib[name] for name in names})
    twin.extend(pruned(child, dropped) for child in element if (child, "") not in dropped)
    return twin


def chart_shrink(path: Path, fails: Callable[[], bool], tags: str) -> None:
    root = document_read(path).root.element
    loose = [child for each in root.iter() if each.tag not in NEEDED_IN for child in each]
    parts = [(element, "") for element in loose if element.tag in tags.split()]
    if not tags:
        holders = [root, *(element for element in loose if element.tag not in ("if", "elseif"))]
        parts = [(each, name) for each in holders for name in OPTIONAL if name in each.attrib]

    def fails_with(rest: list[Part]) -> bool:
        path.write_text(chart_text(pruned(root, set(parts) - set(rest))))
        return fails()

    fewest(parts, fails_with)


def main() -> None:
    directory = Path(sys.argv[1]).resolve()
    kind = kind_of(failure_in(directory))
    if not kind:
        sys.exit("lurch and the oracle agree on these files")

    def fails() -> bool:
        return kind_of(failure_in(directory)) == kind

    rounds = ["onentry onexit transition invoke", "state parallel final history initial", ""]
    rounds.append("assign if raise send cancel param donedata finalize")
    for name in (SETTINGS, TRACE):
        if (directory / name).exists():
            lines_shrink(directory / name, fails)
    for tags in rounds:
        for name in chart_names(directory):
            chart_shrink(directory / name, fails, tags)
    if (directory / TRACE).exists():
        lines_shrink(directory / TRACE, fails)
    print(failure_in(directory))


if __name__ == "__main__":
    main()
