"""What strided and blocked layouts have in common: an address is a sum of digit·stride.

A strided layout has one digit an axis, the index itself. A blocked one cuts an index in several:
in blocks of 8, channel 19 is block 2, place 3.
"""

from itertools import islice
from math import prod
from typing import NamedTuple, Protocol, runtime_checkable

from .solve import OutOfWork, solutions
from .strides import reach
from .typed import Ints

MAX_WORK = 600  # A search takes fewer than two steps an element, so 300 elements always fit.


class Digit(NamedTuple):
    axis: int
    unit: int
    extent: int
    stride: int

    def of(self, index: int) -> int:
        return index // self.unit % self.extent


@runtime_checkable
class Addressing(Protocol):
    """A `Layout`, or a oneDNN `Format`."""

    @property
    def shape(self) -> Ints: ...

    @property
    def _start(self) -> int:
        """The address of the first element."""

    @property
    def _digits(self) -> tuple[Digit, ...]:
        """Axis by axis, each from its slowest digit."""

    @property
    def _name(self) -> str:
        """What its own system calls it, if anything."""


def is_blocked(layout: Addressing) -> bool:
    return len(layout._digits) > len(layout.shape)


def block_size(layout: Addressing) -> int:
    """The number of slots in one block."""
    axes = range(len(layout.shape))
    return prod(max(digit.unit for digit in digits_of(layout, axis)) for axis in axes)


def digits_of(layout: Addressing, axis: int) -> list[Digit]:
    return [digit for digit in layout._digits if digit.axis == axis]


def span_of(layout: Addressing) -> range:
    """From the lowest slot that a layout takes up to the highest."""
    digits = layout._digits
    return reach([d.extent for d in digits], [d.stride for d in digits], layout._start)


def address_of(layout: Addressing, index: Ints) -> int:
    return layout._start + sum(d.of(index[d.axis]) * d.stride for d in layout._digits)


def indices_at(layout: Addressing, address: int, most: int) -> list[Ints] | None:
    """Up to `most` indices that live at an address, or None if a short search cannot tell."""
    digits = layout._digits

    def joined(values: Ints) -> Ints:
        index = [0] * len(layout.shape)
        for digit, value in zip(digits, values):
            index[digit.axis] += value * digit.unit
        return tuple(index)

    terms = [(digit.extent, digit.stride) for digit in digits]
    found = map(joined, solutions(address - layout._start, terms, MAX_WORK))
    not_padding = (index for index in found if all(map(int.__lt__, index, layout.shape)))
    try:
        return sorted(islice(not_padding, most))
    except OutOfWork:
        return None
