"""Random ECMAScript expressions over variables that events change."""

import math
from random import Random
from xml.etree.ElementTree import Element, SubElement

from tests.generate.shape import declare, root_element
from tests.oracle import values
from tests.oracle.values import Value

# What each variable may hold. They differ so that each meets a different inferred type.
POOLS = {
    "small": ["0", "1", "2", "3"],
    "whole": ["-7", "-1", "0", "2", "5", "33"],
    "large": ["2147483647", "-2147483648", "4294967297", "9007199254740991", "65536"],
    "real": ["0.5", "-2.5", "3", "0.1", "-0.25"],
    "flag": ["true", "false"],
    "word": ["''", "'a'", "'ab'", "'2'", "'10'"],
    "maybe": ["undefined", "0", "4"],
    "mixed": ["null", "undefined", "1", "'1'", "true", "''", "0"],
    "row[1]": ["-3", "0", "8"],
    "box.size": ["1", "-4", "6"],
}
NUMERIC = ["small", "small", "whole", "whole", "large", "real", "row[1]", "box.size"]
ARITHMETIC = "+ + - - * * % % & | ^ << >> >>>".split()
RELATIONS = "< <= > >= == != === !==".split()
COUNT = 6


class ExpressionWriter:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.choice = random.choice

    def number(self, depth: int) -> str:
        if depth <= 0:
            leaves = NUMERIC * 2 + ["flag", "maybe", "row[small]", "row.length", "word.length"]
            return self.choice(leaves + ["0", "1", "2", "3", "7", "-2", "0.5", "31"])
        first, second = self.number(depth - 1), self.number(self.random.randrange(depth))
        forms = [f"({first} {self.choice(ARITHMETIC)} {second})"] * 8 + [
            # lurch guesses a quotient whose divisor is computed, and so might be -0.
            f"({first} / {self.number(0)})",
            f"{self.choice('-~+')}({self.choice([first, first, 'word', 'mixed'])})",
            f"Math.{self.choice('abs floor ceil round trunc sign sqrt'.split())}({first})",
            f"Math.{self.choice(['min', 'max'])}({first}, {second})",
        ]
        return self.choice(forms)

    def text(self) -> str:
        typed = self.choice(list(POOLS))
        return self.choice(["word", "'2'", f"(typeof {typed})", "(word + 'b')", "(word + small)"])

    def anything(self, depth: int) -> str:
        if depth <= 0:
            return self.choice([self.number(0), self.text(), "mixed", self.choice(POOLS["mixed"])])
        first, second = self.anything(depth - 1), self.anything(self.random.randrange(depth))
        forms = [self.number(depth)] * 5 + [
            f"({self.number(depth - 1)} {self.choice(RELATIONS)} {self.number(depth - 1)})",
            f"({first} {self.choice(RELATIONS)} {second})",
            f"({first} {self.choice(RELATIONS)} {second})",
            f"({first} {self.choice(['&&', '||'])} {second})",
            f"({self.anything(depth - 1)} ? {first} : {second})",
            f"!{first}",
            f"(typeof {first})",
        ]
        return self.choice(forms)


def equality_test(name: str, value: Value) -> str:
    if isinstance(value, float) and math.isnan(value):
        return f"{name} !== {name}"
    text = values.to_string(value)
    return f"{name} === '{text}'" if isinstance(value, str) else f"{name} === {text}"


class ExpressionChart:
    """`setN` changes a variable. `askN` stores an expression in `answerN` and goes to a state that
    tells the value, and `testN` uses the expression as a guard."""

    def __init__(self, random: Random) -> None:
        writer = ExpressionWriter(random)
        self.expressions = [writer.anything(random.randint(1, 3)) for _ in range(COUNT)]
        self.root = root_element("main")
        data = {name: pool[0] for name, pool in POOLS.items() if name.isidentifier()}
        data |= {"row": "[5, -3, 2]", "box": "{size: 1}"}
        declare(self.root, data | {f"answer{n}": "0" for n in range(COUNT)})
        self.top = SubElement(self.root, "state", id="top")
        self.states = {name: SubElement(self.top, "state", id=name) for name in ("other", "truthy")}
        self.setters: list[str] = []
        for name, pool in POOLS.items():
            if any(name.split("[")[0] in expression for expression in self.expressions):
                for value in pool:
                    self.setters.append(f"set{len(self.setters)}")
                    self.assign(self.setters[-1], name, value)
        self.judges: list[Element] = []
        for number, expression in enumerate(self.expressions):
            self.assign(f"ask{number}", f"answer{number}", expression).set("target", f"of{number}")
            self.judges.append(SubElement(self.top, "state", id=f"of{number}"))
            test = {"event": f"test{number}"}
            SubElement(self.top, "transition", test, cond=expression, target="truthy")
            SubElement(self.top, "transition", test, target="other")

    def assign(self, event: str, location: str, value: str) -> Element:
        transition = SubElement(self.top, "transition", event=event)
        SubElement(transition, "assign", location=location, expr=value)
        return transition

    def recognise(self, number: int, value: Value) -> None:
        """Makes `askN` end in a state of its own when the answer is `value`."""
        judge, test = self.judges[number], equality_test(f"answer{number}", value)
        if all(transition.get("cond") != test for transition in judge):
            target = f"value{len(judge)}"
            if target not in self.states:
                self.states[target] = SubElement(self.top, "state", id=target)
            SubElement(judge, "transition", cond=test, target=target)
