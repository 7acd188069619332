"""Random charts that call random functions, which are written both in C and in the chart's script.

Every variable stays in 0..3, where the two languages agree.
"""

from dataclasses import dataclass
from random import Random
from xml.sax.saxutils import escape, quoteattr

EVENTS = ("a", "b", "c")
SCALARS, CELLS = ("x", "y"), 2
PLACES = (*SCALARS, *(f"cells[{at}]" for at in range(CELLS)))
ACTIONS, TESTS = 3, 3


@dataclass
class Twins:
    body: str  # of the chart
    script: str
    c: str
    settings: list[str]


class Writer:
    def __init__(self, random: Random, semantics: str) -> None:
        self.random, self.semantics = random, semantics

    def operand(self) -> str:
        return self.random.choice([*PLACES, "k", f"cells[x % {CELLS}]", "1", "2", "3"])

    def value(self) -> str:
        return f"({self.operand()} {self.random.choice('+*^|')} {self.operand()}) % 4"

    def condition(self) -> str:
        return f"{self.value()} {self.random.choice(['<', '==', '!=', '>='])} {self.operand()}"

    def statement(self, depth: int = 0) -> str:
        kind = self.random.random()
        if kind < 0.25 and depth < 2:
            yes, no = self.statement(depth + 1), self.statement(depth + 1)
            return f"if ({self.condition()}) {{ {yes} }} else {{ {no} }}"
        if kind < 0.35 and depth == 0:
            return f"for (INT i = 0; i < {CELLS}; i++) cells[i] = (cells[i] + i + k) % 4;"
        return f"{self.random.choice([*PLACES, f'cells[y % {CELLS}]'])} = {self.value()};"

    def functions(self) -> list[tuple[str, str, str]]:
        """The type, the name and the body of each. `sum` lets a setting observe all the data."""
        actions = [("void", f"act{at}", f"{self.statement()} {self.statement()}")
                   for at in range(ACTIONS)]
        tests = [("bool", f"test{at}", f"return {self.condition()};") for at in range(TESTS)]
        return [*actions, *tests,
                ("bool", "take", f"{self.statement()} return {self.condition()};"),
                ("int", "sum", f"return k + {' + '.join(PLACES)};")]

    def argument(self) -> str:
        return self.random.choice(["0", "1", "2", "3", "own", "x", "TWO"])

    def action(self) -> str:
        kind = self.random.random()
        if kind < 0.1 and self.semantics == "scxml":
            return self.random.choice(['<raise event="inner"/>', '<send event="inner"/>'])
        if kind < 0.2:
            return f'<assign location="own" expr="sum({self.argument()}) % 2"/>'
        if kind < 0.3:
            return '<assign location="y" expr="(y + own + 1) % 4"/>'
        return f"<script>act{self.random.randrange(ACTIONS)}({self.argument()});</script>"

    def guard(self) -> str:
        test = f"test{self.random.randrange(TESTS)}({self.argument()})"
        return self.random.choice([test, f"!{test}", f"take({self.argument()})",
                                   f"{test} && take(1)", f"x < TWO || {test}"])

    def transition(self, names: list[str]) -> str:
        inner = ["inner"] * (self.semantics == "scxml")
        event = self.random.choice([*EVENTS, *EVENTS, *inner, ""])
        guarded = not event or self.random.random() < 0.6
        return (f"<transition target='{self.random.choice(names)}'"
                + f" event='{event}'" * bool(event) + f" cond={quoteattr(self.guard())}" * guarded
                + f">{self.action() * (self.random.random() < 0.8)}</transition>\n")

    def region(self, prefix: str) -> str:
        names = [f"{prefix}{at}" for at in range(self.random.randint(2, 3))]
        states = [f"<state id='{name}'>"
                  + f"<onentry>{self.action()}</onentry>" * (self.random.random() < 0.2)
                  + "".join(self.transition(names) for _ in range(self.random.randint(1, 3)))
                  + "</state>\n" for name in names]
        return f"<state id='{prefix}'>{''.join(states)}</state>"


def twins(random: Random) -> Twins:
    semantics = random.choice(["scxml", "scxml", "scxml", "sync", "interleave"])
    writer = Writer(random, semantics)
    functions, start = writer.functions(), random.randrange(4)
    script = f"var TWO = 2, x = {start}, y = 0, cells = {[0] * CELLS};\n" + "".join(
        f"function {name}(k) {{ {body.replace('INT', 'var')} }}\n" for _, name, body in functions)
    c = (f"#include <stdbool.h>\nenum {{ TWO = 2 }};\nint x = {start};\n"
         f"static unsigned char y, cells[{CELLS}];\n" + "".join(
             f"{kind} {name}(int k) {{ {body.replace('INT', 'int')} }}\n"
             for kind, name, body in functions))
    regions = "".join(writer.region(prefix) for prefix in "pq")
    return Twins(f"<parallel id='all'>{regions}</parallel>", escape(script), c,
                 ["--semantics", semantics, "--invariant", f"x + y + own < {random.randint(4, 8)}",
                  "--reachable", f"x == {random.randrange(4)} && In('p1')",
                  "--leads-to", f"In('q1') ~> y == {random.randrange(4)}"])
