"""ECMAScript expressions, compiled to Python closures."""

import functools
import math
import re
from collections.abc import Callable
from typing import Protocol

from tests.oracle import values
from tests.oracle.values import ScriptError, Value, to_boolean, to_number

TOKEN = re.compile(r"\d+\.?\d*(?:e[+-]?\d+)?|[\w$]+|'[^']*'|>>>|[=!]==|[<>=!]=|<<|>>|&&|\|\||\S")
LEVELS = ["||", "&&", "|", "^", "&", "== != === !==", "< <= > >=", "<< >> >>>", "+ -", "* / %"]
PRECEDENCE = {symbol: level for level, row in enumerate(LEVELS) for symbol in row.split()}
CONSTANTS: dict[str, Value] = {
    "true": True,
    "false": False,
    "null": None,
    "undefined": values.UNDEFINED,
    "NaN": math.nan,
    "Infinity": math.inf,
}


class Scope(Protocol):
    def lookup(self, name: str) -> Value:
        """Raises ScriptError for a name that is not declared."""

    def call(self, name: str, arguments: list[Value]) -> Value:
        """Any function that ECMAScript itself lacks, such as SCXML's In()."""


Code = Callable[[Scope], Value]


def constant(value: Value) -> Code:
    return lambda scope: value


def logical(decisive: bool, left: Code, right: Code) -> Code:
    def run(scope: Scope) -> Value:
        first = left(scope)
        return first if to_boolean(first) == decisive else right(scope)

    return run


def binary(symbol: str, left: Code, right: Code) -> Code:
    if symbol in ("&&", "||"):
        return logical(symbol == "||", left, right)
    function = values.BINARY[symbol]
    return lambda scope: function(left(scope), right(scope))


def member(owner: Code, key: Code) -> Code:
    return lambda scope: values.member_get(owner(scope), key(scope))


class Parser:
    def __init__(self, text: str) -> None:
        self.tokens = ["", *reversed(TOKEN.findall(text))]

    def accept(self, token: str) -> bool:
        found: bool = self.tokens[-1] == token
        if found:
            self.tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise SyntaxError(f"expected '{token}' before '{self.tokens[-1]}'")

    def conditional(self) -> Code:
        test = self.binary(0)
        if not self.accept("?"):
            return test
        then = self.conditional()
        self.expect(":")
        otherwise = self.conditional()
        return lambda scope: then(scope) if to_boolean(test(scope)) else otherwise(scope)

    def binary(self, level: int) -> Code:
        left = self.unary()
        while PRECEDENCE.get(self.tokens[-1], -1) >= level:
            symbol = self.tokens.pop()
            left = binary(symbol, left, self.binary(PRECEDENCE[symbol] + 1))
        return left

    def unary(self) -> Code:
        if self.tokens[-1] in values.UNARY:
            function, operand = values.UNARY[self.tokens.pop()], self.unary()
            return lambda scope: function(operand(scope))
        code = self.primary()
        while self.tokens[-1] in (".", "["):
            code = member(code, self.key())
        return code

    def key(self) -> Code:
        if self.accept("."):
            return constant(self.tokens.pop())
        self.expect("[")
        return self.sequence("]")[0]

    def sequence(self, closer: str) -> list[Code]:
        items = []
        while not self.accept(closer):
            items.append(self.conditional())
            self.accept(",")
        return items

    def record(self) -> Code:
        fields = {}
        while not self.accept("}"):
            name = self.tokens.pop()
            self.expect(":")
            fields[name] = self.conditional()
            self.accept(",")
        return lambda scope: {name: code(scope) for name, code in fields.items()}

    def call(self, name: str) -> Code:
        if self.accept("."):
            name = f"{name}.{self.tokens.pop()}".removeprefix("Math.")
        self.expect("(")
        arguments = self.sequence(")")
        if name in values.MATH:
            function = values.MATH[name]
            return lambda scope: function(*(to_number(code(scope)) for code in arguments))
        if name == "isNaN":
            return lambda scope: math.isnan(to_number(arguments[0](scope)))
        return lambda scope: scope.call(name, [code(scope) for code in arguments])

    def primary(self) -> Code:
        token = self.tokens.pop()
        if token == "(":
            return self.sequence(")")[0]
        if token == "[":
            items = self.sequence("]")
            return lambda scope: [item(scope) for item in items]
        if token == "{":
            return self.record()
        is_method = self.tokens[-1] == "." and self.tokens[-3] == "("
        if token.isidentifier() and (is_method or self.tokens[-1] == "("):
            return self.call(token)
        if token in CONSTANTS:
            return constant(CONSTANTS[token])
        if token.isidentifier():
            return lambda scope: scope.lookup(token)
        return constant(token[1:-1] if token.startswith("'") else float(token))


@functools.lru_cache(maxsize=4096)
def compile_expression(text: str) -> Code:
    parser = Parser(text)
    code = parser.conditional()
    parser.expect("")
    return code


def evaluate(text: str, scope: Scope) -> Value:
    return compile_expression(text)(scope)


def assign(location: str, value: Value, data: dict[str, Value], scope: Scope) -> None:
    """Writes to `name`, `owner.field` or `owner[index]`."""
    if location.endswith("]"):
        owner, index = location[:-1].split("[", 1)
        values.member_set(evaluate(owner, scope), evaluate(index, scope), value)
    elif "." in location:
        owner, field = location.rsplit(".", 1)
        values.member_set(evaluate(owner, scope), field, value)
    elif location in data:
        data[location] = value
    else:
        raise ScriptError(f"{location} is not declared")
