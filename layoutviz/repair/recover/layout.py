"""A layout over bytes: as an array, as a sample of it, and as the NumPy that reads it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Self

import numpy as np

from ...core.errors import LayoutError
from ...core.typed import Ints
from .element import Element
from .source import Source, spelt


@dataclass(frozen=True, repr=False)
class ByteLayout:
    """The value at an index starts at byte ``offset + Σ index·stride`` of the source.

    Making one reads nothing. It may reach outside the source, and then only `sample` works.

    >>> from layoutviz.repair.recover import open_source, read_element
    >>> source = open_source(bytes(range(14)))
    >>> rows = ByteLayout(source, read_element("uint8"), offset=2, shape=(3, 3), strides=(4, 1))
    >>> rows.array
    array([[ 2,  3,  4],
           [ 6,  7,  8],
           [10, 11, 12]], dtype=uint8)
    >>> print(rows.code)
    np.frombuffer(source, "u1", offset=2, count=12).reshape(3, 4)[:, :3]
    """

    source: Source
    element: Element
    offset: int
    shape: Ints
    strides: Ints  # in bytes

    @classmethod
    def packed(cls, source: Source, element: Element, offset: int, shape: Ints) -> Self:
        """Row-major, with no gaps."""
        return cls(source, element, offset, shape, _row_major(shape, element.size))

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def span(self) -> tuple[int, int]:
        """The first byte that it uses, and the one after the last."""
        hops = [(n - 1) * stride for n, stride in zip(self.shape, self.strides)]
        start = self.offset + sum(hop for hop in hops if hop < 0)
        return start, start + sum(map(abs, hops)) + self.element.size

    @property
    def fits(self) -> bool:
        """Whether every value lies inside the source."""
        start, stop = self.span
        return start >= 0 and stop <= self.source.data.size

    @property
    def memory_order(self) -> Ints:
        """The axes, slowest first. One of extent 1 goes where it keeps the order plain."""
        rows = tuple(range(len(self.shape)))
        by_stride = tuple(sorted(rows, key=lambda axis: -abs(self.strides[axis])))
        long = [axis for axis in by_stride if self.shape[axis] > 1]
        if long == sorted(long):
            return rows
        return rows[::-1] if long == sorted(long, reverse=True) else by_stride

    def transposed(self, axes: Sequence[int]) -> Self:
        shape, strides = (tuple(each[axis] for axis in axes) for each in (self.shape, self.strides))
        return replace(self, shape=shape, strides=strides)

    def field(self, name: str) -> Self:
        """One field of a layout of records. A field that is itself an array adds its axes."""
        dtype, offset = (self.element.stored.fields or {})[name][:2]
        return replace(
            self,
            element=Element(dtype.base),
            offset=self.offset + offset,
            shape=self.shape + dtype.shape,
            strides=self.strides + _row_major(dtype.shape, dtype.base.itemsize),
        )

    def view(self) -> np.ndarray:
        """The stored values, not yet decoded. Nothing is read until this is indexed."""
        data = self.source.data
        if not self.fits:
            start, stop = self.span
            raise LayoutError(
                f"Shape {self.shape} with strides {self.strides} reaches bytes {start:,} to "
                f"{stop - 1:,}. {self.source.name} has {data.size:,}. "
                "Make an extent, a stride or the offset smaller."
            )
        return np.ndarray(self.shape, self.element.stored, data, self.offset, self.strides)

    @cached_property
    def array(self) -> np.ndarray:
        """The values, in memory of their own. They are read on first use."""
        return self.element.decode(self.view().copy(order="K"))

    def sample(self, indices: Sequence[Sequence[int] | np.ndarray]) -> np.ma.MaskedArray:
        """The values where these indices cross, given one list of them for each axis.

        It reads no others. Those that lie outside the source are masked.
        """
        data, size = self.source.data, self.element.size
        starts = np.array(self.offset, np.int64)
        for index, stride in zip(indices, self.strides, strict=True):
            starts = starts[..., None] + np.asarray(index, np.int64) * stride
        is_inside = (starts >= 0) & (starts <= data.size - size)
        stored = np.zeros(starts.shape, self.element.stored)
        at_each_byte = np.ndarray(max(data.size - size + 1, 0), stored.dtype, data, 0, (1,))
        stored[is_inside] = at_each_byte[starts[is_inside].astype(np.intp)]
        return np.ma.MaskedArray(self.element.decode(stored), ~is_inside)

    @property
    def is_as_given(self) -> bool:
        """Whether the source is an array, and this is just that array."""
        given = self.source.given
        if given is None or (Element(given.dtype), given.shape) != (self.element, self.shape):
            return False
        in_memory = self.transposed(self.source.axes)
        return self.offset == 0 and in_memory._packed_axes() == given.ndim

    @property
    def code(self) -> str:
        """An expression in `source` and `np` that gives `array`."""
        if self.is_as_given:
            return self.source.array_code
        return self.element.decoding(self._reshaping_code() or self._strided_code())

    def _strided_code(self) -> str:
        """The code that can say any layout."""
        buffer = self.source.code(np.dtype("u1"), 0, self.source.data.size)
        dtype = spelt(self.element.stored)
        return f"np.ndarray({self.shape}, {dtype}, {buffer}, {self.offset}, {self.strides})"

    def _reshaping_code(self) -> str | None:
        """The more familiar code, for values that are packed or lie in padded rows."""
        order = self.memory_order
        in_memory = self.transposed(order)
        values, shape = in_memory._rows_code() or (None, ())
        if values is None:
            return None
        if order == tuple(sorted(order)):
            return values if shape == self.shape else f"{values}.reshape({self.shape})"
        is_reversed = order == tuple(sorted(order, reverse=True))
        if is_reversed and len(shape) == 1:
            return f'{values}.reshape({self.shape}, order="F")'
        if shape != in_memory.shape:
            values += f".reshape{in_memory.shape}"
        axes = tuple(order.index(axis) for axis in sorted(order))
        return f"{values}.T" if is_reversed else f"{values}.transpose{axes}"

    def _rows_code(self) -> tuple[str, Ints] | None:
        """The code for a row-major layout's values, flat or as cropped rows, and their shape."""
        dtype, size = self.element.stored, self.element.size
        outer = len(self.shape) - self._packed_axes()
        if outer == 0:
            return self.source.code(dtype, self.offset, self.size), (self.size,)
        rows, pitch = prod(self.shape[:outer]), self.strides[outer - 1]
        width = self.size // rows
        is_even = self.strides[:outer] == _row_major(self.shape[:outer], pitch)
        if not is_even or pitch % size or pitch < width * size:
            return None
        # The last row may have no padding after it. Then the first must have some before it.
        missing = max(self.offset + rows * pitch - self.source.data.size, 0)
        lead, start = -(-missing // size), self.offset + missing // -size * size
        if start < 0 or lead + width > pitch // size:
            return None
        flat = self.source.code(dtype, start, rows * pitch // size)
        crop = f"[:, {lead or ''}:{lead + width}]"
        return f"{flat}.reshape({rows}, {pitch // size}){crop}", (rows, width)

    def _packed_axes(self) -> int:
        """How many of the last axes are row-major, with no gaps."""
        wanted = _row_major(self.shape, self.element.size)
        for count, axis in enumerate(reversed(range(len(self.shape)))):
            if self.shape[axis] > 1 and self.strides[axis] != wanted[axis]:
                return count
        return len(self.shape)

    def __repr__(self) -> str:
        return f"<{self.element} {self.shape}: {self.code}>"


def _row_major(shape: Ints, step: int) -> Ints:
    """The strides of a packed array whose values are `step` bytes apart."""
    return tuple(step * prod(shape[axis + 1 :]) for axis in range(len(shape)))
