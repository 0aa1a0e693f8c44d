"""Fortran's integer expressions, as in ``0:2*pver+1``. They are read, never executed."""

import operator
import re
from collections.abc import Callable

from ...core.errors import LayoutError, quoted
from ...core.typed import MAX_INT
from .grammar import VARIABLE
from .source import match, split

MAX_TOKENS = 100  # Each may cost a level of recursion.
MAX_DIGITS = 20  # enough to show that a number is past 64 bits
MAX_EXPONENT = 64  # 2**64 is past 64 bits too
Lookup = Callable[[str], int]


def _divide(a: int, b: int) -> int:
    """``a/b`` as Fortran works it out, rounded towards zero."""
    if b == 0:
        raise ArithmeticError("it divides by zero")
    return abs(a) // abs(b) * (1 if a * b > 0 else -1)


def _power(base: int, exponent: int) -> int:
    """``base**exponent``. If that is too large for 64 bits, some other number that is too large.

    A huge exponent leaves only 0 and ±1 small, so it is cut down, keeping it odd or even.
    """
    value: int = base ** min(abs(exponent), MAX_EXPONENT + exponent % 2)
    return value if exponent >= 0 else _divide(1, value)


_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": _divide, "**": _power}

# Each pattern cuts an expression into (left, operator, right). Those that bind least come first.
_OPERAND = r"(.*[\w)])"
_LAST_SUM = rf"{_OPERAND}([-+])(.*)"
_LAST_PRODUCT = rf"{_OPERAND}([*/])(?!\*)(.*)"
_SIGN = r"()([-+])(.*)"
_FIRST_POWER = r"(.*?)(\*\*)(.*)"
_CUTS = (_LAST_SUM, _LAST_PRODUCT, _SIGN, _FIRST_POWER)

_FUNCTION_OR_BRACKETS = r"(min|max|mod|abs|)\((~*)\)"
_NUMBER = r"0*(\d+)(?:_\w+)?"  # with any kind, as in 3_i8


def evaluate(text: str, lookup: Lookup) -> int:
    """The value of an integer expression. `lookup` gives that of ``n``, ``grid%nz`` or ``dims(1)``.

    >>> evaluate("2*(pver+1)-7/2", {"pver": 30}.get)
    59
    """
    try:
        if len(re.findall(r"\w+|\*\*|\S", text)) > MAX_TOKENS:
            raise ArithmeticError(f"it has over {MAX_TOKENS} parts, the limit")
        return _value(text, lookup)
    except ArithmeticError as cause:
        raise LayoutError(
            f"Cannot work out {quoted(text)}: {cause}. A size or subscript is made of whole "
            "numbers, names, + - * / **, brackets, min, max, mod and abs."
        ) from None


def _value(text: str, lookup: Lookup) -> int:
    """Cut `text` at the operator that binds least, and work out both sides."""
    if found := next(filter(None, (match(cut, text) for cut in _CUTS)), None):
        left, sign, right = found
        left = left or ("" if sign == "**" else "0")
        value: int = _OPERATORS[sign](_value(left, lookup), _value(right, lookup))
    elif found := match(_FUNCTION_OR_BRACKETS, text):
        value = _function(found[0], [_value(item, lookup) for item in split(found[1])])
    elif found := match(_NUMBER, text):
        value = int(found[0][:MAX_DIGITS])
    elif match(rf"{VARIABLE}(\(~*\))?", text):
        value = lookup(text)
    else:
        raise ArithmeticError(_fault(text))
    if abs(value) > MAX_INT:
        raise ArithmeticError("it is too large for 64 bits")
    return value


def _function(name: str, values: list[int]) -> int:
    """The value of an intrinsic function. Plain brackets are the function with no name."""
    match name, values:
        case "", [a]:
            return a
        case "abs", [a]:
            return abs(a)
        case "mod", [a, b]:
            return a - b * _divide(a, b)
        case "min" | "max", _:
            return min(values) if name == "min" else max(values)
    raise ArithmeticError(f"{name}(...) has the wrong number of arguments")


def _fault(text: str) -> str:
    """Why `text` is no expression, as the end of a sentence."""
    if re.search(r"%(?![a-z])", text):
        return "'%' needs a component's name after it; a remainder is mod(a,b)"
    rest = re.sub(r"^(\d+|[a-z]\w*) ?", "", text)
    return f"{rest[0]!r} is unexpected" if rest else "a number is missing"
