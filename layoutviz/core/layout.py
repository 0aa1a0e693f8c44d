"""The value that everything else builds or reads."""

from __future__ import annotations

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from . import overlap, views
from .addressing import Addressing, Digit, all_digits, span_of, start_of
from .errors import LayoutError
from .strides import packed, step_alike, take
from .typed import (
    MAX_INT,
    Ints,
    IntsLike,
    read_choice,
    read_int,
    read_ints,
    read_permutation,
    read_shape,
)

MAX_OFFSETS = 2**25  # 256 MB of int64


@dataclass(frozen=True, init=False)
class Layout:
    """Where each element lives: ``offset + Σ index·stride``, in elements, counted from 0.

    Shapes and strides may be sequences, or text as people type it.

    >>> lv.Layout("2x3", "(1, 2)").offsets()
    array([[0, 2, 4],
           [1, 3, 5]])
    """

    shape: Ints
    strides: Ints
    offset: int

    def __init__(self, shape: IntsLike, strides: IntsLike, offset: int | str = 0) -> None:
        object.__setattr__(self, "shape", read_shape(shape))
        object.__setattr__(self, "strides", read_ints(strides, "strides"))
        object.__setattr__(self, "offset", read_int(offset, "offset"))
        if len(self.shape) != len(self.strides):
            raise LayoutError(
                f"shape={self.shape} has rank {len(self.shape)}, but strides={self.strides} has "
                f"rank {len(self.strides)}. Give one stride for each axis."
            )

    @classmethod
    def row_major(cls, shape: IntsLike) -> Layout:
        """Packed with the last index fastest, as in C, NumPy and torch."""
        shape = read_shape(shape)
        return cls(shape, packed(shape, reversed(range(len(shape)))))

    @classmethod
    def column_major(cls, shape: IntsLike) -> Layout:
        """Packed with the first index fastest, as in Fortran."""
        shape = read_shape(shape)
        return cls(shape, packed(shape, range(len(shape))))

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return prod(self.shape)

    def offsets(self) -> np.ndarray:
        """The offset of every element, in the logical shape. Refuses over 2**25 elements."""
        if self.size > MAX_OFFSETS or (not self.size and prod(filter(None, self.shape)) > 2**59):
            raise LayoutError(
                f"Shape {self.shape} has too many elements to list: the limit is "
                f"{MAX_OFFSETS:,}. Take a slice first, or use show(), which lists none."
            )
        if not self.size:
            return np.empty(self.shape, np.int64)
        span = span_of(self)
        if max(-span.start, span.stop - 1) > MAX_INT:
            raise LayoutError(f"The offsets of {self} do not fit in 64 bits. Use smaller strides.")
        total = np.array(self.offset, np.int64)
        for extent, stride in zip(self.shape, self.strides):
            total = np.add.outer(total, np.arange(extent, dtype=np.int64) * stride)
        return total

    def permute(self, axes: IntsLike) -> Layout:
        """New axis ``i`` is old axis ``axes[i]``, as in ``np.transpose`` and ``torch.permute``."""
        axes = read_permutation(axes, self.ndim, "axes")
        return Layout(take(self.shape, axes), take(self.strides, axes), self.offset)

    def __getitem__(self, key: Any) -> Layout:
        """The view for integers, slices, ``None`` and ``...``, as in NumPy."""
        shape, strides, shift = views.subscript(self.shape, self.strides, key)
        return Layout(shape, strides, self.offset + shift)

    __iter__ = None  # Python would otherwise iterate through __getitem__.

    def broadcast_to(self, shape: IntsLike) -> Layout:
        """Repeat elements by giving new and stretched axes stride 0."""
        shape = read_shape(shape)
        return Layout(shape, views.broadcast(self.shape, self.strides, shape), self.offset)

    def reshape(self, shape: IntsLike) -> Layout:
        """The same elements in row-major index order, or `CopyNeeded` if no strides can do it."""
        shape = views.resolve(self.shape, read_ints(shape, "shape"))
        if shape == self.shape:
            return self
        return Layout(shape, views.reshape(self.shape, self.strides, shape), self.offset)

    def is_contiguous(self, order: str = "C") -> bool:
        """Packed in row-major (``"C"``) or column-major (``"F"``) order, size-1 axes aside."""
        axes = range(self.ndim)
        fastest_first = reversed(axes) if read_choice(order, ("C", "F"), "order") == "C" else axes
        return step_alike(self.shape, self.strides, packed(self.shape, fastest_first))

    def overlaps(self) -> bool:
        """Whether two indices share a slot."""
        return overlap.overlaps(self.shape, self.strides)

    def same_addresses(self, other: Layout) -> bool:
        """Whether both have one shape, and send every index to the same slot."""
        if not isinstance(other, Layout):
            raise LayoutError(
                f"same_addresses takes a Layout, not a {type(other).__name__}. "
                "For an array, pass layout_of(array)."
            )
        starts_alike = self.offset == other.offset or self.size == 0
        is_same_shape = self.shape == other.shape
        return (
            is_same_shape and starts_alike and step_alike(self.shape, self.strides, other.strides)
        )

    # What the Addressing protocol asks for
    _name = ""

    @property
    def _start(self) -> int:
        return self.offset

    @property
    def _digits(self) -> tuple[Digit, ...]:
        pairs = enumerate(zip(self.shape, self.strides))
        return tuple(Digit(axis, 1, extent, stride) for axis, (extent, stride) in pairs)


def strided(layout: Addressing) -> Layout:
    """The same memory as a Layout, with one axis for each digit."""
    if isinstance(layout, Layout):
        return layout
    digits = all_digits(layout)
    return Layout([d.extent for d in digits], [d.stride for d in digits], start_of(layout))


def describe(layout: Layout) -> str:
    """A layout in words, as titles and reports give it."""
    offset = f", offset {layout.offset}" if layout.offset else ""
    return f"shape {layout.shape}, strides {layout.strides}{offset}"
