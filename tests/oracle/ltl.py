"""LTL formulas: reading them, and their value on a run that ends in a lap.

The value comes straight from the meaning of each operator, with no automaton. A lasso has only
finitely many different futures, so "always" and "eventually" each need one look along it.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

ATOM = re.compile(r"\{([^}]*)\}")
TOKEN = re.compile(r"\{[^}]*\}|<->|->|<>|\[\]|&&|\|\||true|false|\S")
UNARY = {"!": "!", "X": "X", "G": "G", "[]": "G", "F": "F", "<>": "F"}
# From the operators that bind most loosely.
LEVELS = [("<->",), ("->",), ("||",), ("&&",), ("U", "W", "R")]

Letter = tuple[bool, ...]  # the value of each atom at one moment


class Formula(NamedTuple):
    operator: str  # or "atom", "true" or "false"
    operands: tuple["Formula", ...] = ()
    atom: int = 0


def atoms(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(ATOM.findall(text)))


def formula_parse(text: str) -> Formula:
    tokens = ["", *reversed(TOKEN.findall(text))]

    def binary(level: int) -> Formula:
        if level == len(LEVELS):
            return unary(tokens.pop())
        left = binary(level + 1)
        return Formula(tokens.pop(), (left, binary(level))) if tokens[-1] in LEVELS[level] else left

    def unary(token: str) -> Formula:
        if token in UNARY:
            return Formula(UNARY[token], (unary(tokens.pop()),))
        if token == "(":
            inner = binary(0)
            tokens.pop()
            return inner
        if token in ("true", "false"):
            return Formula(token)
        return Formula("atom", atom=atoms(text).index(token[1:-1]))

    return binary(0)


def connective(operator: str, values: list[bool]) -> bool:
    """The value of an operator that looks at one moment only."""
    match operator:
        case "!":
            return not values[0]
        case "&&":
            return all(values)
        case "||":
            return any(values)
        case "->":
            return values[1] or not values[0]
        case "<->":
            return values[0] == values[1]
    return operator == "true"


def holds_on_lasso(formula: Formula, prefix: Sequence[Letter], lap: Sequence[Letter]) -> bool:
    word = [*prefix, *lap]

    @cache
    def value(part: Formula, now: int) -> bool:
        future = [*range(now, len(word)), *range(len(prefix), len(word))]
        match part.operator, part.operands:
            case "atom", _:
                return word[now][part.atom]
            case "X", [operand]:
                return value(operand, future[1])
            case "G", [operand]:
                return all(value(operand, then) for then in future)
            case "F", [operand]:
                return any(value(operand, then) for then in future)
            case "U" | "W", [left, right]:
                ends = (then for then in future if value(right, then) or not value(left, then))
                return next((value(right, then) for then in ends), part.operator == "W")
            case "R", [left, right]:
                ends = (then for then in future if value(left, then) or not value(right, then))
                return next((value(right, then) for then in ends), True)
        return connective(part.operator, [value(operand, now) for operand in part.operands])

    return value(formula, 0)
