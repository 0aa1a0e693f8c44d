"""From symbols to numbers: the value of each size, and the layout of a section."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

from ...core.errors import LayoutError, quoted
from ...core.layout import Layout
from ...core.typed import MAX_INT, Ints, plain_text, read_ints, read_shape
from .declarations import UNKNOWN, Fact
from .designator import Designator, read_bounds
from .expression import evaluate
from .source import split

Sizes = Mapping[str, int | Sequence[int]] | str | None

# A made-up extent is at least this, so that ``:ncol`` can leave an element out and still have two.
FIRST_EXTENT = 3
MADE_UP_STEP = 2  # the smallest that leaves gaps

_INQUIRY = r"(size|lbound|ubound)\((.+),(?:dim=)?([1-9])\)"  # function, array, axis
_ELEMENT = r"(\w+)\(([1-9])\)"  # dims(2)
_LIST = r"\[([^\[]*)\]|\(/(.*)/\)"  # [4,3] or (/4,3/)


@dataclass(frozen=True)
class Measured:
    """An array and a section of it, at one size."""

    whole: Layout
    lower_bounds: Ints
    key: tuple[int | slice, ...]  # the subscripts, in Python's terms
    made_up: dict[str, int]

    @property
    def layout(self) -> Layout:
        """The section's layout, in the memory of the whole array."""
        return self.whole[self.key]


def measure(part: Designator, sizes: Sizes) -> Measured:
    """The layouts of an array and its section. `sizes` or the text must give every size.

    >>> from layoutviz.systems.fortran.designator import read_designator
    >>> part = read_designator("integer, parameter :: n = 4\\nreal :: a(0:n,m)", "a(1:2,m)")
    >>> measure(part, "m=3").layout
    Layout(shape=(2,), strides=(1,), offset=11)
    """
    return Ruler(part, read_sizes(sizes), None).measure()


def read_sizes(sizes: Any) -> dict[str, int]:
    """A number for each name, from a mapping or from text. A list gives a name for each entry.

    >>> read_sizes("NX = 3, dims = (4, 5)")
    {'nx': 3, 'dims(1)': 4, 'dims(2)': 5}
    """
    if isinstance(sizes, str):
        text = re.sub(r"\s*[=:]\s*", "=", re.sub(r"[{}'\"]", "", plain_text(sizes, "sizes")))
        pairs = [pair.partition("=")[::2] for pair in split(text, r"[\s,;]+") if pair]
    elif isinstance(sizes, Mapping | None):
        pairs = list((sizes or {}).items())
    else:
        raise LayoutError(f"sizes={quoted(sizes)} must map names to numbers, as in {{'nx': 3}}.")
    known: dict[str, int] = {}
    for key, value in pairs:
        name = "".join(str(key).lower().split())
        numbers = read_ints(value, f"the size {name}")
        names = [name] if len(numbers) == 1 else [f"{name}({i + 1})" for i in range(len(numbers))]
        for name, number in zip(names, numbers):
            if known.setdefault(name, number) != number:
                raise LayoutError(f"sizes gives {name} two values. Keep one.")
    return known


class Ruler:
    """Works out the bounds and the subscripts of `part`, from the sizes `given` and from the text.

    With no `margin`, it refuses a size that neither has. With one, it makes the size up: it takes
    the `preferred` value if there is one, and otherwise keeps subscripts `margin` from the bounds.
    """

    def __init__(
        self,
        part: Designator,
        given: dict[str, int],
        margin: int | None,
        preferred: dict[str, int] | None = None,
    ) -> None:
        self.part, self.program, self.given, self.margin = part, part.program, given, margin
        self.preferred = preferred or {}
        self.made_up: dict[str, int] = {}
        self._worked_out: dict[Fact, int] = {}

    def measure(self) -> Measured:
        """The layouts, and the sizes that were made up for them."""
        part = self.part
        try:
            ranges, *others = [self.ranges(part.name, fact) for fact in part.shape]
            key = tuple(self.subscript(axis, bounds) for axis, bounds in enumerate(ranges))
        except RecursionError:
            raise LayoutError(
                f"The sizes of {part.name} are defined in a circle, or through too many others. "
                "Give their values in sizes."
            ) from None
        if self.margin is None and any(other != ranges for other in others):
            raise LayoutError(f"The text gives {part.name} several shapes. Keep only one.")
        shape = [max(0, r.stop - r.start) for r in ranges]
        if prod(filter(None, shape)) > MAX_INT:
            raise LayoutError(f"{part.name} has more elements than 64 bits can count. Check sizes.")
        lower_bounds = tuple(r.start for r in ranges)
        return Measured(Layout.column_major(shape), lower_bounds, key, self.made_up)

    def ranges(self, name: str, fact: Fact) -> list[range]:
        """The subscripts that each axis of the array `name` allows, under the bounds `fact`."""
        ranges = []
        for axis, (lower, upper) in enumerate(read_bounds(fact.text), 1):
            start = self.value(lower, fact, guess=1)
            if upper in ("", "*", ".."):
                [extent] = read_shape(self.extent(name, axis, fact), f"size({name},{axis})")
                ranges.append(range(start, start + extent))
            else:
                ranges.append(range(start, self.value(upper, fact) + 1))
        return ranges

    def extent(self, name: str, axis: int, fact: Fact) -> int:
        """The extent of an axis, counted from 1, that is declared as ``:`` or ``*``."""
        rank, key = len(split(fact.text)), f"size({name},{axis})"
        if f"{name}({rank})" in self.given and f"{name}({rank + 1})" not in self.given:
            return self.given[f"{name}({axis})"]
        if known := [self.given[k] for k in (key, name if rank == 1 else key) if k in self.given]:
            return known[0]
        if self.margin is None:
            raise LayoutError(
                f"{name}({fact.text}) has a deferred or assumed shape, and the text does not "
                "settle its sizes. Write the sizes that it has when the program runs, as in "
                f"sizes={{{name!r}: {[*range(4, 4 + rank)]}}}."
            )
        return self.make_up(key, None)

    def value(self, text: str, where: Fact, guess: int | None = None) -> int:
        """The value of `text` at the statement `where`. A name that is made up takes `guess`."""
        return evaluate(text, lambda name: self.look_up(name, where, guess))

    def look_up(self, name: str, where: Fact, guess: int | None) -> int:
        """The value of one name: as given, or as the text settles it, or else made up."""
        if name in self.given:
            return self.given[name]
        if (answer := self.inquire(name)) is not None:
            return answer
        facts = self.definitions(name, where)
        texts = {fact.text for fact in facts}
        if len(texts) == 1 and UNKNOWN not in texts:
            for fact in set(facts) - set(self._worked_out):
                self._worked_out[fact] = self.value(fact.text, fact, guess)
            if len({self._worked_out[fact] for fact in facts}) == 1:
                return self._worked_out[facts[0]]
        if self.margin is not None:
            return self.make_up(name, guess)
        cause = "has no single value" if len(facts) > 1 else "has no value"
        raise LayoutError(
            f"The size {name!r} {cause} that the text shows. Give it, as in sizes={{{name!r}: 4}}."
        )

    def make_up(self, name: str, guess: int | None) -> int:
        """A value for `name`, the same each time. With no `guess`, each name gets a larger one."""
        # An axis needs room for a margin at each end, and for as much again between them.
        extent = FIRST_EXTENT + len(self.made_up) + 3 * (self.margin or 0)
        value = self.preferred.get(name, extent if guess is None else guess)
        return self.made_up.setdefault(name, value)

    def inquire(self, call: str) -> int | None:
        """The value of ``size(a,1)``, ``lbound(a,1)`` or ``ubound(a,1)``, if `a` is known."""
        if not (found := re.fullmatch(_INQUIRY, call)):
            return None
        function, name, axis = found[1], found[2], int(found[3]) - 1
        facts = self.part.shape if name == self.part.name else self.program.entity(name).bounds
        if len(facts) != 1 or axis >= len(split(facts[0].text)):
            return None
        bounds = self.ranges(name, facts[0])[axis] or range(1, 1)
        answers = {"size": bounds.stop - bounds.start, "lbound": bounds.start}
        return answers.get(function, bounds.stop - 1)

    def definitions(self, name: str, where: Fact) -> list[Fact]:
        """Each value that the integer `name` may have when the statement `where` is reached.

        A value that cannot be known is a fact with the text UNKNOWN. If the statements run straight
        through, only the last assignment counts.
        """
        element = re.fullmatch(_ELEMENT, name)
        entity = self.program.entity(element[1] if element else name)
        # A name with no declaration may be a real, but that matters only in a division.
        is_integer = self.program.type_of(entity).startswith("integer") or not (
            entity.types or "/" in where.text
        )
        if not is_integer or (entity.bounds and not element):
            return []
        facts = [seen for fact in entity.values if (seen := self._seen_from(where, fact))]
        if element:
            facts = [_element(fact, entity.bounds, int(element[2])) for fact in facts]
        is_straight = where.time and not self.program.loops and Fact(UNKNOWN) not in facts
        if is_straight and facts and facts[-1].time and facts[-1].procedures == where.procedures:
            return facts[-1:]
        return facts

    def _seen_from(self, where: Fact, value: Fact) -> Fact | None:
        """`value` as the statement `where` sees it: as it is, as unknown, or not at all."""
        is_assigned = value.time is not None
        if value.procedures != where.procedures[: len(value.procedures)]:
            # Another procedure may assign to our name at any time, or declare a name of its own.
            return Fact(UNKNOWN) if is_assigned else None
        if value.time and where.time and value.time >= where.time and not self.program.loops:
            return None  # It is assigned later.
        if is_assigned and value.procedures and where in self.part.array.bounds:
            return Fact(UNKNOWN)  # A procedure's arrays get their sizes on the way in.
        return value

    def subscript(self, axis: int, bounds: range) -> int | slice:
        """The subscript on `axis`, as Python's index or slice into an axis with these `bounds`.

        Fortran includes ``hi``. A missing ``lo`` is the lower bound, even for a negative step.
        """
        parts, margin = self.part.subscripts[axis], self.margin or 0
        where = Fact("", self.part.shape[0].procedures)
        first, last = bounds.start, bounds.stop - 1

        def position(subscript: int) -> int:
            if subscript not in bounds:
                raise LayoutError(
                    f"Subscript {subscript} is out of bounds on axis {axis + 1} (counted from 1). "
                    f"Keep within the declared {first}:{last}."
                )
            return subscript - first

        if len(parts) == 1:
            return position(self.value(parts[0], where, first + margin))
        step = self.value(parts[2], where, MADE_UP_STEP) if parts[2] else 1
        if step == 0:
            raise LayoutError(f"{quoted(':'.join(parts))} has step 0. Use any other step.")
        guesses = sorted([first + margin, max(first, last - 1 - margin)], reverse=step < 0)
        lo = self.value(parts[0], where, guesses[0]) if parts[0] else first
        hi = self.value(parts[1], where, guesses[1]) if parts[1] else last
        picked = range(lo, hi + (1 if step > 0 else -1), step)
        if not picked:
            return slice(0, 0)
        start, stop = position(picked[0]), position(picked[-1]) + (1 if step > 0 else -1)
        return slice(start, stop if stop >= 0 else None, step)


def _element(value: Fact, bounds: list[Fact], index: int) -> Fact:
    """Entry `index`, from 1, of a `value` such as ``[4,3]``, given to an array with these `bounds`.

    It is unknown unless the array counts from 1 and has as many elements as the list.
    """
    listed = re.fullmatch(_LIST, value.text)
    items = split(listed[1] or listed[2] or "") if listed else []
    if index > len(items) or {fact.text for fact in bounds} - {str(len(items)), "*"}:
        return Fact(UNKNOWN)
    return value._replace(text=items[index - 1])
