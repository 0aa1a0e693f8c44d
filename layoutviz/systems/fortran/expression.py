"""Fortran's integer expressions, as in ``0:2*pver+1``. They are read, never executed."""

import re
from collections.abc import Callable

from ...core.errors import LayoutError, quoted
from ...core.reading import MAX_INT

MAX_TOKENS = 100
_TOKEN = re.compile(r"\d+(?:_\w+)?|[a-z]\w*|\*\*|\S", re.ASCII)


def evaluate(text: str, lookup: Callable[[str], int]) -> int:
    """The value of lower-case `text`. `lookup` knows ``n``, ``grid%nz`` and ``dims(1)``."""
    reader = _Reader(text, lookup)
    value = reader.sum()
    if reader.tokens:
        raise reader.refuse(f"{reader.tokens[-1]!r} is unexpected")
    return value


class _Reader:
    """One method for each level of precedence."""

    def __init__(self, text: str, lookup: Callable[[str], int]) -> None:
        self.text, self.lookup = text.strip(), lookup
        self.tokens: list[str] = _TOKEN.findall(text)[::-1]
        if len(self.tokens) > MAX_TOKENS:
            raise self.refuse(f"it has over {MAX_TOKENS} parts, the limit")

    def refuse(self, cause: str) -> LayoutError:
        return LayoutError(
            f"Cannot work out {quoted(self.text)}: {cause}. A size or subscript is made of whole "
            "numbers, names, + - * / **, brackets, min, max, mod and abs."
        )

    def accept(self, *options: str) -> str | None:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in options else None

    def bounded(self, value: int) -> int:
        if abs(value) > MAX_INT:
            raise self.refuse("it is too large for 64 bits")
        return value

    def sum(self) -> int:
        value = self.product()
        while sign := self.accept("+", "-"):
            value = self.bounded(value + self.product() * (1 if sign == "+" else -1))
        return value

    def product(self) -> int:
        value = self.power()
        while operator := self.accept("*", "/"):
            other = self.power()
            value = self.bounded(value * other) if operator == "*" else self.divide(value, other)
        return value

    def divide(self, a: int, b: int) -> int:
        """Fortran rounds towards zero."""
        if b == 0:
            raise self.refuse("it divides by zero")
        return abs(a) // abs(b) * (1 if a * b > 0 else -1)

    def power(self) -> int:
        if sign := self.accept("+", "-"):
            return self.power() * (1 if sign == "+" else -1)
        base = self.atom()
        if not self.accept("**"):
            return base
        exponent = self.power()
        # Past 64 only the parity matters: the result is 0 or ±1, or it is too large.
        value = base ** min(abs(exponent), 64 + exponent % 2)
        return self.bounded(value) if exponent >= 0 else self.divide(1, value)

    def atom(self) -> int:
        if not self.tokens:
            raise self.refuse("a number is missing")
        token = self.tokens.pop()
        if token == "(":
            return self.closed(self.sum())
        if token[0] in "0123456789":
            return self.bounded(int(token.split("_")[0].lstrip("0")[:20] or 0))
        if not "a" <= token[0] <= "z":
            raise self.refuse(f"{token!r} is unexpected")
        if token in ("min", "max", "mod", "abs") and self.accept("("):
            return self.closed(self.function(token))
        while self.tokens and (
            self.tokens[-1] in "(%" or token[-1] == "%" or token.count("(") > token.count(")")
        ):
            token += self.tokens.pop()
        if re.search(r"%(?![a-z])", token):
            raise self.refuse("'%' needs a component's name after it; a remainder is mod(a,b)")
        return self.lookup(token)

    def function(self, name: str) -> int:
        values = [self.sum()]
        while self.accept(","):
            values.append(self.sum())
        match name, values:
            case "abs", [a]:
                return abs(a)
            case "mod", [a, b]:
                return a - b * self.divide(a, b)
            case "min" | "max", _:
                return min(values) if name == "min" else max(values)
        raise self.refuse(f"{name} has the wrong number of arguments")

    def closed(self, value: int) -> int:
        if not self.accept(")"):
            raise self.refuse("a ')' is missing")
        return value
