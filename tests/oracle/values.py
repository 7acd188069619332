"""ECMAScript's values, conversions and operators. Every number is a float, and None is null."""

import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from enum import Enum
from typing import Union


class Missing(Enum):
    UNDEFINED = "undefined"


UNDEFINED = Missing.UNDEFINED
Value = Union[float, bool, str, None, Missing, list["Value"], dict[str, "Value"]]
NUMERAL = re.compile(r"[+-]?(Infinity|(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)")


class ScriptError(Exception):
    """What ECMAScript throws, and SCXML turns into error.execution."""


def clone(value: Value) -> Value:
    if isinstance(value, list):
        return [clone(item) for item in value]
    if isinstance(value, dict):
        return {name: clone(item) for name, item in value.items()}
    return value


def is_nullish(value: Value) -> bool:
    return value is None or value is UNDEFINED


def to_boolean(value: Value) -> bool:
    if isinstance(value, float):
        return value != 0 and not math.isnan(value)
    return isinstance(value, (list, dict)) or (not is_nullish(value) and bool(value))


def to_primitive(value: Value) -> Value:
    return to_string(value) if isinstance(value, (list, dict)) else value


def to_number(value: Value) -> float:
    if isinstance(value, (bool, float)):
        return float(value)
    if value is None:
        return 0.0
    text = to_string(value).strip() or "0"
    return float(text) if NUMERAL.fullmatch(text) else math.nan


def number_to_string(number: float) -> str:
    if not math.isfinite(number):
        return repr(number).replace("inf", "Infinity").replace("nan", "NaN")
    if number == 0:
        return "0"
    shortest = Decimal(repr(number)).normalize()
    return format(shortest, "f" if 1e-6 <= abs(number) < 1e21 else "e")


def to_string(value: Value) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return number_to_string(value)
    if isinstance(value, list):
        return ",".join("" if is_nullish(item) else to_string(item) for item in value)
    if isinstance(value, dict):
        return "[object Object]"
    if isinstance(value, str):
        return value
    return "null" if value is None else "undefined"


def wrap_int32(integer: int) -> int:
    return (integer + 2**31) % 2**32 - 2**31


def to_int32(value: Value) -> int:
    number = to_number(value)
    return wrap_int32(int(number)) if math.isfinite(number) else 0


def type_of(value: Value) -> str:
    names = {float: "number", bool: "boolean", str: "string", Missing: "undefined"}
    return names.get(type(value), "object")


def strictly_equal(left: Value, right: Value) -> bool:
    if isinstance(left, (list, dict)):
        return left is right
    return type(left) is type(right) and left == right


def loosely_equal(left: Value, right: Value) -> bool:
    if is_nullish(left) or is_nullish(right):
        return is_nullish(left) and is_nullish(right)
    if type_of(left) == type_of(right):
        return strictly_equal(left, right)
    left, right = to_primitive(left), to_primitive(right)
    if isinstance(left, str) and isinstance(right, str):
        return left == right
    return to_number(left) == to_number(right)


def add(left: Value, right: Value) -> Value:
    left, right = to_primitive(left), to_primitive(right)
    if isinstance(left, str) or isinstance(right, str):
        return to_string(left) + to_string(right)
    return to_number(left) + to_number(right)


def divide(left: float, right: float) -> float:
    return left / right if right != 0 else left * math.copysign(math.inf, right)


def remainder(left: float, right: float) -> float:
    return math.nan if right == 0 or math.isinf(left) else math.fmod(left, right)


Binary = Callable[[Value, Value], Value]


def arithmetic(function: Callable[[float, float], float]) -> Binary:
    return lambda left, right: function(to_number(left), to_number(right))


def bitwise(function: Callable[[int, int], int]) -> Binary:
    return lambda left, right: float(function(to_int32(left), to_int32(right)))


def relation(holds: Callable[[float, float], bool]) -> Binary:
    def compare(left: Value, right: Value) -> bool:
        left, right = to_primitive(left), to_primitive(right)
        if isinstance(left, str) and isinstance(right, str):
            return holds(left > right, left < right)
        return holds(to_number(left), to_number(right))

    return compare


BINARY: dict[str, Binary] = {
    "+": add,
    "-": arithmetic(operator.sub),
    "*": arithmetic(operator.mul),
    "/": arithmetic(divide),
    "%": arithmetic(remainder),
    "&": bitwise(operator.and_),
    "|": bitwise(operator.or_),
    "^": bitwise(operator.xor),
    "<<": bitwise(lambda left, right: wrap_int32(left << (right & 31))),
    ">>": bitwise(lambda left, right: left >> (right & 31)),
    ">>>": bitwise(lambda left, right: left % 2**32 >> (right & 31)),
    "<": relation(operator.lt),
    "<=": relation(operator.le),
    ">": relation(operator.gt),
    ">=": relation(operator.ge),
    "==": loosely_equal,
    "!=": lambda left, right: not loosely_equal(left, right),
    "===": strictly_equal,
    "!==": lambda left, right: not strictly_equal(left, right),
}

UNARY: dict[str, Callable[[Value], Value]] = {
    "!": lambda value: not to_boolean(value),
    "-": lambda value: -to_number(value),
    "+": to_number,
    "~": lambda value: float(~to_int32(value)),
    "typeof": type_of,
}


def rounding(function: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x


def sign_of(number: float) -> float:
    return number if number == 0 or math.isnan(number) else math.copysign(1, number)


def extreme(sign: float) -> Callable[..., float]:
    def pick(*numbers: float) -> float:
        if any(math.isnan(number) for number in numbers):
            return math.nan
        return max(numbers, key=lambda x: (sign * x, sign * math.copysign(1, x)))

    return pick


MATH: dict[str, Callable[..., float]] = {
    "abs": abs,
    "floor": rounding(math.floor),
    "ceil": rounding(math.ceil),
    "trunc": rounding(math.trunc),
    "round": rounding(lambda x: math.floor(x) + (x - math.floor(x) >= 0.5)),
    "sign": sign_of,
    "sqrt": lambda x: math.sqrt(x) if x >= 0 else math.nan,
    "min": extreme(-1),
    "max": extreme(1),
}


def member_get(owner: Value, key: Value) -> Value:
    name = to_string(key)
    if is_nullish(owner):
        raise ScriptError(f"cannot read {name} of {to_string(owner)}")
    if isinstance(owner, dict):
        return owner.get(name, UNDEFINED)
    if isinstance(owner, (list, str)):
        if name == "length":
            return float(len(owner))
        if name.isdigit() and int(name) < len(owner):
            return owner[int(name)]
    return UNDEFINED


def member_set(owner: Value, key: Value, value: Value) -> None:
    name = to_string(key)
    if isinstance(owner, dict):
        owner[name] = value
    elif isinstance(owner, list):
        owner[int(name)] = value
    else:
        raise ScriptError(f"cannot set {name} of {to_string(owner)}")
