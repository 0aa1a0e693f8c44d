"""Plain and blocked formats, and the relabellings that move nothing."""

from __future__ import annotations

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from ...core.addressing import (
    Addressing,
    Digit,
    digits_of,
)
from ...core.arrays import as_layout
from ...core.errors import LayoutError
from ...core.layout import Layout, strided
from ...core.strides import inverse, packed, take
from ...core.typed import Ints, IntsLike, read_permutation, read_shape
from .tags import read_tag


@dataclass(frozen=True, repr=False)
class Format:
    """A plain or blocked format for given dims. `from_tag` makes one, and `show` draws it."""

    tag: str  #: The tag that it was made from.
    shape: Ints  #: The logical dims, without padding.
    _digits: tuple[Digit, ...]
    _start = 0

    @property
    def _name(self) -> str:
        return self.tag

    @property
    def layout(self) -> Layout:
        """The same memory as a strided layout, in which each blocked axis is split into the
        number of its block and its place within the block."""
        return strided(self)

    @property
    def storage_size(self) -> int:
        """The number of slots, padding included."""
        return self.layout.size

    def offsets(self) -> np.ndarray:
        """The offset of every element, in the logical shape."""
        return cropped(self.layout.offsets(), self)

    def __repr__(self) -> str:
        return f"from_tag({self.shape}, {self.tag!r})"


def from_tag(dims: IntsLike, tag: str) -> Format:
    """The format that a plain (``acdb``), named (``nhwc``) or blocked (``nChw8c``) tag gives.

    `dims` are always in logical order, whatever the tag.

    >>> lv.onednn.from_tag((1, 3, 2, 2), "nChw8c").storage_size
    32
    """
    dims, (text, outer, blocks) = read_shape(dims, "dims"), read_tag(tag)
    if len(outer) != len(dims):
        raise LayoutError(
            f"The tag {text!r} has rank {len(outer)}, but dims={dims} has rank {len(dims)}. "
            "Give one dim for each letter before the blocks."
        )
    # Each index is cut into digits. Memory is row-major in those digits, in the tag's order.
    units, digits, extents = [1] * len(dims), [], []
    for axis, size in reversed(blocks):
        digits.append((axis, units[axis]))
        extents.append(size)
        units[axis] *= size
    for axis in reversed(outer):
        digits.append((axis, units[axis]))
        extents.append(-(-dims[axis] // units[axis]))
    strides = packed(extents, range(len(extents)))
    made = [Digit(*digit, n, stride) for digit, n, stride in zip(digits, extents, strides)]
    made.reverse()  # Each axis lists its slowest digit first.
    return Format(text, dims, tuple(sorted(made, key=lambda digit: digit.axis)))


def permute_axes(layout: Any, permutation: IntsLike) -> Layout:
    """Relabel the axes, moving nothing. Old axis ``i`` becomes new axis ``permutation[i]``,
    which is the inverse of NumPy's convention.

    >>> lv.onednn.permute_axes(lv.Layout.row_major((2, 3, 4)), (1, 2, 0)).shape
    (4, 2, 3)
    """
    layout = as_layout(layout)
    axes = read_permutation(permutation, layout.ndim, "permutation", system="oneDNN")
    return layout.permute(inverse(axes))


def transpose_strides(dims: IntsLike, axes: IntsLike) -> Ints:
    """Destination strides with which one reorder writes ``np.transpose(x, axes)`` row-major.

    >>> lv.onednn.transpose_strides((2, 3, 4), (1, 2, 0))
    (1, 8, 2)
    """
    dims = read_shape(dims, "dims")
    axes = read_permutation(axes, len(dims), "axes")
    return take(Layout.row_major(take(dims, axes)).strides, inverse(axes))


def extents_of(layout: Addressing, axis: int) -> list[int]:
    """The extents of the digits of one index, from the slowest."""
    return [digit.extent for digit in digits_of(layout, axis)]


def cropped(digit_array: np.ndarray, layout: Addressing) -> np.ndarray:
    """Join the digits of each index again, and cut off the padding."""
    padded = [prod(extents_of(layout, axis)) for axis in range(len(layout.shape))]
    key: Any = (*map(slice, layout.shape), ...)
    return digit_array.reshape(padded)[key]
