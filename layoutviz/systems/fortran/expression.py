"""Fortran's integer expressions, as in ``0:2*pver+1``. They are read, never executed."""

import operator
import re
from collections.abc import Callable

from ...core.errors import LayoutError, quoted
from ...core.typed import MAX_INT
from .declarations import VARIABLE
from .source import match, split

MAX_TOKENS = 100
Lookup = Callable[[str], int]


def _divide(a: int, b: int) -> int:
    """Fortran rounds towards zero."""
    if b == 0:
        raise ArithmeticError("it divides by zero")
    return abs(a) // abs(b) * (1 if a * b > 0 else -1)


def _power(base: int, exponent: int) -> int:
    """Past 64 only the exponent's parity matters: the result is 0 or ±1, or it is too large."""
    value: int = base ** min(abs(exponent), 64 + exponent % 2)
    return value if exponent >= 0 else _divide(1, value)


_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": _divide, "**": _power}
# Where to cut an expression in two, from the operators that bind least
_CUTS = (r"(.*[\w)])([-+])(.*)", r"(.*[\w)])([*/])(?!\*)(.*)", r"()([-+])(.*)", r"(.*?)(\*\*)(.*)")


def evaluate(text: str, lookup: Lookup) -> int:
    """The value of a part of a statement. `lookup` knows ``n``, ``grid%nz`` and ``dims(1)``."""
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
    if found := next(filter(None, (match(cut, text) for cut in _CUTS)), None):
        left, sign, right = found
        left = left or ("" if sign == "**" else "0")
        value: int = _OPERATORS[sign](_value(left, lookup), _value(right, lookup))
    elif found := match(r"(min|max|mod|abs|)\((~*)\)", text):
        value = _function(found[0], [_value(item, lookup) for item in split(found[1])])
    elif found := match(r"0*(\d+)(?:_\w+)?", text):
        value = int(found[0][:20])
    elif match(rf"{VARIABLE}(\(~*\))?", text):
        value = lookup(text)
    else:
        raise ArithmeticError(_fault(text))
    if abs(value) > MAX_INT:
        raise ArithmeticError("it is too large for 64 bits")
    return value


def _function(name: str, values: list[int]) -> int:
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
    if re.search(r"%(?![a-z])", text):
        return "'%' needs a component's name after it; a remainder is mod(a,b)"
    rest = re.sub(r"^(\d+|[a-z]\w*) ?", "", text)
    return f"{rest[0]!r} is unexpected" if rest else "a number is missing"
