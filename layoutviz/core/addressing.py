"""What strided, blocked and nested layouts have in common: an address is a sum of digit·stride.

A strided layout has one digit an axis, the index itself. A blocked or nested one cuts an index in
several: in blocks of 8, channel 19 is block 2, place 3. A layout that is no such sum, such as a
swizzled one, can still be drawn, from a table of its addresses.

The protocol's members begin with an underscore only to keep them out of `Layout`'s public names.
Other modules go through the functions here.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import prod
from typing import NamedTuple, Protocol, TypeGuard

import numpy as np

from .solve import OutOfWork, solutions
from .strides import reach
from .typed import Ints

MAX_WORK = 600  # A search takes fewer than two steps an element, so 300 elements always fit.


class Digit(NamedTuple):
    """One digit of the index on `axis`. It goes up once every `unit` indices, it has `extent`
    values, and each step of it adds `stride` to the address."""

    axis: int
    unit: int
    extent: int
    stride: int

    def of(self, index: int) -> int:
        """This digit's value in an index.

        >>> Digit(axis=1, unit=8, extent=4, stride=200).of(19)
        2
        """
        return index // self.unit % self.extent


class Addressing(Protocol):
    """A `Layout`, a `NestedLayout`, or a oneDNN `Format`."""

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


@dataclass(frozen=True, eq=False)
class Tabulated:
    """A layout that is known only by the address of each element."""

    addresses: np.ndarray  # in the layout's shape

    @property
    def shape(self) -> Ints:
        return self.addresses.shape


AnyLayout = Addressing | Tabulated


def is_addressing(thing: object) -> TypeGuard[Addressing]:
    """Whether a thing keeps the protocol. It leaves `shape` alone, which a lazy tensor refuses."""
    return hasattr(thing, "_digits")


def name_of(layout: Addressing) -> str:
    """What a layout's own system calls it, such as ``nChw8c``, or ""."""
    return layout._name


def start_of(layout: Addressing) -> int:
    """The address of the first element."""
    return layout._start


def all_digits(layout: Addressing) -> tuple[Digit, ...]:
    """The digits of every axis in turn, each from its slowest."""
    return layout._digits


def digits_of(layout: Addressing, axis: int) -> list[Digit]:
    """The digits of one axis, from the slowest."""
    return [digit for digit in layout._digits if digit.axis == axis]


def is_blocked(layout: Addressing) -> bool:
    """Whether any index is cut into more than one digit."""
    return len(layout._digits) > len(layout.shape)


def is_padded(layout: AnyLayout) -> bool:
    """Whether its last blocks have places to spare, as with 3 channels in a block of 8."""
    if isinstance(layout, Tabulated):
        return False
    return prod(digit.extent for digit in layout._digits) > prod(layout.shape)


def block_size(layout: Addressing) -> int:
    """The number of slots in one block."""
    axes = range(len(layout.shape))
    return prod(max(digit.unit for digit in digits_of(layout, axis)) for axis in axes)


def span_of(layout: AnyLayout) -> range:
    """The slots from the lowest that a layout takes up to the highest, padding included.

    >>> span_of(lv.Layout((2, 3), (-4, 1), offset=5))
    range(1, 8)
    """
    if isinstance(layout, Tabulated):
        return range(int(layout.addresses.min()), int(layout.addresses.max()) + 1)
    digits = layout._digits
    return reach([d.extent for d in digits], [d.stride for d in digits], layout._start)


def address_of(layout: AnyLayout, index: Ints) -> int:
    """The address of the element at an index."""
    if isinstance(layout, Tabulated):
        return int(layout.addresses[index])
    return layout._start + sum(d.of(index[d.axis]) * d.stride for d in layout._digits)


def addresses_at(layout: AnyLayout, indices: Sequence[Sequence[int]]) -> np.ndarray:
    """The addresses where these indices cross, given a list for each axis. They must fit int64.

    >>> addresses_at(lv.Layout((9, 9), (10, 1)), [[0, 8], [1, 2]]).tolist()
    [[1, 2], [81, 82]]
    """
    if isinstance(layout, Tabulated):
        return layout.addresses[np.ix_(*indices)]
    addresses = np.array(layout._start, np.int64)
    for axis, some in enumerate(indices):
        digits = digits_of(layout, axis)
        steps = [sum(digit.of(i) * digit.stride for digit in digits) for i in some]
        addresses = np.add.outer(addresses, np.array(steps, np.int64))
    return addresses


def indices_at(layout: AnyLayout, address: int, most: int) -> list[Ints] | None:
    """Up to `most` indices that live at an address, or None if a short search cannot tell.

    >>> indices_at(lv.Layout((3, 3), (1, 1)), address=3, most=5)
    [(1, 2), (2, 1)]
    """
    if isinstance(layout, Tabulated):
        return [tuple(index) for index in np.argwhere(layout.addresses == address)[:most].tolist()]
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
