"""Charts of a chosen number of transitions, for measuring how costs grow."""

from tests.bench.models import Model, example
from tests.bench.process import Desk

HEAD = '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">'
PAGES = 9  # in a menu, which then has ten states and twenty transitions


def menu(number: int, count: int) -> list[str]:
    lines = [f'<state id="menu{number}">',
             f'<transition event="next" target="menu{(number + 1) % count}"/>',
             f'<transition event="jump" cond="tries == 0" target="menu{7 * number % count}"/>']
    for page in range(PAGES):
        lines += [f'<state id="page{number}_{page}">',
                  f'<transition event="down" target="page{number}_{(page + 1) % PAGES}"/>',
                  f'<transition event="pick" cond="tries != {page % 3}" target="page{number}_0">'
                  f'<assign location="tries" expr="{page % 3}"/></transition>', "</state>"]
    return [*lines, "</state>"]


def menus(desk: Desk, transitions: int) -> Model:
    """A W3C chart of nested states and guards, with few enough states for a proof."""
    count = transitions // (2 * PAGES + 2)
    lines = [HEAD, '<datamodel><data id="tries" expr="0"/></datamodel>']
    lines += [line for number in range(count) for line in menu(number, count)]
    path = desk.folder / f"menus-{transitions}.scxml"
    path.write_text("\n".join([*lines, "</scxml>\n"]))
    return Model(f"menus {transitions}", [path])


def diners(desk: Desk, transitions: int) -> Model:
    """Interleaved machines with a variable each, and far too many states for a proof."""
    return example(desk, f"philosophers-safe {round(transitions / 3)}")
