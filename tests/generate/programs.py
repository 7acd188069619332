"""Seeded random scripts that use array methods, loops over arrays and keys, patterns and `try`.

All work on the same few variables, in whose names `@` stands for a suffix of the caller's. Numbers
stay small and arrays short, so that lurch can compute most of the scripts exactly.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random

DATA = {
    "q@": "[1, 2, 0]",
    "r@": "[]",
    "rows@": "[{a: 1, b: [2]}, {a: 0, b: []}, {a: 3, c: {a: 2}, b: [1, 1]}]",
    "o@": "{b: 1, a: 2, 1: 0}",
    "p@": "null",
    "n@": "1",
    "m@": "2",
    "v@": "0",
}
FUNCTIONS = (
    "function odd@(x) { return x % 2; } "
    "function risky@(x) { if (x == 1) throw 3; return x; } "
    "function tally@(x, i) { m@ = (m@ * 2 + x + i) % 7; }"
)

Form = Callable[[], str]


class Writer:
    """`modern` allows what ES5 lacks. A `pure` writer's expressions can stand in a setting."""

    def __init__(self, random: Random, modern: bool, pure: bool = False):
        self.random = random
        self.modern = modern
        self.pure = pure
        self.numbers = ["n@", "m@", "step@"]
        self.jumps: list[str] = []
        self.names = 0
        self.depth = 0

    def pick(self, *texts: str) -> str:
        return self.random.choice(texts)

    def one_of(self, plain: list[Form], nested: list[Form], modern: list[Form]) -> str:
        """The deeper it is, the likelier are the plain forms, which must not recurse."""
        stops = self.random.random() < self.depth * 0.24
        self.depth += 1
        text = self.random.choice(plain if stops else nested + modern * self.modern)()
        self.depth -= 1
        return text

    def name(self) -> str:
        self.names += 1
        return f"x{self.names}@"

    @contextmanager
    def within(self, numbers: list[str], jumps: list[str]) -> Iterator[None]:
        before = self.numbers, self.jumps
        self.numbers, self.jumps = self.numbers + numbers * 3, jumps
        yield
        self.numbers, self.jumps = before

    def function(self, result: Form, leading: int = 1) -> str:
        """A callback. It has the leading parameters, and perhaps the index."""
        names = [self.name() for _ in range(leading + (self.random.random() < 0.3))]
        with self.within(names, []):
            effect = self.statement() if not self.pure and self.random.random() < 0.3 else ""
            value = result()
        if self.modern and not effect and self.random.random() < 0.8:
            return f"({', '.join(names)}) => {value}"
        return f"function ({', '.join(names)}) {{ {effect} return {value}; }}"

    def test(self) -> str:
        if not self.pure and self.random.random() < 0.2:
            return self.pick("odd@", "risky@")
        return self.function(self.truth)

    def row_test(self) -> str:
        a, b = self.name(), self.name()
        pattern = self.pick(f"{{a: {a}, b: [{b} = 5]}}", f"{{c: {{a: {a}}} = {{a: 0}}, a: {b}}}",
                            f"{{c: {{a: {a}}}, z: {b} = 1}}")
        with self.within([a, b], []):
            return f"({pattern}) => {self.truth()}"

    def digit(self) -> str:
        return str(self.random.randrange(4))

    def simple(self) -> str:
        return self.pick(self.digit(), *self.numbers)

    def number(self) -> str:
        def total() -> str:
            so_far, x = self.name(), self.name()
            step = self.pick(f"{so_far} + {x}", f"{x} > 1 ? {so_far} + 1 : {so_far}",
                             f"{so_far} + {x} * {self.simple()}")
            start = self.pick("", ", 0", f", {self.simple()}")
            return f"{self.array()}.reduce(function ({so_far}, {x}) {{ return {step}; }}{start})"

        effects: list[Form] = [
            lambda: f"risky@({self.number()})",
            lambda: f"{self.array()}.reduce({self.function(self.number, 2)}, {self.simple()})",
        ]
        return self.one_of([self.simple], [
            lambda: f"({self.number()} + {self.number()}) % 4",
            lambda: f"({self.truth()} ? {self.number()} : {self.simple()})",
            lambda: f"{self.array()}.length",
            lambda: f"({self.array()}.indexOf({self.simple()}) + 1)",
            lambda: f"Object.keys({self.pick('o@', 'p@', 'q@', 'rows@[step@ % 3]')}).length",
            total,
            *([] if self.pure else effects),
        ], [
            lambda: f"({self.array()}.findIndex({self.test()}) + 1)",
            lambda: f"({self.optional()} ?? {self.simple()})",
            lambda: f"rows@.filter({self.row_test()}).length",
        ])

    def optional(self) -> str:
        return self.one_of([lambda: self.pick("p@?.a", "p@?.b?.[0]", "p@?.c.a", "o@.z?.a.b")], [
            lambda: f"rows@[{self.number()}]?.{self.pick('a', 'c?.a', 'b.length', 'b[0]')}",
            lambda: f"rows@.find({self.row_test()})?.a",
            lambda: f"{self.array()}.find({self.test()})",
            lambda: f"p@?.b.filter({self.test()}).length",
            lambda: "p@?.a" if self.pure else f"{self.pick('odd@', 'o@.f')}?.({self.number()})",
        ], [])

    def truth(self) -> str:
        def compared() -> str:
            return f"{self.simple()} {self.pick('<', '>', '==', '!=', '>=')} {self.simple()}"

        return self.one_of([compared], [
            lambda: f"{self.number()} {self.pick('<', '>', '==')} {self.simple()}",
            lambda: f"{self.array()}.{self.pick('every', 'some')}({self.test()})",
            lambda: f"({self.truth()} {self.pick('&&', '||')} {self.truth()})",
            lambda: f"{self.array()}.join('') == '{self.pick('', '1', '12', '120', '20')}'",
            lambda: f"'{self.pick('', '1', '1,2', '1,2,0')}' !== {self.array()}.join()",
        ], [
            lambda: f"{self.array()}.includes({self.simple()})",
            lambda: f"rows@.some({self.row_test()})",
        ])

    def array(self) -> str:
        def stored() -> str:
            return self.pick("q@", "q@", "r@")

        return self.one_of([stored], [
            stored,
            stored,
            lambda: f"{self.array()}.filter({self.test()})",
            lambda: f"{self.array()}.map({self.function(self.number)})",
            lambda: f"[{self.simple()}, {self.number()}]",
            lambda: "rows@[step@ % 3].b",
        ], [])

    def value(self) -> str:
        """Of any primitive type."""
        forms: list[Form] = [
            self.number,
            self.truth,
            lambda: f"{self.array()}[{self.simple()}]",
            lambda: "Object.keys(o@).join('-')",
            lambda: f"[{self.simple()}, null, {self.truth()}].join(' ')",
        ]
        return self.random.choice(forms + [self.optional] * self.modern)()

    def change(self) -> str:
        array, x, y = self.pick("q@", "r@"), self.simple(), self.simple()
        start = self.pick(x, "-1", "-2", "9")
        return self.pick(
            f"if ({array}.length < 5) {array}.push({x});",
            f"if ({array}.length < 5) {array}.unshift({self.pick(x, f'{x}, {y}')});",
            f"{array}.splice({start}{self.pick('', ', 1', f', {y}', ', -1')});",
            f"if ({array}.length < 5) {array}.splice({start}, {y}, {x}, 3);",
            f"{array}.{self.pick('pop', 'shift')}();",
            f"n@ = (n@ * 2 + {x}) % 5;",
            f"m@ = (m@ * 3 + {x} + 1) % 7;",
            f"o@.{self.pick('a', 'b', 'd')} = {x};",
            f"p@ = {self.pick('null', 'rows@[2]', 'rows@[0]')};",
        )

    def hazard(self) -> str:
        """Makes a gap, an alias or a new array, which a loop around it must notice."""
        x, y = self.simple(), self.simple()
        return self.pick(f"r@[3] = {x};", f"q@.length = {self.digit()};", "r@ = q@;",
                         f"q@ = [{x}, {y}];", f"r@ = q@.slice(); r@.unshift({x});",
                         f"p@ = {{a: {x}, b: [{y}]}};", f"o@.e = {x};", f"o@[0] = {x};")

    def leave(self) -> str:
        way = self.pick(f"throw {self.simple()};", "n@ = p@.a;", *self.jumps * 2)
        return f"if ({self.simple()} {self.pick('==', '>')} {self.simple()}) {way}"

    def block(self) -> str:
        return f"{{ {' '.join(self.statement() for _ in range(self.random.randint(1, 2)))} }}"

    def loop(self, head: str, numbers: list[str], start: str = "") -> str:
        with self.within(numbers, [*self.jumps, "break;", "continue;"]):
            return f"for ({head}) {{ {start} {self.statement()} {self.statement()} }}"

    def keyword(self) -> str:
        return self.pick("var", "let", "const") if self.modern else "var"

    def for_in(self) -> str:
        key, x, subject = self.name(), self.name(), self.pick("o@", "o@", "q@")
        start = f"{self.keyword()} {x} = {subject}[{key}]; m@ = (m@ * 2 + {x}) % 7;"
        return self.loop(f"{self.keyword()} {key} in {subject}", [x], start)

    def for_of(self) -> str:
        x, y = self.name(), self.name()
        if self.random.random() < 0.3:
            return self.loop(f"{self.keyword()} {{a: {x}, b: [{y} = 3]}} of rows@", [x, y])
        return self.loop(f"{self.keyword()} {x} of {self.array()}", [x])

    def attempt(self) -> str:
        caught = self.name()
        body = f"{{ {self.statement()} {self.leave()} {self.change()} }}"
        notes = self.pick("", "", f"v@ = {caught};")
        catch = f"catch ({caught}) {{ {notes} {self.statement()} }}"
        end = f"finally {self.block()}"
        return f"try {body} {self.pick(catch, catch, end, f'{catch} {end}')}"

    def script(self) -> str:
        """Half are in a function, with a local that the callbacks inside it can use."""
        if self.random.random() < 0.5:
            return f"{self.statement()} {self.statement()}"
        local = self.name()
        with self.within([local], [f"return {local};", f"return {self.digit()};"]):
            body = f"{self.statement()} {local} = ({local} + 1) % 4; {self.statement()}"
        return f"n@ = (function ({local}) {{ {body} return {local}; }})({self.simple()});"

    def declaration(self) -> str:
        x, y = self.name(), self.name()
        first, second = self.number(), self.simple()
        pattern = self.pick(
            f"[{x} = {first}, , {y} = {x}] = {self.array()}",
            f"{{a: {x}, d: {y} = {first}}} = {self.pick('o@', 'p@', 'rows@[0]')}",
            f"{{a: {x}, b: [{y}]}} = {{a: {first}, b: [{second}]}}",
            f"[{x} = 0, {y} = 1] = {self.pick('p@', 'n@', 'p@?.b')}",
        )
        with self.within([x, y], self.jumps):
            return f"{{ {self.keyword()} {pattern}; m@ = ({x} + {y} * 2) % 7; {self.statement()} }}"

    def statement(self) -> str:
        def visit() -> str:
            x = self.name()
            with self.within([x], ["return;"]):
                callback = self.pick("tally@", *[f"function ({x}) {self.block()}"] * 3)
            return f"{self.array()}.forEach({callback});"

        return self.one_of([self.change, self.change, self.change, self.leave], [
            self.change,
            lambda: f"{self.pick('n@', 'm@')} = {self.number()};",
            lambda: f"v@ = {self.value()};",
            lambda: f"if ({self.truth()}) {self.block()}",
            lambda: self.pick(f"q@ = q@.filter({self.test()});", "r@ = q@.splice(1, n@);",
                              f"r@ = {self.array()}.map({self.function(self.number)});"),
            visit,
            self.for_in,
            self.attempt,
            self.attempt,
            self.hazard,
        ], [
            self.for_of,
            self.for_of,
            self.declaration,
            lambda: self.pick("[n@, m@] = [m@, n@];", "[q@[0], o@.a = 1] = [n@, q@[0]];",
                              "({a: n@, z: m@ = n@} = o@);", "[n@ = 0, m@ = 0] = r@;"),
        ])
